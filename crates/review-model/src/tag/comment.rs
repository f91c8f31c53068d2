//! The tag that raises a review comment.

use std::fmt;

use super::header::{Header, Key, parse};
use super::{Read, Tag, TagError, is_whitespace, normalise, stated, write_rest};
use crate::id::excerpt;
use crate::{CommitPrefix, Kind, Label, Role};

/// `block:`, with an optional `kind:`, `role:` and `at:`, above the remark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommentTag {
    label: Label,
    kind: Kind,
    role: Role,
    at: Option<CommitPrefix>,
    text: String,
}

impl CommentTag {
    /// A remark of this `kind` on the block `label`.
    ///
    /// # Errors
    ///
    /// If the label holds whitespace, which no tag can name.
    pub fn new(label: Label, kind: Kind, text: &str) -> Result<Self, TagError> {
        if label.as_str().contains(is_whitespace) {
            return Err(TagError::SeveralLabels(excerpt(label.as_str())));
        }
        Ok(Self { label, kind, role: Role::default(), at: None, text: normalise(text) })
    }

    /// Says in what capacity the reviewer writes.
    #[must_use]
    pub fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// Says which commit the reviewer was reading.
    #[must_use]
    pub fn with_at(self, at: Option<CommitPrefix>) -> Self {
        Self { at, ..self }
    }

    pub(super) fn read(header: &Header<'_>) -> Read {
        let fields = header.fields(|key, value| match key {
            // "At: line 5 the dose is wrong" is the start of the remark.
            Key::At => value.to_ascii_lowercase().parse::<CommitPrefix>().is_ok(),
            _ => matches!(key, Key::Block | Key::Kind | Key::Role),
        })?;
        let label = parse(Key::Block, fields.get(Key::Block).unwrap_or_default())?;
        let tag = Self {
            text: fields.text(),
            ..Self::new(label, fields.word(Key::Kind)?.unwrap_or_default(), "")?
        };
        Ok((
            Tag::Comment(tag.with_role(fields.role()?).with_at(fields.word(Key::At)?)),
            fields.warning(),
        ))
    }

    /// The block, as the reviewer named it.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// What the remark asks for.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// In what capacity the reviewer writes.
    pub fn role(&self) -> &Role {
        &self.role
    }

    /// The commit that the reviewer was reading, if they said.
    pub fn at(&self) -> Option<&CommitPrefix> {
        self.at.as_ref()
    }

    /// The remark.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for CommentTag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "block: {}\nkind: {}", self.label, self.kind)?;
        write_rest(
            formatter,
            &[(Key::Role, stated(&self.role)), (Key::At, self.at().map(CommitPrefix::as_str))],
            &self.text,
        )
    }
}
