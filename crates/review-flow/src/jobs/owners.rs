//! Who owns each path.

use std::path::PathBuf;

use indexmap::IndexMap;
use review_coverage::{CodeOwners, Ownership};
use serde::Serialize;

use crate::loading::owners;
use crate::reading::workspace::Version;
use crate::{FlowError, WORKTREE, Warnings, Workspace};

/// Looks paths up in `CODEOWNERS`. It needs no network.
pub struct OwnersJob {
    paths: Vec<PathBuf>,
    version: Option<String>,
}

/// Who owns each file, by its path from the repository's root.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(transparent)]
#[non_exhaustive]
pub struct Owned {
    /// The files, in the order in which they were asked for.
    #[cfg_attr(
        feature = "schemars",
        schemars(with = "std::collections::BTreeMap<String, Ownership>")
    )]
    pub files: IndexMap<String, Ownership>,
    /// The `CODEOWNERS` that was read, if there is one.
    #[serde(skip)]
    pub source: Option<String>,
}

impl OwnersJob {
    /// A directory among `paths` stands for its files, and no path for all. Without a `version`,
    /// the owners are those that a pull request would meet.
    pub fn new(paths: Vec<PathBuf>, version: Option<String>) -> Self {
        Self { paths, version }
    }

    /// The owners. A path need not exist.
    pub fn run(self, workspace: &Workspace, warnings: &mut Warnings) -> Result<Owned, FlowError> {
        let here = match (&self.version, workspace.checkout()) {
            (Some(name), _) => workspace.version(name)?,
            (None, None) if workspace.opened().is_some() => workspace.version("HEAD")?,
            (None, _) => workspace.version(WORKTREE)?,
        };
        let files = self.files(&here, workspace)?;
        let trunk = self.version.is_none().then(|| trunk_elsewhere(workspace)).flatten();
        let mut found = None;
        for version in trunk.iter().chain([&here]) {
            if let Some(owners) = owners::find(&version.tree, version.kind)? {
                found = Some((format!("{}:{}", version.name, owners.path()), owners));
                break;
            }
        }
        let (source, owners) = found.unzip();
        let owners: CodeOwners = owners.unwrap_or_else(|| {
            let places = owners::syntax(here.kind).0.join(", ");
            warnings.add(format!("no file has an owner, since there is none of {places}"));
            CodeOwners::default()
        });
        warnings.add_all(owners.faults());
        let files = files.into_iter().map(|file| (owners.of(&file), file));
        Ok(Owned { files: files.map(|(owned, file)| (file, owned)).collect(), source })
    }

    fn files(&self, version: &Version, workspace: &Workspace) -> Result<Vec<String>, FlowError> {
        if self.paths.is_empty() {
            return Ok(version.tree.entries()?.into_iter().map(|file| file.path).collect());
        }
        let mut files = Vec::new();
        for typed in &self.paths {
            let outside =
                || FlowError::Outside { path: typed.clone(), version: version.name.clone() };
            let path = workspace.path_in(version, typed).ok_or_else(outside)?;
            let below = version.tree.entries_under(&path, usize::MAX)?;
            files.extend(below.is_empty().then_some(path));
            files.extend(below.into_iter().map(|file| file.path));
        }
        Ok(files)
    }
}

/// The branch that changes land on, unless it is checked out: whoever edits the file there wants to see the effect.
fn trunk_elsewhere(workspace: &Workspace) -> Option<Version> {
    let (trunk, branch) = (workspace.trunk()?, workspace.opened()?.branch());
    let is_checked_out = branch.as_deref() == Some(trunk.trim_start_matches("origin/"));
    workspace.version(&trunk).ok().filter(|_| !is_checked_out)
}
