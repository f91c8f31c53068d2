//! Results, written for a person. Other people's text goes through `plain`.

mod audit;
mod coverage;
mod example;
mod listing;
mod people;
mod published;
mod replies;
mod review;
mod setup;
mod status;
mod threads;
mod triage;

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
pub(crate) use audit::audit;
pub(crate) use example::things_to_try;
pub(crate) use listing::{blocks, changes, totals};
pub(crate) use people::{inbox, owners};
pub(crate) use published::{outcome, publication, published};
pub(crate) use replies::{replies, still_unresolved};
pub(crate) use review::{review, review_in_markdown};
use review_terminal::plain;
pub(crate) use setup::{diagnosis, initialised};
pub(crate) use status::status;
pub(crate) use threads::{left_out, threads, threads_in_markdown};
pub(crate) use triage::{triage, triage_in_markdown};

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

/// "line 3", or "lines 3-9".
fn lines([first, last]: [u32; 2]) -> String {
    if first == last { format!("line {first}") } else { format!("lines {first}-{last}") }
}

/// Indented, and in colour.
fn write_diff(out: &mut dyn Write, hunks: &str) -> io::Result<()> {
    for line in hunks.lines() {
        let style: Style = match line.chars().next() {
            Some('+') => AnsiColor::Green.on_default(),
            Some('-') => AnsiColor::Red.on_default(),
            _ => DIM,
        };
        let line = if line.starts_with("@@") {
            "…".to_owned()
        } else {
            plain(line.replace('\t', "    "))
        };
        writeln!(out, "{style}{}{style:#}", format!("    {line}").trim_end())?;
    }
    Ok(())
}
