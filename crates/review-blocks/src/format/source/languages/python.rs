use tree_sitter::Node;

use super::{Language, Mark, Role};

pub(super) static PYTHON: Language = Language {
    name: "Python",
    extensions: &["py", "pyi"],
    grammar: || tree_sitter_python::LANGUAGE.into(),
    mark,
    attributes: &["decorator"],
    wrappers: &["decorated_definition"],
    is_original: true,
};

fn mark(node: Node<'_>, source: &str) -> Option<Mark> {
    match node.kind() {
        "function_definition" => Mark::by(Role::Function, node, "name", source),
        "class_definition" => Mark::by(Role::Type, node, "name", source),
        _ => None,
    }
}
