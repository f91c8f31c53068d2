//! A block's text: for showing what changed, and for replaying a change on another base.

use crate::markdown;

/// One version of a block, as it is written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    /// What counts byte for byte: code, a manifest, a file's mode.
    exact: String,
    /// Markdown, whose wrapping does not count.
    prose: String,
}

impl Text {
    pub(crate) fn new(exact: String, prose: &str) -> Self {
        Self { exact, prose: prose.to_owned() }
    }

    /// What counts byte for byte: code, or a folio block's manifest without its names.
    pub fn code(&self) -> &str {
        &self.exact
    }

    /// Its Markdown.
    pub fn prose(&self) -> &str {
        &self.prose
    }

    /// Its Markdown with LF line endings, and one after the last line.
    pub fn prose_lines(&self) -> String {
        let (prose, gap) = markdown::without_gap(markdown::with_lf(&self.prose).into_owned());
        if gap.is_empty() && (prose.is_empty() || prose.ends_with('\n')) {
            prose
        } else {
            prose + "\n"
        }
    }

    /// Whether the change from `self` to `read`, merged cleanly into `new_base`, gives exactly `result`.
    pub fn replays(&self, read: &Self, new_base: &Self, result: &Self) -> bool {
        let merge = |[old, read, new]: [&str; 3]| diffy::merge(old, new, read).ok();
        let sides = [self, read, new_base];
        let (prose, wanted) =
            (sides.map(Self::prose_lines), markdown::canonical(&result.prose_lines()));
        // As written, lines are finer than paragraphs. Unwrapped, a re-wrap cannot conflict.
        let as_written = || {
            merge(prose.each_ref().map(String::as_str))
                .is_some_and(|merged| markdown::canonical(&merged) == wanted)
        };
        let unwrapped = || {
            merge(
                prose
                    .each_ref()
                    .map(|side| markdown::canonical(side))
                    .each_ref()
                    .map(String::as_str),
            )
            .as_ref()
                == Some(&wanted)
        };
        merge(sides.map(|side| &*side.exact)).as_ref() == Some(&result.exact)
            && (as_written() || unwrapped())
    }

    /// The hunks of a unified diff from `self` to `later`.
    pub fn diff(&self, later: &Self) -> String {
        let [old, new] = [self, later].map(|text| [&*text.exact, &text.prose_lines()].concat());
        let patch =
            diffy::DiffOptions::new().set_context_len(2).create_patch(&old, &new).to_string();
        patch.split_inclusive('\n').skip_while(|line| !line.starts_with("@@")).collect()
    }
}
