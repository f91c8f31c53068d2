//! What a publication did.

use review_triage::{Anchor, Finding};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Doubt, Linted, PublishJob};

/// How a publication ended, and what became of each finding.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Published")]
#[non_exhaustive]
pub struct Publication {
    /// What any publication tells.
    #[serde(flatten)]
    pub published: Published,
    /// With `--linter`, what it left out and resolved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub linter: Option<Linted>,
    /// With `--fail-on`, how many findings are that severe or worse, said before or not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failing: Option<usize>,
    /// For a caller who settles doubts: those about the findings that were taken as new.
    #[serde(skip)]
    pub doubts: Vec<Doubt>,
}

impl Publication {
    /// Whether it was blocked, or has a finding that is to fail it.
    pub fn falls_short(&self) -> bool {
        self.published.outcome == PublishOutcome::Blocked
            || self.failing.is_some_and(|count| count > 0)
    }
}

/// How a publication ended, and what became of each finding.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Published {
    /// How it ended, or without `--post` would.
    pub outcome: PublishOutcome,
    /// How many findings there were, duplicates included.
    pub total_findings: usize,
    /// How many of them this run posted.
    pub commented_findings: usize,
    /// Whether it was a dry run, which sends nothing.
    pub dry_run: bool,
    /// The pull request's number.
    pub pr: u64,
    /// The commit that the findings are about.
    pub head: String,
    /// The pull request's head when it was last checked.
    pub current_head: String,
    /// What stopped it.
    pub blocker: Option<String>,
    /// The addresses of the general comments that this run posted.
    pub comments: Vec<String>,
    /// The address of the approval.
    pub approval: Option<String>,
    /// Why `--approve` was refused, though there was no finding.
    pub not_approved: Option<String>,
    /// Whether this dry run would post a comment.
    pub would_comment: bool,
    /// Whether this dry run would approve.
    pub would_approve: bool,
    /// Every finding, the most severe first.
    pub findings: Vec<PublishedFinding>,
}

/// How a publication ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PublishOutcome {
    /// At least one finding was new.
    Findings,
    /// There were findings, and each had been said already.
    DuplicateComment,
    /// There was none.
    Approval,
    /// It could not be completed.
    Blocked,
}

/// A finding, and what became of it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PublishedFinding {
    /// The finding.
    #[serde(flatten)]
    pub finding: Finding,
    /// What became of it.
    pub fate: Fate,
    /// The line that its inline comment is on.
    pub posted_line: Option<u32>,
    /// The address of its comment, or of the one that said it first.
    pub url: Option<String>,
    /// Why it is not inline.
    pub reason: Option<String>,
}

/// What became of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It is an inline comment.
    Inline,
    /// It is in the general comment.
    General,
    /// It had been said already.
    Duplicate,
    /// An earlier round found it to be wrong.
    Rejected,
    /// The publication stopped before it.
    Unposted,
}

impl Published {
    /// One that has done nothing yet. `order` has the positions of the job's findings.
    pub(super) fn new(job: &PublishJob<'_>, order: &[usize]) -> Self {
        let unposted = |finding: &Finding| PublishedFinding {
            finding: finding.clone(),
            fate: Fate::Unposted,
            posted_line: None,
            url: None,
            reason: None,
        };
        let findings = Vec::from_iter(order.iter().map(|&at| unposted(&job.file.findings[at])));
        Self {
            outcome: PublishOutcome::Blocked,
            total_findings: findings.len(),
            commented_findings: 0,
            dry_run: !job.post,
            pr: job.pull.id.number().get(),
            head: job.file.head.clone(),
            current_head: job.pull.head_commit.to_string(),
            blocker: None,
            comments: Vec::new(),
            approval: None,
            not_approved: None,
            would_comment: false,
            would_approve: false,
            findings,
        }
    }
}

impl PublishedFinding {
    pub(super) fn place_at(&mut self, anchor: Anchor, url: Option<String>) {
        (self.fate, self.posted_line, self.url) = (Fate::Inline, Some(anchor.line), url);
    }

    pub(super) fn leave_out(&mut self, fate: Fate, url: Option<String>, reason: String) {
        (self.fate, self.url, self.reason) = (fate, url, Some(reason));
    }

    /// Whether it is posted, or in a dry run would be.
    pub fn is_new(&self) -> bool {
        matches!(self.fate, Fate::Inline | Fate::General)
    }

    pub(super) fn is_commented(&self) -> bool {
        self.is_new() && self.url.is_some()
    }
}
