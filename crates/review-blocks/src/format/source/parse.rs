//! Parsing within a budget. It is counted in the parser's steps, so that every machine splits a file alike.

use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, Parser, Tree};

use super::Language;

/// The parser reports after each hundred steps.
const MOST_REPORTS: usize = 15_000;

/// A tree in which what does not parse is marked as an error.
pub(super) fn parse(language: &Language, source: &str) -> Result<Tree, String> {
    let mut parser = Parser::new();
    parser.set_language(&(language.grammar)()).map_err(|error| error.to_string())?;
    let mut reports = 0;
    let mut count = |_: &tree_sitter::ParseState| {
        reports += 1;
        if reports > MOST_REPORTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut count);
    let mut read = |at, _| source.as_bytes().get(at..).unwrap_or_default();
    let tree = parser.parse_with_options(&mut read, None, Some(options));
    tree.ok_or_else(|| format!("it would take too long to parse as {}", language.name))
}

/// The line of the first error, counted from 1.
pub(super) fn first_error(tree: &Tree) -> usize {
    let mut cursor = tree.walk();
    while cursor.goto_first_child() {
        while !cursor.node().has_error() && cursor.goto_next_sibling() {}
    }
    cursor.node().start_position().row + 1
}
