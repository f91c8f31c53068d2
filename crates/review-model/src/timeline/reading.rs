//! Which commit the author of a tag or a review was reading.

use super::Timeline;
use crate::{Comment, Commit, CommitPrefix, Review, Timestamp};

const UNTOLD: &str = "the forge does not tell what the head was when it was posted";

/// The commits that are at hand, as a repository has them.
pub trait Commits {
    /// The one whose id is or starts with `digits`.
    ///
    /// # Errors
    ///
    /// If there is none, or there are several.
    fn find(&self, digits: &str) -> Result<Commit, String>;

    /// Whether `commit` is `tip` or an ancestor of it. It is not if either is missing.
    fn reaches(&self, tip: &Commit, commit: &Commit) -> bool;
}

/// Something that was said of one version of a pull request.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Statement<'a> {
    /// A comment with a tag, and the tag's `at:`.
    Tag(&'a Comment, Option<&'a CommitPrefix>),
    /// A submitted review.
    Review(&'a Review),
}

impl<'a> Statement<'a> {
    /// An approval in words was typed, as a tag is, and so is placed as one.
    fn in_words(self) -> Option<(&'a Comment, Option<CommitPrefix>)> {
        match self {
            Self::Review(review) if review.is_in_words => {
                Some((&review.said, review.commit.as_ref().and_then(Commit::as_prefix)))
            }
            _ => None,
        }
    }

    /// The commit that its author was reading.
    ///
    /// With no `timeline`, that is the commit that it names. If it names none the answer is nothing,
    /// and the caller can only assume the `head`.
    ///
    /// # Errors
    ///
    /// If that cannot be told, or the commit is not to be had.
    pub fn commit_read(
        self,
        head: &Commit,
        timeline: Option<&Timeline>,
        commits: &dyn Commits,
    ) -> Result<Option<Commit>, String> {
        if let Some((comment, at)) = self.in_words() {
            return Statement::Tag(comment, at.as_ref()).commit_read(head, timeline, commits);
        }
        let look_up = |at: &CommitPrefix| {
            if at.names(head) { Ok(head.clone()) } else { commits.find(at.as_str()) }
        };
        match (self, timeline.map(|timeline| Inquiry { timeline, head, commits })) {
            (Self::Tag(comment, at), Some(inquiry)) => inquiry.of_tag(comment, at).map(Some),
            (Self::Review(review), Some(inquiry)) => inquiry.of_review(review).map(Some),
            (Self::Tag(_, at), None) => at.map(look_up).transpose(),
            (Self::Review(review), None) => {
                review.commit.as_ref().and_then(Commit::as_prefix).as_ref().map(look_up).transpose()
            }
        }
    }

    /// The heads that [`commit_read`](Self::commit_read) may look for, so that they can be fetched first.
    pub fn heads_needed(self, timeline: &Timeline) -> Vec<&Commit> {
        if let Some((comment, at)) = self.in_words() {
            return Statement::Tag(comment, at.as_ref()).heads_needed(timeline);
        }
        let (time, is_doubtful) = match self {
            Self::Tag(comment, at) => {
                (comment.created_at(), at.is_some_and(|at| !is_believed(comment, at)))
            }
            Self::Review(review) => {
                let time = review.said.created_at();
                (time, review.commit.as_ref() != timeline.head_at(time))
            }
        };
        let earlier = timeline.heads_until(time).filter(|_| is_doubtful);
        timeline.head_at(time).or(timeline.highest_at(time)).into_iter().chain(earlier).collect()
    }
}

/// Anyone can make a commit whose id starts with given digits, and an edit must not advance a verdict.
fn is_believed(comment: &Comment, at: &CommitPrefix) -> bool {
    at.is_whole() && comment.edit().is_none()
}

struct Inquiry<'a> {
    timeline: &'a Timeline,
    head: &'a Commit,
    commits: &'a dyn Commits,
}

