//! What the verdicts on one thing add up to.

use std::collections::BTreeSet;

use review_model::{Change, Judgement, Login, Place, Role};
use serde::Serialize;

use crate::people::Rights;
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

/// The verdicts that stand and count: each reviewer's latest.
pub(crate) struct Tally<'a> {
    pub(crate) covering: Vec<&'a Signoff<'a>>,
    /// The `changes` verdicts.
    pub(crate) holding: Vec<&'a Signoff<'a>>,
}

/// What some verdicts leave wanting on one block.
pub(crate) struct Wants {
    pub(crate) anyone: bool,
    pub(crate) writer: bool,
    pub(crate) roles: Vec<Shortfall>,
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
        Self { covering: latest, holding }
    }
}

impl Wants {
    /// The rules of every file that `change` is or was in apply, so that moving it does not get round them.
    pub(crate) fn of(change: &Change, covering: &[&Signoff<'_>], rights: Rights<'_>) -> Self {
        let Rights { policy, people } = rights;
        let files = || [change.base(), change.head()].into_iter().flatten().flat_map(Place::files);
        let readers: Vec<&Login> = covering.iter().map(|signoff| signoff.reviewer).collect();
        let applying: BTreeSet<usize> =
            files().flat_map(|file| policy.requirements_on(file)).collect();
        let is_writer = |reader: &&Login| people.permission(reader) == Permission::Write;
        Self {
            anyone: readers.is_empty(),
            writer: files().any(|file| policy.guards(file)) && !readers.iter().any(is_writer),
            roles: applying
                .into_iter()
                .filter_map(|index| shortfall(index, &readers, policy))
                .collect(),
        }
    }

    pub(crate) fn are_met(&self) -> bool {
        !self.anyone && !self.writer && self.roles.is_empty()
    }
}

fn shortfall(index: usize, readers: &[&Login], policy: &Policy) -> Option<Shortfall> {
    let requirement = &policy.requirements[index];
    let have = readers.iter().filter(|reader| policy.is_member(&requirement.role, reader)).count();
    let members = policy.roles[&requirement.role]
        .iter()
        .filter(|member| !readers.iter().any(|done| done.is_same_person(member)));
    let missing = requirement.count.saturating_sub(have);
    (missing > 0).then(|| Shortfall {
        role: requirement.role.clone(),
        missing,
        members: members.cloned().collect(),
    })
}
