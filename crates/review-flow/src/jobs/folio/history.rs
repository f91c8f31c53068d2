//! A folio's earlier versions, for verdicts that name one.

use std::cell::RefCell;
use std::sync::Arc;

use review_blocks::FolioReader;
use review_git::Repository;
use review_model::{Comment, Commit, CommitPrefix, Commits, History, Snapshot, Statement};

use crate::FlowError;
use crate::reading::scope::folio_at;
use crate::reading::workspace::{reaches, to_commit};

/// The commits that a clone has.
pub(super) struct FolioHistory {
    pub(super) repository: Repository,
    /// The folio's directory in it.
    pub(super) root: String,
    pub(super) reader: RefCell<FolioReader>,
}

impl FolioHistory {
    fn read(&self, commit: &Commit) -> Result<Snapshot, FlowError> {
        let tree = self.repository.tree(self.repository.resolve(commit.as_str())?)?;
        let folio = self.reader.borrow_mut().read(&folio_at(&tree, &self.root)?)?;
        Ok(Snapshot::new(
            commit.clone(),
            folio.map(|folio| folio.blocks()).transpose()?.unwrap_or_default(),
        ))
    }
}

impl History for FolioHistory {
    fn commit_read(
        &self,
        comment: &Comment,
        at: Option<&CommitPrefix>,
        head: &Commit,
    ) -> Result<Option<Commit>, String> {
        Statement::Tag(comment, at).commit_read(head, None, self)
    }

    fn snapshot(&self, commit: &Commit) -> Result<Arc<Snapshot>, String> {
        self.read(commit)
            .map(Arc::new)
            .map_err(|error| format!("{} cannot be read ({error})", commit.short()))
    }
}

impl Commits for FolioHistory {
    fn find(&self, at: &str) -> Result<Commit, String> {
        let found = self.repository.find_commit(at).map_err(|error| error.to_string())?;
        let missing =
            || format!("`at: {at}` is not the head, and this clone does not have that commit");
        found.map(to_commit).ok_or_else(missing)
    }

    fn reaches(&self, tip: &Commit, commit: &Commit) -> bool {
        reaches(&self.repository, tip, commit)
    }
}
