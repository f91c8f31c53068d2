use tree_sitter::Node;

use super::{Language, Mark, Role};
use crate::format::source::names::{signature, text_of};

pub(super) static JAVA: Language = Language {
    name: "Java",
    extensions: &["java"],
    grammar: || tree_sitter_java::LANGUAGE.into(),
    mark,
    attributes: &[],
    wrappers: &[],
    is_original: false,
};

fn mark(node: Node<'_>, source: &str) -> Option<Mark> {
    match node.kind() {
        "method_declaration" | "constructor_declaration" | "compact_constructor_declaration" => {
            let name = text_of(node.child_by_field_name("name")?, source);
            Some(Mark::new(
                Role::Function,
                signature(name, node.child_by_field_name("parameters"), source),
            ))
        }
        "class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "annotation_type_declaration" => Mark::by(Role::Type, node, "name", source),
        "block" | "field_declaration" | "constant_declaration" | "enum_constant" => Mark::opaque(),
        _ => None,
    }
}
