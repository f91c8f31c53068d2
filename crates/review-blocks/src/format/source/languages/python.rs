use super::{Language, OnceLock};

pub(super) static PYTHON: Language = Language {
    name: "Python",
    extensions: &["py", "pyi"],
    grammar: || tree_sitter_python::LANGUAGE.into(),
    patterns: include_str!("python.scm"),
    wrappers: &["decorated_definition"],
    compiled: OnceLock::new(),
};
