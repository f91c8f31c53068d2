//! Code for a prompt: numbered, with the change marked in it, and no line twice.

use std::collections::{BTreeSet, HashMap};

use review_flow::Code;
use review_triage::{Patch, cut};

use crate::RespondError;

const LONGEST_LINE: usize = 400;
const GAP: &str = "…\n";

/// A file of the head, and what the change did to it.
#[derive(Default)]
struct File {
    lines: Vec<String>,
    added: BTreeSet<u32>,
    /// The removed lines, by the line of the head that follows them.
    removed: HashMap<u32, Vec<String>>,
}

/// The files that have been read, for all the prompts of a run.
pub(super) struct Files<'a> {
    code: &'a Code,
    read: HashMap<String, File>,
    /// The lines that the prompt in hand has.
    shown: HashMap<String, BTreeSet<u32>>,
}

impl<'a> Files<'a> {
    pub(super) fn of(code: &'a Code) -> Self {
        Self { code, read: HashMap::new(), shown: HashMap::new() }
    }

    pub(super) fn start_prompt(&mut self) {
        self.shown.clear();
    }

    pub(super) fn has_shown(&self, path: &str, line: u32) -> bool {
        self.shown.get(path).is_some_and(|lines| lines.contains(&line))
    }

    /// Its lines.
    pub(super) fn lines(&mut self, path: &str) -> Result<&[String], RespondError> {
        if !self.read.contains_key(path) {
            self.read.insert(path.to_owned(), File::read(self.code, path)?);
        }
        Ok(&self.read[path].lines)
    }

    /// Each line that the change added, or that follows what it removed.
    pub(super) fn changed(&mut self, path: &str) -> Result<BTreeSet<u32>, RespondError> {
        self.lines(path)?;
        let file = &self.read[path];
        Ok(file.added.iter().chain(file.removed.keys()).copied().collect())
    }

    /// Those of `wanted` that have not been shown, as far as there is `room`, which is in bytes.
    pub(super) fn show(
        &mut self,
        path: &str,
        wanted: impl IntoIterator<Item = u32>,
        room: &mut usize,
    ) -> Result<String, RespondError> {
        self.lines(path)?;
        let (file, shown) = (&self.read[path], self.shown.entry(path.to_owned()).or_default());
        let (mut text, mut last) = (String::new(), None);
        for number in BTreeSet::from_iter(wanted) {
            let rows = file.rows_at(number);
            if rows.is_empty() || shown.contains(&number) {
                continue;
            }
            if last.is_some_and(|last| last + 1 != number) || *room == 0 {
                text.push_str(GAP);
            }
            if *room == 0 {
                break;
            }
            text += &cut(&rows, (*room).max(2 * LONGEST_LINE), GAP);
            *room = room.saturating_sub(rows.len());
            last = Some(number);
            shown.insert(number);
        }
        Ok(if last.is_some() { format!("--- {path}\n{text}") } else { String::new() })
    }
}

impl File {
    fn read(code: &Code, path: &str) -> Result<Self, RespondError> {
        let bytes = code.tree().read(path).ok().flatten().unwrap_or_default();
        let lines = String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect();
        let ([base, head], mut file) = (code.span()?, Self { lines, ..Self::default() });
        for diff in code.repository()?.diff(Some(base), head, &[path.to_owned()], 1)? {
            let mut next = 1;
            for row in Patch::read(&diff.hunks).rows() {
                next = row.new.map_or(next, |number| number + 1);
                match (row.old, row.new) {
                    (None, Some(number)) => _ = file.added.insert(number),
                    (Some(_), None) => file.removed.entry(next).or_default().push(row.text.clone()),
                    _ => {}
                }
            }
        }
        Ok(file)
    }

    fn rows_at(&self, number: u32) -> String {
        let removed = self.removed.get(&number).into_iter().flatten().cloned();
        let mark = if self.added.contains(&number) { "+" } else { "" };
        let own = (number as usize).checked_sub(1).and_then(|index| self.lines.get(index));
        let rows = removed.chain(own.map(|line| format!("{mark}[L{number}] {line}")));
        rows.map(|row| cut(&row, LONGEST_LINE, "…") + "\n").collect()
    }
}

/// The lines from `first` to `last`, and `more` on either side.
pub(super) fn around([first, last]: [u32; 2], more: u32) -> std::ops::RangeInclusive<u32> {
    first.saturating_sub(more)..=last.saturating_add(more)
}
