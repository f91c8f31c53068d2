//! One file, split into the parts that become its blocks.

use review_git::{File, Mode};
use review_model::{Block, Hash, Label, Location};

use crate::format::piece::{Kind, Piece, with_lf};
use crate::format::{self, Format};
use crate::label::{Fragments, label_of};
use crate::{Remark, Text, line_count, sha256, sha256_of_all};

/// A larger file is one block.
const LARGEST_SPLIT: usize = 8 << 20;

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
    /// What split it.
    format: Option<&'static dyn Format>,
    mode: Mode,
    has_bom: bool,
    /// Why it is one block, though files of its kind are split.
    pub(crate) remark: Option<Remark>,
}

impl Split {
    pub(crate) fn of(file: &File, bytes: &[u8]) -> Self {
        let is_regular = matches!(file.mode, Mode::Plain | Mode::Executable);
        let Some(format) = format::of(&file.path).filter(|_| is_regular) else {
            return Self::whole(file, bytes);
        };
        Self::by(format, file, bytes).unwrap_or_else(|why| {
            let message = format!("{why}, so it is one block");
            let remark = Some(Remark { file: file.path.clone(), message });
            Self { remark, ..Self::whole(file, bytes) }
        })
    }

    fn by(format: &'static dyn Format, file: &File, bytes: &[u8]) -> Result<Self, String> {
        let text = as_text(bytes)?;
        let pieces = format.split(&file.path, text)?;
        let has_bom = text.starts_with('\u{feff}') && pieces[0].kind.is_prose();
        Ok(Self { format: Some(format), has_bom, ..Self::new(file, labelled(file, pieces)) })
    }

    pub(crate) fn whole(file: &File, bytes: &[u8]) -> Self {
        let text = as_text(bytes).ok().filter(|text| !text.contains('\0'));
        let lines = [1, text.map_or(1, |text| line_count(text.as_bytes()))];
        let piece = Piece::new(Kind::File, lines, text.unwrap_or_default().to_owned());
        let part = Part { piece, label: label_of(file.path_bytes()), content: sha256(bytes) };
        Self::new(file, vec![part])
    }

    fn new(file: &File, parts: Vec<Part>) -> Self {
        let (path, mode) = (file.path.clone(), file.mode);
        Self { path, parts, format: None, mode, has_bom: false, remark: None }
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
        let source = with_lf(source.strip_prefix('\u{feff}').unwrap_or(source));
        let lines: Vec<&str> = source.split_inclusive('\n').collect();
        let text = |part: &Part| {
            let attributes = self.attributes().filter(|_| part.kind.is_file());
            let attributes = attributes.map(describe).unwrap_or_default();
            let written = lines.get(part.lines[0] as usize - 1..part.lines[1] as usize);
            match written.filter(|_| part.kind.is_prose() && !part.is_void()) {
                Some(lines) => Text::new(attributes, lines.concat(), self.format),
                None => Text::new(attributes + &part.text, String::new(), None),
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

fn labelled(file: &File, pieces: Vec<Piece>) -> Vec<Part> {
    let path = Label::spell(file.path_bytes());
    let mut fragments =
        Fragments::reserving(pieces.iter().filter(|piece| piece.has_id).map(|piece| &*piece.name));
    let numbered = pieces[1..].iter().map(|piece| fragments.claim(&piece.name, piece.has_id));
    let labels = numbered.map(|fragment| format!("{path}#{}", Label::spell(fragment.as_bytes())));
    let to_label = |text: String| text.parse().expect("a path is not empty");
    let labels: Vec<Label> = [path.clone()].into_iter().chain(labels).map(to_label).collect();
    let part = |(piece, label): (Piece, _)| Part { content: sha256(&piece.text), piece, label };
    pieces.into_iter().zip(labels).map(part).collect()
}

fn describe((mode, has_bom): (Mode, bool)) -> String {
    let bom = if has_bom { ", with a byte-order mark" } else { "" };
    format!("({mode:?} file{bom})\n").to_lowercase()
}

fn as_text(bytes: &[u8]) -> Result<&str, String> {
    if bytes.len() > LARGEST_SPLIT {
        return Err(format!("it is larger than {} MiB", LARGEST_SPLIT >> 20));
    }
    std::str::from_utf8(bytes).map_err(|_| "it is not UTF-8".to_owned())
}
