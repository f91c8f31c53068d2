//! What the verdicts on one thing add up to.

use std::collections::BTreeMap;

use review_model::{Change, Judgement, Login, Place, Role};
use serde::Serialize;

use crate::people::Rights;
use crate::pushes::Editors;
use crate::signoff::Signoff;
use crate::{Permission, Policy, Standing};

/// The sign-offs on one thing, oldest first, each with how it stands there.
pub(crate) type Given<'a> = Vec<(&'a Signoff<'a>, Standing)>;

/// A `[[require]]` that a block does not meet yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Shortfall {
    /// The role.
    pub role: Role,
    /// How many more of its members must read the block.
    pub missing: usize,
    /// The members who have not.
    pub members: Vec<Login>,
}

/// A line of `CODEOWNERS`, none of whose owners has read a block yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct OwnerNeeded {
    /// The file that it applies to.
    pub file: String,
    /// Its number.
    pub line: usize,
    /// The owners, as written.
    pub owners: Vec<String>,
}

/// The verdicts that stand and count: each reviewer's latest.
#[derive(Clone)]
pub(crate) struct Tally<'a> {
    pub(crate) covering: Vec<&'a Signoff<'a>>,
    /// The `changes` verdicts.
    pub(crate) holding: Vec<&'a Signoff<'a>>,
    /// The author's `ok`, which covers nothing but may be the second of two people's.
    pub(crate) seconding: Option<&'a Signoff<'a>>,
}

/// What some verdicts leave wanting on one block.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(default))]
pub(crate) struct Wants {
    #[serde(skip)]
    pub(crate) anyone: bool,
    /// Whether a `[[require]]` or an owner applies, met or not.
    #[serde(skip)]
    is_ruled: bool,
    #[serde(rename = "needs", skip_serializing_if = "Vec::is_empty")]
    pub(crate) roles: Vec<Shortfall>,
    /// Whether it is part of the gate's own rules, and waits for a person with write permission.
    #[serde(rename = "needsWriter", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) writer: bool,
    /// How many more people must read it, for a `[[require]]` with no role.
    #[serde(rename = "needsReaders", skip_serializing_if = "is_zero")]
    pub(crate) readers: usize,
    #[serde(rename = "needsOwners", skip_serializing_if = "Vec::is_empty")]
    pub(crate) owners: Vec<OwnerNeeded>,
    /// Whether its one reader may have pushed an edit to it, so that it waits for a second person.
    #[serde(rename = "needsSecond", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) second: bool,
    /// Whether the author could be that person.
    #[serde(skip)]
    pub(crate) author_will_do: bool,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Every file that `change` is or was in. One that names none is in a file that no glob matches.
pub(crate) fn files_of(change: &Change) -> Vec<&str> {
    let places = [change.head(), change.base()].into_iter().flatten();
    let mut files = Vec::with_capacity(1);
    for file in places.flat_map(Place::files) {
        files.extend(Some(file).filter(|file| !files.contains(file)));
    }
    if files.is_empty() { vec![""] } else { files }
}

impl<'a> Tally<'a> {
    /// A waiver also lifts the requests for changes before it.
    pub(crate) fn of(given: &[(&'a Signoff<'a>, Standing)], policy: &Policy) -> Self {
        let asks_for_changes = |signoff: &Signoff<'_>| signoff.judgement == Judgement::Changes;
        let mut latest: Vec<&Signoff<'_>> = Vec::new();
        for &(signoff, _) in
            given.iter().filter(|(signoff, standing)| signoff.counts && standing.stands())
        {
            let is_lifted =
                |earlier| signoff.judgement == Judgement::Waived && asks_for_changes(earlier);
            latest.retain(|earlier| {
                !earlier.reviewer.is_same_person(signoff.reviewer) && !is_lifted(earlier)
            });
            latest.push(signoff);
        }
        let holding = latest.iter().copied().filter(|signoff| asks_for_changes(signoff)).collect();
        latest.retain(|signoff| policy.rules.changes_covers || !asks_for_changes(signoff));
        let authors =
            given.iter().rfind(|(signoff, standing)| signoff.seconds && standing.stands());
        let seconding = authors.map(|(it, _)| *it).filter(|it| it.judgement == Judgement::Ok);
        Self { covering: latest, holding, seconding }
    }
}

impl Wants {
    /// The rules of every file that `change` is or was in apply, so that moving it does not get round them.
    pub(crate) fn of(
        change: &Change,
        tally: &Tally<'_>,
        editors: &Editors,
        rights: Rights<'_>,
    ) -> Self {
        let Rights { policy, people } = rights;
        let (mut wants, mut roles) = (Self::default(), BTreeMap::new());
        for file in files_of(change) {
            let counts = |login: &&Login| rights.counts_in(login, file);
            let readers = tally.covering.iter().map(|signoff| signoff.reviewer).filter(counts);
            let readers = Vec::from_iter(readers);
            let is_writer = |reader: &&Login| people.permission(reader) == Permission::Write;
            let is_seconded = tally.seconding.is_some_and(|it| counts(&it.reviewer));
            wants.anyone |= readers.is_empty();
            wants.writer |= policy.guards(file) && !readers.iter().any(is_writer);
            wants.second |=
                matches!(readers[..], [one] if editors.may_include(one) && !is_seconded);
            wants.add_owners(file, &readers, rights);
            for index in policy.requirements_on(file) {
                let shortfall = wants.add_requirement(index, file, &readers, rights);
                roles.extend(shortfall.map(|shortfall| (index, shortfall)));
            }
        }
        let author_will_do = wants.second && rights.seconder().is_some();
        Self { roles: roles.into_values().collect(), author_will_do, ..wants }
    }

    fn add_owners(&mut self, file: &str, readers: &[&Login], rights: Rights<'_>) {
        for rule in rights.policy.binding_rules(file) {
            self.is_ruled = true;
            let is_listed = || self.owners.iter().any(|listed| listed.line == rule.line);
            if !readers.iter().any(|reader| rights.is_in(rule.members(), reader)) && !is_listed() {
                let (file, owners) = (file.to_owned(), rule.names());
                self.owners.push(OwnerNeeded { file, line: rule.line, owners });
            }
        }
    }

    /// Gives back what is wanting of a role.
    fn add_requirement(
        &mut self,
        index: usize,
        file: &str,
        readers: &[&Login],
        rights: Rights<'_>,
    ) -> Option<Shortfall> {
        let requirement = &rights.policy.requirements[index];
        self.is_ruled = true;
        let Some(role) = &requirement.role else {
            self.readers = self.readers.max(requirement.count.saturating_sub(readers.len()));
            return None;
        };
        let roster = &rights.policy.roles[role];
        let members = rights.everyone_in(roster.members.iter().filter(|_| roster.reaches(file)));
        let has_read = |member: &Login| readers.iter().any(|it| it.is_same_person(member));
        let (done, members): (Vec<_>, _) = members.into_iter().partition(has_read);
        let missing = requirement.count.saturating_sub(done.len());
        (missing > 0).then(|| Shortfall { role: role.clone(), missing, members })
    }

    /// Whether certain people are wanted, and not just anyone.
    pub(crate) fn name_people(&self) -> bool {
        !self.roles.is_empty() || !self.owners.is_empty()
    }

    /// Whether something is wanting that holds even where not every block needs a verdict.
    pub(crate) fn are_binding(&self) -> bool {
        self.name_people() || self.readers > 0 || (self.second && self.is_ruled)
    }

    pub(crate) fn are_met(&self) -> bool {
        !self.anyone && !self.writer && !self.second && !self.are_binding()
    }
}
