//! Verdicts and approvals, in one shape.

use std::collections::{HashMap, HashSet};

use review_model::{
    Approval, Comment, CommentId, Hash, Judgement, Label, Login, Malformed, Pin, Review, Role,
    Target, Timestamp, Verdict, VerdictId,
};
use serde::Serialize;

use crate::holds::Discounted;
use crate::people::Rights;
use crate::placing::Placement;
use crate::policy::Roster;
use crate::renewing::Renewer;
use crate::{Evidence, Policy, reviews, tally};

/// How a verdict bears on a block as it is now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Standing {
    /// It is on this very change.
    Current,
    /// The base has moved, and replaying the change that was read gives this one.
    Carried,
    /// It is on an earlier version.
    Earlier,
    /// Its comment was deleted.
    Deleted,
}

impl Standing {
    /// Whether the verdict still stands.
    pub fn stands(self) -> bool {
        matches!(self, Self::Current | Self::Carried)
    }
}

/// Puts what was said in order. The sign-offs of one comment or review share it.
pub(crate) type When = (Option<i128>, CommentId);

/// One person's word on one block, page or input.
#[derive(Clone)]
pub(crate) struct Signoff<'a> {
    /// An approval has none.
    pub(crate) id: Option<&'a VerdictId>,
    pub(crate) reviewer: &'a Login,
    pub(crate) judgement: Judgement,
    pub(crate) reason: Option<&'a str>,
    pub(crate) at: &'a Timestamp,
    pub(crate) when: When,
    pub(crate) url: &'a str,
    pub(crate) target: Target,
    pub(crate) label: Label,
    pub(crate) hash: Option<&'a Hash>,
    pub(crate) pin: Option<Pin>,
    pub(crate) counts: bool,
    /// Whether it is the author's, and would count if it were not.
    pub(crate) seconds: bool,
    pub(crate) is_deleted: bool,
}

impl<'a> Signoff<'a> {
    /// What the approving review `said` says of one block.
    pub(crate) fn approving(said: &'a Comment, label: Label, pin: Pin) -> Self {
        Self {
            id: None,
            reviewer: said.author(),
            judgement: Judgement::Ok,
            reason: None,
            at: said.created_at(),
            when: when(said),
            url: said.url(),
            target: Target::Block,
            label,
            hash: None,
            pin: Some(pin),
            counts: true,
            seconds: false,
            is_deleted: false,
        }
    }
}

pub(crate) fn when(said: &Comment) -> When {
    (said.created_at().moment(), said.id())
}

/// Every sign-off, oldest first, and what was said that makes none.
#[derive(Default)]
pub(crate) struct Signoffs<'a> {
    pub(crate) all: Vec<Signoff<'a>>,
    /// The approving reviews that count, each with what it is on.
    pub(crate) approving: Vec<(&'a Comment, Approval)>,
    pub(crate) discounted: Vec<Discounted>,
    pub(crate) unplaced: Vec<Malformed>,
    /// For the record, also those that do not count.
    pub(crate) approvals: Vec<Approval>,
}

impl<'a> Signoffs<'a> {
    pub(crate) fn gather(evidence: &'a Evidence<'_>, policy: &Policy) -> Self {
        let (mut signoffs, renewer) = (Self::default(), Renewer::new(evidence));
        for verdict in evidence.ledger.records().verdicts() {
            signoffs.add_verdict(verdict, evidence, policy, &renewer);
        }
        for review in reviews::standing_approvals(evidence.reviews) {
            signoffs.add_approval(review, evidence, policy, &renewer);
        }
        signoffs.discounted.extend(evidence.reviews.iter().filter_map(Discounted::on_push));
        signoffs.all.sort_by_key(|signoff| signoff.when);
        signoffs.discounted.dedup();
        signoffs.spell_each_reviewer_one_way();
        signoffs
    }

    fn add_verdict(
        &mut self,
        verdict: &'a Verdict,
        evidence: &Evidence<'_>,
        policy: &Policy,
        renewer: &Renewer<'_>,
    ) {
        let objection =
            evidence.people.objection_to_verdict(policy, verdict.reviewer(), verdict.role());
        let signoff = Signoff {
            id: Some(verdict.id()),
            reviewer: verdict.reviewer(),
            judgement: verdict.judgement(),
            reason: verdict.reason(),
            at: verdict.created_at(),
            when: (verdict.created_at().moment(), verdict.comment_id()),
            url: verdict.url(),
            target: verdict.target(),
            label: verdict.label().clone(),
            hash: Some(verdict.block_hash()),
            pin: verdict.pin().cloned(),
            counts: objection.is_none(),
            seconds: may_second(verdict.reviewer(), verdict.role(), evidence, policy),
            is_deleted: evidence
                .conversation
                .is_some_and(|conversation| conversation.get(verdict.comment_id()).is_none()),
        };
        match verdict.pin().map(|pin| renewer.pins(verdict.label(), pin, verdict.judgement())) {
            Some(pins) => self.all.extend(pins.into_iter().map(|(label, pin)| Signoff {
                label,
                pin: Some(pin),
                ..signoff.clone()
            })),
            None => self.all.push(signoff),
        }
        self.discounted.extend(
            objection.map(|why| Discounted::new("verdict", verdict.reviewer(), verdict.url(), why)),
        );
    }

