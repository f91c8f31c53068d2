//! What a format makes of a file, and what helps it to.

use std::borrow::Cow;

use review_model::Hash;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "source"), allow(dead_code))]
pub(crate) enum Kind {
    /// A file that is not split.
    #[default]
    File,
    /// What precedes a document's first heading.
    Preamble,
    Section,
    /// What a source file holds besides its symbols.
    Rest,
    Function,
    Method,
    Type,
}

impl Kind {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Preamble => "preamble",
            Self::Section => "section",
            Self::Rest => "rest",
            Self::Function => "function",
            Self::Method => "method",
            Self::Type => "type",
        }
    }

    /// Prose is shown as written, means the same wherever it stands, and holds no byte-order mark.
    pub(crate) fn is_prose(self) -> bool {
        matches!(self, Self::Preamble | Self::Section)
    }

    /// Whether it stands for the file, and holds what no other does.
    pub(crate) fn is_file(self) -> bool {
        matches!(self, Self::File | Self::Preamble | Self::Rest)
    }
}

/// What a format finds. The first piece of a file stands for the file itself, even when it is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Piece {
    pub(crate) kind: Kind,
    /// Its slug or its qualified name, before any numbering.
    pub(crate) name: String,
    /// Whether the author chose `name` as a lasting id.
    pub(crate) has_id: bool,
    /// Its heading, or its own name.
    pub(crate) title: String,
    /// The piece that encloses it, which comes earlier.
    pub(crate) parent: usize,
    pub(crate) lines: [u32; 2],
    /// What is hashed. It leaves out the pieces inside this one.
    pub(crate) text: String,
    /// The hash of its content with every line break read as a space, where that is other text.
    pub(crate) former: Option<Hash>,
    /// Where in `text` the heading ends.
    pub(crate) body: usize,
    /// The blank lines that part it from its neighbour. They are not hashed, so that a new
    /// neighbour does not change it, but they are compared.
    pub(crate) gap: String,
    /// How much of its parent's text precedes it.
    pub(crate) offset: usize,
    /// Whether it is a section with code that is run, so that its place matters.
    pub(crate) runs: bool,
    /// Whether the first splitter left it in the block that has the file's path for a label.
    pub(crate) was_own: bool,
    /// For the file's own piece: the hash of that block's content, unless that was the whole file.
    pub(crate) own_before: Option<Hash>,
}

impl Piece {
    pub(crate) fn new(kind: Kind, lines: [u32; 2], text: String) -> Self {
        Self { kind, lines, text, ..Self::default() }
    }
}

/// Turns byte offsets into line numbers.
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub(crate) fn of(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    /// The first and the last line of `range`.
    pub(crate) fn spanned_by(&self, range: &std::ops::Range<usize>) -> [u32; 2] {
        let line = |at: usize| {
            u32::try_from(self.0.partition_point(|&end| end < at) + 1).unwrap_or(u32::MAX)
        };
        [line(range.start), line(range.end.saturating_sub(1).max(range.start))]
    }

    /// Where the line that holds `at` starts.
    pub(crate) fn start_of(&self, at: usize) -> usize {
        self.0[..self.0.partition_point(|&end| end < at)].last().map_or(0, |end| end + 1)
    }
}

pub(crate) fn with_lf(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// Takes off the last line's end and the one blank line that usually follows a section.
pub(crate) fn without_gap(mut text: String) -> (String, String) {
    let kept = text.trim_end_matches('\n').len();
    let gap = if kept > 0 && text.len() - kept <= 2 { text.split_off(kept) } else { String::new() };
    (text, gap)
}
