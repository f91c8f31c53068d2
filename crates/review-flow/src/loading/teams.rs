//! Finding out who is in a team, with one look-up for each team that matters.

use std::collections::BTreeSet;

use review_forge::Forge;
use review_model::tag::{self, Reading};
use review_model::{Commit, Commits, Pin, Team, Verdict};

use super::Loaded;
use crate::reading::workspace::Version;

impl Loaded {
    /// Whether anything was said whose weight may depend on a role.
    pub(super) fn has_spoken(&self) -> bool {
        let mut said = self.conversation.comments().iter().map(|it| tag::read(it.body()));
        !self.reviews.is_empty()
            || !self.threads.is_empty()
            || !self.stored.records.comments().is_empty()
            || said.any(|reading| matches!(reading, Reading::Tagged { .. }))
    }

    /// The files that may have a block to read: those that the head changes, and for reverted
    /// blocks, those that were changed at any of the commits `read`.
    pub(super) fn files_touched(&self, read: &[String]) -> BTreeSet<String> {
        let read = BTreeSet::from_iter(read.iter().filter_map(|it| self.workspace.find(it).ok()));
        let earlier = read.iter().filter_map(|commit| self.version_at(commit));
        let changed = earlier.chain([self.head.clone()]).flat_map(|it| self.files_changed_at(&it));
        let judged = self.stored.records.verdicts().iter().filter_map(Verdict::pin);
        let approved = self.stored.approvals.iter().flat_map(|it| it.pins().map(|(_, pin)| pin));
        let on_record = judged.chain(approved).filter_map(Pin::file).map(str::to_owned);
        let mut files: BTreeSet<String> = changed.chain(on_record).collect();
        files.retain(|file| !self.policy.ignores(file));

        // A folio's block is two files, and the rules of both apply to an edit of either.
        let twin = |file: &String| {
            let (stem, extension) = file.rsplit_once('.')?;
            [("md", "ts"), ("ts", "md")]
                .iter()
                .find(|it| it.0 == extension)
                .map(|it| format!("{stem}.{}", it.1))
        };
        let twins = Vec::from_iter(files.iter().filter_map(twin));
        let twins = self.head.tree.entries_at(twins.iter().map(String::as_bytes));
        files.extend(twins.into_iter().flatten().map(|file| file.path.clone()));
        files
    }

    fn version_at(&self, commit: &Commit) -> Option<Version> {
        self.workspace.version(commit.as_str()).ok()
    }

    pub(crate) fn files_changed_at(&self, version: &Version) -> Vec<String> {
        let base = self.workspace.fork_point(&self.base, version).ok();
        let differences = base.and_then(|base| base.tree.differences(&version.tree).ok());
        differences.into_iter().flatten().map(|it| it.file().path.clone()).collect()
    }

    /// Offline, takes each team on record for what it was, unless the policy lists it.
    pub(super) fn recall_teams(&mut self) {
        for team in self.policy.teams_that_matter(&BTreeSet::new(), self.has_spoken()) {
            self.people.set_team(team, Err("nothing is looked up offline".to_owned()));
        }
        for (team, members) in self.stored.journal.teams() {
            if !self.policy.lists_team(team) {
                self.people.recall_team(team, members.clone());
            }
        }
    }

    /// Asks about the teams that matter for `files`.
    pub(crate) async fn look_up_teams(
        &mut self,
        forge: &dyn Forge,
        files: &BTreeSet<String>,
        has_spoken: bool,
    ) {
        let teams =
            Vec::from_iter(self.policy.teams_that_matter(files, has_spoken).into_iter().cloned());
        for team in &teams {
            self.look_up_team(forge, team).await;
        }
    }

    /// Where the forge does not tell, the policy's `[teams]` stands in, and failing that the record.
    async fn look_up_team(&mut self, forge: &dyn Forge, team: &Team) {
        let (journal, is_listed) = (&mut self.stored.journal, self.policy.lists_team(team));
        let recorded = journal.teams().get(team).cloned();
        if let Some(members) = recorded.clone().filter(|_| self.has_ended) {
            return self.people.set_team(team, Ok(members));
        }
        let told = match forge.team_members(team).await {
            Ok(Ok(members)) => members.ok_or("the forge has no such team".to_owned()),
            Ok(Err(why)) => match recorded.filter(|_| !is_listed) {
                Some(members) => return self.people.recall_team(team, members),
                None => Err(why.to_string()),
            },
            Err(error) => {
                self.limits.gaps.push(format!("who is in `@{team}`: {error}"));
                return;
            }
        };
        journal.note_team(team, told.clone().ok());
        self.people.set_team(team, told);
    }
}
