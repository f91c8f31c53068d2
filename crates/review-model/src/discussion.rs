//! What is said on a pull request outside its conversation: reviews and inline threads.

use crate::{Comment, Commit, Login, Timestamp};

/// What a submitted review says of the whole pull request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReviewState {
    /// Approve.
    Approved,
    /// Request changes.
    ChangesRequested,
    /// Neither.
    Commented,
    /// Whatever it said was set aside.
    Dismissed,
}

impl ReviewState {
    /// Whether it approves or requests changes.
    pub fn takes_a_side(self) -> bool {
        matches!(self, Self::Approved | Self::ChangesRequested)
    }
}

/// A submitted review.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// Its author, time, address and body.
    pub said: Comment,
    /// What it says of the pull request.
    pub state: ReviewState,
    /// The commit that it was made at, if that is known.
    pub commit: Option<Commit>,
    /// Whether it is an approval that GitHub itself dismissed, because commits were pushed after it.
    pub was_dismissed_by_push: bool,
    /// When it was dismissed, and what it said until then, if that is known.
    pub dismissal: Option<(Timestamp, ReviewState)>,
    /// Whether it is a conversation comment that approves in words. `commit` is then as it was typed.
    pub is_in_words: bool,
}

impl Review {
    /// A review with this `state`, made at `commit`.
    pub fn new(said: Comment, state: ReviewState, commit: Option<Commit>) -> Self {
        Self {
            said,
            state,
            commit,
            was_dismissed_by_push: false,
            dismissal: None,
            is_in_words: false,
        }
    }

    /// As it stood at `time`, which a later dismissal does not change.
    #[must_use]
    pub fn as_of(&self, time: &Timestamp) -> Self {
        match &self.dismissal {
            Some((at, state)) if at.is_after(time) => {
                Self::new(self.said.clone(), *state, self.commit.clone())
            }
            _ => self.clone(),
        }
    }

    /// The hidden line that says that no person wrote a text. It counts from anyone.
    pub const BY_MODEL: &str = "<!-- revpin:written by a model -->";

    /// Whether it approves in a person's own name. What a model approved, nobody has read.
    pub fn is_personal_approval(&self) -> bool {
        self.state == ReviewState::Approved && !self.is_by_model()
    }

    /// Whether it says that a model wrote it.
    pub fn is_by_model(&self) -> bool {
        self.said.body().lines().any(|line| line.trim_end() == Self::BY_MODEL)
    }
}

/// Whether a thread is settled.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resolution {
    /// It is not.
    Unresolved,
    /// This person resolved it.
    Resolved(Login),
    /// GitHub did not say.
    Unknown,
}

/// Where in a file a thread was started.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThreadAnchor {
    /// The commit that was being read.
    pub commit: Option<Commit>,
    /// The line at that commit. A thread on a whole file has none.
    pub original_line: Option<u32>,
    /// The line now. An outdated thread has none either.
    pub line: Option<u32>,
    /// How many lines before that one the thread is also on.
    pub lines_before: u32,
    /// Whether it is on the whole file, and so on no line.
    pub is_on_file: bool,
    /// Whether the line is one of the base, which the change removes.
    pub is_on_base: bool,
    /// Whether its lines were edited since.
    pub is_outdated: bool,
    /// The part of the diff that ends at that line.
    pub hunk: String,
}

/// An inline review thread. It never becomes a todo.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Thread {
    /// GitHub's node id.
    pub id: String,
    /// Its file.
    pub path: String,
    /// Its place there.
    pub anchor: ThreadAnchor,
    /// Whether it is settled.
    pub resolution: Resolution,
    /// The comment that started it.
    pub first: Comment,
    /// The later ones.
    pub replies: Vec<Comment>,
}

impl Thread {
    /// A thread with no reply yet.
    pub fn new(
        id: String,
        path: String,
        anchor: ThreadAnchor,
        resolution: Resolution,
        first: Comment,
    ) -> Self {
        Self { id, path, anchor, resolution, first, replies: Vec::new() }
    }

    /// Whether it is known to be resolved.
    pub fn is_resolved(&self) -> bool {
        matches!(self.resolution, Resolution::Resolved(_))
    }

    /// All its comments, oldest first.
    pub fn comments(&self) -> impl Iterator<Item = &Comment> {
        [&self.first].into_iter().chain(&self.replies)
    }
}
