//! How far a review went. What is posted of it claims no more.

use review_triage::{code_span, cut};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    /// The other tools that wrote the findings.
    #[serde(skip)]
    pub(crate) tools: Vec<String>,
    /// Where those tools say that the sources were.
    #[serde(skip)]
    pub(crate) roots: Vec<String>,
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
