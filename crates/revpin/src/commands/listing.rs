//! `blocks` and `changes`.

use std::io::{self, Write};

use review_flow::{BlocksJob, ChangesJob, Staged, Warnings, Workspace};
use review_report::words::count;
use review_terminal::Note;
use serde::Serialize;

use super::deliver;
use crate::arguments::{Blocks, Changes, Output};
use crate::{Answer, show};

pub(super) fn blocks(
    flags: Blocks,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let blocks = BlocksJob { scope: flags.scope.into(), version: flags.rev, paths: flags.paths }
        .run(workspace, warnings)?;
    send(&blocks, &flags.output, &count(blocks.len(), "block"), |out| show::blocks(out, &blocks))
}

pub(super) fn changes(
    flags: Changes,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let job = ChangesJob {
        scope: flags.scope.into(),
        base: flags.base,
        head: flags.head,
        from_merge_base: flags.merge_base,
    };
    let changeset = match &flags.text_out {
        None => job.run(workspace, warnings)?,
        Some(path) => {
            let (changeset, texts) = job.with_texts(workspace, warnings)?;
            Staged::output(path, &review_page::ChangesetText::of(&texts))?.put_in_place()?;
            changeset
        }
    };
    send(&changeset, &flags.output, &show::totals(&changeset), |out| show::changes(out, &changeset))
}

/// Writes `value` where `output` says; if it says nowhere, prints it for a person.
fn send(
    value: &impl Serialize,
    output: &Output,
    summary: &str,
    for_people: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<Answer> {
    if let Some(path) = &output.out {
        Staged::output(path, value)?.put_in_place()?;
        Note::Done.say(format_args!("{}: {summary}", path.display()));
    }
    if output.json || output.out.is_none() {
        deliver(value, output.json, for_people)?;
    }
    Ok(Answer::Yes)
}
