//! Two versions of a folio to their changes, as the folio format defines them.

use std::collections::HashMap;

use icu_collator::Collator;
use review_git::{File, GitError};
use review_model::{Aspect, Change, ChangeKind, Label};

use super::{Entry, Folio};
use crate::Comparison;
use crate::order::kept_in_order;

/// A block in the base and the same block in the head.
#[derive(Clone, Copy)]
struct Pair<'a> {
    base: (&'a Label, &'a Entry),
    head: (&'a Label, &'a Entry),
}

impl Folio {
    /// How `head` differs from this version. Prose that git knows to be the same is not read.
    pub fn compare(&self, head: &Self) -> Result<Comparison, GitError> {
        let (pairs, mut changes) = self.pair_with(head);
        let mut unchanged = 0;
        for ((pair, reworded), moved) in
            pairs.iter().zip(self.reworded(head, &pairs)?).zip(moved(&pairs))
        {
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
        Ok(Comparison { changes, unchanged })
    }

    /// The pairs, and the blocks that were added or removed.
    fn pair_with<'a>(&'a self, head: &'a Self) -> (Vec<Pair<'a>>, Vec<Change>) {
        let mut gone: HashMap<&Label, &Entry> =
            self.entries.iter().filter(|(label, _)| !head.entries.contains_key(*label)).collect();
        let (mut pairs, mut changes) = (Vec::with_capacity(head.entries.len()), Vec::new());
        for (label, entry) in &head.entries {
            let renamed =
                || entry.manifest.renamed_from.iter().rev().find_map(|old| gone.remove_entry(old));
            match self.entries.get_key_value(label).or_else(renamed) {
                Some(base) => pairs.push(Pair { base, head: (label, entry) }),
                None => changes.push(Change::added(label.clone(), entry.place())),
            }
        }
        changes.extend(
            gone.into_iter().map(|(label, entry)| Change::removed(label.clone(), entry.place())),
        );
        (pairs, changes)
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
fn moved(pairs: &[Pair<'_>]) -> Vec<bool> {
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
