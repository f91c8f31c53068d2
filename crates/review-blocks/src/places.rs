//! Which paired parts are in another place than they were.

use std::collections::HashMap;

use crate::follow::Pairing;
use crate::order::{kept_in_order, out_of_order};

/// For each part of the base: what became of its place.
pub(crate) struct Order {
    /// The fewest parts that account for the new order.
    pub(crate) moved: Vec<bool>,
    /// Every part that is now on the other side of another, or whose own lines something has passed.
    pub(crate) displaced: Vec<bool>,
}

impl Order {
    pub(crate) fn of(pairing: &Pairing<'_>) -> Self {
        let parts = pairing.old.parts.len();
        let mut order = Self { moved: vec![false; parts], displaced: vec![false; parts] };
        order.add_departures(pairing);
        for file in 0..pairing.old.files.len() {
            let stayed = |old: usize| {
                Some((old, pairing.new_of[old].filter(|&new| pairing.share_file(old, new))?))
            };
            let (old, new): (Vec<usize>, Vec<usize>) =
                pairing.old.inner(file).filter_map(stayed).unzip();
            for ((old, kept), is_out) in
                old.into_iter().zip(kept_in_order(&new)).zip(out_of_order(&new))
            {
                order.moved[old] |= !kept;
                order.displaced[old] |= is_out;
            }
        }
        order
    }

    /// A part can leave its file. Code can also leave its type, or pass the lines around it, such as an `#ifdef`.
    fn add_departures(&mut self, pairing: &Pairing<'_>) {
        let Pairing { old: base, new: head, .. } = pairing;
        let mut landmarks = rustc_hash::FxHashMap::default();
        for (old, new) in
            pairing.new_of.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)))
        {
            let (parent, new_parent) = (base.parent(old), head.parent(new));
            let has_left = if !pairing.share_file(old, new) {
                true
            } else if base.parts[old].kind.is_prose() || base.parts[old].kind.is_file() {
                false
            } else if pairing.agree(Some(parent), Some(new_parent)) {
                let around = landmarks.entry(parent).or_insert_with(|| {
                    Landmarks::of(&base.parts[parent].text, &head.parts[new_parent].text)
                });
                let has_slid = around.are_passed(base.parts[old].offset, head.parts[new].offset);
                self.displaced[parent] |= has_slid;
                has_slid
            } else {
                true
            };
            self.moved[old] |= has_left;
            self.displaced[old] |= has_left;
        }
    }
}

/// The lines by which a place can be found in two versions of a text.
enum Landmarks {
    /// The texts are equal.
    Everywhere,
    /// The offsets, in each text, of the lines that both have just once and in the same order.
    Lines(Vec<[usize; 2]>),
}

impl Landmarks {
    fn of(old: &str, new: &str) -> Self {
        if old == new {
            return Self::Everywhere;
        }
        let [old, new] = [old, new].map(unique_lines);
        let mut shared: Vec<[usize; 2]> =
            old.iter().filter_map(|(line, &offset)| Some([offset?, (*new.get(line)?)?])).collect();
        shared.sort_unstable();
        let kept = kept_in_order(&shared.iter().map(|[_, new]| *new).collect::<Vec<_>>());
        Self::Lines(
            shared
                .into_iter()
                .zip(kept)
                .filter_map(|(line, is_kept)| is_kept.then_some(line))
                .collect(),
        )
    }

    fn are_passed(&self, old: usize, new: usize) -> bool {
        match self {
            Self::Everywhere => old != new,
            Self::Lines(lines) => {
                lines.partition_point(|line| line[0] < old)
                    != lines.partition_point(|line| line[1] < new)
            }
        }
    }
}

/// The offset of each line, unless it repeats. A lone bracket could close anything, so it is left out.
fn unique_lines(text: &str) -> HashMap<&str, Option<usize>> {
    let (mut lines, mut offset) = (HashMap::new(), 0);
    for line in text.split_inclusive('\n') {
        if line.contains(char::is_alphanumeric) {
            lines.entry(line).and_modify(|known| *known = None).or_insert(Some(offset));
        }
        offset += line.len();
    }
    lines
}
