//! The versions that a pull request on GitHub is judged between, and the state branch beside them.

use std::collections::HashMap;

use review_forge::{Forge, Listing, Pull};
use review_git::{GitError, ObjectId};
use review_kg::StateBranch;

use super::OnForge;
use super::objects::Objects;
use super::store::{RemoteStore, damage};
use crate::reading::workspace::{Version, to_commit};
use crate::{FlowError, Warnings};

/// How many pull requests below this one are followed down to the trunk.
const DEEPEST_STACK: usize = 20;

pub(super) struct Branches {
    /// The tip of the base branch.
    pub(super) base: Version,
    /// The tip of the branch that the change will land on in the end.
    pub(super) trunk: Version,
    /// Why that may be the wrong branch, and so have the wrong policy.
    pub(super) doubt: Option<String>,
    pub(super) head: Version,
    pub(super) store: Result<RemoteStore, FlowError>,
}

/// What a branch is itself to land on.
enum Below {
    Nothing,
    Branch(String),
    Unknown(String),
}

/// A branch's full name, which no tag can take.
pub(super) fn full(branch: &str) -> String {
    format!("refs/heads/{branch}")
}

impl<F: AsRef<dyn Forge>> OnForge<F> {
    pub(super) async fn branches(
        &self,
        pull: &Pull,
        objects: &mut Objects,
        warnings: &mut Warnings,
    ) -> Result<Branches, FlowError> {
        let is_live = self.base.is_none() && pull.ended.is_none();
        let (trunk, doubt) =
            if is_live { self.trunk(pull).await? } else { (pull.base_branch.clone(), None) };
        let home = pull.default_branch.as_ref().unwrap_or(&trunk);
        let tips = self.tips(pull, objects, [&pull.base_branch, &trunk, home]);
        let tips =
            tips.map_err(|cause| FlowError::Unfetched { repo: pull.id.repo().clone(), cause });
        let at_tip = |tips: &HashMap<String, ObjectId>, branch: &str| {
            let tip =
                tips.get(&full(branch)).ok_or_else(|| FlowError::NoBase(branch.to_owned()))?;
            objects.workspace.commit(branch, *tip)
        };
        let open_store = |tips: &HashMap<String, ObjectId>| {
            let home = at_tip(tips, home).or_else(|_| at_tip(tips, &trunk))?;
            RemoteStore::open(objects.clone(), &home, tips, &pull.id)
        };

        let (base, trunk, store) = if let Some(name) = &self.base {
            let base = objects.workspace.version(name)?;
            (base.clone(), base, tips.and_then(|tips| open_store(&tips)))
        } else if is_live {
            let tips = tips?;
            (at_tip(&tips, &pull.base_branch)?, at_tip(&tips, &trunk)?, open_store(&tips))
        } else {
            let store = open_store(&tips?)?;
            let base = base_when_ended(pull, &store, objects)?;
            (base.clone(), base, Ok(store))
        };
        Ok(Branches { base, trunk, doubt, head: self.head_of(pull, objects, warnings)?, store })
    }

    /// Fetches `branches`, the usual state branch and the head in one go.
    pub(super) fn tips(
        &self,
        pull: &Pull,
        objects: &mut Objects,
        branches: [&String; 3],
    ) -> Result<HashMap<String, ObjectId>, GitError> {
        let mut refs: indexmap::IndexSet<String> = branches.map(|branch| full(branch)).into();
        refs.insert(full(&StateBranch::default().name));
        if self.head.is_none() && objects.find(pull.head_commit.as_str()).is_none() {
            refs.insert(format!("refs/pull/{}/head", pull.id.number()));
        }
        objects.tips(&Vec::from_iter(refs))
    }

