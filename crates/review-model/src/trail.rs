//! Where the blocks of an earlier version are now.

use std::collections::{HashMap, HashSet};

use crate::{Blocks, ChangeKind, Changeset, Label};

/// What became of each block of a changeset's base.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trail {
    /// Nothing for a block that was removed. One that kept its label is not listed.
    successors: HashMap<Label, Option<Label>>,
    unsettled: HashSet<Label>,
}

impl Trail {
    /// The trail from the base of `changeset` to its head.
    pub fn of(changeset: &Changeset) -> Self {
        let successors = changeset.changes().iter().filter_map(|change| match change.kind() {
            ChangeKind::Removed => Some((change.label().clone(), None)),
            _ => Some((change.renamed_from()?.clone(), Some(change.label().clone()))),
        });
        Self { successors: successors.collect(), unsettled: HashSet::new() }
    }

    /// Adds the blocks of the head that have another label and no change, as their `renamedFrom` says.
    #[must_use]
    pub fn relabelling(mut self, blocks: &Blocks) -> Self {
        for (label, block) in blocks.iter().filter(|(label, _)| label.is_own()) {
            let earlier = block.renamed_from().iter().filter(|old| old.path() == label.path());
            earlier.for_each(|old| {
                _ = self.successors.entry(old.clone()).or_insert(Some(label.clone()))
            });
        }
        self
    }

    /// Marks blocks, by their earlier labels, whose verdicts end here even if their content is the same.
    #[must_use]
    pub fn unsettling(self, unsettled: HashSet<Label>) -> Self {
        Self { unsettled, ..self }
    }

    /// The label that the block once called `label` has now, unless it was removed.
    pub fn follow<'a>(&'a self, label: &'a Label) -> Option<&'a Label> {
        self.successors.get(label).map_or(Some(label), Option::as_ref)
    }

    /// Whether a verdict on the block once called `label` may go with it.
    pub fn keeps_verdicts(&self, label: &Label) -> bool {
        !self.unsettled.contains(label)
    }
}
