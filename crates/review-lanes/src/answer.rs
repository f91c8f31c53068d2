//! What a lane answers. The comments here are what the agent is told of each key.

use review_triage::{Finding, Lane, Prevention, Severity, Side};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct LaneAnswer {
    /// The problems that you can show.
    pub(crate) findings: Vec<Reported>,
    /// What only the author can settle.
    #[serde(default)]
    pub(crate) open_questions: Vec<String>,
    /// What could be wrong, and that no existing evidence rules out.
    #[serde(default)]
    pub(crate) residual_risks: Vec<String>,
    /// For the guardrail lane: each rule that applies to a changed file. Otherwise empty.
    #[serde(default)]
    pub(crate) guardrails: Vec<RuleCheck>,
    /// The files that you opened because the graph pointed there.
    #[serde(default)]
    pub(crate) verified_paths: Vec<String>,
    /// Concerns from the graph that you could not confirm.
    #[serde(default)]
    pub(crate) graph_risks: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Reported {
    /// The file, from the repository's root.
    path: String,
    /// The line, or the last of several; null for the file as a whole.
    line: Option<u32>,
    side: Side,
    severity: Severity,
    /// The problem, in Markdown.
    body: String,
    /// The first line, if it is on several.
    start_line: Option<u32>,
    /// Further lines of this file and side that show the same problem.
    #[serde(default)]
    other_lines: Vec<u32>,
    /// The input or state, and the wrong outcome.
    why: Option<String>,
    /// The correction.
    fix: Option<String>,
    /// For the guardrail lane only.
    prevention: Option<Prevention>,
    /// If you have several lanes, the one that it belongs to.
    lane: Option<String>,
}

/// How one file stands to one of the repository's rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RuleCheck {
    /// The changed file.
    pub file: String,
    /// The file that has the rule.
    pub source: String,
    /// The rule, in a few words.
    pub rule: String,
    /// Whether it is kept.
    pub compliance: Compliance,
    /// What shows that.
    pub evidence: String,
}

/// Whether a rule is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Compliance {
    /// It is.
    Kept,
    /// It is not.
    Broken,
    /// The diff does not show.
    Unclear,
}

impl std::fmt::Display for Compliance {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

impl Reported {
    /// As found by the worker for `lanes`, which cannot speak for another.
    pub(crate) fn into_finding(self, lanes: &[Lane]) -> Finding {
        let named =
            self.lane.and_then(|name| name.parse().ok()).filter(|lane| lanes.contains(lane));
        Finding {
            path: self.path,
            line: self.line,
            start_line: self.start_line,
            other_lines: self.other_lines,
            side: self.side,
            severity: self.severity,
            lane: named.map_or_else(|| task_of(lanes), |lane: Lane| lane.to_string()),
            body: self.body,
            why: self.why,
            fix: self.fix,
            prevention: self.prevention,
            ..Finding::default()
        }
    }
}

/// The name of the worker for `lanes`.
pub(crate) fn task_of(lanes: &[Lane]) -> String {
    Vec::from_iter(lanes.iter().map(Lane::to_string)).join("+")
}
