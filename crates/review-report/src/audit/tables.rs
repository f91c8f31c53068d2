//! An audit as Markdown, CSV and a workbook, with a row for each change.

use review_coverage::audit::{Audit, Entry};
use review_model::MergeResult;
use rust_xlsxwriter::Workbook;

use super::{about_waiver, day, details, name, overview, title};
use crate::markdown::escaped;
use crate::table::{self, Column, ExportError, LINK, LONGEST_CELL};

/// So many things of each list go into a cell.
const IN_MARKDOWN: usize = 10;
const IN_SHEET: usize = 200;

struct Row {
    name: String,
    result: &'static str,
    day: String,
    title: String,
    author: String,
    details: String,
    link: String,
    readers: String,
    lines: [String; 2],
    source: &'static str,
    commit: String,
}

const COLUMNS: [Column<Row>; 12] = [
    ("Change", 10, |row| &row.name),
    ("Result", 12, |row| row.result),
    ("Date", 12, |row| &row.day),
    ("Title", 50, |row| &row.title),
    ("Author", 16, |row| &row.author),
    ("Read by", 20, |row| &row.readers),
    ("Details", 60, |row| &row.details),
    (LINK, 30, |row| &row.link),
    ("Changed lines", 14, |row| &row.lines[0]),
    ("Lines read", 12, |row| &row.lines[1]),
    ("Answer from", 14, |row| row.source),
    ("Commit", 42, |row| &row.commit),
];
/// Those that fit across a page.
const NARROW: usize = 8;

impl Row {
    fn of(change: &Entry, most: usize) -> Self {
        let waivers = change.waivers.iter().map(|waiver| about_waiver(waiver, most));
        let mut details =
            Vec::from_iter(details(change, most).into_iter().chain(waivers)).join("\n");
        details.truncate(details.floor_char_boundary(LONGEST_CELL));
        Self {
            name: name(change),
            result: change.result.as_str(),
            day: day(change).to_owned(),
            title: change.title[..change.title.floor_char_boundary(LONGEST_CELL)].to_owned(),
            author: change.author.as_ref().map(ToString::to_string).unwrap_or_default(),
            details,
            link: change.url.clone().unwrap_or_default(),
            readers: Vec::from_iter(change.readers.iter().map(|it| it.as_str())).join(", "),
            lines: [change.lines.all, change.lines.read].map(|lines| lines.to_string()),
            source: super::source(change),
            commit: change.commit.to_string(),
        }
    }
}

fn rows(audit: &Audit) -> impl Iterator<Item = Row> {
    audit.changes.iter().map(|change| Row::of(change, IN_SHEET))
}

/// The answer, a table of the exceptions, and one of the rest.
pub fn markdown(audit: &Audit) -> String {
    let mut parts = vec![format!("# {}", escaped(&title(audit)))];
    parts.extend(overview(audit).iter().map(|sentence| escaped(sentence)));
    let (covered, exceptions): (Vec<_>, Vec<_>) =
        audit.changes.iter().partition(|it| it.result == MergeResult::Covered);
    for (heading, changes) in [("Exceptions", exceptions), ("Covered", covered)] {
        let rows = Vec::from_iter(changes.into_iter().map(|change| Row::of(change, IN_MARKDOWN)));
        let table = if rows.is_empty() {
            "There are none.".to_owned()
        } else {
            table::markdown(&COLUMNS[..NARROW], &rows)
        };
        parts.extend([format!("## {heading}"), table]);
    }
    parts.join("\n\n") + "\n"
}

/// One table.
pub fn csv(audit: &Audit) -> Result<Vec<u8>, ExportError> {
    table::csv(&COLUMNS, rows(audit))
}

/// A sheet of the changes, and one with the answer.
pub fn xlsx(audit: &Audit) -> Result<Vec<u8>, ExportError> {
    let write = || {
        let mut book = Workbook::new();
        table::fill(book.add_worksheet().set_name("Changes")?, &COLUMNS, rows(audit))?;
        let about = [title(audit)].into_iter().chain(overview(audit));
        book.add_worksheet().set_name("About")?.write_column(0, 0, about)?;
        book.save_to_buffer()
    };
    write().map_err(ExportError::of)
}
