//! What a review hands to `fix`, in the shapes of the autoskillit workflow.

use review_triage::Finding;
use serde::{Deserialize, Serialize};

use super::lenient::{count, number, text};
use crate::Reviewed;

/// `local_findings_NAME.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(expecting = "an object with `findings`")]
pub struct LocalFindings {
    /// The findings.
    pub findings: Vec<LocalFinding>,
    /// The review in a line.
    #[serde(default, deserialize_with = "text")]
    pub summary: String,
    /// `approved`, `approved_with_comments`, `changes_requested` or `needs_human`.
    #[serde(default, deserialize_with = "text")]
    pub verdict: String,
    /// The pull request, if there is one.
    #[serde(default, deserialize_with = "number")]
    pub pr_number: Option<u64>,
    /// The round, from 0.
    #[serde(default, deserialize_with = "count")]
    pub iteration: u64,
    /// The commit that was reviewed. Only revpin writes it.
    #[serde(default)]
    pub head: Option<String>,
}

/// One of [`LocalFindings`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LocalFinding {
    /// Its file.
    #[serde(deserialize_with = "text")]
    pub path: String,
    /// Its line.
    #[serde(deserialize_with = "number")]
    pub line: Option<u32>,
    /// `[severity] dimension: text`.
    #[serde(deserialize_with = "text")]
    pub body: String,
    /// `critical`, `warning` or `info`.
    #[serde(deserialize_with = "text")]
    pub severity: String,
    /// The lane.
    #[serde(deserialize_with = "text")]
    pub dimension: String,
    /// `RIGHT` or `LEFT`.
    #[serde(deserialize_with = "text")]
    pub side: String,
}

/// `diff_context_NAME.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DiffContext {
    /// The pull request, if there is one.
    #[serde(deserialize_with = "number")]
    pub pr_number: Option<u64>,
    /// 1.
    #[serde(deserialize_with = "count")]
    pub schema_version: u64,
    /// When the review was made.
    #[serde(deserialize_with = "text")]
    pub written_at: String,
    /// One for each finding, in their order.
    pub context_entries: Vec<ContextEntry>,
}

/// One of [`DiffContext`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ContextEntry {
    /// The finding's file.
    #[serde(deserialize_with = "text")]
    pub path: String,
    /// Its line.
    #[serde(deserialize_with = "number")]
    pub line: Option<u32>,
    /// `critical`, `warning` or `info`.
    #[serde(deserialize_with = "text")]
    pub severity: String,
    /// The lane.
    #[serde(deserialize_with = "text")]
    pub dimension: String,
    /// What it says.
    #[serde(deserialize_with = "text")]
    pub message: String,
    /// The rows of the diff within 50 lines of it. Empty if there are none.
    #[serde(deserialize_with = "text")]
    pub code_region: String,
}

impl LocalFindings {
    pub(super) fn of(reviewed: &Reviewed, iteration: u64) -> Self {
        let local = |finding: &Finding| LocalFinding {
            path: finding.path.clone(),
            line: finding.line,
            body: format!("[{}] {}: {}", finding.severity.tier(), finding.lane, finding.text()),
            severity: finding.severity.tier().to_owned(),
            dimension: finding.lane.clone(),
            side: finding.side.to_string(),
        };
        let verdict = match reviewed.findings.first() {
            Some(worst) if worst.severity.is_serious() => "changes_requested",
            _ if !reviewed.failed_lanes.is_empty() => "needs_human",
            Some(_) => "approved_with_comments",
            None => "approved",
        };
        Self {
            findings: reviewed.findings.iter().map(local).collect(),
            summary: format!(
                "Review of {}. Findings: {}.",
                reviewed.coverage.target.name,
                reviewed.findings.len()
            ),
            verdict: verdict.to_owned(),
            pr_number: reviewed.coverage.target.pr,
            iteration,
            head: Some(reviewed.head.clone()),
        }
    }
}

impl DiffContext {
    pub(super) fn of(reviewed: &Reviewed) -> Self {
        let entry = |(finding, region): (&Finding, &String)| ContextEntry {
            path: finding.path.clone(),
            line: finding.line,
            severity: finding.severity.tier().to_owned(),
            dimension: finding.lane.clone(),
            message: finding.text(),
            code_region: region.clone(),
        };
        Self {
            pr_number: reviewed.coverage.target.pr,
            schema_version: 1,
            written_at: reviewed.coverage.target.snapshot_time.clone(),
            context_entries: reviewed.findings.iter().zip(&reviewed.regions).map(entry).collect(),
        }
    }
}
