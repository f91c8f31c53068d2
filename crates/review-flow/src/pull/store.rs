//! What the state branch holds of a pull request, and pushing more to it.

use std::collections::HashMap;

use review_coverage::Limits;
use review_git::{ObjectId, branch_ref};
use review_kg::{Kept, State, StateBranch};
use review_model::PullRequest;

use super::objects::Objects;
use crate::workspace::Version;
use crate::{FlowError, Warnings, Workspace, policy};

/// How often a push is made again because other pull requests' runs came first.
const MOST_PUSHES: usize = 30;
/// How often it is made again though the branch has not moved: another push may be under way.
const MOST_REFUSALS: usize = 3;

/// The state branch on GitHub, at the tip that was read.
pub(crate) struct RemoteStore {
    pub(crate) branch: StateBranch,
    pub(crate) state: State,
    pull: PullRequest,
    tip: Option<ObjectId>,
    objects: Objects,
}

/// How saving ended.
pub(crate) enum Saved {
    /// The branch has it all, after this many files were written.
    Files(usize),
    /// Another run stored something of this pull request first, so it must be judged again.
    Overtaken,
}

/// The state branch is the repository's, so `home` is its default branch and never a pull request's.
fn declared_in(home: &Version) -> Result<StateBranch, FlowError> {
    let policy = policy::read(home, None, &mut Warnings::default())?;
    Ok(StateBranch::of(&home.tree, policy.folios())?)
}

impl RemoteStore {
    /// `listed` are tips that were looked up already, the usual state branch's among them.
    pub(super) fn open(
        mut objects: Objects,
        home: &Version,
        listed: &HashMap<String, ObjectId>,
        pull: &PullRequest,
    ) -> Result<Self, FlowError> {
        let branch = declared_in(home)?;
        let name = branch_ref(&branch.name)?;
        let tip = if branch == StateBranch::default() {
            listed.get(&name).copied()
        } else {
            objects.tip(&name)?
        };
        let state = read(&objects.workspace, &branch, tip, pull)?;
        Ok(Self { branch, state, pull: pull.clone(), tip, objects })
    }

    /// The files that the branch lacks of `wanted`.
    pub(crate) fn files_for(&self, wanted: &Kept) -> Vec<(String, Vec<u8>)> {
        self.state.files_for(wanted, self.pull.repo().name())
    }

    /// Commits what the branch lacks of `wanted` on its tip, and pushes that. It never forces.
    pub(crate) fn save(&self, wanted: &Kept) -> Result<Saved, FlowError> {
        let (mut objects, name) = (self.objects.clone(), branch_ref(&self.branch.name)?);
        let (mut tip, mut files, mut refusals) = (self.tip, self.files_for(wanted), 0);
        let message = format!("review: record pull request {}", self.pull.number());
        for _ in 0..MOST_PUSHES {
            if files.is_empty() {
                return Ok(Saved::Files(0));
            }
            let commit = objects.workspace.repository()?.commit_files(tip, &files, &message)?;
            let Err(cause) = objects.push(commit, &name) else {
                return Ok(Saved::Files(files.len()));
            };
            let before = std::mem::replace(&mut tip, objects.tip(&name)?);
            refusals += usize::from(tip == before);
            if refusals == MOST_REFUSALS {
                return Err(FlowError::Unpushed { branch: self.branch.name.clone(), cause });
            }
            let now = read(&objects.workspace, &self.branch, tip, &self.pull)?;
            if !now.is_same(&self.state) {
                break;
            }
            files = now.files_for(wanted, self.pull.repo().name());
        }
        Ok(Saved::Overtaken)
    }
}

fn read(
    workspace: &Workspace,
    branch: &StateBranch,
    tip: Option<ObjectId>,
    pull: &PullRequest,
) -> Result<State, FlowError> {
    let tree = tip.map(|tip| workspace.repository()?.tree(tip)).transpose()?;
    Ok(branch.read(tree.as_ref(), pull.number())?)
}

/// What a clone's own copy of the state branch holds, if it has one.
pub(super) fn in_clone(
    workspace: &Workspace,
    base: &Version,
    pull: &PullRequest,
    limits: &mut Limits,
) -> Result<Kept, FlowError> {
    let (Ok(repository), Some(_)) = (workspace.repository(), base.commit_id()) else {
        return Ok(Kept::default());
    };
    let branch = declared_in(base)?;
    let copies = ["remotes/upstream", "remotes/origin", "heads"];
    let tip = copies
        .iter()
        .find_map(|copy| repository.resolve(&format!("refs/{copy}/{}", branch.name)).ok());
    let state = read(workspace, &branch, tip, pull)?;
    note_damage(&branch, &state, limits);
    Ok(state.kept)
}

/// A record that cannot be read may be a defect whose comment is gone, so the gate stays shut.
pub(super) fn note_damage(branch: &StateBranch, state: &State, limits: &mut Limits) {
    limits.gaps.extend(state.damaged.iter().map(|error| {
        format!(
            "a record on `{}`; restore it from that branch's history, or delete it there: {error}",
            branch.name
        )
    }));
}
