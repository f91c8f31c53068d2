//! A commit's files in a directory of their own, for another program to read or edit.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use git2::RepositoryInitOptions;
use git2::build::CheckoutBuilder;
use tempfile::TempDir;

use crate::{GitError, ObjectId, Repository};

/// A repository of its own that borrows another's objects, so that nothing there is touched.
///
/// No filter or hook runs, and a symbolic link is a plain file. It is removed when dropped.
pub struct Snapshot {
    repository: Repository,
    directory: PathBuf,
    /// It holds nothing but `directory`.
    around: TempDir,
}

impl Snapshot {
    /// Checks `commit` of `source` out in a new directory under `root`, whose name starts with `name`.
    pub fn new(
        source: &Repository,
        commit: ObjectId,
        root: &Path,
        name: &str,
    ) -> Result<Self, GitError> {
        let snapshot = Self::empty(source, root, &format!("{name}-{}", commit.short()))?;
        snapshot.check_out(commit)?;
        Ok(snapshot)
    }

    /// One that has no files yet.
    pub(crate) fn empty(source: &Repository, root: &Path, name: &str) -> Result<Self, GitError> {
        let failed = |cause: io::Error| GitError::NoSnapshot(root.to_owned(), cause.to_string());
        fs::create_dir_all(root).map_err(failed)?;
        if source.locate(root).is_some() {
            return Err(failed(io::Error::other("it is inside the checkout")));
        }
        let name = name.replace(|character: char| !character.is_ascii_alphanumeric(), "-");
        let mut builder = tempfile::Builder::new();
        let prefix = format!("{name}-");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let around = root
            .canonicalize()
            .and_then(|root| builder.prefix(&prefix).tempdir_in(root))
            .map_err(failed)?;
        let directory = around.path().join(Self::NAME);

        let mut options = RepositoryInitOptions::new();
        git2::Repository::init_opts(&directory, options.external_template(false))?
            .config()?
            .set_bool("core.symlinks", false)?;
        borrow_objects(source, &directory.join(".git")).map_err(failed)?;
        Ok(Self { repository: Repository::discover(&directory)?, directory, around })
    }

    /// The last part of every snapshot's path.
    pub const NAME: &str = "revpin-snapshot";

    /// Makes the files those of `commit`.
    pub(crate) fn check_out(&self, commit: ObjectId) -> Result<(), GitError> {
        let repository = self.repository.lock();
        let mut how = CheckoutBuilder::new();
        let done = repository.checkout_tree(
            repository.find_commit(commit.0)?.as_object(),
            Some(how.force().disable_filters(true)),
        );
        done.map_err(|error| {
            GitError::NoSnapshot(self.directory.clone(), error.message().to_owned())
        })?;
        Ok(repository.set_head_detached(commit.0)?)
    }

    /// Where the files are.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// The directory around that. Whatever else is in it was written outside the snapshot.
    pub(crate) fn surroundings(&self) -> &Path {
        self.around.path()
    }

    /// Its repository, which has all of the source's commits.
    pub fn repository(&self) -> &Repository {
        &self.repository
    }
}

fn borrow_objects(source: &Repository, git_dir: &Path) -> io::Result<()> {
    let common = std::path::absolute(source.lock().commondir())?;
    fs::write(
        git_dir.join("objects/info/alternates"),
        format!("{}\n", common.join("objects").display()),
    )?;
    let shallow = common.join("shallow");
    if shallow.exists() { fs::copy(shallow, git_dir.join("shallow")).map(drop) } else { Ok(()) }
}
