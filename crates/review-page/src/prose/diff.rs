//! Comparing rendered Markdown along its structure, so that a table stays a table and a list a list.
//!
//! The rule: without its deletions a comparison is the new version, and without its insertions the old.

use super::merged::{self, Merged};
use super::pairing::{Alignment, align};
use super::tree::{self, Node, Part, Tag, parts};
use super::{Rendered, inline};
use crate::words::{self, Mark, Stretch};

/// Two versions as one.
pub(crate) struct Comparison {
    pub(super) nodes: Vec<Merged>,
    /// Whether it would mislead unless the versions stand side by side.
    pub(crate) must_stand_apart: bool,
}

impl Comparison {
    /// It has `del` and `ins` elements around words and lines, and those classes on whole elements.
    pub(crate) fn html(&self) -> String {
        merged::html(&self.nodes)
    }

    pub(crate) fn shows_a_change(&self) -> bool {
        self.nodes.iter().any(Merged::shows_a_change)
    }
}

pub(crate) fn diff(old: &Rendered, new: &Rendered) -> Comparison {
    let nodes = children([&old.nodes, &new.nodes], &[]);
    let gives =
        |version: &Rendered, other| is_same(&merged::without(&nodes, other), &version.nodes);
    if gives(old, Mark::Inserted) && gives(new, Mark::Deleted) {
        return Comparison { must_stand_apart: nodes.iter().any(has_loose_table), nodes };
    }
    let wholly = [children([&old.nodes, &[]], &[]), children([&[], &new.nodes], &[])];
    Comparison { nodes: wholly.into_iter().flatten().collect(), must_stand_apart: true }
}

/// `columns` are those of the table that these are the sections or the rows of.
fn children([old, new]: [&[Node]; 2], columns: &Alignment) -> Vec<Merged> {
    if old.iter().chain(new).all(Node::is_inline) {
        return inline::diff(old, new);
    }
    let (old, new) = (parts(old), parts(new));
    let mut pairs = Vec::new();
    for stretch in words::stretches(&old, &new) {
        match stretch {
            Stretch::Same(same) => pairs.extend(same.iter().map(|&part| [Some(part); 2])),
            Stretch::Replaced([old], [new]) if old.is("tr") || old.is("pre") => {
                pairs.push([Some(*old), Some(*new)])
            }
            Stretch::Replaced(old, new) => {
                pairs.extend(align(old, new).iter().map(|at| picked([old, new], at)));
            }
        }
    }
    let steps = pairs.into_iter().flat_map(|pair| match pair {
        [Some(old), Some(new)] if !can_be_edited(old, new) => {
            vec![[Some(old), None], [None, Some(new)]]
        }
        pair => vec![pair],
    });
    steps.flat_map(|pair| compared(pair, columns)).collect()
}

fn picked<'a>(parts: [&[Part<'a>]; 2], at: &[Option<usize>; 2]) -> [Option<Part<'a>>; 2] {
    [0, 1].map(|side| parts[side].get(at[side]?).copied())
}

/// Words cannot be marked where white space counts: both versions' spaces would be drawn.
fn can_be_edited(old: Part<'_>, new: Part<'_>) -> bool {
    let are_listings = old.listing().and(new.listing()).is_some();
    shape(old) == shape(new) && (!old.is("pre") || are_listings || old == new)
}

/// A cell that spans other columns, or a list that starts at another number, says something else.
fn shape(part: Part<'_>) -> Option<(&str, [Option<&str>; 5])> {
    let telling = ["colspan", "rowspan", "start", "data-kind", "title"];
    part.tag.map(|tag| (tag.name, telling.map(|name| tag.get(name))))
}

fn mark_of<T>(pair: &[Option<T>; 2]) -> Mark {
    match pair {
        [Some(_), Some(_)] => Mark::Both,
        [Some(_), None] => Mark::Deleted,
        [None, _] => Mark::Inserted,
    }
}

fn compared(pair: [Option<Part<'_>>; 2], columns: &Alignment) -> Vec<Merged> {
    let (mark, inside) = (mark_of(&pair), pair.map(|part| part.map_or(&[][..], |it| it.inside)));
    let Some(part @ Part { tag: Some(tag), .. }) = pair[1].or(pair[0]) else {
        return inline::diff(inside[0], inside[1]);
    };
    if part.listing().is_some() {
        let texts = pair.map(|part| part.and_then(Part::listing).unwrap_or_default().to_owned());
        return vec![Merged::Listing(mark, tag.clone(), texts)];
    }
    let inside = match tag.name {
        "table" => children(inside, &columns_of(inside).unwrap_or_default()),
        "thead" | "tbody" | "tfoot" => children(inside, columns),
        "tr" if !columns.is_empty() => cells(inside, columns),
        _ => children(inside, &[]),
    };
    vec![Merged::Element(mark, tag.clone(), inside)]
}

/// A table's columns are aligned once, by their headings, so that no row is out of step.
fn columns_of([old, new]: [&[Node]; 2]) -> Option<Vec<[Option<usize>; 2]>> {
    Some(align(&tree::headings_of_grid(old)?, &tree::headings_of_grid(new)?))
}

/// A row that only one version has gets an empty cell in each column that only the other has.
fn cells(row: [&[Node]; 2], columns: &Alignment) -> Vec<Merged> {
    let [old, new] = row.map(parts);
    let cell = |column| match picked([&old, &new], column) {
        [None, None] => vec![Merged::Element(mark_of(column), Tag::bare("td"), Vec::new())],
        pair => compared(pair, &[]),
    };
    columns.iter().flat_map(cell).collect()
}

/// In a table that is no plain grid, a row or a cell of one version pushes the other's aside.
fn has_loose_table(node: &Merged) -> bool {
    fn has_marked_part(node: &Merged) -> bool {
        let Merged::Element(mark, tag, inside) = node else { return false };
        *mark != Mark::Both || (!tag.is_cell() && inside.iter().any(has_marked_part))
    }
    let Merged::Element(Mark::Both, tag, inside) = node else { return false };
    let is_grid = |other| tree::headings_of_grid(&merged::without(inside, other)).is_some();
    let is_out_of_step = tag.name == "table"
        && has_marked_part(node)
        && !(is_grid(Mark::Inserted) && is_grid(Mark::Deleted));
    is_out_of_step || inside.iter().any(has_loose_table)
}

/// Whether both read the same.
fn is_same(left: &[Node], right: &[Node]) -> bool {
    let [left, right] = [left, right].map(|nodes| {
        let mut parts = parts(nodes);
        parts.retain(|part| part.tag.is_some() || !inline::is_blank(part.inside));
        parts
    });
    let is_same_part = |(&left, &right): (&Part<'_>, &Part<'_>)| match (left.tag, left.listing()) {
        _ if shape(left) != shape(right) => false,
        (None, _) => inline::is_same(left.inside, right.inside),
        (_, Some(text)) => Some(text) == right.listing(),
        _ => is_same(left.inside, right.inside),
    };
    left.len() == right.len() && left.iter().zip(&right).all(is_same_part)
}
