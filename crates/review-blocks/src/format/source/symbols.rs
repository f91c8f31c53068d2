//! Finding a file's symbols, in one walk over what is outside its functions.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::Language;
use super::extent::Trimmings;
use super::languages::{Mark, Role};
use crate::format::piece::Kind;

/// A symbol nested deeper in the syntax tree stays part of what encloses it.
const DEEPEST: usize = 48;

/// A definition with its comments and attributes. Symbols are in order, and nest properly.
#[derive(Clone)]
pub(super) struct Symbol {
    pub(super) kind: Kind,
    /// With the names of what encloses it, as in `Type.method`.
    pub(super) name: String,
    pub(super) title: String,
    pub(super) range: Range<usize>,
    /// Whether the first splitter took it for no symbol.
    pub(super) is_new: bool,
}

pub(super) fn find(language: &Language, tree: &Tree, source: &str) -> Vec<Symbol> {
    let trimmings = Trimmings::new(source);
    let mut walk = Walk {
        language,
        source,
        trimmings,
        path: Vec::new(),
        enclosing: Vec::new(),
        found: Vec::new(),
    };
    walk.visit_children(tree.root_node());
    let Walk { trimmings, found, .. } = walk;
    let with_extent =
        |(symbol, nodes): (Symbol, Vec<_>)| Symbol { range: trimmings.extent(&nodes), ..symbol };
    found.into_iter().map(with_extent).collect()
}

struct Walk<'a, 't> {
    language: &'a Language,
    source: &'a str,
    trimmings: Trimmings<'a>,
    /// From the root to the parent of the node at hand.
    path: Vec<Node<'t>>,
    enclosing: Vec<Mark>,
    /// Each with its node, and then the wrappers around that.
    found: Vec<(Symbol, Vec<Node<'t>>)>,
}

impl<'t> Walk<'_, 't> {
    fn visit_children(&mut self, node: Node<'t>) {
        if self.path.len() < DEEPEST && node.child_count() > 0 {
            self.path.push(node);
            node.named_children(&mut node.walk()).for_each(|child| self.visit(child));
            self.path.pop();
        }
    }

    fn visit(&mut self, node: Node<'t>) {
        if is_comment(node) {
            return self.trimmings.add_comment(node.byte_range());
        }
        if self.language.attributes.contains(&node.kind()) {
            self.trimmings.add_attribute(node.byte_range());
        }
        let is_in_suite = self.enclosing.last().is_some_and(|outer| outer.role == Role::Suite);
        let mark = (self.language.mark)(node, self.source).filter(|mark| match mark.role {
            Role::Test | Role::Suite => true,
            _ => !is_in_suite && !self.has_swallowed_others(node, mark),
        });
        let Some(mark) = mark else { return self.visit_children(node) };
        self.add(node, &mark);
        if matches!(mark.role, Role::Function | Role::Record | Role::Test | Role::Opaque) {
            return self.add_last_comments(node);
        }
        self.enclosing.push(mark);
        self.visit_children(node);
        self.enclosing.pop();
    }

    /// After an error, the parser may take the functions that follow for part of this one. They give
    /// themselves away by being indented no further.
    fn has_swallowed_others(&self, node: Node<'t>, mark: &Mark) -> bool {
        if !matches!(mark.role, Role::Function | Role::Opaque) || !node.has_error() {
            return false;
        }
        let (start, mut pending) = (node.start_position(), vec![node]);
        let line = &self.source.as_bytes()[node.start_byte() - start.column..];
        let indent = line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        while let Some(inner) = pending.pop() {
            let place = inner.start_position();
            let is_function = || {
                (self.language.mark)(inner, self.source).is_some_and(|it| it.role == Role::Function)
            };
            if place.row > start.row && place.column <= indent && is_function() {
                return true;
            }
            pending.extend(
                inner
                    .named_children(&mut inner.walk())
                    .filter(|it| it.end_position().row > start.row),
            );
        }
        false
    }

    fn add(&mut self, node: Node<'t>, mark: &Mark) {
        let outer = self.enclosing.last().map(|outer| outer.role);
        let is_owned = mark.receiver.is_some() || outer.is_some_and(|role| role != Role::Scope);
        let kind = match mark.role {
            // An associated type stays with its `impl`.
            Role::Type if outer == Some(Role::Owner) => return,
            Role::Type | Role::Record => Kind::Type,
            Role::Function if is_owned => Kind::Method,
            Role::Function | Role::Test | Role::Suite => Kind::Function,
            Role::Owner | Role::Scope | Role::Opaque => return,
        };
        let names = self
            .enclosing
            .iter()
            .map(|outer| &outer.name)
            .chain(&mark.receiver)
            .chain([&mark.name]);
        let name = Vec::from_iter(names.map(String::as_str)).join(".");
        let wrappers =
            self.path.iter().rev().take_while(|it| self.language.wrappers.contains(&it.kind()));
        let symbol = Symbol {
            kind,
            name,
            title: mark.name.clone(),
            range: node.byte_range(),
            is_new: mark.is_new,
        };
        self.found.push((symbol, [node].into_iter().chain(wrappers.copied()).collect()));
    }

    /// The comment above a definition may be the last thing inside the one before, as in Python.
    fn add_last_comments(&mut self, node: Node<'t>) {
        let mut end = node.end_byte();
        loop {
            end = self.source.as_bytes()[..end].trim_ascii_end().len();
            let last = node.named_descendant_for_byte_range(end.saturating_sub(1), end);
            let Some(comment) = last.filter(|it| is_comment(*it) && it.start_byte() < end) else {
                return;
            };
            self.trimmings.add_comment(comment.byte_range());
            end = comment.start_byte();
        }
    }
}

fn is_comment(node: Node<'_>) -> bool {
    matches!(node.kind(), "comment" | "documentation_comment" | "line_comment" | "block_comment")
}
