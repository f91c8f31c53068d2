//! The blocks of a version, and the changes between two.

use std::path::PathBuf;

use review_coverage::Policy;
use review_model::{Blocks, Changeset};

use crate::loading::policy;
use crate::reading::scope::{BlockReader, Detail};
use crate::reading::texts;
use crate::reading::workspace::Version;
use crate::{ChangedText, FlowError, Scope, Warnings, Workspace};

/// Lists the blocks of one version.
pub struct BlocksJob {
    /// What to read.
    pub scope: Scope,
    /// A revision, a directory or [`WORKTREE`](crate::WORKTREE).
    pub version: String,
    /// Only these files and directories, if there are any.
    pub paths: Vec<PathBuf>,
}

/// Lists the blocks that differ between two versions.
pub struct ChangesJob {
    /// What to read.
    pub scope: Scope,
    /// The earlier version.
    pub base: String,
    /// The later version.
    pub head: String,
    /// Whether to start where the head branched off, as a pull request does.
    pub from_merge_base: bool,
}

impl BlocksJob {
    /// The blocks.
    pub fn run(self, workspace: &Workspace, warnings: &mut Warnings) -> Result<Blocks, FlowError> {
        let version = workspace.version(&self.version)?;
        let locate = |path: &PathBuf| {
            workspace.path_in(&version, path).ok_or_else(|| FlowError::Outside {
                path: path.clone(),
                version: version.name.clone(),
            })
        };
        let paths: Vec<String> = self.paths.iter().map(locate).collect::<Result<_, _>>()?;
        let policy = policy_for(&self.scope, &version, warnings)?;
        BlockReader { workspace, scope: &self.scope, policy: &policy }
            .blocks(&version, &paths, warnings)
    }
}

impl ChangesJob {
    /// The changeset.
    pub fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Changeset, FlowError> {
        self.compare(workspace, warnings, |changeset, _, _| Ok(changeset))
    }

    /// The changeset, and the text of each changed block in reading order.
    pub fn with_texts(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<(Changeset, Vec<ChangedText>), FlowError> {
        let is_of_folio = self.scope.folio.is_some();
        self.compare(workspace, warnings, |changeset, reader, ends| {
            // A folio's own changeset gives its files from the folio's root.
            let root = if is_of_folio { changeset.folio() } else { "" };
            let (texts, _) = texts::of_changes(reader, ends, changeset.changes(), root, &[])?;
            Ok((changeset, texts))
        })
    }

    fn compare<T>(
        &self,
        workspace: &Workspace,
        warnings: &mut Warnings,
        then: impl FnOnce(Changeset, BlockReader<'_>, [&Version; 2]) -> Result<T, FlowError>,
    ) -> Result<T, FlowError> {
        let (tip, head) = (workspace.version(&self.base)?, workspace.version(&self.head)?);
        let policy = policy_for(&self.scope, &tip, warnings)?;
        let base = if self.from_merge_base { workspace.fork_point(&tip, &head)? } else { tip };
        let reader = BlockReader { workspace, scope: &self.scope, policy: &policy };
        then(
            reader.compare(&base, &head, Detail::Changes, warnings)?.changeset,
            reader,
            [&base, &head],
        )
    }
}

/// A folio on its own is listed as its platform lists it, whatever the policy says.
fn policy_for(
    scope: &Scope,
    version: &Version,
    warnings: &mut Warnings,
) -> Result<Policy, FlowError> {
    if scope.folio.is_some() {
        Ok(Policy::default())
    } else {
        policy::read(version, None, warnings)
    }
}
