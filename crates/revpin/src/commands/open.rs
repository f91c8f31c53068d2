//! `open`.

use anyhow::{Context, ensure};
use review_flow::{FlowError, SavedConversation, Source, StatusJob, Warnings, Which, Workspace};
use review_model::{Login, PullNumber};
use review_serve::{Desk, Server, Start};
use review_terminal::{Note, block_on, print};

use crate::Answer;
use crate::arguments::{Open, Subject};

pub(super) fn open(
    flags: Open,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let Open { subject, login, no_browser, port } = flags;
    ensure!(
        subject.comments.as_ref().is_none_or(|path| path.as_os_str() != "-"),
        "the conversation is read again after each action, so `--comments` needs a file"
    );
    let first = job(&subject, login.as_ref(), None, workspace)?;
    let (start, repository) = block_on(start(first, subject.is_named(), workspace, warnings))?;
    let any_other = |_| {
        Note::Warning
            .say("the usual port is taken, so drafts and ticks from earlier runs will not show");
        Server::on(0)
    };
    let server =
        port.map_or_else(|| Server::for_repository(&repository).or_else(any_other), Server::on);
    let server = server.context("cannot listen on 127.0.0.1: give `--port` another number")?;

    print(|out| writeln!(out, "{}", server.address()))?;
    Note::Done
        .say("serving the page until you press Ctrl-C; whoever has this address can post as you");
    if !no_browser && opener::open_browser(server.address()).is_err() {
        Note::Warning.say("no browser could be started: open the address yourself");
    }
    let clone = workspace.clone();
    let subject = move |number| {
        job(&subject, login.as_ref(), number, &clone).map_err(|error| format!("{error:#}"))
    };
    block_on(server.serve(Desk::new(workspace.clone(), Box::new(subject), start)))?;
    Ok(Answer::Yes)
}

fn job(
    subject: &Subject,
    login: Option<&Login>,
    number: Option<PullNumber>,
    workspace: &Workspace,
) -> anyhow::Result<StatusJob> {
    let mut job = super::status::job(subject.clone(), workspace)?;
    match (&mut job.source, subject.comments.as_ref().zip(login)) {
        (Source::GitHub(source), _) => {
            source.progress = |_| {};
            source.which = number.map_or(source.which.clone(), Which::Number);
        }
        (Source::Offline(offline), Some((path, login))) => {
            offline.conversation = SavedConversation::joined_by(path, login.clone())?;
        }
        (Source::Offline(_), None) => {}
    }
    Ok(job)
}

/// What to show, and its repository. The pull request is settled now, since the user may switch branches later.
async fn start(
    job: StatusJob,
    is_named: bool,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> Result<(Start, String), FlowError> {
    let Source::GitHub(source) = &job.source else {
        let report = job.run(workspace, warnings).await?;
        return Ok((Start::Pull(None), report.pull().repo().to_string()));
    };
    let start = match source.find(workspace).await {
        Err(FlowError::NoPull { .. } | FlowError::NoBranch) if !is_named => Start::Inbox,
        found => Start::Pull(Some(found?.id.number())),
    };
    Ok((start, source.repo.repo.to_string()))
}
