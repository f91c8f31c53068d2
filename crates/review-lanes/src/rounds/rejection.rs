//! A remark that an earlier round found to be wrong.

use review_triage::{Finding, Likeness};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::lenient::{number, text};

/// One item of `reject_patterns_NAME.json`, or of `reject_patterns_NAME_YYYYMMDD-HHMMSS.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rejection {
    /// GitHub's number for the comment, or a text such as `local_0_2`.
    pub comment_id: Value,
    /// Its file.
    #[serde(deserialize_with = "text")]
    pub path: String,
    /// Its line.
    #[serde(deserialize_with = "number")]
    pub line: Option<u32>,
    /// What it said.
    #[serde(deserialize_with = "text")]
    pub body: String,
    /// Why it is wrong.
    #[serde(deserialize_with = "text")]
    pub evidence: String,
    /// The kind of mistake.
    #[serde(deserialize_with = "text")]
    pub category: String,
    /// The pull request, if there is one.
    #[serde(deserialize_with = "number")]
    pub pr_number: Option<u64>,
    /// The branch.
    #[serde(deserialize_with = "text")]
    pub feature_branch: String,
    /// Keys that we do not know.
    #[serde(flatten)]
    pub more: Map<String, Value>,
}

impl Rejection {
    /// Whether `finding` raises the same point, about as far away as fixes can have moved it.
    pub fn covers(&self, finding: &Finding) -> bool {
        const DRIFT: u32 = 50;
        let is_near =
            self.line.zip(finding.line).is_none_or(|(then, now)| then.abs_diff(now) <= DRIFT);
        let said = self
            .body
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(": "))
            .filter(|(label, _)| label.split(' ').count() == 2);
        let said = said.map_or(&*self.body, |(_, said)| said);
        self.path == finding.path
            && is_near
            && Likeness::to_finding(said, finding) == Likeness::Same
    }
}
