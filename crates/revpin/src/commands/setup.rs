//! `init` and `doctor`.

use review_flow::{
    CheckResult, DoctorJob, Host, InitJob, InitOptions, Keeping, Kind, Overwrite, Timing, Warnings,
    Workspace,
};
use review_terminal::{AgentSettings, Forges, Note, block_on, github};

use super::deliver;
use super::pull::Named;
use crate::arguments::{Doctor, Forge, Init, Store};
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
    let mut options = InitOptions::default();
    options.forge = flags.forge.map(|forge| match forge {
        Forge::Github => Kind::GitHub,
        Forge::Gitea => Kind::Gitea,
    });
    options.release = flags.release;
    options.is_advisory = (flags.advisory || flags.enforce).then_some(flags.advisory);
    options.app = (flags.app.is_some() || flags.no_app).then_some(flags.app.map(u64::from));
    options.overwrite = match (flags.update, flags.force) {
        (false, _) => Overwrite::Nothing,
        (true, false) => Overwrite::Unedited,
        (true, true) => Overwrite::All,
    };
    let forges = Forges::of_user()?;
    let connect = |host: Option<&Host>| match host {
        Some(host) => forges.connect(Some(forges.site_at(host)?), Timing::default()).ok(),
        None => forges.connect(None, Timing::default()).or_else(|_| github(None)).ok(),
    };
    let job = InitJob { source: flags.source, rev: flags.rev, keeping, solo: flags.solo };
    let done = block_on(job.run_with(&options, connect, workspace, warnings))?;
    deliver(&done, flags.json, |out| show::initialised(out, &done))?;
    for file in &done.refused {
        Note::Failure.say(format!(
            "{} was edited, so it is left as it was: pass `--force` to overwrite it, and then make your edits again",
            file.path
        ));
    }
    Ok(if done.refused.is_empty() { Answer::Yes } else { Answer::No })
}

pub(super) fn doctor(flags: Doctor, workspace: &Workspace) -> anyhow::Result<Answer> {
    let source = Named::new(None, flags.repo)?.on_forge(workspace);
    let agent = AgentSettings::default()
        .agent(false)
        .and_then(|it| Ok(it.map(|it| it.locate()).transpose()?));
    let in_words = |error: anyhow::Error| format!("{error:#}");
    let job = DoctorJob::new(source.map_err(in_words), agent.map_err(in_words));
    let diagnosis = block_on(async { anyhow::Ok(job.run(workspace).await) })?;
    deliver(&diagnosis, flags.json, |out| show::diagnosis(out, &diagnosis))?;
    Ok(if diagnosis.count(CheckResult::Problem) == 0 { Answer::Yes } else { Answer::No })
}
