//! Why a review could not be made, or its findings not be read.

use std::path::PathBuf;

/// A job that failed. Its message names the cause and the next step.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum LanesError {
    #[error("there is nothing to review: {0}")]
    NothingToReview(String),
    #[error("{} is not a file of this repository: check the path", .0.display())]
    NotAFile(PathBuf),
    #[error(
        "`{0}` is not checked out, so the uncommitted changes are not its own: switch to it, or leave out `--include-uncommitted`"
    )]
    NotCheckedOut(String),
    #[error(
        "the requirement {reference} cannot be read ({cause}): mend that, or pass `--diff-only` to review without it"
    )]
    Ungrounded { reference: String, cause: String },
    #[error(
        "a graph is required, and {0}: give `--graph-server` or `--graph-packet` one that works, or leave out `--require-graph`"
    )]
    NoGraph(String),
    #[error("no lane gave an answer, so nothing was reviewed: {0}")]
    NoAnswer(String),
    #[error("{file} cannot be published: {cause}")]
    BadFindings { file: String, cause: String },
    #[error(transparent)]
    Flow(#[from] review_flow::FlowError),
    #[error(transparent)]
    File(#[from] review_files::FileError),
    #[error(transparent)]
    Git(#[from] review_git::GitError),
}