    fn add_approval(
        &mut self,
        review: &'a Review,
        evidence: &Evidence<'_>,
        policy: &Policy,
        renewer: &Renewer<'_>,
    ) {
        let said: &Comment = &review.said;
        let discount = |why| Discounted::new("approval", said.author(), said.url(), why);
        if review.is_by_model() {
            let why = "a model wrote it, so it does not say that anyone read the change".to_owned();
            return self.discounted.push(discount(why));
        }
        let approval = changes_reviewed(review, evidence);
        self.approvals.extend(approval.clone());
        let approval = approval.map(|it| renewer.approval(&it));
        let is_on = policy.gate.approvals || review.is_in_words;
        let turned_off =
            (!is_on).then(|| "`approvals = true` under `[gate]` would count it".to_owned());
        let objection =
            evidence.people.objection_to_verdict(policy, said.author(), &Role::default());
        let approve =
            |(label, pin): (&Label, &Pin)| Signoff::approving(said, label.clone(), pin.clone());
        match (objection.or(turned_off), approval) {
            (Some(why), approval) => {
                self.discounted.push(discount(why));
                let seconds = may_second(said.author(), &Role::default(), evidence, policy);
                let pins = approval.iter().filter(|_| seconds && is_on);
                let second = |pin| Signoff { counts: false, seconds, ..approve(pin) };
                self.all.extend(pins.flat_map(Approval::pins).map(second));
            }
            (None, Ok(approval)) => {
                self.all.extend(approval.pins().map(approve));
                self.approving.push((said, approval));
            }
            (None, Err(why)) => {
                let error = format!(
                    "{}'s approval does not count, since {why}: read the head, and approve again",
                    said.author()
                );
                self.unplaced.push(Malformed::at(said.id(), said.url(), error));
            }
        }
    }

    /// Discounts what is said outside the paths of a limited role. Each is at one of `placements`.
    pub(crate) fn keep_to_paths(
        &mut self,
        placements: &[Placement],
        evidence: &Evidence<'_>,
        rights: Rights<'_>,
    ) {
        if !rights.policy.roles.values().any(Roster::is_limited) {
            return;
        }
        let mut reported = HashSet::new();
        for (signoff, at) in self.all.iter_mut().zip(placements).filter(|(it, _)| it.counts) {
            let files = match at.change {
                Some(change) => tally::files_of(&evidence.changeset.changes()[change]),
                None => vec![signoff.pin.as_ref().and_then(Pin::file).unwrap_or_default()],
            };
            let holds_in_doubt = files == [""] && signoff.judgement == Judgement::Changes;
            let (by, url) = (signoff.reviewer, signoff.url);
            signoff.counts = holds_in_doubt || files.iter().any(|file| rights.counts_in(by, file));
            if !signoff.counts && reported.insert(url) {
                let what = if signoff.id.is_some() { "verdict" } else { "approval" };
                self.discounted.push(Discounted::new(what, by, url, rights.objection_to_place(by)));
            }
        }
    }

    /// Logins ignore case. The latest spelling stands for the person.
    fn spell_each_reviewer_one_way(&mut self) {
        let mut spellings: HashMap<Login, &Login> = HashMap::new();
        for signoff in self.all.iter_mut().rev() {
            let person = signoff.reviewer.folded();
            signoff.reviewer = spellings.entry(person).or_insert(signoff.reviewer);
        }
    }
}

fn may_second(login: &Login, role: &Role, evidence: &Evidence<'_>, policy: &Policy) -> bool {
    let rights = Rights { policy, people: &evidence.people };
    policy.gate.two_people
        && rights.is_barred_author(login)
        && rights.objection_to_person(login, role).is_none()
}

/// What a review was on when it was first seen: as stored, or else at the commit that its author read.
pub(crate) fn changes_reviewed(
    review: &Review,
    evidence: &Evidence<'_>,
) -> Result<Approval, String> {
    let said = &review.said;
    if let Some(stored) = evidence.approvals.iter().find(|stored| stored.review_id() == said.id()) {
        return Ok(stored.clone());
    }
    let head = evidence.ledger.commit();
    let commit = match evidence.past {
        Some(past) => past.commit_reviewed(review, head)?,
        None => review.commit.clone(),
    };
    let commit = commit.unwrap_or_else(|| head.clone());
    let retargeted = evidence.past.map_or(Ok(None), |past| past.before_retargeting(said, &commit));
    let earlier = match retargeted? {
        None if commit != *head => {
            Some(evidence.past.ok_or("its commit is not the head")?.snapshot(&commit)?)
        }
        then => then,
    };
    let changeset =
        earlier.as_ref().map_or(Some(evidence.changeset), |earlier| earlier.changeset());
    let changeset = changeset.ok_or("the changes at its commit are not known")?;
    Ok(Approval::new(evidence.ledger.pull(), said, commit, changeset))
}
