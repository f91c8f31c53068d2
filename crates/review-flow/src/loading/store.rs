//! What the state branch holds of a pull request, and pushing more to it.

use std::collections::HashMap;

use review_coverage::Limits;
use review_git::{GitError, ObjectId, Repository, branch_ref};
use review_kg::{State, StateBranch, Stored};
use review_model::{Outcomes, PullRequest, Records};

use super::objects::Objects;
use crate::loading::policy;
use crate::reading::workspace::Version;
use crate::{FlowError, Warnings, Workspace};

/// How often a push is made again because other pull requests' runs came first.
const MOST_PUSHES: usize = 30;
/// How often it is made again though the branch has not moved: another push may be under way.
const MOST_REFUSALS: usize = 3;

/// The state branch on GitHub, at the tip that was read.
pub(crate) struct RemoteStore {
    pub(crate) branch: StateBranch,
    pub(crate) state: State,
    /// What the usual branch holds, where another has been declared since.
    inherited: Stored,
    pull: PullRequest,
    tip: Option<ObjectId>,
    objects: Objects,
}

/// Paths, each with its content.
type Files = Vec<(String, Vec<u8>)>;

/// How saving ended.
pub(crate) enum Saved {
    /// The branch has it all, after this many files were written.
    Files(usize),
    /// Another run stored something of this pull request first, so it must be judged again.
    Overtaken,
}

/// The state branch is the repository's, so `home` is its default branch and never a pull request's.
pub(crate) fn declared_in(home: &Version) -> Result<StateBranch, FlowError> {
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
        let usual = StateBranch::default();
        let usual_tip = listed.get(&branch_ref(&usual.name)?).copied();
        let tip = if branch.name == usual.name { usual_tip } else { objects.tip(&name)? };
        let state = read(&objects.workspace, &branch, tip, pull)?;
        let is_first_here = branch != usual && state.kept.journal.heads().is_empty();
        let inherited =
            read(&objects.workspace, &usual, usual_tip.filter(|_| is_first_here), pull)?.kept;
        Ok(Self { branch, state, inherited, pull: pull.clone(), tip, objects })
    }

    /// All that is on record. The next save brings what is inherited over.
    pub(super) fn stored(&self) -> Stored {
        let (own, inherited) = (&self.state.kept, &self.inherited);
        let comments = [inherited.records.comments(), own.records.comments()].concat();
        let verdicts = [inherited.records.verdicts(), own.records.verdicts()].concat();
        Stored {
            records: Records::new(comments, verdicts),
            approvals: [&own.approvals[..], &inherited.approvals].concat(),
            journal: if inherited.journal.heads().is_empty() { own } else { inherited }
                .journal
                .clone(),
        }
    }

    /// The files that the branch lacks of `wanted` and `outcomes`.
    pub(crate) fn files_for(&self, wanted: &Stored, outcomes: Option<&Outcomes>) -> Files {
        self.state.files_with(wanted, outcomes, self.pull.repo().name())
    }

    /// Commits what the branch lacks of them on its tip, and pushes that.
    pub(crate) fn save(
        &self,
        wanted: &Stored,
        outcomes: Option<&Outcomes>,
    ) -> Result<Saved, FlowError> {
        let message = format!("review: record pull request {}", self.pull.number());
        self.append(&self.branch.name, self.tip, &message, |tip| {
            if tip == self.tip {
                return Ok(Some(self.files_for(wanted, outcomes)));
            }
            let now = read(&self.objects.workspace, &self.branch, tip, &self.pull)?;
            Ok(now
                .is_same(&self.state)
                .then(|| now.files_with(wanted, outcomes, self.pull.repo().name())))
        })
    }

    /// Makes `content` the file at `path` on another `branch`. False if it was that already.
    pub(crate) fn publish(
        &self,
        branch: &str,
        path: &str,
        content: &[u8],
    ) -> Result<bool, FlowError> {
        let tip = self.objects.clone().tip(&branch_ref(branch)?)?;
        let message = format!("review: publish the page of pull request {}", self.pull.number());
        let saved = self.append(branch, tip, &message, |tip| {
            let there = tip
                .map(|tip| self.objects.workspace.repository()?.tree(tip)?.read(path))
                .transpose()?;
            let is_new = there.flatten().as_deref() != Some(content);
            Ok(Some(Vec::from_iter(is_new.then(|| (path.to_owned(), content.to_vec())))))
        })?;
        match saved {
            Saved::Files(files) => Ok(files > 0),
            Saved::Overtaken => Err(FlowError::Restless),
        }
    }

    /// Pushes one commit onto `branch`, and never forces. For each tip that it meets, `files_on` says
    /// what to write there, or that the work is out of date.
    fn append(
        &self,
        branch: &str,
        mut tip: Option<ObjectId>,
        message: &str,
        files_on: impl Fn(Option<ObjectId>) -> Result<Option<Files>, FlowError>,
    ) -> Result<Saved, FlowError> {
        let (mut objects, name, mut refusals) = (self.objects.clone(), branch_ref(branch)?, 0);
        for _ in 0..MOST_PUSHES {
            let Some(files) = files_on(tip)? else { break };
            if files.is_empty() {
                return Ok(Saved::Files(0));
            }
            let commit = objects.workspace.repository()?.commit_files(tip, &files, message)?;
            let Err(cause) = objects.push(commit, &name) else {
                return Ok(Saved::Files(files.len()));
            };
            let before = std::mem::replace(&mut tip, objects.tip(&name)?);
            refusals += usize::from(tip == before);
            if refusals == MOST_REFUSALS {
                return Err(unpushed(&objects, branch, cause));
            }
        }
        Ok(Saved::Overtaken)
    }
}

