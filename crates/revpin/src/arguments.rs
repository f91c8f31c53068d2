//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use review_flow::{RepoAddress, Scope, WORKTREE};

/// Accountable pull-request review: has every change been read, and every remark answered?
#[derive(Parser)]
#[command(
    name = "revpin",
    version,
    after_help = "Exits 0 when done, 1 for an honest no, and 2 when it could not do the job."
)]
pub(crate) struct Arguments {
    /// Run as if started in this directory
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub(crate) directory: Option<PathBuf>,
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Say what is read, what is not, and what holds the merge
    Status(Status),
    /// List the blocks of one version
    Blocks(Blocks),
    /// List the blocks that differ between two versions
    Changes(Changes),
}

#[derive(Args)]
pub(crate) struct Status {
    /// The pull request: a number or a URL
    #[arg(value_name = "PR", required_unless_present = "comments")]
    pub(crate) pull: Option<String>,
    /// The repository [default: the clone's remote]
    #[arg(short = 'R', long, value_name = "[HOST/]OWNER/NAME", env = "GH_REPO")]
    pub(crate) repo: Option<RepoAddress>,
    /// What the change will land on: a revision or a directory
    #[arg(long, value_name = "REV")]
    pub(crate) base: String,
    /// The version under review: a revision, a directory or `worktree`
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    pub(crate) head: String,
    /// Read the conversation from this file, or from standard input for -, and not from GitHub
    #[arg(long, value_name = "FILE")]
    pub(crate) comments: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) scope: ScopeFlags,
    /// Exit 1 if the change is not covered
    #[arg(long)]
    pub(crate) check: bool,
    /// List everything, however long the lists are
    #[arg(long)]
    pub(crate) all: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Blocks {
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
    #[command(flatten)]
    pub(crate) scope: ScopeFlags,
    #[command(flatten)]
    pub(crate) output: Output,
}

#[derive(Args)]
pub(crate) struct ScopeFlags {
    /// The folio to read
    #[arg(long, value_name = "DIR")]
    folio: PathBuf,
    /// Take manifests made with this builder for blocks too; may be repeated
    #[arg(long, value_name = "NAME")]
    builder: Vec<String>,
}

impl From<ScopeFlags> for Scope {
    fn from(flags: ScopeFlags) -> Self {
        Self { folio: flags.folio, builders: flags.builder }
    }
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
