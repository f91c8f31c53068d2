//! Committing on the branch that is checked out.

use std::path::{Path, PathBuf};

use crate::{GitError, Repository, program};

/// Proof that a branch other than the base is checked out.
pub struct FeatureBranch {
    repository: Repository,
    pub(crate) workdir: PathBuf,
    name: String,
}

impl FeatureBranch {
    /// The branch checked out where `directory` is. It refuses `base` and a detached HEAD.
    pub fn current(directory: &Path, base: &str) -> Result<Self, GitError> {
        Self::of(&Repository::discover(directory)?, Some(base))
    }

    /// The same for the checkout of `repository`. A fork has no `base` of its own.
    pub fn of(repository: &Repository, base: Option<&str>) -> Result<Self, GitError> {
        let repository = repository.clone();
        let workdir = repository
            .workdir()
            .ok_or_else(|| GitError::NotARepository(repository.git_dir.clone()))?
            .to_owned();
        let name = repository.branch().ok_or(GitError::Detached)?;
        if ["", "refs/heads/", "origin/"]
            .iter()
            .any(|prefix| base.and_then(|base| base.strip_prefix(prefix)) == Some(&name))
        {
            return Err(GitError::OnBase(name));
        }
        Ok(Self { repository, workdir, name })
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The root of its checkout.
    pub fn workdir(&self) -> &Path {
        &self.workdir
    }

    /// The repository that it is in.
    pub fn repository(&self) -> &Repository {
        &self.repository
    }

    /// Commits the files at `paths`, from the repository's root, and nothing else that is staged.
    ///
    /// If git refuses, they are left unstaged.
    pub fn commit(&self, paths: &[String], message: &str) -> Result<(), GitError> {
        let git = |arguments: &[&str]| program::run_on(&self.workdir, arguments, paths).map(drop);
        git(&["add"])
            .and_then(|()| git(&["commit", "--quiet", "--only", "--message", message]))
            .inspect_err(|_| {
                // The first failure is the one worth reporting.
                let _ = git(&["reset", "--quiet"]);
            })
    }
}
