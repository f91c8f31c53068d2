//! `threads`, `triage` and `reply`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use review_flow::RepoAddress;
use review_triage::Resolve;

use super::AgentFlags;

/// A pull request on GitHub.
#[derive(Args, Clone)]
pub(crate) struct Remote {
    /// The pull request: a number, a URL or a branch [default: the current branch's, or the event's in Actions]
    #[arg(value_name = "PR")]
    pub(crate) pull: Option<String>,
    /// The repository [default: the clone's remote]
    #[arg(short = 'R', long, value_name = "[HOST/]OWNER/NAME", env = "GH_REPO")]
    pub(crate) repo: Option<RepoAddress>,
}

#[derive(Args)]
pub(crate) struct Threads {
    #[command(flatten)]
    pub(crate) remote: Remote,
    /// List resolved threads too
    #[arg(long)]
    pub(crate) all: bool,
    /// List at most this many [default: 30, or 200 with --all]
    #[arg(long, value_name = "N")]
    pub(crate) budget: Option<NonZeroUsize>,
    #[command(flatten)]
    pub(crate) layout: Layout,
}

#[derive(Args)]
#[command(after_help = "With a comment's URL for PR, only that comment's thread is judged.")]
pub(crate) struct Triage {
    #[command(flatten)]
    pub(crate) remote: Remote,
    #[command(flatten)]
    pub(crate) only: Only,
    /// Something that the judge should know
    #[arg(long, value_name = "TEXT")]
    pub(crate) context: Option<String>,
    /// Ask no agent, and give what code alone can tell
    #[arg(long)]
    pub(crate) no_verdict: bool,
    /// Also write the JSON to this file
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) layout: Layout,
    #[command(flatten)]
    pub(crate) agent: AgentFlags,
}

#[derive(Args)]
pub(crate) struct Reply {
    #[command(flatten)]
    pub(crate) remote: Remote,
    /// What `triage --json` printed, or - for standard input [default: this machine's latest triage of the pull request]
    #[arg(long, value_name = "FILE")]
    pub(crate) from: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) only: Only,
    #[command(flatten)]
    pub(crate) answering: Answering,
    /// Ask nothing, even on a terminal. It confirms no dismissal candidate
    #[arg(short, long)]
    pub(crate) yes: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Only {
    /// Only these threads, by their ids or their comments' URLs
    #[arg(long, value_name = "ID,…", value_delimiter = ',', value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub(crate) threads: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Answering {
    /// Send the replies to the pull request
    #[arg(long)]
    pub(crate) post: bool,
    /// Which threads to resolve after their reply
    #[arg(long, value_name = "WHICH", default_value = "never")]
    pub(crate) resolve: Resolving,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Resolving {
    /// None
    Never,
    /// Those that were fixed
    Fixed,
    /// Also those that were dismissed
    Settled,
}

impl From<Resolving> for Resolve {
    fn from(which: Resolving) -> Self {
        match which {
            Resolving::Never => Self::Never,
            Resolving::Fixed => Self::Fixed,
            Resolving::Settled => Self::Settled,
        }
    }
}

#[derive(Args)]
pub(crate) struct Layout {
    /// Print Markdown
    #[arg(long, conflicts_with = "json")]
    pub(crate) markdown: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}
