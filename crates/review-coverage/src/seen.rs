//! What has changed since a review that covers nothing, so that its author need not read it all again.

use std::collections::HashMap;

use review_model::{Commit, Judgement, Label, Login, Review, ReviewState, Role};
use serde::Serialize;

use crate::placing::Placer;
use crate::renewing::Renewer;
use crate::signoff::{self, Signoffs};
use crate::{BlockReport, Evidence, Permission, Policy, reviews};

/// Someone's last review, where that is no approval and they have given no verdict since.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LastSeen {
    /// Who.
    pub reviewer: Login,
    /// Where.
    pub url: String,
    /// The commit that they saw.
    pub commit: Commit,
    /// Whether the review requests changes.
    pub requests_changes: bool,
    /// How many changed blocks are not as they saw them.
    pub edited: usize,
    /// How many changes that they saw the pull request makes no longer.
    pub dropped: usize,
}

impl LastSeen {
    /// Whether there is anything that they have not seen.
    pub fn has_news(&self) -> bool {
        self.edited + self.dropped > 0
    }

    /// Whether they have requested changes to this very text, so that they have nothing to read yet.
    pub fn awaits_answer(&self) -> bool {
        self.requests_changes && !self.has_news()
    }
}

/// A block, as it compares with what someone last saw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Seen {
    /// Who saw it.
    pub reviewer: Login,
    /// At which commit.
    pub commit: Commit,
    /// The label that it had then.
    pub label: Label,
    /// Whether it has changed since.
    pub edited: bool,
    /// How, as the hunks of a unified diff, if it is text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
}

pub(crate) struct Looks<'a> {
    pub(crate) evidence: &'a Evidence<'a>,
    pub(crate) policy: &'a Policy,
    pub(crate) placer: &'a Placer<'a>,
    pub(crate) signoffs: &'a Signoffs<'a>,
}

impl Looks<'_> {
    /// Notes on `blocks`, which start with the changeset's, what each such review saw of them.
    pub(crate) fn note_on(&self, blocks: &mut [BlockReport]) -> Vec<LastSeen> {
        let latest = reviews::latest(self.evidence.reviews);
        let looks =
            latest.filter(|review| !self.policy.rules.forgets_last_seen && self.is_look(review));
        looks.filter_map(|review| self.note_one(review, blocks)).collect()
    }

    /// It covers nothing, so an association may stand in for a permission that nobody looked up.
    fn is_look(&self, review: &Review) -> bool {
        let (said, people) = (&review.said, &self.evidence.people);
        let who = said.author();
        let seems_to_count = people.permission(who) == Permission::Unknown
            && said.association().is_insider()
            && !said.is_by_bot();
        let counts = people.objection_to_verdict(self.policy, who, &Role::default()).is_none();
        let mut later =
            self.signoffs.all.iter().rev().take_while(|it| it.when > signoff::when(said));
        review.state != ReviewState::Approved
            && !people.is_author(who)
            && (counts || seems_to_count)
            && !later.any(|signoff| signoff.reviewer.is_same_person(who))
    }

    fn note_one(&self, review: &Review, blocks: &mut [BlockReport]) -> Option<LastSeen> {
        let (reviewer, past) = (review.said.author(), self.evidence.past);
        let saw = signoff::changes_reviewed(review, self.evidence).ok()?;
        let saw = Renewer::new(self.evidence).approval(&saw);
        let (commit, mut placed, mut dropped) = (saw.commit(), HashMap::new(), 0);
        for (then, pin) in saw.pins() {
            let placement = self.placer.by_pin(then, pin, Judgement::Ok);
            match placement.change {
                Some(change) => _ = placed.insert(change, (then, placement.standing().stands())),
                None => {
                    dropped += usize::from(!past.is_some_and(|past| past.is_in_base(pin, then)))
                }
            }
        }
        let (mut edited, requests_changes) = (0, review.state == ReviewState::ChangesRequested);
        for (index, (change, block)) in
            self.evidence.changeset.changes().iter().zip(blocks).enumerate()
        {
            let untouched = (change.renamed_from().unwrap_or(change.label()), false);
            let (then, is_same) = placed.get(&index).copied().unwrap_or(untouched);
            edited += usize::from(!is_same);
            if requests_changes || block.is_uncovered() {
                block.seen.push(Seen {
                    reviewer: reviewer.clone(),
                    commit: commit.clone(),
                    label: then.clone(),
                    edited: !is_same,
                    since: past
                        .filter(|_| !is_same)
                        .and_then(|past| past.diff(commit, then, change)),
                });
            }
        }
        Some(LastSeen {
            reviewer: reviewer.clone(),
            url: review.said.url().to_owned(),
            commit: commit.clone(),
            requests_changes,
            edited,
            dropped,
        })
    }
}
