//! One of revpin's own parts: its use cases as tools for a coding agent, over MCP.
//!
//! The agent on the other end is the judge. What it submits passes the same checks and gates as any
//! agent's answer. No tool gives a verdict, approves, or confirms a dismissal candidate.

mod catalogue;
mod error;
mod inlet;
mod judging;
mod page;
mod reading;
mod session;
mod transport;

use std::path::PathBuf;

pub use error::ServeError;
use review_flow::{OnGitHub, Workspace};
use review_model::{PullNumber, Timestamp};

/// What the tools work on.
pub struct Server {
    /// The clone, if there is one.
    pub workspace: Workspace,
    /// The pull request with a number, or else the usual one. The caller of a tool cannot name another repository.
    pub source: Box<Connect>,
    /// Whether there are tools that write to GitHub.
    pub allow_writes: bool,
    /// Where the files of local rounds are, if not in the checkout.
    pub temp: Option<PathBuf>,
    /// The clock.
    pub now: fn() -> Timestamp,
}

type Connect = dyn Fn(Option<PullNumber>) -> Result<OnGitHub, String>;
