//! `report`.

use anyhow::{Context, ensure};
use clap::ValueEnum;
use review_flow::{Staged, Warnings, Workspace};
use review_report::disposition::{DispositionReport, Sources};
use review_report::words::count;
use review_terminal::{Note, block_on, print};

use super::status::job;
use super::write_json;
use crate::Answer;
use crate::arguments::{Format, Report};

pub(super) fn report(
    flags: Report,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let extension = flags.out.as_ref().and_then(|out| out.extension()?.to_str()).unwrap_or("md");
    let format = flags.format.or_else(|| Format::from_str(extension, true).ok());
    let format = format.with_context(|| {
        format!(
            "`.{extension}` is no format of the report: use .md, .csv or .xlsx, or pass `--format`"
        )
    })?;
    ensure!(
        format != Format::Xlsx || flags.out.is_some(),
        "a workbook cannot be printed: pass `--out FILE.xlsx`"
    );

    let dossier = block_on(job(flags.subject, workspace)?.dossier(workspace, warnings))?;
    let disposition = DispositionReport::of(Sources {
        report: &dossier.report,
        title: dossier.title.as_deref(),
        order: &dossier.order,
        conversation: &dossier.conversation,
        reviews: &dossier.reviews,
        threads: &dossier.threads,
    });
    let bytes = match format {
        Format::Md => disposition.markdown().into_bytes(),
        Format::Csv => disposition.csv()?,
        Format::Xlsx => disposition.xlsx()?,
    };
    if let Some(path) = &flags.out {
        Staged::bytes(path, &bytes)?.put_in_place()?;
        let [comments, remarks, sign_offs] = disposition.counts();
        let counts = [
            count(comments, "comment"),
            count(remarks, "general remark"),
            count(sign_offs, "sign-off"),
        ];
        Note::Done.say(format_args!("{}: {}", path.display(), counts.join(", ")));
        disposition.limits().iter().for_each(|limit| Note::Detail.say(limit));
    }
    print(|out| match flags.out {
        _ if flags.json => write_json(out, &disposition),
        None => out.write_all(&bytes),
        Some(_) => Ok(()),
    })?;
    Ok(Answer::Yes)
}
