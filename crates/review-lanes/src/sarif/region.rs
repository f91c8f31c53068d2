//! A part of a file, by lines and columns, by characters or by bytes (§3.30).

use std::ops::Range;

use serde_json::Value;

use super::number;

const BOM: char = '\u{feff}';

#[derive(Clone, Debug)]
pub(super) enum Region {
    /// The first and the last line, each with its column. The last column is the first that is outside.
    Lines([(u32, Option<usize>); 2]),
    Characters(Range<usize>),
    Bytes(Range<usize>),
}

/// How much of a column or an offset a character takes.
pub(super) type Unit = fn(char) -> usize;

/// The units that `run` may count in (§3.14.27). Few tools say, and they differ.
pub(super) fn units(run: &Value) -> &'static [Unit] {
    const ALL: [Unit; 3] = [|_| 1, char::len_utf16, char::len_utf8];
    match (run["columnKind"].as_str(), run["tool"]["driver"]["name"].as_str()) {
        (Some("unicodeCodePoints"), _) | (None, Some("ruff")) => &ALL[..1],
        (Some("utf16CodeUnits"), _) => &ALL[1..2],
        _ => &ALL,
    }
}

impl Region {
    pub(super) fn read(region: &Value) -> Option<Self> {
        let line = |key| u32::try_from(number(&region[key])?).ok().filter(|&line| line > 0);
        let range = |offset, length| {
            let start = number(&region[offset])?;
            Some(start..start.checked_add(number(&region[length]).unwrap_or(0))?)
        };
        let Some(first) = line("startLine").or(line("endLine")) else {
            let characters = range("charOffset", "charLength").map(Self::Characters);
            return characters.or(range("byteOffset", "byteLength").map(Self::Bytes));
        };
        let last = line("endLine").unwrap_or(first).max(first);
        let [start, end] = ["startColumn", "endColumn"].map(|key| number(&region[key]));
        Some(Self::Lines([(first, start), (last, end)]))
    }

    /// Its first and last line, if it states them.
    pub(super) fn lines(&self) -> Option<[u32; 2]> {
        match *self {
            Self::Lines([(first, _), (last, Some(1))]) => Some([first, first.max(last - 1)]),
            Self::Lines([(first, _), (last, _)]) => Some([first, last]),
            _ => None,
        }
    }

    pub(super) fn without_columns(self) -> Self {
        self.lines().map_or(self, |lines| Self::Lines(lines.map(|line| (line, None))))
    }

    /// Its bytes in `file`, if it has them and all `units` that fit agree.
    pub(super) fn span(&self, file: &str, units: &[Unit]) -> Option<Range<usize>> {
        let mut spans = units.iter().filter_map(|&unit| self.span_by(file, unit));
        spans.next().filter(|first| spans.all(|other| other == *first))
    }

    /// The lines that it touches in `file`, if all `units` that fit agree.
    pub(super) fn lines_in(&self, file: &str, units: &[Unit]) -> Option<[u32; 2]> {
        let spans = units.iter().filter_map(|&unit| self.span_by(file, unit));
        let mut lines = spans.map(|span| lines_of(file, &span));
        lines.next().filter(|first| lines.all(|other| other == *first))
    }

    fn span_by(&self, file: &str, unit: Unit) -> Option<Range<usize>> {
        let span = match self {
            Self::Lines([(first, start), (last, end)]) => {
                let start = column(file, *first, start.or(Some(1)), unit)?;
                start..column(file, *last, *end, unit)?
            }
            Self::Characters(range) => {
                let all = line_span(file, 1)?.start..file.len();
                advance(file, all.clone(), range.start, unit)?..advance(file, all, range.end, unit)?
            }
            Self::Bytes(range) => range.clone(),
        };
        file.get(span.clone()).map(|_| span)
    }
}

/// Where a column of `line` starts. Without one, where the line's text ends.
fn column(file: &str, line: u32, column: Option<usize>, unit: Unit) -> Option<usize> {
    let row = line_span(file, line)?;
    match column {
        Some(column) => advance(file, row, column.checked_sub(1)?, unit),
        None => Some(row.start + file[row].trim_end_matches(['\r', '\n']).len()),
    }
}

/// The position after `count` units of `part`.
fn advance(file: &str, part: Range<usize>, mut count: usize, unit: Unit) -> Option<usize> {
    for (at, character) in file[part.clone()].char_indices() {
        if count == 0 {
            return Some(part.start + at);
        }
        count = count.checked_sub(unit(character))?;
    }
    (count == 0).then_some(part.end)
}

/// The bytes of `line`, with its ending. After the last ending comes an empty line.
pub(super) fn line_span(file: &str, line: u32) -> Option<Range<usize>> {
    let first = if file.starts_with(BOM) { BOM.len_utf8() } else { 0 };
    let mut starts = [first].into_iter().chain(file.match_indices('\n').map(|(at, _)| at + 1));
    let start = starts.nth((line as usize).checked_sub(1)?)?;
    Some(start..starts.next().unwrap_or(file.len()))
}

/// The first and the last line that `span` touches. The end of the file is on its last line.
pub(super) fn lines_of(file: &str, span: &Range<usize>) -> [u32; 2] {
    [span.start, span.end.saturating_sub(1).max(span.start)].map(|at| {
        let before = &file.as_bytes()[..at.min(file.len().saturating_sub(1))];
        before.iter().fold(1, |line, &byte| line + u32::from(byte == b'\n'))
    })
}
