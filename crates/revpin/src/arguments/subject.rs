//! Flags that say what is reviewed, and how it is read.

use std::path::PathBuf;

use clap::Args;
use review_flow::{RenderedFiles, RepoAddress, Scope, Settings};

/// A pull request, on GitHub or saved.
#[derive(Args, Clone)]
pub(crate) struct Subject {
    /// The pull request: a number, a URL or a branch [default: the current branch's, or the event's in Actions]
    #[arg(value_name = "PR")]
    pub(crate) pull: Option<String>,
    #[command(flatten)]
    pub(crate) reading: Reading,
    /// What the change will land on: a revision or a directory [default: the pull request's base]
    #[arg(long, value_name = "REV")]
    pub(crate) base: Option<String>,
    /// The version under review: a revision, a directory or `worktree` [default: the pull request's head; offline, HEAD]
    #[arg(long, value_name = "REV")]
    pub(crate) head: Option<String>,
    /// Work offline, with the conversation from this file, or from standard input for -
    #[arg(long, value_name = "FILE", requires = "base")]
    pub(crate) comments: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) build: Build,
}

impl Subject {
    pub(crate) fn is_named(&self) -> bool {
        self.pull.is_some() || self.base.is_some() || self.head.is_some()
    }
}

#[derive(Args, Clone)]
pub(crate) struct Build {
    /// A build's rendered-impact.json, whose pages and inputs then need verdicts too
    #[arg(long, value_name = "FILE")]
    rendered: Option<PathBuf>,
    /// That build's rendered-measured.json
    #[arg(long, value_name = "FILE", requires = "rendered")]
    measured: Option<PathBuf>,
}

impl From<Build> for RenderedFiles {
    fn from(flags: Build) -> Self {
        Self { impact: flags.rendered, measurement: flags.measured }
    }
}

#[derive(Args, Clone)]
pub(crate) struct Reading {
    /// The repository [default: the clone's remote]
    #[arg(short = 'R', long, value_name = "[HOST/]OWNER/NAME", env = "GH_REPO")]
    pub(crate) repo: Option<RepoAddress>,
    /// The policy, if the base has no revpin.toml
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) scope: ScopeFlags,
}

impl Reading {
    pub(crate) fn settings(self, rendered: RenderedFiles) -> Settings {
        Settings {
            scope: self.scope.into(),
            config: self.config,
            rendered,
            now: review_terminal::now(),
        }
    }
}

#[derive(Args, Clone)]
pub(crate) struct ScopeFlags {
    /// Read only this folio, as the folio platform does
    #[arg(long, value_name = "DIR")]
    pub(crate) folio: Option<PathBuf>,
    /// In a folio, take manifests made with this builder for blocks too; may be repeated
    #[arg(long, value_name = "NAME")]
    builder: Vec<String>,
}

impl From<ScopeFlags> for Scope {
    fn from(flags: ScopeFlags) -> Self {
        Self { folio: flags.folio, builders: flags.builder }
    }
}
