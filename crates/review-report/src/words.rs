//! Sentences about a report: the gate's answer, each reviewer's progress, and whose turn it is.

use review_coverage::{BlockState, Report, ReviewerProgress};
use review_model::{Aspect, Change, ChangeKind, Revision};

/// "1 block", "2 blocks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "Covered" or "Not covered".
pub fn answer(report: &Report) -> &'static str {
    if report.is_covered() { "Covered" } else { "Not covered" }
}

/// The reason for that answer, as a clause.
pub fn why(report: &Report) -> String {
    let verdicts = match report.blocks().len() {
        _ if !report.is_covered() => return holds(report).join(", "),
        0 => "no block has changed",
        changed if read(report) < changed => "the policy needs no more verdicts",
        _ => "every changed block is read",
    };
    format!("{verdicts}, and nothing else holds the gate")
}

fn read(report: &Report) -> usize {
    report.blocks().iter().filter(|block| block.state() == BlockState::Reviewed).count()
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
        (report.limits().gaps.len(), "thing", "not known"),
    ];
    let holding = holds.iter().filter(|hold| hold.0 > 0);
    holding.map(|(number, noun, state)| format!("{} {state}", count(*number, noun))).collect()
}

/// "2 of 4 changed blocks read", and what qualifies that.
pub fn progress(report: &Report) -> String {
    let limits = report.limits();
    let remarks = [
        (report.ignored() > 0, format!("; {} ignored", count(report.ignored(), "file"))),
        (limits.provisional, " (provisional)".to_owned()),
        (limits.degraded, " (degraded: read without GraphQL)".to_owned()),
    ];
    let remarks: String =
        remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark)).collect();
    format!("{} of {} read{remarks}", read(report), count(report.blocks().len(), "changed block"))
}

/// How far one reviewer has come.
pub fn progress_of(progress: &ReviewerProgress, report: &Report) -> String {
    let (ReviewerProgress { reviewer, current, stale, .. }, changed) =
        (progress, report.blocks().len());
    let at = progress
        .commit
        .as_ref()
        .map(|commit| format!(" at {}", commit.short()))
        .unwrap_or_default();
    let were = |number: usize| if number == 1 { "was" } else { "were" };
    let of_all = |number: usize| format!("{number} of the {}", count(changed, "changed block"));
    match (progress.approved, changed - current, *stale) {
        (true, 0, _) => format!("{reviewer} approved{at}; no block has changed since"),
        (true, unseen, _) => {
            format!("{reviewer} approved{at}; {} {} edited since", of_all(unseen), were(unseen))
        }
        (false, _, 0) => format!("{reviewer} has read {}", of_all(*current)),
        (false, _, stale) => {
            format!(
                "{reviewer} has read {}; {stale} more {} edited since",
                of_all(*current),
                were(stale)
            )
        }
    }
}

/// What follows "Waiting for", if anyone is waited for.
pub fn waiting_for(report: &Report) -> Option<String> {
    let turn = report.turn();
    let author = report.author().map_or("the author".to_owned(), ToString::to_string);
    let named: Vec<String> = turn.reviewers.iter().map(ToString::to_string).collect();
    let readers = match (named.join(", "), turn.any_reviewer) {
        (named, true) if named.is_empty() => "any reviewer".to_owned(),
        (named, true) => format!("{named} or any other reviewer"),
        (named, false) => named,
    };
    let waiting = [
        turn.author.then(|| format!("{author} to answer")),
        (!readers.is_empty()).then(|| format!("{readers} to read")),
    ];
    waiting.into_iter().flatten().reduce(|first, second| format!("{first}, and for {second}"))
}

/// "main (3f2a1c9) → edit (8be04d1)".
pub fn span(base: &Revision, head: &Revision) -> String {
    let name = |revision: &Revision| match revision.commit() {
        Some(commit) if commit.as_str().starts_with(revision.name()) => commit.short().to_owned(),
        Some(commit) => format!("{} ({})", revision.name(), commit.short()),
        None => revision.name().to_owned(),
    };
    format!("{} → {}", name(base), name(head))
}

/// "added", or "edited, moved".
pub fn change(change: &Change) -> String {
    if change.kind() != ChangeKind::Changed {
        // These bear the file's name, and the file may well be there before and after.
        return match change.place().map(|place| &*place.kind) {
            Some("preamble") => format!("text above the first heading {}", change.kind()),
            Some("rest") => format!("text outside its symbols {}", change.kind()),
            _ => change.kind().to_string(),
        };
    }
    let word = |aspect: &Aspect| match (aspect, change.renamed_from()) {
        (Aspect::Renamed, Some(from)) => format!("was {from}"),
        (Aspect::Prose, _) => "edited".to_owned(),
        (Aspect::Manifest, _) => "manifest edited".to_owned(),
        (Aspect::Mode, _) => "mode or byte-order mark changed".to_owned(),
        (Aspect::Spacing, _) => "blank lines changed".to_owned(),
        (other, _) => other.to_string(),
    };
    let (renamed, others): (Vec<_>, Vec<_>) =
        change.aspects().iter().partition(|aspect| **aspect == Aspect::Renamed);
    others.into_iter().chain(renamed).map(word).collect::<Vec<_>>().join(", ")
}
