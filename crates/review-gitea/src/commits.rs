//! A pull request's commits: whose they are, and which commits they became in a merge.

use std::collections::HashMap;

use review_forge::Pull;
use review_model::{Commit, PullRequest, Pushed, Repo};
use serde::Deserialize;
use serde_json::Value;

use crate::client::if_there;
use crate::wire::Account;
use crate::{Asked, Gitea};

const LEAN: &str = "stat=false&files=false&verification=false";

/// Those of each commit.
pub(crate) type Parents = HashMap<Commit, Vec<Commit>>;

#[derive(Deserialize)]
struct Listed {
    sha: Commit,
    #[serde(default)]
    parents: Vec<Parent>,
    author: Option<Account>,
    committer: Option<Account>,
    commit: Lasting,
}

#[derive(Deserialize)]
struct Parent {
    sha: Commit,
}

/// What a rebase leaves as it was. The author's entry has their time.
#[derive(PartialEq, Deserialize)]
struct Lasting {
    author: Value,
    message: String,
}

impl Listed {
    fn attributed(&self) -> Vec<Pushed> {
        let people = [&self.author, &self.committer].map(|it| Account::known(it.as_ref()));
        review_forge::attribute(&self.sha, self.parents.first().map(|it| &it.sha), people)
    }
}

impl Gitea {
    /// The newest first.
    async fn commits_of(&self, pull: &PullRequest) -> Asked<Vec<Listed>> {
        let path = format!("/repos/{}/pulls/{}/commits?{LEAN}", pull.repo(), pull.number());
        self.list(&path, &format!("commits of {pull}")).await
    }

    pub(crate) async fn parents_in(&self, pull: &PullRequest) -> Asked<Parents> {
        let pair = |it: Listed| (it.sha, it.parents.into_iter().map(|parent| parent.sha).collect());
        Ok(self.commits_of(pull).await?.into_iter().map(pair).collect())
    }

    pub(crate) async fn attributed(&self, pull: &PullRequest) -> Asked<Vec<Pushed>> {
        Ok(self.commits_of(pull).await?.iter().rev().flat_map(Listed::attributed).collect())
    }

    /// Gitea gives the head as the branch is now, also if that has lived on.
    pub(crate) async fn as_it_ended(&self, pull: &mut Pull) -> Asked<()> {
        let commits = self.commits_of(&pull.id).await?;
        end_with(pull, &commits);
        Ok(())
    }

    /// Gitea knows a merge only by its last commit. An earlier one belongs to it if the pull request
    /// had one like it. That decides only where the merge began: all that it brought is judged.
    pub(crate) async fn merges_of(
        &self,
        repo: &Repo,
        commits: &[Commit],
    ) -> Asked<Vec<Option<Vec<Pull>>>> {
        let (mut found, mut merges) = (Vec::new(), Vec::new());
        for commit in commits {
            let path = format!("/repos/{repo}/commits/{commit}/pull");
            let Some(written) = if_there(self.api.get(&path, "").await)? else {
                found.push(None);
                continue;
            };
            let mut pull = self.read_pull(written, &path)?;
            let own = self.commits_of(&pull.id).await?;
            end_with(&mut pull, &own);
            found.push(Some(vec![pull.clone()]));
            merges.push((pull, own));
        }
        for (commit, found) in commits.iter().zip(&mut found).filter(|(_, it)| it.is_none()) {
            let path = format!("/repos/{repo}/git/commits/{commit}?{LEAN}");
            *found = if_there(self.api.get(&path, "").await)?.map(|landed: Listed| {
                let have_it = merges.iter().filter(|(_, own)| {
                    own.len() > 1 && own.iter().any(|it| it.commit == landed.commit)
                });
                have_it.map(|(pull, _)| pull.clone()).collect()
            });
        }
        Ok(found)
    }
}

fn end_with(pull: &mut Pull, commits: &[Listed]) {
    if let Some(newest) = commits.first() {
        (pull.head_commit, pull.commits) = (newest.sha.clone(), Some(commits.len()));
    }
}
