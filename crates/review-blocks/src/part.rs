//! One file, split into the parts that become its blocks.

use review_git::{File, Mode};
use review_model::{Block, Hash, Label, Location};

use crate::label::{Fragments, label_of};
use crate::{Remark, Text, line_count, markdown, sha256, sha256_of_all};

/// A larger file is one block.
const LARGEST_SPLIT: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "source"), allow(dead_code))]
pub(crate) enum Kind {
    /// A file that is not split.
    File,
    /// What precedes a Markdown file's first heading.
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

    pub(crate) fn is_prose(self) -> bool {
        matches!(self, Self::Preamble | Self::Section)
    }

    /// Whether it stands for the file, and has the file's path as its label.
    pub(crate) fn is_file(self) -> bool {
        matches!(self, Self::File | Self::Preamble | Self::Rest)
    }
}

/// What a splitter finds. The first piece of a file stands for the file itself, even when it is empty.
#[derive(Clone, Debug)]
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
}

impl Piece {
    pub(crate) fn new(kind: Kind, lines: [u32; 2], text: String) -> Self {
        let (name, title, former, gap) = Default::default();
        Self {
            kind,
            name,
            has_id: false,
            title,
            parent: 0,
            lines,
            text,
            former,
            body: 0,
            gap,
            offset: 0,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) piece: Piece,
    pub(crate) label: Label,
    /// Of its content alone.
    pub(crate) content: Hash,
}

impl std::ops::Deref for Part {
    type Target = Piece;

