//! The directory that a command runs in, and the versions that can be named from there.

use std::path::{Path, PathBuf};

use review_blocks::Splits;
use review_git::{GitError, ObjectId, Repository, Tree, path};
use review_model::{Commit, Commits, Revision};

use crate::{FlowError, Kind};

/// The name of the files on disk, where a revision is expected.
pub const WORKTREE: &str = "worktree";

/// A directory, and the repository around it if there is one.
#[derive(Clone)]
pub struct Workspace {
    directory: PathBuf,
    repository: Option<Repository>,
    /// Where the directory is in the repository.
    prefix: String,
    pub(crate) splits: Splits,
    pub(crate) kind: Kind,
}

/// A commit, the working tree or a directory.
#[derive(Clone)]
pub(crate) struct Version {
    pub(crate) name: String,
    pub(crate) tree: Tree,
    /// The forge that its files are written for.
    pub(crate) kind: Kind,
    origin: Origin,
}

#[derive(Clone, Copy)]
enum Origin {
    Commit(ObjectId),
    Worktree,
    Directory,
}

impl Workspace {
    /// The workspace at `directory`. A repository that cannot be opened matters only once it is needed.
    pub fn at(directory: impl Into<PathBuf>) -> Self {
        let directory = directory.into();
        let repository = Repository::discover(&directory).ok();
        let prefix = repository
            .as_ref()
            .and_then(|repository| repository.locate(&directory))
            .unwrap_or_default();
        Self { directory, repository, prefix, splits: Splits::default(), kind: Kind::default() }
    }

