//! The state of each changed block.

use std::collections::{BTreeSet, HashMap};

use review_model::{Change, Commit, Judgement, Label, Login, Role, Timestamp, VerdictId};
use serde::Serialize;

use crate::signoff::Signoff;
use crate::{Past, Policy, Standing};

/// How far the review of a changed block has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BlockState {
    /// The verdicts that it needs cover this version.
    Reviewed,
    /// It lacks a verdict that it never had.
    Unreviewed,
    /// A verdict that counted no longer stands.
    Stale,
    /// A reviewer read this version, and asks for changes.
    ChangesRequested,
}

/// A verdict or an approval, as it bears on one block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct VerdictOnBlock {
    /// The record. An approval has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<VerdictId>,
    /// Who gave it.
    pub reviewer: Login,
    /// What they said.
    pub verdict: Judgement,
    /// Where.
    pub url: String,
    /// When.
    pub at: Timestamp,
    /// The label that the block had then.
    pub label: Label,
    /// The commit that they read, as far as it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
    /// Whether it is on the block as it is now.
    pub standing: Standing,
    /// Whether its author has since said something else of the same text.
    pub superseded: bool,
    /// Whether the policy counts its author.
    pub counts: bool,
    /// What changed since, as the hunks of a unified diff. Only on a reviewer's last word on a stale block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
}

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

/// A changed block and its verdicts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct BlockReport {
    #[serde(flatten)]
    change: Change,
    state: BlockState,
    /// Whether the gate waits for a verdict on it.
    uncovered: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    needs: Vec<Shortfall>,
    /// Oldest first.
    verdicts: Vec<VerdictOnBlock>,
}

impl BlockReport {
    /// `given` is oldest first.
    pub(crate) fn new(
        change: &Change,
        given: &[(&Signoff<'_>, Standing)],
        policy: &Policy,
        past: Option<&dyn Past>,
    ) -> Self {
        let tally = Tally::of(given, policy);
        let needs = shortfalls(change, &tally.covering, policy);
        let is_missed = |signoff: &Signoff<'_>| {
            needs.is_empty()
                || needs.iter().any(|need| {
                    need.members.iter().any(|member| member.is_same_person(signoff.reviewer))
                })
        };
        let state = match () {
            () if !tally.holding.is_empty() => BlockState::ChangesRequested,
            () if needs.is_empty() && !tally.covering.is_empty() => BlockState::Reviewed,
            () if given.iter().any(|(signoff, standing)| {
                signoff.counts && !standing.stands() && is_missed(signoff)
            }) =>
            {
                BlockState::Stale
            }
            () => BlockState::Unreviewed,
        };
        let uncovered = matches!(state, BlockState::Unreviewed | BlockState::Stale)
            && (policy.gate.verdicts || !needs.is_empty());

        let last_words: HashMap<&Login, usize> =
            given.iter().map(|(signoff, _)| signoff.reviewer).zip(0..).collect();
        let on_block = |(index, &(signoff, standing)): (usize, &(&Signoff<'_>, Standing))| {
            let commit = signoff.pin.as_ref().map(|pin| pin.commit().clone());
            let is_worth_diff = state == BlockState::Stale
                && standing == Standing::Earlier
                && last_words[signoff.reviewer] == index;
            VerdictOnBlock {
                id: signoff.id.cloned(),
                reviewer: signoff.reviewer.clone(),
                verdict: signoff.judgement,
                url: signoff.url.to_owned(),
                at: signoff.when.0.clone(),
                label: signoff.label.clone(),
                since: past
                    .zip(commit.as_ref())
                    .filter(|_| is_worth_diff)
                    .and_then(|(past, commit)| past.diff(commit, &signoff.label, change)),
                commit,
                standing,
                superseded: standing.stands()
                    && given[index + 1..].iter().any(|(later, standing)| {
                        later.reviewer == signoff.reviewer && standing.stands()
                    }),
                counts: signoff.counts,
            }
        };
        Self {
            change: change.clone(),
            state,
            uncovered,
            verdicts: given.iter().enumerate().map(on_block).collect(),
            needs,
        }
    }

    /// Its label.
    pub fn label(&self) -> &Label {
        self.change.label()
    }

    /// How it changed.
    pub fn change(&self) -> &Change {
        &self.change
    }

    /// How far its review has come.
    pub fn state(&self) -> BlockState {
        self.state
    }

    /// The verdicts on this and on earlier versions, oldest first.
    pub fn verdicts(&self) -> &[VerdictOnBlock] {
        &self.verdicts
    }

    /// The roles whose members must still read it.
    pub fn needs(&self) -> &[Shortfall] {
        &self.needs
    }

    /// Whether the gate waits for a verdict on it.
    pub fn is_uncovered(&self) -> bool {
        self.uncovered
    }
}

/// What the standing verdicts on one thing add up to.
pub(crate) struct Tally<'a> {
    pub(crate) covering: Vec<&'a Login>,
    /// The `changes` verdicts that stand.
    pub(crate) holding: Vec<&'a Signoff<'a>>,
}

impl<'a> Tally<'a> {
    /// Each reviewer's latest word stands. A waiver also lifts the requests for changes before it.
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
        let covering = latest
            .iter()
            .filter(|signoff| policy.is_folio || !asks_for_changes(signoff))
            .map(|signoff| signoff.reviewer)
            .collect();
        latest.retain(|signoff| asks_for_changes(signoff));
        Self { covering, holding: latest }
    }
}

/// The rules of both paths apply, so that moving a file does not get round them.
fn shortfalls(change: &Change, covering: &[&Login], policy: &Policy) -> Vec<Shortfall> {
    let files = [change.base(), change.head()].into_iter().flatten().map(|place| &place.file);
    let applying: BTreeSet<usize> = files.flat_map(|file| policy.requirements_on(file)).collect();
    let shortfall = |index: usize| {
        let requirement = &policy.requirements[index];
        let have = covering
            .iter()
            .filter(|reviewer| policy.is_member(&requirement.role, reviewer))
            .count();
        let members = policy.roles[&requirement.role]
            .iter()
            .filter(|member| !covering.iter().any(|done| done.is_same_person(member)));
        let missing = requirement.count.saturating_sub(have);
        (missing > 0).then(|| Shortfall {
            role: requirement.role.clone(),
            missing,
            members: members.cloned().collect(),
        })
    };
    applying.into_iter().filter_map(shortfall).collect()
}
