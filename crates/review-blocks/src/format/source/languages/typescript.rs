use super::{Language, OnceLock};

const TYPED: &str = concat!(include_str!("ecmascript.scm"), include_str!("typescript.scm"));
const UNTYPED: &str = concat!(include_str!("ecmascript.scm"), include_str!("javascript.scm"));

pub(super) static TYPESCRIPT: Language = dialect(
    "TypeScript",
    &["ts", "mts", "cts"],
    || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    TYPED,
);
pub(super) static TSX: Language =
    dialect("TSX", &["tsx"], || tree_sitter_typescript::LANGUAGE_TSX.into(), TYPED);
pub(super) static JAVASCRIPT: Language = dialect(
    "JavaScript",
    &["js", "mjs", "cjs", "jsx"],
    || tree_sitter_javascript::LANGUAGE.into(),
    UNTYPED,
);

const fn dialect(
    name: &'static str,
    extensions: &'static [&'static str],
    grammar: fn() -> tree_sitter::Language,
    patterns: &'static str,
) -> Language {
    let wrappers = &[
        "export_statement",
        "ambient_declaration",
        "lexical_declaration",
        "variable_declaration",
        "expression_statement",
    ];
    Language { name, extensions, grammar, patterns, wrappers, compiled: OnceLock::new() }
}
