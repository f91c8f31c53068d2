//! From arguments to a use case, and from its result to the terminal.

use std::io::{self, Write};

use anyhow::{Context, bail};
use review_flow::{
    BlocksJob, ChangesJob, ConversationSource, PullAddress, RepoAddress, Staged, StatusJob,
    Warnings, Workspace,
};
use review_model::{PullNumber, PullRequest};
use review_terminal::{Note, block_on, conversation_file, count, github, now, print, variable};
use serde::Serialize;

use crate::arguments::{self, Arguments, Command, Output};
use crate::{Answer, show};

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<Answer> {
    if let Some(directory) = &arguments.directory {
        std::env::set_current_dir(directory)
            .with_context(|| format!("`-C {}` names no directory", directory.display()))?;
    }
    let (workspace, mut warnings) = (Workspace::at("."), Warnings::default());
    let answer = match arguments.command {
        Command::Status(flags) => status(flags, &workspace, &mut warnings)?,
        Command::Blocks(flags) => {
            let blocks = BlocksJob { scope: flags.scope.into(), version: flags.rev }
                .run(&workspace, &mut warnings)?;
            deliver(&blocks, &flags.output, &count(blocks.len(), "block"), |out| {
                show::blocks(out, &blocks)
            })?
        }
        Command::Changes(flags) => {
            let job = ChangesJob { scope: flags.scope.into(), base: flags.base, head: flags.head };
            let changeset = job.run(&workspace, &mut warnings)?;
            deliver(&changeset, &flags.output, &show::totals(&changeset), |out| {
                show::changes(out, &changeset)
            })?
        }
    };
    warnings.iter().for_each(|warning| Note::Warning.say(warning));
    Ok(answer)
}

fn status(
    flags: arguments::Status,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let (repo, number) = named_pull(flags.pull.as_deref(), flags.repo)?;
    let conversation = match (flags.comments, number) {
        (Some(path), _) => conversation_file(path)?,
        (None, Some(number)) => {
            let known = repo
                .clone()
                .or_else(|| variable("GITHUB_REPOSITORY")?.parse().ok())
                .or_else(|| workspace.remote());
            let address =
                known.context("no remote of this clone is on GitHub: pass `--repo OWNER/NAME`")?;
            ConversationSource::GitHub(
                github(address.host)?,
                PullRequest::new(address.repo, number),
            )
        }
        (None, None) => bail!("name a pull request, or pass `--comments FILE`"),
    };
    let (scope, repo) = (flags.scope.into(), repo.map(|address| address.repo));
    let job = StatusJob {
        scope,
        base: flags.base,
        head: flags.head,
        conversation,
        repo,
        number,
        now: now(),
    };
    let report = block_on(job.run(workspace, warnings))?;
    print(|out| {
        if flags.json { write_json(out, &report) } else { show::status(out, &report, flags.all) }
    })?;
    Ok(if flags.check && !report.is_covered() { Answer::No } else { Answer::Yes })
}

fn named_pull(
    text: Option<&str>,
    repo: Option<RepoAddress>,
) -> anyhow::Result<(Option<RepoAddress>, Option<PullNumber>)> {
    let Some(text) = text else { return Ok((repo, None)) };
    if let Some(PullAddress { host, pull }) = PullAddress::parse(text) {
        return Ok((
            Some(RepoAddress { host: Some(host), repo: pull.repo().clone() }),
            Some(pull.number()),
        ));
    }
    let number = text.trim_start_matches('#').parse().ok();
    Ok((
        repo,
        Some(number.with_context(|| {
            format!("`{text}` is not a pull request: give its number or its URL")
        })?),
    ))
}

/// Writes `value` where `output` says; if it says nowhere, prints it for a person.
fn deliver(
    value: &impl Serialize,
    output: &Output,
    summary: &str,
    for_people: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<Answer> {
    if let Some(path) = &output.out {
        Staged::output(path, value)?.put_in_place()?;
        Note::Done.say(format_args!("{}: {summary}", path.display()));
    }
    if output.json {
        print(|out| write_json(out, value))?;
    } else if output.out.is_none() {
        print(for_people)?;
    }
    Ok(Answer::Yes)
}

fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
