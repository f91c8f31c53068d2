//! `fix`: from accepted threads to tested commits, and from those to replies. It never merges.
//!
//! [`FixJob::run`] is the whole pipeline, and each stage is a function in a module of its own.

mod checkout;
mod choice;
mod deferred;
mod delivery;
mod editor;
mod github;
mod local;
mod making;
mod outcomes;
mod records;
mod result;
mod round;
mod suite;
mod summary;
mod testing;

pub use github::Upstream;
pub use result::{Conclusion, FixOutcome, Fixed, FixedThread, TestRun};
use review_agent::{Agent, Launcher};
use review_flow::{Warnings, Workspace};
use review_git::ObjectId;
use review_lanes::{ReviewJob, ReviewOptions, Reviewed, Target};
use review_model::PullNumber;
use round::Destination;
pub use suite::Tests;

use crate::{Judge, Judging, Person, RespondError};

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
        let (mut round, destination) = match &self.origin {
            Origin::GitHub(upstream) => {
                github::gather(&self, upstream, workspace, warnings).await?
            }
            Origin::Local { number, branch } => {
                local::gather(&self, *number, branch.as_deref(), workspace, warnings).await?
            }
        };
        let analysis_path = records::write_analysis(&round, &self.judging.now)?;
        let chosen = choice::choose(&round, &self.choosing)?;
        let attempts = making::make_all(chosen, &round, &self).await?;
        let is_new = round.checkout.has_new_commits()?;
        let tests = testing::test(&round, &self, warnings).await?;
        let findings = outcomes::of(&round, &attempts)?;
        let found_done = outcomes::found_done(attempts);
        round.note_earlier_fixes(&found_done);

        let mut fixed = Fixed { findings, tests, analysis_path, ..round.blank_result() };
        if self.review && is_new && !fixed.tests_fail() {
            match self.review_since(round.checkout.judged_at, workspace, warnings).await {
                Ok(reviewed) => fixed.review = Some(reviewed),
                Err(why) => fixed.shortfalls.push(format!("the review of the new commits: {why}")),
            }
        }
        let fixed = match &destination {
            Destination::Pull(to) => {
                delivery::deliver(fixed, to, &round, &self, workspace, warnings).await?
            }
            Destination::Files(of) => deferred::defer(fixed, of, &round)?,
        };
        records::close(fixed, &round, &self)
    }

    async fn review_since(
        &self,
        start: ObjectId,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Reviewed, RespondError> {
        let job = ReviewJob {
            target: Target::Branch {
                base: start.to_string(),
                head: "HEAD".to_owned(),
                include_uncommitted: false,
            },
            agent: self.agent().ok_or(RespondError::NoJudge)?,
            snapshots: self.judging.snapshots.clone(),
            now: self.judging.now.clone(),
            options: &ReviewOptions::fast(),
        };
        Ok(job.run(workspace, warnings).await?)
    }

    fn agent(&self) -> Option<&Agent> {
        match &self.judging.judge {
            Judge::Agent(agent) => Some(agent),
            Judge::Nobody | Judge::Caller(_) => None,
        }
    }

    /// The agent, if it can edit files.
    fn editor(&self) -> Option<&Agent> {
        self.agent().filter(|agent| agent.has_files())
    }
}
