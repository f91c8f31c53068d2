//! A disposition as Markdown, CSV and a workbook.

use rust_xlsxwriter::Workbook;

use super::{DispositionReport, Row};
use crate::markdown;
use crate::table::{self, ExportError, LONGEST_CELL, fill};

type Column = table::Column<Row>;

const ID: Column = ("ID", 24, |row| &row.id);
const BLOCK: Column = ("Block", 30, |row| &row.block);
const REVIEWER: Column = ("Reviewer", 16, |row| &row.reviewer);
const ROLE: Column = ("Role", 14, |row| &row.role);
const KIND: Column = ("Kind", 12, |row| &row.kind);
const TEXT: Column = ("Text", 60, |row| &row.text);
const STATUS: Column = ("Status", 16, |row| &row.status);
const LINK: Column = (table::LINK, 30, |row| &row.link);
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
                table::markdown(columns, rows)
            });
        }
        parts.join("\n\n") + "\n"
    }

    /// One table, in which `Kind` tells the three parts apart.
    pub fn csv(&self) -> Result<Vec<u8>, ExportError> {
        let rows = self.comments.iter().chain(&self.general_remarks).chain(&self.sign_offs);
        table::csv(&[COMMENTS, &[DATE, VERSION]].concat(), rows.flat_map(within_cells))
    }

    /// A sheet of the comments and the general remarks, one of the sign-offs, and one that says what they are of.
    pub fn xlsx(&self) -> Result<Vec<u8>, ExportError> {
        let write = || {
            let mut book = Workbook::new();
            let remarks = self.comments.iter().chain(&self.general_remarks);
            fill(
                book.add_worksheet().set_name("Comments")?,
                &[COMMENTS, &[DATE]].concat(),
                remarks.flat_map(within_cells),
            )?;
            fill(
                book.add_worksheet().set_name("Sign-offs")?,
                SIGN_OFFS,
                self.sign_offs.iter().flat_map(within_cells),
            )?;
            let about =
                [&self.title, &self.state].into_iter().chain(&self.limits).map(String::as_str);
            book.add_worksheet().set_name("About")?.write_column(0, 0, about)?;
            book.save_to_buffer()
        };
        write().map_err(ExportError::of)
    }
}

/// A text or an answer that is too long for a cell goes on in rows of its own.
fn within_cells(row: &Row) -> Vec<Row> {
    let pieces = |mut rest: &str| {
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(rest.floor_char_boundary(LONGEST_CELL));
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
