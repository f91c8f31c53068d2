//! `sync`.

use anyhow::ensure;
use review_coverage::Report;
use review_flow::{Action, SyncJob, Synced, Warnings, Which, Wording, Workspace, Writes};
use review_report::summary;
use review_report::words::count;
use review_terminal::{Note, actions, block_on, print};

use super::pull::Named;
use super::write_json;
use crate::arguments::{Showing, Sync};
use crate::{Answer, show};

struct Summary;

impl Wording for Summary {
    fn headline(&self, report: &Report) -> String {
        summary::headline(report)
    }

    fn summary(&self, judged: Result<&Report, &str>, room: usize) -> String {
        judged.map_or_else(summary::of_failure, |report| summary::of(report, room))
    }

    fn footer(&self) -> Option<String> {
        None
    }
}

pub(super) fn sync(
    flags: Sync,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let named = Named::new(flags.pull.as_deref(), flags.reading.repo.clone())?;
    let event = if matches!(named.which, Which::Current) { actions::event()? } else { None };
    ensure!(
        event.as_ref().is_none_or(|event| event.subject.is_some()),
        "this run's event{} is not about a pull request: give `sync` one's number, or run it on the events that `revpin init` lists in its workflows",
        actions::event_name().map(|name| format!(", `{name}`,")).unwrap_or_default()
    );
    let job = SyncJob {
        source: named.on_github(workspace)?,
        settings: flags.reading.settings(flags.build.into()),
        event,
        wording: &Summary,
        dry_run: flags.dry_run,
    };
    let results = block_on(job.run(workspace, warnings))?;
    if results.is_empty() {
        Note::Detail.say("no open or recorded pull request is meant, so nothing was written");
    }
    let answers = results.iter().map(|synced| present(synced, flags.dry_run, flags.json));
    Ok(answers.collect::<anyhow::Result<Vec<_>>>()?.into_iter().max().unwrap_or(Answer::Yes))
}

fn present(synced: &Synced, dry_run: bool, json: bool) -> anyhow::Result<Answer> {
    let writes = &synced.sync;
    print(|out| match &synced.report {
        _ if json => write_json(out, synced),
        _ if dry_run => writeln!(out, "{}", writes.summary),
        Some(report) => show::status(out, report, Showing::default()),
        None => Ok(()),
    })?;
    let (note, tense) = if dry_run { (Note::Detail, "would be ") } else { (Note::Done, "") };
    let done = done(writes, tense);
    done.iter().for_each(|line| note.say(line));

    let step_summary = if dry_run { Ok(()) } else { actions::add_step_summary(&writes.summary) };
    let step_failure = step_summary.err().map(|error| format!("{error:#}"));
    let failures: Vec<&String> =
        writes.failures.iter().chain(&step_failure).chain(&synced.error).collect();
    failures.iter().for_each(|failure| Note::Failure.say(failure));
    if done.is_empty() && failures.is_empty() {
        Note::Detail.say("nothing is new, so nothing was written");
    }
    Ok(match &synced.error {
        Some(_) => Answer::Failed,
        None if failures.is_empty() => Answer::Yes,
        None => Answer::No,
    })
}

fn done(writes: &Writes, tense: &str) -> Vec<String> {
    let stored = writes.branch.as_ref().filter(|_| writes.files > 0);
    let url = writes.summary_url.as_ref().map(|url| format!(": {url}")).unwrap_or_default();
    let lines = [
        stored.map(|branch| format!("{} {tense}stored on {branch}", count(writes.files, "file"))),
        match writes.summary_action {
            Action::None => None,
            Action::Updated => Some(format!("summary comment {tense}updated{url}")),
            Action::Created => Some(format!("summary comment {tense}posted{url}")),
        },
        writes.status.as_ref().filter(|_| writes.status_action != Action::None).map(|status| {
            format!("commit status `{}` {tense}set to {}", status.context, status.state)
        }),
    ];
    lines.into_iter().flatten().collect()
}
