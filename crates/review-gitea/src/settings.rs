//! How a repository is set up: its branch protection, and its Actions.

use globset::GlobBuilder;
use review_forge::{Able, BranchRule, Partly, Protection, Unable};
use review_model::Repo;
use serde::Deserialize;

use crate::client::unless_withheld;
use crate::{Asked, Gitea};

/// A rule as an administrator sees it, or the part of it that a branch shows to anyone.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Rule {
    rule_name: String,
    protected: bool,
    enable_status_check: bool,
    status_check_contexts: Option<Vec<String>>,
    required_approvals: u32,
    enable_push: Option<bool>,
    unprotected_file_patterns: String,
    enable_force_push: Option<bool>,
    dismiss_stale_approvals: bool,
    require_signed_commits: bool,
    #[serde(alias = "apply_to_admins")]
    block_admin_merge_override: Option<bool>,
}

impl Rule {
    fn is_for(&self, branch: &str) -> bool {
        let glob = GlobBuilder::new(&self.rule_name).literal_separator(true).build();
        self.rule_name.eq_ignore_ascii_case(branch)
            || glob.is_ok_and(|glob| glob.compile_matcher().is_match(branch))
    }

    fn protection(self, name: &str) -> Protection {
        let is_closed =
            self.enable_push == Some(false) && self.unprotected_file_patterns.is_empty();
        let may_be_forced = self.enable_force_push.unwrap_or(self.rule_name.is_empty());
        let others = [
            (true, BranchRule::NoDeletion),
            (!may_be_forced, BranchRule::NoForcePush),
            (is_closed, BranchRule::PullRequest),
            (self.required_approvals > 0, BranchRule::Approvals(self.required_approvals)),
            (self.dismiss_stale_approvals, BranchRule::DismissStale),
            (self.require_signed_commits, BranchRule::RefusesPushes("Require Signed Commits")),
        ];
        let statuses = self.status_check_contexts.filter(|_| self.enable_status_check);
        let statuses = statuses.into_iter().flatten().map(|name| BranchRule::Status(name, None));
        let rules = others.into_iter().filter(|it| it.0).map(|it| it.1).chain(statuses);
        let place = format!("the rule for `{name}` (Settings > Branches)");
        Protection::new(place, rules.collect(), self.block_admin_merge_override.map(|it| !it))
    }
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

impl Gitea {
    /// Only the first rule that matches applies.
    pub(crate) async fn protections_of(
        &self,
        repo: &Repo,
        branch: &str,
    ) -> Partly<Vec<Protection>> {
        let all = self.api.get::<Vec<Rule>>(&format!("/repos/{repo}/branch_protections"), "").await;
        let why = match unless_withheld(all) {
            Ok(Ok(all)) => {
                let first = all.into_iter().find(|rule| rule.is_for(branch));
                let named = first.map(|rule| (rule.rule_name.clone(), rule));
                let found = Vec::from_iter(named.map(|(name, rule)| rule.protection(&name)));
                return Partly { found, errors: Vec::new() };
            }
            Ok(Err(_)) => "only an administrator can see all of a branch's protection".to_owned(),
            Err(error) => error.to_string(),
        };
        match self.api.get::<Rule>(&format!("/repos/{repo}/branches/{branch}"), "").await {
            Ok(shown) if !shown.protected => Partly::default(),
            shown => {
                let found = Vec::from_iter(shown.ok().map(|rule| rule.protection(branch)));
                Partly { found, errors: vec![why] }
            }
        }
    }

    pub(crate) async fn workflows_off(&self, repo: &Repo) -> Asked<Vec<String>> {
        #[derive(Deserialize)]
        struct Workflows {
            workflows: Option<Vec<Workflow>>,
        }
        #[derive(Deserialize)]
        struct Workflow {
            path: String,
            state: String,
        }

        let (path, what) = (format!("/repos/{repo}/actions/workflows"), "list of workflows");
        let all = self.api.get::<Workflows>(&path, what).await?.workflows.into_iter().flatten();
        Ok(all.filter(|it| it.state.starts_with("disabled")).map(|it| it.path).collect())
    }

    /// Of the repository's secrets, and its organisation's.
    pub(crate) async fn secrets_for(&self, repo: &Repo) -> Able<Vec<String>> {
        let mut names = Vec::new();
        for holder in [format!("/repos/{repo}"), format!("/orgs/{}", repo.owner())] {
            match self.list::<Named>(&format!("{holder}/actions/secrets"), "secrets").await {
                Ok(all) => names.extend(all.into_iter().map(|it| it.name)),
                // A person's repository has no organisation.
                Err(error) if error.is_refusal_with(&[404]) => {}
                Err(_) => return Err(Unable::because("only an owner can list the secrets")),
            }
        }
        Ok(names)
    }
}
