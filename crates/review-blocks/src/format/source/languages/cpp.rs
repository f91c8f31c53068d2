use tree_sitter::Node;

use super::{Language, Mark, Role};
use crate::format::source::names::{declarators, signature, text_of};

pub(crate) static CPP: Language = Language {
    name: "C++",
    extensions: &["cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "ipp", "tcc"],
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    mark,
    attributes: &["template_parameter_list", "requires_clause"],
    wrappers: &["template_declaration", "friend_declaration"],
    is_original: false,
};

/// Whether a header, which could be C's, has a line that only C++ would, and is not meant for both.
pub(crate) fn is_cpp(source: &str) -> bool {
    let starts = ["namespace ", "class ", "template <", "template<", "public:"];
    let is_for_both = source.contains("#ifdef __cplusplus");
    let is_telling = |line: &str| starts.iter().any(|start| line.trim_start().starts_with(start));
    !is_for_both && source.lines().any(is_telling)
}

fn mark(node: Node<'_>, source: &str) -> Option<Mark> {
    let is_defined = |_: &Mark| node.child_by_field_name("body").is_some();
    match node.kind() {
        "function_definition" => function(node.child_by_field_name("declarator")?, source),
        "class_specifier" | "struct_specifier" | "union_specifier" => {
            Mark::by(Role::Type, node, "name", source).filter(is_defined)
        }
        "enum_specifier" => Mark::by(Role::Record, node, "name", source).filter(is_defined),
        "type_definition"
            if node.child_by_field_name("type")?.child_by_field_name("body").is_some() =>
        {
            Mark::by(Role::Record, node, "declarator", source)
        }
        "namespace_definition" => Mark::by(Role::Scope, node, "name", source),
        "compound_statement"
            if node.parent().is_some_and(|it| it.kind() == "lambda_expression") =>
        {
            Mark::opaque()
        }
        _ => None,
    }
}

/// `Dose.give(int)const`, of `Dose<T>::give(int mg) const`.
fn function(declarator: Node<'_>, source: &str) -> Option<Mark> {
    let call =
        declarators(declarator).filter(|it| it.child_by_field_name("parameters").is_some()).last();
    let Some(call) = call else {
        // A macro before a class's name makes a function of it.
        return Some(Mark::new(
            Role::Type,
            text_of(declarator, source).split_whitespace().next()?.to_owned(),
        ));
    };
    // A conversion, such as `operator bool()`, has no declarator for its name.
    let before = || source.get(declarator.start_byte()..call.start_byte()).unwrap_or_default();
    let named =
        call.child_by_field_name("declarator").map_or_else(before, |it| text_of(it, source));
    let (scopes, name) = named.rsplit_once("::").unwrap_or(("", named));
    let scopes =
        scopes.split("::").filter_map(|it| it.split('<').next()).filter(|it| !it.contains('>'));
    let receiver =
        Some(Vec::from_iter(scopes.map(str::trim)).join(".")).filter(|it| !it.is_empty());
    let mut name = signature(name, call.child_by_field_name("parameters"), source);
    let is_qualifier = |it: &Node<'_>| matches!(it.kind(), "type_qualifier" | "ref_qualifier");
    name.extend(call.children(&mut call.walk()).filter(is_qualifier).map(|it| text_of(it, source)));
    Some(Mark { receiver, ..Mark::new(Role::Function, name) })
}
