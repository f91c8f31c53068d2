//! The state of each changed block.

use std::collections::HashMap;

use review_model::{Change, Commit, Judgement, Label, Login, Timestamp, VerdictId};
use serde::Serialize;

use crate::people::Rights;
use crate::pushes::{Editors, Pushes};
use crate::signoff::{Signoff, When};
use crate::tally::{Tally, Wants, files_of};
use crate::{OwnerNeeded, Past, Seen, Shortfall, Standing};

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
    /// Why, for a waiver.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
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
    /// Whether it is the pull request's author's, and makes up the two people that the block needs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "schemars", schemars(default))]
    pub seconds: bool,
    /// What changed since, as the hunks of a unified diff. Only on a reviewer's last word on a stale block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
}

/// A changed or reverted block, and its verdicts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct BlockReport {
    /// From the merge base to the head; for a reverted block, from the version that was covered.
    #[serde(flatten)]
    change: Change,
    state: BlockState,
    /// Whether the gate waits for a verdict on it.
    uncovered: bool,
    /// Whether it is reviewed only thanks to a waiver.
    #[cfg_attr(feature = "schemars", schemars(default))]
    waived: bool,
    /// Whether it has gone back to the base's text since a verdict covered its change.
    #[cfg_attr(feature = "schemars", schemars(default))]
    reverted: bool,
    /// Whether it is unread, and needs no verdict while only the accounts of an `[[exempt]]` push.
    #[cfg_attr(feature = "schemars", schemars(default))]
    exempt: bool,
    /// The owners of its files, as `CODEOWNERS` writes them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schemars", schemars(default))]
    owners: Vec<String>,
    #[serde(flatten)]
    pub(crate) editors: Editors,
    #[serde(flatten)]
    pub(crate) wants: Wants,
    /// Oldest first.
    verdicts: Vec<VerdictOnBlock>,
    /// How it has changed since the last review of those who gave it no verdict, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) seen: Vec<Seen>,
}

/// A block that is to be judged.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) change: &'a Change,
    pub(crate) is_reverted: bool,
    /// Oldest first.
    pub(crate) given: &'a [(&'a Signoff<'a>, Standing)],
    pub(crate) pushes: &'a Pushes<'a>,
}

impl Subject<'_> {
    fn state(&self, tally: &Tally<'_>, wants: &Wants, rights: Rights<'_>) -> BlockState {
        let is_missed = |reviewer: &Login| {
            let mut members = wants.roles.iter().flat_map(|need| &need.members);
            let mut rules = wants.owners.iter().filter_map(|it| rights.policy.rule_behind(it));
            let has_read = tally.covering.iter().any(|it| it.reviewer.is_same_person(reviewer));
            (!wants.name_people() && !has_read)
                || members.any(|member| member.is_same_person(reviewer))
                || rules.any(|rule| rights.is_in(rule.members(), reviewer))
        };
        let has_lapsed = |(signoff, standing): &(&Signoff<'_>, Standing)| {
            signoff.counts && !standing.stands() && is_missed(signoff.reviewer)
        };
        match () {
            () if !tally.holding.is_empty() => BlockState::ChangesRequested,
            () if wants.are_met() => BlockState::Reviewed,
            () if self.is_reverted || self.given.iter().any(has_lapsed) => BlockState::Stale,
            () => BlockState::Unreviewed,
        }
    }

    pub(crate) fn is_reviewed(&self, rights: Rights<'_>) -> bool {
        let tally = Tally::of(self.given, rights.policy);
        let wants = Wants::of(self.change, &tally, &self.pushes.editors_of(self.change), rights);
        self.state(&tally, &wants, rights) == BlockState::Reviewed
    }

    /// With `past`, each reviewer's last word says what has changed since.
    fn verdicts(&self, past: Option<&dyn Past>, second: Option<When>) -> Vec<VerdictOnBlock> {
        let given = self.given;
        let last_words: HashMap<&Login, usize> =
            given.iter().map(|(signoff, _)| signoff.reviewer).zip(0..).collect();
        let on_block = |(index, &(signoff, standing)): (usize, &(&Signoff<'_>, Standing))| {
            let commit = signoff.pin.as_ref().map(|pin| pin.commit().clone());
            let is_worth_diff =
                standing == Standing::Earlier && last_words[signoff.reviewer] == index;
            VerdictOnBlock {
                id: signoff.id.cloned(),
                reviewer: signoff.reviewer.clone(),
                verdict: signoff.judgement,
                reason: signoff.reason.map(str::to_owned),
                url: signoff.url.to_owned(),
                at: signoff.at.clone(),
                label: signoff.label.clone(),
                since: past
                    .zip(commit.as_ref())
                    .filter(|_| is_worth_diff)
                    .and_then(|(past, commit)| past.diff(commit, &signoff.label, self.change)),
                commit,
                standing,
                superseded: standing.stands()
                    && given[index + 1..].iter().any(|(later, standing)| {
                        later.reviewer.is_same_person(signoff.reviewer) && standing.stands()
                    }),
                counts: signoff.counts,
                seconds: Some(signoff.when) == second,
            }
        };
        given.iter().enumerate().map(on_block).collect()
    }
}

