//! Files that are made from the code, so that they cannot drift from it.

use std::fs;

use anyhow::{Context, ensure};
use review_coverage::{FolioCoverage, Report};
use review_model::{Blocks, Changeset, Ledger, ReviewComment, TRANSITIONS, Verdict};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use crate::root;

pub(crate) fn write() -> anyhow::Result<()> {
    fs::create_dir_all(root().join("docs/schemas"))?;
    files()?.iter().try_for_each(|(path, text)| {
        fs::write(root().join(path), text).with_context(|| path.clone())
    })
}

pub(crate) fn check() -> anyhow::Result<()> {
    let is_stale = |(path, text): &(String, String)| {
        fs::read_to_string(root().join(path)).ok().as_ref() != Some(text)
    };
    let stale: Vec<String> = files()?.into_iter().filter(is_stale).map(|(path, _)| path).collect();
    ensure!(stale.is_empty(), "out of date: {}; run `cargo xtask generate`", stale.join(", "));
    Ok(())
}

/// Each file's path, and what it should hold.
fn files() -> anyhow::Result<Vec<(String, String)>> {
    Ok(vec![
        schema::<Blocks>("blocks")?,
        schema::<Changeset>("changeset")?,
        schema::<FolioCoverage<'_>>("coverage")?,
        schema::<Ledger>("review-comments")?,
        schema::<ReviewComment>("review-comment")?,
        schema::<Vec<review_flow::Posted>>("posted")?,
        schema::<Report>("status")?,
        schema::<Verdict>("verdict")?,
        schema::<review_model::Approval>("approval")?,
        schema::<review_model::Journal>("journal")?,
        schema::<review_flow::InitReport>("init")?,
        schema::<review_flow::Diagnosis>("doctor")?,
        schema::<review_flow::SyncedAndAsked>("sync")?,
        schema::<review_model::MergeOutcome>("outcome")?,
        schema::<review_coverage::audit::Audit>("audit")?,
        schema::<review_flow::Inbox>("inbox")?,
        schema::<review_flow::Owned>("owners")?,
        schema::<review_respond::Listing>("threads")?,
        schema::<review_respond::Triage>("triage")?,
        schema::<review_respond::Replies>("reply")?,
        schema::<review_lanes::Reviewed>("review")?,
        schema::<review_lanes::Publication>("publish")?,
        schema::<review_respond::Fixed>("fix")?,
        schema::<review_page::ChangesetText>("changeset-text")?,
        schema::<review_report::disposition::DispositionReport>("report")?,
        (
            ".github/workflows/revpin-folio.yml".to_owned(),
            review_flow::folio_workflow(&Default::default(), "folio"),
        ),
        ("docs/commands.md".to_owned(), crate::reference::page()),
        with_section("docs/tags.md", "transitions", &transitions())?,
    ])
}

fn schema<T: JsonSchema>(name: &str) -> anyhow::Result<(String, String)> {
    let schema =
        SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>();
    Ok((format!("docs/schemas/{name}.schema.json"), serde_json::to_string_pretty(&schema)? + "\n"))
}

/// The page at `path`, with `text` between the two marks of the section `name`.
fn with_section(path: &str, name: &str, text: &str) -> anyhow::Result<(String, String)> {
    let page = fs::read_to_string(root().join(path)).with_context(|| path.to_owned())?;
    let (start, end) = (format!("<!-- generated: {name} -->\n"), "<!-- end -->");
    let parts =
        page.split_once(&start).and_then(|(before, rest)| Some((before, rest.split_once(end)?.1)));
    let (before, after) = parts.with_context(|| format!("{path} has no section `{name}`"))?;
    Ok((path.to_owned(), format!("{before}{start}{text}{end}{after}")))
}

fn transitions() -> String {
    let rows = TRANSITIONS.iter().map(|row| {
        let from: Vec<&str> = row.from.iter().map(|status| status.as_str()).collect();
        let (from, processes) = (from.join(", "), row.processes.join("` or `"));
        let reference = if row.needs_reference { "needed" } else { "" };
        format!(
            "| `{}` | {from} | {} | {reference} | `{processes}` | `{}` |\n",
            row.action, row.to, row.task
        )
    });
    let head =
        "| `decision:` | From | To | Reference | Process | Task |\n|---|---|---|---|---|---|\n";
    head.to_owned() + &rows.collect::<String>()
}

#[test]
fn generated_files_are_up_to_date() {
    check().unwrap();
}
