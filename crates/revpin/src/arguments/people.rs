//! `inbox` and `owners`.

use std::path::PathBuf;

use clap::Args;
use review_flow::RepoAddress;
use review_model::{InvalidValue, Login};

#[derive(Args)]
pub(crate) struct Inbox {
    /// Whose inbox [default: yours]
    #[arg(long = "for", value_name = "LOGIN", value_parser = login)]
    pub(crate) login: Option<Login>,
    /// The repository [default: the clone's remote]
    #[arg(short = 'R', long, value_name = "[HOST/]OWNER/NAME", env = "GH_REPO")]
    pub(crate) repo: Option<RepoAddress>,
    /// Judge every pull request anew, as after a change to the policy, the owners or a team
    #[arg(long)]
    pub(crate) refresh: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Owners {
    /// Files, which need not exist, and directories [default: every file]
    #[arg(value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
    /// Whose CODEOWNERS to read: a revision, a directory or `worktree` [default: the default branch's]
    #[arg(long, value_name = "REV")]
    pub(crate) rev: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

fn login(text: &str) -> Result<Login, InvalidValue> {
    text.trim_start_matches('@').parse()
}
