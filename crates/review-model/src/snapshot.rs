//! What a reviewer could see at one commit.

use crate::{Blocks, Commit, CommitPrefix};

/// The blocks of one commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    commit: Commit,
    blocks: Blocks,
}

impl Snapshot {
    /// `blocks`, as they are at `commit`.
    pub fn new(commit: Commit, blocks: Blocks) -> Self {
        Self { commit, blocks }
    }

    /// The commit.
    pub fn commit(&self) -> &Commit {
        &self.commit
    }

    /// Its blocks.
    pub fn blocks(&self) -> &Blocks {
        &self.blocks
    }
}

/// Looks up the earlier commits that verdicts name with `at:`.
pub trait History {
    /// The blocks at `commit`. It is asked once for each, and only for verdicts not yet recorded.
    ///
    /// # Errors
    ///
    /// A clause for the reviewer that says why not, such as "this clone does not have it".
    fn snapshot(&self, commit: &CommitPrefix) -> Result<Snapshot, String>;
}
