//! The first lines of a status: the gate's answer, and how far each reviewer has come.

use std::io::{self, Write};

use anstyle::AnsiColor;
use review_coverage::{BlockState, Report, ReviewerProgress};
use review_terminal::{count, plain};

use super::{DIM, span};

pub(super) fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let (changed, read) = (
        report.blocks().len(),
        report.blocks().iter().filter(|block| block.state() == BlockState::Reviewed).count(),
    );
    let (answer, colour, why) = match report.is_covered() {
        true if changed == 0 => (
            "Covered",
            AnsiColor::Green,
            "no block has changed, and nothing else holds the gate".to_owned(),
        ),
        true if read < changed => (
            "Covered",
            AnsiColor::Green,
            "the policy needs no more verdicts, and nothing else holds the gate".to_owned(),
        ),
        true => (
            "Covered",
            AnsiColor::Green,
            "every changed block is read, and nothing else holds the gate".to_owned(),
        ),
        false => ("Not covered", AnsiColor::Red, holds(report).join(", ")),
    };
    let style = colour.on_default().bold();
    writeln!(out, "{style}{answer}{style:#}: {why}.")?;

    let limits = report.limits();
    let remarks = [
        (report.ignored() > 0, format!("; {} ignored", count(report.ignored(), "file"))),
        (limits.provisional, " (provisional)".to_owned()),
        (limits.degraded, " (degraded: read without GraphQL)".to_owned()),
    ];
    let remarks: String =
        remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark)).collect();
    writeln!(
        out,
        "{DIM}{}: {read} of {} read{remarks}.{DIM:#}",
        span(report.base(), report.head()),
        count(changed, "changed block")
    )?;
    report
        .reviewers()
        .iter()
        .try_for_each(|reviewer| writeln!(out, "{}.", plain(progress(reviewer, changed))))
}

fn holds(report: &Report) -> Vec<String> {
    let (facts, more) = (report.facts(), report.more_facts());
    let for_roles = report
        .blocks()
        .iter()
        .filter(|block| block.is_uncovered() && !block.needs().is_empty())
        .count();
    let holds = [
        (facts.uncovered_blocks - for_roles, "block", "to read"),
        (for_roles, "block", "for a required role to read"),
        (facts.unreviewed_pages + facts.missed_pages, "page", "to read"),
        (facts.undetermined_inputs, "input", "to read"),
        (facts.open_defects, "defect", "open"),
        (more.other_open_comments, "other comment", "open"),
        (more.changes_requested, "request", "for changes"),
        (more.unresolved_threads, "thread", "unresolved"),
        (report.limits().gaps.len(), "thing", "that GitHub did not tell"),
    ];
    holds
        .iter()
        .filter(|hold| hold.0 > 0)
        .map(|(number, noun, state)| format!("{} {state}", count(*number, noun)))
        .collect()
}

fn progress(progress: &ReviewerProgress, changed: usize) -> String {
    let ReviewerProgress { reviewer, current, stale, .. } = progress;
    let at = progress
        .commit
        .as_ref()
        .map(|commit| format!(" at {}", commit.short()))
        .unwrap_or_default();
    let were = |number: usize| if number == 1 { "was" } else { "were" };
    let of_all = |number: usize| format!("{number} of the {}", count(changed, "changed block"));
    match (progress.approved, changed - current, *stale) {
        (true, 0, _) => {
            format!("{reviewer} approved{at}; no block has changed since")
        }
        (true, unseen, _) => {
            format!("{reviewer} approved{at}; {} {} edited since", of_all(unseen), were(unseen))
        }
        (false, _, 0) => format!("{reviewer} has read {}", of_all(*current)),
        (false, _, stale) => format!(
            "{reviewer} has read {}; {stale} more {} edited since",
            of_all(*current),
            were(stale)
        ),
    }
}