impl BlockReport {
    pub(crate) fn new(subject: Subject<'_>, rights: Rights<'_>, past: Option<&dyn Past>) -> Self {
        let (Subject { change, pushes, .. }, policy) = (subject, rights.policy);
        let (mut tally, editors) = (Tally::of(subject.given, policy), pushes.editors_of(change));
        let wants_of = |tally: &Tally<'_>| Wants::of(change, tally, &editors, rights);
        let mut wants = wants_of(&tally);
        let state = subject.state(&tally, &wants, rights);
        let is_unread = matches!(state, BlockState::Unreviewed | BlockState::Stale);
        let exempt = is_unread && pushes.exempt(change, policy);
        if exempt {
            wants = Wants::default();
        }
        let uncovered = is_unread && !exempt && (policy.gate.verdicts || wants.are_binding());
        wants.writer &= uncovered;
        wants.second &= uncovered;

        let is_needed =
            |_: &&Signoff<'_>| wants_of(&Tally { seconding: None, ..tally.clone() }).second;
        let second = tally.seconding.filter(|_| !wants.second).filter(is_needed).map(|it| it.when);
        let has_waiver = tally.covering.iter().any(|it| it.judgement == Judgement::Waived);
        tally.covering.retain(|signoff| signoff.judgement != Judgement::Waived);
        let mut owners: Vec<String> = Vec::new();
        for owner in files_of(change).into_iter().flat_map(|file| policy.owners().of(file).owners) {
            owners.extend(Some(owner).filter(|owner| !owners.contains(owner)));
        }
        Self {
            change: change.clone(),
            state,
            uncovered,
            waived: state == BlockState::Reviewed && has_waiver && !wants_of(&tally).are_met(),
            reverted: subject.is_reverted,
            exempt,
            owners,
            editors,
            wants,
            verdicts: subject.verdicts(past.filter(|_| state == BlockState::Stale), second),
            seen: Vec::new(),
        }
    }

    /// Its label.
    pub fn label(&self) -> &Label {
        self.change.label()
    }

    /// How it changed: since the merge base, or if it is reverted, since it was covered.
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
        &self.wants.roles
    }

    /// The lines of `CODEOWNERS`, one of whose owners each must still read it.
    pub fn needs_owners(&self) -> &[OwnerNeeded] {
        &self.wants.owners
    }

    /// How many more people must read it, for a `[[require]]` with no role.
    pub fn needs_readers(&self) -> usize {
        self.wants.readers
    }

    /// Whether its one reader may have pushed an edit to it, so that it waits for a second person.
    pub fn needs_second(&self) -> bool {
        self.wants.second
    }

    /// Whether the pull request's author could be that second person.
    pub fn author_will_do(&self) -> bool {
        self.wants.author_will_do
    }

    /// Those who are known to have pushed an edit to it, where two people must agree on each change.
    pub fn editors(&self) -> impl Iterator<Item = &Login> {
        self.editors.known.iter()
    }

    /// The owners of its files, as `CODEOWNERS` writes them.
    pub fn owners(&self) -> &[String] {
        &self.owners
    }

    /// Whether it is unread, and needs no verdict while only the accounts of an `[[exempt]]` push.
    pub fn is_exempt(&self) -> bool {
        self.exempt
    }

    /// Whether the gate waits for a verdict on it.
    pub fn is_uncovered(&self) -> bool {
        self.uncovered
    }

    /// Whether it is reviewed only thanks to a waiver.
    pub fn is_waived(&self) -> bool {
        self.waived
    }

    /// Whether it has gone back to the base's text since a verdict covered its change.
    pub fn is_reverted(&self) -> bool {
        self.reverted
    }

    /// Whether it is part of the gate's own rules, and waits for a person with write permission.
    pub fn needs_writer(&self) -> bool {
        self.wants.writer
    }

    /// How it has changed since the last review of those who gave it no verdict, oldest first.
    pub fn seen(&self) -> &[Seen] {
        &self.seen
    }
}
