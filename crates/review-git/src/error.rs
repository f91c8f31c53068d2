//! What can go wrong with a repository, and what to do about it.

use std::io;
use std::path::PathBuf;

/// A repository, revision or file that could not be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum GitError {
    #[error("{} is not in a git repository: run this inside a clone", .0.display())]
    NotARepository(PathBuf),
    #[error("the repository at {path} belongs to another user: if you trust it, run `git config --global --add safe.directory {path}`", path = .0.display())]
    NotOwned(PathBuf),
    #[error("the repository at {} cannot be opened ({cause}): revpin reads SHA-1 repositories with plain refs, so use a clone made with `git clone --ref-format=files`, or compare two directories", path.display())]
    Unsupported { path: PathBuf, cause: String },
    #[error("`{0}` is neither a revision nor a directory: check its spelling, or `git fetch` it")]
    UnknownRevision(String),
    #[error(
        "`{0}` is neither a directory nor a revision of this shallow clone: run `git fetch --unshallow` (in GitHub Actions, check out with `fetch-depth: 0`)"
    )]
    BeyondShallow(String),
    #[error("`{0}` could be several objects: give more of its digits")]
    Ambiguous(String),
    #[error(
        "{0} and {1} have no common ancestor in this shallow clone: run `git fetch --unshallow` (in GitHub Actions, check out with `fetch-depth: 0`)"
    )]
    ShallowMergeBase(String, String),
    #[error(
        "{0} and {1} have no common ancestor: name the branch that the change will land on as the base"
    )]
    Unrelated(String, String),
    #[error(
        "this clone lacks the content of {0}: if it is a partial clone, run `git fetch --refetch --no-filter`; otherwise `git fsck`"
    )]
    MissingObject(String),
    #[error("{0} is larger than {largest} MiB, the most that is read: list it under `ignore` in the base's revpin.toml, or keep it in Git LFS", largest = crate::tree::LARGEST_FILE >> 20)]
    TooLarge(String),
    #[error("{0} is a symbolic link that leads in a loop: remove it, or point it elsewhere")]
    LinkLoop(String),
    #[error("{} {}", .0, too_many_links(*.1))]
    TooManyLinks(String, usize),
    #[error("{path} cannot be read: {cause}; check the path and its permissions")]
    Unreadable { path: String, cause: io::Error },
    #[error("the repository at {} cannot be written ({}): check its permissions and the free space", .0.display(), .1)]
    Unwritable(PathBuf, String),
    #[error("no copy of the repository can be kept at {} ({}): set XDG_CACHE_HOME to a directory that can be written", .0.display(), .1)]
    NoCopy(PathBuf, String),
    #[error(
        "HEAD is detached, so there is no branch to commit to: switch to the pull request's branch"
    )]
    Detached,
    #[error(
        "`{0}` is the base branch, where a record would skip review: switch to the pull request's branch"
    )]
    OnBase(String),
    #[error("no snapshot can be made under {} ({}): set WORKFLOW_REVIEW_WORKTREE_ROOT to a directory outside the checkout that can be written", .0.display(), .1)]
    NoSnapshot(PathBuf, String),
    #[error("git allows no branch to be called `{0}`: choose another name")]
    BadBranch(String),
    #[error("`git` cannot be run: {0}; install it, and put it on the PATH")]
    NoProgram(io::Error),
    #[error("the edit was undone, since it writes {0}")]
    Trespass(String),
    #[error("`git {0}` was interrupted: run this again")]
    Stopped(String),
    #[error("`git {command}` failed: {output}")]
    Program { command: String, output: String },
    #[error("the repository cannot be read: {}; `git fsck` may say why", .0.message())]
    Damaged(#[from] git2::Error),
}

/// There are two limits on links, and the number tells which was passed.
fn too_many_links(most: usize) -> String {
    if most == crate::links::MOST_HOPS {
        format!(
            "leads through a chain of more than {most} symbolic links, the most that is followed: point it straight at its target"
        )
    } else {
        format!(
            "reaches more than {most} directories through symbolic links: replace some of the links"
        )
    }
}
