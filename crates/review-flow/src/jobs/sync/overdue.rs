//! Which open pull requests a run for all of them takes on: those that no event has kept up to date.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use review_forge::{CommitState, DatedStatus, Forge, Pull};
use review_model::{Commit, Hash, Journal, PullNumber};

use super::commit_status::ADVISORY;
use super::record::owners_digest;
use super::{SyncJob, SyncOptions};
use crate::loading::home::Home;
use crate::loading::policy;
use crate::{FlowError, Warnings, Workspace};

/// Why a pull request is due, the most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// Its head has no status of ours, so a check of the same name could stand in.
    NoStatus,
    /// Its status is from another policy, other owners, or the other side of the advisory switch.
    OtherRules,
    /// Something was said or pushed after its status was set.
    Activity,
    /// Its status may have become wrong with no trace: it is an error, waits for a thread, or is shared.
    Doubt,
    /// It is green, and a limit leaves room. Nothing tells when a thread is reopened, or a reviewer leaves.
    Routine,
}

impl<F: AsRef<dyn Forge>> SyncJob<'_, F> {
    /// Of equally urgent ones the green come first, and then the latest. Those that no run ever settles take turns.
    pub(super) async fn overdue(
        &self,
        open: &[Pull],
        options: &SyncOptions,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Vec<(PullNumber, Need)>, FlowError> {
        let heads = Vec::from_iter(open.iter().map(|pull| pull.head_commit.clone()));
        let statuses = self.source.forge().latest_statuses(&self.source.repo.repo, &heads).await?;
        let mut sharing: HashMap<&Commit, usize> = HashMap::new();
        heads.iter().for_each(|head| *sharing.entry(head).or_default() += 1);
        let outdated = self.judged_by_other_rules(open, workspace).ok();

        let mut due = Vec::new();
        for (pull, statuses) in open.iter().zip(statuses) {
            let name = self.status_name(pull).await;
            let ours = statuses.iter().find(|(it, _)| it.context.eq_ignore_ascii_case(&name));
            let facts = Facts {
                pull,
                // Where today's rules cannot be read, judging the pull request says why.
                has_other_rules: outdated
                    .as_ref()
                    .is_none_or(|all| all.contains(&pull.id.number())),
                is_shared: sharing[&pull.head_commit] > 1,
            };
            let is_red = ours.is_some_and(|(it, _)| it.state != CommitState::Success);
            let need = ours.map_or(Some(Need::NoStatus), |ours| facts.need(ours, options));
            let routine = (!is_red && options.limit.is_some()).then_some(Need::Routine);
            let Some(need) = need.or(routine) else { continue };
            let lot = (need >= Need::Doubt)
                .then(|| Hash::of(format!("{} {}", self.settings.now, pull.id)));
            due.push((need, lot, is_red, Reverse(&pull.updated_at), pull.id.number()));
        }
        due.sort();
        let limit = options.limit.map_or(usize::MAX, usize::from);
        let waiting = due.iter().skip(limit).filter(|it| it.0 < Need::Doubt).count();
        warnings.add_all((waiting > 0).then(|| {
            format!(
                "{waiting} more need it too, and wait for the next run, as `--limit` is {limit}"
            )
        }));
        Ok(due.into_iter().take(limit).map(|(need, .., number)| (number, need)).collect())
    }

    /// Of those that land on the default branch. It takes no request to the API.
    fn judged_by_other_rules(
        &self,
        open: &[Pull],
        workspace: &Workspace,
    ) -> Result<HashSet<PullNumber>, FlowError> {
        let is_for_home = |pull: &&Pull| pull.default_branch.as_ref() == Some(&pull.base_branch);
        let pulls = Vec::from_iter(open.iter().filter(is_for_home));
        let Some(first) = pulls.first() else { return Ok(HashSet::new()) };
        let place = (first.id.repo(), first.clone_url.as_ref());
        let mut home = Home::open(&self.source, place, &first.base_branch, workspace)?;
        let config = self.settings.config.as_deref();
        let (policy, text) = policy::with_owners(&home.version, config, &mut Warnings::default())?;
        let owners = owners_digest(&policy);
        let differs =
            |it: &Journal| (it.policy(), it.owners_digest()) != (text.as_deref(), owners.as_ref());
        let journals = home.journals(&Vec::from_iter(pulls.iter().map(|pull| &pull.id)))?;
        let outdated = pulls.iter().zip(journals).filter(|(_, journal)| differs(journal));
        Ok(outdated.map(|(pull, _)| pull.id.number()).collect())
    }
}

struct Facts<'a> {
    pull: &'a Pull,
    has_other_rules: bool,
    is_shared: bool,
}

impl Facts<'_> {
    /// A pull request that cannot be judged must not keep the others from their turn.
    fn need(&self, (status, set_at): &DatedStatus, options: &SyncOptions) -> Option<Need> {
        let says = status.description();
        let is_error = status.state == CommitState::Error;
        let times = set_at.as_ref().zip(self.pull.updated_at.as_ref());
        let is_behind = times.map(|(set_at, updated_at)| updated_at.is_after(set_at));
        let is_in_doubt = is_error
            || is_behind.is_none()
            || says.contains(" unresolved")
            || (self.is_shared && status.state == CommitState::Success);
        match () {
            () if says.starts_with(ADVISORY) != options.is_advisory => Some(Need::OtherRules),
            () if self.has_other_rules && !is_error => Some(Need::OtherRules),
            () if is_behind == Some(true) => Some(Need::Activity),
            () => is_in_doubt.then_some(Need::Doubt),
        }
    }
}
