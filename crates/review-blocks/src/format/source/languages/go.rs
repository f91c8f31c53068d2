use tree_sitter::Node;

use super::{Language, Mark, Role};
use crate::format::source::names::plain_name;

pub(super) static GO: Language = Language {
    name: "Go",
    extensions: &["go"],
    grammar: || tree_sitter_go::LANGUAGE.into(),
    mark,
    attributes: &[],
    wrappers: &["type_declaration"],
    is_original: true,
};

fn mark(node: Node<'_>, source: &str) -> Option<Mark> {
    match node.kind() {
        "function_declaration" => Mark::by(Role::Function, node, "name", source),
        "method_declaration" => {
            let list = node.child_by_field_name("receiver")?;
            let receiver = list
                .named_children(&mut list.walk())
                .find_map(|it| it.child_by_field_name("type"))?;
            Some(Mark {
                receiver: Some(plain_name(receiver, source)),
                ..Mark::by(Role::Function, node, "name", source)?
            })
        }
        "type_spec" | "type_alias" => Mark::by(Role::Type, node, "name", source),
        "func_literal" => Mark::opaque(),
        _ => None,
    }
}
