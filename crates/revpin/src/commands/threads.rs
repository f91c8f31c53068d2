//! `threads`, `triage` and `reply`.

use std::num::NonZeroUsize;
use std::path::Path;

use review_flow::{OnGitHub, Staged, Warnings, Which, Workspace};
use review_respond::{Judge, JudgedBy, Judging, Person, ReplyJob, ThreadsJob, Triage, TriageJob};
use review_terminal::{
    HOW_TO_SET_AN_AGENT_UP, Note, ask, block_on, block_on_interruptibly, file_or_standard_input,
    now, rounds_root, snapshots,
};

use super::deliver;
use super::pull::{Named, of_clone, warn_of_threads};
use crate::arguments::{self, Remote};
use crate::{Answer, show};

pub(super) fn threads(
    flags: arguments::Threads,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let source = source(flags.remote, None, workspace)?;
    let job = ThreadsJob { source, all: flags.all, budget: flags.budget.map(NonZeroUsize::get) };
    let listing = block_on(job.run(workspace, warnings))?;
    let write = if flags.layout.markdown { show::threads_in_markdown } else { show::threads };
    deliver(&listing, flags.layout.json, |out| write(out, &listing))?;
    if flags.layout.json {
        warnings.add_all(show::left_out(&listing));
    }
    Ok(Answer::Yes)
}

pub(super) fn triage(
    flags: arguments::Triage,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let agent = if flags.no_verdict { None } else { flags.agent.agent()? };
    let unjudged = match (&agent, flags.no_verdict) {
        (Some(_), _) => None,
        (None, true) => Some("Verdict triage skipped (--no-verdict)"),
        (None, false) => Some("Verdict triage skipped (no agent)"),
    };
    let job = TriageJob {
        only: selection(&flags.remote, flags.only),
        source: source(flags.remote, None, workspace)?,
        judging: judging(agent, flags.context),
    };
    let triage = block_on_interruptibly(job.run(workspace, warnings))?;
    let write = if flags.layout.markdown { show::triage_in_markdown } else { show::triage };
    deliver(&triage, flags.layout.json, |out| write(out, &triage, unjudged))?;
    if let Some(file) = &flags.out {
        Staged::output(file, &triage)?.put_in_place()?;
        Note::Done.say(format_args!("wrote {}", file.display()));
    }
    if unjudged.is_some() && !triage.threads.is_empty() {
        Note::Detail
            .say(format_args!("to have an agent judge the threads, {HOW_TO_SET_AN_AGENT_UP}"));
    }
    let failed = triage.threads.iter().filter(|judged| judged.judged_by == JudgedBy::Failure);
    warnings.add_all(failed.filter_map(|judged| judged.reason.as_ref()));
    warnings.add_all(
        triage
            .alarms()
            .map(|line| format!("the agent dismisses a lot, so read its reasons: {line}")),
    );
    Ok(Answer::Yes)
}

pub(super) fn reply(
    flags: arguments::Reply,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let triage = flags.from.as_deref().map(saved_triage).transpose()?;
    let job = ReplyJob {
        only: selection(&flags.remote, flags.only),
        source: source(flags.remote, triage.as_ref(), workspace)?,
        triage,
        post: flags.answering.post,
        resolve: flags.answering.resolve.into(),
        person: person().filter(|_| !flags.yes),
        now: now(),
    };
    warn_of_threads(&job.source);
    let replies = block_on(job.run(workspace, warnings))?;
    deliver(&replies, flags.json, |out| show::replies(out, &replies))?;
    Ok(if replies.falls_short() { Answer::No } else { Answer::Yes })
}

/// A saved triage says which pull request it is of, if the arguments do not.
pub(super) fn source(
    remote: Remote,
    triage: Option<&Triage>,
    workspace: &Workspace,
) -> anyhow::Result<OnGitHub> {
    let mut named = Named::new(remote.pull.as_deref(), remote.repo)?;
    if let (Which::Current, Some(pr)) = (&named.which, triage.and_then(|it| it.pr.as_ref())) {
        // Only the user names a host, since the token goes there.
        let repo = triage
            .and_then(|it| it.repo.clone())
            .map(|repo| review_flow::RepoAddress { host: None, repo });
        let repo = match named.repo {
            None if workspace.repository().is_ok() => of_clone(workspace)?.or(repo),
            named => named.or(repo),
        };
        named = Named { repo, which: Which::Number(pr.number) };
    }
    named.on_forge(workspace)
}

/// A comment's URL names both the pull request and one thread.
pub(super) fn selection(remote: &Remote, only: arguments::Only) -> Vec<String> {
    let comment = remote.pull.clone().filter(|url| review_flow::PullAddress::names_comment(url));
    only.threads.iter().map(|id| id.trim().to_owned()).chain(comment).collect()
}

pub(super) fn saved_triage(file: &Path) -> anyhow::Result<Triage> {
    let (name, bytes) = file_or_standard_input(file)?;
    Ok(Triage::parse(&name, &bytes)?)
}

pub(super) fn judging(agent: Option<review_agent::Agent>, context: Option<String>) -> Judging {
    let judge = agent.map_or(Judge::Nobody, |agent| Judge::Agent(Box::new(agent)));
    Judging {
        judge,
        context: context.unwrap_or_default(),
        snapshots: snapshots(),
        temp: rounds_root(),
        now: now(),
    }
}

pub(super) fn person() -> Option<Person> {
    ask::is_attended().then_some(Person { pick: ask::pick, confirm: ask::confirm })
}
