//! Reading and setting commit statuses.

use reqwest::Method;
use review_forge::DatedStatus;
use review_forge::http::Request;
use review_model::{Commit, Login, Repo, Timestamp};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::wire::Author;
use crate::{Client, CommitState, CommitStatus, GitHubError};

pub(crate) const WORKFLOW_LOGIN: &str = "github-actions[bot]";

/// A status, as either API lists it.
#[derive(Deserialize)]
pub(crate) struct Listed {
    context: String,
    state: String,
    description: Option<String>,
    #[serde(alias = "createdAt")]
    created_at: Option<Timestamp>,
    creator: Option<Author>,
}

impl Client {
    /// Whether the latest status of that name on `commit` says what `status` does.
    pub async fn has_status(
        &self,
        repo: &Repo,
        commit: &Commit,
        status: &CommitStatus,
    ) -> Result<bool, GitHubError> {
        Ok(self.statuses_by_rest(repo, commit).await?.iter().any(|(latest, _)| {
            latest.context.eq_ignore_ascii_case(&status.context)
                && (latest.state, latest.description()) == (status.state, status.description())
        }))
    }

    /// Only the longer of GitHub's two listings says who set each.
    pub(crate) async fn statuses_by_rest(
        &self,
        repo: &Repo,
        commit: &Commit,
    ) -> Result<Vec<DatedStatus>, GitHubError> {
        #[derive(Deserialize)]
        struct Combined {
            statuses: Vec<Listed>,
        }

        let (path, what) =
            (format!("/repos/{repo}/commits/{commit}"), format!("commit {commit} in {repo}"));
        let listed = match self.for_app {
            Some(_) => self.api.get(&format!("{path}/statuses?per_page=100"), &what).await?,
            None => {
                self.api
                    .get::<Combined>(&format!("{path}/status?per_page=100"), &what)
                    .await?
                    .statuses
            }
        };
        Ok(self.latest_of(listed))
    }

    /// Of `listed`, newest first. Where the check may be required from an App, nobody else's status will do.
    pub(crate) fn latest_of(&self, mut listed: Vec<Listed>) -> Vec<DatedStatus> {
        let mut names = std::collections::HashSet::new();
        listed.retain(|status| names.insert(status.context.to_ascii_lowercase()));
        let is_app = |login: Login| login.is_bot() && login.as_str() != WORKFLOW_LOGIN;
        let read = |Listed { context, state, description, created_at, creator }| {
            let state =
                CommitState::deserialize(serde_json::Value::from(state.to_lowercase())).ok()?;
            let status = CommitStatus::new(context, state, &description.unwrap_or_default());
            (self.for_app.is_none() || is_app(Author::login(creator)))
                .then_some((status, created_at))
        };
        listed.into_iter().filter_map(read).collect()
    }

    /// Sets `status` on `commit`.
    pub async fn set_status(
        &self,
        repo: &Repo,
        commit: &Commit,
        status: &CommitStatus,
    ) -> Result<(), GitHubError> {
        let url = self.api.url(&format!("/repos/{repo}/statuses/{commit}"));
        let request = Request::repeatable(Method::POST, url, Some(serde_json::json!(status)));
        let (client, needs) = match &self.for_app {
            Some(app) => (&**app, "\"Commit statuses: write\", in the App's settings"),
            None => (self, "`statuses: write`"),
        };
        let set =
            client.api.fetch::<IgnoredAny>(&request, &format!("commit {commit} in {repo}")).await;
        set.map(drop).map_err(|error| error.needing(needs))
    }
}
