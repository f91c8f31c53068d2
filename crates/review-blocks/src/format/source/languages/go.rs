use super::{Language, OnceLock};

pub(super) static GO: Language = Language {
    name: "Go",
    extensions: &["go"],
    grammar: || tree_sitter_go::LANGUAGE.into(),
    patterns: include_str!("go.scm"),
    wrappers: &["type_declaration"],
    compiled: OnceLock::new(),
};
