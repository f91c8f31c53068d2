//! A block's text: for showing what changed, and for replaying a change on another base.

use crate::markdown;

/// One version of a block, as it is written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    /// What counts byte for byte: code, a manifest, a file's mode.
    pub(crate) exact: String,
    /// Markdown, whose wrapping does not count.
    pub(crate) prose: String,
}

impl Text {
    pub(crate) fn new(exact: String, prose: &str) -> Self {
        let prose = markdown::with_lf(prose);
        let (prose, gap) = markdown::without_gap(prose.into_owned());
        Self {
            exact,
            prose: if gap.is_empty() && (prose.is_empty() || prose.ends_with('\n')) {
                prose
            } else {
                prose + "\n"
            },
        }
    }

    /// Whether the change from `self` to `read`, merged cleanly into `new_base`, gives exactly `result`.
    pub fn replays(&self, read: &Self, new_base: &Self, result: &Self) -> bool {
        let merge = |[old, read, new]: [&str; 3]| diffy::merge(old, new, read).ok();
        let sides = [self, read, new_base];
        let wanted = markdown::canonical(&result.prose);
        // As written, lines are finer than paragraphs. Unwrapped, a re-wrap cannot conflict.
        let as_written = || {
            merge(sides.map(|side| &*side.prose))
                .is_some_and(|merged| markdown::canonical(&merged) == wanted)
        };
        let unwrapped = || {
            merge(sides.map(|side| markdown::canonical(&side.prose)).each_ref().map(String::as_str))
                .as_ref()
                == Some(&wanted)
        };
        merge(sides.map(|side| &*side.exact)).as_ref() == Some(&result.exact)
            && (as_written() || unwrapped())
    }

    /// The hunks of a unified diff from `self` to `later`.
    pub fn diff(&self, later: &Self) -> String {
        let [old, new] = [self, later].map(|text| [&*text.exact, &text.prose].concat());
        let patch =
            diffy::DiffOptions::new().set_context_len(2).create_patch(&old, &new).to_string();
        patch.split_inclusive('\n').skip_while(|line| !line.starts_with("@@")).collect()
    }
}
