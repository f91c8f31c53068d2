//! One of revpin's own parts: files to blocks, and two versions to a changeset.
//!
//! Files are read as text. Nothing is executed.

mod folio;
mod order;

use std::fmt;

pub use folio::{Builders, Folio, FolioReader};
use review_model::{Change, Hash};
use sha2::{Digest, Sha256};

/// How two versions differ.
#[derive(Debug, Default)]
pub struct Comparison {
    /// The blocks that differ.
    pub changes: Vec<Change>,
    /// How many were compared and are the same.
    pub unchanged: usize,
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

fn sha256(bytes: impl AsRef<[u8]>) -> Hash {
    Hash::from_digest(Sha256::digest(bytes).into())
}

/// How many lines `text` has. An empty file has one.
fn line_count(text: &[u8]) -> u32 {
    let breaks = memchr::memchr_iter(b'\n', text.strip_suffix(b"\n").unwrap_or(text)).count();
    u32::try_from(breaks + 1).unwrap_or(u32::MAX)
}
