use super::{Language, OnceLock};

pub(super) static C: Language = Language {
    name: "C",
    extensions: &["c", "h"],
    grammar: || tree_sitter_c::LANGUAGE.into(),
    patterns: include_str!("c.scm"),
    wrappers: &[],
    compiled: OnceLock::new(),
};
