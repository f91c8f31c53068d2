//! Results, written for a person. Other people's text goes through `plain`.

mod listing;
mod status;

use std::io::{self, Write};

use anstyle::Style;
pub(crate) use listing::{blocks, changes, totals};
use review_model::{Aspect, Change, ChangeKind, Revision};
use review_terminal::plain;
pub(crate) use status::status;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// Writes indented rows, with the second column aligned unless a label is very long.
fn columns(out: &mut dyn Write, rows: &[(String, String)]) -> io::Result<()> {
    const WIDEST: usize = 48;
    let width = rows
        .iter()
        .map(|(first, _)| first.chars().count())
        .filter(|&width| width <= WIDEST)
        .max()
        .unwrap_or(0);
    rows.iter().try_for_each(|(first, second)| {
        writeln!(out, "  {:width$}  {}", plain(first), plain(second))
    })
}

/// "main (3f2a1c9) → edit (8be04d1)".
fn span(base: &Revision, head: &Revision) -> String {
    let name = |revision: &Revision| match revision.commit() {
        Some(commit) if commit.as_str().starts_with(revision.name()) => commit.short().to_owned(),
        Some(commit) => format!("{} ({})", revision.name(), commit.short()),
        None => revision.name().to_owned(),
    };
    plain(format_args!("{} → {}", name(base), name(head)))
}

/// "added", or "reworded, moved".
fn in_words(change: &Change) -> String {
    if change.kind() != ChangeKind::Changed {
        return change.kind().to_string();
    }
    let word = |aspect: &Aspect| match (aspect, change.renamed_from()) {
        (Aspect::Renamed, Some(from)) => format!("renamed from {from}"),
        (Aspect::Prose, _) => "reworded".to_owned(),
        (Aspect::Manifest, _) => "manifest edited".to_owned(),
        (other, _) => other.to_string(),
    };
    change.aspects().iter().map(word).collect::<Vec<_>>().join(", ")
}
