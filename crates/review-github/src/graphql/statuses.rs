//! The statuses of many commits, a hundred to a request.

use review_forge::DatedStatus;
use review_model::{Commit, Repo};
use serde::Deserialize;

use crate::{Client, GitHubError};

const FRAGMENT: &str = "fragment Wanted on Commit { status { contexts { context state description createdAt creator { __typename login } } } }";

impl Client {
    pub(crate) async fn statuses_of_each(
        &self,
        repo: &Repo,
        commits: &[Commit],
    ) -> Result<Vec<Vec<DatedStatus>>, GitHubError> {
        let mut all = Vec::new();
        for batch in commits.chunks(100) {
            let found = match self.of_commits("Statuses", FRAGMENT, repo, batch).await {
                Ok(found) => found,
                Err(error @ GitHubError::RateLimited { .. }) => return Err(error),
                Err(_) => break,
            };
            let listed = found.iter().map(|commit| Vec::deserialize(&commit["status"]["contexts"]));
            all.extend(listed.map(|listed| self.latest_of(listed.unwrap_or_default())));
        }
        for commit in &commits[all.len()..] {
            all.push(self.statuses_by_rest(repo, commit).await?);
        }
        Ok(all)
    }
}
