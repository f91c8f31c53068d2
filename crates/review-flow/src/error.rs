//! Why a job could not be done.

use std::path::PathBuf;

use review_model::{Commit, MoveError, PullNumber, PullRequest, Repo, ReviewCommentId};

/// A job that failed. Its message names the cause and the next step.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum FlowError {
    #[error("there is no folio at {0}: pass the directory that holds the manifests to `--folio`")]
    NoFolio(String),
    #[error("{} is outside {version}: give a path inside it", path.display())]
    Outside { path: PathBuf, version: String },
    #[error("there is no file at {0}: check the path, and that git does not ignore it")]
    NoFiles(String),
    #[error("`{name}` is not a directory, and {} is not in a git repository: check the path, or run this inside a clone", place.display())]
    NoVersion { name: String, place: PathBuf },
    #[error("this repository has no working tree: name a revision")]
    NoWorktree,
    #[error("`{0}` is not a commit: name a revision")]
    NoCommit(String),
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
    #[error(
        "no branch is checked out here, so there is no pull request of this branch: give its number or its URL"
    )]
    NoBranch,
    #[error(
        "{repo} has no open pull request from `{branch}`: give its number or its URL, or name a fork's branch as OWNER:BRANCH"
    )]
    NoPull { branch: String, repo: Repo },
    #[error("several open pull requests come from a branch `{branch}`: give the number of one of {}", Vec::from_iter(numbers.iter().map(|number| format!("#{number}"))).join(", "))]
    SeveralPulls { branch: String, numbers: Vec<PullNumber> },
    #[error(
        "{pull} is {ended}, and `sync` kept no record of it: to see how its review stood, pass `--base {base}` in a clone"
    )]
    Ended { pull: PullRequest, ended: String, base: Commit },
    #[error(
        "the commits of {repo} cannot be fetched: check the network, and that the token may read the repository's contents ({cause})"
    )]
    Unfetched { repo: Repo, cause: review_git::GitError },
    #[error("the base branch `{0}` is gone: retarget the pull request, or pass `--base`")]
    NoBase(String),
    #[error("the head, {0}, cannot be fetched yet: try again in a moment")]
    NoHead(Commit),
    #[error(
        "there is no home directory to keep a copy of the repository in: set XDG_CACHE_HOME, or run this in a clone"
    )]
    NoCache,
    #[error(
        "`{name}` names no commit of {pull} here: check out what you read, or name it with `--at`; if a force-push has replaced it, read the head, {head}"
    )]
    NotOfPull { name: String, pull: PullRequest, head: Commit },
    #[error("no block has changed, so there is nothing to give a verdict on")]
    NothingChanged,
    #[error("nothing was posted: {0}")]
    Refusal(String),
    #[error("nothing was posted: {0}")]
    Tag(#[from] review_model::tag::TagError),
    #[error("nothing was posted: a comment may have at most {0} characters, so shorten the text")]
    TooLong(usize),
    #[error("only some of the tags were posted, and running this again posts the rest: {0}")]
    PartlyPosted(review_forge::ForgeError),
    #[error(
        "`{branch}` cannot be pushed to: give the token the permission `contents: write`, and if a ruleset protects that branch, let the token bypass it ({cause})"
    )]
    Unpushed { branch: String, cause: review_git::GitError },
    #[error(
        "`{0}` is the default branch or one of this pull request's, which `sync` never writes: give the todos graph, or the pages, a branch of its own"
    )]
    NotApart(String),
    #[error(
        "no record was stored, since it would rest on what is not known: mend that, and run this again"
    )]
    Unsure,
    #[error(
        "a file on `{branch}` is damaged, so restore it from that branch's history, or delete it there ({cause})"
    )]
    DamagedStore { branch: String, cause: String },
    #[error("the repository of {0}'s branch was deleted, so there is nowhere to push to")]
    NoHeadRepo(PullRequest),
    #[error(
        "the push to `{branch}` failed, and the commits are kept: push them yourself, and run this again ({cause})"
    )]
    NotPushed { branch: String, cause: review_git::GitError },
    #[error("the pull request kept changing while it was recorded: run this again")]
    Restless,
    #[error("`{0}` is not {1}")]
    BadSource(&'static str, &'static str),
    #[error("{} is not empty: name a new directory for the example", .0.display())]
    Occupied(PathBuf),
    #[error(transparent)]
    File(#[from] review_files::FileError),
    #[error(transparent)]
    Git(#[from] review_git::GitError),
    #[error(transparent)]
    GitHub(#[from] review_forge::ForgeError),
    #[error(transparent)]
    Store(#[from] review_kg::KgError),
}

impl FlowError {
    /// Whether the job was done as far as it could be, and the answer is no.
    pub fn is_honest_no(&self) -> bool {
        matches!(self, Self::Refused { .. } | Self::Refusal(_) | Self::PartlyPosted(_))
    }
}
