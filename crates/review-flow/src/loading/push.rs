//! Pushing the checked-out branch to a pull request.

use std::ffi::OsString;

use review_forge::{Forge, Pull};
use review_git::{FeatureBranch, Remote};

use super::OnForge;
use crate::FlowError;
use crate::loading::remotes::remote_for;

impl<F: AsRef<dyn Forge>> OnForge<F> {
    /// Pushes, and waits until the pull request shows it. Hooks do not get the variables `withheld`.
    pub async fn push(
        &self,
        branch: &FeatureBranch,
        pull: &Pull,
        withheld: &[OsString],
    ) -> Result<(), FlowError> {
        const LOOKS: u32 = 5;
        (self.progress)("Pushing");
        let push = |remote: &Remote| branch.push(remote, &pull.head_branch, withheld);
        let ways = self.ways_to_push(branch, pull);
        let first = ways.first().ok_or_else(|| FlowError::NoHeadRepo(pull.id.clone()))?;
        let pushed = push(first)
            .or_else(|error| ways.get(1).and_then(|other| push(other).ok()).ok_or(error));
        pushed.map_err(|cause| FlowError::NotPushed { branch: pull.head_branch.clone(), cause })?;
        for look in 1..=LOOKS {
            if self.fetch(pull.id.number()).await?.head_commit != pull.head_commit {
                return Ok(());
            }
            self.forge().pause(look).await;
        }
        Err(FlowError::NoHead(crate::to_commit(branch.head()?)))
    }

    /// The user's own remote for the head's repository, and then its address with the token.
    fn ways_to_push(&self, branch: &FeatureBranch, pull: &Pull) -> Vec<Remote> {
        let Some(repo) = &pull.head_repo else { return Vec::new() };
        let is_own = repo == pull.id.repo();
        let url = pull.head_clone_url.as_ref().or(pull.clone_url.as_ref().filter(|_| is_own));
        let own = remote_for(branch.repository(), url.map(String::as_str), &[repo], &self.host());
        let own = own
            .map(|(name, _)| name)
            .or(url.cloned())
            .map(|address| Remote { address, authorization: None });
        let with_token = url.and_then(|url| {
            Some(Remote {
                address: url.clone(),
                authorization: Some(self.forge().git_authorization(url)?),
            })
        });
        own.into_iter().chain(with_token).collect()
    }
}
