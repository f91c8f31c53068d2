//! The languages that are split into symbols.
//!
//! A query marks each definition as `@function` or `@type`, with its `@name`, and a method's
//! `@receiver` where the method names it. `@owner` and `@scope` lend a name to the symbols inside
//! them, and `@opaque` hides them. A `@comment` or an `@attribute` goes with the definition below it.

mod c;
mod go;
mod python;
mod rust;
mod typescript;

use std::sync::OnceLock;

use tree_sitter::Query;

static ALL: &[&Language] = &[
    &c::C,
    &go::GO,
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
    patterns: &'static str,
    /// Kinds of node that only put keywords or decorators around a definition.
    pub(super) wrappers: &'static [&'static str],
    compiled: OnceLock<Query>,
}

impl Language {
    /// The language of files with this lower-case extension.
    pub(super) fn of(extension: &str) -> Option<&'static Self> {
        ALL.iter().copied().find(|language| language.extensions.contains(&extension))
    }

    pub(super) fn query(&self) -> &Query {
        self.compiled.get_or_init(|| {
            Query::new(&(self.grammar)(), self.patterns).expect("a test compiles every query")
        })
    }
}

#[test]
fn every_query_fits_its_grammar() {
    assert!(ALL.iter().all(|language| language.query().capture_names().contains(&"name")));
}
