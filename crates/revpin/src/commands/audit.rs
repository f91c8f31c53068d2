//! `audit`.

use anyhow::{Context, ensure};
use clap::ValueEnum;
use review_coverage::audit::Audit;
use review_flow::{AuditJob, Settings, Staged, Warnings, Workspace};
use review_report::audit as report;
use review_terminal::{Note, block_on, now, patience, print, progress_bar};

use super::pull::Named;
use super::{deliver, write_json};
use crate::arguments::{self, AuditFormat};
use crate::{Answer, show};

pub(super) fn audit(
    flags: arguments::Audit,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let format = format(&flags)?;
    let settings = Settings {
        scope: Default::default(),
        config: flags.config,
        rendered: Default::default(),
        now: now(),
    };
    let mut job = AuditJob::new(flags.range, settings);
    (job.since, job.allowed, job.refresh) = (flags.since, flags.allow, flags.refresh);
    job.with_diffs = format == Some(AuditFormat::Html);
    job.on_progress = |done, all| progress_bar("Judging pull requests", done, all);
    let audit = if flags.offline {
        job.run_offline(workspace, warnings)?
    } else {
        let source = Named::new(None, flags.repo)?.waiting(patience(), workspace)?;
        block_on(job.run(source, workspace, warnings))?
    };

    let bytes = format.map(|format| bytes(&audit, format)).transpose()?;
    if let Some((path, bytes)) = flags.out.as_ref().zip(bytes.as_ref()) {
        Staged::bytes(path, bytes)?.put_in_place()?;
        Note::Done.say(format_args!("wrote {}", path.display()));
    }
    match bytes.filter(|_| flags.out.is_none()) {
        Some(bytes) => print(|out| out.write_all(&bytes))?,
        None => deliver(&audit, flags.json, |out| show::audit(out, &audit, flags.all))?,
    }
    Ok(if flags.check && !audit.covered { Answer::No } else { Answer::Yes })
}

fn format(flags: &arguments::Audit) -> anyhow::Result<Option<AuditFormat>> {
    let Some(out) = &flags.out else {
        ensure!(
            flags.format != Some(AuditFormat::Xlsx),
            "a workbook cannot be printed: pass `--out FILE.xlsx`"
        );
        ensure!(
            flags.format.is_none() || !flags.json,
            "`--json` and `--format` both print: pass `--out FILE`, or keep one"
        );
        return Ok(flags.format);
    };
    let by_name = || AuditFormat::from_str(out.extension()?.to_str()?, true).ok();
    let format = flags.format.or_else(by_name).with_context(|| {
        format!(
            "{} names no format: end it in .md, .csv, .xlsx, .html or .json, or pass `--format`",
            out.display()
        )
    });
    format.map(Some)
}

fn bytes(audit: &Audit, format: AuditFormat) -> anyhow::Result<Vec<u8>> {
    let mut json = Vec::new();
    Ok(match format {
        AuditFormat::Md => report::markdown(audit).into_bytes(),
        AuditFormat::Csv => report::csv(audit)?,
        AuditFormat::Xlsx => report::xlsx(audit)?,
        AuditFormat::Html => report::html(audit).into_bytes(),
        AuditFormat::InToto => write_json(&mut json, &report::statement(audit)).map(|()| json)?,
        AuditFormat::Json => write_json(&mut json, audit).map(|()| json)?,
    })
}
