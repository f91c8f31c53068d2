//! Reading and setting commit statuses.

use reqwest::Method;
use review_model::{Commit, Repo};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::client::Request;
use crate::{Client, CommitState, CommitStatus, GitHubError};

impl Client {
    /// Whether the latest status of that name on `commit` says what `status` does.
    pub async fn has_status(
        &self,
        repo: &Repo,
        commit: &Commit,
        status: &CommitStatus,
    ) -> Result<bool, GitHubError> {
        #[derive(Deserialize)]
        struct Combined {
            statuses: Vec<Latest>,
        }
        #[derive(Deserialize)]
        struct Latest {
            context: String,
            state: serde_json::Value,
            description: Option<String>,
        }

        let path = format!("/repos/{repo}/commits/{commit}/status?per_page=100");
        let combined: Combined = self.get(&path, &format!("commit {commit} in {repo}")).await?;
        Ok(combined.statuses.iter().any(|latest| {
            latest.context.eq_ignore_ascii_case(&status.context)
                && CommitState::deserialize(&latest.state).ok() == Some(status.state)
                && latest.description.as_deref() == Some(status.description())
        }))
    }

    /// Sets `status` on `commit`.
    pub async fn set_status(
        &self,
        repo: &Repo,
        commit: &Commit,
        status: &CommitStatus,
    ) -> Result<(), GitHubError> {
        let url = self.access.url(&format!("/repos/{repo}/statuses/{commit}"));
        let request = Request::repeatable(Method::POST, url, Some(serde_json::json!(status)));
        let set = self.fetch::<IgnoredAny>(&request, &format!("commit {commit} in {repo}")).await;
        set.map(drop).map_err(|error| error.needing("`statuses: write`"))
    }
}
