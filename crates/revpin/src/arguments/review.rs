//! `review` and `publish`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use review_flow::RepoAddress;
use review_triage::{Lane, Severity};

use super::{AgentFlags, Remote};

#[derive(Args)]
#[command(
    after_help = "A review runs no test or build, and changes no file of yours. `--mode local` writes under .autoskillit/temp, which git ignores."
)]
pub(crate) struct Review {
    #[command(flatten)]
    pub(crate) target: ReviewTarget,
    /// Use two workers, and more only for what the change touches
    #[arg(long)]
    pub(crate) fast: bool,
    /// Run just these: approach, correctness, guardrail, contract, database, security, e2e
    #[arg(long, value_name = "LANE,…", value_delimiter = ',')]
    pub(crate) lanes: Vec<Lane>,
    /// How much of the diff one call gets; a larger one is split [default: 120000]
    #[arg(long, value_name = "BYTES", value_parser = clap::value_parser!(u32).range(1000..))]
    pub(crate) part_size: Option<u32>,
    /// The format [default: that of the file's extension, else text]
    #[arg(long)]
    pub(crate) format: Option<ReviewFormat>,
    /// Write the review to this file, and print it as text
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// Print the findings file
    #[arg(long)]
    pub(crate) json: bool,
    /// Publish the findings on the pull request
    #[arg(long, conflicts_with_all = ["uncommitted", "files", "include_uncommitted"])]
    pub(crate) post: bool,
    /// If there is no finding, approve too. revpin's gate does not count that
    #[arg(long, requires = "post")]
    pub(crate) approve: bool,
    /// Who gets the findings
    #[arg(long, default_value = "github")]
    pub(crate) mode: ReviewMode,
    #[command(flatten)]
    pub(crate) sources: ReviewSources,
    #[command(flatten)]
    pub(crate) agent: AgentFlags,
}

#[derive(Args)]
pub(crate) struct ReviewTarget {
    /// A pull request's number, URL or branch; with --base, any revision [default: the current branch's]
    #[arg(value_name = "TARGET", conflicts_with_all = ["uncommitted", "files"])]
    pub(crate) name: Option<String>,
    /// Review what the target adds since its merge base with this revision. A branch then needs no network
    #[arg(long, value_name = "REV", conflicts_with_all = ["uncommitted", "files"])]
    pub(crate) base: Option<String>,
    /// With --base, the revision under review [default: HEAD]
    #[arg(long, value_name = "REV", requires = "base")]
    pub(crate) head: Option<String>,
    /// With --base, add the changes that are not committed
    #[arg(long, requires = "base")]
    pub(crate) include_uncommitted: bool,
    /// Review the staged, unstaged and untracked changes
    #[arg(long, conflicts_with = "files")]
    pub(crate) uncommitted: bool,
    /// Review these files or directories whole, as they are on disk
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub(crate) files: Vec<PathBuf>,
    /// The repository [default: the clone's remote]
    #[arg(short = 'R', long, value_name = "[HOST/]OWNER/NAME", env = "GH_REPO")]
    pub(crate) repo: Option<RepoAddress>,
}

#[derive(Args)]
#[command(next_help_heading = "Requirements and graph")]
pub(crate) struct ReviewSources {
    /// A plan or a decision table to review against
    #[arg(long, value_name = "FILE")]
    pub(crate) plan: Option<PathBuf>,
    /// An acceptance criterion; give it once for each
    #[arg(long, value_name = "TEXT")]
    pub(crate) criteria: Vec<String>,
    /// Read the issues that the pull request names, as in "fixes #12"
    #[arg(long)]
    pub(crate) linked_issues: bool,
    /// Go on even if a requirement that the change names cannot be read
    #[arg(long)]
    pub(crate) diff_only: bool,
    /// The MCP server that has ClosedLoop's documents
    #[arg(long, value_name = "URL|'PROGRAM ARGS'")]
    pub(crate) requirements_server: Option<String>,
    /// An MCP server that has a graph of the code
    #[arg(long, value_name = "URL|'PROGRAM ARGS'")]
    pub(crate) graph_server: Option<String>,
    /// A graph packet that is ready, as JSON or text
    #[arg(long, value_name = "FILE")]
    pub(crate) graph_packet: Option<PathBuf>,
    /// Stop unless the server or the packet has something on this change
    #[arg(long)]
    pub(crate) require_graph: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum ReviewFormat {
    #[value(alias = "txt")]
    Text,
    #[value(alias = "markdown")]
    Md,
    Json,
    Sarif,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum ReviewMode {
    /// The pull request, with --post
    Github,
    /// `revpin fix --mode local`, through files. With no TARGET, the branch is reviewed against the default one
    Local,
}

#[derive(Args)]
#[command(after_help = "It needs no agent. One that is set up settles doubtful duplicates.")]
pub(crate) struct Publish {
    #[command(flatten)]
    pub(crate) remote: Remote,
    /// What `review --json` printed, or any tool's SARIF; - is standard input
    #[arg(long, value_name = "FILE")]
    pub(crate) from: PathBuf,
    /// The commit that the findings are about, if the file does not say [default: the one checked out]
    #[arg(long, value_name = "REV")]
    pub(crate) head: Option<String>,
    /// Post only what is about the change, as one review, and resolve the tool's threads that it no longer reports
    #[arg(long, value_name = "SCOPE", num_args = 0..=1, require_equals = true, default_missing_value = "line")]
    pub(crate) linter: Option<Scope>,
    /// Exit 1 if a finding is this severe or worse: P0, P1, P2 or P3
    #[arg(long, value_name = "SEVERITY", value_parser = severity)]
    pub(crate) fail_on: Option<Severity>,
    /// Send the comments to the pull request
    #[arg(long)]
    pub(crate) post: bool,
    /// If there is no finding, approve too. revpin's gate does not count that
    #[arg(long)]
    pub(crate) approve: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) agent: AgentFlags,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Scope {
    /// Findings on changed lines; this is what a bare --linter means
    Line,
    /// Findings in changed files
    File,
}

impl From<Scope> for review_lanes::LinterScope {
    fn from(scope: Scope) -> Self {
        match scope {
            Scope::Line => Self::Lines,
            Scope::File => Self::Files,
        }
    }
}

fn severity(word: &str) -> Result<Severity, &'static str> {
    serde_json::from_value(word.to_uppercase().into()).map_err(|_| "give P0, P1, P2 or P3")
}
