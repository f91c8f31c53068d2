//! Sharing the unread blocks out among the fewest people who could cover them.

use std::collections::{BTreeMap, BTreeSet};

use review_model::Login;

use super::fewest::{self, Choice};
use super::nobody;
use crate::people::Rights;
use crate::tally::files_of;
use crate::{BlockReport, Permission};

/// One unread block, and who is to read it.
pub(super) struct Task<'a> {
    pub(super) block: &'a BlockReport,
    files: Vec<&'a str>,
    /// Those whose verdicts on it stand.
    pub(super) done: Vec<&'a Login>,
    /// Those who have read an earlier version of it, or of the pull request, the latest first.
    earlier: Vec<&'a Login>,
    /// Everyone who is named for it, or has read an earlier version, and would help.
    pub(super) candidates: Vec<Login>,
    /// Those who are picked for it.
    pub(super) picked: Vec<Login>,
    /// Whether it also waits for someone who is not named.
    pub(super) is_for_anyone: bool,
}

/// So many of these people, the most fitting first.
struct Demand {
    missing: usize,
    people: Vec<Login>,
}

/// A reader who is wanted, and need be nobody in particular.
#[derive(Clone, Copy)]
enum Opening {
    Reader,
    /// With whom a reader who pushed an edit is not alone.
    Second,
}

pub(super) struct Asking<'a> {
    rights: Rights<'a>,
    pub(super) tasks: Vec<Task<'a>>,
    /// Folded logins.
    chosen: BTreeSet<Login>,
    pub(super) nobody: BTreeSet<String>,
}

impl<'a> Asking<'a> {
    /// Those who are `needed_anyway` cost nothing more. Those `with_news` have seen an earlier version.
    pub(super) fn of(
        blocks: &'a [BlockReport],
        with_news: &[&'a Login],
        needed_anyway: &BTreeSet<Login>,
        rights: Rights<'a>,
    ) -> Self {
        let unread = blocks.iter().filter(|block| block.is_uncovered());
        let tasks = unread.map(|block| Task::new(block, with_news)).collect();
        let chosen = needed_anyway.iter().map(Login::folded).collect();
        let mut asking = Self { rights, tasks, chosen, nobody: BTreeSet::new() };

        let (mut stuck, mut nobody) = (BTreeMap::new(), BTreeSet::new());
        asking.share_out(|task, _| task.named_demands(rights, &mut stuck, &mut nobody));
        for opening in [Opening::Reader, Opening::Second] {
            asking.share_out(|task, chosen| {
                Vec::from_iter(task.open_demand(opening, chosen, rights))
            });
        }
        asking.nobody = nobody.into_iter().chain(stuck.into_values()).collect();
        asking.leave_the_rest_to_anyone();
        asking
    }

    fn share_out(&mut self, mut of: impl FnMut(&mut Task<'a>, &BTreeSet<Login>) -> Vec<Demand>) {
        let demands = Vec::from_iter(self.tasks.iter_mut().map(|task| of(task, &self.chosen)));
        let choice = |it: &Demand| -> Choice<Login> {
            (it.missing, it.people.iter().map(Login::folded).collect())
        };
        fewest::complete(&mut self.chosen, &Vec::from_iter(demands.iter().flatten().map(choice)));
        for (task, demands) in self.tasks.iter_mut().zip(demands) {
            for Demand { missing, mut people } in demands {
                people.retain(|person| self.chosen.contains(&person.folded()));
                people.sort_by_key(|person| !has(&task.picked, person));
                people.truncate(missing);
                people.retain(|person| !has(&task.picked, person));
                task.picked.extend(people);
            }
        }
    }

    /// Someone who is picked anyway, and could cover all that is left to anyone as well.
    pub(super) fn stand_in(&self) -> Option<&Login> {
        let picked = BTreeSet::from_iter(self.tasks.iter().flat_map(|task| &task.picked));
        let would_do = |task: &Task<'_>, person: &Login| {
            task.unfilled(Opening::Reader, self.rights) <= 1
                && task.fills(Opening::Reader, person, self.rights)
                && !has(&task.picked, person)
                && !task.block.editors.may_include(person)
        };
        let open = || self.tasks.iter().filter(|task| task.is_for_anyone);
        picked.into_iter().find(|person| open().all(|task| would_do(task, person)))
    }

    fn leave_the_rest_to_anyone(&mut self) {
        for task in &mut self.tasks {
            let is_open = |opening| task.unfilled(opening, self.rights) > 0;
            // An owner or a member who cannot be found would have been that reader too.
            let is_stuck = task.picked.is_empty() && task.block.wants.name_people();
            if !is_stuck && (is_open(Opening::Reader) || is_open(Opening::Second)) {
                let why = nobody::but_author(task.block.needs_writer(), &task.files, self.rights);
                task.is_for_anyone = why.is_none();
                self.nobody.extend(why);
            }
        }
    }
}

fn has<'l>(people: impl IntoIterator<Item = &'l Login>, person: &Login) -> bool {
    people.into_iter().any(|it| it.is_same_person(person))
}

