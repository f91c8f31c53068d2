//! The tag that lets a commit through unread.

use std::fmt;

use super::header::{Key, Line, parse};
use super::{TagError, is_whitespace, one_line};
use crate::CommitPrefix;

const KEY: &str = "override";

/// `override:` with the reason, and below it `at:`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OverrideTag {
    reason: String,
    at: CommitPrefix,
}

impl OverrideTag {
    /// Lets the commit `at` through. The reason is put on one line.
    ///
    /// # Errors
    ///
    /// If the reason is blank.
    pub fn new(reason: &str, at: CommitPrefix) -> Result<Self, TagError> {
        Ok(Self { reason: one_line(reason).ok_or(TagError::Empty(KEY))?, at })
    }

    /// What a comment that opens with `override:` says, or why it is no tag.
    ///
    /// "Override: this method…" is also how people talk, so [`read`](super::read) takes a faulty
    /// one for conversation. Ask here where overrides are in use.
    pub fn read(body: &str) -> Option<Result<Self, TagError>> {
        let first = Line::first_of(body.trim_start_matches(is_whitespace))
            .filter(|line| line.word.eq_ignore_ascii_case(KEY))?;
        let at = Line::first_of(first.below).filter(|line| line.key == Some(Key::At));
        let at = at.ok_or(TagError::Missing(Key::At.as_str()));
        let at = at.and_then(|at| parse(Key::At, &at.value.to_ascii_lowercase()));
        Some(at.and_then(|at| Self::new(first.value, at)))
    }

    /// Why the commit may merge unread.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The commit.
    pub fn at(&self) -> &CommitPrefix {
        &self.at
    }
}

impl fmt::Display for OverrideTag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{KEY}: {}\n{}: {}", self.reason, Key::At, self.at)
    }
}
