//! `comment`, `verdict`, `decide` and `override`.

use review_flow::{
    Opinion, OverrideJob, PostJob, Posted, Remark, RenderedFiles, Warnings, Which, Workspace,
};
use review_terminal::{Note, block_on, standard_input_text};

use super::deliver;
use super::pull::Named;
use crate::arguments::{Comment, Decide, Override, Posting, Reader, Verdict};
use crate::{Answer, show};

pub(super) fn comment(
    flags: Comment,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let text = match flags.text.or(flags.message).unwrap_or_default() {
        dash if dash == "-" => standard_input_text()?,
        text => text,
    };
    post(
        Remark::Comment { label: flags.label, kind: flags.kind, text },
        flags.reader,
        flags.posting,
        workspace,
        warnings,
    )
}

pub(super) fn verdict(
    flags: Verdict,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let opinion = flags
        .waive
        .map_or(if flags.changes { Opinion::Changes } else { Opinion::Ok }, Opinion::Waive);
    post(
        Remark::Verdict { labels: flags.labels, opinion },
        flags.reader,
        flags.posting,
        workspace,
        warnings,
    )
}

pub(super) fn decide(
    flags: Decide,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let Decide { ids, action, outcome, reason, posting } = flags;
    post(
        Remark::Decision { ids, action, outcome, reason: reason.unwrap_or_default() },
        Reader::default(),
        posting,
        workspace,
        warnings,
    )
}

pub(super) fn overriding(
    flags: Override,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let Posting { pull, reading, dry_run, json } = flags.posting;
    let source =
        Named::new(flags.named.or(pull).as_deref(), reading.repo.clone())?.on_forge(workspace)?;
    let settings = reading.settings(RenderedFiles::default());
    let job = OverrideJob::new(source, settings, flags.reason, flags.at, dry_run);
    present(&block_on(job.run(workspace, warnings))?, json)
}

fn post(
    remark: Remark,
    reader: Reader,
    flags: Posting,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let mut named = Named::new(flags.pull.as_deref(), flags.reading.repo.clone())?;
    // An id says which pull request it is of.
    if let (Which::Current, Remark::Decision { ids, .. }) = (&named.which, &remark) {
        named.which = ids.first().map_or(Which::Current, |id| Which::Number(id.pull()));
    }
    let job = PostJob {
        source: named.on_forge(workspace)?,
        settings: flags.reading.settings(RenderedFiles::default()),
        remark,
        role: reader.role.unwrap_or_default(),
        at: reader.at,
        dry_run: flags.dry_run,
    };
    present(&block_on(job.run(workspace, warnings))?, flags.json)
}

fn present(tags: &[Posted], json: bool) -> anyhow::Result<Answer> {
    deliver(&tags, json, |out| show::tags(out, tags.iter().map(|posted| &posted.tag)))?;
    for (url, posted) in tags.iter().filter_map(|tag| Some((tag.url.as_ref()?, tag.posted))) {
        Note::Done.say(format_args!("{} {url}", if posted { "posted" } else { "posted already:" }));
    }
    Ok(Answer::Yes)
}
