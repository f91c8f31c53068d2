//! Reading and setting commit statuses. The jobs of Gitea's own Actions are among them.

use reqwest::Method;
use review_forge::http::{MOST_PAGES, Request};
use review_forge::{Check, CommitState, CommitStatus, DatedStatus};
use review_model::{Commit, Repo, Timestamp};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::{Asked, Gitea};

#[derive(Deserialize)]
pub(crate) struct Listed {
    context: String,
    status: String,
    description: String,
    created_at: Timestamp,
}

impl Listed {
    /// Nothing for a state that we never set.
    pub(crate) fn into_dated(self) -> Option<DatedStatus> {
        let state = CommitState::deserialize(serde_json::Value::from(self.status)).ok()?;
        Some((CommitStatus::new(self.context, state, &self.description), Some(self.created_at)))
    }

    pub(crate) fn into_check(self) -> Check {
        Check { name: self.context, state: self.status, summary: self.description }
    }
}

impl Gitea {
    /// The latest of each name. The count that comes with a page is that page's own.
    pub(crate) async fn statuses_of(&self, repo: &Repo, commit: &Commit) -> Asked<Vec<Listed>> {
        #[derive(Deserialize)]
        struct Combined {
            statuses: Option<Vec<Listed>>,
        }

        let (path, mut all) = (format!("/repos/{repo}/commits/{commit}/status"), Vec::new());
        for number in 1..=MOST_PAGES as u64 {
            let (page, _): (Combined, _) =
                self.page(&path, number, &format!("commit {commit} in {repo}")).await?;
            all.extend(page.statuses.into_iter().flatten());
            if (all.len() as u64) < number * self.page_size().await? {
                return Ok(all);
            }
        }
        Err(self.endless(&path))
    }

    pub(crate) async fn put_status(
        &self,
        repo: &Repo,
        commit: &Commit,
        status: &CommitStatus,
    ) -> Asked<()> {
        let url = self.api.url(&format!("/repos/{repo}/statuses/{commit}"));
        let request = Request::repeatable(Method::POST, url, Some(serde_json::json!(status)));
        let what = format!("commit {commit} in {repo}");
        self.api.fetch::<IgnoredAny>(&request, &what).await.map(drop)
    }
}
