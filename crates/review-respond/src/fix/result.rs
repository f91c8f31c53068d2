//! What a round of fixing came to.

use std::path::PathBuf;

use review_lanes::Reviewed;
use review_model::{Commit, PullNumber};
use review_triage::{Disposition, Severity};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Judged, Replies, Spot};

/// A round of fixing.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fixed {
    /// The pull request, if there is one.
    pub pr: Option<PullNumber>,
    /// The branch.
    pub head_branch: String,
    /// The branch that it is to land on.
    pub base_branch: String,
    /// The round in a word.
    pub verdict: Conclusion,
    /// How many findings have a new commit.
    pub fixes_applied: usize,
    /// How many were to be fixed, and could not be.
    pub fix_failures: usize,
    /// Every open thread or finding.
    pub findings: Vec<FixedThread>,
    /// The tests, if they were run.
    pub tests: Option<TestRun>,
    /// The review of the new commits, with `--review`.
    pub review: Option<Reviewed>,
    /// Whether commits were pushed.
    pub pushed: bool,
    /// Whether the checkout has commits that the pull request has not.
    pub has_unpushed: bool,
    /// The replies, with `--post`.
    pub replies: Option<Replies>,
    /// How many observations of local rounds were posted.
    pub observations_posted: usize,
    /// What was to be pushed or posted, and was not.
    pub shortfalls: Vec<String>,
    /// The analysis, which was written before any edit.
    pub analysis_path: PathBuf,
    /// The report.
    pub report_path: PathBuf,
    /// The remarks that were found to be wrong.
    pub reject_patterns_path: PathBuf,
    /// In a local round, the remarks that are left for people.
    pub deferred_observations_path: Option<PathBuf>,
}

/// A round in a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    /// Something was fixed.
    RealFix,
    /// Nothing needed fixing.
    #[default]
    AlreadyGreen,
    /// Nothing was fixed, and a fix failed.
    FixFailed,
    /// Nothing was fixed, and a fix or a judgement is left for a person.
    NeedsHuman,
    /// The tests fail.
    TestsFailed,
}

/// What became of one thread or finding.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FixedThread {
    /// Which, and where.
    #[serde(flatten)]
    pub spot: Spot,
    /// How bad it is.
    pub severity: Severity,
    /// What its triage came to.
    pub disposition: Disposition,
    /// What was done.
    pub outcome: FixOutcome,
    /// The commit that fixes it.
    pub commit: Option<Commit>,
    /// Why there is none.
    pub reason: Option<String>,
}

/// What was done about a thread or finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FixOutcome {
    /// It has a new commit.
    Fixed,
    /// An earlier round fixed it.
    FixedBefore,
    /// It was not to be fixed, or was not chosen.
    NotChosen,
    /// Its file or its lines are gone.
    Skipped,
    /// A person must decide.
    LeftForPerson,
    /// The fix was tried, and undone.
    Failed,
}

/// How the tests went.
#[derive(Serialize, JsonSchema)]
pub struct TestRun {
    /// How often they were run.
    pub iterations: usize,
    /// The command that failed last, and the end of what it printed. Nothing if they pass.
    pub failure: Option<String>,
}

impl FixedThread {
    /// Whether it is a P0 that was found to be right, and has no fix.
    fn is_grave_and_open(&self) -> bool {
        (self.severity, self.disposition) == (Severity::P0, Disposition::Fix)
            && self.commit.is_none()
    }

    pub(super) fn new(judged: &Judged, outcome: FixOutcome, why: Option<String>) -> Self {
        let (&Judged { severity, disposition, .. }, spot) = (judged, judged.spot.clone());
        Self { spot, severity, disposition, outcome, commit: None, reason: why }
    }
}

impl Fixed {
    /// Whether something that was to be done was not.
    pub fn falls_short(&self) -> bool {
        self.tests_fail()
            || self.fix_failures > 0
            || self.findings.iter().any(FixedThread::is_grave_and_open)
            || !self.shortfalls.is_empty()
            || self.replies.as_ref().is_some_and(Replies::falls_short)
    }

    /// Whether the tests were run, and fail.
    pub fn tests_fail(&self) -> bool {
        self.tests.as_ref().is_some_and(|run| run.failure.is_some())
    }

    pub(crate) fn of(&self, judged: &Judged) -> Option<&FixedThread> {
        self.findings.iter().find(|handled| handled.spot.id == judged.spot.id)
    }

    pub(super) fn count(&self, outcome: FixOutcome) -> usize {
        self.findings.iter().filter(|handled| handled.outcome == outcome).count()
    }

    pub(super) fn conclude(&mut self) {
        (self.fixes_applied, self.fix_failures) =
            (self.count(FixOutcome::Fixed), self.count(FixOutcome::Failed));
        self.verdict = match () {
            () if self.tests_fail() => Conclusion::TestsFailed,
            () if self.fixes_applied > 0 => Conclusion::RealFix,
            () if self.fix_failures > 0 => Conclusion::FixFailed,
            () if self.count(FixOutcome::LeftForPerson) > 0 => Conclusion::NeedsHuman,
            () => Conclusion::AlreadyGreen,
        };
    }
}
