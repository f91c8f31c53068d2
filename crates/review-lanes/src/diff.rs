//! The diff as a lane reads it: every row with its line numbers, in parts that fit a call.

use review_triage::{Finding, Patch, Row};

/// How one file of the target differs.
pub(crate) struct FileChange {
    pub(crate) path: String,
    pub(crate) renamed_from: Option<String>,
    pub(crate) patch: Patch,
}

impl FileChange {
    fn heading(&self) -> String {
        let from = self.renamed_from.as_ref().map(|old| format!(", renamed from {old}"));
        let unseen = if self.patch.rows().is_empty() {
            " (no text to show: it is binary or empty, or only its name or mode changed)"
        } else {
            ""
        };
        format!("=== {}{}{unseen}\n", self.path, from.unwrap_or_default())
    }

    /// Its rows around `finding`, each after `[L<n>]` if the new file has it.
    pub(crate) fn region(&self, finding: &Finding) -> Option<String> {
        const REACH: u32 = 50;
        let (rows, line) = (self.patch.rows(), finding.line?);
        let is_near =
            |row: &Row| row.line(finding.side).is_some_and(|own| own.abs_diff(line) <= REACH);
        let near = &rows[rows.iter().position(is_near)?..=rows.iter().rposition(is_near)?];
        let show = |row: &Row| {
            format!(
                "{}{}\n",
                row.new.map(|line| format!("[L{line}]")).unwrap_or_default(),
                row.text
            )
        };
        Some(near.iter().map(show).collect())
    }
}

/// All of `files`, in parts of about `size` bytes. A file is split only if no part could hold it.
pub(crate) fn parts(files: &[FileChange], size: usize) -> Vec<String> {
    let (mut parts, mut part) = (Vec::new(), String::new());
    for file in files {
        let (heading, rows) = (
            file.heading(),
            Vec::from_iter(file.patch.rows().iter().flat_map(|row| numbered(row, size / 2))),
        );
        if !part.is_empty()
            && part.len() + heading.len() + rows.iter().map(String::len).sum::<usize>() > size
        {
            parts.push(std::mem::take(&mut part));
        }
        part.push_str(&heading);
        for row in rows {
            if part.len() + row.len() > size {
                parts
                    .push(std::mem::replace(&mut part, format!("=== {} (continued)\n", file.path)));
            }
            part.push_str(&row);
        }
    }
    parts.push(part);
    parts
}

/// A row of more than `longest` bytes comes in several pieces, all with its numbers.
fn numbered(row: &Row, longest: usize) -> Vec<String> {
    let [old, new] =
        [row.old, row.new].map(|line| line.map(|line| line.to_string()).unwrap_or_default());
    let (mut rest, mut pieces) = (row.text.as_str(), Vec::new());
    loop {
        let (piece, after) = rest
            .split_at(rest.ceil_char_boundary(longest.clamp(1, rest.len().max(1)).min(rest.len())));
        pieces.push(format!(
            "{old:>5} {new:>5} {}{piece}\n",
            if pieces.is_empty() { "" } else { "…" }
        ));
        rest = after;
        if rest.is_empty() {
            return pieces;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_loses_nothing_and_keeps_to_the_size() {
        let file = |path: &str, rows: usize, text: &str| FileChange {
            path: path.to_owned(),
            renamed_from: None,
            patch: Patch::read(&format!(
                "@@ -0,0 +1,{rows} @@\n{}",
                format!("+{text}\n").repeat(rows)
            )),
        };
        let parts =
            parts(&[file("a", 3, "x"), file("b", 90, "y"), file("c", 1, &"é".repeat(900))], 400);
        assert!(
            parts.iter().all(|part| part.len() <= 400 && part.starts_with("=== ")),
            "{parts:#?}"
        );
        assert_eq!(
            ["+x", "+y", "é"].map(|text| parts.concat().matches(text).count()),
            [3, 90, 900]
        );
        assert!(parts.concat().contains("   90 +y\n"));
    }
}
