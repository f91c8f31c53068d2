//! A repository's default branch as the forge has it now, where no one pull request is meant.

use review_forge::Forge;
use review_git::branch_ref;
use review_kg::StateBranch;
use review_model::{Journal, PullRequest, Repo};

use super::branches::full;
use super::objects::Objects;
use super::{OnForge, store};
use crate::reading::workspace::Version;
use crate::{FlowError, Workspace};

pub(crate) struct Home {
    /// The branch's tip.
    pub(crate) version: Version,
    objects: Objects,
}

impl Home {
    /// Fetches `branch` of the repository at an address.
    pub(crate) fn open(
        source: &OnForge<impl AsRef<dyn Forge>>,
        place: (&Repo, Option<&String>),
        branch: &str,
        workspace: &Workspace,
    ) -> Result<Self, FlowError> {
        let mut objects = Objects::for_repo(source, place, |_| false, workspace)?;
        let tip = objects.tip(&full(branch));
        let tip = tip.map_err(|cause| FlowError::Unfetched { repo: place.0.clone(), cause })?;
        let tip = tip.ok_or_else(|| FlowError::NoBase(branch.to_owned()))?;
        Ok(Self { version: objects.workspace.commit(branch, tip)?, objects })
    }

    /// What the state branch has seen of each of `pulls`.
    pub(crate) fn journals(&mut self, pulls: &[&PullRequest]) -> Result<Vec<Journal>, FlowError> {
        let branch = store::declared_in(&self.version)?;
        let tip = self.objects.tip(&branch_ref(&branch.name)?)?;
        let read =
            |pull| Ok(store::read(&self.objects.workspace, &branch, tip, pull)?.kept.journal);
        pulls.iter().copied().map(read).collect()
    }

    /// A branch beside which git can make no `state` branch.
    pub(crate) fn in_the_way_of(&self, state: &StateBranch) -> Option<String> {
        self.objects.in_the_way_of(&state.name)
    }
}
