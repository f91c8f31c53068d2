//! The blocks of a version, and a changeset.

use std::io::{self, Write};

use review_model::{Blocks, Change, Changeset};
use review_terminal::{count, plain};

use super::{BOLD, columns, in_words, span};

pub(crate) fn blocks(out: &mut dyn Write, blocks: &Blocks) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}", count(blocks.len(), "block"))?;
    let rows = blocks.iter().map(|(label, block)| {
        let hash: String = block.hash().as_str().chars().take(7).collect();
        (label.to_string(), format!("{hash}  {}", block.file().unwrap_or_default()))
    });
    columns(out, &rows.collect::<Vec<_>>())
}

pub(crate) fn changes(out: &mut dyn Write, changeset: &Changeset) -> io::Result<()> {
    fn section(change: &Change) -> &str {
        change.head().map_or("Removed", |place| place.section.as_deref().unwrap_or("In no section"))
    }

    writeln!(
        out,
        "{BOLD}{}{BOLD:#}: {}",
        span(changeset.base(), changeset.head()),
        totals(changeset)
    )?;
    for group in changeset.changes().chunk_by(|left, right| section(left) == section(right)) {
        writeln!(out, "\n{BOLD}{}{BOLD:#}", plain(section(&group[0])))?;
        columns(
            out,
            &group
                .iter()
                .map(|change| (change.label().to_string(), in_words(change)))
                .collect::<Vec<_>>(),
        )?;
    }
    Ok(())
}

pub(crate) fn totals(changeset: &Changeset) -> String {
    let summary = changeset.summary();
    format!(
        "{} added, {} changed, {} removed, {} unchanged",
        summary.added, summary.changed, summary.removed, summary.unchanged
    )
}
