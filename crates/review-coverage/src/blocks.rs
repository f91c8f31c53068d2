//! The state of each changed block.

use std::collections::HashMap;

use review_model::{Change, Commit, Judgement, Label, Login, Timestamp, VerdictId};
use serde::Serialize;

use crate::people::Rights;
use crate::signoff::Signoff;
use crate::tally::{Tally, Wants};
use crate::{Past, Seen, Shortfall, Standing};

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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    needs: Vec<Shortfall>,
    /// Whether it is part of the gate's own rules, and waits for a person with write permission.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "schemars", schemars(default))]
    needs_writer: bool,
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
}

impl Subject<'_> {
    fn state(&self, tally: &Tally<'_>, wants: &Wants) -> BlockState {
        let is_missed = |reviewer: &Login| {
            let mut wanted = wants.roles.iter().flat_map(|need| &need.members);
            wants.roles.is_empty() || wanted.any(|member| member.is_same_person(reviewer))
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
        self.state(&tally, &Wants::of(self.change, &tally.covering, rights)) == BlockState::Reviewed
    }

    /// With `past`, each reviewer's last word says what has changed since.
    fn verdicts(&self, past: Option<&dyn Past>) -> Vec<VerdictOnBlock> {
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
            }
        };
        given.iter().enumerate().map(on_block).collect()
    }
}

impl BlockReport {
    pub(crate) fn new(subject: Subject<'_>, rights: Rights<'_>, past: Option<&dyn Past>) -> Self {
        let mut tally = Tally::of(subject.given, rights.policy);
        let wants = Wants::of(subject.change, &tally.covering, rights);
        let state = subject.state(&tally, &wants);
        let uncovered = matches!(state, BlockState::Unreviewed | BlockState::Stale)
            && (rights.policy.gate.verdicts || !wants.roles.is_empty());
        tally.covering.retain(|signoff| signoff.judgement != Judgement::Waived);
        Self {
            change: subject.change.clone(),
            state,
            uncovered,
            waived: state == BlockState::Reviewed
                && !Wants::of(subject.change, &tally.covering, rights).are_met(),
            reverted: subject.is_reverted,
            needs_writer: uncovered && wants.writer,
            needs: wants.roles,
            verdicts: subject.verdicts(past.filter(|_| state == BlockState::Stale)),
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
        &self.needs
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
        self.needs_writer
    }

    /// How it has changed since the last review of those who gave it no verdict, oldest first.
    pub fn seen(&self) -> &[Seen] {
        &self.seen
    }
}
