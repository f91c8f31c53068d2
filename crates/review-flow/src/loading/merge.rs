//! A pull request that has merged, as what its merge brought to the branch.

use review_coverage::{Landing, Policy};
use review_forge::{Forge, Pull};
use review_git::{Mainline, ObjectId};
use review_kg::Stored;
use review_model::{Commit, Commits, Hash, Merge, MergeOutcome, Outcomes, Role, Timestamp};

use super::branches::full;
use super::objects::Objects;
use super::{Loaded, OnForge, RemoteStore, policy};
use crate::reading::workspace::{Version, to_commit};
use crate::{FlowError, Settings, Warnings, Workspace};

/// GitHub rebases no more commits than this.
pub(crate) const LONGEST_REBASE: usize = 100;

/// Whether the merge of `pull`, which ended in `last`, may have brought earlier first parents too.
pub(crate) fn may_reach_back(pull: &Pull, last: &Mainline) -> bool {
    pull.commits != Some(1) && (!last.is_merge || to_commit(last.id) == pull.head_commit)
}

/// Whether `commit`, which the forge says that `pulls` have, came with `pull` and ends no other merge.
pub(crate) fn came_with(pull: &Pull, commit: ObjectId, pulls: &[Pull]) -> bool {
    pulls.iter().any(|it| it.id == pull.id) && !pulls.iter().any(|it| ends_in(it, commit))
}

pub(crate) fn ends_in(pull: &Pull, commit: ObjectId) -> bool {
    pull.merged.as_ref().is_some_and(|(_, last)| *last == to_commit(commit))
}

impl<F: AsRef<dyn Forge>> OnForge<F> {
    /// Nothing unless it has merged, what landed can be had, and the user has named no other versions.
    pub(super) async fn as_merged(
        &self,
        pull: &Pull,
        objects: &mut Objects,
        settings: &Settings,
        warnings: &mut Warnings,
    ) -> Result<Option<Loaded>, FlowError> {
        let Some((at, last)) =
            pull.merged.as_ref().filter(|_| self.base.is_none() && self.head.is_none())
        else {
            return Ok(None);
        };
        let home = pull.default_branch.as_ref().unwrap_or(&pull.base_branch);
        let tips = self.tips(pull, objects, [&pull.base_branch, home, home]);
        let tips =
            tips.map_err(|cause| FlowError::Unfetched { repo: pull.id.repo().clone(), cause })?;
        objects.gather([last.as_str(), pull.head_commit.as_str()].into_iter());
        let Some(commit) = objects.find(last.as_str()) else {
            warnings.add(format!(
                "its merge, {}, cannot be fetched, so its own last commit is judged",
                last.short()
            ));
            return Ok(None);
        };
        let home =
            objects.workspace.commit(home, tips.get(&full(home)).copied().unwrap_or(commit))?;
        let store = RemoteStore::open(objects.clone(), &home, &tips, &pull.id)?;

        // A judgement of one folio is no outcome, and an outcome is no judgement of one folio.
        let recorded = store.state.outcomes_of(last).filter(|_| settings.scope.folio.is_none());
        let base =
            recorded.as_ref().and_then(|it| objects.find(it.then.merge.base.as_ref()?.as_str()));
        let (base, doubt) = match base {
            Some(base) => (Some(base), None),
            None => self.before_merge(pull, commit, &objects.workspace).await?,
        };
        let merging = Merging { pull, at, base, commit, stored: store.stored(), recorded };
        let mut loaded = merging.load(&objects.workspace, settings, warnings)?;
        loaded.keep_in(Ok(store));
        loaded.limits.gaps.extend(doubt);
        Ok(Some(loaded))
    }

