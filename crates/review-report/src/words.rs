//! Sentences about a report: the gate's answer, each reviewer's progress, and whose turn it is.

use review_coverage::{BlockReport, BlockState, LastSeen, Merged, Report, ReviewerProgress, Share};
use review_model::{Aspect, Change, ChangeKind, Commit, Login, MergeResult, Override, Revision};

/// "1 block", "2 blocks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "Covered", "Overridden", "Late" or "Not covered".
pub fn answer(report: &Report) -> &'static str {
    match report.overridden() {
        _ if is_late(report) => "Late",
        Some(_) => "Overridden",
        None if report.is_covered() => "Covered",
        None => "Not covered",
    }
}

/// Whether it merged with its gate shut, and that has been made good since.
pub fn is_late(report: &Report) -> bool {
    report.merged().is_some_and(|merged| merged.result == MergeResult::Late)
}

/// The reason for that answer, as a clause.
pub fn why(report: &Report) -> String {
    let left = Some(holds(report).join(", ")).filter(|left| !left.is_empty());
    let with_left = left.map(|left| format!(" with {left}")).unwrap_or_default();
    let overridden = report
        .overridden()
        .map(|Override { by, reason, .. }| format!("{by} let it through (\"{reason}\")"));
    let Some(Merged { result, outcomes, .. }) = report.merged() else {
        return overridden
            .map_or_else(|| why_before_merge(report), |overridden| overridden + &with_left);
    };
    let was_unread = outcomes.then.unread().next().is_some();
    let how = match result {
        MergeResult::Unknown => "merged",
        MergeResult::Covered | MergeResult::Exempt => {
            return "nothing held the gate when it merged".to_owned();
        }
        MergeResult::Late if was_unread => "read after the merge",
        MergeResult::Late => "settled after the merge",
        _ if was_unread => "merged unread",
        _ => "merged over an objection",
    };
    let with_left = if with_left.is_empty() { with_left } else { format!(", and now{with_left}") };
    format!("{how}{}{with_left}", overridden.map(|it| format!(", as {it}")).unwrap_or_default())
}

fn why_before_merge(report: &Report) -> String {
    let [waived, exempt] =
        [BlockReport::is_waived, BlockReport::is_exempt].map(|it| how_many(report, it));
    let verdicts = match report.blocks().len() {
        _ if !report.is_covered() => return holds(report).join(", "),
        0 => "no block has changed".to_owned(),
        changed if exempt == changed => "every changed block is exempt".to_owned(),
        changed if read(report) + waived < changed => {
            "the policy needs no more verdicts".to_owned()
        }
        _ if waived == 0 => "every changed block is read".to_owned(),
        changed if waived == changed => "every changed block is waived".to_owned(),
        _ => format!(
            "{} {} waived, the rest is read",
            count(waived, "block"),
            if waived == 1 { "is" } else { "are" }
        ),
    };
    format!("{verdicts}, and nothing else holds the gate")
}

fn how_many(report: &Report, is_wanted: impl Fn(&BlockReport) -> bool) -> usize {
    report.blocks().iter().filter(|block| is_wanted(block)).count()
}

fn read(report: &Report) -> usize {
    how_many(report, |block| block.state() == BlockState::Reviewed && !block.is_waived())
}

/// "4 changed blocks", or where some are reverted, "4 changed or reverted blocks".
fn all_blocks(report: &Report) -> String {
    let has_reverted = report.blocks().iter().any(BlockReport::is_reverted);
    count(
        report.blocks().len(),
        if has_reverted { "changed or reverted block" } else { "changed block" },
    )
}

fn were(number: usize) -> &'static str {
    if number == 1 { "was" } else { "were" }
}

/// What an uncovered block is counted as.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unread {
    Plain,
    Reverted,
    ByRole,
    ByOwner,
    ByAnother,
}

impl Unread {
    fn of(block: &BlockReport) -> Self {
        let was_read = || block.verdicts().iter().any(|it| it.counts && it.standing.stands());
        match () {
            () if !block.needs().is_empty() => Self::ByRole,
            () if !block.needs_owners().is_empty() => Self::ByOwner,
            () if block.needs_second() || (block.needs_readers() > 0 && was_read()) => {
                Self::ByAnother
            }
            () if block.is_reverted() => Self::Reverted,
            () => Self::Plain,
        }
    }
}

