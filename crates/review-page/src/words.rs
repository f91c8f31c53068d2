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

/// What was replaced by what on the way from `old` to `new`, each once. All but a rename comes
/// with the word before it and the word after.
pub(crate) fn replacements(old: &str, new: &str) -> BTreeSet<[String; 4]> {
    /// `a.b` is two names, and `2.5` is one number.
    fn pieces(text: &str) -> Vec<&str> {
        let is_number = |word: &str| word.starts_with(char::is_numeric);
        let pieces = split(text).flat_map(|word| {
            word.split_inclusive(move |it| matches!(it, '.' | ':' | '\'') && !is_number(word))
        });
        let apart = pieces.flat_map(|piece| {
            <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(['.', ':', '\'']).len()))
        });
        apart.filter(|piece| !piece.is_empty()).collect()
    }
    let [old, new] = [old, new].map(pieces);
    let stretches = stretches(&old, &new);
    let beside = |index: usize| match stretches.get(index) {
        Some(Stretch::Same(same)) => *same,
        _ => &[],
    };
    let is_word = |piece: &&&str| piece.contains(char::is_alphanumeric);
    let replaced = |(index, stretch): (usize, &Stretch<'_, &str>)| {
        let Stretch::Replaced(old, new) = stretch else { return None };
        let [old, new] = [old, new].map(|words| words.concat());
        let around = [
            beside(index.wrapping_sub(1)).iter().rfind(is_word),
            beside(index + 1).iter().find(is_word),
        ];
        let is_rename = is_name(&old) && is_name(&new);
        let [before, after] =
            around.map(|word| word.filter(|_| !is_rename).copied().unwrap_or_default());
        Some([before.to_owned(), old, new, after.to_owned()])
    };
    stretches.iter().enumerate().filter_map(replaced).collect()
}

/// A name means the same wherever it stands. What a value, a sign or a "not" means depends on its neighbours.
fn is_name(text: &str) -> bool {
    let values = "true false none null nil yes no not never always and or must should may";
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !text.split(' ').any(|word| values.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
}

#[cfg(test)]
mod tests {
    use super::replacements;

    #[test]
    fn only_a_rename_is_the_same_edit_beside_other_words() {
        for (one, other, is_same) in [
            (["a.old(1)", "a.new(1)"], ["old(2) + b.old", "new(2) + b.new"], true),
            (["f(loud=False)", "f(loud=True)"], ["g(loud=False)", "g(loud=True)"], true),
            (["f(loud=False)", "f(loud=True)"], ["f(admin=False)", "f(admin=True)"], false),
            (["Do worry", "Do not worry"], ["Do call", "Do not call"], false),
            (["Take 5 mg", "Take 7 mg"], ["Wait 5 days", "Wait 7 days"], false),
            (["old a", "new a"], ["old a b", "new a c"], false),
        ] {
            assert_eq!(
                replacements(one[0], one[1]) == replacements(other[0], other[1]),
                is_same,
                "{other:?}"
            );
        }
    }
}
