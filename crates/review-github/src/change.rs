//! What a pull request changes, how its checks went, and the issues that it names.

use review_forge::http::MOST_PAGES;
use review_model::{Commit, PullRequest, Repo};
use serde::Deserialize;

use crate::{ChangedFile, Check, Client, GitHubError, Issue};

#[derive(Deserialize)]
struct Page {
    total_count: Option<usize>,
    #[serde(alias = "statuses")]
    check_runs: Vec<WireCheck>,
}

#[derive(Deserialize)]
struct WireCheck {
    #[serde(alias = "context")]
    name: String,
    #[serde(alias = "state")]
    status: String,
    conclusion: Option<String>,
    description: Option<String>,
    output: Option<Output>,
}

#[derive(Deserialize)]
struct Output {
    title: Option<String>,
    summary: Option<String>,
}

impl From<WireCheck> for Check {
    fn from(check: WireCheck) -> Self {
        let output = check.output.into_iter().flat_map(|output| [output.title, output.summary]);
        let said: Vec<String> = output.chain([check.description]).flatten().collect();
        Self {
            name: check.name,
            state: check.conclusion.unwrap_or(check.status),
            summary: said.join("\n"),
        }
    }
}

impl Client {
    /// The changed files. GitHub stops at 3,000, so compare with [`Pull::changed_files`](crate::Pull).
    pub async fn changed_files(&self, pull: &PullRequest) -> Result<Vec<ChangedFile>, GitHubError> {
        let path = format!("/repos/{}/pulls/{}/files?per_page=100", pull.repo(), pull.number());
        self.list(&path, &format!("files of {pull}")).await
    }

    /// The check runs of `commit`, as they stand now.
    pub async fn check_runs(
        &self,
        repo: &Repo,
        commit: &Commit,
    ) -> Result<Vec<Check>, GitHubError> {
        self.check_pages(repo, commit, "check-runs")
            .await
            .map_err(|error| error.needing("`checks: read`"))
    }

    /// The latest commit status of `commit` in each context.
    pub async fn statuses(&self, repo: &Repo, commit: &Commit) -> Result<Vec<Check>, GitHubError> {
        self.check_pages(repo, commit, "status")
            .await
            .map_err(|error| error.needing("`statuses: read`"))
    }

    /// These listings come inside an object, which says how long they are.
    async fn check_pages(
        &self,
        repo: &Repo,
        commit: &Commit,
        kind: &str,
    ) -> Result<Vec<Check>, GitHubError> {
        let mut checks = Vec::new();
        for number in 1..=MOST_PAGES {
            let path = format!("/repos/{repo}/commits/{commit}/{kind}?per_page=100&page={number}");
            let page: Page = self.api.get(&path, &format!("checks of {}", commit.short())).await?;
            let is_empty = page.check_runs.is_empty();
            checks.extend(page.check_runs.into_iter().map(Check::from));
            if is_empty || page.total_count.is_none_or(|total| checks.len() >= total) {
                break;
            }
        }
        Ok(checks)
    }

    /// The issue with this number.
    pub async fn issue(&self, repo: &Repo, number: u64) -> Result<Issue, GitHubError> {
        self.api
            .get(&format!("/repos/{repo}/issues/{number}"), &format!("issue {repo}#{number}"))
            .await
    }
}
