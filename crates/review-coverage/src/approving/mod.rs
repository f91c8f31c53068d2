//! Approving in words, such as "ACK 3f2a1c9", where the policy lists them.

mod text;

use review_model::tag::{self, Reading};
use review_model::{
    Comment, Commit, CommitPrefix, Conversation, Edit, Malformed, Review, ReviewState, Thread,
};
use text::Stance;

use crate::{Past, Policy};

/// How a reviewer can sign off every changed block at once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Approving {
    /// Whether the forge's own Approve does.
    pub by_button: bool,
    /// The words that do, at the start of a line.
    pub by_words: Vec<String>,
    /// Whether that also closes the defects that the same reviewer raised.
    pub resolves: bool,
}

impl Policy {
    /// `reviews`, and as approvals the comments of `conversation` that approve in words, oldest first.
    pub fn with_worded(&self, reviews: &[Review], conversation: &Conversation) -> Vec<Review> {
        let refusals = self.refusals(reviews, conversation);
        let approval = |said: &Comment| match self.stance_as_posted(said, &refusals)? {
            Ok(at) => {
                let commit = at.and_then(|at| at.as_str().parse().ok());
                let mut review = Review::new(said.clone(), ReviewState::Approved, commit);
                review.is_in_words = true;
                Some(review)
            }
            Err(_) => None,
        };
        let worded = conversation.comments().iter().filter_map(approval);
        let mut all = Vec::from_iter(reviews.iter().filter(|it| !it.is_in_words).cloned());
        for review in worded {
            let time = review.said.created_at();
            // Of two in one second, the one that may hold the gate is taken for the later.
            all.insert(all.partition_point(|it| time.is_after(it.said.created_at())), review);
        }
        all
    }

    /// Whether `comment` approves in words, so that it matters who edited it.
    pub fn is_worded(&self, comment: &Comment) -> bool {
        matches!(self.stance(comment.body()), Some(Stance::Approves(_)))
    }

    pub(crate) fn approving(&self) -> Approving {
        Approving {
            by_button: self.gate.approvals,
            by_words: self.approve_words.clone(),
            resolves: self.gate.approve_resolves,
        }
    }

    /// The comments that seem to approve and do not, or not as they read.
    pub(crate) fn doubtful_words<'a>(
        &'a self,
        conversation: Option<&'a Conversation>,
        reviews: &'a [Review],
        threads: impl Iterator<Item = &'a Thread>,
    ) -> impl Iterator<Item = Malformed> {
        let refusals = conversation.map(|it| self.refusals(reviews, it)).unwrap_or_default();
        let posted = conversation.into_iter().flat_map(Conversation::comments);
        let posted = posted
            .filter_map(move |said| Some((said, self.stance_as_posted(said, &refusals)?.err()?)));
        let remarks = reviews.iter().filter(|review| review.state == ReviewState::Commented);
        let in_reviews = remarks.map(|review| (&review.said, "a review's text"));
        let inline = threads.flat_map(Thread::comments).map(|said| (said, "an inline comment"));
        let misplaced = in_reviews.chain(inline).filter_map(|(said, place)| {
            let approves = matches!(self.stance(said.body()), Some(Stance::Approves(_)));
            approves.then(|| (said, format!("it is in {place}")))
        });
        let is_moot = |said: &Comment| {
            let mut approvals = reviews.iter().filter(|it| it.is_personal_approval());
            approvals.any(|it| follows(&it.said, said))
        };
        posted.chain(misplaced).filter(move |(said, _)| !is_moot(said)).map(|(said, why)| {
            let by = said.author();
            let error = format!(
                "{by}'s approval in words does not count, since {why}: to approve, post a new conversation comment"
            );
            Malformed::at(said.id(), said.url(), error)
        })
    }

    /// A tag is about the blocks that it names, and what revpin posts holds other people's words.
    fn stance(&self, body: &str) -> Option<Stance> {
        let is_plain = || {
            matches!(tag::read(body), Reading::Conversation)
                && !body.lines().any(|line| !line.starts_with('>') && line.contains("<!-- revpin:"))
        };
        text::stance(body, &self.approve_words)
            .filter(|stance| *stance == Stance::Refuses || is_plain())
    }

    fn refusals<'a>(
        &self,
        reviews: &'a [Review],
        conversation: &'a Conversation,
    ) -> Vec<&'a Comment> {
        let said = reviews.iter().map(|review| &review.said).chain(conversation.comments());
        said.filter(|it| self.stance(it.body()) == Some(Stance::Refuses)).collect()
    }

    /// The commit that `comment` approves at, or why it does not count. An edit may take an approval
    /// back, but never makes or moves one.
    fn stance_as_posted(
        &self,
        comment: &Comment,
        refusals: &[&Comment],
    ) -> Option<Result<Option<CommitPrefix>, String>> {
        let at = match self.stance(comment.body())? {
            Stance::Approves(at) => at,
            Stance::Unclear(why) => return Some(Err(why)),
            Stance::Refuses => return None,
        };
        Some(match comment.edit() {
            _ if refusals.iter().any(|it| follows(it, comment)) => {
                Err("they have said otherwise since".to_owned())
            }
            Some(Edit::ByAuthor(Some(first)))
                if self.stance(first) == Some(Stance::Approves(at.clone())) =>
            {
                Ok(at)
            }
            Some(Edit::ByAuthor(_)) => {
                Err("it was edited, and did not say this at first".to_owned())
            }
            Some(Edit::ByOther(editor)) => Err(format!("{editor} edited the comment")),
            Some(_) => Err("it was edited, and the forge did not say by whom".to_owned()),
            None => Ok(at),
        })
    }
}

/// Whether the author of `earlier` said `later`, and not before.
fn follows(later: &Comment, earlier: &Comment) -> bool {
    later.author().is_same_person(earlier.author())
        && !earlier.created_at().is_after(later.created_at())
}

/// Whether `review` can settle its author's objections. Words cannot, if they name a commit that was out of date or unknown.
pub(crate) fn can_settle(review: &Review, past: Option<&dyn Past>, head: &Commit) -> bool {
    let Some(named) =
        review.commit.as_ref().filter(|_| review.is_in_words).and_then(Commit::as_prefix)
    else {
        return true;
    };
    let Some(past) = past else { return named.names(head) };
    past.commit_reviewed(review, head).is_ok_and(|read| {
        read.as_ref() == Some(head) || past.commit_read(&review.said, None, head) == Ok(read)
    })
}
