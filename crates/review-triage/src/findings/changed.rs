//! Whether a finding is about what a patch changes.

use crate::{Finding, Patch, Row};

impl Patch {
    /// Whether it adds one of the lines of `finding`, or on the old side removes one.
    ///
    /// A finding on a whole file is about the change only if the whole file is new.
    pub fn changes(&self, finding: &Finding) -> bool {
        if finding.line.is_none() {
            return self.rows().first().is_some_and(|header| header.text.starts_with("@@ -0,0 "));
        }
        let is_on = |row: &Row| row.line(finding.side).is_some_and(|line| finding.is_on([line; 2]));
        self.rows().iter().any(|row| row.is_changed() && is_on(row))
    }

    /// Whether `finding` is on what has become of the old file's `lines`: on one that is left, or on what replaces one.
    pub fn turns_into(&self, [first, last]: [u32; 2], finding: &Finding) -> bool {
        let is_own = |row: &Row| row.old.is_some_and(|line| (first..=last).contains(&line));
        let is_on = |row: &Row| row.new.is_some_and(|line| finding.is_on([line; 2]));
        let mut edits = self.rows().split(|row| !row.is_changed() && !row.text.starts_with('\\'));
        let mut left = (first..=last).filter_map(|line| self.follow([line; 2]));
        edits.any(|edit| edit.iter().any(is_own) && edit.iter().any(is_on))
            || left.any(|line| finding.is_on(line))
    }
}
