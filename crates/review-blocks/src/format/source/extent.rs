//! How far a symbol reaches: its keywords, its comments and its attributes.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

/// A file's comments and attributes, found by offset: stepping through siblings takes quadratic time.
pub(super) struct Trimmings<'a> {
    source: &'a str,
    /// From where each ends to where it starts.
    comments: HashMap<usize, usize>,
    attributes: HashMap<usize, usize>,
    /// From where each comment starts to where it ends.
    comment_ends: HashMap<usize, usize>,
}

impl<'a> Trimmings<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        Self {
            source,
            comments: HashMap::new(),
            attributes: HashMap::new(),
            comment_ends: HashMap::new(),
        }
    }

    pub(super) fn add_comment(&mut self, range: Range<usize>) {
        let end = self.source[..range.end].trim_end().len();
        self.comments.insert(end, range.start);
        self.comment_ends.insert(range.start, end);
    }

    pub(super) fn add_attribute(&mut self, range: Range<usize>) {
        self.attributes.insert(self.source[..range.end].trim_end().len(), range.start);
    }

    /// Of the first of `nodes`, with as many of the wrappers that follow it as hold nothing else.
    pub(super) fn extent(&self, nodes: &[Node<'_>]) -> Range<usize> {
        let wrapped =
            nodes.windows(2).take_while(|pair| self.is_alone_in(pair[0], pair[1])).count();
        let node = nodes[wrapped];
        let start =
            std::iter::successors(Some(node.start_byte()), |&start| self.above(start)).last();
        start.unwrap_or(node.start_byte())..self.with_trailing(node.end_byte())
    }

    /// Whether `wrapper` has only keywords, comments or decorators beside `node`.
    fn is_alone_in(&self, node: Node<'_>, wrapper: Node<'_>) -> bool {
        let is_trimming = |sibling: Node<'_>| {
            let end = self.source[..sibling.end_byte()].trim_end().len();
            self.comments.contains_key(&end) || self.attributes.contains_key(&end)
        };
        wrapper.named_child_count() == 1
            || [node.prev_named_sibling(), node.next_named_sibling()]
                .into_iter()
                .flatten()
                .all(is_trimming)
    }

    /// The start of an attribute before `start`, or of a comment there that has its lines to itself.
    fn above(&self, start: usize) -> Option<usize> {
        let end = self.source[..start].trim_end().len();
        let is_its_own = |&comment: &usize| {
            let (text, before) = (
                &self.source[comment..end],
                self.source[..comment].trim_end_matches([' ', '\t', '\u{feff}']),
            );
            let is_about_file = ["//!", "/*!", "#!"].iter().any(|mark| text.starts_with(mark));
            let is_adjacent =
                text.starts_with("///") || self.source[end..start].matches('\n').count() <= 1;
            !is_about_file && is_adjacent && (before.is_empty() || before.ends_with('\n'))
        };
        self.attributes.get(&end).copied().or(self.comments.get(&end).copied().filter(is_its_own))
    }

    /// `end`, or past the semicolon and the comment that finish its line.
    fn with_trailing(&self, end: usize) -> usize {
        let end = end + usize::from(self.source[end..].starts_with(';'));
        let next = self.source.len() - self.source[end..].trim_start_matches([' ', '\t']).len();
        let finishes_line = |&comment_end: &usize| {
            !self.source[..end].ends_with('\n')
                && self.source[comment_end..]
                    .trim_start_matches([' ', '\t', '\r'])
                    .starts_with('\n')
        };
        self.comment_ends.get(&next).copied().filter(finishes_line).unwrap_or(end)
    }
}
