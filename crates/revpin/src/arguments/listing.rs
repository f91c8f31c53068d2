//! `blocks` and `changes`.

use std::path::PathBuf;

use clap::Args;
use review_flow::WORKTREE;

use super::subject::ScopeFlags;

#[derive(Args)]
pub(crate) struct Blocks {
    /// Only these files and directories
    #[arg(value_name = "PATH", conflicts_with = "folio")]
    pub(crate) paths: Vec<PathBuf>,
    /// The version: a revision, a directory or `worktree`
    #[arg(long, value_name = "REV", default_value = WORKTREE)]
    pub(crate) rev: String,
    #[command(flatten)]
    pub(crate) scope: ScopeFlags,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Args)]
pub(crate) struct Changes {
    /// The earlier version: a revision or a directory
    #[arg(long, value_name = "REV", default_value = "origin/main")]
    pub(crate) base: String,
    /// The later version: a revision, a directory or `worktree`
    #[arg(long, value_name = "REV", default_value = WORKTREE)]
    pub(crate) head: String,
    /// Start where the head branched off the base, as a pull request does
    #[arg(long)]
    pub(crate) merge_base: bool,
    /// Also write changeset-text.json, with each changed block rendered and compared, for the review page
    #[arg(long, value_name = "FILE")]
    pub(crate) text_out: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) scope: ScopeFlags,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Args)]
pub(crate) struct Output {
    /// Write JSON to this file
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}