    /// The same place, of a repository that is on this `kind` of forge. A forge that is asked says so itself.
    #[must_use]
    pub fn on(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// The same place, with its commits taken from another repository.
    pub(crate) fn with_objects_in(&self, repository: Repository) -> Self {
        Self { repository: Some(repository), ..self.clone() }
    }

    /// The same place, for work on one pull request, whose commits have most of their files in common.
    pub(crate) fn keeping_splits(self) -> Self {
        Self { splits: self.splits.kept(), ..self }
    }

    pub(crate) fn directory(&self) -> &Path {
        &self.directory
    }

    /// The repository around it.
    pub fn repository(&self) -> Result<Repository, GitError> {
        self.repository.clone().map_or_else(|| Repository::discover(&self.directory), Ok)
    }

    /// The same, where there need be none. One that is there and cannot be opened is still an error.
    pub fn repository_if_any(&self) -> Result<Option<Repository>, GitError> {
        match self.repository() {
            Err(GitError::NotARepository(_)) => Ok(None),
            opened => opened.map(Some),
        }
    }

    pub(crate) fn opened(&self) -> Option<&Repository> {
        self.repository.as_ref()
    }

    /// The root of the working tree around it.
    pub fn checkout(&self) -> Option<PathBuf> {
        self.repository.as_ref()?.workdir().map(Path::to_owned)
    }

    /// The revision that branches land on, as far as the clone tells: `origin`'s default branch, else `main` or `master`.
    pub fn trunk(&self) -> Option<String> {
        let repository = self.repository.as_ref()?;
        let of_origin = repository.default_branch().map(|name| format!("origin/{name}"));
        let mut names = of_origin.into_iter().chain(["main", "master"].map(str::to_owned));
        names.find(|name| repository.resolve(name).is_ok())
    }

    /// The version that the user calls `name`. A revision wins over a directory of the same name.
    pub(crate) fn version(&self, name: &str) -> Result<Version, FlowError> {
        let on_disk = |root: &Path| Version {
            kind: self.kind,
            name: name.to_owned(),
            tree: Tree::of_directory(root),
            origin: Origin::Directory,
        };
        let directory =
            if self.directory == Path::new(".") { name.into() } else { self.directory.join(name) };
        match self.repository().and_then(|repository| repository.resolve(name)) {
            Ok(commit) => self.commit(name, commit),
            Err(GitError::NotARepository(_)) if name == WORKTREE => Ok(on_disk(&self.directory)),
            Err(_) if name == WORKTREE => {
                let tree = self.repository()?.worktree();
                let tree = tree.ok_or_else(|| self.explain(FlowError::NoWorktree))?;
                Ok(Version {
                    name: name.to_owned(),
                    tree,
                    kind: self.kind,
                    origin: Origin::Worktree,
                })
            }
            Err(_) if directory.is_dir() => Ok(on_disk(&directory)),
            Err(GitError::NotARepository(place)) => {
                Err(FlowError::NoVersion { name: name.to_owned(), place })
            }
            Err(error) => Err(self.explain(error.into())),
        }
    }

    /// Why something is `lacking`. If the clone here cannot be opened, that is the real cause.
    pub(crate) fn explain(&self, lacking: FlowError) -> FlowError {
        Self::at(&self.directory).repository_if_any().map_or_else(FlowError::from, |_| lacking)
    }

    pub(crate) fn commit(&self, name: &str, commit: ObjectId) -> Result<Version, FlowError> {
        Ok(Version {
            kind: self.kind,
            name: name.to_owned(),
            tree: self.repository()?.tree(commit)?,
            origin: Origin::Commit(commit),
        })
    }

    /// The versions on either side of a step that a branch took. Its first step is from no files.
    pub(crate) fn step(
        &self,
        base: Option<ObjectId>,
        commit: ObjectId,
    ) -> Result<[Version; 2], FlowError> {
        let base = match base {
            Some(base) => self.commit(&base.short(), base)?,
            None => {
                let tree = self.repository()?.tree_before(commit)?;
                Version {
                    name: "nothing".to_owned(),
                    tree,
                    kind: self.kind,
                    origin: Origin::Directory,
                }
            }
        };
        Ok([base, self.commit(&commit.short(), commit)?])
    }

    /// The same place, for work on another thread.
    pub(crate) fn apart(&self) -> Result<Self, GitError> {
        Ok(self.with_objects_in(self.repository()?.apart()?))
    }

    /// Where `head` branched off `base`. A directory has no history, so then it is `base` itself.
    pub(crate) fn fork_point(&self, base: &Version, head: &Version) -> Result<Version, FlowError> {
        let (tip, repository) = match (base.origin, head.origin) {
            (Origin::Commit(tip), Origin::Commit(_) | Origin::Worktree) => {
                (tip, self.repository()?)
            }
            _ => return Ok(base.clone()),
        };
        let head = head.commit_id().map_or_else(|| repository.resolve("HEAD"), Ok)?;
        self.commit(&base.name, repository.merge_base(tip, head)?)
    }

    /// Where the user's `typed` path is in `version`. As in git, it starts from the current directory.
    pub(crate) fn path_in(&self, version: &Version, typed: &Path) -> Option<String> {
        match (version.origin, path::from_native(typed)) {
            (Origin::Directory, relative) => path::resolve("", &relative?),
            (_, Some(relative)) => path::resolve(&self.prefix, &relative),
            (_, None) => self.repository.as_ref()?.locate(typed),
        }
    }
}

impl Version {
    pub(crate) fn commit_id(&self) -> Option<ObjectId> {
        match self.origin {
            Origin::Commit(commit) => Some(commit),
            Origin::Worktree | Origin::Directory => None,
        }
    }

    /// Tells it from other versions.
    pub(crate) fn identity(&self) -> String {
        self.commit_id().map_or_else(|| self.name.clone(), |commit| commit.to_string())
    }

    pub(crate) fn revision(&self) -> Revision {
        Revision::new(&self.name, self.commit_id().map(to_commit))
    }
}

/// A git id, as the records name a commit.
pub fn to_commit(id: ObjectId) -> Commit {
    id.to_string().parse().expect("a git id is not empty")
}

impl Commits for Workspace {
    fn find(&self, digits: &str) -> Result<Commit, String> {
        let repository = self.repository();
        let repository =
            repository.map_err(|_| format!("there is no git history to look {digits} up in"))?;
        let found = repository.find_commit(digits).map_err(|error| error.to_string())?;
        found.map(to_commit).ok_or_else(|| format!("the commit {digits:.12} is not to be had"))
    }

    fn reaches(&self, tip: &Commit, commit: &Commit) -> bool {
        self.repository().is_ok_and(|repository| reaches(&repository, tip, commit))
    }
}

/// It does not if either is missing.
pub(crate) fn reaches(repository: &Repository, tip: &Commit, commit: &Commit) -> bool {
    let [tip, commit] = [tip, commit].map(|it| repository.find_commit(it.as_str()).ok().flatten());
    tip.zip(commit).is_some_and(|(tip, commit)| repository.reaches(tip, commit))
}
