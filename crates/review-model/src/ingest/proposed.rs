//! Records that arrive through the pull request's own branch, where its author can write anything.
//!
//! A status there is a decision by the author. Nothing else in them can open the gate.

use std::collections::{HashMap, HashSet};

use super::{Run, Warning};
use crate::tag::DecisionTag;
use crate::{
    Association, Comment, CommentId, Decision, Judgement, Login, Malformed, Move, Records,
    ReviewComment, ReviewCommentId, Ruling, Status, Timestamp, Verdict,
};

pub(super) struct Proposed {
    pub(super) records: Records,
    pub(super) author: Login,
    pub(super) now: Timestamp,
}

impl Run<'_> {
    /// Keeps what can only hold the gate: an open comment that was deleted, and the knowledge that
    /// a verdict, whose commit nothing else tells, was given on other text.
    pub(super) fn keep_proposed_holds(&mut self) {
        let Some(proposed) = &self.proposed else { return };
        let raised = self.records.raised_by();
        let deleted = proposed.records.comments.iter().filter(|record| {
            !record.status().is_final() && !raised.contains(&record.id().comment())
        });
        self.records.comments.extend(deleted.cloned());

        let claimed: HashMap<_, &Verdict> =
            proposed.records.verdicts.iter().map(|verdict| (verdict.id(), verdict)).collect();
        for verdict in &mut self.records.verdicts {
            let is_guess = verdict.pin().is_some_and(|pin| pin.is_assumed())
                && verdict.judgement() != Judgement::Changes;
            if let Some(earlier) = claimed
                .get(verdict.id())
                .filter(|earlier| is_guess && earlier.block_hash() != verdict.block_hash())
            {
                verdict.backdate(earlier.block_hash().clone());
            }
        }
        let tagged: HashSet<CommentId> =
            self.records.verdicts.iter().map(Verdict::comment_id).collect();
        for verdict in proposed
            .records
            .verdicts
            .iter()
            .filter(|verdict| !tagged.contains(&verdict.comment_id()))
        {
            let message = format!(
                "{} is in the pull request's own branch but not in its conversation, so it does not count",
                verdict.id()
            );
            self.warnings.push(Warning {
                comment_id: verdict.comment_id(),
                url: verdict.url().to_owned(),
                message,
            });
        }
    }

    /// The proposed statuses, by the last of `tags` that each record had applied.
    pub(super) fn proposals_by_last_tag(
        &self,
        tags: &[(&Comment, DecisionTag)],
    ) -> HashMap<Option<CommentId>, Vec<ReviewComment>> {
        let present: HashSet<CommentId> = tags.iter().map(|(comment, _)| comment.id()).collect();
        let mut proposals: HashMap<_, Vec<_>> = HashMap::new();
        for record in self.proposed.iter().flat_map(|proposed| &proposed.records.comments) {
            proposals
                .entry(record.decisions().iter().rfind(|id| present.contains(id)).copied())
                .or_default()
                .push(record.clone());
        }
        proposals
    }

    pub(super) fn apply_proposals(
        &mut self,
        proposals: Option<Vec<ReviewComment>>,
        positions: &HashMap<ReviewCommentId, usize>,
    ) {
        for proposal in proposals.into_iter().flatten() {
            let Some(&position) = positions.get(&proposal.id()) else { continue };
            if let Err(why) = self.apply_proposal(position, &proposal) {
                let record = &self.records.comments[position];
                let error = format!(
                    "{} is {} in the pull request's own branch, which is its author's decision: {why}",
                    record.id(),
                    proposal.status()
                );
                self.malformed.push(Malformed::at(record.id().comment(), record.url(), error));
            }
        }
    }

    fn apply_proposal(&mut self, position: usize, proposal: &ReviewComment) -> Result<(), String> {
        let (Some(Proposed { author, now, .. }), record) =
            (&self.proposed, &mut self.records.comments[position])
        else {
            return Ok(());
        };
        // A stored record may have gone on from where the branch's copy stopped.
        let is_overtaken = !proposal.status().is_final()
            && record.decisions().last() > proposal.decisions().last();
        let moves = match (record.status(), proposal.status()) {
            _ if is_overtaken => vec![],
            (from, to) if from == to || from.is_final() => vec![],
            (Status::Open, Status::Resolved) => vec![Move::Address, Move::Resolve],
            (_, to) => vec![to.reached_by().action],
        };
        for action in moves {
            match self.authority.rule(author, Association::Unknown, action, record) {
                Ruling::Allowed => {}
                Ruling::Refused(why) | Ruling::Undecided(why) => return Err(why),
            }
            let said =
                proposal.history().iter().rfind(|entry| entry.to() == action.transition().to);
            let decision =
                Decision::new(action, author.clone(), said.map_or(now, |said| said.at()).clone())
                    .with_reason(said.and_then(|said| said.reason()).unwrap_or_default())
                    .with_outcome(said.and_then(|said| said.outcome()))
                    .with_reference(
                        proposal
                            .reference()
                            .filter(|_| action.transition().needs_reference)
                            .unwrap_or_default(),
                    );
            record.decide(decision).map_err(|error| error.to_string())?;
        }
        Ok(())
    }
}
