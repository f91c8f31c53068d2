//! Which commit the author of a verdict, an approval or a remark was reading.

use review_git::{ObjectId, Repository};
use review_model::{Comment, Commit, CommitPrefix, Review, Timestamp};

use super::Versions;
use crate::pull::Timeline;
use crate::workspace::to_commit;

const UNTOLD: &str = "GitHub does not tell what the head was when it was posted";

impl Versions<'_> {
    /// Nothing where the head is to be assumed, which is only ever so offline.
    pub(super) fn read_by(
        &self,
        comment: &Comment,
        at: Option<&CommitPrefix>,
    ) -> Result<Option<Commit>, String> {
        let head = self.head().commit();
        let (Some(timeline), Ok(repository)) =
            (&self.loaded.timeline, self.lens.workspace.repository())
        else {
            let look_up = |at: &CommitPrefix| match self.lens.workspace.repository() {
                _ if at.names(head) => Ok(head.clone()),
                Ok(repository) => find(&repository, at.as_str()).map(to_commit),
                Err(_) => Err(format!("there is no git history to look {at} up in")),
            };
            return at.map(look_up).transpose();
        };

        let commit = match at {
            Some(at) if at.is_whole() && comment.edit().is_none() => {
                find(&repository, at.as_str())?
            }
            Some(at) => self.among_commits_then(&repository, timeline, comment, at)?,
            None => self.head_then(&repository, timeline, comment.created_at()).unwrap_or_else(
                || {
                    self.recorded_head(&repository, timeline, comment)
                        .ok_or_else(|| UNTOLD.to_owned())
                },
            )?,
        };
        Ok(Some(to_commit(commit)))
    }

    /// GitHub sometimes moves a review to a later commit, so the one that it names is believed only
    /// if the pull request had it by then.
    pub(super) fn reviewed_in(&self, review: &Review) -> Result<Option<Commit>, String> {
        let (Some(timeline), Ok(repository)) =
            (&self.loaded.timeline, self.lens.workspace.repository())
        else {
            return self.read_by(
                &review.said,
                review.commit.as_ref().and_then(Commit::as_prefix).as_ref(),
            );
        };
        let time = review.said.created_at();
        let commit = match &review.commit {
            Some(named) if self.had_by(&repository, timeline, named, time)? => {
                let was_behind = timeline.head_at(time).is_some_and(|head| head != named);
                if was_behind && timeline.heads_since(time).any(|head| head == named) {
                    return Err(format!(
                        "it names {}, which was not the head then and became it later",
                        named.short()
                    ));
                }
                find(&repository, named.as_str())?
            }
            named => self.head_then(&repository, timeline, time).unwrap_or_else(|| {
                let moved = named.iter().map(|named| {
                    format!("it names {}, which was pushed after it, and ", named.short())
                });
                Err(moved.chain([UNTOLD.to_owned()]).collect())
            })?,
        };
        Ok(Some(to_commit(commit)))
    }

    /// Where GitHub does not tell when the pushes were, only the force-pushes can speak against it.
    fn had_by(
        &self,
        repository: &Repository,
        timeline: &Timeline,
        commit: &Commit,
        time: &Timestamp,
    ) -> Result<bool, String> {
        let commit = find(repository, commit.as_str())?;
        let has_it = |head: &Commit| {
            find(repository, head.as_str()).is_ok_and(|head| repository.reaches(head, commit))
        };
        Ok(match timeline.highest_at(time) {
            _ if timeline.heads_until(time).any(has_it) => true,
            _ if timeline.lists_pushes_since(time) => false,
            Some(highest) => has_it(highest),
            None => !timeline.heads_since(time).chain([self.head().commit()]).any(has_it),
        })
    }

    /// Anyone can make a commit whose id starts with given digits, and an edit must not advance a verdict.
    fn among_commits_then(
        &self,
        repository: &Repository,
        timeline: &Timeline,
        comment: &Comment,
        at: &CommitPrefix,
    ) -> Result<ObjectId, String> {
        let (commit, time) = (find(repository, at.as_str())?, comment.created_at());
        let bound = timeline
            .highest_at(time)
            .filter(|_| timeline.head_at(time).is_none() && comment.edit().is_none());
        let mut heads = timeline
            .heads_until(time)
            .chain(bound)
            .chain(self.loaded.kept.journal.heads_before(comment.id()).map(|seen| &seen.commit))
            .filter_map(|head| find(repository, head.as_str()).ok());
        if heads.any(|head| repository.reaches(head, commit)) {
            Ok(commit)
        } else {
            Err(format!(
                "the pull request is not known to have had {at} when the comment was first posted"
            ))
        }
    }

    /// Nothing if GitHub does not tell, and an error if that commit is not to be had.
    fn head_then(
        &self,
        repository: &Repository,
        timeline: &Timeline,
        time: &Timestamp,
    ) -> Option<Result<ObjectId, String>> {
        if let Some(head) = timeline.head_at(time) {
            return Some(find(repository, head.as_str()));
        }
        // A pull request of one commit that was never force-pushed has had no other head.
        let ends = self.loaded.base.commit_id().zip(self.loaded.head.commit_id());
        let only = ends.filter(|&(base, head)| {
            timeline.was_never_forced()
                && !self.loaded.limits.degraded
                && repository.is_one_ahead(base, head)
        });
        only.map(|(_, head)| Ok(head))
    }

    /// The last head that `sync` saw before the comment, unless a force-push had replaced it by then.
    fn recorded_head(
        &self,
        repository: &Repository,
        timeline: &Timeline,
        comment: &Comment,
    ) -> Option<ObjectId> {
        let seen = self.loaded.kept.journal.heads_before(comment.id()).next_back()?;
        let head = find(repository, seen.commit.as_str()).ok()?;
        let Some(forced) = timeline.last_forced_before(comment.created_at()) else {
            return Some(head);
        };
        let after = find(repository, forced.after.as_ref()?.as_str()).ok()?;
        repository.reaches(head, after).then_some(head)
    }
}

fn find(repository: &Repository, id: &str) -> Result<ObjectId, String> {
    let found = repository.find_commit(id).map_err(|error| error.to_string())?;
    found.ok_or_else(|| {
        format!("the commit {} is not to be had", id.chars().take(12).collect::<String>())
    })
}
