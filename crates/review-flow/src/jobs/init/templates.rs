//! The texts that `init` writes, with their `%BLANKS%` filled in.

use super::archives::Runner;
use super::{ProgramSource, Setup};
use crate::jobs::sync::MARKER;

/// What follows `revpin sync` in the workflows of a team that is only trying the gate out.
pub(super) const ADVISORY: &str = " --advisory";
/// With some twenty requests for each, this leaves half of the hour's thousand to the other runs.
const FOR_ALL: &str = " --all --limit 25";

pub(super) fn policy(folios: &[String], is_solo: bool, has_owners: bool) -> String {
    // A JSON list of strings is also TOML's.
    let folios = match folios {
        [] => "# folios = [\"folio\"]      # directories that are read as folios".to_owned(),
        folios => format!("folios = {}", serde_json::json!(folios)),
    };
    let verdicts = if is_solo {
        "verdicts = false          # nobody else could give one; defects and threads still hold the gate"
    } else {
        "# verdicts = true         # every changed block needs one"
    };
    // Someone who works alone is the owner, and could never be covered.
    let owners = if has_owners && !is_solo {
        "codeowners = true         # a block needs a verdict from an owner of its file"
    } else {
        "# codeowners = false      # whether a block needs a verdict from an owner of its file"
    };
    fill(
        include_str!("policy.toml"),
        &[("FOLIOS", &folios), ("VERDICTS", verdicts), ("OWNERS", owners)],
    )
}

pub(super) fn sync_workflow(setup: &Setup) -> String {
    let withdraw = if setup.is_advisory { "" } else { include_str!("withdraw.yml") };
    let text =
        with_job(include_str!("revpin.yml"), setup, &[("WHICH", ""), ("WITHDRAW", withdraw)]);
    format!("{}\n", text.trim_end())
}

pub(super) fn scheduled_workflow(setup: &Setup, default_branch: &str) -> String {
    for_all(include_str!("revpin-schedule.yml"), setup, default_branch)
}

/// Gitea's one workflow, for events and for the schedule.
pub(super) fn gitea_workflow(setup: &Setup, default_branch: &str) -> String {
    for_all(include_str!("gitea.yml"), setup, default_branch)
}

fn for_all(template: &str, setup: &Setup, default_branch: &str) -> String {
    let branch = default_branch.replace('\'', "''");
    let blanks = [("WHICH", FOR_ALL), ("DEFAULT_BRANCH", &branch)];
    with_job(template, setup, &blanks)
}

fn with_job(template: &str, setup: &Setup, own: &[(&str, &str)]) -> String {
    let app = setup.app.map(|id| id.to_string()).unwrap_or_default();
    let job = [("APP", &*app), ("ADVISORY", if setup.is_advisory { ADVISORY } else { "" })];
    workflow(
        &fill(template, &[("JOB", include_str!("job.yml"))]),
        &setup.source,
        &[&job, own].concat(),
    )
}

pub(super) fn ruleset(setup: &Setup) -> String {
    let from_app = setup.app.map(|id| format!(", \"integration_id\": {id}")).unwrap_or_default();
    fill(include_str!("ruleset.json"), &[("FROM_APP", &from_app)])
}

pub(super) fn record_ruleset(state_branch: &str) -> String {
    let name = serde_json::json!(format!("refs/heads/{state_branch}")).to_string();
    fill(include_str!("ruleset-record.json"), &[("STATE_REF", &name)])
}

/// The reusable workflow with the two jobs of the folio at `folio`.
pub fn folio_workflow(source: &ProgramSource, folio: &str) -> String {
    let folio = folio.replace('\'', "''");
    let blanks = [("PUBLISH", include_str!("publish.sh")), ("FOLIO", &folio)];
    workflow(include_str!("revpin-folio.yml"), source, &blanks)
}

fn workflow(template: &str, source: &ProgramSource, own: &[(&str, &str)]) -> String {
    let [x64, arm64] =
        Runner::ALL.map(|runner| source.archives.iter().find(|it| it.runner == runner));
    let shared = [
        ("INSTALL", include_str!("install.yml")),
        ("DOWNLOAD", include_str!("download.yml")),
        ("SOURCE_LINES", include_str!("source.yml")),
        ("ARCHIVE_LINES", include_str!("archives.yml")),
        ("MARKER", MARKER),
        ("RUST", env!("CARGO_PKG_RUST_VERSION")),
        ("SOURCE", source.address.as_deref().unwrap_or_default()),
        ("REV", &source.rev),
        ("ARCHIVE_X64", x64.map_or("", |it| &it.url)),
        ("SHA256_X64", x64.map_or("", |it| &it.sha256)),
        ("ARCHIVE_ARM64", arm64.map_or("", |it| &it.url)),
        ("SHA256_ARM64", arm64.map_or("", |it| &it.sha256)),
    ];
    fill(template, &[&shared, own].concat())
}

/// A value of several lines is indented as its blank is. It may hold blanks that come later in `blanks`.
fn fill(template: &str, blanks: &[(&str, &str)]) -> String {
    blanks.iter().fold(template.to_owned(), |text, (name, value)| {
        let blank = format!("%{name}%");
        let fill_line = |line: &str| {
            let indent = &line[..line.len() - line.trim_start().len()];
            line.replace(&blank, &value.trim_end().replace('\n', &format!("\n{indent}"))) + "\n"
        };
        text.lines().map(fill_line).collect()
    })
}
