//! Finding the few patterns that could match a path, among thousands.

use std::collections::{BTreeSet, HashMap};

use super::pattern::{Anchor, Pattern};

/// The positions of some patterns, each filed under the rarest of its clues.
#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    /// One map for each [`Anchor`].
    by_clue: [HashMap<String, Vec<usize>>; 3],
    /// The lengths of the clues that are less than a whole name.
    affixes: BTreeSet<(Anchor, usize)>,
    clueless: Vec<usize>,
}

impl Index {
    pub(super) fn of<'a>(patterns: impl Iterator<Item = &'a Pattern>) -> Self {
        let clues: Vec<_> = patterns.map(Pattern::clues).collect();
        let mut uses: HashMap<&(Anchor, String), usize> = HashMap::new();
        clues.iter().flatten().for_each(|clue| *uses.entry(clue).or_default() += 1);
        let mut index = Self::default();
        for (position, own) in clues.iter().enumerate() {
            let Some((anchor, text)) = own.iter().min_by_key(|clue| (uses[clue], clue.0)) else {
                index.clueless.push(position);
                continue;
            };
            index.affixes.extend((*anchor != Anchor::Whole).then_some((*anchor, text.len())));
            index.by_clue[*anchor as usize].entry(text.clone()).or_default().push(position);
        }
        index
    }

    /// Lists of positions, each in rising order, that hold every pattern which matches these names.
    pub(super) fn candidates(&self, names: &[&str]) -> impl Iterator<Item = &[usize]> {
        let clues = names.iter().flat_map(|&name| {
            let affixes = self.affixes.iter().filter_map(move |&(anchor, length)| {
                let start =
                    if anchor == Anchor::End { name.len().checked_sub(length)? } else { 0 };
                Some((anchor, name.get(start..start + length)?))
            });
            affixes.chain([(Anchor::Whole, name)])
        });
        let filed = clues.filter_map(|(anchor, text)| self.by_clue[anchor as usize].get(text));
        filed.chain([&self.clueless]).map(Vec::as_slice)
    }
}
