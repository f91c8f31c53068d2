//! What a publication did, or would do.

use std::io::{self, Write};

use review_lanes::{Fate, Linted, Publication, PublishOutcome, Published, PublishedFinding};
use review_report::words::count;
use review_terminal::plain;

use super::columns;

pub(crate) fn published(out: &mut dyn Write, published: &Published) -> io::Result<()> {
    findings(out, published)?;
    writeln!(out, "{}", plain(outcome(published)))
}

pub(crate) fn publication(out: &mut dyn Write, publication: &Publication) -> io::Result<()> {
    let Publication { published, linter, failing, .. } = publication;
    findings(out, published)?;
    linter.iter().try_for_each(|linter| linted(out, linter, published.dry_run))?;
    let resolves = linter.as_ref().is_some_and(|linter| !linter.resolved.is_empty());
    writeln!(out, "{}", plain(outcome_if(published, published.would_comment || resolves)))?;
    let mut failing = failing.iter().filter(|&&failing| failing > 0);
    failing.try_for_each(|&it| {
        writeln!(out, "Failed: {} at or above `--fail-on`.", count(it, "finding"))
    })
}

fn linted(out: &mut dyn Write, linted: &Linted, is_dry_run: bool) -> io::Result<()> {
    let resolved = if is_dry_run { "To resolve" } else { "Resolved" };
    for url in &linted.resolved {
        writeln!(out, "  {resolved}, since it is no longer reported: {}", plain(url))?;
    }
    for kept in &linted.kept_open {
        writeln!(out, "  Left open, since {}: {}", plain(&kept.reason), plain(&kept.url))?;
    }
    let left_out = [
        (linted.outside_change, "Left out", "outside the change"),
        (linted.fixes_left_out, "No suggestion", "whose fix does not fit the diff"),
    ];
    let mut left_out = left_out.into_iter().filter(|(findings, ..)| *findings > 0);
    left_out.try_for_each(|(findings, what, why)| {
        writeln!(out, "  {what}: {} {why}", count(findings, "finding"))
    })
}

fn findings(out: &mut dyn Write, published: &Published) -> io::Result<()> {
    let row = |handled: &PublishedFinding| {
        (format!("{} {}", handled.finding.severity, handled.finding.place()), fate(handled))
    };
    columns(out, &Vec::from_iter(published.findings.iter().map(row)))?;
    let is_findings =
        |url: &&String| published.findings.iter().any(|handled| handled.url.as_ref() == Some(url));
    published
        .comments
        .iter()
        .filter(|url| !is_findings(url))
        .try_for_each(|url| writeln!(out, "  Commented: {}", plain(url)))?;
    published.approval.iter().try_for_each(|url| writeln!(out, "  Approved: {}", plain(url)))
}

pub(crate) fn outcome(published: &Published) -> String {
    outcome_if(published, published.would_comment)
}

fn outcome_if(published: &Published, would_send: bool) -> String {
    let (word, meaning) = match published.outcome {
        PublishOutcome::Findings => ("findings", "there is something new"),
        PublishOutcome::DuplicateComment => ("duplicate_comment", "all had been said already"),
        PublishOutcome::Approval => ("approval", "there is nothing to change"),
        PublishOutcome::Blocked => ("blocked", "it could not be completed"),
    };
    let (posted, all) = (published.commented_findings, count(published.total_findings, "finding"));
    let sent = match (published.dry_run, &published.blocker) {
        (true, None) if published.would_approve => {
            format!("{all}. It would approve. Nothing was sent: pass `--post`")
        }
        (true, None) if would_send => format!("{all}. Nothing was sent: pass `--post`"),
        (true, None) => format!("{all}. There is nothing to send"),
        (true, Some(_)) => format!("{all}. Nothing was sent"),
        (false, _) => format!("Posted {posted} of {all} on #{}", published.pr),
    };
    let refusal = published.not_approved.as_ref().map(|why| format!(" No approval, since {why}"));
    format!("Outcome: {word} ({meaning}). {sent}.{}", refusal.unwrap_or_default())
}

fn fate(handled: &PublishedFinding) -> String {
    let moved = handled.posted_line.filter(|&line| Some(line) != handled.finding.line);
    let fate = match (handled.fate, moved) {
        (Fate::Inline, Some(line)) => format!("inline, on line {line}"),
        (Fate::Inline, None) => "inline".to_owned(),
        (Fate::General, _) => "in the general comment".to_owned(),
        (Fate::Duplicate | Fate::Rejected, _) => "left out".to_owned(),
        (Fate::Unposted, _) => return "not posted".to_owned(),
    };
    let reason = handled.reason.as_ref().map(|reason| format!(", since {reason}"));
    let url = handled.url.as_ref().map(|url| format!("  {url}"));
    format!("{fate}{}{}", reason.unwrap_or_default(), url.unwrap_or_default())
}
