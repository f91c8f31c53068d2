//! What each kind of forge calls its settings, for the remedies that `init` and `doctor` give.

use super::setup::{RECORD_RULESET, RULESET};
use crate::Kind;

pub(crate) struct Words {
    pub(crate) name: &'static str,
    pub(crate) get_token: &'static str,
    /// The flags that make `init` write for it.
    pub(crate) init: &'static str,
    /// The secret that lets a workflow read teams, and what it must hold.
    pub(crate) teams_secret: (&'static str, &'static str),
    pub(crate) set_secret: fn(&str) -> String,
    pub(crate) enable_workflow: fn(&str) -> String,
    /// What its workflows do where no archive is pinned.
    pub(crate) no_archive: &'static str,
    /// Where a branch's rules are.
    pub(crate) rules: &'static str,
    /// How to require the status on a branch.
    pub(crate) require_status: fn(&str) -> String,
    /// How to protect the state branch.
    pub(crate) protect_record: fn(&str) -> String,
    pub(crate) dismiss_stale: &'static str,
    pub(crate) require_pull: &'static str,
    /// The setting that requires a status, if that refuses a plain push too.
    pub(crate) status_on_push: Option<&'static str>,
    /// Why it cannot tell our status from another's of the same name, and what helps.
    pub(crate) any_source: Option<(&'static str, &'static str)>,
}

fn import(file: &str) -> String {
    format!(
        "import {file}, which `revpin init` writes, under Settings > Rules > Rulesets > New ruleset"
    )
}

const GITHUB: Words = Words {
    name: "GitHub",
    get_token: "set GH_TOKEN, or run `gh auth login`",
    init: "",
    teams_secret: (
        "REVPIN_TEAMS_TOKEN",
        "a token with `read:org`, or list the members under `[teams]`",
    ),
    set_secret: |name| format!("run `gh secret set {name}`"),
    enable_workflow: |name| format!("run `gh workflow enable {name}`"),
    no_archive: "the workflows build revpin, which takes many minutes",
    rules: "Settings > Rules and Settings > Branches",
    require_status: |_| import(RULESET),
    protect_record: |_| import(RECORD_RULESET),
    dismiss_stale: "Dismiss stale pull request approvals when new commits are pushed",
    require_pull: "Require a pull request before merging",
    status_on_push: Some("Require status checks to pass"),
    any_source: None,
};

const GITEA: Words = Words {
    name: "Gitea",
    get_token: "set GITEA_TOKEN to one from Settings > Applications, with the scopes write:repository, write:issue, read:user and read:organization",
    init: " --forge gitea",
    teams_secret: (
        "REVPIN_TOKEN",
        "the token of an owner of the organisation, or list the members under `[teams]`",
    ),
    set_secret: |name| format!("add {name} under Settings > Actions > Secrets"),
    enable_workflow: |name| format!("enable {name} on the repository's Actions tab"),
    no_archive: "the workflow runs only where the runner has revpin already",
    rules: "Settings > Branches",
    require_status: |branch| {
        format!(
            "under Settings > Branches, give {branch} a rule with \"Enable Status Check\" and the pattern `revpin`"
        )
    },
    protect_record: |branch| {
        format!("under Settings > Branches, give {branch} a rule with \"Enable Push\"")
    },
    dismiss_stale: "Dismiss stale approvals",
    require_pull: "Disable Push",
    status_on_push: None,
    any_source: Some((
        "any token that can write may set it, and on a review Gitea gives such a token and every secret to a pull request's own workflows, a fork's too",
        "if strangers can open pull requests, turn Actions off for this repository, and run `revpin sync` from another CI",
    )),
};

impl Words {
    pub(crate) fn of(kind: Kind) -> &'static Self {
        if kind == Kind::Gitea { &GITEA } else { &GITHUB }
    }
}
