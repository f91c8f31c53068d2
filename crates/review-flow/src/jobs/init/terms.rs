//! What `init` can be asked, and what it answers.

use serde::Serialize;

use super::Archive;
use crate::{FlowError, Kind};

/// What `init` did. Paths are from the repository's root.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Initialised {
    /// The files that it wrote.
    pub written: Vec<String>,
    /// Those that were there, and are as they were.
    pub kept: Vec<String>,
    /// The folios that it found.
    pub folios: Vec<String>,
    /// The branch that must have the files before anything runs.
    pub default_branch: String,
    /// The branch that `sync` will write.
    pub state_branch: String,
    /// Where the workflows install revpin from, unless a repository variable must say.
    pub source: Option<String>,
    /// The commit or tag that they install.
    pub rev: String,
}

/// What `init` does besides, or otherwise. What is left out stays as the workflows have it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct InitOptions {
    /// The kind of forge to write for. By default the one that has workflows already, or else the workspace's.
    pub forge: Option<Kind>,
    /// The address of a directory with the release archives and their `SHA256SUMS`, in place of the source's release.
    pub release: Option<String>,
    /// Whether the commit status is to be green whatever the gate says.
    pub is_advisory: Option<bool>,
    /// The id of the GitHub App that is to set it, or that there is to be none.
    pub app: Option<Option<u64>>,
    /// Which workflows and rulesets are overwritten. The policy never is.
    pub overwrite: Overwrite,
}

impl InitOptions {
    pub(super) fn has_switch(&self) -> bool {
        self.is_advisory.is_some() || self.app.is_some()
    }
}

/// Which of its own files `init` brings up to date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overwrite {
    /// None.
    #[default]
    Nothing,
    /// Those that nobody has edited.
    Unedited,
    /// All.
    All,
}

/// All that `init` did.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct InitReport {
    /// The files that were new, and those that are as they were.
    #[serde(flatten)]
    pub initialised: Initialised,
    /// The files that it brought up to date.
    pub updated: Vec<FileUpdate>,
    /// Those that it did not, since someone has edited them.
    pub refused: Vec<FileUpdate>,
    /// The archives that the workflows install. Where there is none, they build.
    pub archives: Vec<Archive>,
    /// Whether the commit status is green whatever the gate says.
    pub advisory: bool,
    /// The Actions secrets that the workflows need, each with what it must hold.
    pub secrets: Vec<(&'static str, &'static str)>,
    /// The ruleset files to import.
    pub rulesets: Vec<&'static str>,
    /// The kind of forge that the files are for.
    #[serde(skip)]
    pub forge: Kind,
}

/// How a file differs from what it should be.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FileUpdate {
    /// Its path.
    pub path: String,
    /// The hunks of a unified diff.
    pub diff: String,
}

/// Why nothing was written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum InitError {
    #[error(
        "`--release` is not the address of a directory: write https://HOST/PATH, with no query and no password"
    )]
    BadRelease,
    #[error(
        "`--release` names no release, since {0}: give the address of a directory with the archives and their SHA256SUMS"
    )]
    NoArchives(String),
    #[error(
        "Gitea has no Apps: leave out `--app`, and set the secret REVPIN_TOKEN to the token of an account for revpin"
    )]
    NoApps,
    #[error(transparent)]
    Flow(#[from] FlowError),
}
