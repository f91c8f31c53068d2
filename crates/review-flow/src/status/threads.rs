//! Putting an inline thread on its block.

use review_blocks::label_of;
use review_model::{Blocks, History, Label, Thread};

use super::Versions;
use crate::workspace::{Version, to_commit};

impl Versions<'_> {
    /// By the commit that it was made at; failing that by its hunk's text; failing that on its file.
    pub(crate) fn place(&self, thread: &Thread) -> Label {
        let head = &self.loaded.head;
        let in_head = |line| block_at(&self.blocks_of(head, &thread.path), &thread.path, line);
        let current = thread.anchor.line.filter(|_| !thread.anchor.is_on_base);
        self.by_commit(thread)
            .or_else(|| in_head(Some(current.or_else(|| line_of_hunk(head, thread))?)))
            .or_else(|| in_head(None))
            .unwrap_or_else(|| label_of(&thread.path))
    }

    /// A block that is gone keeps the label that it had.
    fn by_commit(&self, thread: &Thread) -> Option<Label> {
        let mut then = self.version(thread.anchor.commit.as_ref()?).ok()?;
        if thread.anchor.is_on_base {
            then = self.lens.workspace.fork_point(&self.loaded.base, &then).ok()?;
        }
        let label = block_at(
            &self.blocks_of(&then, &thread.path),
            &thread.path,
            thread.anchor.original_line,
        )?;
        let trail = self.trail(&to_commit(then.commit_id()?))?;
        Some(trail.follow(&label).unwrap_or(&label).clone())
    }
}

/// The innermost block of the file at `path` that holds `line`, or else the block that stands for the file.
fn block_at(blocks: &Blocks, path: &str, line: Option<u32>) -> Option<Label> {
    let manifest = path.strip_suffix(".md").map(|stem| format!("{stem}.ts"));
    let own = || blocks.iter().filter(|(_, block)| block.file() == Some(path));
    let holds = |lines: &[u32; 2]| line.is_some_and(|line| (lines[0]..=lines[1]).contains(&line));
    let innermost = own()
        .filter_map(|(label, block)| Some((label, block.lines().filter(holds)?)))
        .max_by_key(|(_, lines)| lines[0]);
    let whole = || own().find(|(label, _)| !label.as_str().contains('#')).map(|(label, _)| label);
    let of_folio = || {
        blocks.iter().find(|(_, block)| block.file() == manifest.as_deref()).map(|(label, _)| label)
    };
    innermost.map(|(label, _)| label).or_else(whole).or_else(of_folio).cloned()
}

/// The line of `version` that has the last telling row of the hunk: one that the file has just once.
fn line_of_hunk(version: &Version, thread: &Thread) -> Option<u32> {
    const ROWS_TRIED: usize = 4;
    let bytes = version.tree.read(&thread.path).ok()??;
    let text = String::from_utf8_lossy(&bytes);
    let rows = thread
        .anchor
        .hunk
        .lines()
        .rev()
        .filter_map(|row| row.strip_prefix(['+', '-', ' ']))
        .map(str::trim);
    rows.filter(|row| !row.is_empty()).take(ROWS_TRIED).find_map(|row| {
        let mut found =
            text.lines().zip(1..).filter(|(line, _)| line.trim() == row).map(|(_, number)| number);
        found.next().filter(|_| found.next().is_none())
    })
}
