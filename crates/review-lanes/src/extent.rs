//! How far a review went. What is posted of it claims no more.

use std::collections::BTreeMap;

use review_triage::{code_span, cut};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::sarif::{Detail, Shortfall};

/// What keeps findings from standing for a whole review of a pull request. By default, nothing does.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Extent {
    /// The merge base, if `--base` chose it.
    pub(crate) base: Option<String>,
    /// The lanes that ran, if `--lanes` left any out.
    pub(crate) only_lanes: Vec<String>,
    /// Whether just the files of a list were read.
    pub(crate) only_files: bool,
    /// Whether the head holds changes that are not committed.
    pub(crate) uncommitted: bool,
    /// How many findings were dropped.
    pub(crate) dropped: usize,
    /// Whether the agent has already been asked which of the findings are one.
    #[serde(skip)]
    pub(crate) is_merged: bool,
    /// What other tools' SARIF told beside its findings.
    #[serde(skip)]
    pub(crate) logs: Logs,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Logs {
    /// The tools that wrote the findings.
    pub(crate) tools: Vec<String>,
    /// The tool of each series of runs.
    pub(crate) series: BTreeMap<String, String>,
    /// Where those tools say that the sources were.
    pub(crate) roots: Vec<String>,
    pub(crate) shortfalls: Vec<Shortfall>,
    /// In the order of the findings.
    pub(crate) details: Vec<Option<Detail>>,
}

impl Logs {
    /// The first of the shortfalls that `is_certain` or not, and how many more there are.
    pub(crate) fn shortfall(&self, is_certain: bool) -> Option<String> {
        let mut all = self.shortfalls.iter().filter(|it| it.is_certain == is_certain);
        let Shortfall { tool, why, .. } = all.next()?;
        let more =
            Some(all.count()).filter(|&more| more > 0).map(|more| format!(", and {more} more"));
        Some(format!("the log of {tool} tells of {why}{}", more.unwrap_or_default()))
    }
}

impl Extent {
    /// What was left out, as in "covers only …". `other_base` is the base if it is not the pull request's.
    pub(crate) fn limits(&self, other_base: Option<&str>) -> Option<String> {
        let lanes = if self.only_lanes.len() == 1 { "lane" } else { "lanes" };
        let limits = [
            other_base.map(|base| format!("the changes since {}", code_span(&cut(base, 7, "")))),
            self.only_files.then(|| "the files that were listed".to_owned()),
            (!self.only_lanes.is_empty())
                .then(|| format!("the {lanes} {}", names(&self.only_lanes))),
        ];
        let limits = Vec::from_iter(limits.into_iter().flatten());
        (!limits.is_empty()).then(|| format!("covers only {}", limits.join(", and only ")))
    }
}

/// Lanes or tools, as a comment lists them.
pub(crate) fn names(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let shown = names.into_iter().take(7).map(|name| code_span(&cut(name.as_ref(), 40, "…")));
    Vec::from_iter(shown).join(", ")
}
