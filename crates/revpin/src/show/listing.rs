//! The blocks of a version, and a changeset.

use std::io::{self, Write};

use review_model::{Blocks, Change, Changeset};
use review_report::words::{self, count};
use review_terminal::plain;

use super::{BOLD, columns, lines};

pub(crate) fn blocks(out: &mut dyn Write, blocks: &Blocks) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}", count(blocks.len(), "block"))?;
    let rows = blocks.iter().map(|(label, block)| {
        let hash: String = block.hash().as_str().chars().take(7).collect();
        let is_in_label = block.file().is_some_and(|file| label.as_str().starts_with(file));
        let place =
            if is_in_label { block.lines().map(lines) } else { block.file().map(str::to_owned) };
        (label.to_string(), format!("{hash}  {}", place.unwrap_or_default()))
    });
    columns(out, &rows.collect::<Vec<_>>())
}

pub(crate) fn changes(out: &mut dyn Write, changeset: &Changeset) -> io::Result<()> {
    writeln!(
        out,
        "{BOLD}{}{BOLD:#}: {}",
        plain(words::span(changeset.base(), changeset.head())),
        totals(changeset)
    )?;
    let row = |change: &Change| {
        let place =
            change.head().and_then(|place| place.lines).map(|at| format!(" ({})", lines(at)));
        (change.label().to_string(), words::change(change) + &place.unwrap_or_default())
    };
    for group in changeset.changes().chunk_by(|left, right| heading(left) == heading(right)) {
        writeln!(out, "\n{BOLD}{}{BOLD:#}", plain(heading(&group[0])))?;
        columns(out, &group.iter().map(row).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// A block's file; for a folio's block, which has a file to itself and so no lines, its section.
fn heading(change: &Change) -> &str {
    match (change.place(), change.head()) {
        (Some(place), _) if place.lines.is_some() => &place.file,
        (_, Some(place)) => place.section.as_deref().unwrap_or("In no section"),
        (_, None) => "Removed from the folio",
    }
}

pub(crate) fn totals(changeset: &Changeset) -> String {
    let summary = changeset.summary();
    let ignored = if summary.ignored == 0 {
        String::new()
    } else {
        format!("; {} ignored", count(summary.ignored, "file"))
    };
    format!(
        "{} added, {} changed, {} removed, {} unchanged{ignored}",
        summary.added, summary.changed, summary.removed, summary.unchanged
    )
}
