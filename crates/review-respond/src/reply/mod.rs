//! `reply`: a plan of answers, which is sent only when asked, and each answer once.

mod accounting;
mod plan;
mod pushes;
mod result;
mod send;
mod wording;

pub(crate) use plan::Planner;
pub use result::{Progress, Replies, Reply};
use review_flow::{OnGitHub, Warnings, Workspace};
use review_model::Timestamp;
use review_triage::Resolve;

use crate::cache::TriageCache;
use crate::discussion::Discussion;
use crate::{Person, RespondError, Triage};

/// Answers the threads of a triage.
pub struct ReplyJob {
    /// The pull request.
    pub source: OnGitHub,
    /// The triage; by default the latest of this pull request on this machine.
    pub triage: Option<Triage>,
    /// The ids of the threads to answer. With none, all are.
    pub only: Vec<String>,
    /// Whether the plan is carried out.
    pub post: bool,
    /// Which threads may be resolved.
    pub resolve: Resolve,
    /// Who picks threads and confirms dismissal candidates, if anyone is there.
    pub person: Option<Person>,
    /// The time, for the audit lines.
    pub now: Timestamp,
}

impl ReplyJob {
    /// Runs it. A reply that fails does not stop the others.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Replies, RespondError> {
        let pull = self.source.find(workspace).await?;
        let cache = TriageCache::of(&self.source, &pull.id);
        let triage = self.triage.map_or_else(|| cache.load(), Ok)?;
        let _lock = self.post.then(|| cache.lock()).transpose()?;
        triage.check_is_of(&pull.id)?;
        let discussion =
            Discussion::load(&self.source, pull, triage.head.as_ref(), workspace, warnings).await?;

        let mut plan = Planner::new(&discussion, &triage)?.plan(&self.only)?;
        if let Some(person) = self.person.filter(|_| self.post) {
            plan.confirm_candidates(person, &self.now)?;
            if self.only.is_empty() {
                plan.pick(person)?;
            }
        }
        plan.carry_out(&self.source, self.post, self.resolve).await
    }
}
