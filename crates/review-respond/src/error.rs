//! Why a job could not be done.

use review_model::PullRequest;

/// A job that failed. Its message names the cause and the next step.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum RespondError {
    #[error("cannot read {0}")]
    Unlisted(String),
    #[error(
        "{pull} has no thread or remark `{name}`: `revpin threads --all` lists them with their ids"
    )]
    UnknownThread { name: String, pull: PullRequest },
    #[error("`{0}` is not in this triage: run `revpin triage` again")]
    NotTriaged(String),
    #[error(
        "{0} has not been triaged on this machine: run `revpin triage`, or pass a saved triage to `--from`"
    )]
    NoTriage(PullRequest),
    #[error(
        "the triage is of {found}, and not of {wanted}: name that pull request, or run `revpin triage` on this one"
    )]
    OtherPull { found: String, wanted: PullRequest },
    #[error(
        "the triage has the format `{0}`, which this revpin does not read: upgrade it, or run `revpin triage` again"
    )]
    OtherFormat(String),
    #[error("broken off, and nothing more was done")]
    BrokenOff,
    #[error(transparent)]
    File(#[from] review_files::FileError),
    #[error(transparent)]
    Flow(#[from] review_flow::FlowError),
    #[error(transparent)]
    Git(#[from] review_git::GitError),
    #[error(transparent)]
    GitHub(#[from] review_github::GitHubError),
}