    /// Where the branch was before, and why that may be wrong. Only the forge can tell a squash from a rebase.
    async fn before_merge(
        &self,
        pull: &Pull,
        last: ObjectId,
        workspace: &Workspace,
    ) -> Result<(Option<ObjectId>, Option<String>), FlowError> {
        let most = pull.commits.unwrap_or(LONGEST_REBASE).max(1);
        let line: Vec<Mainline> =
            workspace.repository()?.first_parents(last).take(most).collect::<Result<_, _>>()?;
        if line.len() == 1 || !may_reach_back(pull, &line[0]) {
            return Ok((line[0].parent, None));
        }
        let commits = Vec::from_iter(line.iter().map(|commit| to_commit(commit.id)));
        let found = self.forge().merged_with(pull.id.repo(), &commits).await;
        let found = found
            .map_err(|error| error.to_string())
            .and_then(|it| it.map_err(|why| why.to_string()));
        let is_own = |(commit, pulls): &(&Mainline, &Option<Vec<Pull>>)| {
            came_with(pull, commit.id, pulls.as_deref().unwrap_or_default())
        };
        let own = line.iter().zip(found.iter().flatten()).skip(1).take_while(is_own).count();
        Ok((
            line[own].parent,
            found.err().map(|why| format!("which commits its merge brought: {why}")),
        ))
    }
}

/// A merge, and what is on record of it.
pub(crate) struct Merging<'a> {
    pub(crate) pull: &'a Pull,
    pub(crate) at: &'a Timestamp,
    pub(crate) base: Option<ObjectId>,
    pub(crate) commit: ObjectId,
    pub(crate) stored: Stored,
    pub(crate) recorded: Option<Outcomes>,
}

impl Merging<'_> {
    /// Its versions and its policy.
    pub(crate) fn load(
        self,
        workspace: &Workspace,
        settings: &Settings,
        warnings: &mut Warnings,
    ) -> Result<Loaded, FlowError> {
        let pull = self.pull;
        let mut versions = workspace.step(self.base, self.commit)?;
        versions[0].name.clone_from(&pull.base_branch);
        let (policy, text) = self.policy(&versions[0], settings, warnings)?;
        let merge = Merge::new(
            self.at.clone(),
            self.base.map(to_commit),
            to_commit(self.commit),
            pull.head_commit.clone(),
        );
        let mut blank = settings.blank_outcome(&pull.id, merge);
        (blank.title, blank.url, blank.policy) =
            (pull.title.clone(), pull.url.clone(), text.map(Hash::of));
        Ok(Loaded {
            stored: self.stored,
            landing: Some(Landing::new(blank, self.recorded)),
            ..Loaded::new(pull.id.clone(), workspace.clone(), versions, policy)
        })
    }

    /// The branch's own at the time. But in a stack that was still under review, and only the record knows the trunk's.
    fn policy(
        &self,
        base: &Version,
        settings: &Settings,
        warnings: &mut Warnings,
    ) -> Result<(Policy, Option<String>), FlowError> {
        let (journal, pull) = (&self.stored.journal, self.pull);
        if pull.default_branch.as_ref() == Some(&pull.base_branch) || journal.heads().is_empty() {
            return policy::with_owners(base, settings.config.as_deref(), warnings);
        }
        Ok((policy::recorded(journal, base)?, journal.policy().map(str::to_owned)))
    }
}

impl Settings {
    pub(crate) fn blank_outcome(
        &self,
        pull: &review_model::PullRequest,
        merge: Merge,
    ) -> MergeOutcome {
        MergeOutcome::new(pull, merge, env!("CARGO_PKG_VERSION"), self.now.clone())
    }
}

impl Loaded {
    /// After a merge nobody can approve again, so an approval that cannot be placed leaves the answer unknown.
    pub(super) fn note_lost_commits(&mut self) {
        let Some(landing) = &mut self.landing else { return };
        for review in self.reviews.iter().filter(|review| review.is_personal_approval()) {
            let (said, is_lost) =
                (&review.said, |it: &&Commit| self.workspace.find(it.as_str()).is_err());
            let is_stored = self.stored.approvals.iter().any(|it| it.review_id() == said.id());
            let counts = self
                .people
                .objection_to_verdict(&self.policy, said.author(), &Role::default())
                .is_none();
            if let Some(lost) =
                review.commit.as_ref().filter(|_| counts && !is_stored).filter(is_lost)
            {
                landing.doubt(format!(
                    "what {} approved, since {} cannot be fetched",
                    said.author(),
                    lost.short()
                ));
            }
        }
    }
}
