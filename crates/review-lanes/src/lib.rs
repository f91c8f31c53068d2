//! One of revpin's own parts: reviewing a change in lanes, and publishing findings.
//!
//! A [`ReviewJob`] pins its target once, briefs an agent for each lane, and merges their answers in
//! code. It reviews nothing itself. A [`PublishJob`] posts findings, from there or from any other
//! tool, once and on the right line. [`Rounds`] holds the files of rounds that stay on this machine.

mod answer;
mod briefing;
mod diff;
mod error;
mod evidence;
mod extent;
mod findings_file;
mod graph;
mod guardrails;
mod hearing;
mod pack;
mod publish;
mod requirements;
mod review;
mod reviewed;
mod rounds;
mod sameness;
mod sarif;
mod synthesis;
mod target;

pub use answer::{Compliance, RuleCheck};
pub use error::LanesError;
pub use extent::Extent;
pub use findings_file::FindingsFile;
pub use graph::{Gap, GraphPacket, GraphSources, Hint, Section};
pub use guardrails::rules_for;
pub use pack::PromptPack;
pub use publish::{
    Doubt, Fate, KeptOpen, Linted, LinterScope, Publication, PublishJob, PublishOptions,
    PublishOutcome, Published, PublishedFinding,
};
pub use requirements::{Grounding, Plan, Requirement, Requirements};
pub use review::{ReviewJob, ReviewOptions};
pub use reviewed::{Coverage, LaneReport, LaneState, Reviewed};
pub use rounds::{
    ContextEntry, DiffContext, LocalFinding, LocalFindings, Rejection, Rounds, lenient,
};
pub use synthesis::{Dropped, Synthesis};
pub use target::{IncludedFile, Target, TargetKind, TargetPacket};
