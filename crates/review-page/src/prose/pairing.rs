//! Which parts of one version are edits of which parts of the other.

use super::tree::{self, Part};
use crate::words;

/// Paragraphs that share less than this were replaced, and not edited.
const ALIKE: f32 = 0.3;
/// Past this many possible pairs, the nearest alike one is not searched for.
const MOST_PAIRS: usize = 40_000;

/// Positions in the old and in the new, in reading order. One that has only one side was deleted or inserted.
pub(super) type Alignment = [[Option<usize>; 2]];

pub(super) fn align(old: &[Part<'_>], new: &[Part<'_>]) -> Vec<[Option<usize>; 2]> {
    let (mut alignment, mut done) = (Vec::new(), (0, 0));
    for (in_old, in_new) in pairs(old, new).into_iter().chain([(old.len(), new.len())]) {
        alignment.extend((done.0..in_old).map(|at| [Some(at), None]));
        alignment.extend((done.1..in_new).map(|at| [None, Some(at)]));
        alignment.extend((in_old < old.len()).then_some([Some(in_old), Some(in_new)]));
        done = (in_old + 1, in_new + 1);
    }
    alignment
}

/// The parts that are edits of each other: in order, and as alike as can be in all.
fn pairs(old: &[Part<'_>], new: &[Part<'_>]) -> Vec<(usize, usize)> {
    let texts = [old, new]
        .map(|parts| parts.iter().map(|part| tree::text(part.inside)).collect::<Vec<_>>());
    let bags =
        texts.each_ref().map(|texts| texts.iter().map(|text| words::bag(text)).collect::<Vec<_>>());
    let worth = |in_old: usize, in_new: usize| {
        let [before, after] = [old[in_old], new[in_new]].map(|part| part.tag.map(|tag| tag.name));
        let likeness = words::likeness(&bags[0][in_old], &bags[1][in_new]);
        (before == after && (likeness >= ALIKE || !is_running_text(before)))
            .then_some(likeness + 0.01)
    };
    if old.len() * new.len() > MOST_PAIRS {
        return (0..old.len().min(new.len()))
            .filter(|&at| worth(at, at).is_some())
            .map(|at| (at, at))
            .collect();
    }
    // The most that can be had from each two positions on.
    let mut best = vec![vec![0.0_f32; new.len() + 1]; old.len() + 1];
    for in_old in (0..old.len()).rev() {
        for in_new in (0..new.len()).rev() {
            let paired =
                worth(in_old, in_new).map_or(0.0, |worth| worth + best[in_old + 1][in_new + 1]);
            best[in_old][in_new] =
                paired.max(best[in_old + 1][in_new]).max(best[in_old][in_new + 1]);
        }
    }
    let (mut pairs, mut in_old, mut in_new) = (Vec::new(), 0, 0);
    while in_old < old.len() && in_new < new.len() {
        if best[in_old][in_new] <= best[in_old + 1][in_new] {
            in_old += 1;
        } else if best[in_old][in_new] <= best[in_old][in_new + 1] {
            in_new += 1;
        } else {
            pairs.push((in_old, in_new));
            (in_old, in_new) = (in_old + 1, in_new + 1);
        }
    }
    pairs
}

/// Other parts only hold things, or are short, and pair however much their content differs.
fn is_running_text(name: Option<&str>) -> bool {
    matches!(name, None | Some("p" | "li" | "dd" | "tr" | "pre"))
}
