//! One of revpin's own parts: files to blocks, and two versions to a changeset.
//!
//! A [`Reader`] takes any repository: documents by section, source by symbol, folios by their own
//! labels, and every other file whole. A [`FolioReader`] takes one folio, exactly as the folio
//! platform does. Files are read as text; nothing is executed.

mod changes;
mod folio;
mod follow;
mod format;
mod label;
mod order;
mod part;
mod places;
mod reader;
mod splits;
mod text;

use std::collections::HashSet;
use std::fmt;

pub use folio::{Builders, Folio, FolioPlace, FolioReader};
pub use label::{label_of, path_of};
pub use reader::Reader;
use review_git::{File, GitError, Tree};
use review_model::{Blocks, Change, Hash, Label};
use sha2::{Digest, Sha256};
pub use splits::Splits;
pub use text::{Text, hunks};

/// How two versions differ.
#[derive(Debug, Default)]
pub struct Comparison {
    /// The blocks that differ.
    pub changes: Vec<Change>,
    /// How many were compared and are the same.
    pub unchanged: usize,
    /// The head's blocks that were read, changed or not.
    pub blocks: Blocks,
    /// Blocks, by their base labels, whose surroundings changed in a way that their hashes do not
    /// show, and that a verdict given in the base must therefore not outlive.
    pub unsettled: HashSet<Label>,
}

/// A file that was read, though perhaps not as its author meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    file: String,
    message: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.file, self.message)
    }
}

/// What `digest` makes of each of `files`, on all cores, unless one cannot be read.
fn read_each<'a, T: Send>(
    tree: &Tree,
    files: impl Iterator<Item = &'a File>,
    digest: impl Fn(&File, &[u8]) -> T + Sync,
) -> Result<Vec<T>, GitError> {
    let read = tree.read_each(&Vec::from_iter(files), |file, bytes| Ok(digest(file, bytes?)))?;
    read.into_iter().collect()
}

fn sha256(bytes: impl AsRef<[u8]>) -> Hash {
    Hash::of(bytes)
}

/// A hash of several things, none of which can pass for part of another.
///
/// It is the complement of a SHA-256, so that no file can be made whose bytes have this hash.
fn sha256_of_all(things: &[&[u8]]) -> Hash {
    let digest = things
        .iter()
        .fold(Sha256::new(), |digest, thing| digest.chain_update(Sha256::digest(thing)));
    Hash::from_digest(<[u8; 32]>::from(digest.finalize()).map(|byte| !byte))
}

/// How many lines `text` has. An empty file has one.
fn line_count(text: &[u8]) -> u32 {
    let breaks = memchr::memchr_iter(b'\n', text.strip_suffix(b"\n").unwrap_or(text)).count();
    u32::try_from(breaks + 1).unwrap_or(u32::MAX)
}
