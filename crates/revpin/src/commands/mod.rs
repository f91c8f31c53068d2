//! From arguments to a use case, and from its result to the terminal.

mod audit;
mod fix;
mod listing;
mod mcp;
mod open;
mod page;
mod people;
mod post;
mod publish;
mod pull;
mod report;
mod review;
mod setup;
mod status;
mod sync;
mod threads;

use std::io::{self, Write};

use anyhow::Context;
use review_flow::{Warnings, Workspace};
use review_terminal::{Forges, Note, print};
use serde::Serialize;

use crate::Answer;
use crate::arguments::{Arguments, Command};

pub(crate) fn run(arguments: Arguments) -> anyhow::Result<Answer> {
    review_terminal::start_log(arguments.verbose)?;
    if let Some(directory) = &arguments.directory {
        std::env::set_current_dir(directory)
            .with_context(|| format!("`-C {}` names no directory", directory.display()))?;
    }
    let workspace = Workspace::at(".");
    // A fault in these settings is reported by the commands that connect.
    let kind = Forges::of_user().map(|forges| forges.kind_of(&workspace)).unwrap_or_default();
    let (workspace, warnings) = (&workspace.on(kind), &mut Warnings::default());
    let answer = match arguments.command {
        Command::Status(flags) => status::status(flags, workspace, warnings),
        Command::Example(flags) => status::example(&flags, warnings),
        Command::Init(flags) => setup::init(flags, workspace, warnings),
        Command::Doctor(flags) => setup::doctor(flags, workspace),
        Command::Sync(flags) => sync::sync(flags, workspace, warnings),
        Command::Open(flags) => open::open(flags, workspace, warnings),
        Command::Page(flags) => page::page(flags, workspace, warnings),
        Command::Report(flags) => report::report(flags, workspace, warnings),
        Command::Audit(flags) => audit::audit(flags, workspace, warnings),
        Command::Comment(flags) => post::comment(flags, workspace, warnings),
        Command::Verdict(flags) => post::verdict(flags, workspace, warnings),
        Command::Decide(flags) => post::decide(flags, workspace, warnings),
        Command::Override(flags) => post::overriding(flags, workspace, warnings),
        Command::Inbox(flags) => people::inbox(flags, workspace, warnings),
        Command::Owners(flags) => people::owners(flags, workspace, warnings),
        Command::Threads(flags) => threads::threads(flags, workspace, warnings),
        Command::Triage(flags) => threads::triage(flags, workspace, warnings),
        Command::Reply(flags) => threads::reply(flags, workspace, warnings),
        Command::Review(flags) => review::review(*flags, workspace, warnings),
        Command::Publish(flags) => publish::publish(flags, workspace, warnings),
        Command::Fix(flags) => fix::fix(flags, workspace, warnings),
        Command::Mcp(flags) => mcp::mcp(flags, workspace),
        Command::Blocks(flags) => listing::blocks(flags, workspace, warnings),
        Command::Changes(flags) => listing::changes(flags, workspace, warnings),
        Command::Completions { shell } => completions(shell),
    };
    warnings.iter().for_each(|warning| Note::Warning.say(warning));
    with_usage(answer)
}

/// A run that `--max-calls` cut short has not done all that it was asked.
fn with_usage(answer: anyhow::Result<Answer>) -> anyhow::Result<Answer> {
    let usage = review_terminal::meter().usage();
    if usage.is_told() || usage.refused() > 0 {
        Note::Detail.say(&usage);
    }
    if usage.refused() == 0 {
        return answer;
    }
    Note::Warning.say(format_args!(
        "stopped by `--max-calls`, with at least {} more to make: run this again to go on",
        usage.refused()
    ));
    answer.map(|_| Answer::No)
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Answer> {
    // The generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut crate::command(), "revpin", &mut script);
    print(|out| out.write_all(&script)).map(|()| Answer::Yes)
}

/// Prints `value` as JSON, or for a person.
fn deliver(
    value: &impl Serialize,
    json: bool,
    for_people: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    print(|out| if json { write_json(out, value) } else { for_people(out) })
}

fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
