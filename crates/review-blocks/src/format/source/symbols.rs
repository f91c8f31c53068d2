//! Finding a file's symbols with its language's query.

use std::cmp::Reverse;
use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, ParseOptions, Parser, QueryCursor, QueryMatch, StreamingIterator, Tree};

use super::Language;
use super::extent::Trimmings;
use crate::format::piece::Kind;

/// A symbol nested deeper in the syntax tree stays part of what encloses it.
const DEEPEST: u32 = 48;

/// A definition with its comments and attributes. Symbols are in order, and nest properly.
pub(super) struct Symbol {
    pub(super) kind: Kind,
    /// With the names of what encloses it, as in `Type.method`.
    pub(super) name: String,
    pub(super) title: String,
    pub(super) range: Range<usize>,
}

/// What a pattern of the query marks. The last three only steer the naming of others.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Function,
    Type,
    /// Lends its name to the symbols inside, and makes methods of them: an `impl`.
    Owner,
    /// Lends its name only: a module.
    Scope,
    /// Nothing inside is a symbol: a closure.
    Opaque,
}

struct Found<'t> {
    role: Role,
    node: Node<'t>,
    name: String,
    /// The type that a method names as its own, as in Go.
    receiver: Option<String>,
}

pub(super) fn find(language: &Language, source: &str) -> Result<Vec<Symbol>, String> {
    let tree = parse(language, source)?;
    let (mut found, trimmings) = run_query(language, &tree, source);
    found.sort_by_key(|found| {
        (found.node.start_byte(), Reverse(found.node.end_byte()), found.role != Role::Opaque)
    });
    // As in C's `typedef int a, b;`.
    found.dedup_by_key(|found| found.node.id());

    let (mut symbols, mut enclosing) = (Vec::new(), Vec::<&Found<'_>>::new());
    for next in &found {
        enclosing.retain(|outer| outer.node.end_byte() > next.node.start_byte());
        if enclosing.last().is_some_and(|outer| matches!(outer.role, Role::Function | Role::Opaque))
        {
            continue;
        }
        let is_owned = next.receiver.is_some()
            || enclosing.last().is_some_and(|outer| outer.role != Role::Scope);
        let kind = match next.role {
            // An associated type stays with its `impl`.
            Role::Type if enclosing.last().is_some_and(|outer| outer.role == Role::Owner) => None,
            Role::Type => Some(Kind::Type),
            Role::Function => Some(if is_owned { Kind::Method } else { Kind::Function }),
            Role::Owner | Role::Scope | Role::Opaque => None,
        };
        if let Some(kind) = kind {
            let names =
                enclosing.iter().map(|outer| &outer.name).chain(&next.receiver).chain([&next.name]);
            let name = names.map(String::as_str).collect::<Vec<_>>().join(".");
            symbols.push(Symbol {
                kind,
                name,
                title: next.name.clone(),
                range: trimmings.extent(language, next.node),
            });
        }
        enclosing.push(next);
    }
    Ok(symbols)
}

fn parse(language: &Language, source: &str) -> Result<Tree, String> {
    let mut parser = Parser::new();
    parser.set_language(&(language.grammar)()).map_err(|error| error.to_string())?;
    // Recovering from errors is what can take long, and a tree with errors is of no use here.
    let mut failed_at = None;
    let mut stop_at_error = |state: &tree_sitter::ParseState| {
        failed_at = state.has_error().then(|| state.current_byte_offset());
        if failed_at.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut stop_at_error);
    let tree = parser.parse_with_options(
        &mut |at, _| source.as_bytes().get(at..).unwrap_or_default(),
        None,
        Some(options),
    );
    let at = match tree {
        Some(tree) if !tree.root_node().has_error() => return Ok(tree),
        Some(tree) => first_error(&tree),
        None => failed_at.unwrap_or_default(),
    };
    let line = memchr::memchr_iter(b'\n', &source.as_bytes()[..at.min(source.len())]).count() + 1;
    Err(format!("it does not parse as {} near line {line}", language.name))
}

fn first_error(tree: &Tree) -> usize {
    let mut cursor = tree.walk();
    while cursor.goto_first_child() {
        while !cursor.node().has_error() && cursor.goto_next_sibling() {}
    }
    cursor.node().start_byte()
}

fn run_query<'t, 's>(
    language: &Language,
    tree: &'t Tree,
    source: &'s str,
) -> (Vec<Found<'t>>, Trimmings<'s>) {
    let (query, mut cursor) = (language.query(), QueryCursor::new());
    let (mut found, mut trimmings) = (Vec::new(), Trimmings::new(source));
    let mut matches = cursor.set_max_start_depth(Some(DEEPEST)).matches(
        query,
        tree.root_node(),
        source.as_bytes(),
    );
    while let Some(matched) = matches.next() {
        match matched
            .captures()
            .first()
            .map(|capture| (query.capture_names()[capture.index as usize], capture.node))
        {
            Some(("comment", node)) => trimmings.add_comment(node.byte_range()),
            Some(("attribute", node)) => trimmings.add_attribute(node.byte_range()),
            _ => found.extend(read_match(matched, query.capture_names(), source)),
        }
    }
    (found, trimmings)
}

fn read_match<'t>(
    matched: &QueryMatch<'_, 't>,
    captures: &[&str],
    source: &str,
) -> Option<Found<'t>> {
    let captured = |name: &str| {
        matched
            .captures()
            .iter()
            .find(|capture| captures[capture.index as usize] == name)
            .map(|capture| capture.node)
    };
    let roles = [
        ("function", Role::Function),
        ("type", Role::Type),
        ("owner", Role::Owner),
        ("scope", Role::Scope),
        ("opaque", Role::Opaque),
    ];
    let (role, node) = roles.into_iter().find_map(|(name, role)| Some((role, captured(name)?)))?;
    let name_of = |capture| captured(capture).map(|node| plain_name(node, source));
    Some(Found {
        role,
        node,
        name: name_of("name").unwrap_or_default(),
        receiver: name_of("receiver"),
    })
}

/// The name in a declarator or a type: `f` in `*f(void)`, and `Dose` in `&crate::Dose<T>`.
fn plain_name(node: Node<'_>, source: &str) -> String {
    let is_name =
        |character: char| character.is_alphanumeric() || matches!(character, '_' | '$' | '-');
    let declarators = std::iter::successors(Some(node), |node| {
        let in_parentheses =
            || node.named_child(0).filter(|_| node.kind() == "parenthesized_declarator");
        node.child_by_field_name("declarator").or_else(in_parentheses)
    });
    let text = &source[declarators.last().unwrap_or(node).byte_range()];
    let last_name = |text: &'_ str| {
        text.split(|character| !is_name(character))
            .rfind(|name| !name.is_empty())
            .map(str::to_owned)
    };
    text.split(['<', '[', '+', ',', ';'])
        .next()
        .and_then(last_name)
        .or_else(|| last_name(text.split([',', ';']).next()?))
        .unwrap_or_else(|| "_".to_owned())
}
