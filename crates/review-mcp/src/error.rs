//! Why a tool, or the server, could not do its job.

use review_model::Commit;

/// The conversation with the client broke down.
#[derive(Debug, thiserror::Error)]
#[error("no MCP client is talking on standard input ({0}): have the client start `revpin mcp`")]
pub struct ServeError(pub(crate) String);

/// It goes to the caller as the tool's result, so that a model can put it right.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ToolError {
    #[error("the arguments do not fit the tool's schema: {0}")]
    Arguments(String),
    #[error("{0}")]
    NoSource(String),
    #[error("there is no block `{0}`: `changes` lists the labels")]
    NoBlock(String),
    #[error("you read {}, but the head is now {}: read it again, and then submit", .0.short(), .1.short())]
    Moved(Commit, Commit),
    #[error("nothing was submitted for this pull request: call `{0}` first")]
    NothingSubmitted(&'static str),
    #[error(transparent)]
    Flow(#[from] review_flow::FlowError),
    #[error(transparent)]
    Git(#[from] review_git::GitError),
    #[error(transparent)]
    Lanes(#[from] review_lanes::LanesError),
    #[error(transparent)]
    Respond(#[from] review_respond::RespondError),
}
