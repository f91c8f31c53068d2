//! Any tool's SARIF as findings. Almost every key of it is optional.

use std::mem::take;

use review_flow::Warnings;
use review_triage::{Finding, Severity, code_span};
use serde_json::Value;

use super::descriptor::Descriptor;
use super::fix::{Fix, Suggestion};
use super::message::message;
use super::place::{place, roots};
use super::region::{Region, Unit, units};
use super::shortfall::shortfalls;
use super::{OURS, items, number};
use crate::FindingsFile;
use crate::target::checksum;

/// The rules under which ruff says that it could not read or parse a file. It sends no notification.
const RUFF_GAVE_UP: [&str; 3] = ["E902", "E999", "invalid-syntax"];

/// What a result tells beyond its finding. Most of it takes the file's text to understand.
#[derive(Clone, Debug)]
pub(crate) struct Detail {
    /// Which runs it is of.
    pub(crate) series: String,
    /// Whether it says that the rest of its file was not analysed.
    pub(crate) is_unread: bool,
    pub(crate) has_fix: bool,
    fixes: Vec<Fix>,
    /// Its place, if that is not given by lines.
    offsets: Option<Region>,
    units: &'static [Unit],
}

impl Detail {
    pub(crate) fn has_offsets(&self) -> bool {
        self.offsets.is_some()
    }

    /// The lines of `file` that its offsets mean.
    pub(crate) fn lines_in(&self, file: &str) -> Option<[u32; 2]> {
        self.offsets.as_ref()?.lines_in(file, self.units)
    }

    /// Those of its fixes that fit `file`, for a finding on `lines`.
    pub(crate) fn suggestions(&self, file: &str, lines: [u32; 2]) -> Vec<Suggestion> {
        self.fixes.iter().filter_map(|fix| fix.suggestion(file, self.units, lines)).collect()
    }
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
        for (finding, detail) in open.into_iter().map(|result| finding(result, run, tool)) {
            file.findings.push(finding);
            file.extent.logs.details.push(detail);
        }
    }
    Ok(file)
}

/// Notes who made `run`, and how far they got.
fn note_extent(file: &mut FindingsFile, run: &Value, tool: &str) {
    let ours = &run["properties"][OURS];
    let mut logs = take(&mut file.extent.logs);
    match serde_json::from_value(ours["extent"].clone()) {
        Ok(extent) => file.extent = extent,
        Err(_) => {
            add_once(&mut logs.tools, tool);
            logs.series.insert(series(run, tool), tool.to_owned());
        }
    }
    logs.roots.extend(roots(run));

    let lanes = Vec::from_iter(items(&ours["failedLanes"]).iter().filter_map(Value::as_str));
    let shortfalls = if lanes.is_empty() { shortfalls(run, tool) } else { Vec::new() };
    let failed = shortfalls.iter().any(|it| it.is_certain).then_some(tool);
    lanes.into_iter().chain(failed).for_each(|name| add_once(&mut file.failed_lanes, name));
    logs.shortfalls.extend(shortfalls);
    file.extent.logs = logs;
}

fn add_once(names: &mut Vec<String>, name: &str) {
    if names.iter().all(|known| known != name) {
        names.push(name.to_owned());
    }
}

/// §3.27.9, §3.27.23 and §3.27.24. A suppression that anyone disputes suppresses nothing.
fn is_open(result: &Value) -> bool {
    let suppressions = items(&result["suppressions"]);
    let holds = |it: &Value| it["status"].as_str().is_none_or(|status| status == "accepted");
    (suppressions.is_empty() || !suppressions.iter().all(holds))
        && result["baselineState"] != "absent"
        && result["kind"] != "pass"
        && result["kind"] != "notApplicable"
}

fn finding(result: &Value, run: &Value, tool: &str) -> (Finding, Option<Detail>) {
    if let Ok(ours) = serde_json::from_value(result["properties"][OURS].clone()) {
        return (ours, None);
    }
    let rule = Descriptor::of_result(result, run);
    let (path, regions) = place(result, run);
    let (text, is_plain) =
        message(result, &rule).unwrap_or(("A rule is broken here.".to_owned(), true));
    let named = rule.id.filter(|id| !id.is_empty()).map(|id| format!(" ({})", code_span(id)));
    let fixes = items(&result["fixes"]);
    let detail = Detail {
        series: series(run, tool),
        is_unread: tool == "ruff"
            && (rule.id.is_some_and(|id| RUFF_GAVE_UP.contains(&id))
                || text.starts_with("SyntaxError")),
        has_fix: !fixes.is_empty(),
        fixes: fixes.iter().filter_map(|fix| Fix::read(fix, &path, run)).collect(),
        offsets: regions.first().filter(|region| region.lines().is_none()).cloned(),
        units: units(run),
    };
    let mut lines = regions.iter().map(Region::lines);
    let own = lines.next().flatten();
    let finding = Finding {
        path,
        line: own.map(|[_, last]| last),
        start_line: own.filter(|[first, last]| first < last).map(|[first, _]| first),
        other_lines: lines
            .flatten()
            .filter(|&it| Some(it) != own)
            .map(|[first, _]| first)
            .collect(),
        severity: severity(result, &rule, run),
        lane: tool.to_owned(),
        body: text + &named.unwrap_or_default(),
        is_plain,
        ..Finding::default()
    };
    (finding, Some(detail))
}

/// §3.27.10.
fn severity(result: &Value, rule: &Descriptor<'_>, run: &Value) -> Severity {
    let invocations = items(&run["invocations"]);
    let index = number(&result["provenance"]["invocationIndex"]);
    let invocation =
        index.or((invocations.len() == 1).then_some(0)).and_then(|at| invocations.get(at));
    let unstated = || match result["kind"].as_str() {
        None | Some("fail") => rule.level(invocation.unwrap_or(&Value::Null)),
        Some(_) => "none",
    };
    match result["level"].as_str().unwrap_or_else(unstated) {
        "error" => Severity::P1,
        "note" | "none" => Severity::P3,
        _ => Severity::P2,
    }
}

/// What the runs that stand for each other share: the tool, and any category (§3.17.3).
fn series(run: &Value, tool: &str) -> String {
    let id = run["automationDetails"]["id"].as_str().unwrap_or_default();
    let category = id.rsplit_once('/').map_or("", |(category, _)| category);
    checksum(format!("{tool}\0{category}"))[..12].to_owned()
}
