//! One line of a diagnosis.

use std::fmt::Display;

use serde::Serialize;

/// How a check came out, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CheckResult {
    /// Nothing is to be done.
    Ok,
    /// The gate works, but is weaker or more tiresome than it could be.
    Warning,
    /// It could not be found out.
    Unknown,
    /// The gate does not work, or holds nothing.
    Problem,
}

/// One thing that was checked.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Check {
    /// What was checked. Every diagnosis has each name once.
    pub name: &'static str,
    /// How it came out.
    pub result: CheckResult,
    /// What was found.
    pub detail: String,
    /// What to do, unless it is ok.
    pub remedy: Option<String>,
}

/// What a check found, before it has its name.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    result: CheckResult,
    detail: String,
    remedy: Option<String>,
}

pub(super) fn ok(detail: impl Display) -> Finding {
    Finding { result: CheckResult::Ok, detail: detail.to_string(), remedy: None }
}

pub(super) fn warning(detail: impl Display, remedy: impl Display) -> Finding {
    Finding { result: CheckResult::Warning, remedy: Some(remedy.to_string()), ..ok(detail) }
}

pub(super) fn unknown(detail: impl Display, remedy: impl Display) -> Finding {
    Finding { result: CheckResult::Unknown, ..warning(detail, remedy) }
}

pub(super) fn problem(detail: impl Display, remedy: impl Display) -> Finding {
    Finding { result: CheckResult::Problem, ..warning(detail, remedy) }
}

/// For a check that rests on another, `first`, which did not pass.
pub(super) fn after(first: &str) -> Finding {
    unknown("it could not be checked", format!("mend `{first}` first"))
}

impl Finding {
    pub(super) fn named(self, name: &'static str) -> Check {
        Check { name, result: self.result, detail: self.detail, remedy: self.remedy }
    }

    /// All of `faults` as one, as bad as the worst. If there is none, it is `self`.
    pub(super) fn unless(self, faults: impl IntoIterator<Item = Self>) -> Self {
        let mut faults = Vec::from_iter(faults);
        faults.sort_by_key(|fault| std::cmp::Reverse(fault.result));
        let Some(worst) = faults.first() else { return self };
        let joined = |parts: indexmap::IndexSet<&str>| Vec::from_iter(parts).join("; ");
        Self {
            result: worst.result,
            detail: joined(faults.iter().map(|fault| &*fault.detail).collect()),
            remedy: Some(joined(
                faults.iter().filter_map(|fault| fault.remedy.as_deref()).collect(),
            )),
        }
    }
}

/// Our errors give the cause, a colon, and the remedy.
pub(super) fn problem_from(error: impl Display, otherwise: &str) -> Finding {
    let message = error.to_string();
    let (cause, remedy) = message.split_once(": ").unwrap_or((&message, otherwise));
    problem(cause, remedy)
}