fn holds(report: &Report) -> Vec<String> {
    let (facts, more) = (report.facts(), report.more_facts());
    let unread = |kind| how_many(report, |block| block.is_uncovered() && Unread::of(block) == kind);
    let holds = [
        (unread(Unread::Plain), "block", "to read"),
        (unread(Unread::Reverted), "reverted block", "to read"),
        (unread(Unread::ByRole), "block", "for a required role to read"),
        (unread(Unread::ByOwner), "block", "for an owner to read"),
        (unread(Unread::ByAnother), "block", "for another person to read"),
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
    let (limits, waived) = (report.limits(), how_many(report, BlockReport::is_waived));
    let exempt = how_many(report, BlockReport::is_exempt);
    let remarks = [
        (waived > 0, format!("; {waived} waived")),
        (exempt > 0, format!("; {exempt} exempt")),
        (report.ignored() > 0, format!("; {} ignored", count(report.ignored(), "file"))),
        (limits.provisional, " (provisional)".to_owned()),
        (limits.degraded, " (degraded: read without GraphQL)".to_owned()),
    ];
    let remarks: String =
        remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark)).collect();
    format!("{} of {} read{remarks}", read(report), all_blocks(report))
}

/// How far one reviewer has come.
pub fn progress_of(progress: &ReviewerProgress, report: &Report) -> String {
    let ReviewerProgress { reviewer, current, stale, waived, reverted, .. } = progress;
    let of_all = |number: usize| format!("{number} of the {}", all_blocks(report));
    let undone = Some(reverted + progress.dropped).filter(|undone| *undone > 0);
    let undone = undone.map(|it| format!("{} {} reverted since", count(it, "block"), were(it)));
    let (did, edited) = if progress.approved {
        let at = progress.commit.as_ref().map(|commit| format!(" at {}", commit.short()));
        let unseen = report.blocks().len() - current - waived - reverted - progress.outside;
        let edited = match unseen {
            0 if undone.is_some() => None,
            0 => Some("no block has changed since".to_owned()),
            _ => Some(format!("{} {} edited since", of_all(unseen), were(unseen))),
        };
        (format!("approved{}", at.unwrap_or_default()), edited)
    } else {
        let did = match (*current, *waived) {
            (read, 0) => format!("has read {}", of_all(read)),
            (0, waived) => format!("has waived {}", of_all(waived)),
            (read, waived) => format!("has read {}, and waived {waived}", of_all(read)),
        };
        let edited = stale - reverted;
        let more = if current + waived > 0 { " more" } else { "" };
        (did, (edited > 0).then(|| format!("{edited}{more} {} edited since", were(edited))))
    };
    [format!("{reviewer} {did}")]
        .into_iter()
        .chain(edited)
        .chain(undone)
        .chain(
            (progress.outside > 0)
                .then(|| format!("that does not count for {}", count(progress.outside, "block"))),
        )
        .collect::<Vec<_>>()
        .join("; ")
}

/// A sentence, without its full stop, for each person who has given a verdict or a review.
pub fn reviewers(report: &Report) -> Vec<String> {
    let judging = report.reviewers().iter().map(|progress| progress_of(progress, report));
    judging.chain(report.last_seen().iter().map(|seen| last_seen(seen, report))).collect()
}

fn last_seen(seen: &LastSeen, report: &Report) -> String {
    let LastSeen { reviewer, commit, edited, dropped, .. } = seen;
    let did = if seen.requests_changes { "requested changes" } else { "last looked" };
    let changed = count(how_many(report, |block| !block.is_reverted()), "changed block");
    let news = [
        (!seen.has_news()).then(|| "no block has changed since".to_owned()),
        (*edited > 0).then(|| format!("{edited} of the {changed} {} edited since", were(*edited))),
        (*dropped > 0)
            .then(|| format!("{} {} taken out since", count(*dropped, "change"), were(*dropped))),
    ];
    format!(
        "{reviewer} {did} at {}; {}",
        commit.short(),
        Vec::from_iter(news.into_iter().flatten()).join("; ")
    )
}

