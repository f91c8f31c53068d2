//! Results, written for a person. Other people's text goes through `plain`.

mod answer;
mod listing;
mod next;
mod status;

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::Style;
pub(crate) use listing::{blocks, changes, totals};
pub(crate) use next::things_to_try;
use review_model::{Aspect, Change, ChangeKind, Revision};
use review_terminal::plain;
pub(crate) use status::status;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// The width to which labels are padded. A very long one does not push the others' notes away.
fn column_width(firsts: impl Iterator<Item = impl Display>) -> usize {
    const WIDEST: usize = 56;
    firsts
        .map(|first| first.to_string().chars().count())
        .filter(|&width| width <= WIDEST)
        .max()
        .unwrap_or(0)
}

/// Writes indented rows, with the second column aligned.
fn columns(out: &mut dyn Write, rows: &[(String, String)]) -> io::Result<()> {
    let width = column_width(rows.iter().map(|(first, _)| first));
    rows.iter().try_for_each(|(first, second)| {
        writeln!(out, "  {:width$}  {}", plain(first), plain(second))
    })
}

/// Not indented, so that each can be pasted as it is.
pub(crate) fn tags(
    out: &mut dyn Write,
    tags: impl Iterator<Item = impl Display>,
) -> io::Result<()> {
    for (index, tag) in tags.enumerate() {
        write!(out, "{}", if index == 0 { "" } else { "\n" })?;
        tag.to_string().lines().try_for_each(|line| writeln!(out, "{}", plain(line)))?;
    }
    Ok(())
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

/// "added", or "edited, moved".
fn in_words(change: &Change) -> String {
    if change.kind() != ChangeKind::Changed {
        // These bear the file's name, and the file may well be there before and after.
        return match change.place().map(|place| &*place.kind) {
            Some("preamble") => format!("text above the first heading {}", change.kind()),
            Some("rest") => format!("text outside its symbols {}", change.kind()),
            _ => change.kind().to_string(),
        };
    }
    let word = |aspect: &Aspect| match (aspect, change.renamed_from()) {
        (Aspect::Renamed, Some(from)) => format!("was {from}"),
        (Aspect::Prose, _) => "edited".to_owned(),
        (Aspect::Manifest, _) => "manifest edited".to_owned(),
        (Aspect::Mode, _) => "mode or byte-order mark changed".to_owned(),
        (Aspect::Spacing, _) => "blank lines changed".to_owned(),
        (other, _) => other.to_string(),
    };
    let (renamed, others): (Vec<_>, Vec<_>) =
        change.aspects().iter().partition(|aspect| **aspect == Aspect::Renamed);
    others.into_iter().chain(renamed).map(word).collect::<Vec<_>>().join(", ")
}

/// "line 3", or "lines 3-9".
fn lines([first, last]: [u32; 2]) -> String {
    if first == last { format!("line {first}") } else { format!("lines {first}-{last}") }
}
