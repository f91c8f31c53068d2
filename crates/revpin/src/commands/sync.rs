//! `sync`.

use std::path::Path;

use anyhow::ensure;
use review_coverage::Report;
use review_flow::{
    Action, Dossier, Host, SyncJob, SyncOptions, Synced, SyncedAndAsked, Warnings, Which, Wording,
    Workspace, Writes,
};
use review_model::PullNumber;
use review_report::summary;
use review_report::words::count;
use review_terminal::{Note, actions, block_on, plain, print};

use super::pull::Named;
use super::{deliver, page, write_json};
use crate::arguments::{Showing, Sync};
use crate::{Answer, show};

/// Words a result, with a link to where its page will be.
struct Summary {
    /// Where the published pages are served.
    site: Option<String>,
    /// The Actions run that keeps the page as an artifact.
    run: Option<String>,
    is_advisory: bool,
}

impl Wording for Summary {
    fn headline(&self, report: &Report) -> String {
        summary::headline(report)
    }

    fn summary(&self, judged: Result<&Report, &str>, cautions: &[String], room: usize) -> String {
        let of = if self.is_advisory { summary::advisory } else { summary::of };
        judged.map_or_else(summary::of_failure, |report| of(report, cautions, room))
    }

    fn footer(&self, pull: PullNumber) -> Option<String> {
        let published = self.site.as_ref().map(|site| {
            format!("{}/{}", site.trim_end_matches('/'), review_flow::page_directory(pull))
        });
        published
            .map(|url| summary::page_link(&url))
            .or(self.run.as_deref().map(summary::artifact_link))
    }

    fn page(&self, dossier: &Dossier) -> Vec<u8> {
        review_page::single_file(dossier).into_bytes()
    }
}

pub(super) fn sync(
    flags: Sync,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let named = Named::new(flags.pull.as_deref(), flags.reading.repo.clone())?;
    let is_unnamed = matches!(named.which, Which::Current) && !flags.all;
    let event = if is_unnamed { actions::event()? } else { None };
    ensure!(
        event.as_ref().is_none_or(|event| event.subject.is_some()),
        "this run's event{} is not about a pull request: give `sync` one's number, which in a manual run is the input `pr`, pass `--all`, or run it on the events that `revpin init` lists in its workflows",
        actions::event_name().map(|name| format!(", `{name}`,")).unwrap_or_default()
    );
    // A workflow passes a variable that is not set as an empty one.
    let [publish_on, site] =
        [flags.page_branch, flags.page_url].map(|value| value.filter(|value| !value.is_empty()));
    let wording = Summary {
        site: site.filter(|_| publish_on.is_some()),
        // An Enterprise Server keeps no artifact.
        run: flags
            .site
            .as_ref()
            .and(actions::run_url())
            .filter(|it| !Host::new(it).is_self_hosted()),
        is_advisory: flags.advisory,
    };
    let job = SyncJob {
        source: named.on_forge(workspace)?,
        settings: flags.reading.settings(flags.build.into()),
        event,
        wording: &wording,
        with_dossier: flags.site.is_some() && !flags.dry_run,
        publish_on,
        dry_run: flags.dry_run,
    };
    let mut options = SyncOptions::default();
    (options.requests_reviews, options.is_advisory) = (flags.request_reviews, flags.advisory);
    (options.is_for_all, options.limit) = (flags.all, flags.limit);
    let mut results = block_on(job.run_with(&options, workspace, warnings))?;
    flags.site.iter().for_each(|site| write_pages(site, &mut results));
    if flags.all {
        return present_all(&results, flags.dry_run, flags.json);
    }
    if results.is_empty() {
        Note::Detail.say("no open or recorded pull request is meant, so nothing was written");
    }
    let answers = results.iter().map(|synced| present(synced, flags.dry_run, flags.json));
    Ok(answers.collect::<anyhow::Result<Vec<_>>>()?.into_iter().max().unwrap_or(Answer::Yes))
}

/// Where an event is about several pull requests, each gets a directory of its own.
fn write_pages(site: &Path, results: &mut [SyncedAndAsked]) {
    let are_several = results.len() > 1;
    for SyncedAndAsked { synced: Synced { dossier, sync, .. }, .. } in results {
        let Some(dossier) = dossier else { continue };
        let own = format!("pr-{}", dossier.report.pull().number());
        let out = match site.file_name().filter(|_| page::is_one_file(site)) {
            _ if !are_several => site.to_owned(),
            Some(name) => site.with_file_name(own).join(name),
            None => site.join(own),
        };
        sync.failures.extend(page::write(&out, dossier).err().map(|error| error.to_string()));
    }
}

fn present(result: &SyncedAndAsked, dry_run: bool, json: bool) -> anyhow::Result<Answer> {
    let (synced, writes) = (&result.synced, &result.synced.sync);
    print(|out| match &synced.report {
        _ if json => write_json(out, result),
        _ if dry_run => writeln!(out, "{}", writes.summary),
        Some(report) => show::status(out, report, Showing::default()),
        None => Ok(()),
    })?;
    let step_summary = if dry_run { Ok(()) } else { actions::add_step_summary(&writes.summary) };
    Ok(account_for(result, dry_run, step_summary.err().map(|error| format!("{error:#}")), ""))
}

/// A line for each, since whole summaries would overflow the page of the run.
fn present_all(results: &[SyncedAndAsked], dry_run: bool, json: bool) -> anyhow::Result<Answer> {
    let line = |result: &SyncedAndAsked| {
        let headline = result.synced.report.as_ref().map(summary::headline);
        format!("#{}  {}", result.number, headline.as_deref().unwrap_or("Not judged"))
    };
    deliver(&results, json, |out| {
        results.iter().try_for_each(|result| writeln!(out, "{}", plain(line(result))))
    })?;
    if results.is_empty() {
        Note::Detail.say("no open pull request shows a sign of change, so nothing was written");
    }
    let answers =
        results.iter().map(|it| account_for(it, dry_run, None, &format!("#{}: ", it.number)));
    // The job was done, if not for all of them.
    Ok(answers.max().unwrap_or(Answer::Yes).min(Answer::No))
}

/// Says what was written and what failed, each line after `prefix`.
fn account_for(
    result: &SyncedAndAsked,
    dry_run: bool,
    own_failure: Option<String>,
    prefix: &str,
) -> Answer {
    let (synced, writes) = (&result.synced, &result.synced.sync);
    let (note, tense) = if dry_run { (Note::Detail, "would be ") } else { (Note::Done, "") };
    let mut done = done(writes, tense);
    done.extend(result.requested.iter().map(|login| format!("{login} {tense}asked for a review")));
    done.iter().for_each(|line| note.say(format!("{prefix}{line}")));

    let failures = Vec::from_iter(writes.failures.iter().chain(&own_failure).chain(&synced.error));
    failures.iter().for_each(|failure| Note::Failure.say(format!("{prefix}{failure}")));
    if done.is_empty() && failures.is_empty() {
        Note::Detail.say(format!("{prefix}nothing is new, so nothing was written"));
    }
    match &synced.error {
        Some(_) => Answer::Failed,
        None if failures.is_empty() => Answer::Yes,
        None => Answer::No,
    }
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
    let published =
        writes.published.as_ref().map(|place| format!("page {tense}published at {place}"));
    lines.into_iter().flatten().chain(published).collect()
}
