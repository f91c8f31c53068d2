//! Rows as Markdown, CSV and the sheet of a workbook. In each, other people's text stays text.

use rust_xlsxwriter::{Format, FormatAlign, Worksheet, XlsxError};

use crate::markdown;

/// A file that could not be put together.
#[derive(Debug, thiserror::Error)]
#[error("the report cannot be written in this format ({0}): choose another with `--format`")]
pub struct ExportError(String);

impl ExportError {
    pub(crate) fn of(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// A column's heading, its width in a workbook, and its cell of a row.
pub(crate) type Column<Row> = (&'static str, u8, fn(&Row) -> &str);

/// The heading of a column of addresses.
pub(crate) const LINK: &str = "Link";
/// A cell of a workbook holds 32,767 UTF-16 units.
pub(crate) const LONGEST_CELL: usize = 32_000;

pub(crate) fn markdown<Row>(columns: &[Column<Row>], rows: &[Row]) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let cell = |row: &Row, &(heading, _, cell): &Column<Row>| match cell(row) {
        url if heading == LINK && !url.is_empty() => markdown::link("link", url),
        text => text.split('\n').map(markdown::escaped).collect::<Vec<_>>().join("<br>"),
    };
    let head = [
        columns.iter().map(|column| column.0.to_owned()).collect(),
        vec!["---".to_owned(); columns.len()],
    ];
    let body = rows.iter().map(|row| columns.iter().map(|column| cell(row, column)).collect());
    head.into_iter().chain(body).map(line).collect::<Vec<_>>().join("\n")
}

/// The byte-order mark tells Excel that it is UTF-8.
pub(crate) fn csv<Row>(
    columns: &[Column<Row>],
    mut rows: impl Iterator<Item = Row>,
) -> Result<Vec<u8>, ExportError> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    writer.write_record(columns.iter().map(|(heading, ..)| heading)).map_err(ExportError::of)?;
    let written = rows.try_for_each(|row| {
        writer.write_record(columns.iter().map(|(_, _, cell)| as_text(cell(&row))))
    });
    written.map_err(ExportError::of)?;
    writer.into_inner().map_err(ExportError::of)
}

/// A spreadsheet takes what starts with one of these for a formula, unless an apostrophe comes first.
fn as_text(cell: &str) -> String {
    let is_formula =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}

/// Every cell is written as a string, so none is ever a formula.
pub(crate) fn fill<Row>(
    sheet: &mut Worksheet,
    columns: &[Column<Row>],
    rows: impl Iterator<Item = Row>,
) -> Result<(), XlsxError> {
    let wrapped = Format::new().set_text_wrap().set_align(FormatAlign::Top).set_quote_prefix();
    let heading = Format::new().set_bold().set_background_color(0xE7_EA_EF);
    for ((name, width, _), column) in columns.iter().zip(0..) {
        sheet
            .set_column_width(column, *width)?
            .write_string_with_format(0, column, *name, &heading)?;
    }
    let mut last = 0;
    for row in rows {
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
