//! What a definition is called.

use tree_sitter::Node;

/// In characters. A longer name is cut, and numbered if it is then another's.
const LONGEST_SIGNATURE: usize = 200;

pub(super) fn text_of<'a>(node: Node<'_>, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}

/// `node`, and each declarator inside the one before, down to the name.
pub(super) fn declarators(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), |node| {
        let is_wrapper = matches!(node.kind(), "parenthesized_declarator" | "reference_declarator");
        node.child_by_field_name("declarator")
            .or_else(|| node.named_child(0).filter(|_| is_wrapper))
    })
}

/// The name in a declarator or a type: `f` in `*f(void)`, and `Dose` in `&crate::Dose<T>`.
pub(super) fn plain_name(node: Node<'_>, source: &str) -> String {
    let is_name =
        |character: char| character.is_alphanumeric() || matches!(character, '_' | '$' | '-');
    let text = text_of(declarators(node).last().unwrap_or(node), source);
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

/// `give(int;List<String>)`. The types are always there, so that another overload renames none.
///
/// A label would percent-encode a comma, a star or a space, so `;`, `^` and `-` stand for them.
/// The name keeps its star, or `operator*` would be `operator^`.
pub(super) fn signature(name: &str, parameters: Option<Node<'_>>, source: &str) -> String {
    let mut types = Vec::new();
    if let Some(list) = parameters {
        let is_parameter =
            |it: &Node<'_>| !it.is_extra() && !matches!(it.kind(), "identifier" | "attribute_list");
        types.extend(
            list.named_children(&mut list.walk())
                .filter(is_parameter)
                .map(|it| type_of(it, source)),
        );
    }
    let (written, mut spelled) =
        (format!("{name}({})", types.join(",").replace('*', "^")), String::new());
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    for word in written.split_whitespace() {
        spelled.extend((spelled.ends_with(is_word) && word.starts_with(is_word)).then_some('-'));
        spelled.push_str(word);
    }
    spelled.replace(',', ";").chars().take(LONGEST_SIGNATURE).collect()
}

/// A parameter without its name, its default and its annotations.
fn type_of(parameter: Node<'_>, source: &str) -> String {
    let mut cursor = parameter.walk();
    let declared = parameter.children(&mut cursor).find(|it| it.kind() == "variable_declarator");
    let name = parameter
        .child_by_field_name("name")
        .or(declared)
        .or_else(|| declarators(parameter).last().filter(|it| it.kind() == "identifier"));
    let parts = parameter.children(&mut cursor).take_while(|it| it.kind() != "=");
    let parts =
        parts.filter(|it| !it.is_extra() && !matches!(it.kind(), "modifiers" | "attribute_list"));
    let unnamed = |part: Node<'_>| {
        let (whole, cut) = (part.byte_range(), name.map(|name| name.byte_range()));
        let cut = cut
            .filter(|cut| whole.start <= cut.start && cut.end <= whole.end)
            .unwrap_or(whole.end..whole.end);
        [whole.start..cut.start, cut.end..whole.end]
            .map(|it| source.get(it).unwrap_or_default())
            .concat()
    };
    match parameter.child_count() == 0 || !parameter.kind().contains("parameter") {
        true => text_of(parameter, source).to_owned(),
        false => Vec::from_iter(parts.map(unnamed)).join(" "),
    }
}
