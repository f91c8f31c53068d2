//! Finding a repository, and the commits that people name.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::{fmt, io};

use git2::ErrorCode;

use crate::entries::LargeDirectories;
use crate::tree::Backing;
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

/// Makes it aside, so that no run ever meets half a repository.
fn make_bare(path: &Path) -> io::Result<()> {
    let parent = path.parent().unwrap_or(path);
    std::fs::create_dir_all(parent)?;
    let aside = review_cleanup::directory(|| tempfile::tempdir_in(parent))?;
    git2::Repository::init_bare(aside.path()).map_err(io::Error::other)?;
    std::fs::rename(aside.path(), path)
}

/// Where libgit2 finds no repository around `directory`: what is wrong with the one that is there, if any is.
fn damaged_around(directory: &Path) -> Option<String> {
    let is_meant = |git: &PathBuf| git.is_file() || git.join("config").exists();
    let git = directory.ancestors().map(|place| place.join(".git")).find(is_meant)?;
    Some(format!("{} is damaged, or points to a repository that is gone", git.display()))
}

/// An open repository. Clones share it.
#[derive(Clone)]
pub struct Repository {
    shared: Arc<Mutex<git2::Repository>>,
    large_directories: Arc<Mutex<LargeDirectories>>,
    pub(crate) git_dir: PathBuf,
    workdir: Option<PathBuf>,
    /// Whether it is a copy that revpin made for itself.
    pub(crate) is_ours: bool,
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
                ErrorCode::NotFound => match damaged_around(&path) {
                    Some(cause) => GitError::Unsupported { path, cause },
                    None => GitError::NotARepository(path),
                },
                ErrorCode::Owner => GitError::NotOwned(path),
                _ => GitError::Unsupported { path, cause: error.message().to_owned() },
            }
        })?;
        Ok(Self::new(opened, false))
    }

    /// Opens the bare copy at `path`, which is made if it is not there.
    pub fn bare_copy(path: &Path) -> Result<Self, GitError> {
        let made = if path.exists() { Ok(()) } else { make_bare(path) };
        // Another run may have made it in the meantime.
        git2::Repository::open_bare(path).map(|opened| Self::new(opened, true)).map_err(|error| {
            let cause = made.err().map_or(error.message().to_owned(), |cause| cause.to_string());
            GitError::NoCopy(path.to_owned(), cause)
        })
    }

    fn new(opened: git2::Repository, is_ours: bool) -> Self {
        let (git_dir, workdir) = (opened.path().to_owned(), opened.workdir().map(Path::to_owned));
        Self {
            shared: Arc::new(Mutex::new(opened)),
            large_directories: Arc::default(),
            git_dir,
            workdir,
            is_ours,
        }
    }

    pub(crate) fn large_directories(&self) -> MutexGuard<'_, LargeDirectories> {
        self.large_directories.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether it has all of its history and content: it is neither shallow nor partial.
    pub fn is_whole(&self) -> bool {
        let is_promised = |(name, _): &(String, String)| {
            self.setting(&format!("remote.{name}.promisor")).is_some()
        };
        let is_shallow = self.lock().is_shallow();
        !is_shallow && !self.remotes().iter().any(is_promised)
    }

    /// The name and the address of each remote, as they are written in its settings.
    pub fn remotes(&self) -> Vec<(String, String)> {
        let names = self.lock().remotes();
        let names = names
            .iter()
            .flat_map(|names| names.iter_bytes())
            .map(|name| String::from_utf8_lossy(name).into_owned());
        names.filter_map(|name| Some((name.clone(), self.address_of(&name)?))).collect()
    }

    /// Of several addresses, git fetches from the first.
    pub(crate) fn address_of(&self, remote: &str) -> Option<String> {
        self.settings(&format!("remote.{remote}.url")).into_iter().next()
    }

    /// The branch that is checked out, if one is.
    pub fn branch(&self) -> Option<String> {
        let repository = self.lock();
        let head = repository.find_reference("HEAD").ok()?;
        Some(
            String::from_utf8_lossy(head.symbolic_target_bytes()?.strip_prefix(b"refs/heads/")?)
                .into_owned(),
        )
    }

    /// The branch that `origin` had as its default when this was cloned.
    pub fn default_branch(&self) -> Option<String> {
        self.default_branch_of("origin")
    }

    /// The same for any `remote`.
    pub fn default_branch_of(&self, remote: &str) -> Option<String> {
        let (repository, prefix) = (self.lock(), format!("refs/remotes/{remote}/"));
        let head = repository.find_reference(&format!("{prefix}HEAD")).ok()?;
        let name = head.symbolic_target_bytes()?.strip_prefix(prefix.as_bytes())?;
        Some(String::from_utf8_lossy(name).into_owned())
    }

    /// The revision `name`; or `origin`'s branch of that name, which is all that a fresh clone has.
    pub fn here_or_on_origin(&self, name: &str) -> String {
        let names = [name.to_owned(), format!("origin/{name}")];
        names.into_iter().find(|name| self.resolve(name).is_ok()).unwrap_or(name.to_owned())
    }

    /// Whether `commit` is `tip` or one of its ancestors.
    pub fn reaches(&self, tip: ObjectId, commit: ObjectId) -> bool {
        tip == commit || self.lock().graph_descendant_of(tip.0, commit.0).unwrap_or(false)
    }

    /// Whether `head` has exactly one commit that `base` has not.
    pub fn is_one_ahead(&self, base: ObjectId, head: ObjectId) -> bool {
        self.lock().graph_ahead_behind(head.0, base.0).is_ok_and(|(ahead, _)| ahead == 1)
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, git2::Repository> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A handle of its own for another thread, since libgit2 reads one object at a time through each.
    pub(crate) fn reopen(&self) -> Result<git2::Repository, git2::Error> {
        git2::Repository::open(&self.git_dir)
    }

    /// The same repository, for work on another thread that is not to wait for this one's.
    pub fn apart(&self) -> Result<Self, GitError> {
        Ok(Self::new(self.reopen()?, self.is_ours))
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

    /// What there was before `commit`, which has no parent: no files.
    pub fn tree_before(&self, commit: ObjectId) -> Result<Tree, GitError> {
        // Every repository has it, without storing it.
        let empty = git2::Oid::hash_object(git2::ObjectType::Tree, b"")?;
        Ok(Tree::of_commit(self.clone(), commit, empty))
    }

    /// The files on disk. A bare repository has none.
    pub fn worktree(&self) -> Option<Tree> {
        Some(Tree(Backing::Directory(self.workdir.clone()?, Some(self.clone()))))
    }

    /// The value of a git setting, such as `user.name`.
    pub fn setting(&self, name: &str) -> Option<String> {
        self.lock().config().ok()?.get_string(name).ok()
    }

    /// Every value of a setting that may be given several times.
    pub(crate) fn settings(&self, name: &str) -> Vec<String> {
        let mut values = Vec::new();
        if let Ok(config) = self.lock().config()
            && let Ok(mut entries) = config.multivar(name, None)
        {
            while let Some(Ok(entry)) = entries.next() {
                let value = entry.has_value().then(|| String::from_utf8_lossy(entry.value_bytes()));
                values.extend(value.map(String::from));
            }
        }
        values
    }
}
