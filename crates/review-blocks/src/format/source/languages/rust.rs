use super::{Language, OnceLock};

pub(super) static RUST: Language = Language {
    name: "Rust",
    extensions: &["rs"],
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    patterns: include_str!("rust.scm"),
    wrappers: &[],
    compiled: OnceLock::new(),
};