/// What follows "Waiting for", if anyone is waited for.
pub fn waiting_for(report: &Report) -> Option<String> {
    let turn = report.turn();
    let author = report.author().map_or("the author".to_owned(), ToString::to_string);
    let readers = turn.readers.iter().filter(|share| share.suggested.is_none()).map(reader);
    let is_reader = |login: &&Login| {
        turn.readers
            .iter()
            .any(|share| share.login.as_ref().is_some_and(|it| it.is_same_person(login)))
    };
    let confirming = turn.confirming.iter().filter(|it| !is_reader(it)).map(ToString::to_string);
    let waiting = [
        turn.author.then(|| format!("{author} to answer")),
        all_of(readers.collect()).map(|readers| format!("{readers} to read")),
        all_of(confirming.collect()).map(|raisers| format!("{raisers} to read the answer")),
    ];
    waiting.into_iter().flatten().reduce(|first, second| format!("{first}, and for {second}"))
}

/// "ana, ben and cho". Of very many, the last are only counted.
fn all_of(mut names: Vec<String>) -> Option<String> {
    const NAMED: usize = 10;
    if names.len() > NAMED + 1 {
        names[NAMED] = count(names.len() - NAMED, "other");
        names.truncate(NAMED + 1);
    }
    let last = names.pop()?;
    Some(if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) })
}

fn reader(share: &Share) -> String {
    match (&share.login, &share.suggested) {
        (Some(login), _) => login.to_string(),
        (None, Some(suggested)) => format!("{suggested} or any other reviewer"),
        (None, None) => "any reviewer".to_owned(),
    }
}

/// "2 blocks, 5 changed lines".
pub fn size(blocks: usize, lines: Option<usize>) -> String {
    let lines =
        lines.filter(|lines| *lines > 0).map(|it| format!(", {}", count(it, "changed line")));
    count(blocks, "block") + &lines.unwrap_or_default()
}

/// What is left for each reader. Where it is shared out, the first few blocks are named.
pub fn shares(report: &Report) -> Vec<String> {
    const NAMED: usize = 3;
    let shares = &report.turn().readers;
    let describe = |share: &Share| {
        let labels = share.blocks.iter().take(NAMED).map(|label| format!("`{label}`"));
        let labels =
            Vec::from_iter(labels.chain((share.blocks.len() > NAMED).then(|| "…".to_owned())));
        let labels = (shares.len() > 1).then(|| format!(" ({})", labels.join(", ")));
        let size = size(share.blocks.len(), share.lines);
        format!("{}: {size}{}", reader(share), labels.unwrap_or_default())
    };
    shares.iter().map(describe).collect()
}

/// "main (3f2a1c9) → edit (8be04d1)".
pub fn span(base: &Revision, head: &Revision) -> String {
    // Git takes no fewer than four digits for an id, so a shorter name is a branch's.
    let is_id = |name: &str, commit: &Commit| name.len() >= 4 && commit.as_str().starts_with(name);
    let name = |revision: &Revision| match revision.commit() {
        Some(commit) if is_id(revision.name(), commit) => commit.short().to_owned(),
        Some(commit) => format!("{} ({})", revision.name(), commit.short()),
        None => revision.name().to_owned(),
    };
    format!("{} → {}", name(base), name(head))
}

/// "reverted: no longer added", or how a block that is not reverted has changed.
pub fn block(block: &BlockReport) -> String {
    match block.change().kind() {
        _ if !block.is_reverted() => change(block.change()),
        ChangeKind::Added => "reverted: no longer removed".to_owned(),
        ChangeKind::Removed => "reverted: no longer added".to_owned(),
        ChangeKind::Changed => match block.change().renamed_from() {
            Some(from) => format!("reverted: as in the base again, was {from}"),
            None => "reverted: as in the base again".to_owned(),
        },
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_left_out_only_if_it_is_the_commits_id() {
        let commit: Commit = "face".repeat(10).parse().unwrap();
        let at = |name| Revision::new(name, Some(commit.clone()));
        assert_eq!(span(&at("f"), &at("fac")), "f (facefac) → fac (facefac)");
        assert_eq!(span(&at("facef"), &at(commit.as_str())), "facefac → facefac");
    }
}
