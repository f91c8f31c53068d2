//! Comparing rendered Markdown along its structure, so that a table stays a table and a list a list.

use super::tree::{self, Node, Tag};
use super::{Rendered, inline};
use crate::words::{self, Mark, Stretch};

/// Paragraphs that share less than this were replaced, and not edited.
const ALIKE: f32 = 0.3;
/// Past this many possible pairs, the nearest alike one is not searched for.
const MOST_PAIRS: usize = 40_000;

/// A block, or running text that stands between blocks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Part<'a> {
    tag: Option<&'a Tag>,
    inside: &'a [Node],
}

/// Positions in the old and in the new, in reading order. One that has only one side was deleted or inserted.
type Alignment = [[Option<usize>; 2]];

/// Both as one, with `del` and `ins` elements around words, and those classes on whole elements.
pub(crate) fn diff(old: &Rendered, new: &Rendered) -> String {
    children(&old.nodes, &new.nodes, &[])
}

fn children(old: &[Node], new: &[Node], columns: &Alignment) -> String {
    if old.iter().chain(new).all(Node::is_inline) {
        return inline::diff(old, new);
    }
    let (old, new) = (parts(old), parts(new));
    let is_cell = |part: &Part<'_>| part.tag.is_some_and(|tag| matches!(tag.name, "td" | "th"));
    let widths = [0, 1].map(|side| columns.iter().filter(|column| column[side].is_some()).count());
    if widths == [old.len(), new.len()] && old.iter().chain(&new).all(is_cell) {
        return aligned(&old, &new, columns, &[]);
    }
    let write = |stretch| match stretch {
        Stretch::Same(same) => same.iter().map(|part| whole(Mark::Both, *part)).collect(),
        Stretch::Replaced(old, new) => aligned(old, new, &align(old, new), columns),
    };
    words::stretches(&old, &new).into_iter().map(write).collect()
}

fn parts(nodes: &[Node]) -> Vec<Part<'_>> {
    let runs = nodes.chunk_by(|left, right| left.is_inline() && right.is_inline());
    let parts = runs.filter_map(|run| match run {
        [Node::Text(text)] if text == " " => None,
        [block @ Node::Element(tag, inside)] if !block.is_inline() => {
            Some(Part { tag: Some(tag), inside })
        }
        inside => Some(Part { tag: None, inside }),
    });
    parts.collect()
}

fn align(old: &[Part<'_>], new: &[Part<'_>]) -> Vec<[Option<usize>; 2]> {
    let (mut alignment, mut done) = (Vec::new(), (0, 0));
    for (in_old, in_new) in pairs(old, new).into_iter().chain([(old.len(), new.len())]) {
        alignment.extend((done.0..in_old).map(|at| [Some(at), None]));
        alignment.extend((done.1..in_new).map(|at| [None, Some(at)]));
        alignment.extend((in_old < old.len()).then_some([Some(in_old), Some(in_new)]));
        done = (in_old + 1, in_new + 1);
    }
    alignment
}

fn aligned(
    old: &[Part<'_>],
    new: &[Part<'_>],
    alignment: &Alignment,
    columns: &Alignment,
) -> String {
    let write = |[in_old, in_new]: &[Option<usize>; 2]| match (
        in_old.map(|at| old[at]),
        in_new.map(|at| new[at]),
    ) {
        (Some(old), Some(new)) if shape(old) == shape(new) => edited(old, new, columns),
        (old, new) => [(Mark::Deleted, old), (Mark::Inserted, new)]
            .into_iter()
            .filter_map(|(mark, part)| Some(whole(mark, part?)))
            .collect(),
    };
    alignment.iter().map(write).collect()
}

/// A cell that spans other columns, or a list that starts at another number, says something else.
fn shape(part: Part<'_>) -> Option<(&str, [Option<&str>; 3])> {
    part.tag.map(|tag| (tag.name, ["colspan", "rowspan", "start"].map(|name| tag.get(name))))
}

/// The cells of a table's first row.
fn headings<'a>(inside: &'a [Node]) -> Vec<Part<'a>> {
    let parts = parts(inside);
    let holder = parts
        .iter()
        .find(|part| part.tag.is_some_and(|tag| matches!(tag.name, "thead" | "tbody" | "tr")));
    holder.map(|holder| holder.inside).map_or(parts, headings)
}

/// A table's columns are aligned once, by their headings, so that no row is out of step.
fn edited(old: Part<'_>, new: Part<'_>, columns: &Alignment) -> String {
    let own = new
        .tag
        .filter(|tag| tag.name == "table")
        .map(|_| align(&headings(old.inside), &headings(new.inside)));
    let inside = children(old.inside, new.inside, own.as_deref().unwrap_or(columns));
    new.tag.map_or(inside.clone(), |tag| tag.around(None, &inside))
}

fn whole(mark: Mark, part: Part<'_>) -> String {
    let inside = match mark {
        Mark::Both => tree::html(part.inside),
        Mark::Deleted => children(part.inside, &[], &[]),
        Mark::Inserted => children(&[], part.inside, &[]),
    };
    part.tag.map_or(inside.clone(), |tag| tag.around(mark.name(), &inside))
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
