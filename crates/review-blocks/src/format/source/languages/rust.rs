use tree_sitter::Node;

use super::{Language, Mark, Role};

pub(super) static RUST: Language = Language {
    name: "Rust",
    extensions: &["rs"],
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    mark,
    attributes: &["attribute_item"],
    wrappers: &[],
    is_original: true,
};

fn mark(node: Node<'_>, source: &str) -> Option<Mark> {
    match node.kind() {
        "function_item" | "function_signature_item" => {
            Mark::by(Role::Function, node, "name", source)
        }
        "struct_item" | "enum_item" | "union_item" | "trait_item" | "type_item" => {
            Mark::by(Role::Type, node, "name", source)
        }
        "impl_item" => Mark::by(Role::Owner, node, "type", source),
        "mod_item" => Mark::by(Role::Scope, node, "name", source),
        "block" => Mark::opaque(),
        _ => None,
    }
}
