//! What was, or would be, said in each thread.

use review_triage::{Resolve, Stance};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Heading, Spot};

/// The replies to a pull request's threads.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Replies {
    /// The pull request.
    pub pr: Heading,
    /// Whether the plan was carried out.
    pub posted: bool,
    /// Each thread.
    pub threads: Vec<Reply>,
    /// How many of the pull request's threads stay unresolved once the plan is carried out.
    pub unresolved: usize,
    /// How many of those a wider `--resolve` would resolve.
    pub resolvable: usize,
    /// The least `--resolve` that does.
    pub resolve_with: Option<Resolve>,
    /// A line for each dismissal that a person confirmed.
    pub audit: Vec<String>,
}

/// The reply to one thread.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    /// Which thread, and where.
    #[serde(flatten)]
    pub spot: Spot,
    /// How the remark starts.
    pub summary: String,
    /// How far the reply got.
    pub status: Progress,
    /// Why it got no further.
    pub reason: Option<String>,
    /// The position that it takes.
    pub stance: Option<Stance>,
    /// Its text.
    pub body: Option<String>,
    /// Its address, once this run has posted it.
    pub reply_url: Option<String>,
    /// How far resolving the thread got, if it is to be resolved.
    pub resolution: Option<Progress>,
}

/// How far a write to GitHub got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    /// It would be sent.
    Planned,
    /// It was sent.
    Done,
    /// An earlier run sent it.
    DoneBefore,
    /// There is nothing to send.
    #[default]
    Skipped,
    /// The thread or its block has changed since it was judged.
    Stale,
    /// GitHub did not take it.
    Failed,
}

impl Replies {
    /// Whether something that was to be said or resolved was not.
    pub fn falls_short(&self) -> bool {
        self.threads.iter().any(Reply::falls_short)
    }

    /// How many replies got this far.
    pub fn count(&self, status: Progress) -> usize {
        self.threads.iter().filter(|reply| reply.status == status).count()
    }

    /// How many resolutions did.
    pub fn count_resolutions(&self, status: Progress) -> usize {
        self.threads.iter().filter(|reply| reply.resolution == Some(status)).count()
    }
}

impl Reply {
    /// Whether this run had anything to do with it.
    pub fn is_news(&self) -> bool {
        self.status != Progress::DoneBefore || self.resolution.is_some()
    }

    pub(crate) fn falls_short(&self) -> bool {
        [Some(self.status), self.resolution]
            .iter()
            .flatten()
            .any(|step| matches!(step, Progress::Stale | Progress::Failed))
    }
}
