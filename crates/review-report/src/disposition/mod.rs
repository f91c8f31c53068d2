//! The disposition of comments: every remark, what became of it, and who signed off what.

mod formats;
mod remarks;
mod threads;

use std::collections::HashMap;

pub use crate::table::ExportError;
use review_coverage::{BlockReport, Report, Standing, VerdictOnBlock};
use review_model::{Conversation, Judgement, Label, Review, Target, Thread, Timestamp, Verdict};
use serde::Serialize;

/// What a disposition is made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    /// The status.
    pub report: &'a Report,
    /// The pull request's title, if known.
    pub title: Option<&'a str>,
    /// Labels in reading order. Any other comes after them.
    pub order: &'a [Label],
    /// The conversation.
    pub conversation: &'a Conversation,
    /// The submitted reviews.
    pub reviews: &'a [Review],
    /// The inline threads, in the order of the report's.
    pub threads: &'a [Thread],
}

/// Every remark on a pull request, and every sign-off.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct DispositionReport {
    /// The pull request, and its title.
    title: String,
    /// The versions, and the gate's answer.
    state: String,
    /// What could not be looked at, and so may be missing.
    limits: Vec<String>,
    /// Review comments and inline threads, in reading order.
    comments: Vec<Row>,
    /// What people said outside those, oldest first.
    general_remarks: Vec<Row>,
    /// Verdicts and approvals, in reading order.
    sign_offs: Vec<Row>,
}

/// One line of the report. What does not apply is empty.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct Row {
    id: String,
    block: String,
    reviewer: String,
    role: String,
    kind: String,
    text: String,
    status: String,
    outcome: String,
    answer: String,
    decided_by: String,
    decided_at: String,
    link: String,
    /// When it was said.
    raised_at: String,
    /// The commit that a sign-off is at.
    version: String,
}

impl Row {
    fn time(&self) -> Option<Timestamp> {
        self.raised_at.parse().ok()
    }
}

impl DispositionReport {
    /// Draws it up.
    pub fn of(sources: Sources<'_>) -> Self {
        let report = sources.report;
        let positions: HashMap<&str, usize> =
            sources.order.iter().map(Label::as_str).zip(0..).collect();
        let in_reading_order = |mut rows: Vec<Row>| {
            rows.sort_by_cached_key(|row| {
                (
                    positions.get(&*row.block).copied().unwrap_or(usize::MAX),
                    row.block.clone(),
                    row.time(),
                )
            });
            rows
        };
        let comments = report.records().comments().iter().map(remarks::of_comment);
        let threads = report
            .threads()
            .iter()
            .zip(sources.threads)
            .map(|(placed, thread)| threads::row(placed, thread, report));
        let limits = report.limits();
        let unknown = limits.gaps.iter().map(|gap| format!("Not known: {gap}"));
        Self {
            title: sources
                .title
                .map_or(report.pull().to_string(), |title| format!("{}: {title}", report.pull())),
            state: format!(
                "{}. {}.",
                crate::words::span(report.base(), report.head()),
                crate::summary::headline(report)
            ),
            limits: unknown
                .chain(limits.skipped.iter().map(|check| format!("Not checked offline: {check}")))
                .collect(),
            comments: in_reading_order(comments.chain(threads).collect()),
            general_remarks: remarks::general(sources),
            sign_offs: in_reading_order(sign_offs(report)),
        }
    }

    /// What could not be looked at, and so may be missing from it.
    pub fn limits(&self) -> &[String] {
        &self.limits
    }

    /// How many comments and threads, general remarks and sign-offs it has.
    pub fn counts(&self) -> [usize; 3] {
        [&self.comments, &self.general_remarks, &self.sign_offs].map(Vec::len)
    }
}

/// Those on changed blocks, and then those on pages, inputs and other blocks.
fn sign_offs(report: &Report) -> Vec<Row> {
    let mut records: HashMap<_, &Verdict> =
        report.records().verdicts().iter().map(|verdict| (verdict.id(), verdict)).collect();
    let mut rows = Vec::new();
    for block in report.blocks() {
        for verdict in block.verdicts() {
            let record = verdict.id.as_ref().and_then(|id| records.remove(id));
            rows.push(on_block(block, verdict, record));
        }
    }
    let others =
        report.records().verdicts().iter().filter(|verdict| records.contains_key(verdict.id()));
    rows.extend(others.map(|verdict| {
        let standing = if report.stale().contains(verdict.id()) {
            Standing::Earlier
        } else {
            Standing::Current
        };
        let counts = !report.discounted().iter().any(|said| said.url == verdict.url());
        Row { status: status(standing, counts), ..of_verdict(verdict) }
    }));
    rows
}

fn on_block(block: &BlockReport, verdict: &VerdictOnBlock, record: Option<&Verdict>) -> Row {
    let approval = || Row {
        reviewer: verdict.reviewer.to_string(),
        kind: "approval".to_owned(),
        outcome: verdict.verdict.to_string(),
        link: verdict.url.clone(),
        raised_at: verdict.at.to_string(),
        version: verdict.commit.as_ref().map(ToString::to_string).unwrap_or_default(),
        ..Row::default()
    };
    let is_waiver =
        verdict.verdict == Judgement::Waived && verdict.standing.stands() && verdict.counts;
    let remarks = [
        is_waiver.then(|| crate::lists::against_waiver(block, verdict)).flatten(),
        block.is_reverted().then(|| crate::words::block(block)),
    ];
    let standing = if verdict.superseded {
        "superseded".to_owned()
    } else {
        status(verdict.standing, verdict.counts)
    };
    let status =
        [standing].into_iter().chain(remarks.into_iter().flatten()).collect::<Vec<_>>().join("; ");
    Row { block: block.label().to_string(), status, ..record.map_or_else(approval, of_verdict) }
}

fn of_verdict(verdict: &Verdict) -> Row {
    let (target, label) = (verdict.target(), verdict.label());
    Row {
        id: verdict.id().to_string(),
        block: if target == Target::Block {
            label.to_string()
        } else {
            format!("{target}: {label}")
        },
        reviewer: verdict.reviewer().to_string(),
        role: verdict.role().to_string(),
        kind: "verdict".to_owned(),
        text: verdict.reason().unwrap_or_default().to_owned(),
        outcome: verdict.judgement().to_string(),
        link: verdict.url().to_owned(),
        raised_at: verdict.created_at().to_string(),
        version: verdict
            .pin()
            .map_or(verdict.block_hash().to_string(), |pin| pin.commit().to_string()),
        ..Row::default()
    }
}

fn status(standing: Standing, counts: bool) -> String {
    let standing = match standing {
        _ if standing.stands() => "current",
        Standing::Deleted => "deleted",
        _ => "on an earlier version",
    };
    if counts { standing.to_owned() } else { format!("{standing}; does not count") }
}
