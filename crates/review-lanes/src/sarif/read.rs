//! Any tool's SARIF as findings. Almost every key of it is optional.

use std::mem::take;

use review_flow::Warnings;
use review_triage::{Finding, Severity, code_span};
use serde_json::Value;

use super::OURS;
use super::place::{path, roots};
use crate::FindingsFile;

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn read(log: Value, warnings: &mut Warnings) -> Result<FindingsFile, String> {
    if let Some(version) = log["version"].as_str().filter(|version| !version.starts_with("2.")) {
        return Err(format!("it is SARIF {version}: have the tool write 2.1.0"));
    }
    if items(&log["runs"]).is_empty() {
        return Err("it has no run, so nothing was analysed: run the tool again".to_owned());
    }
    let mut file = FindingsFile::default();
    for run in items(&log["runs"]) {
        let tool = run["tool"]["driver"]["name"].as_str().unwrap_or("sarif");
        match run["versionControlProvenance"][0]["revisionId"]
            .as_str()
            .or(run["properties"]["head"].as_str())
        {
            Some(head) if file.head.is_empty() => head.clone_into(&mut file.head),
            Some(head) if head != file.head => {
                return Err(format!(
                    "its runs are about {} and {head}: publish one commit's at a time",
                    file.head
                ));
            }
            _ => {}
        }
        note_extent(&mut file, run, tool);
        let (open, settled): (Vec<_>, Vec<_>) =
            items(&run["results"]).iter().partition(|result| is_open(result));
        if !settled.is_empty() {
            warnings.add(format!("{tool} marks {} of its results as passed, suppressed or gone, so they are no findings", settled.len()));
        }
        file.findings.extend(open.into_iter().map(|result| finding(result, run, tool)));
    }
    Ok(file)
}

/// Notes who made `run`, and how far they got.
fn note_extent(file: &mut FindingsFile, run: &Value, tool: &str) {
    let ours = &run["properties"][OURS];
    let (mut tools, mut known) = (take(&mut file.extent.tools), take(&mut file.extent.roots));
    match serde_json::from_value(ours["extent"].clone()) {
        Ok(extent) => file.extent = extent,
        Err(_) if tools.iter().any(|known| known == tool) => {}
        Err(_) => tools.push(tool.to_owned()),
    }
    known.extend(roots(run));
    (file.extent.tools, file.extent.roots) = (tools, known);

    let lanes = Vec::from_iter(items(&ours["failedLanes"]).iter().filter_map(Value::as_str));
    // An empty list of results is a clean run. No list is none at all.
    let has_failed = !run["results"].is_array()
        || items(&run["invocations"]).iter().any(|it| it["executionSuccessful"] == false);
    let failed = if lanes.is_empty() && has_failed { vec![tool] } else { lanes };
    file.failed_lanes.extend(failed.into_iter().map(str::to_owned));
}

fn is_open(result: &Value) -> bool {
    let is_suppressed = items(&result["suppressions"])
        .iter()
        .any(|it| it["status"].as_str().is_none_or(|status| status == "accepted"));
    !is_suppressed
        && result["baselineState"] != "absent"
        && result["kind"] != "pass"
        && result["kind"] != "notApplicable"
}

fn finding(result: &Value, run: &Value, tool: &str) -> Finding {
    if let Ok(ours) = serde_json::from_value(result["properties"][OURS].clone()) {
        return ours;
    }
    let rules = items(&run["tool"]["driver"]["rules"]);
    let id = result["ruleId"].as_str().or(result["rule"]["id"].as_str());
    let by_index = || rules.get(usize::try_from(result["ruleIndex"].as_u64()?).ok()?);
    let rule = rules
        .iter()
        .find(|rule| id.is_some() && rule["id"].as_str() == id)
        .or_else(by_index)
        .unwrap_or(&Value::Null);
    let place = &result["locations"][0]["physicalLocation"];
    let [first, last] = ["startLine", "endLine"].map(|key| {
        place["region"][key]
            .as_u64()
            .and_then(|line| u32::try_from(line).ok())
            .filter(|&line| line > 0)
    });
    let (text, is_plain) = message(&result["message"], rule);
    let named = id.or(rule["id"].as_str()).map(|id| format!(" ({})", code_span(id)));
    Finding {
        path: path(&place["artifactLocation"], run),
        line: last.max(first),
        start_line: first.filter(|_| first < last),
        severity: match result["level"].as_str().or(rule["defaultConfiguration"]["level"].as_str())
        {
            Some("error") => Severity::P1,
            Some("note" | "none") => Severity::P3,
            _ => Severity::P2,
        },
        lane: tool.to_owned(),
        body: text + &named.unwrap_or_default(),
        is_plain,
        ..Finding::default()
    }
}

/// The text, and whether it is plain. It may be a template, of the result's own or of its rule.
fn message(message: &Value, rule: &Value) -> (String, bool) {
    let of_rule = &rule["messageStrings"][message["id"].as_str().unwrap_or_default()];
    let mut sources = [message, of_rule, &rule["shortDescription"]].into_iter();
    let found = sources.find_map(|source| {
        let plain = source["text"].as_str().map(|text| (text, true));
        source["markdown"].as_str().map(|text| (text, false)).or(plain)
    });
    let (template, is_plain) = found.unwrap_or(("A rule is broken here.", true));
    let arguments = items(&message["arguments"]).iter().filter_map(Value::as_str).enumerate();
    let text = arguments.fold(template.to_owned(), |text, (index, argument)| {
        text.replace(&format!("{{{index}}}"), argument)
    });
    (text, is_plain)
}
