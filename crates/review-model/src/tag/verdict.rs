//! The tag that gives verdicts.

use std::fmt;

use indexmap::IndexSet;

use super::header::{Fields, Header, Key, parse};
use super::{Read, Tag, TagError, is_whitespace, items, stated, write_list, write_rest};
use crate::{CommitPrefix, InvalidValue, Judgement, Label, Role, Target};

const TARGETS: [(Target, Key); 3] =
    [(Target::Block, Key::Block), (Target::Page, Key::Page), (Target::Input, Key::Input)];

/// `block:`, `page:` or `input:` lines, then `verdict:` or `waive:`, and an optional `role:` and `at:`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerdictTag {
    targets: Vec<(Target, Label)>,
    judgement: Judgement,
    reason: Option<String>,
    role: Role,
    at: Option<CommitPrefix>,
}

impl VerdictTag {
    /// No objection to `targets`.
    ///
    /// # Errors
    ///
    /// If there are none, or a label holds whitespace or a comma, which no verdict can name.
    pub fn ok(targets: impl IntoIterator<Item = (Target, Label)>) -> Result<Self, TagError> {
        let mut targets: Vec<_> =
            targets.into_iter().collect::<IndexSet<_>>().into_iter().collect();
        targets.sort_by_key(|(target, _)| *target);
        if let Some((target, label)) = targets.iter().find(|(_, label)| !Self::can_name(label)) {
            let cause = InvalidValue::new(
                label.as_str(),
                "a label that a verdict can name: it has a space or a comma",
            );
            return Err(TagError::Invalid { key: target.as_str(), cause });
        }
        if targets.is_empty() {
            return Err(TagError::NoTarget);
        }
        Ok(Self {
            targets,
            judgement: Judgement::Ok,
            reason: None,
            role: Role::default(),
            at: None,
        })
    }

    /// Whether `label` can stand in a verdict's list.
    pub fn can_name(label: &Label) -> bool {
        !label.as_str().contains(|character| character == ',' || is_whitespace(character))
    }

    /// Says instead that the targets need changing.
    #[must_use]
    pub fn asking_for_changes(self) -> Self {
        Self { judgement: Judgement::Changes, reason: None, ..self }
    }

    /// Says instead that the targets need no review. The reason is put on one line.
    ///
    /// # Errors
    ///
    /// If the reason is blank.
    pub fn waived(self, reason: &str) -> Result<Self, TagError> {
        let reason = super::one_line(reason).ok_or(TagError::Empty(Key::Waive.as_str()))?;
        Ok(Self { judgement: Judgement::Waived, reason: Some(reason), ..self })
    }

    /// Says in what capacity the reviewer read.
    #[must_use]
    pub fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// Says which commit the reviewer read.
    #[must_use]
    pub fn with_at(self, at: Option<CommitPrefix>) -> Self {
        Self { at, ..self }
    }

    pub(super) fn read(header: &Header<'_>) -> Read {
        let fields =
            header.fields(|key, _| !matches!(key, Key::Resolve | Key::Decision | Key::Outcome))?;
        if fields.get(Key::Kind).is_some() {
            return Err(TagError::KindInVerdict);
        }
        let fields = fields.without_strays()?;
        let listed = |&(target, key): &(Target, Key)| {
            items(fields.get(key).unwrap_or_default())
                .map(move |item| Ok((target, parse(key, item)?)))
        };
        let targets: Vec<_> = TARGETS.iter().flat_map(listed).collect::<Result<_, TagError>>()?;
        let tag = Self::ok(targets)?
            .with_role(fields.role()?)
            .judged(&fields)?
            .with_at(fields.word(Key::At)?);
        Ok((Tag::Verdict(tag), fields.warning()))
    }

    fn judged(self, fields: &Fields<'_>) -> Result<Self, TagError> {
        let word = fields.get(Key::Verdict).map(str::to_ascii_lowercase);
        match (word.as_deref(), fields.get(Key::Waive)) {
            (Some(_), Some(_)) => Err(TagError::VerdictAndWaiver),
            (None, reason) => self.waived(reason.unwrap_or_default()),
            (Some("ok"), None) => Ok(self),
            (Some("changes"), None) => Ok(self.asking_for_changes()),
            (Some(""), None) => Err(TagError::Empty(Key::Verdict.as_str())),
            (Some(other), None) => Err(TagError::Invalid {
                key: Key::Verdict.as_str(),
                cause: InvalidValue::new(
                    other,
                    "a verdict: use ok or changes, or write `waive:` and a reason",
                ),
            }),
        }
    }

    /// What was read, each once: blocks, then pages, then inputs.
    pub fn targets(&self) -> &[(Target, Label)] {
        &self.targets
    }

    /// What the reviewer made of it.
    pub fn judgement(&self) -> Judgement {
        self.judgement
    }

    /// Why it was waived.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// In what capacity the reviewer read.
    pub fn role(&self) -> &Role {
        &self.role
    }

    /// The commit that the reviewer read, if they said.
    pub fn at(&self) -> Option<&CommitPrefix> {
        self.at.as_ref()
    }
}

impl fmt::Display for VerdictTag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (wanted, key) in TARGETS {
            let mut labels = self.targets.iter().filter(|(target, _)| *target == wanted).peekable();
            if labels.peek().is_some() {
                write_list(formatter, key, labels.map(|(_, label)| label))?;
                writeln!(formatter)?;
            }
        }
        match &self.reason {
            Some(reason) => write!(formatter, "waive: {reason}")?,
            None => write!(formatter, "verdict: {}", self.judgement)?,
        }
        // `at:` goes last, because the folio platform's own reader stops at a key that it does not know.
        write_rest(
            formatter,
            &[(Key::Role, stated(&self.role)), (Key::At, self.at().map(CommitPrefix::as_str))],
            "",
        )
    }
}
