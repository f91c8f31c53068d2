//! Finding a repository, and the commits that people name.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use git2::ErrorCode;

use crate::{GitError, Tree, path};

/// The id of a commit, tree or blob.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(crate) git2::Oid);

impl ObjectId {
    /// The first seven digits.
    pub fn short(self) -> String {
        self.to_string().chars().take(7).collect()
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// An open repository. Clones share it.
#[derive(Clone)]
pub struct Repository {
    shared: Arc<Mutex<git2::Repository>>,
    git_dir: PathBuf,
    workdir: Option<PathBuf>,
}

impl Repository {
    /// Opens the repository that holds `directory`.
    pub fn discover(directory: &Path) -> Result<Self, GitError> {
        static SETTINGS: Once = Once::new();
        // As in git itself, reading an object does not hash it again.
        SETTINGS.call_once(|| git2::opts::strict_hash_verification(false));

        let opened = git2::Repository::discover(directory).map_err(|error| {
            let path = std::path::absolute(directory).unwrap_or_else(|_| directory.to_owned());
            match error.code() {
                ErrorCode::NotFound => GitError::NotARepository(path),
                ErrorCode::Owner => GitError::NotOwned(path),
                _ => GitError::Unsupported { path, cause: error.message().to_owned() },
            }
        })?;
        let (git_dir, workdir) = (opened.path().to_owned(), opened.workdir().map(Path::to_owned));
        Ok(Self { shared: Arc::new(Mutex::new(opened)), git_dir, workdir })
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, git2::Repository> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A handle of its own for another thread, since libgit2 reads one object at a time through each.
    pub(crate) fn reopen(&self) -> Result<git2::Repository, git2::Error> {
        git2::Repository::open(&self.git_dir)
    }

    /// The root of the working tree. A bare repository has none.
    pub fn workdir(&self) -> Option<&Path> {
        self.workdir.as_deref()
    }

    /// Where the existing `directory` is in the working tree, if it is in there.
    pub fn locate(&self, directory: &Path) -> Option<String> {
        let (root, directory) =
            (self.workdir()?.canonicalize().ok()?, directory.canonicalize().ok()?);
        path::from_native(directory.strip_prefix(root).ok()?)
    }

    /// The commit that `revision` names, in any spelling that git knows.
    pub fn resolve(&self, revision: &str) -> Result<ObjectId, GitError> {
        let repository = self.lock();
        let commit =
            repository.revparse_single(revision).and_then(|object| object.peel_to_commit());
        commit.map(|commit| ObjectId(commit.id())).map_err(|error| match error.code() {
            ErrorCode::Ambiguous => GitError::Ambiguous(revision.to_owned()),
            _ if repository.is_shallow() => GitError::BeyondShallow(revision.to_owned()),
            _ => GitError::UnknownRevision(revision.to_owned()),
        })
    }

    /// The commit whose id starts with `digits`. A branch or a tag of that name is never taken for it.
    pub fn find_commit(&self, digits: &str) -> Result<Option<ObjectId>, GitError> {
        match self.lock().find_commit_by_prefix(digits) {
            Ok(commit) => Ok(Some(ObjectId(commit.id()))),
            Err(error) if error.code() == ErrorCode::Ambiguous => {
                Err(GitError::Ambiguous(digits.to_owned()))
            }
            Err(_) => Ok(None),
        }
    }

    /// The latest commit that both descend from.
    pub fn merge_base(&self, base: ObjectId, head: ObjectId) -> Result<ObjectId, GitError> {
        let repository = self.lock();
        repository.merge_base(base.0, head.0).map(ObjectId).map_err(|error| match error.code() {
            ErrorCode::NotFound if repository.is_shallow() => {
                GitError::ShallowMergeBase(base.short(), head.short())
            }
            ErrorCode::NotFound => GitError::Unrelated(base.short(), head.short()),
            _ => error.into(),
        })
    }

    /// The files of `commit`.
    pub fn tree(&self, commit: ObjectId) -> Result<Tree, GitError> {
        let root = self.lock().find_commit(commit.0)?.tree_id();
        Ok(Tree::of_commit(self.clone(), commit, root))
    }

    /// The value of a git setting, such as `user.name`.
    pub fn setting(&self, name: &str) -> Option<String> {
        self.lock().config().ok()?.get_string(name).ok()
    }
}
