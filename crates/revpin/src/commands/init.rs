//! `init`.

use review_flow::{InitJob, Keeping, Warnings, Workspace};

use super::deliver;
use crate::arguments::{Init, Store};
use crate::{Answer, show};

pub(super) fn init(
    flags: Init,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let keeping = flags.store.map(|store| match store {
        Store::Branch => Keeping::Branch,
        Store::Tree => Keeping::Tree,
    });
    let job = InitJob { source: flags.source, rev: flags.rev, keeping, solo: flags.solo };
    let done = job.run(workspace, warnings)?;
    deliver(&done, flags.json, |out| show::initialised(out, &done))?;
    Ok(Answer::Yes)
}
