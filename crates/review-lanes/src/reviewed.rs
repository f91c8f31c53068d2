//! The result of a review, which is also the findings file.

use review_triage::{Finding, Lane};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Dropped, Extent, FindingsFile, GraphPacket, Hint, Published, Requirements, RuleCheck,
    TargetPacket,
};

/// What a review found, and how far it looked.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reviewed {
    /// The commit that was reviewed.
    pub head: String,
    /// The problems, the most severe first.
    pub findings: Vec<Finding>,
    /// What only a person can settle.
    pub open_questions: Vec<String>,
    /// What could still be wrong, and the gaps in the checks.
    pub residual_risks: Vec<String>,
    /// The lanes that did not review all of the target. With any, no findings does not mean no problems.
    pub failed_lanes: Vec<String>,
    /// How far it went, which a publication does not overstate.
    pub(crate) extent: Extent,
    /// What was looked at, and with what.
    pub coverage: Coverage,
    /// What became of the findings on GitHub, with `--post`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub publication: Option<Published>,
    /// The code around each finding.
    #[serde(skip)]
    pub(crate) regions: Vec<String>,
}

/// How a review was made.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    /// What was reviewed. Later edits were not.
    pub target: TargetPacket,
    /// `full` or `fast`.
    pub mode: &'static str,
    /// Why the fast mode gave way.
    pub not_fast_because: Option<String>,
    /// In how many parts each lane got the diff.
    pub parts: usize,
    /// All seven lanes.
    pub lanes: Vec<LaneReport>,
    /// What the change was asked to do.
    pub requirements: Requirements,
    /// The files of rules, from the base.
    pub guardrails: Vec<String>,
    /// How the change stands to those rules.
    pub guardrail_matrix: Vec<RuleCheck>,
    /// The checks at the time, each as `name: state`.
    pub checks: Vec<String>,
    /// The hints that the lanes shared.
    pub graph: GraphPacket,
    /// The prompt pack and its lenses, or why it was not used.
    pub prompt_pack: String,
    /// The path of `SOUL.md`, if the pack has one.
    pub soul: Option<String>,
    /// Findings whose place does not exist.
    pub dropped: Vec<Dropped>,
}

/// What one lane did.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LaneReport {
    /// Which.
    pub lane: Lane,
    /// Whether it ran.
    pub state: LaneState,
    /// Why it was chosen or skipped, or how it failed.
    pub reason: String,
    /// The routes of the shared packet whose hints it was given.
    pub packet_routes_used: Vec<String>,
    /// The calls that were made for it alone, or the reason why there were none.
    pub graph_calls: Vec<Hint>,
    /// The files that it says it opened to confirm a hint.
    pub verified_paths: Vec<String>,
}

/// Whether a lane ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LaneState {
    /// It reviewed the whole target.
    Done,
    /// It gave no answer for at least one part.
    Failed,
    /// It was not chosen.
    Skipped,
}

impl From<&Reviewed> for FindingsFile {
    fn from(reviewed: &Reviewed) -> Self {
        Self {
            head: reviewed.head.clone(),
            findings: reviewed.findings.clone(),
            failed_lanes: reviewed.failed_lanes.clone(),
            extent: reviewed.extent.clone(),
        }
    }
}

impl Reviewed {
    /// Whether a lane failed, or publishing was blocked.
    pub fn falls_short(&self) -> bool {
        !self.failed_lanes.is_empty()
            || self
                .publication
                .as_ref()
                .is_some_and(|it| it.outcome == crate::PublishOutcome::Blocked)
    }
}
