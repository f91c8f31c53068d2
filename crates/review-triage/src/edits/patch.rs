//! Reading one file's hunks, and where in them a comment can stand.

use crate::{Finding, Side};

/// A row of a patch. A hunk's header, and the note on a missing newline, have no line numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Its line in the old file.
    pub old: Option<u32>,
    /// Its line in the new file.
    pub new: Option<u32>,
    /// The row, with its first character.
    pub text: String,
    hunk: usize,
}

impl Row {
    /// Its line on this `side`.
    pub fn line(&self, side: Side) -> Option<u32> {
        if side == Side::Left { self.old } else { self.new }
    }

    /// Whether it is added or removed.
    pub(crate) fn is_changed(&self) -> bool {
        self.old.is_some() != self.new.is_some()
    }
}

/// Lines that GitHub takes a comment on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Anchor {
    /// The version that they count in.
    pub side: Side,
    /// The line, or the last.
    pub line: u32,
    /// An earlier line of the same hunk.
    pub start_line: Option<u32>,
}

/// The hunks of a unified diff of one file.
#[derive(Clone, Debug, Default)]
pub struct Patch {
    rows: Vec<Row>,
    is_whole: bool,
}

/// The lines of one side that a hunk has yet to show.
type LinesLeft = std::ops::Range<u32>;

impl Patch {
    /// Reads `text`, which starts at the first `@@`.
    pub fn read(text: &str) -> Self {
        let (mut rows, mut hunk, mut is_whole) = (Vec::new(), 0, true);
        let (mut old, mut new): (LinesLeft, LinesLeft) = (0..0, 0..0);
        for text in text.split_terminator('\n') {
            let lines = match (header(text), text.chars().next()) {
                (Some(sides), _) => {
                    is_whole &= old.is_empty() && new.is_empty();
                    ([old, new], hunk) = (sides, hunk + 1);
                    (None, None)
                }
                (_, Some('\\')) => (None, None),
                (_, Some('-')) => (old.next(), None),
                (_, Some('+')) => (None, new.next()),
                _ => (old.next(), new.next()),
            };
            rows.push(Row { old: lines.0, new: lines.1, text: text.to_owned(), hunk });
        }
        Self { rows, is_whole: is_whole && old.is_empty() && new.is_empty() }
    }

    /// Its rows. A row's index is what GitHub calls its position.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Whether every hunk has all the rows that its header announces.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The position of a line, if a hunk shows it.
    pub fn position(&self, side: Side, line: u32) -> Option<usize> {
        self.rows.iter().position(|row| row.line(side) == Some(line))
    }

    /// Where `finding` can stand, the best first: its own lines, then its other ones. No line comes twice.
    pub fn anchors(&self, finding: &Finding) -> Vec<Anchor> {
        let (Some([first, last]), true) = (finding.lines(), self.is_whole) else {
            return Vec::new();
        };
        let side = finding.side;
        let row_at = |line| self.position(side, line).map(|position| &self.rows[position]);
        let is_inside =
            |row: &&Row| row.line(side).is_some_and(|line| (first..=last).contains(&line));
        let mut rows: Vec<&Row> = self.rows.iter().rev().filter(is_inside).collect();
        rows.sort_by_key(|row| (row.line(side) != Some(last), !row.is_changed()));
        let others = finding.other_lines.iter().filter_map(|&line| row_at(line));
        rows.extend(others.filter(|row| !is_inside(row)));

        let anchor = |row: &Row| {
            // GitHub counts an unchanged line in the new file.
            let own_side = if row.new.is_some() { Side::Right } else { Side::Left };
            let start = row_at(first).filter(|start| {
                let ends_here = first < last && row.line(side) == Some(last) && own_side == side;
                ends_here && start.hunk == row.hunk && (side == Side::Right || start.is_changed())
            });
            Some(Anchor {
                side: own_side,
                line: row.line(own_side)?,
                start_line: start.map(|_| first),
            })
        };
        let mut anchors: Vec<Anchor> = rows.into_iter().filter_map(anchor).collect();
        anchors.dedup();
        anchors
    }
}

/// The lines that `@@ -3,4 +5 @@` announces. A missing length is 1.
fn header(row: &str) -> Option<[LinesLeft; 2]> {
    let (old, new) = row.strip_prefix("@@ -")?.split_once(" @@")?.0.split_once(" +")?;
    let range = |text: &str| {
        let (start, length) = text.split_once(',').unwrap_or((text, "1"));
        let start: u32 = start.parse().ok()?;
        let lines = start..start.checked_add(length.parse().ok()?)?;
        // Lines count from 1. Only an empty side starts at 0.
        (!lines.contains(&0)).then_some(lines)
    };
    Some([range(old)?, range(new)?])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Side::{Left, Right};

    fn anchors(patch: &str, side: Side, first: u32, last: u32) -> Vec<(Side, Option<u32>, u32)> {
        let finding =
            Finding { side, start_line: Some(first), line: Some(last), ..Finding::default() };
        let anchors = Patch::read(patch).anchors(&finding);
        anchors.iter().map(|anchor| (anchor.side, anchor.start_line, anchor.line)).collect()
    }

    #[test]
    fn later_headers_take_a_position() {
        let patch = Patch::read("@@ -1 +1 @@\n-a\n+b\n@@ -9 +9 @@\n-c\n+d");
        let positions =
            [(Right, 1), (Left, 9), (Right, 9)].map(|(side, line)| patch.position(side, line));
        assert_eq!(positions, [Some(2), Some(4), Some(5)]);
    }

    #[test]
    fn the_note_on_a_missing_newline_is_no_line() {
        let patch = Patch::read("@@ -1,2 +1,2 @@\n x\n-a\n\\ No newline at end of file\n+b");
        assert_eq!(patch.rows()[patch.position(Right, 2).unwrap()].text, "+b");
        assert_eq!((patch.position(Right, 3), patch.is_whole()), (None, true));
    }

    #[test]
    fn an_anchor_keeps_to_one_hunk_and_to_the_side_that_github_expects() {
        let patch = "@@ -1,2 +1,3 @@\n+a\n b\n c\n@@ -39,2 +40,2 @@ fn f\n d\n-e\n+f\n";
        assert_eq!(anchors(patch, Right, 3, 3), [(Right, None, 3)]);
        assert_eq!(anchors(patch, Right, 20, 20), []);
        assert_eq!(
            anchors(patch, Right, 1, 3),
            [(Right, Some(1), 3), (Right, None, 1), (Right, None, 2)]
        );
        assert_eq!(
            anchors(patch, Right, 3, 41),
            [(Right, None, 41), (Right, None, 40), (Right, None, 3)]
        );
        assert_eq!(anchors(patch, Left, 39, 40), [(Left, None, 40), (Right, None, 40)]);
    }

    #[test]
    fn there_is_no_line_zero() {
        assert_eq!(anchors("@@ -9 +0,2 @@\n a\n+b", Left, 9, 9), []);
        assert_eq!(anchors("@@ -0,1 +0,0 @@\n-a", Left, 0, 0), []);
        assert_eq!(anchors("@@ -0,0 +1 @@\n+a", Right, 1, 1), [(Right, None, 1)]);
    }

    #[test]
    fn a_patch_that_is_cut_short_takes_no_comment() {
        assert_eq!(anchors("@@ -1,1 +1,9 @@\n a\n+b", Right, 2, 2), []);
        assert_eq!(anchors("@@ -4294967295,9 +1 @@\n+b", Right, 1, 1), []);
    }
}
