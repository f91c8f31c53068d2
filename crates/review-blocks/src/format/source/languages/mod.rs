//! The languages that are split into symbols. Each says what a node of its syntax tree is to revpin.

mod c;
mod cpp;
mod csharp;
mod go;
mod java;
mod python;
mod rust;
mod typescript;

pub(super) use cpp::{CPP, is_cpp};
use tree_sitter::Node;

use super::names::plain_name;

static ALL: &[&Language] = &[
    &c::C,
    &CPP,
    &csharp::C_SHARP,
    &go::GO,
    &java::JAVA,
    &python::PYTHON,
    &rust::RUST,
    &typescript::JAVASCRIPT,
    &typescript::TSX,
    &typescript::TYPESCRIPT,
];

pub(super) struct Language {
    pub(super) name: &'static str,
    extensions: &'static [&'static str],
    pub(super) grammar: fn() -> tree_sitter::Language,
    /// What a node is, given the source.
    pub(super) mark: fn(Node<'_>, &str) -> Option<Mark>,
    /// Kinds of node that go with the definition below them, as a comment does.
    pub(super) attributes: &'static [&'static str],
    /// Kinds of node that only put keywords or decorators around a definition.
    pub(super) wrappers: &'static [&'static str],
    /// Whether the first splitter knew it.
    pub(super) is_original: bool,
}

impl Language {
    /// The language of files with this lower-case extension.
    pub(super) fn of(extension: &str) -> Option<&'static Self> {
        ALL.iter().copied().find(|language| language.extensions.contains(&extension))
    }
}

/// What a node is. The last three are no symbols, and only steer the naming of others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Function,
    Type,
    /// A type with no symbols inside.
    Record,
    /// A test, which has none either.
    Test,
    /// A group of tests, inside which only they are symbols.
    Suite,
    /// Lends its name to the symbols inside, and makes methods of them: an `impl`.
    Owner,
    /// Lends its name only: a module.
    Scope,
    /// Nothing inside is a symbol: a closure.
    Opaque,
}

pub(super) struct Mark {
    pub(super) role: Role,
    pub(super) name: String,
    /// The type that a method names as its own, as in Go.
    pub(super) receiver: Option<String>,
    /// Whether the first splitter took it for no symbol.
    pub(super) is_new: bool,
}

impl Mark {
    fn new(role: Role, name: String) -> Self {
        Self { role, name, receiver: None, is_new: false }
    }

    fn opaque() -> Option<Self> {
        Some(Self::new(Role::Opaque, String::new()))
    }

    /// Named by the child `field` of `node`, if it has one.
    fn by(role: Role, node: Node<'_>, field: &str, source: &str) -> Option<Self> {
        Some(Self::new(role, plain_name(node.child_by_field_name(field)?, source)))
    }
}
