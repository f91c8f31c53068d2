//! Which pull request is meant.

use std::sync::Arc;

use review_forge::{Forge, ForgeError, Host, Listing, Pull, Subject};
use review_git::{ObjectId, Repository};
use review_model::{Commit, PullNumber, PullRequest, Repo};

use super::OnForge;
use crate::loading::remotes::repo_of;
use crate::{FlowError, Workspace};

/// How the user named a pull request.
#[derive(Clone, Debug)]
pub enum Which {
    /// By its number.
    Number(PullNumber),
    /// By its branch, as `BRANCH` or `OWNER:BRANCH`.
    Branch(String),
    /// Not at all: it is that of the branch that is checked out.
    Current,
    /// By the event that started an Actions run.
    Event(Subject),
}

/// Every open pull request. Listing them takes a request for each hundred, so a run does it once.
#[derive(Default)]
pub(crate) struct OpenPulls(Option<Arc<[Pull]>>);

impl OpenPulls {
    pub(crate) async fn of(
        &mut self,
        source: &OnForge<impl AsRef<dyn Forge>>,
    ) -> Result<Arc<[Pull]>, ForgeError> {
        Ok(match &self.0 {
            Some(listed) => listed.clone(),
            None => self.0.insert(source.pulls(Listing::Open).await?.into()).clone(),
        })
    }
}

impl<F: AsRef<dyn Forge>> OnForge<F> {
    /// The pull request that is meant.
    pub async fn find(&self, workspace: &Workspace) -> Result<Pull, FlowError> {
        self.fetch(self.number(workspace).await?).await
    }

    /// The same, where only one that is to land on `base` will do.
    pub async fn find_onto(
        &self,
        base: Option<&str>,
        workspace: &Workspace,
    ) -> Result<Pull, FlowError> {
        let Some(base) = base else { return self.find(workspace).await };
        let numbers = match self.number(workspace).await {
            Err(FlowError::SeveralPulls { numbers, .. }) => numbers,
            number => vec![number?],
        };
        let mut pulls = Vec::new();
        for number in numbers {
            pulls.push(self.fetch(number).await?);
        }
        let name = format!("{}` onto `{base}", pulls[0].head_branch);
        pulls.retain(|pull| pull.base_branch == base);
        self.fetch(self.only(&name, pulls)?).await
    }

    /// The pull request with this number, as it is now.
    pub async fn fetch(&self, number: PullNumber) -> Result<Pull, FlowError> {
        Ok(self.forge().pull(&PullRequest::new(self.repo.repo.clone(), number)).await?)
    }

    pub(crate) async fn pulls(&self, which: Listing<'_>) -> Result<Vec<Pull>, ForgeError> {
        self.forge().pulls(&self.repo.repo, which).await
    }

    async fn open_from(&self, owner: Option<&str>, branch: &str) -> Result<Vec<Pull>, ForgeError> {
        self.pulls(Listing::OpenFrom { branch, owner }).await
    }

    /// The site that the repository is on.
    pub(crate) fn host(&self) -> Host {
        self.repo.host.clone().unwrap_or_else(|| self.forge().site())
    }

    /// Where `repo` is on the web.
    pub(crate) fn address_of(&self, repo: &Repo) -> String {
        self.forge().address_of(repo).unwrap_or_else(|| format!("https://{}/{repo}", self.host()))
    }

    /// An event about a branch can be about several pull requests, or by now about none.
    pub(crate) async fn numbers(
        &self,
        open: &mut OpenPulls,
        workspace: &Workspace,
    ) -> Result<Vec<PullNumber>, FlowError> {
        let Which::Event(Subject::Branch { repo, name, commit }) = &self.which else {
            return Ok(vec![self.number(workspace).await?]);
        };
        Ok(self
            .of_run(repo.as_ref(), name, commit, open)
            .await?
            .iter()
            .map(|pull| pull.id.number())
            .collect())
    }

    /// The run for a review of a fork's pull request may name the base repository, so the commit also tells.
    async fn of_run(
        &self,
        repo: Option<&Repo>,
        branch: &str,
        commit: &Commit,
        open: &mut OpenPulls,
    ) -> Result<Vec<Pull>, FlowError> {
        let is_in_repo =
            |pull: &Pull| pull.head_repo.iter().zip(repo).any(|(own, named)| own.is_same(named));
        let mut pulls = open.of(self).await?.to_vec();
        pulls.retain(|pull| {
            pull.head_branch == branch && (pull.head_commit == *commit || is_in_repo(pull))
        });
        if pulls.is_empty() {
            pulls = self.pulls(Listing::LatelyEnded).await?;
            pulls.retain(|pull| pull.head_branch == branch && pull.head_commit == *commit);
        }
        Ok(pulls)
    }

