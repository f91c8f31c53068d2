//! Comparing running text. A word with other formatting, or in another link, is another word.

use super::tree::{Node, Tag};
use crate::words::{self, Mark, Stretch, escape};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Word<'a> {
    /// Nothing for an image or a line break, which is then the last of `within`.
    text: &'a str,
    within: Vec<&'a Tag>,
}

/// `old` and `new` as one text, with what only one has marked.
pub(super) fn diff(old: &[Node], new: &[Node]) -> String {
    let [old, new] = [old, new].map(|nodes| {
        let mut words = Vec::new();
        flatten(nodes, &[], &mut words);
        words
    });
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
fn write(words: &[(Mark, &Word<'_>)], depth: usize) -> String {
    let tag_of = |word: &Word<'_>| {
        word.within.get(depth).filter(|tag| !tag.is_void()).map(|tag| (*tag).clone())
    };
    let is_same_run = |(left_mark, left): &(Mark, &Word<'_>),
                       (right_mark, right): &(Mark, &Word<'_>)| {
        match [left, right].map(|word| word.within.get(depth).filter(|tag| !tag.is_void())) {
            [None, None] => left_mark == right_mark,
            [left, right] => left == right,
        }
    };
    let write_run = |run: &[(Mark, &Word<'_>)]| match tag_of(run[0].1) {
        Some(tag) => {
            let is_all = |mark| run.iter().all(|(own, _)| *own == mark);
            let whole = [Mark::Deleted, Mark::Inserted].into_iter().find(|&mark| is_all(mark));
            tag.around(whole.and_then(Mark::name), &write(run, depth + 1))
        }
        None => {
            let leaf = |(_, word): &(Mark, &Word<'_>)| {
                word.within
                    .get(depth)
                    .map_or_else(|| escape(word.text), |void| void.around(None, ""))
            };
            run[0].0.around(&run.iter().map(leaf).collect::<String>())
        }
    };
    words.chunk_by(is_same_run).map(write_run).collect()
}