    fn head_of(
        &self,
        pull: &Pull,
        objects: &Objects,
        warnings: &mut Warnings,
    ) -> Result<Version, FlowError> {
        let Some(name) = &self.head else {
            objects.gather([pull.head_commit.as_str()].into_iter());
            let commit = objects.find(pull.head_commit.as_str());
            let commit = commit.ok_or_else(|| FlowError::NoHead(pull.head_commit.clone()))?;
            return objects.workspace.commit(&pull.head_branch, commit);
        };
        let head = objects.workspace.version(name)?;
        if head.commit_id().map(to_commit).as_ref() != Some(&pull.head_commit) {
            let (id, real) = (&pull.id, pull.head_commit.short());
            warnings.add(format!("`--head {name}` is not the head of {id}, which is {real}"));
        }
        Ok(head)
    }

    /// In a stack, each lower branch is still under review, and so is any policy on it.
    ///
    /// Where the trunk cannot be found, the default branch stands in, and the doubt comes with it.
    async fn trunk(&self, pull: &Pull) -> Result<(String, Option<String>), FlowError> {
        let mut branch = self.lands_on(pull).await;
        let mut why = format!(
            "revpin follows a stack through at most {DEEPEST_STACK} pull requests, and this one is deeper or goes round in a circle: merge or retarget the lower ones first"
        );
        for _ in 0..=DEEPEST_STACK {
            match self.below(pull, &branch).await? {
                Below::Nothing => return Ok((branch, None)),
                Below::Branch(lower) => branch = lower,
                Below::Unknown(cause) => {
                    why = format!(
                        "whether the author of the pull request from `{branch}` has write permission: {cause}"
                    );
                    break;
                }
            }
        }
        Ok((
            pull.default_branch.clone().unwrap_or(branch),
            Some(format!("which policy applies; {why}")),
        ))
    }

    /// Anyone can open a pull request between two branches, and so must not get to choose the policy.
    async fn below(&self, pull: &Pull, branch: &str) -> Result<Below, FlowError> {
        let is_default = |branch: &str| pull.default_branch.as_deref() == Some(branch);
        if is_default(branch) {
            return Ok(Below::Nothing);
        }
        let repo = pull.id.repo();
        let mut pulls = self
            .forge()
            .pulls(repo, Listing::OpenFrom { branch, owner: Some(repo.owner()) })
            .await?;
        pulls.sort_by_key(|lower| !is_default(&lower.base_branch));
        for lower in pulls {
            let is_believed = match is_default(&lower.base_branch) {
                true => Ok(Ok(true)),
                false => self.forge().may_write(repo, &lower.author).await,
            };
            match is_believed {
                Ok(Ok(true)) => return Ok(Below::Branch(lower.base_branch)),
                Ok(Ok(false)) => {}
                Ok(Err(why)) => return Ok(Below::Unknown(why.to_string())),
                Err(cause) => return Ok(Below::Unknown(cause.to_string())),
            }
        }
        Ok(Below::Nothing)
    }

    /// The branch whose rules GitHub applies: the base, or the trunk of a stack that GitHub itself keeps.
    pub(crate) async fn lands_on(&self, pull: &Pull) -> String {
        let base = pull.base_branch.clone();
        if pull.default_branch.as_ref() == Some(&base) {
            return base;
        }
        self.forge().stack_trunk(&pull.id).await.unwrap_or(base)
    }
}

/// The base branch has moved on, and may hold the change by now. The record says where it stood.
fn base_when_ended(
    pull: &Pull,
    store: &RemoteStore,
    objects: &Objects,
) -> Result<Version, FlowError> {
    let ended = || FlowError::Ended {
        pull: pull.id.clone(),
        ended: pull.ended.clone().unwrap_or_default(),
        base: pull.base_commit.clone(),
    };
    let journal = store.stored().journal;
    let last = journal
        .heads()
        .last()
        .ok_or_else(|| damage(&store.branch, &store.state).next().unwrap_or_else(ended))?;
    let by_github = (last.commit != pull.head_commit).then_some(&pull.base_commit);
    let fetched = by_github.into_iter().chain([&last.merge_base]).find_map(|base| {
        objects.gather([base.as_str()].into_iter());
        objects.find(base.as_str())
    });
    objects.workspace.commit(&pull.base_branch, fetched.ok_or_else(ended)?)
}
