//! `fix`.

use std::time::Duration;

use anyhow::{bail, ensure};
use review_flow::{Warnings, Which, Workspace};
use review_respond::{Choosing, FixJob, Fixed, Origin, RespondError, Tests, Upstream};
use review_terminal::{
    HOW_TO_SET_AN_AGENT_UP, Note, block_on_interruptibly, command_words, launcher, plain, progress,
};

use super::deliver;
use super::pull::Named;
use super::threads::{judging, person, saved_triage, selection, source};
use crate::arguments::{Fix, Mode};
use crate::{Answer, show};

pub(super) fn fix(
    flags: Fix,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let (may_skip, json) = (flags.skip_missing && flags.mode == Mode::Github, flags.json);
    let skip = |why: &dyn std::fmt::Display| {
        Note::Warning
            .say(format_args!("No PR found or no token — skipping review resolution ({why})"));
        Ok(Answer::Yes)
    };
    let origin = match origin(&flags, workspace) {
        Err(error) if may_skip && error.is::<super::pull::NoRepository>() => return skip(&error),
        Ok(Origin::GitHub(upstream)) if may_skip && !upstream.source.forge().has_token() => {
            return skip(&"there is no token");
        }
        origin => origin?,
    };
    let fixed = match block_on_interruptibly(job(flags, origin)?.run(workspace, warnings)) {
        Err(error)
            if may_skip && error.downcast_ref().is_some_and(RespondError::is_missing_pull) =>
        {
            return skip(&error);
        }
        Err(error) if matches!(error.downcast_ref(), Some(RespondError::NoJudge)) => {
            bail!("{error}: {HOW_TO_SET_AN_AGENT_UP}")
        }
        fixed => fixed?,
    };
    deliver(&fixed, json, |out| {
        fixed.report().iter().try_for_each(|line| writeln!(out, "{}", plain(line)))
    })?;
    next_step(&fixed).into_iter().for_each(|step| Note::Detail.say(step));
    Ok(if fixed.falls_short() { Answer::No } else { Answer::Yes })
}

fn origin(flags: &Fix, workspace: &Workspace) -> anyhow::Result<Origin> {
    let mut remote = flags.remote.clone();
    remote.pull = remote.pull.or(flags.head.clone());
    if flags.mode == Mode::Local {
        ensure!(
            !flags.push && !flags.answering.post && flags.from.is_none(),
            "`--mode local` uses no forge: leave out `--push`, `--post` and `--from`"
        );
        return Ok(match Named::new(remote.pull.as_deref(), None)?.which {
            Which::Number(number) if flags.head.is_none() => {
                Origin::Local { number: Some(number), branch: None }
            }
            _ => Origin::Local { number: None, branch: remote.pull },
        });
    }
    let triage = flags.from.as_deref().map(saved_triage).transpose()?;
    let mut source = source(remote, triage.as_ref(), workspace)?;
    source.which = flags.head.clone().map_or(source.which, Which::Branch);
    if flags.answering.post {
        super::pull::warn_of_threads(&source);
    }
    let (post, resolve) = (flags.answering.post, flags.answering.resolve.into());
    Ok(Origin::GitHub(Box::new(Upstream { source, triage, push: flags.push, post, resolve })))
}

fn job(flags: Fix, origin: Origin) -> anyhow::Result<FixJob> {
    let choosing = Choosing {
        only: selection(&flags.remote, flags.only),
        person: person().filter(|_| !flags.yes),
        trusted: flags.trust,
    };
    ensure!(
        flags.yes || choosing.person.is_some() || !choosing.only.is_empty(),
        "there is no terminal to pick threads on: pass `--yes` for all that are accepted, or `--threads ID,…`"
    );
    let commands =
        flags.test.iter().map(|command| command_words(command)).collect::<Result<_, _>>()?;
    let timeout = flags.test_timeout.map(|seconds| Duration::from_secs(seconds.get()));
    let agent = flags.agent.agent()?;
    ensure!(
        agent.is_some() || !flags.review,
        "`--review` needs an agent: {HOW_TO_SET_AN_AGENT_UP}"
    );
    Ok(FixJob {
        origin,
        base: flags.base,
        choosing,
        judging: judging(agent, flags.context),
        tests: if flags.no_tests { Tests::None } else { Tests::Run { commands, timeout } },
        review: flags.review,
        launcher: launcher(),
        progress,
    })
}

fn next_step(fixed: &Fixed) -> Option<String> {
    if fixed.tests_fail() {
        return Some("the commits are kept, and nothing was pushed or posted: commit a repair, and run this again".to_owned());
    }
    match &fixed.replies {
        _ if fixed.has_unpushed => Some(
            "the commits are not pushed: run this again with `--push --post` to push and answer"
                .to_owned(),
        ),
        Some(replies) => Some(show::still_unresolved(replies)),
        None => (fixed.deferred_observations_path.is_none() && !fixed.findings.is_empty())
            .then(|| "nothing was posted: pass `--post` to answer the threads".to_owned()),
    }
}
