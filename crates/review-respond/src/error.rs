//! Why a job could not be done.

use std::path::PathBuf;

use review_flow::FlowError;
use review_forge::ForgeError;
use review_git::GitError;
use review_model::{Commit, PullRequest};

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
    #[error("{pull} is {ended}, so there is nothing to fix: reopen it first")]
    Ended { pull: PullRequest, ended: String },
    #[error("this checkout is not at {}, the head of {pull}: switch to its branch, and pull", head.short())]
    NotAtHead { pull: PullRequest, head: Commit },
    #[error("this checkout has commits that {0} has not: push them first, or switch to its branch")]
    Ahead(PullRequest),
    #[error("a merge, a rebase or the like is under way here: finish or abort it first")]
    MidOperation,
    #[error("`{0}` is not checked out: switch to it")]
    OtherBranch(String),
    #[error("{0} has changes that are not committed: commit or stash them first")]
    Uncommitted(String),
    #[error("it is not known which branch this is to land on: pass `--base BRANCH`")]
    NoBase,
    #[error("there are no findings at {}: run `revpin review --mode local` on this branch, or give the number that the file is named by", .0.display())]
    NoFindings(PathBuf),
    #[error(
        "this round has no finding `{name}`: the ids are local_{round}_0, local_{round}_1 and so on, in the file's order"
    )]
    UnknownFinding { name: String, round: u64 },
    #[error("without an agent, only suggestions that `--threads` names can be applied")]
    NoJudge,
    #[error(
        "no test command is set, so nothing was edited: pass `--test 'PROGRAM ARGS'`, set `test` under `[fix]` in the base's revpin.toml, or pass `--no-tests`"
    )]
    NoTests,
    #[error("the tests cannot be run: {0}")]
    NoTestProgram(review_agent::AgentError),
    #[error(
        "{file} cannot be used ({cause}): give `test_check` a `command` that is a list of words, or pass `--test`"
    )]
    BadTestConfig { file: &'static str, cause: String },
    #[error("{} is posted, but cannot be removed ({}): remove it", .0.display(), .1)]
    NotRemoved(PathBuf, std::io::Error),
    #[error("{0}; correct that, or run `revpin triage` again")]
    BadTriage(review_files::FileError),
    #[error("another run on this machine is answering or fixing {0}: wait for it to end")]
    Busy(PullRequest),
    #[error(transparent)]
    NoAgentProgram(review_agent::AgentError),
    #[error("broken off, and nothing more was done")]
    BrokenOff,
    #[error(transparent)]
    File(#[from] review_files::FileError),
    #[error(transparent)]
    Flow(#[from] FlowError),
    #[error(transparent)]
    Lanes(#[from] review_lanes::LanesError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error(transparent)]
    GitHub(#[from] ForgeError),
}

impl RespondError {
    /// Whether the user stopped it.
    pub fn is_interruption(&self) -> bool {
        matches!(self, Self::BrokenOff | Self::Git(GitError::Stopped(_)))
    }

    /// Whether there is no open pull request to work on, or no token that reads it.
    pub fn is_missing_pull(&self) -> bool {
        match self {
            Self::Ended { .. } | Self::Flow(FlowError::NoPull { .. } | FlowError::NoBranch) => true,
            Self::Flow(FlowError::GitHub(error)) => error.is_absence(),
            _ => false,
        }
    }
}
