//! Which pull request is meant.

use review_git::Repository;
use review_github::{Pull, RepoAddress};
use review_model::{PullNumber, PullRequest};

use super::OnGitHub;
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
}

impl OnGitHub {
    pub(super) async fn find(&self, workspace: &Workspace) -> Result<Pull, FlowError> {
        let clone = workspace.repository().ok();
        let number = match &self.which {
            Which::Number(number) => *number,
            Which::Branch(name) => match name.split_once(':') {
                Some((owner, branch)) => self.only(
                    name,
                    self.client.pulls_from(&self.repo.repo, Some(owner), branch).await?,
                )?,
                None => self.of_branch(name, clone.as_ref()).await?,
            },
            Which::Current => {
                self.of_branch(
                    &clone.as_ref().and_then(Repository::branch).ok_or(FlowError::NoBranch)?,
                    clone.as_ref(),
                )
                .await?
            }
        };
        Ok(self.client.pull(&PullRequest::new(self.repo.repo.clone(), number)).await?)
    }

    /// Forks share branch names, so a local branch is looked for under the owner that it is pushed to.
    async fn of_branch(
        &self,
        branch: &str,
        clone: Option<&Repository>,
    ) -> Result<PullNumber, FlowError> {
        let setting = |key: &str| clone?.setting(key);
        let tracked = setting(&format!("branch.{branch}.merge"));
        // As `gh pr checkout` leaves it.
        if let Some(number) = tracked
            .as_ref()
            .and_then(|name| name.strip_prefix("refs/pull/")?.strip_suffix("/head")?.parse().ok())
        {
            return Ok(number);
        }
        let local = clone
            .and_then(|clone| Some((clone, clone.resolve(&format!("refs/heads/{branch}")).ok()?)));
        let keys = [
            format!("branch.{branch}.pushRemote"),
            "remote.pushDefault".to_owned(),
            format!("branch.{branch}.remote"),
        ];
        let remote =
            keys.iter().find_map(|key| setting(key)).unwrap_or_else(|| "origin".to_owned());
        let address =
            setting(&format!("remote.{remote}.url")).unwrap_or(remote).parse::<RepoAddress>().ok();
        if let Some(address) = address.filter(|address| address.host.is_some() && local.is_some()) {
            let own =
                self.client.pulls_from(&self.repo.repo, Some(address.repo.owner()), branch).await?;
            if !own.is_empty() {
                return self.only(branch, own);
            }
        }
        let mut pulls = self.client.pulls_from(&self.repo.repo, None, branch).await?;
        if let Some((clone, tip)) = local {
            pulls.retain(|pull| {
                clone
                    .find_commit(pull.head_commit.as_str())
                    .ok()
                    .flatten()
                    .is_some_and(|head| clone.reaches(tip, head))
            });
        }
        self.only(branch, pulls)
    }

    fn only(&self, branch: &str, pulls: Vec<Pull>) -> Result<PullNumber, FlowError> {
        let (branch, repo) = (branch.to_owned(), self.repo.repo.clone());
        match &pulls[..] {
            [pull] => Ok(pull.id.number()),
            [] => Err(FlowError::NoPull { branch, repo }),
            _ => Err(FlowError::SeveralPulls {
                branch,
                numbers: pulls.iter().map(|pull| format!("#{}", pull.id.number())).collect(),
            }),
        }
    }
}
