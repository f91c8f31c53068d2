//! Blocks: the labelled, hashed parts of a repository.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{Hash, Label};

/// Where a block's text is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file's path, with forward slashes.
    pub file: String,
    /// The first and the last line, counted from 1.
    pub lines: [u32; 2],
}

impl Location {
    /// These `lines` of `file`.
    pub fn new(file: impl Into<String>, lines: [u32; 2]) -> Self {
        Self { file: file.into(), lines }
    }
}

/// One version of a block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", expecting = "a block, which is an object with a `hash`")]
pub struct Block {
    hash: Hash,
    /// The hash that a verdict is pinned to, where that covers more than `hash` does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pin: Option<Hash>,
    /// The pin that releases which read every line break as a space gave it, where that is another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    former_pin: Option<Hash>,
    /// The labels that it had before, oldest first.
    #[serde(default)]
    renamed_from: Vec<Label>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    section: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    /// The first and the last line in `file`, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lines: Option<[u32; 2]>,
}

impl Block {
    /// A block whose content has this hash.
    pub fn new(hash: Hash) -> Self {
        let (pin, former_pin, renamed_from, section, file, lines) = Default::default();
        Self { hash, pin, former_pin, renamed_from, section, file, lines }
    }

    /// Gives a hash for verdicts that covers more than the block's own.
    #[must_use]
    pub fn with_pin(self, pin: Hash) -> Self {
        Self { pin: Some(pin).filter(|pin| *pin != self.hash), ..self }
    }

    /// Gives the pin that it had in releases which read every line break as a space, if that is another.
    #[must_use]
    pub fn with_former_pin(self, former_pin: Option<Hash>) -> Self {
        Self { former_pin, ..self }
    }

    /// Gives the labels that it had before, oldest first.
    #[must_use]
    pub fn with_renamed_from(self, renamed_from: Vec<Label>) -> Self {
        Self { renamed_from, ..self }
    }

    /// Gives the section that holds it.
    #[must_use]
    pub fn with_section(self, section: Option<String>) -> Self {
        Self { section, ..self }
    }

    /// Gives its place in the repository.
    #[must_use]
    pub fn with_location(self, location: Location) -> Self {
        Self { file: Some(location.file), lines: Some(location.lines), ..self }
    }

    /// The hash of its content.
    pub fn hash(&self) -> &Hash {
        &self.hash
    }

    /// The hash that a verdict on it is pinned to.
    pub fn pin(&self) -> &Hash {
        self.pin.as_ref().unwrap_or(&self.hash)
    }

    /// The pin that it had in releases which read every line break as a space, if that is another.
    pub fn former_pin(&self) -> Option<&Hash> {
        self.former_pin.as_ref()
    }

    /// The labels that it had before, oldest first.
    pub fn renamed_from(&self) -> &[Label] {
        &self.renamed_from
    }

    /// The section that holds it.
    pub fn section(&self) -> Option<&str> {
        self.section.as_deref()
    }

    /// The file that holds it.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Its first and last line, counted from 1.
    pub fn lines(&self) -> Option<[u32; 2]> {
        self.lines
    }
}

/// The blocks of one version, by label, in the order in which they were found: `blocks.json`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Blocks(IndexMap<Label, Block>);

impl Blocks {
    /// The block with this label.
    pub fn get(&self, label: &str) -> Option<&Block> {
        self.0.get(label)
    }

    /// Every block, with its label.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Label, &Block)> {
        self.0.iter()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl IntoIterator for Blocks {
    type Item = (Label, Block);
    type IntoIter = std::vec::IntoIter<(Label, Block)>;

    fn into_iter(self) -> Self::IntoIter {
        Vec::from_iter(self.0).into_iter()
    }
}

/// Where a label repeats, the later block is kept.
impl FromIterator<(Label, Block)> for Blocks {
    fn from_iter<I: IntoIterator<Item = (Label, Block)>>(blocks: I) -> Self {
        Self(blocks.into_iter().collect())
    }
}