/// Why pushes to `branch` are refused. No permission helps where another branch has its name's place.
fn unpushed(objects: &Objects, branch: &str, cause: GitError) -> FlowError {
    let Some(other) = objects.in_the_way_of(branch) else {
        return FlowError::Unpushed { branch: branch.to_owned(), cause };
    };
    let output = format!(
        "the branch `{other}` is in the way of `{branch}`, since git cannot hold both: rename or delete `{other}` on the forge, and run this again"
    );
    GitError::Program { command: "push".to_owned(), output }.into()
}

pub(crate) fn read(
    workspace: &Workspace,
    branch: &StateBranch,
    tip: Option<ObjectId>,
    pull: &PullRequest,
) -> Result<State, FlowError> {
    let tree = tip.map(|tip| workspace.repository()?.tree(tip)).transpose()?;
    let state = branch.read(tree.as_ref(), pull.number());
    state.map_err(|cause| FlowError::DamagedStore {
        branch: branch.name.clone(),
        cause: cause.to_string(),
    })
}

/// What a clone's own copy of the state branch holds, if it has one.
pub(super) fn in_clone(
    workspace: &Workspace,
    base: &Version,
    pull: &PullRequest,
    limits: &mut Limits,
) -> Result<Stored, FlowError> {
    let (Ok(repository), Some(_)) = (workspace.repository(), base.commit_id()) else {
        return Ok(Stored::default());
    };
    let branch = declared_in(base)?;
    let state = read(workspace, &branch, tip_in_clone(&repository, &branch), pull)?;
    note_damage(&branch, &state, limits);
    Ok(state.kept)
}

pub(crate) fn tip_in_clone(repository: &Repository, branch: &StateBranch) -> Option<ObjectId> {
    let copies = ["remotes/upstream", "remotes/origin", "heads"];
    copies.iter().find_map(|copy| repository.resolve(&format!("refs/{copy}/{}", branch.name)).ok())
}

/// A record that cannot be read may be a defect whose comment is gone, so the gate stays shut.
pub(crate) fn note_damage(branch: &StateBranch, state: &State, limits: &mut Limits) {
    limits.gaps.extend(damage(branch, state).map(|error| format!("a record: {error}")));
}

pub(super) fn damage(branch: &StateBranch, state: &State) -> impl Iterator<Item = FlowError> {
    state.damaged.iter().map(|cause| FlowError::DamagedStore {
        branch: branch.name.clone(),
        cause: cause.to_string(),
    })
}
