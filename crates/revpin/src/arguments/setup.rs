//! `init` and `sync`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::subject::{Build, Reading};

#[derive(Args)]
pub(crate) struct Init {
    /// The git address that the workflows install revpin from [default: the repository variable REVPIN_SOURCE]
    #[arg(long, value_name = "GIT_URL")]
    pub(crate) source: Option<String>,
    /// The commit or tag that they install [default: this release, or else the source's newest commit]
    #[arg(long, value_name = "REV")]
    pub(crate) rev: Option<String>,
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
