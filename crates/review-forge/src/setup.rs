//! How a repository is set up, as far as that bears on the gate.

use review_model::Repo;
use serde::Deserialize;

/// What a forge says of a repository. It is read from the JSON that GitHub and Gitea both give.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Overview {
    /// Its name today.
    #[serde(rename = "full_name")]
    pub repo: Repo,
    /// Its default branch.
    pub default_branch: String,
    /// Where git fetches it from.
    pub clone_url: Option<String>,
    /// Whether it takes a token to read it.
    #[serde(rename = "private", default)]
    pub is_private: bool,
    /// What the token's account may do there. The forge tells only a person's token.
    pub permissions: Option<Rights>,
    /// What the token itself may do, if it is of the kind that has scopes.
    #[serde(skip)]
    pub scopes: Option<Vec<String>>,
}

/// What an account may do in a repository.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Rights {
    /// Whether it may write.
    pub push: bool,
    /// Whether it may see and change the settings.
    pub admin: bool,
}

/// One set of rules that is in force on a branch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Protection {
    /// What it is called and where it is changed, such as "the ruleset `main` (Settings > Rules)".
    pub place: String,
    /// Its rules.
    pub rules: Vec<BranchRule>,
    /// Whether anyone may bypass it, if the forge tells.
    pub has_bypass: Option<bool>,
}

impl Protection {
    /// The `rules` that are set in `place`.
    pub fn new(place: String, rules: Vec<BranchRule>, has_bypass: Option<bool>) -> Self {
        Self { place, rules, has_bypass }
    }
}

/// A rule on a branch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BranchRule {
    /// The status of this name must pass. With an App's id, only that App's will do.
    Status(String, Option<u64>),
    /// Changes must come through a pull request.
    PullRequest,
    /// So many people must press Approve.
    Approvals(u32),
    /// A push dismisses the approvals before it.
    DismissStale,
    /// An owner must press Approve.
    OwnerApproval,
    /// Someone else must approve after the last push.
    LastPushApproval,
    /// Every thread must be resolved.
    ResolvedThreads,
    /// The branch cannot be deleted.
    NoDeletion,
    /// It cannot be force-pushed.
    NoForcePush,
    /// Another rule that refuses a plain push, by the name that the forge's settings give it.
    RefusesPushes(&'static str),
}

/// A file of a release.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReleaseFile {
    /// Its name.
    pub name: String,
    /// Where it is downloaded from. If its repository is private, that takes a token.
    pub url: String,
}

impl ReleaseFile {
    /// The file `name`, at `url`.
    pub fn new(name: String, url: String) -> Self {
        Self { name, url }
    }
}
