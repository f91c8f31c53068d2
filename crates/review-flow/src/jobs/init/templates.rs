//! The texts that `init` writes, with their `%BLANKS%` filled in.

use super::ProgramSource;
use crate::jobs::sync::MARKER;

/// The workflow that does nothing but wake the other.
pub(super) const WAKE: &str = include_str!("revpin-wake.yml");

pub(super) fn policy(folios: &[String], is_solo: bool, has_owners: bool) -> String {
    // A JSON list of strings is also TOML's.
    let folios = match folios {
        [] => "# folios = [\"folio\"]      # directories that are read as folios".to_owned(),
        folios => format!("folios = {}", serde_json::json!(folios)),
    };
    let verdicts = if is_solo {
        "verdicts = false          # nobody else could give one; defects and threads still hold the gate"
    } else {
        "# verdicts = true         # every changed block needs one"
    };
    // Someone who works alone is the owner, and could never be covered.
    let owners = if has_owners && !is_solo {
        "codeowners = true         # a block needs a verdict from an owner of its file"
    } else {
        "# codeowners = false      # whether a block needs a verdict from an owner of its file"
    };
    fill(
        include_str!("policy.toml"),
        &[("FOLIOS", &folios), ("VERDICTS", verdicts), ("OWNERS", owners)],
    )
}

pub(super) fn sync_workflow(source: &ProgramSource, default_branch: &str) -> String {
    let branch = default_branch.replace('\'', "''");
    workflow(include_str!("revpin.yml"), source, &[("DEFAULT_BRANCH", &branch)])
}

/// The reusable workflow with the two jobs of the folio at `folio`.
pub fn folio_workflow(source: &ProgramSource, folio: &str) -> String {
    let folio = folio.replace('\'', "''");
    let blanks = [("PUBLISH", include_str!("publish.sh")), ("FOLIO", &folio)];
    workflow(include_str!("revpin-folio.yml"), source, &blanks)
}

fn workflow(template: &str, source: &ProgramSource, own: &[(&str, &str)]) -> String {
    let shared = [
        ("INSTALL", include_str!("install.yml")),
        ("SOURCE_LINES", include_str!("source.yml")),
        ("MARKER", MARKER),
        ("RUST", env!("CARGO_PKG_RUST_VERSION")),
        ("SOURCE", source.address.as_deref().unwrap_or_default()),
        ("REV", &source.rev),
    ];
    fill(template, &[&shared, own].concat())
}

/// A value of several lines is indented as its blank is. It may hold blanks that come later in `blanks`.
fn fill(template: &str, blanks: &[(&str, &str)]) -> String {
    blanks.iter().fold(template.to_owned(), |text, (name, value)| {
        let blank = format!("%{name}%");
        let fill_line = |line: &str| {
            let indent = &line[..line.len() - line.trim_start().len()];
            line.replace(&blank, &value.trim_end().replace('\n', &format!("\n{indent}"))) + "\n"
        };
        text.lines().map(fill_line).collect()
    })
}
