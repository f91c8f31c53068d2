//! `publish`.

use std::path::Path;

use review_flow::{Pull, Warnings, Workspace};
use review_lanes::{
    FindingsFile, PromptPack, Publication, PublishJob, PublishOptions, Rejection, Rounds,
};
use review_terminal::{
    Note, block_on, block_on_interruptibly, file_or_standard_input, rounds_root, variable,
};

use super::deliver;
use super::pull::Named;
use crate::arguments::Publish;
use crate::{Answer, show};

pub(super) fn publish(
    flags: Publish,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let resolve = |name: &str| Some(workspace.repository().ok()?.resolve(name).ok()?.to_string());
    let head = flags.head.map(|name| resolve(&name).unwrap_or(name));
    let (name, bytes) = file_or_standard_input(&flags.from)?;
    let file = FindingsFile::read(&name, &bytes, head.as_deref(), warnings)?;
    let (agent, pack) = (flags.agent.agent()?, prompt_pack()?);
    warnings.add_all(pack.fault());

    let source =
        &Named::new(flags.remote.pull.as_deref(), flags.remote.repo)?.on_forge(workspace)?;
    if flags.linter.is_some() {
        super::pull::warn_of_threads(source);
    }
    let pull = &block_on(source.find(workspace))?;
    // It can do without the clone, but then cannot check what the findings are about.
    warnings.add_all(workspace.repository_if_any().err());
    let (rejections, agent, voice) = (rejections(pull, workspace)?, agent.as_ref(), pack.voice());
    let job = PublishJob {
        source,
        pull,
        file,
        rejections,
        agent,
        voice,
        post: flags.post,
        approve: flags.approve,
    };
    let mut options = PublishOptions::default();
    (options.linter, options.fail_on) = (flags.linter.map(Into::into), flags.fail_on);
    let publication = run(job, &options, workspace, warnings)?;
    deliver(&publication, flags.json, |out| show::publication(out, &publication))?;
    Ok(if publication.falls_short() { Answer::No } else { Answer::Yes })
}

/// Runs `job`, and says what stopped it.
pub(super) fn run(
    job: PublishJob<'_>,
    options: &PublishOptions,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Publication> {
    let publication = block_on_interruptibly(async {
        anyhow::Ok(job.run_with(options, workspace, warnings).await)
    })?;
    publication.published.blocker.iter().for_each(|blocker| Note::Failure.say(blocker));
    Ok(publication)
}

pub(super) fn prompt_pack() -> anyhow::Result<PromptPack> {
    let root = variable("WORKFLOW_PROMPT_PACK_ROOT");
    Ok(root.map(|root| PromptPack::open(Path::new(&root))).transpose()?.unwrap_or_default())
}

pub(super) fn rejections(pull: &Pull, workspace: &Workspace) -> anyhow::Result<Vec<Rejection>> {
    Ok(Rounds::rejections_on(pull, rounds_root().as_deref(), workspace)?)
}