    async fn number(&self, workspace: &Workspace) -> Result<PullNumber, FlowError> {
        Ok(match &self.which {
            Which::Number(number)
            | Which::Event(Subject::Pull(number) | Subject::Queued(number)) => *number,
            Which::Event(Subject::Branch { repo, name, commit }) => {
                let open = &mut OpenPulls::default();
                self.only(name, self.of_run(repo.as_ref(), name, commit, open).await?)?
            }
            Which::Branch(name) => match name.split_once(':') {
                Some((owner, branch)) => {
                    self.only(name, self.open_from(Some(owner), branch).await?)?
                }
                None => self.of_branch(name, workspace.opened()).await?,
            },
            Which::Current => {
                let clone = workspace.repository_if_any()?;
                let branch = clone.as_ref().and_then(Repository::branch);
                self.of_branch(&branch.ok_or(FlowError::NoBranch)?, clone.as_ref()).await?
            }
        })
    }

    async fn of_branch(
        &self,
        branch: &str,
        clone: Option<&Repository>,
    ) -> Result<PullNumber, FlowError> {
        let tip = clone.and_then(|clone| clone.resolve(&format!("refs/heads/{branch}")).ok());
        let Some((clone, tip)) = clone.zip(tip) else {
            return self.only(branch, self.open_from(None, branch).await?);
        };
        if let Some(number) = checked_out_by_number(clone, branch) {
            return Ok(number);
        }
        let mut pulls = self.pulls_at(clone, tip, &clone.push_remote(branch), branch).await?;
        for (remote, name) in clone.other_names(branch) {
            if pulls.is_empty() {
                pulls = self.pulls_at(clone, tip, &remote, &name).await?;
                pulls.retain(|pull| !comes_from_trunk(pull, clone, &remote));
            }
        }
        self.only(branch, pulls)
    }

    /// Forks share branch names, so `name` is looked for under the owner of `remote`. Failing that,
    /// the pull request's head must be in the local branch, which is at `tip`.
    async fn pulls_at(
        &self,
        clone: &Repository,
        tip: ObjectId,
        remote: &str,
        name: &str,
    ) -> Result<Vec<Pull>, FlowError> {
        if let Some(repo) = repo_of(clone, remote) {
            let own = self.open_from(Some(repo.owner()), name).await?;
            if !own.is_empty() {
                return Ok(own);
            }
        }
        let mut pulls = self.open_from(None, name).await?;
        pulls.retain(|pull| {
            let head = clone.find_commit(pull.head_commit.as_str()).ok().flatten();
            head.is_some_and(|head| clone.reaches(tip, head))
        });
        Ok(pulls)
    }

    fn only(&self, branch: &str, pulls: Vec<Pull>) -> Result<PullNumber, FlowError> {
        let (branch, repo) = (branch.to_owned(), self.repo.repo.clone());
        match &pulls[..] {
            [pull] => Ok(pull.id.number()),
            [] => Err(FlowError::NoPull { branch, repo }),
            _ => Err(FlowError::SeveralPulls {
                branch,
                numbers: pulls.iter().map(|pull| pull.id.number()).collect(),
            }),
        }
    }
}

/// As `gh pr checkout` leaves a fork's branch.
fn checked_out_by_number(clone: &Repository, branch: &str) -> Option<PullNumber> {
    let tracked = clone.setting(&format!("branch.{branch}.merge"))?;
    tracked.strip_prefix("refs/pull/")?.strip_suffix("/head")?.parse().ok()
}

/// Whether its head is a branch that others start from. They track it, and are no part of it.
fn comes_from_trunk(pull: &Pull, clone: &Repository, remote: &str) -> bool {
    let trunks = [pull.default_branch.clone(), clone.default_branch_of(remote)];
    ["main", "master", &pull.base_branch].contains(&&*pull.head_branch)
        || trunks.iter().flatten().any(|trunk| *trunk == pull.head_branch)
}
