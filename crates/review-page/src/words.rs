//! Comparing two runs of text word by word.

use std::collections::BTreeSet;
use std::hash::Hash;

use similar::{Algorithm, DiffTag};
use unicode_segmentation::UnicodeSegmentation;

/// The search is bounded as git's is. With more items than this, what differs is replaced whole even so.
const MOST_ITEMS: usize = 1_000_000;

/// Which version has something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Both,
    Deleted,
    Inserted,
}

impl Mark {
    /// The element, and the class, that shows it.
    pub(crate) fn name(self) -> Option<&'static str> {
        match self {
            Self::Both => None,
            Self::Deleted => Some("del"),
            Self::Inserted => Some("ins"),
        }
    }

    /// `html` inside that element.
    pub(crate) fn around(self, html: &str) -> String {
        self.name().map_or_else(|| html.to_owned(), |name| format!("<{name}>{html}</{name}>"))
    }
}

/// A stretch of two sequences.
pub(crate) enum Stretch<'a, T> {
    Same(&'a [T]),
    /// The old items and the new. Either may be none.
    Replaced(&'a [T], &'a [T]),
}

/// Words, spaces and punctuation. In scripts without spaces each character is one.
pub(crate) fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split_word_bounds()
}

/// The stretches that `old` and `new` have in common, and those between them.
pub(crate) fn stretches<'a, T: Hash + Ord>(old: &'a [T], new: &'a [T]) -> Vec<Stretch<'a, T>> {
    joined(old, new, |_| false)
}

/// The same, but a lone space between two replacements goes with them, so that a phrase reads as one.
pub(crate) fn phrases<'a, T: Hash + Ord>(
    old: &'a [T],
    new: &'a [T],
    is_space: impl Fn(&T) -> bool,
) -> Vec<Stretch<'a, T>> {
    joined(old, new, |same| matches!(same, [only] if is_space(only)))
}

fn joined<'a, T: Hash + Ord>(
    old: &'a [T],
    new: &'a [T],
    is_slight: impl Fn(&[T]) -> bool,
) -> Vec<Stretch<'a, T>> {
    let mut common = common_runs(old, new);
    common.retain(|&(in_old, in_new, length)| {
        let is_at_edge = (in_old, in_new) == (0, 0)
            || (in_old + length, in_new + length) == (old.len(), new.len());
        length > 0 && (is_at_edge || !is_slight(&old[in_old..in_old + length]))
    });
    let (mut stretches, mut done) = (Vec::new(), (0, 0));
    for (in_old, in_new, length) in common.into_iter().chain([(old.len(), new.len(), 0)]) {
        if (in_old, in_new) != done {
            stretches.push(Stretch::Replaced(&old[done.0..in_old], &new[done.1..in_new]));
        }
        stretches.extend((length > 0).then(|| Stretch::Same(&old[in_old..in_old + length])));
        done = (in_old + length, in_new + length);
    }
    stretches
}

/// Where each run starts in either, and its length.
fn common_runs<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<(usize, usize, usize)> {
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let end = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(old, new)| old == new)
        .count();
    let (old_end, new_end) = (old.len() - end, new.len() - end);
    let mut runs = vec![(0, 0, start)];
    if old_end + new_end - 2 * start <= MOST_ITEMS {
        let operations = similar::capture_diff_slices(
            Algorithm::Myers,
            &old[start..old_end],
            &new[start..new_end],
        );
        let equal = operations
            .iter()
            .map(similar::DiffOp::as_tag_tuple)
            .filter(|(tag, ..)| *tag == DiffTag::Equal);
        runs.extend(equal.map(|(_, old, new)| (start + old.start, start + new.start, old.len())));
    }
    runs.push((old_end, new_end, end));
    runs
}

/// How much of their words two texts share, from 0 to 1. Each list is sorted.
pub(crate) fn likeness(old: &[&str], new: &[&str]) -> f32 {
    let mut rest = new.iter().peekable();
    let is_shared = |word: &&&str| {
        while rest.next_if(|other| other < word).is_some() {}
        rest.next_if_eq(word).is_some()
    };
    2.0 * old.iter().filter(is_shared).count() as f32 / (old.len() + new.len()).max(1) as f32
}

/// The words of `text`, sorted, for [`likeness`].
pub(crate) fn bag(text: &str) -> Vec<&str> {
    let mut words: Vec<&str> = text.unicode_words().collect();
    words.sort_unstable();
    words
}

/// `text` as HTML.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// What was replaced by what on the way from `old` to `new`, each once, wherever it stands.
pub(crate) fn replacements(old: &str, new: &str) -> BTreeSet<[String; 2]> {
    /// `a.b` is two names, and `2.5` is one number.
    fn pieces(text: &str) -> Vec<&str> {
        let is_name = |word: &str| !word.starts_with(char::is_numeric);
        let pieces = split(text).flat_map(|word| {
            word.split_inclusive(move |it| matches!(it, '.' | ':' | '\'') && is_name(word))
        });
        let apart = pieces.flat_map(|piece| {
            <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(['.', ':', '\'']).len()))
        });
        apart.filter(|piece| !piece.is_empty()).collect()
    }
    let replaced = |stretch| match stretch {
        Stretch::Same(_) => None,
        Stretch::Replaced(old, new) => Some([old, new].map(<[&str]>::concat)),
    };
    stretches(&pieces(old), &pieces(new)).into_iter().filter_map(replaced).collect()
}
