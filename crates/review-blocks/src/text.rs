//! A block's text: for showing what changed, and for replaying a change on another base.

use std::collections::HashMap;

use crate::format::Format;
use crate::format::markdown::front_matter_length;
use crate::format::piece::{with_lf, without_gap};

/// One version of a block, as it is written.
#[derive(Clone, Debug, Default)]
pub struct Text {
    /// What counts byte for byte: code, a manifest, a file's mode.
    exact: String,
    /// Markup, in which not everything counts.
    prose: String,
    /// That of the prose, which says what does.
    format: Option<&'static dyn Format>,
    line_numbers: Vec<u32>,
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        (&self.exact, &self.prose) == (&other.exact, &other.prose)
    }
}

impl Eq for Text {}

impl Text {
    pub(crate) fn new(exact: String, prose: String, format: Option<&'static dyn Format>) -> Self {
        Self { exact, prose, format, line_numbers: Vec::new() }
    }

    /// Finds its lines among `in_file`: the numbered lines that may be its own, in order.
    pub(crate) fn numbered<'a>(mut self, in_file: impl Iterator<Item = (u32, &'a str)>) -> Self {
        let mut in_file = in_file.map(|(number, line)| (number, line.trim_end())).peekable();
        let number = |line: &str| {
            let line = line.trim_end();
            // The blank lines around a block inside this one belong to neither.
            while in_file.next_if(|(_, own)| own.is_empty() && !line.is_empty()).is_some() {}
            in_file.next_if(|(_, own)| *own == line).map_or(0, |(number, _)| number)
        };
        let text = if self.prose.is_empty() { &self.exact } else { &self.prose };
        self.line_numbers = text.lines().map(number).collect();
        self
    }

    /// For each line of its prose, or else of its code, the number that it has in its file. It is 0,
    /// or missing, where that is not known.
    pub fn line_numbers(&self) -> &[u32] {
        &self.line_numbers
    }

    /// Its prose in two parts, of which the first may be empty.
    pub fn front_matter_and_body(&self) -> (&str, &str) {
        let prose = self.prose.trim_start_matches('\u{feff}');
        prose.split_at(front_matter_length(prose))
    }

    /// What counts byte for byte: code, or a folio block's manifest without its names.
    pub fn code(&self) -> &str {
        &self.exact
    }

    /// Its prose.
    pub fn prose(&self) -> &str {
        &self.prose
    }

    /// Its prose with LF line endings, and one after the last line.
    pub fn prose_lines(&self) -> String {
        let (prose, gap) = without_gap(with_lf(&self.prose).into_owned());
        if gap.is_empty() && (prose.is_empty() || prose.ends_with('\n')) {
            prose
        } else {
            prose + "\n"
        }
    }

    /// Whether the change from `self` to `read`, merged cleanly into `new_base`, gives exactly `result`.
    /// It does not if the merge would take too long.
    pub fn replays(&self, read: &Self, new_base: &Self, result: &Self) -> bool {
        let sides = [self, read, new_base];
        let format = [result].iter().chain(&sides).find_map(|text| text.format);
        let canonical = |prose: String| format.map(|it| it.canonical(&prose)).unwrap_or(prose);
        let wanted = Some(canonical(result.prose_lines()));
        // As written, lines are finer than paragraphs. Unwrapped, a re-wrap cannot conflict.
        let as_written = || merge(sides.map(Self::prose_lines)).map(canonical) == wanted;
        let unwrapped = || merge(sides.map(Self::prose_lines).map(canonical)) == wanted;
        merge(sides.map(|side| side.exact.clone())).as_ref() == Some(&result.exact)
            && (as_written() || unwrapped())
    }

    /// Whether `now` undoes something that the base did, from `self` to `new_base`, in a way that a
    /// diff from `read` to `now` would not show.
    pub fn is_undone_unseen(&self, new_base: &Self, read: &Self, now: &Self) -> bool {
        let mut counts: HashMap<&str, [usize; 4]> = HashMap::new();
        for (index, text) in [self, new_base, read, now].into_iter().enumerate() {
            for line in text.exact.lines().chain(text.prose.lines()).filter(|it| !it.is_empty()) {
                counts.entry(line).or_default()[index] += 1;
            }
        }
        counts.values().any(|[old, new, read, now]| old != new && read == now && now != new)
    }

    /// The hunks of a unified diff from `self` to `later`.
    pub fn diff(&self, later: &Self) -> String {
        let [old, new] = [self, later].map(|text| [&*text.exact, &text.prose_lines()].concat());
        hunks(&old, &new)
    }
}

/// The hunks of a unified diff. As in git, the search for the shortest one is bounded.
pub fn hunks(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(lines);
    let diff = similar::TextDiff::configure().newline_terminated(true).diff_slices(&old, &new);
    diff.unified_diff().context_radius(2).to_string()
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// The clean merge of two edits of `old`.
fn merge([old, one, other]: [String; 3]) -> Option<String> {
    /// Merging takes time with the square of the lines that differ.
    const MOST_EDITS: usize = 5_000;
    let is_near = |new: &str| {
        let edits =
            similar::capture_diff_slices(similar::Algorithm::Myers, &lines(&old), &lines(new));
        let edits = edits.iter().filter(|edit| edit.tag() != similar::DiffTag::Equal);
        edits.map(|edit| edit.old_range().len() + edit.new_range().len()).sum::<usize>()
            <= MOST_EDITS
    };
    match () {
        () if one == old || one == other => Some(other),
        () if other == old => Some(one),
        () => (is_near(&one) && is_near(&other)).then(|| diffy::merge(&old, &other, &one).ok())?,
    }
}
