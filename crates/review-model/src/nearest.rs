//! The label that a mistyped one was probably meant to be.

use std::cell::OnceCell;
use std::cmp::Ordering;

use crate::{Blocks, Label};

/// How many labels on each side, in each of the two orders, are compared with the typed one.
const NEIGHBOURS: usize = 12;
/// Edit distance is quadratic, and nobody mistypes a label this long.
const LONGEST: usize = 300;

/// Finds near labels without measuring the distance to every one.
///
/// A slip leaves the start or the end of a label whole, so the right label sorts close to the typed
/// one either forwards or backwards.
pub(crate) struct Nearest<'a> {
    blocks: &'a Blocks,
    sorted: OnceCell<[Vec<&'a Label>; 2]>,
}

type Order = fn(&str, &str) -> Ordering;
const ORDERS: [Order; 2] = [Ord::cmp, |left, right| left.bytes().rev().cmp(right.bytes().rev())];

impl<'a> Nearest<'a> {
    pub(crate) fn new(blocks: &'a Blocks) -> Self {
        Self { blocks, sorted: OnceCell::new() }
    }

    /// "; the nearest label is …", or nothing if there is none.
    pub(crate) fn hint(&self, typed: &Label) -> String {
        self.to(typed.as_str())
            .map(|label| format!("; the nearest label is `{label}`"))
            .unwrap_or_default()
    }

    pub(crate) fn to(&self, typed: &str) -> Option<&'a Label> {
        if typed.len() > LONGEST {
            return None;
        }
        let bare = typed.trim_matches(|character: char| character.is_ascii_punctuation());
        let folded = bare.to_lowercase();
        let spellings = if bare == folded { &[bare][..] } else { &[bare, &folded] };
        let cost = |label: &Label| {
            let label = label.as_str().to_lowercase();
            // Leaving off a prefix such as `prose:` is one slip, however long the prefix is.
            let is_tail =
                label.strip_suffix(&folded).is_some_and(|prefix| prefix.ends_with([':', '#', '/']));
            if is_tail { 1 } else { strsim::osa_distance(&folded, &label) }
        };
        let candidates = spellings.iter().flat_map(|spelling| self.neighbours(spelling));
        candidates
            .filter(|label| label.as_str().len() <= LONGEST)
            .min_by_key(|&label| (cost(label), label))
    }

    fn neighbours(&self, typed: &str) -> impl Iterator<Item = &'a Label> {
        let sorted = self.sorted.get_or_init(|| {
            ORDERS.map(|order| {
                let mut labels: Vec<&Label> = self.blocks.iter().map(|(label, _)| label).collect();
                labels.sort_unstable_by(|left, right| order(left.as_str(), right.as_str()));
                labels
            })
        });
        sorted.iter().zip(ORDERS).flat_map(move |(labels, order)| {
            let middle = labels.partition_point(|label| order(label.as_str(), typed).is_lt());
            labels[middle.saturating_sub(NEIGHBOURS)..labels.len().min(middle + NEIGHBOURS)]
                .iter()
                .copied()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Block;

    #[test]
    fn a_slip_anywhere_finds_its_label_among_thousands() {
        let filler = (0..2000).flat_map(|n| [format!("prose:part-{n}"), format!("tbl:{n}-dose")]);
        let labels = filler.chain(["prose:dose".to_owned(), "prose:overview".to_owned()]);
        let blocks = labels
            .map(|label| (label.parse().unwrap(), Block::new("h".parse().unwrap())))
            .collect();
        let nearest = Nearest::new(&blocks);
        for (typed, meant) in [
            ("prose:doze", "prose:dose"),
            ("rpose:overview", "prose:overview"),
            ("prose:overveiw", "prose:overview"),
            ("PROSE:OVERVIEW", "prose:overview"),
            ("`prose:dose`", "prose:dose"),
            ("overview", "prose:overview"),
            ("prose:prat-1234", "prose:part-1234"),
        ] {
            assert_eq!(nearest.to(typed).map(Label::as_str), Some(meant), "{typed}");
        }
    }
}
