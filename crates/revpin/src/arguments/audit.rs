//! `audit`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use review_flow::RepoAddress;
use review_model::{MergeResult, Timestamp};

#[derive(Args)]
pub(crate) struct Audit {
    /// The commits after FROM up to TO, which by default is HEAD. With --since, TO alone will do [default: the default branch]
    #[arg(value_name = "FROM..TO")]
    pub(crate) range: Option<String>,
    /// Start at this day in UTC, such as 2026-01-01, or at this time
    #[arg(long, value_name = "DATE", value_parser = day_or_time)]
    pub(crate) since: Option<Timestamp>,
    /// Exit 1 unless every change is covered, exempt or allowed
    #[arg(long)]
    pub(crate) check: bool,
    /// Let these results pass too: overridden, late or both, with a comma between
    #[arg(long, value_name = "RESULTS", value_delimiter = ',', value_parser = allowable)]
    pub(crate) allow: Vec<MergeResult>,
    /// Use only the outcomes that this clone has, and no network
    #[arg(long, conflicts_with_all = ["config", "refresh"])]
    pub(crate) offline: bool,
    /// The policy for the merges whose base had no revpin.toml
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// Work every answer out anew that is not on record, as after a change of permissions
    #[arg(long)]
    pub(crate) refresh: bool,
    /// The repository [default: the clone's remote]
    #[arg(short = 'R', long, value_name = "[HOST/]OWNER/NAME", env = "GH_REPO")]
    pub(crate) repo: Option<RepoAddress>,
    /// A report's format [default: that of the file's extension]
    #[arg(long)]
    pub(crate) format: Option<AuditFormat>,
    /// Write the report to this file
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// List everything, however long the lists are
    #[arg(long)]
    pub(crate) all: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum AuditFormat {
    Md,
    Csv,
    Xlsx,
    Html,
    InToto,
    Json,
}

fn day_or_time(text: &str) -> Result<Timestamp, &'static str> {
    let time = text.parse().or_else(|_| format!("{text}T00:00:00Z").parse());
    time.map_err(|_| "write a day, such as 2026-01-31, or a time, such as 2026-01-31T08:00:00Z")
}

fn allowable(word: &str) -> Result<MergeResult, &'static str> {
    let result =
        word.trim().parse().ok().filter(|it| review_coverage::audit::Audit::ALLOWABLE.contains(it));
    result.ok_or("only `overridden` and `late` can be allowed")
}
