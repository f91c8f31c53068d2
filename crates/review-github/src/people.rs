//! Who is in a team, whose the commits are, and asking someone for a review.

use std::sync::PoisonError;

use reqwest::Method;
use review_forge::http::Request;
use review_forge::{Able, Unable};
use review_model::{Commit, Login, PullRequest, Pushed, Team};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use crate::wire::Author;
use crate::{Client, GitHubError};

/// The committer of whatever is made on GitHub's own pages.
const WEB_FLOW: &str = "web-flow";

#[derive(Deserialize)]
struct ListedCommit {
    sha: Commit,
    #[serde(default)]
    parents: Vec<Parent>,
    author: Option<Author>,
    committer: Option<Author>,
}

#[derive(Deserialize)]
struct Parent {
    sha: Commit,
}

impl ListedCommit {
    fn attributed(self) -> Vec<Pushed> {
        let committer = Author::known(self.committer).filter(|it| it.as_str() != WEB_FLOW);
        let people = [Author::known(self.author), committer];
        review_forge::attribute(&self.sha, self.parents.first().map(|it| &it.sha), people)
    }
}

impl Client {
    /// A client asks only once.
    pub(crate) async fn members_of(
        &self,
        team: &Team,
    ) -> Result<Able<Option<Vec<Login>>>, GitHubError> {
        let known = || self.teams.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(told) = known().get(team) {
            return Ok(told.clone());
        }
        let told = self.ask_members(team).await?;
        known().insert(team.clone(), told.clone());
        Ok(told)
    }

    async fn ask_members(&self, team: &Team) -> Result<Able<Option<Vec<Login>>>, GitHubError> {
        let ((owner, slug), client) = (team.parts(), self.for_teams.as_deref().unwrap_or(self));
        let path = format!("/orgs/{owner}/teams/{slug}/members?per_page=100");
        let why = match client.list::<Option<Author>>(&path, "").await {
            Ok(all) => return Ok(Ok(Some(all.into_iter().filter_map(Author::known).collect()))),
            Err(GitHubError::NotFound { .. }) if self.for_teams.is_some() => return Ok(Ok(None)),
            Err(GitHubError::NotFound { .. }) => {
                "GitHub has no such team, or hides it from this token".to_owned()
            }
            Err(GitHubError::Forbidden { .. } | GitHubError::TokenNeeded(_)) => {
                "GitHub does not tell this token".to_owned()
            }
            Err(GitHubError::TokenRefused(source)) => format!("{source} is expired or mistyped"),
            Err(error) => return Err(error),
        };
        Ok(Err(Unable::because(why)))
    }

    /// GitHub lists no more than the first 250.
    pub(crate) async fn commits_of(&self, pull: &PullRequest) -> Result<Vec<Pushed>, GitHubError> {
        let path = format!("/repos/{}/pulls/{}/commits?per_page=100", pull.repo(), pull.number());
        let commits = self.list(&path, &format!("commits of {pull}")).await?;
        Ok(commits.into_iter().flat_map(ListedCommit::attributed).collect())
    }

    /// One person at a time, since GitHub refuses the whole list for one who is no collaborator.
    pub(crate) async fn ask_for_review(
        &self,
        pull: &PullRequest,
        login: &Login,
    ) -> Result<Able<()>, GitHubError> {
        let path = format!("/repos/{}/pulls/{}/requested_reviewers", pull.repo(), pull.number());
        let body = json!({ "reviewers": [login] });
        let request = Request::repeatable(Method::POST, self.api.url(&path), Some(body));
        match self.api.fetch_paced::<IgnoredAny>(&request, &format!("pull request {pull}")).await {
            Ok(_) => Ok(Ok(())),
            Err(GitHubError::Invalid { message, .. }) => Ok(Err(Unable::because(message))),
            Err(error) => Err(error.needing("`pull-requests: write`")),
        }
    }
}
