//! A commit's files in a directory of their own, for another program to read or edit.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use git2::RepositoryInitOptions;
use git2::build::CheckoutBuilder;
use review_cleanup::Tracked;
use tempfile::TempDir;

use crate::{GitError, ObjectId, Repository};

/// It holds the snapshot's own path, so that a copy that someone made is never taken for litter.
const MARK: &str = ".git/revpin-snapshot";

/// A repository of its own that borrows another's objects, so that nothing there is touched.
///
/// No filter or hook runs, and a symbolic link is a plain file. It is removed when dropped.
pub struct Snapshot {
    repository: Repository,
    directory: PathBuf,
    /// It holds nothing but `directory`.
    around: Tracked<TempDir>,
    /// A lock on that, which tells other runs that it is in use.
    _in_use: Option<File>,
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
        let real_root = root.canonicalize().map_err(failed)?;
        remove_abandoned(&real_root);
        let around = review_cleanup::directory(|| builder.prefix(&prefix).tempdir_in(real_root))
            .map_err(failed)?;
        let in_use = lock(around.path());
        let directory = around.path().join(Self::NAME);

        let mut options = RepositoryInitOptions::new();
        git2::Repository::init_opts(&directory, options.external_template(false))?
            .config()?
            .set_bool("core.symlinks", false)?;
        borrow_objects(source, &directory.join(".git")).map_err(failed)?;
        if in_use.is_some() {
            fs::write(directory.join(MARK), directory.as_os_str().as_encoded_bytes())
                .map_err(failed)?;
        }
        Ok(Self {
            repository: Repository::discover(&directory)?,
            directory,
            around,
            _in_use: in_use,
        })
    }

    /// The last part of every snapshot's path.
    pub const NAME: &str = "revpin-snapshot";

    /// Makes the files those of `commit`.
    pub(crate) fn check_out(&self, commit: ObjectId) -> Result<(), GitError> {
        let repository = self.repository.lock();
        let mut how = CheckoutBuilder::new();
        how.progress(|_, _, _| review_cleanup::halt_if_stopping());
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

/// Nothing if another run has the lock, or if directories cannot be locked here.
fn lock(directory: &Path) -> Option<File> {
    File::open(directory).ok().filter(|opened| opened.try_lock().is_ok())
}

/// Removes the snapshots under `root` whose runs were killed.
fn remove_abandoned(root: &Path) {
    let is_snapshot = |around: &PathBuf| {
        let directory = around.join(Snapshot::NAME);
        let (mark, path) = (directory.join(MARK), directory.as_os_str().as_encoded_bytes());
        mark.is_file() && fs::read(mark).is_ok_and(|named| named == path)
    };
    let all = fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path());
    // One that stays is in nobody's way.
    all.filter(is_snapshot)
        .filter(|it| lock(it).is_some())
        .for_each(|it| _ = fs::remove_dir_all(it));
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