impl Inquiry<'_> {
    fn of_tag(&self, comment: &Comment, at: Option<&CommitPrefix>) -> Result<Commit, String> {
        match at {
            Some(at) if is_believed(comment, at) => self.commits.find(at.as_str()),
            Some(at) => self.among_commits_then(comment, at),
            None => self
                .head_then(comment.created_at())
                .unwrap_or_else(|| self.recorded_head(comment).ok_or_else(|| UNTOLD.to_owned())),
        }
    }

    /// GitHub sometimes moves a review to a later commit, so the one that it names is believed only
    /// if the pull request had it by then.
    fn of_review(&self, review: &Review) -> Result<Commit, String> {
        let (timeline, time) = (self.timeline, review.said.created_at());
        match &review.commit {
            Some(named) if timeline.course.keeps_reviews_in_place => {
                self.commits.find(named.as_str())
            }
            Some(named) if self.had_by(named, time)? => {
                let was_behind = timeline.head_at(time).is_some_and(|head| head != named);
                if was_behind && timeline.heads_since(time).any(|head| head == named) {
                    let named = named.short();
                    return Err(format!(
                        "it names {named}, which was not the head then and became it later"
                    ));
                }
                self.commits.find(named.as_str())
            }
            named => self.head_then(time).unwrap_or_else(|| {
                let moved = named.iter().map(|named| {
                    format!("it names {}, which was pushed after it, and ", named.short())
                });
                Err(moved.chain([UNTOLD.to_owned()]).collect())
            }),
        }
    }

    /// Where the forge does not tell when the pushes were, only the force-pushes can speak against it.
    fn had_by(&self, commit: &Commit, time: &Timestamp) -> Result<bool, String> {
        let (timeline, commit) = (self.timeline, self.commits.find(commit.as_str())?);
        let has_it = |head: &Commit| self.commits.reaches(head, &commit);
        Ok(match timeline.highest_at(time) {
            _ if timeline.heads_until(time).any(has_it) => true,
            _ if timeline.lists_pushes_since(time) => false,
            Some(highest) => has_it(highest),
            None => !timeline.heads_since(time).chain([self.head, &timeline.head]).any(has_it),
        })
    }

    fn among_commits_then(&self, comment: &Comment, at: &CommitPrefix) -> Result<Commit, String> {
        let (timeline, time) = (self.timeline, comment.created_at());
        let commit = self.commits.find(at.as_str())?;
        let bound = timeline
            .highest_at(time)
            .filter(|_| timeline.head_at(time).is_none() && comment.edit().is_none());
        let seen = timeline.journal.heads_before(comment.id()).map(|seen| &seen.commit);
        let mut heads = timeline.heads_until(time).chain(bound).chain(seen);
        if heads.any(|head| self.commits.reaches(head, &commit)) {
            return Ok(commit);
        }
        Err(format!(
            "the pull request is not known to have had {at} when the comment was first posted"
        ))
    }

    /// Nothing if the forge does not tell, and an error if that commit is not to be had.
    fn head_then(&self, time: &Timestamp) -> Option<Result<Commit, String>> {
        let timeline = self.timeline;
        // A pull request of one commit that was never force-pushed has had no other head.
        let is_only_head = timeline.has_one_commit && timeline.course.force_pushes.is_empty();
        let head = timeline.head_at(time).or(is_only_head.then_some(&timeline.head))?;
        Some(self.commits.find(head.as_str()))
    }

    /// The last head that `sync` saw before the comment, unless a force-push had replaced it by then.
    fn recorded_head(&self, comment: &Comment) -> Option<Commit> {
        let seen = self.timeline.journal.heads_before(comment.id()).next_back()?;
        let head = self.commits.find(seen.commit.as_str()).ok()?;
        match self.timeline.last_forced_before(comment.created_at()) {
            Some(forced) => self.commits.reaches(&head, forced.after.as_ref()?).then_some(head),
            None => Some(head),
        }
    }
}