impl<'a> Task<'a> {
    fn new(block: &'a BlockReport, with_news: &[&'a Login]) -> Self {
        let counted = || block.verdicts().iter().rev().filter(|verdict| verdict.counts);
        let (mut done, mut earlier): (Vec<&Login>, Vec<&Login>) = Default::default();
        for verdict in counted().filter(|it| it.standing.stands() && !it.superseded) {
            done.push(&verdict.reviewer);
        }
        for reader in counted().map(|verdict| &verdict.reviewer).chain(with_news.iter().copied()) {
            earlier
                .extend(Some(reader).filter(|it| !has(earlier.iter().chain(&done).copied(), it)));
        }
        let (files, candidates, picked) = (files_of(block.change()), Vec::new(), Vec::new());
        Self { block, files, done, earlier, candidates, picked, is_for_anyone: false }
    }

    /// What its roles and owners ask. Where too few can, says why: in `stuck` once for each line.
    fn named_demands(
        &mut self,
        rights: Rights<'_>,
        stuck: &mut BTreeMap<usize, String>,
        nobody: &mut BTreeSet<String>,
    ) -> Vec<Demand> {
        let mut demands = Vec::new();
        for need in self.block.needs() {
            let members = need.members.iter().filter(|it| !rights.is_barred_author(it));
            let people = Vec::from_iter(members.cloned());
            nobody
                .extend((people.len() < need.missing).then(|| nobody::in_role(&need.role, rights)));
            demands.push(Demand { missing: need.missing, people });
        }
        for need in self.block.needs_owners() {
            let Some(rule) = rights.policy.rule_behind(need) else { continue };
            let mut people = rights.everyone_in(rule.members());
            people.retain(|owner| rights.may_review(owner, &need.file));
            if people.is_empty() {
                stuck.entry(rule.line).or_insert_with(|| nobody::among_owners(rule, rights));
            }
            demands.push(Demand { missing: 1, people });
        }
        for Demand { people, .. } in &mut demands {
            people.sort_by_cached_key(|person| self.reluctance(person, rights));
            self.candidates.extend(people.iter().cloned());
        }
        demands
    }

    /// An editor needs a second, and an earlier reader has only the difference to read.
    fn reluctance(&self, person: &Login, rights: Rights<'_>) -> impl Ord + use<> {
        (
            self.block.editors.may_include(person),
            !has(self.earlier.iter().copied(), person),
            rights.people.permission(person) != Permission::Write,
        )
    }

    /// An opening goes to an earlier reader, unless someone who is `chosen` anyway can fill it.
    fn open_demand(
        &mut self,
        opening: Opening,
        chosen: &BTreeSet<Login>,
        rights: Rights<'_>,
    ) -> Option<Demand> {
        let unfilled = Some(self.unfilled(opening, rights)).filter(|unfilled| *unfilled > 0)?;
        let fills =
            |person: &&Login| self.fills(opening, person, rights) && !has(&self.picked, person);
        let mut people = Vec::from_iter(self.earlier.iter().copied().filter(fills).cloned());
        people.sort_by_key(|person| self.block.editors.may_include(person));
        let (missing, earlier) = (unfilled.min(people.len()), people.clone());
        let others = chosen.iter().filter(|it| !has(&earlier, it)).filter(fills);
        people.extend(others.take(missing).cloned());

        let author = rights.seconder().filter(|_| self.block.needs_second());
        self.candidates.extend(earlier.into_iter().chain(author.cloned()));
        Some(Demand { missing, people })
    }

    /// How many people of this kind it wants besides those who are picked.
    fn unfilled(&self, opening: Opening, rights: Rights<'_>) -> usize {
        let wants = &self.block.wants;
        match opening {
            Opening::Reader => {
                let filled = self.picked.iter().filter(|it| self.fills(opening, it, rights));
                let wanted = wants.readers.max(usize::from(wants.anyone || wants.writer));
                wanted.saturating_sub(filled.count())
            }
            Opening::Second => {
                let readers = Vec::from_iter(self.done.iter().copied().chain(&self.picked));
                let is_alone = matches!(readers[..], [one] if self.block.editors.may_include(one));
                usize::from(is_alone && (wants.second || self.done.is_empty()))
            }
        }
    }

    fn fills(&self, opening: Opening, person: &Login, rights: Rights<'_>) -> bool {
        let needs_writer = matches!(opening, Opening::Reader) && self.block.needs_writer();
        !has(self.done.iter().copied(), person)
            && self.files.iter().any(|file| rights.may_review(person, file))
            && !(needs_writer && rights.people.permission(person) == Permission::Read)
    }
}
