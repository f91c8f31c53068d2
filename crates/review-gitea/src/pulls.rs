//! Pull requests. Gitea writes them as GitHub does, but means other things by some fields.

use review_forge::{ForgeError, Listing, Pull};
use review_model::{PullRequest, Repo};
use serde_json::Value;

use crate::{Asked, Gitea};

impl Gitea {
    pub(crate) async fn one_pull(&self, id: &PullRequest) -> Asked<Pull> {
        let (repo, number) = (id.repo(), id.number());
        let (path, what) = (format!("/repos/{repo}/pulls/{number}"), format!("pull request {id}"));
        let mut pull = match self.api.get(&path, &what).await {
            Err(error) if error.is_refusal_with(&[404]) => {
                let issue =
                    self.api.get::<Value>(&format!("/repos/{repo}/issues/{number}"), "").await;
                let is_issue = issue.is_ok_and(|it| it["pull_request"].is_null());
                return Err(if is_issue { ForgeError::AnIssue(id.clone()) } else { error });
            }
            written => self.read_pull(written?, &path)?,
        };
        if pull.ended.is_some() {
            self.as_it_ended(&mut pull).await?;
        } else if !pull.requested.is_empty() {
            let awaited = self.awaited_reviewers(id).await?;
            pull.requested.retain(|login| awaited.contains(login));
        }
        Ok(pull)
    }

    pub(crate) async fn some_pulls(&self, repo: &Repo, which: Listing<'_>) -> Asked<Vec<Pull>> {
        let what = format!("repository {repo}");
        let path = |query: &str| format!("/repos/{repo}/pulls?{query}");
        let (written, from): (Vec<Value>, _) = match which {
            Listing::LatelyEnded => {
                (self.page(&path("state=closed&sort=recentupdate"), 1, &what).await?.0, None)
            }
            Listing::EverFrom(branch) => {
                let all = self.list(&path("state=all&sort=oldest"), &what).await?;
                (all, Some((branch, Some(repo.owner()))))
            }
            open => {
                let from = match open {
                    Listing::OpenFrom { branch, owner } => Some((branch, owner)),
                    _ => None,
                };
                (self.list(&path("state=open&sort=oldest"), &what).await?, from)
            }
        };
        let read = written.into_iter().map(|it| self.read_pull(it, &path("")));
        let mut pulls: Vec<Pull> = read.collect::<Asked<_>>()?;
        let Some((branch, owner)) = from else { return Ok(pulls) };
        let is_owners = |pull: &Pull, owner: &str| {
            pull.head_repo.as_ref().is_some_and(|repo| repo.owner().eq_ignore_ascii_case(owner))
        };
        pulls.retain(|it| it.head_branch == branch && owner.is_none_or(|who| is_owners(it, who)));
        for pull in pulls.iter_mut().filter(|pull| pull.ended.is_some()) {
            self.as_it_ended(pull).await?;
        }
        Ok(pulls)
    }

    /// `written` is the answer from `path`, or a part of it.
    pub(crate) fn read_pull(&self, mut written: Value, path: &str) -> Asked<Pull> {
        if written["base"].is_object() && written["head"].is_object() {
            mend(&mut written);
        }
        let read = serde_json::from_value(written);
        let mut pull: Pull = read.map_err(|it| self.api.unreadable(&self.api.url(path), it))?;
        pull.clone_url = Some(self.clone_address(pull.id.repo()));
        pull.head_clone_url = pull.head_repo.as_ref().map(|repo| self.clone_address(repo));
        Ok(pull)
    }
}

/// Gitea gives each branch as it is now, and one that was deleted has lost its name or its commit.
fn mend(pull: &mut Value) {
    let (fork_point, has_ended) = (pull["merge_base"].clone(), pull["state"] == "closed");
    let is_commit = |value: &Value| value.as_str().is_some_and(|id| !id.is_empty());
    for side in ["base", "head"] {
        let has_moved_on = side == "base" && has_ended;
        if is_commit(&fork_point) && (has_moved_on || !is_commit(&pull[side]["sha"])) {
            pull[side]["sha"] = fork_point.clone();
        }
    }
    if pull["head"]["label"].as_str().is_some_and(|label| !label.is_empty()) {
        pull["head"]["ref"] = pull["head"]["label"].take();
    }
}
