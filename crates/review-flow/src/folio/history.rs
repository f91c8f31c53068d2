//! A folio's earlier versions, for verdicts that name one.

use std::cell::RefCell;
use std::sync::Arc;

use review_blocks::FolioReader;
use review_git::Repository;
use review_model::{Comment, Commit, CommitPrefix, History, Snapshot};

use crate::FlowError;
use crate::scope::folio_at;
use crate::workspace::to_commit;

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
        _: &Comment,
        at: Option<&CommitPrefix>,
        head: &Commit,
    ) -> Result<Option<Commit>, String> {
        match at {
            Some(at) if at.names(head) => Ok(Some(head.clone())),
            Some(at) => {
                match self.repository.find_commit(at.as_str()).map_err(|error| error.to_string())? {
                    Some(commit) => Ok(Some(to_commit(commit))),
                    None => Err(format!(
                        "`at: {at}` is not the head, and this clone does not have that commit"
                    )),
                }
            }
            None => Ok(None),
        }
    }

    fn snapshot(&self, commit: &Commit) -> Result<Arc<Snapshot>, String> {
        self.read(commit)
            .map(Arc::new)
            .map_err(|error| format!("{} cannot be read ({error})", commit.short()))
    }
}
