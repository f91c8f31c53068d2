//! The pull requests that brought some commits to a branch.

use review_model::{Commit, Repo};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::wire::Author;
use crate::{Client, GitHubError, Pull};

/// Commits in one request. GitHub may take too long over that many, and then gets fewer.
const BATCHES: [usize; 2] = [100, 20];

/// For each commit, its merged pull requests. Nothing for one that GitHub lacks.
type Found = Vec<Option<Vec<Pull>>>;

#[derive(Deserialize)]
struct Named {
    full_name: Repo,
}

impl Client {
    pub(crate) async fn pulls_merged_with(
        &self,
        repo: &Repo,
        commits: &[Commit],
    ) -> Result<Found, GitHubError> {
        let mut found = Found::new();
        for size in BATCHES {
            for batch in commits[found.len()..].chunks(size) {
                match self.by_graphql(repo, batch).await {
                    Ok(more) => found.extend(more),
                    Err(error @ GitHubError::RateLimited { .. }) => return Err(error),
                    Err(_) => break,
                }
            }
        }
        for commit in &commits[found.len()..] {
            found.push(self.by_rest(repo, commit).await?);
        }
        self.without_other_repositories(repo, found).await
    }

    /// Forks share their commits, and another's pull request answers to other people's permissions.
    async fn without_other_repositories(
        &self,
        repo: &Repo,
        mut found: Found,
    ) -> Result<Found, GitHubError> {
        if found.iter().flatten().flatten().all(|pull| pull.id.repo().is_same(repo)) {
            return Ok(found);
        }
        // It may only have been renamed.
        let Named { full_name } =
            self.api.get(&format!("/repos/{repo}"), &format!("repository {repo}")).await?;
        for pulls in found.iter_mut().flatten() {
            pulls.retain(|pull| pull.id.repo().is_same(&full_name));
        }
        Ok(found)
    }

    async fn by_graphql(&self, repo: &Repo, commits: &[Commit]) -> Result<Found, GitHubError> {
        let answer =
            self.of_commits("Landed", include_str!("merged.graphql"), repo, commits).await?;
        let of_commit = |commit: &Value| {
            let commit = Some(commit).filter(|commit| !commit.is_null())?;
            let pulls = commit["associatedPullRequests"]["nodes"].as_array().into_iter().flatten();
            Some(pulls.filter(|pull| !pull["mergedAt"].is_null()).map(as_pull).collect())
        };
        let found: Result<_, serde_json::Error> =
            answer.iter().map(|it| of_commit(it).transpose()).collect();
        found.map_err(|error| GitHubError::Query(self.api.scrub(&error.to_string())))
    }

    /// A 404 is about the repository, and a 422 about the commit.
    async fn by_rest(
        &self,
        repo: &Repo,
        commit: &Commit,
    ) -> Result<Option<Vec<Pull>>, GitHubError> {
        let path = format!("/repos/{repo}/commits/{commit}/pulls?per_page=100");
        match self.list::<Pull>(&path, &format!("repository {repo}")).await {
            Ok(pulls) => Ok(Some(pulls.into_iter().filter(|pull| pull.merged.is_some()).collect())),
            Err(GitHubError::Invalid { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// By way of the REST API's shape, which is the one that a [`Pull`] is read from.
fn as_pull(pull: &Value) -> Result<Pull, serde_json::Error> {
    let (base, head) = (&pull["baseRepository"], &pull["headRepository"]);
    Pull::deserialize(json!({
        "number": pull["number"],
        "html_url": pull["url"],
        "title": pull["title"],
        "user": { "login": Author::login(Option::deserialize(&pull["author"])?) },
        "state": "closed",
        "merged_at": pull["mergedAt"],
        "updated_at": pull["updatedAt"],
        "merge_commit_sha": pull["mergeCommit"]["oid"],
        "base": {
            "ref": pull["baseRefName"],
            "sha": pull["baseRefOid"],
            "repo": { "full_name": base["nameWithOwner"], "default_branch": base["defaultBranchRef"]["name"] },
        },
        "head": {
            "ref": pull["headRefName"],
            "sha": pull["headRefOid"],
            "repo": head.as_object().map(|_| json!({ "full_name": head["nameWithOwner"] })),
        },
    }))
}
