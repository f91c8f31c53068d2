//! The blocks of a version, and the changes between two.

use std::cell::RefCell;
use std::path::PathBuf;

use review_blocks::{Builders, Folio, FolioReader};
use review_git::{Repository, Tree};
use review_kg::Declaration;
use review_model::{Blocks, Changeset, CommitPrefix, History, Snapshot};

use crate::workspace::{Version, to_commit};
use crate::{FlowError, Warnings, Workspace};

/// Which files are read as blocks.
#[derive(Clone, Debug)]
pub struct Scope {
    /// The folio's directory.
    pub folio: PathBuf,
    /// Builders besides the usual ones.
    pub builders: Vec<String>,
}

/// Lists the blocks of one version.
pub struct BlocksJob {
    /// What to read.
    pub scope: Scope,
    /// A revision, a directory or [`WORKTREE`](crate::WORKTREE).
    pub version: String,
}

/// Lists the blocks that differ between two versions.
pub struct ChangesJob {
    /// What to read.
    pub scope: Scope,
    /// The earlier version.
    pub base: String,
    /// The later version.
    pub head: String,
}

impl BlocksJob {
    /// The blocks.
    pub fn run(self, workspace: &Workspace, warnings: &mut Warnings) -> Result<Blocks, FlowError> {
        let version = workspace.version(&self.version)?;
        let root = self.scope.root_in(workspace, &version)?;
        let folio = read_folio(&mut self.scope.reader(), &version.tree, &root)?;
        let folio = folio.ok_or_else(|| FlowError::NoFolio(version.tree.describe(&root)))?;
        note_doubts(&folio, &version.tree.describe(&root), warnings);
        Ok(folio.located_blocks()?)
    }
}

impl ChangesJob {
    /// The changeset.
    pub fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Changeset, FlowError> {
        let (base, head) = (workspace.version(&self.base)?, workspace.version(&self.head)?);
        Ok(self.scope.compare(workspace, &base, &head, warnings)?.0)
    }
}

impl Scope {
    pub(crate) fn reader(&self) -> FolioReader {
        FolioReader::new(Builders::with(&self.builders))
    }

    pub(crate) fn root_in(
        &self,
        workspace: &Workspace,
        version: &Version,
    ) -> Result<String, FlowError> {
        let outside =
            || FlowError::FolioOutside { folio: self.folio.clone(), version: version.name.clone() };
        workspace.path_in(version, &self.folio).ok_or_else(outside)
    }

    /// The changeset, and the head's folio. One side may lack the folio, but not both.
    pub(crate) fn compare(
        &self,
        workspace: &Workspace,
        base: &Version,
        head: &Version,
        warnings: &mut Warnings,
    ) -> Result<(Changeset, Folio), FlowError> {
        let (mut reader, root) = (self.reader(), self.root_in(workspace, head)?);
        let new = read_folio(&mut reader, &head.tree, &root)?;
        let old = read_folio(&mut reader, &base.tree, &self.root_in(workspace, base)?)?;
        if old.is_none() && new.is_none() {
            return Err(FlowError::NoFolio(head.tree.describe(&root)));
        }
        let old = old.unwrap_or_else(|| Folio::empty(base.tree.clone()));
        let new = new.unwrap_or_else(|| Folio::empty(head.tree.clone()));
        note_doubts(&new, &head.tree.describe(&root), warnings);
        let comparison = old.compare(&new)?;
        let folio = if root.is_empty() { "." } else { &root };
        Ok((
            Changeset::new(
                folio,
                base.revision(),
                head.revision(),
                comparison.changes,
                comparison.unchanged,
            ),
            new,
        ))
    }
}

fn read_folio(
    reader: &mut FolioReader,
    tree: &Tree,
    root: &str,
) -> Result<Option<Folio>, FlowError> {
    let declaration = Declaration::nearest(tree, root)?;
    Ok(reader.read(tree, root, &declaration.without_content().collect::<Vec<_>>())?)
}

pub(crate) fn note_doubts(folio: &Folio, name: &str, warnings: &mut Warnings) {
    warnings.add_all(folio.remarks());
    if folio.is_empty() {
        warnings.add(format!(
            "{name} holds no blocks: check that `--folio` names the directory with the manifests"
        ));
    }
}

/// A folio's earlier versions, from the commits that a clone has.
pub(crate) struct FolioHistory {
    /// The repository, and the folio's directory in it.
    place: Option<(Repository, String)>,
    reader: RefCell<FolioReader>,
}

impl FolioHistory {
    pub(crate) fn new(place: Option<(Repository, String)>, reader: FolioReader) -> Self {
        Self { place, reader: RefCell::new(reader) }
    }

    fn read(
        &self,
        repository: &Repository,
        root: &str,
        at: &CommitPrefix,
    ) -> Result<Option<Snapshot>, FlowError> {
        let Some(commit) = repository.find_commit(at.as_str())? else { return Ok(None) };
        let folio = read_folio(&mut self.reader.borrow_mut(), &repository.tree(commit)?, root)?;
        let blocks = folio.map(|folio| folio.blocks()).transpose()?.unwrap_or_default();
        Ok(Some(Snapshot::new(to_commit(commit), blocks)))
    }
}

impl History for FolioHistory {
    fn snapshot(&self, at: &CommitPrefix) -> Result<Snapshot, String> {
        let (repository, root) =
            self.place.as_ref().ok_or("there is no git history to look it up in")?;
        let found = self
            .read(repository, root, at)
            .map_err(|error| format!("it cannot be read ({error})"))?;
        found.ok_or_else(|| "this clone does not have that commit".to_owned())
    }
}
