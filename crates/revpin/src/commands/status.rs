//! `status` and `example`.

use review_coverage::Report;
use review_flow::{
    Offline, OnGitHub, RenderedFiles, Settings, Source, StatusJob, Warnings, Which, Workspace,
    example,
};
use review_terminal::{block_on, conversation_file, now, print};

use super::deliver;
use super::pull::Named;
use crate::arguments::{Example, Showing, Status, Subject};
use crate::{Answer, show};

pub(super) fn job(flags: Subject, workspace: &Workspace) -> anyhow::Result<StatusJob> {
    let named = Named::new(flags.pull.as_deref(), flags.reading.repo.clone())?;
    let source = match (flags.comments, flags.base) {
        (Some(path), Some(base)) => Source::Offline(Offline {
            conversation: conversation_file(&path)?,
            base,
            head: flags.head.unwrap_or_else(|| "HEAD".to_owned()),
            repo: named.repo,
            number: if let Which::Number(number) = named.which { Some(number) } else { None },
        }),
        (_, base) => Source::GitHub(Box::new(OnGitHub {
            base,
            head: flags.head,
            ..named.on_forge(workspace)?
        })),
    };
    Ok(StatusJob { source, settings: flags.reading.settings(flags.build.into()) })
}

pub(super) fn status(
    flags: Status,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let report = block_on(job(flags.subject, workspace)?.run(workspace, warnings))?;
    present(&report, flags.showing)?;
    Ok(if flags.check && !report.may_merge() { Answer::No } else { Answer::Yes })
}

pub(super) fn example(flags: &Example, warnings: &mut Warnings) -> anyhow::Result<Answer> {
    example::unpack(&flags.place)?;
    let conversation = conversation_file(&flags.place.join(example::CONVERSATION))?;
    let (base, head) = (example::BASE.to_owned(), example::HEAD.to_owned());
    let source = Source::Offline(Offline { conversation, base, head, repo: None, number: None });
    let settings = Settings {
        scope: Default::default(),
        config: None,
        rendered: RenderedFiles::default(),
        now: now(),
    };
    let report =
        block_on(StatusJob { source, settings }.run(&Workspace::at(&flags.place), warnings))?;
    present(&report, flags.showing)?;
    if !flags.showing.json {
        print(|out| show::things_to_try(out, &flags.place))?;
    }
    Ok(Answer::Yes)
}

fn present(report: &Report, showing: Showing) -> anyhow::Result<()> {
    deliver(report, showing.json, |out| show::status(out, report, showing))
}
