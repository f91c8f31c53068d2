//! A pull request, its reviews, its pushes and its people, from the REST API.

use review_forge::http::encode;
use review_model::{Commit, Login, PullRequest, Repo, Review, Timestamp};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::{Client, GitHubError, Pull, Push, wire};

impl Client {
    /// The pull request.
    pub async fn pull(&self, pull: &PullRequest) -> Result<Pull, GitHubError> {
        #[derive(Deserialize)]
        struct Issue {
            pull_request: Option<IgnoredAny>,
        }

        let (repo, number) = (pull.repo(), pull.number());
        match self
            .api
            .get(&format!("/repos/{repo}/pulls/{number}"), &format!("pull request {pull}"))
            .await
        {
            Err(error @ GitHubError::NotFound { .. }) => {
                match self.api.get(&format!("/repos/{repo}/issues/{number}"), "").await {
                    Ok(Issue { pull_request: None }) => Err(GitHubError::AnIssue(pull.clone())),
                    _ => Err(error),
                }
            }
            found => found,
        }
    }

    /// The open pull requests from a branch of this name: `owner`'s, or else anyone's.
    pub async fn pulls_from(
        &self,
        repo: &Repo,
        owner: Option<&str>,
        branch: &str,
    ) -> Result<Vec<Pull>, GitHubError> {
        self.pulls_of_branch(repo, "open", owner, branch).await
    }

    pub(crate) async fn pulls_of_branch(
        &self,
        repo: &Repo,
        state: &str,
        owner: Option<&str>,
        branch: &str,
    ) -> Result<Vec<Pull>, GitHubError> {
        // GitHub ignores a filter that names no owner, so the answer is always filtered here too.
        let filter = owner
            .map(|owner| format!("&head={}", encode(&format!("{owner}:{branch}"))))
            .unwrap_or_default();
        let mut pulls = self.pulls_where(repo, &format!("state={state}{filter}")).await?;
        let is_owners = |pull: &Pull, owner: &str| {
            pull.head_repo.as_ref().is_some_and(|repo| repo.owner().eq_ignore_ascii_case(owner))
        };
        pulls.retain(|pull| {
            pull.head_branch == branch && owner.is_none_or(|owner| is_owners(pull, owner))
        });
        Ok(pulls)
    }

    /// Every open pull request.
    pub async fn open_pulls(&self, repo: &Repo) -> Result<Vec<Pull>, GitHubError> {
        self.pulls_where(repo, "state=open").await
    }

    /// The pull requests that were closed or merged last.
    pub async fn lately_closed_pulls(&self, repo: &Repo) -> Result<Vec<Pull>, GitHubError> {
        let path =
            format!("/repos/{repo}/pulls?state=closed&sort=updated&direction=desc&per_page=100");
        self.api.get(&path, &format!("repository {repo}")).await
    }

    async fn pulls_where(&self, repo: &Repo, query: &str) -> Result<Vec<Pull>, GitHubError> {
        let path = format!("/repos/{repo}/pulls?{query}&per_page=100");
        self.list(&path, &format!("repository {repo}")).await
    }

    /// The submitted reviews, oldest first.
    pub async fn reviews(&self, pull: &PullRequest) -> Result<Vec<Review>, GitHubError> {
        let path = format!("/repos/{}/pulls/{}/reviews?per_page=100", pull.repo(), pull.number());
        let reviews: Vec<wire::Review> = self.list(&path, &format!("reviews of {pull}")).await?;
        Ok(wire::Review::submitted(reviews, ""))
    }

    /// The pushes to `branch`, oldest first.
    pub async fn pushes(&self, repo: &Repo, branch: &str) -> Result<Vec<Push>, GitHubError> {
        Ok(self.activity(repo, branch).await?.into_iter().map(|(push, _)| push).collect())
    }

    /// The same, each with who made it.
    pub(crate) async fn activity(
        &self,
        repo: &Repo,
        branch: &str,
    ) -> Result<Vec<(Push, Option<Login>)>, GitHubError> {
        #[derive(Deserialize)]
        struct Activity {
            actor: Option<wire::Author>,
            before: Commit,
            after: Commit,
            timestamp: Timestamp,
        }

        let path = format!(
            "/repos/{repo}/activity?per_page=100&ref={}",
            encode(&format!("refs/heads/{branch}"))
        );
        let activity: Vec<Activity> = self.list(&path, &format!("activity of {repo}")).await?;
        let real = |commit: Commit| {
            Some(commit).filter(|commit| commit.as_str().bytes().any(|digit| digit != b'0'))
        };
        let push = |Activity { actor, before, after, timestamp }| {
            let push = Push { before: real(before), after: real(after), at: timestamp };
            (push, wire::Author::known(actor))
        };
        let mut pushes: Vec<_> = activity.into_iter().rev().map(push).collect();
        pushes.sort_by(|left, right| left.0.at.cmp(&right.0.at));
        Ok(pushes)
    }

    /// Whether `login` may push to `repo`. An association does not tell. A client asks only once.
    pub async fn can_write(&self, repo: &Repo, login: &Login) -> Result<bool, GitHubError> {
        let known = || self.writers.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let key = (repo.clone(), login.clone());
        if let Some(&can_write) = known().get(&key) {
            return Ok(can_write);
        }
        let can_write = self.ask_permission(repo, login).await?;
        known().insert(key, can_write);
        Ok(can_write)
    }

    async fn ask_permission(&self, repo: &Repo, login: &Login) -> Result<bool, GitHubError> {
        #[derive(Deserialize)]
        struct Level {
            permission: String,
        }

        match self
            .api
            .get::<Level>(
                &format!("/repos/{repo}/collaborators/{}/permission", encode(login.as_str())),
                "",
            )
            .await
        {
            Ok(level) => Ok(matches!(&*level.permission, "admin" | "maintain" | "write")),
            Err(GitHubError::NotFound { .. }) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Up to two of the people who may push to `repo`: enough to tell whether someone is alone.
    pub async fn some_writers(&self, repo: &Repo) -> Result<Vec<Login>, GitHubError> {
        let accounts: Vec<wire::Author> = self
            .api
            .get(&format!("/repos/{repo}/collaborators?permission=push&per_page=2"), "")
            .await?;
        Ok(accounts.into_iter().map(Some).map(wire::Author::login).collect())
    }

    /// Whose token this is, if GitHub says. Only GraphQL does for the token of Actions.
    pub async fn viewer(&self) -> Option<Login> {
        self.viewer.get_or_init(|| self.ask_viewer()).await.clone()
    }

    /// Whether `login` is whose token this is. A token that does not tell is taken for that of Actions.
    pub async fn is_viewer(&self, login: &Login) -> bool {
        review_forge::Forge::is_viewer(self, login).await
    }

    async fn ask_viewer(&self) -> Option<Login> {
        match self.api.get::<wire::Author>("/user", "").await {
            Ok(account) => Some(wire::Author::login(Some(account))),
            Err(_) => self.graphql_viewer().await,
        }
    }
}