    fn deref(&self) -> &Piece {
        &self.piece
    }
}

impl Part {
    /// Whether it is a file's own part, in a file that has nothing besides its sections or symbols.
    pub(crate) fn is_void(&self) -> bool {
        self.kind != Kind::File && self.kind.is_file() && self.text.is_empty()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Split {
    pub(crate) path: String,
    pub(crate) parts: Vec<Part>,
    mode: Mode,
    has_bom: bool,
    /// Why it is one block, though files of its kind are split.
    pub(crate) remark: Option<Remark>,
}

impl Split {
    pub(crate) fn of(file: &File, bytes: &[u8]) -> Self {
        let splitter = splitter_for(&file.path)
            .filter(|_| matches!(file.mode, Mode::Plain | Mode::Executable));
        let pieces = splitter.map(|splitter| {
            let text = as_text(bytes)?;
            splitter
                .split(text)
                .map(|pieces| (pieces, splitter.drops_bom() && text.starts_with('\u{feff}')))
        });
        match pieces {
            Some(Ok((pieces, has_bom))) => Self::labelled(file, pieces, has_bom),
            Some(Err(why)) => {
                let remark = Remark {
                    file: file.path.clone(),
                    message: format!("{why}, so it is one block"),
                };
                Self { remark: Some(remark), ..Self::whole(file, bytes) }
            }
            None => Self::whole(file, bytes),
        }
    }

    pub(crate) fn whole(file: &File, bytes: &[u8]) -> Self {
        let text = as_text(bytes).ok().filter(|text| !text.contains('\0'));
        let lines = [1, text.map_or(1, |text| line_count(text.as_bytes()))];
        let piece = Piece::new(Kind::File, lines, text.unwrap_or_default().to_owned());
        let part = Part { piece, label: label_of(file.path_bytes()), content: sha256(bytes) };
        Self {
            path: file.path.clone(),
            parts: vec![part],
            mode: file.mode,
            has_bom: false,
            remark: None,
        }
    }

    fn labelled(file: &File, pieces: Vec<Piece>, has_bom: bool) -> Self {
        let path = Label::spell(file.path_bytes());
        let mut fragments = Fragments::reserving(
            pieces.iter().filter(|piece| piece.has_id).map(|piece| &*piece.name),
        );
        let numbered = pieces[1..].iter().map(|piece| fragments.claim(&piece.name, piece.has_id));
        let labels =
            numbered.map(|fragment| format!("{path}#{}", Label::spell(fragment.as_bytes())));
        let labels: Vec<Label> = [path.clone()].into_iter().chain(labels).map(to_label).collect();
        let parts = pieces.into_iter().zip(labels).map(|(piece, label)| Part {
            content: sha256(&piece.text),
            piece,
            label,
        });
        Self {
            path: file.path.clone(),
            parts: parts.collect(),
            mode: file.mode,
            has_bom,
            remark: None,
        }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.parts[0].kind == Kind::File
    }

    /// What a file has besides its text, unless that is nothing.
    pub(crate) fn attributes(&self) -> Option<(Mode, bool)> {
        Some((self.mode, self.has_bom)).filter(|attributes| *attributes != (Mode::Plain, false))
    }

    /// The hash of a part with this `content`; for the file's own part, with the file's mode.
    fn hash(&self, part: &Part, content: &Hash) -> Hash {
        let mode = match self.mode {
            _ if !part.kind.is_file() => return content.clone(),
            Mode::Plain => return content.clone(),
            Mode::Executable => "executable",
            Mode::Link => "link",
            Mode::Submodule => "submodule",
        };
        sha256_of_all(&[mode.as_bytes(), content.as_str().as_bytes()])
    }

    pub(crate) fn pin(&self, part: &Part) -> Hash {
        self.pin_with(part, &part.content)
    }

    pub(crate) fn former_pin(&self, part: &Part) -> Option<Hash> {
        part.former.as_ref().map(|content| self.pin_with(part, content))
    }

    fn pin_with(&self, part: &Part, content: &Hash) -> Hash {
        let hash = self.hash(part, content);
        if self.has_bom && part.kind.is_file() {
            sha256_of_all(&[b"bom", hash.as_str().as_bytes()])
        } else {
            hash
        }
    }

    /// The label of what encloses a part. The file's own part encloses the outermost ones.
    pub(crate) fn section(&self, part: &Part) -> String {
        self.parts[part.parent].label.to_string()
    }

    pub(crate) fn block(&self, part: &Part) -> Block {
        let block = Block::new(self.hash(part, &part.content))
            .with_pin(self.pin(part))
            .with_former_pin(self.former_pin(part))
            .with_section(Some(self.section(part)));
        block.with_location(Location::new(&self.path, part.lines))
    }

    /// The text of each part, given the file's `bytes`. A file that is not text has none.
    pub(crate) fn texts(&self, bytes: &[u8]) -> Vec<(Label, Text)> {
        let Ok(source) = as_text(bytes) else { return Vec::new() };
        let source = markdown::with_lf(source.strip_prefix('\u{feff}').unwrap_or(source));
        let lines: Vec<&str> = source.split_inclusive('\n').collect();
        let text = |part: &Part| {
            let attributes = self.attributes().filter(|_| part.kind.is_file());
            let attributes = attributes
                .map(|(mode, has_bom)| {
                    let mode = format!("{mode:?}").to_lowercase();
                    format!(
                        "({mode} file{})\n",
                        if has_bom { ", with a byte-order mark" } else { "" }
                    )
                })
                .unwrap_or_default();
            match lines
                .get(part.lines[0] as usize - 1..part.lines[1] as usize)
                .filter(|_| !part.is_void())
            {
                Some(lines) if part.kind.is_prose() => Text::new(attributes, &lines.concat()),
                _ => Text::new(attributes + &part.text, ""),
            }
        };
        self.parts
            .iter()
            .filter(|part| part.content == sha256(&part.text))
            .map(|part| (part.label.clone(), text(part)))
            .collect()
    }

    /// Its blocks, in reading order.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = (Label, Block)> {
        let shown = self
            .parts
            .iter()
            .filter(|part| !part.is_void() || self.parts.len() == 1 || self.mode != Mode::Plain);
        shown.map(|part| (part.label.clone(), self.block(part)))
    }
}

fn to_label(text: String) -> Label {
    text.parse().expect("a path is not empty")
}

fn as_text(bytes: &[u8]) -> Result<&str, String> {
    if bytes.len() > LARGEST_SPLIT {
        return Err(format!("it is larger than {} MiB", LARGEST_SPLIT >> 20));
    }
    std::str::from_utf8(bytes).map_err(|_| "it is not UTF-8".to_owned())
}

#[derive(Clone, Copy)]
enum Splitter {
    Markdown,
    #[cfg(feature = "source")]
    Source(&'static crate::source::Language),
}

fn splitter_for(path: &str) -> Option<Splitter> {
    let extension = path.rsplit_once('.')?.1.to_ascii_lowercase();
    #[cfg(feature = "source")]
    if let Some(language) = crate::source::Language::of(&extension) {
        return Some(Splitter::Source(language));
    }
    markdown::EXTENSIONS.contains(&&*extension).then_some(Splitter::Markdown)
}

impl Splitter {
    fn split(self, text: &str) -> Result<Vec<Piece>, String> {
        match self {
            Self::Markdown => Ok(markdown::split(text)),
            #[cfg(feature = "source")]
            Self::Source(language) => crate::source::split(language, text),
        }
    }

    fn drops_bom(self) -> bool {
        matches!(self, Self::Markdown)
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
