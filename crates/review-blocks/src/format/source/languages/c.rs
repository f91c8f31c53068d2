use tree_sitter::Node;

use super::{Language, Mark, Role};

pub(super) static C: Language = Language {
    name: "C",
    extensions: &["c", "h"],
    grammar: || tree_sitter_c::LANGUAGE.into(),
    mark,
    attributes: &[],
    wrappers: &[],
    is_original: true,
};

fn mark(node: Node<'_>, source: &str) -> Option<Mark> {
    match node.kind() {
        "function_definition" => Mark::by(Role::Function, node, "declarator", source),
        "type_definition" => Mark::by(Role::Record, node, "declarator", source),
        "struct_specifier" | "union_specifier" | "enum_specifier" => {
            Mark::by(Role::Record, node, "name", source)
                .filter(|_| node.child_by_field_name("body").is_some())
        }
        "field_declaration_list" => Mark::opaque(),
        _ => None,
    }
}
