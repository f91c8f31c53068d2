//! Comparing running text. A word with other formatting, or in another link, is another word.

use super::merged::Merged;
use super::tree::{Node, Tag};
use crate::words::{self, Mark, Stretch};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Word<'a> {
    /// Nothing for an image, a formula or a line break, which is then the last of `within`.
    text: &'a str,
    within: Vec<&'a Tag>,
}

/// `old` and `new` as one text, with what only one has marked.
pub(super) fn diff(old: &[Node], new: &[Node]) -> Vec<Merged> {
    let [old, new] = [old, new].map(words_of);
    let mut marked: Vec<(Mark, &Word<'_>)> = Vec::new();
    for stretch in words::phrases(&old, &new, |word| word.text == " ") {
        match stretch {
            Stretch::Same(same) => marked.extend(same.iter().map(|word| (Mark::Both, word))),
            Stretch::Replaced(old, new) => {
                marked.extend(old.iter().map(|word| (Mark::Deleted, word)));
                marked.extend(new.iter().map(|word| (Mark::Inserted, word)));
            }
        }
    }
    write(&marked, 0)
}

/// Whether both have the same letters, in the same formatting.
pub(super) fn is_same(left: &[Node], right: &[Node]) -> bool {
    fn letters<'a>(word: &'a Word<'a>) -> impl Iterator<Item = (Option<u8>, &'a [&'a Tag])> {
        let letters = word.text.bytes().map(Some).chain(word.text.is_empty().then_some(None));
        letters.map(|letter| (letter, &*word.within))
    }
    let [left, right] = [left, right].map(words_of);
    left.iter().flat_map(letters).eq(right.iter().flat_map(letters))
}

pub(super) fn is_blank(nodes: &[Node]) -> bool {
    words_of(nodes).iter().all(|word| word.text == " ")
}

fn words_of(nodes: &[Node]) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    flatten(nodes, &[], &mut words);
    words
}

fn flatten<'a>(nodes: &'a [Node], within: &[&'a Tag], words: &mut Vec<Word<'a>>) {
    for node in nodes {
        match node {
            Node::Text(text) => {
                words.extend(words::split(text).map(|text| Word { text, within: within.to_vec() }))
            }
            Node::Element(tag, _) if tag.is_void() => {
                words.push(Word { text: "", within: [within, &[tag]].concat() })
            }
            Node::Element(tag, children) => flatten(children, &[within, &[tag]].concat(), words),
        }
    }
}

/// Neighbours share their formatting from `depth` on, so that a link or a listing stays one element.
fn write(words: &[(Mark, &Word<'_>)], depth: usize) -> Vec<Merged> {
    let is_same_run = |(left_mark, left): &(Mark, &Word<'_>),
                       (right_mark, right): &(Mark, &Word<'_>)| {
        match [left, right].map(|word| word.within.get(depth)) {
            [None, None] => left_mark == right_mark,
            [left, right] => left == right && !left.is_some_and(|tag| tag.is_void()),
        }
    };
    let write_run = |run: &[(Mark, &Word<'_>)]| {
        let (mark, first) = run[0];
        match first.within.get(depth).map(|tag| (*tag).clone()) {
            None => Merged::Text(mark, run.iter().map(|(_, word)| word.text).collect()),
            Some(tag) if tag.is_void() => Merged::Element(mark, tag, Vec::new()),
            Some(tag) => {
                let is_whole = run.iter().all(|(own, _)| *own == mark);
                Merged::Element(
                    if is_whole { mark } else { Mark::Both },
                    tag,
                    write(run, depth + 1),
                )
            }
        }
    };
    words.chunk_by(is_same_run).map(write_run).collect()
}
