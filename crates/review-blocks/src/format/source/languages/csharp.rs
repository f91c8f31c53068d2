use tree_sitter::Node;

use super::{Language, Mark, Role};
use crate::format::source::names::{signature, text_of};

pub(super) static C_SHARP: Language = Language {
    name: "C#",
    extensions: &["cs"],
    grammar: || tree_sitter_c_sharp::LANGUAGE.into(),
    mark,
    attributes: &[],
    wrappers: &[],
    is_original: false,
};

/// A namespace lends no name, so that writing it the other way renames nothing.
fn mark(node: Node<'_>, source: &str) -> Option<Mark> {
    let field = |name| Some(text_of(node.child_by_field_name(name)?, source));
    let child = |kind| {
        let children = Vec::from_iter(node.named_children(&mut node.walk())).into_iter();
        children.filter(move |it| it.kind() == kind).map(|it| text_of(it, source))
    };
    let name = match node.kind() {
        "method_declaration" | "local_function_statement" => {
            let interface = child("explicit_interface_specifier").next();
            [interface, field("name"), field("type_parameters")].into_iter().flatten().collect()
        }
        "constructor_declaration" => {
            let is_static = child("modifier").any(|it| it == "static");
            format!("{}{}", if is_static { "static " } else { "" }, field("name")?)
        }
        "destructor_declaration" => format!("~{}", field("name")?),
        "operator_declaration" => format!("operator{}", field("operator")?),
        "conversion_operator_declaration" => format!("operator-{}", field("type")?),
        "indexer_declaration" => "this".to_owned(),
        "property_declaration" | "event_declaration" if has_code(node) => {
            return Mark::by(Role::Function, node, "name", source);
        }
        "class_declaration"
        | "interface_declaration"
        | "struct_declaration"
        | "record_declaration"
        | "enum_declaration" => return Mark::by(Role::Type, node, "name", source),
        "block" | "field_declaration" => return Mark::opaque(),
        _ => return None,
    };
    Some(Mark::new(
        Role::Function,
        signature(&name, node.child_by_field_name("parameters"), source),
    ))
}

/// A property with only `get;` and `set;` stays with its type, as a field does.
fn has_code(property: Node<'_>) -> bool {
    property.child_by_field_name("accessors").is_none_or(|list| {
        list.named_children(&mut list.walk()).any(|it| it.child_by_field_name("body").is_some())
    })
}
