//! How far a review looked, as titled lines of plain text.

use std::collections::BTreeSet;

use review_lanes::{
    Compliance, Coverage, Hint, LaneReport, LaneState, Requirement, Requirements, TargetPacket,
};
use review_report::words::count;
use review_triage::summary_of;

pub(super) fn rows(coverage: &Coverage) -> Vec<(String, String)> {
    let mut rows = Vec::new();
    let mut add = |title: &str, lines: Vec<String>| {
        let titles = [title].into_iter().chain(std::iter::repeat(""));
        rows.extend(titles.map(str::to_owned).zip(lines));
    };
    let dropped = coverage.dropped.iter().map(|it| {
        format!(
            "{}, since {}: {}",
            it.finding.place(),
            it.reason,
            summary_of(&it.finding.body, 100)
        )
    });
    add("Target", vec![target(&coverage.target)]);
    add("Left out", coverage.target.excluded_scope.clone());
    add("Mode", vec![mode(coverage)]);
    add("Lanes", coverage.lanes.iter().map(lane).collect());
    add("Dropped", dropped.collect());
    add("Requirements", or_none(requirements(&coverage.requirements)));
    add("Guardrails", or_none(guardrails(coverage)));
    add("Checks", or_none(coverage.checks.clone()));
    add("Graph", graph(coverage));
    add("Prompt pack", vec![coverage.prompt_pack.clone()]);
    add("SOUL.md", vec![coverage.soul.clone().unwrap_or("not found".to_owned())]);
    rows
}

fn or_none(lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() { vec!["none".to_owned()] } else { lines }
}

fn target(target: &TargetPacket) -> String {
    let short = |commit: &str| commit.chars().take(7).collect::<String>();
    let base =
        target.base_sha.as_deref().map(|base| format!("{}..", short(base))).unwrap_or_default();
    format!(
        "{} at {base}{}; later edits were not reviewed",
        count(target.included_files.len(), "file"),
        short(&target.head_sha)
    )
}

fn mode(coverage: &Coverage) -> String {
    let why =
        coverage.not_fast_because.as_ref().map(|reason| format!(", not fast, since {reason}"));
    let parts =
        (coverage.parts > 1).then(|| format!("; the diff went in {} parts", coverage.parts));
    format!("{}{}{}", coverage.mode, why.unwrap_or_default(), parts.unwrap_or_default())
}

fn lane(report: &LaneReport) -> String {
    let LaneReport { lane, reason, .. } = report;
    match report.state {
        LaneState::Done => format!("{lane}: done ({reason})"),
        LaneState::Failed => format!("{lane}: NOT FINISHED, since {reason}"),
        LaneState::Skipped => format!("{lane}: skipped ({reason})"),
    }
}

fn requirements(requirements: &Requirements) -> Vec<String> {
    let source = |it: &Requirement| {
        let title = it.title.as_ref().map(|title| format!(" {title}")).unwrap_or_default();
        format!(
            "{}{title} ({}{})",
            it.reference,
            it.role(),
            if it.fetched { "" } else { ", not read" }
        )
    };
    let plan = requirements.plan.iter().map(|file| format!("the plan in {file}"));
    let criteria = requirements.criteria.iter().map(|criterion| format!("criterion: {criterion}"));
    requirements.sources.iter().map(source).chain(plan).chain(criteria).collect()
}

fn guardrails(coverage: &Coverage) -> Vec<String> {
    let open =
        coverage.guardrail_matrix.iter().filter(|check| check.compliance != Compliance::Kept);
    let open = open.map(|check| format!("{} in {}: {}", check.compliance, check.file, check.rule));
    coverage.guardrails.iter().map(|file| format!("{file}, from the base")).chain(open).collect()
}

fn graph(coverage: &Coverage) -> Vec<String> {
    let (hints, gaps): (Vec<&Hint>, Vec<&Hint>) =
        coverage.graph.hints.iter().partition(|hint| hint.is_material());
    let mut lines = vec![format!(
        "{} from {}",
        count(hints.len(), "hint"),
        coverage.graph.sources.join(" and ")
    )];
    // With git alone, every route is missing. A server that failed has had its warning.
    if coverage.graph.sources.len() == 1 {
        return lines;
    }
    let gap = |hint: &&Hint| {
        let detail =
            if hint.evidence.is_empty() { String::new() } else { format!(" ({})", hint.evidence) };
        Some(format!("{}: {}{detail}", hint.route, hint.gap?))
    };
    lines.extend(BTreeSet::from_iter(gaps.iter().filter_map(gap)));
    for report in coverage.lanes.iter().filter(|report| report.state != LaneState::Skipped) {
        lines.push(format!(
            "for {}: {}",
            report.lane,
            Vec::from_iter(report.graph_calls.iter().map(Hint::title)).join(", ")
        ));
    }
    lines
}
