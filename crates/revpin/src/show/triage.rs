//! The plan that a triage comes to.

use std::fmt::Display;
use std::io::{self, Write};

use review_report::markdown::{escaped, fenced, table};
use review_report::words::count;
use review_respond::{Judged, Triage};
use review_terminal::plain;
use review_triage::{Disposition, Stance};

use super::{BOLD, DIM};

const GROUPS: [(&str, &[Disposition]); 3] = [
    ("ACTIONABLE", &[Disposition::Fix, Disposition::Remove]),
    ("Likely Non-Actionable", &[Disposition::Dismiss, Disposition::Answer, Disposition::Defer]),
    ("Needs Discussion", &[Disposition::DismissCandidate, Disposition::NeedsHuman]),
];

/// Each group's title and threads, by category and then by severity.
fn groups(triage: &Triage) -> impl Iterator<Item = (String, Vec<&Judged>)> {
    GROUPS.iter().map(|(name, dispositions)| {
        let mut threads: Vec<_> =
            triage.threads.iter().filter(|it| dispositions.contains(&it.disposition)).collect();
        threads.sort_by_key(|judged| (judged.category.is_none(), judged.category, judged.severity));
        (format!("{name} ({})", count(threads.len(), "thread")), threads)
    })
}

/// `unjudged` says why there are no verdicts, if there are none.
pub(crate) fn triage(
    out: &mut dyn Write,
    triage: &Triage,
    unjudged: Option<&str>,
) -> io::Result<()> {
    if let (Some(pr), Some(head)) = (&triage.pr, &triage.head) {
        writeln!(out, "{BOLD}#{} {}{BOLD:#} at {}", pr.number, plain(&pr.title), head.short())?;
    }
    for (title, threads) in groups(triage).filter(|(_, threads)| !threads.is_empty()) {
        writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
        threads.into_iter().try_for_each(|judged| thread(out, judged))?;
    }
    writeln!(out)?;
    closing(triage, unjudged).try_for_each(|line| writeln!(out, "{}", plain(line)))
}

fn thread(out: &mut dyn Write, judged: &Judged) -> io::Result<()> {
    let Judged { spot, severity, disposition, .. } = judged;
    writeln!(
        out,
        "  {severity} {BOLD}{}{BOLD:#}  {disposition}  {DIM}{}{DIM:#}",
        plain(spot),
        plain(&spot.id)
    )?;
    let effort = judged.effort.map(|effort| format!(", {effort} effort")).unwrap_or_default();
    let lines = [
        Some(format!("{}: {}", judged.reviewer, judged.summary)),
        judged.confidence.map(|sure| {
            format!("{} ({sure:.2}{effort}): {}", judged.assessment, judged.explanation)
        }),
        cited("evidence", &judged.evidence),
        cited("cited, but empty or not there", &judged.discarded_evidence),
        judged.lean.as_ref().map(|lean| format!("leans {}: {}", lean.towards, lean.signal)),
        judged.reason.clone(),
        judged.fixed_in().map(|commit| format!("fixed already, in {}", commit.short())),
        judged
            .reply
            .as_ref()
            .filter(|_| is_for_person(judged))
            .map(|it| format!("drafted reply: {it}")),
    ];
    lines.into_iter().flatten().try_for_each(|line| writeln!(out, "     {}", plain(line)))
}

fn is_for_person(judged: &Judged) -> bool {
    matches!(judged.disposition, Disposition::DismissCandidate | Disposition::NeedsHuman)
}

fn cited(title: &str, lines: &[impl ToString]) -> Option<String> {
    let lines: Vec<String> = lines.iter().map(ToString::to_string).collect();
    (!lines.is_empty()).then(|| format!("{title}: {}", lines.join(", ")))
}

pub(crate) fn triage_in_markdown(
    out: &mut dyn Write,
    triage: &Triage,
    unjudged: Option<&str>,
) -> io::Result<()> {
    writeln!(out, "## Fix Strategy")?;
    for ((title, threads), last) in groups(triage).zip(["Effort", "Reason", "Reason"]) {
        let row = |(judged, number): (&Judged, usize)| {
            let reason = judged.reason.as_ref().unwrap_or(&judged.explanation);
            let last = if last == "Effort" { or_dash(judged.effort) } else { reason.clone() };
            let (reviewer, summary) = (judged.reviewer.clone(), judged.summary.clone());
            [
                number.to_string(),
                judged.spot.to_string(),
                reviewer,
                or_dash(judged.category),
                summary,
                or_dash(judged.confidence),
                last,
            ]
        };
        let titles = ["#", "File", "Reviewer", "Category", "Summary", "Confidence", last];
        write!(out, "\n### {title}\n\n{}", table(titles, threads.into_iter().zip(1..).map(row)))?;
    }
    if unjudged.is_none() && !triage.threads.is_empty() {
        let row = |it: &Judged| {
            [
                it.spot.to_string(),
                it.spot.id.clone(),
                it.audit_word().to_owned(),
                or_dash(it.confidence),
            ]
        };
        let verdicts =
            table(["Thread", "Id", "Verdict", "Confidence"], triage.threads.iter().map(row));
        let audit: Vec<String> = triage.audit.iter().map(plain).collect();
        writeln!(out, "\n### Verdict Threads\n\n{verdicts}\n{}", fenced(&audit.join("\n")))?;
    }
    closing(triage, unjudged)
        .try_for_each(|line| writeln!(out, "\n{}", escaped(&line).replace("\\`", "`")))
}

fn or_dash(value: Option<impl Display>) -> String {
    value.map_or("-".to_owned(), |value| value.to_string())
}

fn closing(triage: &Triage, unjudged: Option<&str>) -> impl Iterator<Item = String> {
    let has = |wanted: fn(&Judged) -> bool| triage.threads.iter().any(wanted);
    let bundles = triage
        .bundles
        .iter()
        .map(|it| format!("Removing {} would settle {}.", it.feature, it.threads.join(", ")));
    let lines = [
        triage.threads.is_empty().then(|| "No thread is waiting for an answer.".to_owned()),
        unjudged.filter(|_| !triage.threads.is_empty()).map(str::to_owned),
        (triage.answered > 0).then(|| format!("Answered before: {}.", triage.answered)),
        has(|it| {
            matches!(it.disposition, Disposition::Fix | Disposition::Remove)
                && it.fixed_in().is_none()
        })
        .then(|| "To make the changes: `revpin fix`".to_owned()),
        has(|it| Stance::of(it.disposition).is_some() || it.fixed_in().is_some())
            .then(|| "To see the replies: `revpin reply`".to_owned()),
        has(|it| it.disposition == Disposition::DismissCandidate || it.is_ready_to_accept()).then(
            || "To accept the judge's leans, with one key each: `revpin reply --post`".to_owned(),
        ),
    ];
    bundles.chain(lines.into_iter().flatten())
}
