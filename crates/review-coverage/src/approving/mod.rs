//! Approving in words, such as "ACK 3f2a1c9", where the policy lists them.

mod text;

use review_model::tag::{self, Reading};
use review_model::{Comment, Conversation, Edit, Malformed, Review, ReviewState, Thread};
use text::Stance;

use crate::Policy;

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
        let mut worded: Vec<Review> = Vec::new();
        for comment in conversation.comments() {
            match self.stance_as_posted(comment) {
                Some(Ok(Stance::Approves(at))) => {
                    let commit = at.and_then(|at| at.as_str().parse().ok());
                    let mut review = Review::new(comment.clone(), ReviewState::Approved, commit);
                    review.is_in_words = true;
                    worded.push(review);
                }
                Some(Ok(Stance::Refuses)) => {
                    worded.retain(|it| !it.said.author().is_same_person(comment.author()));
                }
                _ => {}
            }
        }
        let mut all = Vec::from_iter(reviews.iter().filter(|it| !it.is_in_words).cloned());
        for review in worded {
            let time = review.said.created_at().moment();
            // Of two in one second, the one that may hold the gate is taken for the later.
            all.insert(all.partition_point(|it| it.said.created_at().moment() < time), review);
        }
        all
    }

    /// Whether `comment` has a word that approves or refuses, so that it matters who edited it.
    pub fn is_worded(&self, comment: &Comment) -> bool {
        self.stance(comment.body()).is_some()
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
        let posted = conversation.into_iter().flat_map(Conversation::comments).filter_map(|said| {
            let why = match self.stance_as_posted(said)? {
                Ok(Stance::Unclear(id)) => format!("`{id}` is too short for a commit's id"),
                Ok(_) => return None,
                Err(why) => why,
            };
            Some((said, why))
        });
        let remarks = reviews.iter().filter(|review| review.state == ReviewState::Commented);
        let in_reviews = remarks.map(|review| (&review.said, "a review's text"));
        let inline = threads.flat_map(Thread::comments).map(|said| (said, "an inline comment"));
        let misplaced = in_reviews.chain(inline).filter_map(|(said, place)| {
            let approves = matches!(self.stance(said.body()), Some(Stance::Approves(_)));
            approves.then(|| (said, format!("it is in {place}")))
        });
        posted.chain(misplaced).map(|(said, why)| {
            let by = said.author();
            let error = format!(
                "{by}'s approval in words does not count, since {why}: post it as a new conversation comment"
            );
            Malformed::at(said.id(), said.url(), error)
        })
    }

    /// A tag is about the blocks that it names, and revpin's own comments quote other people.
    fn stance(&self, body: &str) -> Option<Stance> {
        text::stance(body, &self.approve_words).filter(|_| {
            matches!(tag::read(body), Reading::Conversation) && !body.starts_with("<!-- revpin:")
        })
    }

    /// An edit may take an approval back, but never makes or moves one.
    fn stance_as_posted(&self, comment: &Comment) -> Option<Result<Stance, String>> {
        let now = self.stance(comment.body())?;
        Some(match comment.edit() {
            Some(_) if now == Stance::Refuses => Ok(now),
            Some(Edit::ByAuthor(Some(first))) if self.stance(first).as_ref() == Some(&now) => {
                Ok(now)
            }
            Some(Edit::ByAuthor(_)) => {
                Err("it was edited, and did not say this at first".to_owned())
            }
            Some(Edit::ByOther(editor)) => Err(format!("{editor} edited the comment")),
            Some(_) => Err("it was edited, and the forge did not say by whom".to_owned()),
            None => Ok(now),
        })
    }
}
