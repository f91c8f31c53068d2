//! The rules on a branch: those of rulesets, and of classic branch protection.

use std::collections::BTreeMap;

use review_forge::http::encode;
use review_forge::{BranchRule, Protection};
use review_model::Repo;
use serde::Deserialize;
use serde_json::Value;

use crate::{Client, GitHubError, Partly};

const CLASSIC: &str = "the branch protection rule (Settings > Branches)";

#[derive(Deserialize)]
struct Rule {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    ruleset_id: u64,
    #[serde(default)]
    parameters: Value,
}

impl Client {
    pub(crate) async fn protections_of(
        &self,
        repo: &Repo,
        branch: &str,
    ) -> Partly<Vec<Protection>> {
        let mut all = Partly::<Vec<Protection>>::default();
        match self.rulesets(repo, branch).await {
            Ok(rulesets) => all.found = rulesets,
            Err(error) => all.errors.push(format!("the rulesets cannot be read ({error})")),
        }
        let classic = self.classic(repo, branch).await;
        all.found.extend(classic.found);
        all.errors.extend(classic.errors);
        all
    }

    async fn rulesets(&self, repo: &Repo, branch: &str) -> Result<Vec<Protection>, GitHubError> {
        let path = format!("/repos/{repo}/rules/branches/{}?per_page=100", encode(branch));
        let mut by_ruleset: BTreeMap<u64, Vec<BranchRule>> = BTreeMap::new();
        for rule in self.list::<Rule>(&path, &format!("rulesets in {repo}")).await? {
            by_ruleset.entry(rule.ruleset_id).or_default().extend(rule.read());
        }
        let mut rulesets = Vec::new();
        for (id, rules) in by_ruleset {
            let path = format!("/repos/{repo}/rulesets/{id}");
            let about: Value = self.api.get(&path, "").await.unwrap_or_default();
            let name = about["name"].as_str().map_or(id.to_string(), |name| format!("`{name}`"));
            // GitHub lists them only to someone who may change the ruleset.
            let has_bypass = about["bypass_actors"].as_array().map(|actors| !actors.is_empty());
            let place = format!("the ruleset {name} (Settings > Rules > Rulesets)");
            rulesets.push(Protection::new(place, rules, has_bypass));
        }
        Ok(rulesets)
    }

    /// Anyone may see whether there is one and which statuses it requires, and an administrator the rest.
    async fn classic(&self, repo: &Repo, branch: &str) -> Partly<Option<Protection>> {
        let path = format!("/repos/{repo}/branches/{}", encode(branch));
        let protection =
            |rules, has_bypass| Some(Protection::new(CLASSIC.to_owned(), rules, has_bypass));
        if let Ok(whole) = self.api.get::<Value>(&format!("{path}/protection"), "").await {
            let has_bypass = whole["enforce_admins"]["enabled"] != true;
            return Partly {
                found: protection(classic_rules(&whole), Some(has_bypass)),
                errors: Vec::new(),
            };
        }
        match self.api.get::<Value>(&path, "").await {
            Ok(about) if about["protection"]["enabled"] == true => Partly {
                found: protection(classic_statuses(&about["protection"]), None),
                errors: vec![format!("only an administrator can read all of {CLASSIC}")],
            },
            Ok(_) | Err(GitHubError::NotFound { .. }) => Partly::default(),
            Err(error) => {
                Partly { found: None, errors: vec![format!("{CLASSIC} cannot be read ({error})")] }
            }
        }
    }
}

impl Rule {
    fn read(&self) -> Vec<BranchRule> {
        let refusing = |name| vec![BranchRule::RefusesPushes(name)];
        match &*self.kind {
            "required_status_checks" => {
                statuses(&self.parameters["required_status_checks"], "integration_id")
            }
            "pull_request" => reviews(&self.parameters),
            "deletion" => vec![BranchRule::NoDeletion],
            "non_fast_forward" => vec![BranchRule::NoForcePush],
            "creation" => refusing("Restrict creations"),
            "update" => refusing("Restrict updates"),
            "required_signatures" => refusing("Require signed commits"),
            "required_deployments" => refusing("Require deployments to succeed"),
            "merge_queue" => refusing("Require merge queue"),
            "workflows" => refusing("Require workflows to pass before merging"),
            _ => Vec::new(),
        }
    }
}

/// Classic protection writes -1 for any App.
fn statuses(checks: &Value, app: &str) -> Vec<BranchRule> {
    let read = |check: &Value| {
        Some(BranchRule::Status(check["context"].as_str()?.to_owned(), check[app].as_u64()))
    };
    checks.as_array().into_iter().flatten().filter_map(read).collect()
}

/// The two kinds of protection spell some of these differently.
fn reviews(settings: &Value) -> Vec<BranchRule> {
    let switches = [
        ("dismiss_stale_reviews_on_push", BranchRule::DismissStale),
        ("dismiss_stale_reviews", BranchRule::DismissStale),
        ("require_code_owner_review", BranchRule::OwnerApproval),
        ("require_code_owner_reviews", BranchRule::OwnerApproval),
        ("require_last_push_approval", BranchRule::LastPushApproval),
        ("required_review_thread_resolution", BranchRule::ResolvedThreads),
    ];
    let on = switches.into_iter().filter(|(key, _)| settings[key] == true).map(|(_, rule)| rule);
    let count = u32::deserialize(&settings["required_approving_review_count"]).ok();
    let approvals = count.filter(|count| *count > 0).map(BranchRule::Approvals);
    [BranchRule::PullRequest].into_iter().chain(approvals).chain(on).collect()
}

/// Older servers list only the names.
fn classic_statuses(protection: &Value) -> Vec<BranchRule> {
    let required = &protection["required_status_checks"];
    if required["checks"].is_array() {
        return statuses(&required["checks"], "app_id");
    }
    let names = Vec::<String>::deserialize(&required["contexts"]).unwrap_or_default();
    names.into_iter().map(|name| BranchRule::Status(name, None)).collect()
}

fn classic_rules(whole: &Value) -> Vec<BranchRule> {
    let is_on = |key: &str| whole[key]["enabled"] == true;
    let others = [
        (!is_on("allow_deletions"), BranchRule::NoDeletion),
        (!is_on("allow_force_pushes"), BranchRule::NoForcePush),
        (is_on("required_conversation_resolution"), BranchRule::ResolvedThreads),
        (is_on("required_signatures"), BranchRule::RefusesPushes("Require signed commits")),
        (is_on("lock_branch"), BranchRule::RefusesPushes("Lock branch")),
        (whole["restrictions"].is_object(), BranchRule::RefusesPushes("Restrict who can push")),
    ];
    let of_reviews = Some(&whole["required_pull_request_reviews"]).filter(|it| it.is_object());
    let mut rules = [classic_statuses(whole), of_reviews.map(reviews).unwrap_or_default()].concat();
    rules.extend(others.into_iter().filter_map(|(holds, rule)| holds.then_some(rule)));
    rules
}
