//! One file, split into the parts that become its blocks.

use std::collections::HashSet;

use review_git::{File, Mode};
use review_model::{Block, Hash, Label, Location};

use crate::format::piece::{Kind, Piece, with_lf, without_gap};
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
    pub(crate) terms: std::sync::OnceLock<crate::follow::Terms>,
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
    has_repeated_names: bool,
    /// The hash of all its bytes, unless it is Markdown, which was never taken whole for its content's sake.
    whole: Option<Hash>,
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
        if matches!(&pieces[..], [only] if only.was_own) {
            return Ok(Self::whole(file, bytes));
        }
        let has_bom = text.starts_with('\u{feff}') && pieces[0].kind.is_prose();
        let whole = (pieces[0].was_own || !pieces[0].kind.is_prose()).then(|| sha256(bytes));
        Ok(Self { format: Some(format), has_bom, whole, ..Self::new(file, labelled(file, pieces)) })
    }

    pub(crate) fn whole(file: &File, bytes: &[u8]) -> Self {
        let text = as_text(bytes).ok().filter(|text| !text.contains('\0'));
        let lines = [1, text.map_or(1, |text| line_count(text.as_bytes()))];
        let piece = Piece::new(Kind::File, lines, text.unwrap_or_default().to_owned());
        let part = Part {
            piece,
            label: label_of(file.path_bytes()),
            content: sha256(bytes),
            terms: Default::default(),
        };
        Self::new(file, vec![part])
    }

    fn new(file: &File, parts: Vec<Part>) -> Self {
        let (path, mode) = (file.path.clone(), file.mode);
        let mut names = HashSet::new();
        let has_repeated_names = !parts[1..].iter().all(|part| names.insert(&part.name));
        let (format, has_bom, whole, remark) = Default::default();
        Self { path, parts, format, mode, has_bom, has_repeated_names, whole, remark }
    }

    /// Whether its sections or symbols have the names of `other`'s, each once and in the same order, as after most edits.
    pub(crate) fn has_names_of(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.parts[1..].iter().map(|part| &part.name));
        !self.has_repeated_names && ours.eq(theirs)
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.parts[0].kind == Kind::File
    }

    /// The label that is its bare path.
    pub(crate) fn label(&self) -> Label {
        let own = &self.parts[0].label;
        if self.has_wider_label() {
            own.path().parse().expect("a path is not empty")
        } else {
            own.clone()
        }
    }

    /// Whether that label names more than its own part, as it did before those others were split off.
    pub(crate) fn has_wider_label(&self) -> bool {
        self.parts[0].label.fragment().is_some()
    }

    /// The pin that the first splitter gave that label, if it gave one. With `as_whole`, had it failed to parse the file.
    pub(crate) fn first_pin(&self, as_whole: bool) -> Option<Hash> {
        let own = &self.parts[0];
        let whole = self.whole.as_ref().filter(|_| as_whole || own.was_own);
        match whole.or(own.own_before.as_ref()) {
            Some(content) => Some(self.hash(own, content)),
            None => (!own.is_void()).then(|| self.pin(own)),
        }
    }

    /// The block that its bare path names, where that is none of its parts.
    pub(crate) fn wider_block(&self) -> Option<(Label, Block)> {
        let pin = self.first_pin(false).filter(|_| self.has_wider_label())?;
        let last = self.parts.iter().map(|part| part.lines[1]).max()?;
        Some((self.label(), Block::new(pin).with_location(Location::new(&self.path, [1, last]))))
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
                Some(lines) if self.format.is_some_and(Format::is_rendered) => {
                    Text::new(attributes, lines.concat(), self.format)
                }
                Some(lines) => Text::new(
                    attributes + &without_gap(lines.concat()).0 + "\n",
                    String::new(),
                    None,
                ),
                None => Text::new(attributes + &part.text, String::new(), None),
            }
        };
        // A part comes after the one that encloses it, so the innermost has the last word on a line.
        let mut owners = vec![0; lines.len()];
        let span = |part: &Part| {
            (part.lines[0] as usize).saturating_sub(1)..lines.len().min(part.lines[1] as usize)
        };
        for (index, part) in self.parts.iter().enumerate() {
            owners.get_mut(span(part)).unwrap_or_default().fill(index);
        }
        let numbered = |(index, part): (usize, &Part)| {
            let own = span(part).zip(part.lines[0]..).filter(|&(at, _)| owners[at] == index);
            (part.label.clone(), text(part).numbered(own.map(|(at, number)| (number, lines[at]))))
        };
        let parts = self.parts.iter().enumerate();
        parts.filter(|(_, part)| part.content == sha256(&part.text)).map(numbered).collect()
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
    let has_wider_label = pieces[1..].iter().any(|piece| piece.was_own);
    let own = has_wider_label.then(|| fragments.claim(Label::REST, true));
    // Names that the first splitter gave out keep their meaning, so they are claimed first.
    let mut order = Vec::from_iter(1..pieces.len());
    order.sort_by_key(|&index| pieces[index].was_own);
    let mut names = vec![own; pieces.len()];
    for index in order {
        names[index] = Some(fragments.claim(&pieces[index].name, pieces[index].has_id));
    }
    let labels = names.into_iter().map(|name| {
        let label =
            name.map_or(path.clone(), |name| format!("{path}#{}", Label::spell(name.as_bytes())));
        label.parse().expect("a path is not empty")
    });
    let labels: Vec<Label> = labels.collect();
    let part = |(piece, label): (Piece, _)| Part {
        content: sha256(&piece.text),
        piece,
        label,
        terms: Default::default(),
    };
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
