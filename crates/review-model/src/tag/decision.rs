//! The tag that moves review comments.

use std::fmt;

use indexmap::IndexSet;

use super::header::{Header, Key, parse};
use super::{Read, Tag, TagError, items, normalise, write_list, write_rest};
use crate::{Move, Outcome, ReviewCommentId};

/// `resolve:` and `decision:`, with an optional `outcome:`, above the reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecisionTag {
    ids: Vec<ReviewCommentId>,
    action: Move,
    outcome: Option<Outcome>,
    reason: String,
}

impl DecisionTag {
    /// Asks for `action` on each of `ids`.
    ///
    /// # Errors
    ///
    /// If there are none.
    pub fn new(
        ids: impl IntoIterator<Item = ReviewCommentId>,
        action: Move,
    ) -> Result<Self, TagError> {
        let ids: Vec<_> = ids.into_iter().collect::<IndexSet<_>>().into_iter().collect();
        if ids.is_empty() {
            return Err(TagError::Empty(Key::Resolve.as_str()));
        }
        Ok(Self { ids, action, outcome: None, reason: String::new() })
    }

    /// Says what became of the remarks.
    #[must_use]
    pub fn with_outcome(self, outcome: Option<Outcome>) -> Self {
        Self { outcome, ..self }
    }

    /// Says why.
    #[must_use]
    pub fn with_reason(self, reason: &str) -> Self {
        Self { reason: normalise(reason), ..self }
    }

    pub(super) fn read(header: &Header<'_>) -> Read {
        let fields =
            header.fields(|key, _| matches!(key, Key::Resolve | Key::Decision | Key::Outcome))?;
        let fields = fields.without_strays()?;
        let ids =
            items(fields.get(Key::Resolve).unwrap_or_default()).map(|id| parse(Key::Resolve, id));
        let ids: Vec<_> = ids.collect::<Result<_, _>>()?;
        let action =
            fields.word(Key::Decision)?.ok_or(TagError::Missing(Key::Decision.as_str()))?;
        let tag = Self { reason: fields.text(), ..Self::new(ids, action)? }
            .with_outcome(fields.word(Key::Outcome)?);
        Ok((Tag::Decision(tag), fields.warning()))
    }

    /// The review comments to move, each once.
    pub fn ids(&self) -> &[ReviewCommentId] {
        &self.ids
    }

    /// The move.
    pub fn action(&self) -> Move {
        self.action
    }

    /// What became of the remarks.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Why. It may be empty.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl fmt::Display for DecisionTag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(formatter, Key::Resolve, self.ids.iter())?;
        let lines = [
            (Key::Decision, Some(self.action.as_str())),
            (Key::Outcome, self.outcome.map(Outcome::as_str)),
        ];
        write_rest(formatter, &lines, &self.reason)
    }
}
