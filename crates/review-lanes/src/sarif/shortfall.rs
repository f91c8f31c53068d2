//! The ways in which a log says that its results may not be all (Appendix I).

use review_triage::summary_of;
use serde_json::Value;

use super::descriptor::Descriptor;
use super::items;
use super::message::message;

/// A reason not to take a run for a whole one.
#[derive(Clone, Debug)]
pub(crate) struct Shortfall {
    pub(crate) tool: String,
    /// As in "the log tells of …".
    pub(crate) why: String,
    /// Otherwise the tool only warns, which means that the analysis might be incomplete (§3.58.6).
    pub(crate) is_certain: bool,
}

/// Those of `run`, the most telling first.
pub(super) fn shortfalls(run: &Value, tool: &str) -> Vec<Shortfall> {
    let invocations =
        || items(&run["invocations"]).iter().chain([&run["conversion"]["invocation"]]);
    let notified = invocations().flat_map(|invocation| {
        let lists = ["toolExecutionNotifications", "toolConfigurationNotifications"];
        let all = lists.into_iter().flat_map(|list| items(&invocation[list]));
        all.filter_map(|notification| complaint(notification, invocation, run))
    });
    let failures = invocations().filter_map(failure).chain(lack(run));
    let all =
        notified.chain(failures.map(|why| (why.to_owned(), true))).chain(stopped_build(run, tool));
    all.map(|(why, is_certain)| Shortfall { tool: tool.to_owned(), why, is_certain }).collect()
}

/// What it says, and whether it is an error. A note is no complaint.
fn complaint(notification: &Value, invocation: &Value, run: &Value) -> Option<(String, bool)> {
    let descriptor = Descriptor::of_notification(notification, run);
    let level = notification["level"].as_str().unwrap_or_else(|| descriptor.level(invocation));
    if matches!(level, "note" | "none") {
        return None;
    }
    let text = message(notification, &descriptor).map(|(text, _)| text);
    let text = text.as_deref().or(notification["exception"]["message"].as_str());
    let place = &notification["locations"][0]["physicalLocation"]["artifactLocation"];
    let file = Some(super::place::path(place, run)).filter(|path| !path.is_empty());
    let file = file.map(|path| format!(" on {path}")).unwrap_or_default();
    let text = summary_of(text.or(descriptor.id).unwrap_or_default(), 200);
    let is_error = level == "error";
    Some((
        format!("{}{file} (\"{text}\")", if is_error { "an error" } else { "a warning" }),
        is_error,
    ))
}

fn failure(invocation: &Value) -> Option<&'static str> {
    let has =
        |key: &str| !invocation[key].is_null() && invocation[key] != "" && invocation[key] != 0;
    match () {
        () if has("processStartFailureMessage") => Some("a failure to start"),
        () if has("exitSignalName") || has("exitSignalNumber") => Some("a signal that ended it"),
        () => (invocation["executionSuccessful"] == false).then_some("a run that failed"),
    }
}

/// Clippy sends no notification. It lints no code that does not compile, and no crate after one with a denied lint.
fn stopped_build(run: &Value, tool: &str) -> Option<(String, bool)> {
    let errors =
        items(&run["results"]).iter().filter(|it| tool == "clippy" && it["level"] == "error");
    let is_compilers = |error: &Value| {
        error["ruleId"].as_str().is_none_or(|id| id.is_empty() || id.starts_with('E'))
    };
    let is_certain = errors.map(is_compilers).max()?;
    let why = if is_certain {
        "code that does not compile"
    } else {
        "a denied lint, which stops the build"
    };
    Some((why.to_owned(), is_certain))
}

/// An empty list of results is a clean run. No list is none at all.
fn lack(run: &Value) -> Option<&'static str> {
    let is_elsewhere = |key: &str| !items(&run["externalPropertyFileReferences"][key]).is_empty();
    if is_elsewhere("results") || is_elsewhere("invocations") {
        return Some("a part that is in another file");
    }
    (!run["results"].is_array()).then_some("a run with no list of results")
}
