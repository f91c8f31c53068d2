//! Keeping track of which commits of a line are accounted for, and by what.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use review_coverage::audit::Entry;
use review_forge::Pull;
use review_git::{Mainline, Repository, Tree};
use review_kg::StateBranch;
use review_model::{Commit, Outcomes, Timestamp};

use crate::loading::merge::{LONGEST_REBASE, came_with, ends_in, may_reach_back};
use crate::reading::workspace::to_commit;
use crate::{FlowError, Warnings};

/// Positions in the line, of commits that reached the branch together.
pub(super) type Span = Range<usize>;

pub(super) struct Accounts<'a> {
    repository: &'a Repository,
    line: &'a [Mainline],
    ids: Vec<Commit>,
    is_taken: Vec<bool>,
    entries: Vec<(usize, Entry)>,
}

impl<'a> Accounts<'a> {
    pub(super) fn new(repository: &'a Repository, line: &'a [Mainline]) -> Self {
        let ids = line.iter().map(|commit| to_commit(commit.id)).collect();
        Self { repository, line, ids, is_taken: vec![false; line.len()], entries: Vec::new() }
    }

    pub(super) fn commit(&self, position: usize) -> &'a Mainline {
        &self.line[position]
    }

    /// The commits that are not accounted for, oldest first.
    pub(super) fn open(&self) -> Vec<(usize, Commit)> {
        let all = self.ids.iter().cloned().enumerate();
        all.filter(|(position, _)| !self.is_taken[*position]).collect()
    }

    pub(super) fn add(&mut self, span: Span, mut entry: Entry) {
        self.is_taken[span.clone()].fill(true);
        entry.commits = self.ids[span.clone()].to_vec();
        self.entries.push((span.start, entry));
    }

    /// An entry for the commit at `position`, of which `why` says what could not be had.
    pub(super) fn unknown(&self, position: usize, why: Vec<String>) -> Entry {
        let Mainline { summary, time, .. } = &self.line[position];
        Entry::unknown(
            self.ids[position].clone(),
            summary.clone(),
            Timestamp::from_second(*time),
            why,
        )
    }

    /// Oldest first, each with the position of its first commit.
    pub(super) fn close(mut self) -> Vec<(usize, Entry)> {
        self.entries.sort_by_key(|(start, _)| *start);
        self.entries
    }

    /// Takes the outcomes on `state` that are `wanted`, and that belong to what landed here.
    pub(super) fn take_outcomes(
        &mut self,
        (branch, state): (&StateBranch, &Tree),
        wanted: impl Fn(&Outcomes) -> bool + Sync,
        warnings: &mut Warnings,
    ) -> Result<(), FlowError> {
        let digest =
            |it: Outcomes| wanted(&it).then(|| (it.then.merge.base.clone(), Entry::of(&it)));
        let read = branch.outcomes(
            state,
            &HashSet::from_iter(self.ids.iter().map(Commit::as_str)),
            digest,
        )?;
        let positions: HashMap<Commit, usize> = self.ids.iter().cloned().zip(0..).collect();
        for found in read {
            let taken = found.and_then(|found| {
                let Some((base, mut entry)) = found else { return Ok(()) };
                let start = base.and_then(|base| {
                    positions.get(&base).map(|at| at + 1).or(self.is_before(&base).then_some(0))
                });
                let span = start.map(|start| start..positions[&entry.commit] + 1);
                let span =
                    span.filter(|it| !it.is_empty() && !self.is_taken[it.clone()].contains(&true));
                let span = span.ok_or(format!(
                    "that of {} starts at a commit that did not lead to it",
                    entry.commit.short()
                ))?;
                entry.recorded = true;
                self.add(span, entry);
                Ok(())
            });
            warnings.add_all(
                taken
                    .err()
                    .map(|why| format!("an outcome on `{}` is not used: {why}", branch.name)),
            );
        }
        Ok(())
    }

    /// Whether `commit` comes shortly before the line, which may start in the middle of a rebase.
    fn is_before(&self, commit: &Commit) -> bool {
        let earlier = self.repository.first_parents(self.line[0].id).skip(1).take(LONGEST_REBASE);
        earlier.flatten().any(|earlier| to_commit(earlier.id) == *commit)
    }

    /// Sorts the open commits by what the forge `found` for each: into the merges, each with its
    /// pull request, and the commits that had none. Those that the forge lacks are accounted for here.
    pub(super) fn group(
        &mut self,
        mut found: HashMap<usize, Option<Vec<Pull>>>,
    ) -> (Vec<(Span, Pull)>, Vec<usize>) {
        let (mut merges, mut direct) = (Vec::new(), Vec::new());
        for last in (0..self.line.len()).rev() {
            let Some(pulls) = found.remove(&last) else { continue };
            let Some(pulls) = pulls else {
                let why = "its pull request, since the forge does not have this commit: push it, or check `--repo`";
                self.add(last..last + 1, self.unknown(last, vec![why.to_owned()]));
                continue;
            };
            let Some(pull) = self.merged_by(last, pulls) else {
                direct.push(last);
                continue;
            };
            let is_own = |earlier: &usize| {
                let pulls = found.get(earlier).and_then(Option::as_deref).unwrap_or_default();
                may_reach_back(&pull, &self.line[last])
                    && came_with(&pull, self.line[*earlier].id, pulls)
            };
            let first = (0..last).rev().take_while(is_own).last().unwrap_or(last);
            (first..last).for_each(|position| _ = found.remove(&position));
            merges.push((first..last + 1, pull));
        }
        merges.reverse();
        (merges, direct)
    }

    /// The one of `pulls` whose merge ends at `position`. One merge may close several: its own has the second parent.
    fn merged_by(&self, position: usize, pulls: Vec<Pull>) -> Option<Pull> {
        let id = self.line[position].id;
        let (mut own, others): (Vec<_>, Vec<_>) =
            pulls.into_iter().partition(|pull| ends_in(pull, id));
        if own.len() > 1 {
            let side = to_commit(self.repository.resolve(&format!("{id}^2")).unwrap_or(id));
            own.sort_by_key(|pull| pull.head_commit != side);
        }
        let is_cut_short = |pull: &Pull| position + 1 == self.line.len() && self.goes_on(pull);
        own.into_iter().next().or_else(|| others.into_iter().find(is_cut_short))
    }

    /// Whether the line ends in the middle of the commits that `pull` was rebased as.
    fn goes_on(&self, pull: &Pull) -> bool {
        let last = pull
            .merged
            .as_ref()
            .and_then(|(_, last)| self.repository.find_commit(last.as_str()).ok()?);
        let rebased =
            last.into_iter().flat_map(|last| self.repository.first_parents(last)).flatten();
        let mut rebased = rebased.take(LONGEST_REBASE).take_while(|commit| !commit.is_merge);
        rebased.any(|commit| commit.id == self.line[self.line.len() - 1].id)
    }
}
