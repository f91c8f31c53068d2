//! A disposition as Markdown, CSV and a workbook. In each, other people's text stays text.

use rust_xlsxwriter::{Format, FormatAlign, Workbook, Worksheet, XlsxError};

use super::{DispositionReport, Row};
use crate::markdown;

/// A file that could not be put together.
#[derive(Debug, thiserror::Error)]
#[error("the report cannot be written in this format ({0}): choose another with `--format`")]
pub struct ExportError(String);

/// A column's heading, its width in a workbook, and its cell of a row.
type Column = (&'static str, u8, fn(&Row) -> &str);

const ID: Column = ("ID", 24, |row| &row.id);
const BLOCK: Column = ("Block", 30, |row| &row.block);
const REVIEWER: Column = ("Reviewer", 16, |row| &row.reviewer);
const ROLE: Column = ("Role", 14, |row| &row.role);
const KIND: Column = ("Kind", 12, |row| &row.kind);
const TEXT: Column = ("Text", 60, |row| &row.text);
const STATUS: Column = ("Status", 16, |row| &row.status);
const LINK: Column = ("Link", 30, |row| &row.link);
const DATE: Column = ("Date", 21, |row| &row.raised_at);
const VERSION: Column = ("Version", 42, |row| &row.version);

const COMMENTS: &[Column] = &[
    ID,
    BLOCK,
    REVIEWER,
    ROLE,
    KIND,
    TEXT,
    STATUS,
    ("Outcome", 12, |row| &row.outcome),
    ("Answer", 60, |row| &row.answer),
    ("Decided by", 16, |row| &row.decided_by),
    ("Decided at", 21, |row| &row.decided_at),
    LINK,
];
const REMARKS: &[Column] = &[REVIEWER, KIND, TEXT, STATUS, DATE, LINK];
const SIGN_OFFS: &[Column] = &[
    BLOCK,
    REVIEWER,
    ROLE,
    KIND,
    ("Verdict", 12, |row| &row.outcome),
    ("Reason", 40, |row| &row.text),
    VERSION,
    STATUS,
    DATE,
    LINK,
];

impl DispositionReport {
    /// Three tables.
    pub fn markdown(&self) -> String {
        let mut parts =
            vec![format!("# Disposition of comments on {}", markdown::escaped(&self.title))];
        parts.push(markdown::escaped(&self.state));
        parts.extend(
            (!self.limits.is_empty()).then(|| markdown::message(&(self.limits.join(". ") + "."))),
        );
        for (title, columns, rows) in [
            ("Comments", COMMENTS, &self.comments),
            ("General remarks", REMARKS, &self.general_remarks),
            ("Sign-offs", SIGN_OFFS, &self.sign_offs),
        ] {
            parts.push(format!("## {title}"));
            parts.push(if rows.is_empty() {
                "There are none.".to_owned()
            } else {
                table(columns, rows)
            });
        }
        parts.join("\n\n") + "\n"
    }

    /// One table, in which `Kind` tells the three parts apart. The byte-order mark tells Excel that it is UTF-8.
    pub fn csv(&self) -> Result<Vec<u8>, ExportError> {
        let columns = [COMMENTS, &[DATE, VERSION]].concat();
        let mut writer = csv::WriterBuilder::new()
            .terminator(csv::Terminator::CRLF)
            .from_writer(Vec::from("\u{feff}"));
        let mut write = || {
            writer.write_record(columns.iter().map(|(heading, ..)| heading))?;
            let mut rows = self
                .comments
                .iter()
                .chain(&self.general_remarks)
                .chain(&self.sign_offs)
                .flat_map(within_cells);
            rows.try_for_each(|row| {
                writer.write_record(columns.iter().map(|(_, _, cell)| as_text(cell(&row))))
            })
        };
        write().map_err(|error| ExportError(error.to_string()))?;
        writer.into_inner().map_err(|error| ExportError(error.to_string()))
    }

    /// A sheet of the comments and the general remarks, one of the sign-offs, and one that says what they are of.
    pub fn xlsx(&self) -> Result<Vec<u8>, ExportError> {
        let write = || {
            let mut book = Workbook::new();
            let remarks = self.comments.iter().chain(&self.general_remarks);
            fill(
                book.add_worksheet().set_name("Comments")?,
                &[COMMENTS, &[DATE]].concat(),
                remarks,
            )?;
            fill(book.add_worksheet().set_name("Sign-offs")?, SIGN_OFFS, self.sign_offs.iter())?;
            let about =
                [&self.title, &self.state].into_iter().chain(&self.limits).map(String::as_str);
            book.add_worksheet().set_name("About")?.write_column(0, 0, about)?;
            book.save_to_buffer()
        };
        write().map_err(|error| ExportError(error.to_string()))
    }
}

fn table(columns: &[Column], rows: &[Row]) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let cell = |row: &Row, &(heading, _, cell): &Column| match cell(row) {
        url if heading == LINK.0 && !url.is_empty() => markdown::link("link", url),
        text => text.split('\n').map(markdown::escaped).collect::<Vec<_>>().join("<br>"),
    };
    let head = [
        columns.iter().map(|column| column.0.to_owned()).collect(),
        vec!["---".to_owned(); columns.len()],
    ];
    let body = rows.iter().map(|row| columns.iter().map(|column| cell(row, column)).collect());
    head.into_iter().chain(body).map(line).collect::<Vec<_>>().join("\n")
}

