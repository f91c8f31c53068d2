//! Two versions of a folio to their changes, as the folio format defines them.

use std::collections::HashMap;

use icu_collator::Collator;
use indexmap::IndexMap;
use review_git::{File, GitError, path};
use review_model::{Aspect, Blocks, Change, ChangeKind, Label, Place};

use super::{Entry, Folio};
use crate::Comparison;
use crate::order::kept_in_order;

/// A block in the base and the same block in the head.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) base: (&'a Label, &'a Entry),
    pub(super) head: (&'a Label, &'a Entry),
}

#[derive(Default)]
pub(super) struct Paired<'a> {
    pub(super) pairs: Vec<Pair<'a>>,
    pub(super) added: Vec<&'a Label>,
    pub(super) removed: Vec<&'a Label>,
}

/// Equal labels pair. Then a new label takes the last of its `renamedFrom` that is gone and not yet taken.
pub(super) fn pair<'a>(
    base: &'a IndexMap<Label, Entry>,
    head: &'a IndexMap<Label, Entry>,
) -> Paired<'a> {
    let mut gone: HashMap<&Label, &Entry> =
        base.iter().filter(|(label, _)| !head.contains_key(*label)).collect();
    let mut paired = Paired::default();
    for (label, entry) in head {
        let renamed =
            || entry.manifest.renamed_from.iter().rev().find_map(|old| gone.remove_entry(old));
        match base.get_key_value(label).or_else(renamed) {
            Some(base) => paired.pairs.push(Pair { base, head: (label, entry) }),
            None => paired.added.push(label),
        }
    }
    paired.removed = gone.into_keys().collect();
    paired.removed.sort_by_key(|label| base.get_index_of(*label));
    paired
}

impl Folio {
    /// How `head` differs from this version. Prose that git knows to be the same is not read.
    pub fn compare(&self, head: &Self) -> Result<Comparison, GitError> {
        let Paired { pairs, added, removed } = pair(&self.entries, &head.entries);
        let added = added
            .into_iter()
            .map(|label| Change::added(label.clone(), head.entries[label].place()));
        let removed = removed
            .into_iter()
            .map(|label| Change::removed(label.clone(), self.entries[label].place()));
        let (mut changes, mut unchanged) = (added.chain(removed).collect::<Vec<_>>(), 0);
        let (reworded, moved) = rayon::join(|| self.reworded(head, &pairs), || moved(&pairs));
        for ((pair, reworded), moved) in pairs.iter().zip(reworded?).zip(moved) {
            let Pair { base: (old_label, old), head: (label, new) } = *pair;
            let edited = old.manifest.hash != new.manifest.hash;
            if !(reworded || edited || moved || old_label != label) {
                unchanged += 1;
                continue;
            }
            let aspects =
                [(Aspect::Prose, reworded), (Aspect::Manifest, edited), (Aspect::Moved, moved)];
            let aspects = aspects.into_iter().filter_map(|(aspect, holds)| holds.then_some(aspect));
            changes.push(Change::changed(
                (old_label.clone(), old.place()),
                (label.clone(), new.place()),
                aspects,
            ));
        }
        sort(&mut changes);
        Ok(Comparison { changes, unchanged, ..Comparison::default() })
    }

    /// As [`compare`](Self::compare), with the head's blocks, with pins, and with files from the tree's `root`.
    pub fn compare_pinned(&self, head: &Self, root: &str) -> Result<Comparison, GitError> {
        let (old, new, plain) =
            (self.pinned_blocks(root)?, head.pinned_blocks(root)?, self.compare(head)?);
        let pinned = |folio: &Self, blocks: &Blocks, label: &Label, place: &Place| {
            let mut place = place.clone();
            (place.file, place.pin) = (
                path::join(root, &place.file),
                blocks.get(label.as_str()).map(|block| block.pin().clone()),
            );
            let prose = folio.entries.get(label).and_then(|entry| entry.prose.as_ref());
            place.prose_file = prose.map(|prose| path::join(root, &prose.path));
            (label.clone(), place)
        };
        let changes = plain.changes.iter().filter_map(|change| {
            let base = change.base().map(|place| {
                pinned(self, &old, change.renamed_from().unwrap_or(change.label()), place)
            });
            Some(
                match (base, change.head().map(|place| pinned(head, &new, change.label(), place))) {
                    (Some(base), Some(head)) => {
                        Change::changed(base, head, change.aspects().iter().copied())
                    }
                    (Some((label, place)), None) => Change::removed(label, place),
                    (None, head) => head.map(|(label, place)| Change::added(label, place))?,
                },
            )
        });
        Ok(Comparison { changes: changes.collect(), blocks: new, ..plain })
    }

    /// Whether each pair's prose differs.
    fn reworded(&self, head: &Self, pairs: &[Pair<'_>]) -> Result<Vec<bool>, GitError> {
        let may_differ = |pair: &&Pair<'_>| {
            let [old, new] =
                [pair.base.1, pair.head.1].map(|entry| entry.prose.as_ref().map(File::object));
            old != new || old == Some(None)
        };
        let doubtful = pairs.iter().filter(may_differ);
        let old = self.prose_hashes(doubtful.clone().map(|pair| pair.base.1))?;
        let new = head.prose_hashes(doubtful.map(|pair| pair.head.1))?;
        let mut differs = old.iter().zip(&new).map(|(old, new)| old != new);
        Ok(pairs.iter().map(|pair| may_differ(&pair) && differs.next() == Some(true)).collect())
    }
}

/// Whether each pair changed its section, or its order among those that stayed.
pub(super) fn moved(pairs: &[Pair<'_>]) -> Vec<bool> {
    let mut moved: Vec<bool> =
        pairs.iter().map(|pair| pair.base.1.section_key() != pair.head.1.section_key()).collect();
    let mut staying: HashMap<&str, Vec<usize>> = HashMap::new();
    for (number, pair) in pairs.iter().enumerate().filter(|(number, _)| !moved[*number]) {
        if let Some(section) = pair.base.1.section_key() {
            staying.entry(section).or_default().push(number);
        }
    }
    for mut members in staying.into_values() {
        members.sort_by_key(|&number| pairs[number].base.1.index());
        // Two lists may share a key, and so an index; ranks are distinct.
        let mut by_head: Vec<usize> = (0..members.len()).collect();
        by_head.sort_by_key(|&member| pairs[members[member]].head.1.index());
        let mut ranks = vec![0; members.len()];
        by_head.into_iter().enumerate().for_each(|(rank, member)| ranks[member] = rank);
        members.iter().zip(kept_in_order(&ranks)).for_each(|(&number, kept)| moved[number] = !kept);
    }
    moved
}

/// By section, position and label, with the removed last. Text sorts as JavaScript's `localeCompare` has it.
fn sort(changes: &mut [Change]) {
    fn in_head(change: &Change) -> (&str, Option<usize>) {
        change
            .head()
            .map_or(("", None), |place| (place.section.as_deref().unwrap_or("~"), place.index))
    }

    let collator = Collator::try_new(Default::default(), Default::default())
        .expect("the root collation is compiled in");
    let is_removed = |change: &Change| change.kind() == ChangeKind::Removed;
    changes.sort_by(|left, right| {
        let (ours, theirs) = (in_head(left), in_head(right));
        (is_removed(left).cmp(&is_removed(right)))
            .then_with(|| collator.compare(ours.0, theirs.0))
            .then(ours.1.cmp(&theirs.1))
            .then_with(|| collator.compare(left.label().as_str(), right.label().as_str()))
            .then_with(|| left.label().cmp(right.label()))
    });
}
