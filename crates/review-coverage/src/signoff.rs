//! Verdicts and approvals, in one shape.

use review_model::{
    Approval, Comment, CommentId, Commit, Hash, Judgement, Label, Login, Malformed, Pin, Review,
    ReviewState, Role, Target, Timestamp, Verdict, VerdictId,
};
use serde::Serialize;

use crate::holds::Discounted;
use crate::{Evidence, Policy};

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

/// One person's word on one block, page or input.
pub(crate) struct Signoff<'a> {
    /// An approval has none.
    pub(crate) id: Option<&'a VerdictId>,
    pub(crate) reviewer: &'a Login,
    pub(crate) judgement: Judgement,
    pub(crate) when: (&'a Timestamp, CommentId),
    pub(crate) url: &'a str,
    pub(crate) target: Target,
    pub(crate) label: Label,
    pub(crate) hash: Option<&'a Hash>,
    pub(crate) pin: Option<Pin>,
    pub(crate) counts: bool,
    pub(crate) is_deleted: bool,
}

/// Every sign-off, oldest first, and what was said that makes none.
#[derive(Default)]
pub(crate) struct Signoffs<'a> {
    pub(crate) all: Vec<Signoff<'a>>,
    pub(crate) discounted: Vec<Discounted>,
    pub(crate) unplaced: Vec<Malformed>,
    pub(crate) approvals: Vec<Approval>,
}

impl<'a> Signoffs<'a> {
    pub(crate) fn gather(evidence: &'a Evidence<'_>, policy: &Policy) -> Self {
        let mut signoffs = Self::default();
        for verdict in evidence.ledger.records().verdicts() {
            signoffs.add_verdict(verdict, evidence, policy);
        }
        for review in evidence.reviews.iter().filter(|review| review.state == ReviewState::Approved)
        {
            signoffs.add_approval(review, evidence, policy);
        }
        signoffs.all.sort_by_key(|signoff| signoff.when);
        signoffs.discounted.dedup();
        signoffs
    }

    fn add_verdict(&mut self, verdict: &'a Verdict, evidence: &Evidence<'_>, policy: &Policy) {
        let objection =
            evidence.people.objection_to_verdict(policy, verdict.reviewer(), verdict.role());
        self.all.push(Signoff {
            id: Some(verdict.id()),
            reviewer: verdict.reviewer(),
            judgement: verdict.judgement(),
            when: (verdict.created_at(), verdict.comment_id()),
            url: verdict.url(),
            target: verdict.target(),
            label: verdict.label().clone(),
            hash: Some(verdict.block_hash()),
            pin: verdict.pin().cloned(),
            counts: objection.is_none(),
            is_deleted: evidence
                .conversation
                .is_some_and(|conversation| conversation.get(verdict.comment_id()).is_none()),
        });
        self.discounted.extend(
            objection.map(|why| Discounted::new("verdict", verdict.reviewer(), verdict.url(), why)),
        );
    }

    fn add_approval(&mut self, review: &'a Review, evidence: &Evidence<'_>, policy: &Policy) {
        let said: &Comment = &review.said;
        if review.is_by_model() {
            let why = "a model wrote it, so it does not say that anyone read the change".to_owned();
            return self.discounted.push(Discounted::new(
                "approval",
                said.author(),
                said.url(),
                why,
            ));
        }
        let approval = approval_of(review, evidence);
        self.approvals.extend(approval.clone());
        let turned_off = (!policy.gate.approvals)
            .then(|| "`approvals = true` under `[gate]` would count it".to_owned());
        if let Some(why) = evidence
            .people
            .objection_to_verdict(policy, said.author(), &Role::default())
            .or(turned_off)
        {
            return self.discounted.push(Discounted::new(
                "approval",
                said.author(),
                said.url(),
                why,
            ));
        }
        let approve = |(label, pin): (&Label, &Pin)| Signoff {
            id: None,
            reviewer: said.author(),
            judgement: Judgement::Ok,
            when: (said.created_at(), said.id()),
            url: said.url(),
            target: Target::Block,
            label: label.clone(),
            hash: None,
            pin: Some(pin.clone()),
            counts: true,
            is_deleted: false,
        };
        match approval {
            Ok(approval) => self.all.extend(approval.pins().map(approve)),
            Err(why) => {
                let error = format!(
                    "{}'s approval does not count, since {why}: read the head, and approve again",
                    said.author()
                );
                self.unplaced.push(Malformed::at(said.id(), said.url(), error));
            }
        }
    }
}

/// The review as it was first seen: stored, or else at the commit that it names now.
fn approval_of(review: &Review, evidence: &Evidence<'_>) -> Result<Approval, String> {
    let said = &review.said;
    if let Some(stored) = evidence.approvals.iter().find(|stored| stored.review_id() == said.id()) {
        return Ok(stored.clone());
    }
    let (head, at) = (evidence.ledger.commit(), review.commit.as_ref().and_then(Commit::as_prefix));
    let commit = match evidence.past {
        Some(past) => past.commit_read(said, at.as_ref(), head)?,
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
