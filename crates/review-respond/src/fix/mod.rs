//! `fix`: from accepted threads to tested commits, and from those to replies. It never merges.

mod choice;
mod deferred;
mod editor;
mod github;
mod local;
mod making;
mod records;
mod result;
mod round;
mod summary;
mod testing;

pub use github::Upstream;
pub use result::{Conclusion, FixOutcome, Fixed, FixedThread, TestRun};
use review_agent::Launcher;
use review_flow::{Warnings, Workspace};
use review_model::PullNumber;
pub use testing::Tests;

use crate::{Judging, Person, RespondError};

/// Fixes what reviewers rightly asked for, on the branch that is checked out.
pub struct FixJob {
    /// Where the remarks come from.
    pub origin: Origin,
    /// The branch that the change is to land on, if the user names it.
    pub base: Option<String>,
    /// Who says which are fixed.
    pub choosing: Choosing,
    /// How they are judged. An agent program there also edits.
    pub judging: Judging,
    /// What is run afterwards.
    pub tests: Tests,
    /// Whether the new commits then get a fast review.
    pub review: bool,
    /// Starts tests and hooks without the user's secrets.
    pub launcher: Launcher,
    /// Is told of each step.
    pub progress: fn(&str),
}

/// Where remarks come from.
pub enum Origin {
    /// A pull request's threads.
    GitHub(Box<Upstream>),
    /// The findings of the latest local round.
    Local {
        /// The number that the round's files are named by, if not by the branch.
        number: Option<PullNumber>,
        /// The branch that must be checked out.
        branch: Option<String>,
    },
}

/// Who says which threads are fixed.
pub struct Choosing {
    /// Their ids, where they are named.
    pub only: Vec<String>,
    /// Someone at a terminal. Without one, only trusted threads are acted on.
    pub person: Option<Person>,
    /// Those who are trusted besides people with write permission, such as bots.
    pub trusted: Vec<String>,
}

impl FixJob {
    /// Runs it. A fix that fails is in the result, and stops no other.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Fixed, RespondError> {
        match &self.origin {
            Origin::GitHub(upstream) => self.on_github(upstream, workspace, warnings).await,
            Origin::Local { number, branch } => {
                self.locally(*number, branch.as_deref(), workspace, warnings).await
            }
        }
    }
}
