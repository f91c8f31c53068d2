//! A round in the words of the autoskillit workflow, which its recipes read.

use std::collections::BTreeMap;

use review_triage::Disposition;
use serde::Serialize;

use super::{FixOutcome, Fixed, FixedThread};
use crate::{Judged, Progress, Triage};

const WORDS: [&str; 3] = ["ACCEPT", "REJECT", "DISCUSS"];

fn word(disposition: Disposition) -> &'static str {
    match disposition {
        Disposition::Fix => "ACCEPT",
        Disposition::Dismiss => "REJECT",
        _ => "DISCUSS",
    }
}

/// Every judgement, by directory.
pub(super) fn analysis(triage: &Triage) -> String {
    let count = |wanted| {
        format!(
            "{wanted}: {}",
            triage.threads.iter().filter(|it| word(it.disposition) == wanted).count()
        )
    };
    let mut text =
        format!("Analysis complete (BEFORE any code changes)\n{}\n", WORDS.map(count).join(" | "));
    let mut groups: BTreeMap<&str, Vec<&Judged>> = BTreeMap::new();
    for judged in &triage.threads {
        let directory = judged
            .spot
            .path
            .as_deref()
            .map(|path| path.rsplit_once('/').map_or(".", |(directory, _)| directory));
        groups.entry(directory.unwrap_or("(no file)")).or_default().push(judged);
    }
    for (directory, threads) in groups {
        text.push_str(&format!("\n## {}\n\n", one_line(directory)));
        for judged @ Judged { spot, severity, reviewer, summary, .. } in threads {
            let entry = format!(
                "{} {severity} {spot} ({}), {reviewer}: {summary}",
                word(judged.disposition),
                spot.id
            );
            text.push_str(&format!("- {}\n  {}\n", one_line(&entry), one_line(&judged.grounds())));
        }
    }
    text
}

/// Other people's text cannot start a line, where it could pass for a token.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Fixed {
    /// The summary, and then the result tokens, a line each.
    pub fn report(&self) -> Vec<String> {
        let pull = self.pr.map_or("none".to_owned(), |number| format!("#{number}"));
        let mut lines = vec![
            "resolve-review complete".to_owned(),
            format!("PR: {pull} ({} → {})", self.head_branch, self.base_branch),
        ];
        lines.extend(self.counts().into_iter().chain(self.fixes()).chain(self.writes()));
        lines.push(format!("Reject patterns saved: {}", self.reject_patterns_path.display()));
        lines.push(format!("Summary written to: {}", self.report_path.display()));
        lines.push(format!(
            "Test iterations: {}",
            self.tests.as_ref().map_or(0, |run| run.iterations)
        ));
        let failure = self.tests.iter().filter_map(|run| run.failure.as_ref());
        lines.extend(failure.flat_map(|log| log.lines()).map(|line| format!("  | {line}")));
        lines.extend([
            format!("Status: {}", if self.falls_short() { "FAIL" } else { "PASS" }),
            String::new(),
        ]);
        lines.into_iter().chain(self.tokens()).map(|line| one_line(&line)).collect()
    }

    fn with(&self, wanted: impl Fn(&FixedThread) -> bool) -> usize {
        self.findings.iter().filter(|handled| wanted(handled)).count()
    }

    fn counts(&self) -> Vec<String> {
        let tiers = ["critical", "warning", "info"]
            .map(|tier| format!("  - {tier}: {}", self.with(|it| it.severity.tier() == tier)));
        let words = WORDS.map(|wanted| {
            format!("  - {wanted}: {}", self.with(|it| word(it.disposition) == wanted))
        });
        [
            &[format!("Findings fetched: {}", self.findings.len())][..],
            &tiers,
            &["Intent validation (before code changes):".to_owned()],
            &words,
        ]
        .concat()
    }

    fn fixes(&self) -> Vec<String> {
        let sections: [(&str, &[FixOutcome]); 4] = [
            ("Fixes applied", &[FixOutcome::Fixed]),
            ("Fixed before", &[FixOutcome::FixedBefore]),
            ("Fixes failed", &[FixOutcome::Failed]),
            (
                "Fixes skipped",
                &[FixOutcome::NotChosen, FixOutcome::Skipped, FixOutcome::LeftForPerson],
            ),
        ];
        let mut lines = Vec::new();
        for (title, outcomes) in sections {
            let entry = |it: &FixedThread| {
                let said = it
                    .commit
                    .as_ref()
                    .map(|commit| commit.short().to_owned())
                    .or(it.reason.clone());
                let whose = if it.outcome == FixOutcome::LeftForPerson {
                    "left for a person: "
                } else {
                    ""
                };
                format!("  - {} — {whose}{} ({})", it.spot, said.unwrap_or_default(), it.spot.id)
            };
            let entries: Vec<String> = self
                .findings
                .iter()
                .filter(|it| outcomes.contains(&it.outcome))
                .map(entry)
                .collect();
            if !entries.is_empty()
                || matches!(outcomes[0], FixOutcome::Fixed | FixOutcome::NotChosen)
            {
                lines.extend([format!("{title}: {}", entries.len())].into_iter().chain(entries));
            }
        }
        lines
    }

    fn writes(&self) -> Vec<String> {
        let count = |status| {
            self.replies
                .as_ref()
                .map_or([0; 2], |it| [it.count(status), it.count_resolutions(status)])
        };
        let ([posted, resolved], [unposted, unresolved]) =
            (count(Progress::Done), count(Progress::Failed));
        let mut lines = vec![
            format!("Threads resolved: {resolved}/{}", resolved + unresolved),
            format!("Inline replies: {posted} posted / {unposted} failed"),
        ];
        lines.extend(self.pushed.then(|| format!("Pushed to {}", self.head_branch)));
        let fell_short = self
            .replies
            .iter()
            .flat_map(|replies| &replies.threads)
            .filter(|reply| reply.falls_short());
        lines.extend(fell_short.map(|reply| {
            format!("  - {} — {}", reply.spot, reply.reason.as_deref().unwrap_or_default())
        }));
        lines.extend(
            (self.observations_posted > 0)
                .then(|| format!("Observations posted: {}", self.observations_posted)),
        );
        lines.extend(self.shortfalls.iter().map(|shortfall| format!("Not done: {shortfall}")));
        if let Some(review) = &self.review {
            lines.push(format!("Findings on the new commits: {}", review.findings.len()));
            lines.extend(
                review
                    .findings
                    .iter()
                    .map(|it| format!("  - {} {} — {}", it.severity, it.place(), it.body)),
            );
        }
        lines
    }

    fn tokens(&self) -> Vec<String> {
        let mut tokens = vec![
            format!(
                "verdict = {}",
                std::fmt::from_fn(|formatter| self.verdict.serialize(formatter))
            ),
            format!("fixes_applied = {}", self.fixes_applied),
            format!("accept_count = {}", self.with(|it| it.disposition == Disposition::Fix)),
            format!("fix_failures = {}", self.fix_failures),
        ];
        if let Some(deferred) = &self.deferred_observations_path {
            tokens.push(format!("deferred_observations_path = {}", deferred.display()));
            tokens.push(format!("reject_patterns_path = {}", self.reject_patterns_path.display()));
        }
        tokens
    }
}