/// A spreadsheet takes what starts with one of these for a formula, unless an apostrophe comes first.
fn as_text(cell: &str) -> String {
    let is_formula =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}

/// A cell holds 32,767 UTF-16 units, so a longer text or answer goes on in rows of its own.
fn within_cells(row: &Row) -> Vec<Row> {
    const LONGEST: usize = 32_000;
    let pieces = |mut rest: &str| {
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(rest.floor_char_boundary(LONGEST));
            pieces.push(piece.to_owned());
            rest = after;
        }
        pieces
    };
    let [blocks, texts, answers] = [&row.block, &row.text, &row.answer].map(|cell| pieces(cell));
    let continued = Row { id: row.id.clone(), kind: "continued".to_owned(), ..Row::default() };
    let part = |index: usize| {
        let [block, text, answer] = [&blocks, &texts, &answers]
            .map(|pieces| pieces.get(index).cloned().unwrap_or_default());
        Row { block, text, answer, ..if index == 0 { row.clone() } else { continued.clone() } }
    };
    (0..blocks.len().max(texts.len()).max(answers.len()).max(1)).map(part).collect()
}

/// Every cell is written as a string, so none is ever a formula.
fn fill<'a>(
    sheet: &mut Worksheet,
    columns: &[Column],
    rows: impl Iterator<Item = &'a Row>,
) -> Result<(), XlsxError> {
    let wrapped = Format::new().set_text_wrap().set_align(FormatAlign::Top).set_quote_prefix();
    let heading = Format::new().set_bold().set_background_color(0xE7_EA_EF);
    for ((name, width, _), column) in columns.iter().zip(0..) {
        sheet
            .set_column_width(column, *width)?
            .write_string_with_format(0, column, *name, &heading)?;
    }
    let mut last = 0;
    for row in rows.flat_map(within_cells) {
        last += 1;
        for ((_, _, cell), column) in columns.iter().zip(0..) {
            sheet.write_string_with_format(last, column, cell(&row), &wrapped)?;
        }
    }
    let last_column = u16::try_from(columns.len() - 1).unwrap_or_default();
    sheet
        .set_freeze_panes(1, 0)?
        .autofilter(0, 0, last, last_column)?
        .set_landscape()
        .set_print_fit_to_pages(1, 0)
        .set_repeat_rows(0, 0)?;
    Ok(())
}
