use tree_sitter::Node;

use super::{Language, Mark, Role};
use crate::format::source::names::text_of;

pub(super) static TYPESCRIPT: Language = dialect("TypeScript", &["ts", "mts", "cts"], || {
    tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()
});
pub(super) static TSX: Language =
    dialect("TSX", &["tsx"], || tree_sitter_typescript::LANGUAGE_TSX.into());
pub(super) static JAVASCRIPT: Language =
    dialect("JavaScript", &["js", "mjs", "cjs", "jsx"], || tree_sitter_javascript::LANGUAGE.into());

const fn dialect(
    name: &'static str,
    extensions: &'static [&'static str],
    grammar: fn() -> tree_sitter::Language,
) -> Language {
    let wrappers = &[
        "export_statement",
        "ambient_declaration",
        "lexical_declaration",
        "variable_declaration",
        "expression_statement",
    ];
    Language {
        name,
        extensions,
        grammar,
        mark,
        attributes: &["decorator"],
        wrappers,
        is_original: true,
    }
}

fn mark(node: Node<'_>, source: &str) -> Option<Mark> {
    let kind_of = |field| node.child_by_field_name(field).map_or("", |it| it.kind());
    let function = |field| Mark::by(Role::Function, node, field, source);
    match node.kind() {
        "function_declaration"
        | "generator_function_declaration"
        | "function_signature"
        | "method_definition" => function("name"),
        "variable_declarator"
            if kind_of("name") == "identifier" && is_function(kind_of("value")) =>
        {
            function("name")
        }
        "variable_declarator" if kind_of("name") == "identifier" && kind_of("value") == "class" => {
            Mark::by(Role::Type, node, "name", source)
        }
        "public_field_definition" if is_function(kind_of("value")) => function("name"),
        "field_definition" if is_function(kind_of("value")) => function("property"),
        "assignment_expression"
            if kind_of("left") == "member_expression" && is_function(kind_of("right")) =>
        {
            Mark::by(Role::Function, node.child_by_field_name("left")?, "property", source)
        }
        "class_declaration"
        | "abstract_class_declaration"
        | "interface_declaration"
        | "type_alias_declaration"
        | "enum_declaration" => Mark::by(Role::Type, node, "name", source),
        "internal_module" => Mark::by(Role::Scope, node, "name", source),
        "export_statement"
            if is_function(kind_of("value")) || kind_of("value") == "generator_function" =>
        {
            Some(Mark { is_new: true, ..Mark::new(Role::Function, "default".to_owned()) })
        }
        "call_expression" => test(node, source),
        "arrow_function" | "function_expression" | "generator_function" | "object" => {
            Mark::opaque()
        }
        _ => None,
    }
}

fn is_function(kind: &str) -> bool {
    matches!(kind, "arrow_function" | "function_expression")
}

/// A call such as `it.each(rows)("adds two", () => {})`, named `adds-two`.
fn test(call: Node<'_>, source: &str) -> Option<Mark> {
    let callee = text_of(call.child_by_field_name("function")?, source);
    let names = Vec::from_iter(callee.split(['(', '`', '<']).next()?.split('.').map(str::trim));
    let list = call
        .child_by_field_name("arguments")
        .filter(|_| matches!(names[0], "describe" | "it" | "test"))?;
    let arguments =
        Vec::from_iter(list.named_children(&mut list.walk()).filter(|it| !it.is_extra()));
    let title = arguments.first().filter(|it| !is_function(it.kind()))?;
    let words = text_of(*title, source).split(|it: char| !it.is_alphanumeric() && it != '_');
    let name = Vec::from_iter(words.filter(|word| !word.is_empty()).take(20)).join("-");
    let role = if names.contains(&"describe") { Role::Suite } else { Role::Test };
    let name = if name.is_empty() { names[0].to_owned() } else { name };
    arguments
        .iter()
        .any(|it| is_function(it.kind()))
        .then_some(Mark { is_new: true, ..Mark::new(role, name) })
}
