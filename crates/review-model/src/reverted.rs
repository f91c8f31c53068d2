//! Approved work that was taken out again.

use crate::{Label, LabelError, Snapshot, Timestamp};

/// A block whose change a verdict covered, and which the pull request now leaves as the base has it.
///
/// A verdict may name it even if it is no block of the head, as when a new file was removed again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reverted {
    label: Label,
    first_covered: Timestamp,
}

impl Reverted {
    /// The block `label`, whose change was first covered at that time.
    pub fn new(label: Label, first_covered: Timestamp) -> Self {
        Self { label, first_covered }
    }

    /// Its label in the head or, if it is not there, when it was covered.
    pub fn label(&self) -> &Label {
        &self.label
    }

    /// Whether something that was said at `time` can be about it.
    pub(crate) fn was_covered_by(&self, time: &Timestamp) -> bool {
        !self.first_covered.is_after(time)
    }
}

impl Snapshot {
    /// As [`resolve_all`](Self::resolve_all), where the `reverted` blocks count as changed ones.
    ///
    /// # Errors
    ///
    /// If `typed` names none, or is short for several.
    pub fn resolve_with<'a>(
        &self,
        typed: &Label,
        reverted: impl IntoIterator<Item = &'a Reverted>,
    ) -> Result<Vec<Label>, LabelError> {
        let named =
            reverted.into_iter().map(Reverted::label).filter(|label| typed.could_name(label));
        let (named, own): (Vec<Label>, _) = (named.cloned().collect(), self.resolve_all(typed));
        match own {
            _ if named.is_empty() => own,
            _ if typed.split().1 == Some("*") => {
                let all: indexmap::IndexSet<Label> =
                    own.into_iter().flatten().chain(named).collect();
                Ok(all.into_iter().collect())
            }
            Err(LabelError::Unknown) if named.len() > 1 => Err(LabelError::Ambiguous(named)),
            Err(LabelError::Unknown) => Ok(named),
            _ => own,
        }
    }
}
