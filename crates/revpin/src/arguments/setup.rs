//! `init`, `doctor` and `sync`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use review_flow::RepoAddress;

use super::subject::{Build, Reading};

#[derive(Args)]
pub(crate) struct Init {
    /// The forge to write workflows for [default: the one that has them already, or else this clone's]
    #[arg(long, value_name = "KIND")]
    pub(crate) forge: Option<Forge>,
    /// The git address that the workflows install revpin from [default: the repository variable REVPIN_SOURCE]
    #[arg(long, value_name = "GIT_URL")]
    pub(crate) source: Option<String>,
    /// The commit or tag that they install [default: this release, or else the source's newest commit]
    #[arg(long, value_name = "REV")]
    pub(crate) rev: Option<String>,
    /// The address of a directory with the release archives and their SHA256SUMS [default: the source's release on GitHub]
    #[arg(long, value_name = "URL")]
    pub(crate) release: Option<String>,
    /// Post the summary and a status that is always green, for a team's first weeks
    #[arg(long)]
    pub(crate) advisory: bool,
    /// End that, so that the status follows the gate
    #[arg(long, conflicts_with = "advisory")]
    pub(crate) enforce: bool,
    /// Have the GitHub App with this id set the status and read teams
    #[arg(long, value_name = "ID")]
    pub(crate) app: Option<std::num::NonZeroU64>,
    /// End that
    #[arg(long, conflicts_with = "app")]
    pub(crate) no_app: bool,
    /// Bring the workflows and rulesets up to date, and show how they change. The policy is left alone
    #[arg(long)]
    pub(crate) update: bool,
    /// With --update, also overwrite those that were edited
    #[arg(long, requires = "update")]
    pub(crate) force: bool,
    /// Where records are kept [default: tree for a folio, else branch]
    #[arg(long, value_name = "WHERE")]
    pub(crate) store: Option<Store>,
    /// Ask for no verdicts, since there is nobody else to give them
    #[arg(long)]
    pub(crate) solo: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Doctor {
    /// The repository [default: the clone's remote]
    #[arg(short = 'R', long, value_name = "[HOST/]OWNER/NAME", env = "GH_REPO")]
    pub(crate) repo: Option<RepoAddress>,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Forge {
    /// GitHub, or an Enterprise Server
    Github,
    /// Gitea, or Forgejo
    #[value(alias = "forgejo")]
    Gitea,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Store {
    /// On the state branch, which `sync` writes
    Branch,
    /// Also in todos/, which editors commit
    Tree,
}

#[derive(Args)]
pub(crate) struct Sync {
    /// The pull request: a number, a URL or a branch [default: the current branch's, or the event's in Actions]
    #[arg(value_name = "PR")]
    pub(crate) pull: Option<String>,
    /// Take on every open pull request whose status is missing or may be out of date
    #[arg(long, conflicts_with = "pull")]
    pub(crate) all: bool,
    /// With --all, take on no more than this many, the most urgent first. Any room that is left goes to green ones, by lot
    #[arg(long, value_name = "N", requires = "all")]
    pub(crate) limit: Option<std::num::NonZeroUsize>,
    /// Set a green status whatever the gate says. The summary still tells what is left
    #[arg(long)]
    pub(crate) advisory: bool,
    #[command(flatten)]
    pub(crate) reading: Reading,
    #[command(flatten)]
    pub(crate) build: Build,
    /// Also write the review page: a directory, or FILE.html
    #[arg(long, value_name = "PATH")]
    pub(crate) site: Option<PathBuf>,
    /// Also push the page to this branch, as review/pr-NUMBER/index.html. Whoever can see that site can read the change
    #[arg(long, value_name = "BRANCH", env = "REVPIN_PAGE_BRANCH")]
    pub(crate) page_branch: Option<String>,
    /// The address at which that branch is served, for the summary to link to
    #[arg(long, value_name = "URL", env = "REVPIN_PAGE_URL")]
    pub(crate) page_url: Option<String>,
    /// Ask the fewest people who could open the gate for a review, once for each head
    #[arg(long)]
    pub(crate) request_reviews: bool,
    /// Print the summary comment and say what would be written, and write nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}
