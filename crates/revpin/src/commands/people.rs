//! `inbox` and `owners`.

use review_flow::{InboxJob, OwnersJob, RenderedFiles, Scope, Settings, Warnings, Workspace};
use review_terminal::{Note, block_on, now};

use super::deliver;
use super::pull::Named;
use crate::arguments::{Inbox, Owners};
use crate::{Answer, show};

pub(super) fn inbox(
    flags: Inbox,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let source = Named::new(None, flags.repo)?.on_forge(workspace)?;
    let (scope, rendered) = (Scope::default(), RenderedFiles::default());
    let settings = Settings { scope, config: None, rendered, now: now() };
    let job = InboxJob::new(source, settings, flags.login, flags.refresh);
    let inbox = block_on(job.run(workspace, warnings))?;
    deliver(&inbox, flags.json, |out| show::inbox(out, &inbox))?;
    inbox.unjudged.iter().for_each(|why| Note::Failure.say(why));
    Ok(if inbox.unjudged.is_empty() { Answer::Yes } else { Answer::No })
}

pub(super) fn owners(
    flags: Owners,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let owned = OwnersJob::new(flags.paths, flags.rev).run(workspace, warnings)?;
    deliver(&owned, flags.json, |out| show::owners(out, &owned)).map(|()| Answer::Yes)
}
