//! Why a job could not be done.

use std::path::PathBuf;

use review_model::{MoveError, PullRequest, ReviewCommentId};

/// A job that failed. Its message names the cause and the next step.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum FlowError {
    #[error("there is no folio at {0}: pass the directory that holds the manifests to `--folio`")]
    NoFolio(String),
    #[error("`--folio {}` is outside {version}: give a directory inside it", folio.display())]
    FolioOutside { folio: PathBuf, version: String },
    #[error("`{name}` is not a directory, and {} is not in a git repository: check the path, or run this inside a clone", place.display())]
    NoVersion { name: String, place: PathBuf },
    #[error("this repository has no working tree: name a revision")]
    NoWorktree,
    #[error("{} holds the records of {found}, which a run for {wanted} would overwrite: check `--repo` and `--pr`, or give another `--out`", file.display())]
    OtherPull { file: PathBuf, found: PullRequest, wanted: PullRequest },
    #[error(
        "no declaration here names a directory of kind `todos`: pass the directory that holds todos.json to `--todos`"
    )]
    NoTodos,
    #[error("{id} is not in the store, {}", match published {
        Some(file) => format!("nor in {}: check the id", file.display()),
        None => "where only a comment that has been moved is: pass review-comments.json to `--published`".to_owned(),
    })]
    UnknownComment { id: ReviewCommentId, published: Option<PathBuf> },
    #[error("{id} was not moved: {cause}{}", if matches!(cause, MoveError::NeedsReference(_)) { "; give one with `--decision`" } else { "" })]
    Refused { id: ReviewCommentId, cause: MoveError },
    #[error(transparent)]
    File(#[from] review_files::FileError),
    #[error(transparent)]
    Git(#[from] review_git::GitError),
    #[error(transparent)]
    GitHub(#[from] review_github::GitHubError),
    #[error(transparent)]
    Store(#[from] review_kg::KgError),
}
