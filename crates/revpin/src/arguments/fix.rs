//! `fix`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::AgentFlags;
use super::threads::{Answering, Only, Remote};

#[derive(Args)]
pub(crate) struct Fix {
    #[command(flatten)]
    pub(crate) remote: Remote,
    /// Find the pull request by its branch
    #[arg(long, value_name = "BRANCH", conflicts_with = "pull")]
    pub(crate) head: Option<String>,
    /// The branch that it is to land on [default: the pull request's; locally, the default branch]
    #[arg(long, value_name = "BRANCH")]
    pub(crate) base: Option<String>,
    /// Where the remarks come from
    #[arg(long, default_value = "github")]
    pub(crate) mode: Mode,
    /// Take this saved triage, or standard input for -, and judge nothing again
    #[arg(long, value_name = "FILE")]
    pub(crate) from: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) only: Only,
    /// Fix all that the triage accepts, and ask nothing
    #[arg(short, long)]
    pub(crate) yes: bool,
    /// With nobody asked, also act on this bot's threads; may be repeated
    #[arg(long, value_name = "LOGIN", value_delimiter = ',', visible_alias = "bot")]
    pub(crate) trust: Vec<String>,
    /// Something that the agent should know
    #[arg(long, value_name = "TEXT")]
    pub(crate) context: Option<String>,
    /// A test command; may be repeated [default: those of revpin.toml or .autoskillit/config.yaml]
    #[arg(long, value_name = "'PROGRAM ARGS'", visible_alias = "test-command")]
    pub(crate) test: Vec<String>,
    /// How long one test command may take [default: 600]
    #[arg(long, value_name = "SECONDS")]
    pub(crate) test_timeout: Option<NonZeroU64>,
    /// Run no tests
    #[arg(long, conflicts_with = "test")]
    pub(crate) no_tests: bool,
    /// Then give the new commits a fast review
    #[arg(long)]
    pub(crate) review: bool,
    /// Push the commits, once the tests pass
    #[arg(long)]
    pub(crate) push: bool,
    #[command(flatten)]
    pub(crate) answering: Answering,
    /// Exit 0 if there is no pull request, or no token
    #[arg(long)]
    pub(crate) skip_missing: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) agent: AgentFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Mode {
    /// The pull request's threads, on whichever forge it is
    Github,
    /// The findings that `revpin review` left on this machine
    Local,
}
