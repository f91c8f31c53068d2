//! The tree of a comparison, in which each node says which version has it.

use super::tree::{Node, Tag};
use crate::highlight::Syntax;
use crate::source::{self, Source};
use crate::words::{Mark, escape};

#[derive(Debug)]
pub(super) enum Merged {
    Text(Mark, String),
    Element(Mark, Tag, Vec<Merged>),
    /// Its old and its new text, which are compared line by line.
    Listing(Mark, Tag, [String; 2]),
}

impl Merged {
    pub(super) fn shows_a_change(&self) -> bool {
        match self {
            Self::Text(Mark::Both, _) => false,
            Self::Element(Mark::Both, _, inside) => inside.iter().any(Self::shows_a_change),
            Self::Listing(Mark::Both, _, [old, new]) => old != new,
            _ => true,
        }
    }
}

/// The version that is left when all that has the mark `other` is taken out.
pub(super) fn without(nodes: &[Merged], other: Mark) -> Vec<Node> {
    let keep = |node: &Merged| match node {
        Merged::Text(mark, _) | Merged::Element(mark, ..) | Merged::Listing(mark, ..)
            if *mark == other =>
        {
            None
        }
        Merged::Text(_, text) => Some(Node::Text(text.clone())),
        Merged::Element(_, tag, inside) => Some(Node::Element(tag.clone(), without(inside, other))),
        Merged::Listing(_, tag, [old, new]) => {
            let text = if other == Mark::Deleted { new } else { old };
            Some(Node::Element(tag.clone(), vec![Node::Text(text.clone())]))
        }
    };
    nodes.iter().filter_map(keep).collect()
}

pub(super) fn html(nodes: &[Merged]) -> String {
    let write = |node: &Merged| match node {
        Merged::Text(mark, text) => mark.around(&escape(text)),
        Merged::Element(mark, tag, _) if tag.name == "br" && *mark != Mark::Both => {
            mark.around("↵<br>")
        }
        Merged::Element(mark, tag, _) if tag.is_void() && tag.is_inline() => {
            mark.around(&tag.around(None, ""))
        }
        Merged::Element(mark, tag, inside) => tag.around(mark.name(), &html(inside)),
        Merged::Listing(mark, tag, texts) => {
            let [old, new] = texts.each_ref().map(|text| Source::new(text, None));
            let syntax = Syntax::named(tag.get("data-language").unwrap_or_default());
            let lines = source::diff(old, new, syntax);
            tag.around(mark.name(), &format!("<div class=\"lines\">{lines}</div>"))
        }
    };
    nodes.iter().map(write).collect()
}
