//! What GitHub Actions gives a step.

use std::io::Write;

use anyhow::Context;
use review_flow::Event;

use crate::variable;

/// The event that started the run. Outside Actions there is none.
pub fn event() -> anyhow::Result<Option<Event>> {
    let Some(path) = variable("GITHUB_EVENT_PATH") else { return Ok(None) };
    let event =
        review_files::read_json(path.as_ref()).context("GITHUB_EVENT_PATH names no event")?;
    Ok(Some(Event::new(&event)))
}

/// Its name, such as `push`.
pub fn event_name() -> Option<String> {
    variable("GITHUB_EVENT_NAME")
}

/// The address of the run.
pub fn run_url() -> Option<String> {
    let [server, repo, run] =
        ["GITHUB_SERVER_URL", "GITHUB_REPOSITORY", "GITHUB_RUN_ID"].map(variable);
    Some(format!("{}/{}/actions/runs/{}", server?, repo?, run?))
}

/// Adds `markdown` to the page of the run. Outside Actions it does nothing.
pub fn add_step_summary(markdown: &str) -> anyhow::Result<()> {
    let Some(path) = variable("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let file = std::fs::File::options().create(true).append(true).open(&path);
    file.and_then(|mut file| writeln!(file, "{markdown}\n")).with_context(|| {
        format!("the step summary was not written: check GITHUB_STEP_SUMMARY, which is {path}")
    })
}
