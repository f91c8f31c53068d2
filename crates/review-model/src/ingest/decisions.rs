//! Applying decisions, each once and in the order in which they were made.

use std::collections::HashMap;

use super::Run;
use crate::decision::Refusal;
use crate::tag::DecisionTag;
use crate::{
    Comment, CommentId, Conversation, Decision, HistoryEntry, Kind, Move, OtherKeys, Review,
    ReviewComment, ReviewCommentId, Ruling, Status,
};

impl Run<'_> {
    pub(super) fn apply_decisions(&mut self, mut tags: Vec<(&Comment, DecisionTag)>) {
        tags.sort_by_key(|(comment, _)| order(comment));
        let positions: HashMap<ReviewCommentId, usize> =
            self.records.comments.iter().map(ReviewComment::id).zip(0..).collect();
        // A record in the branch says which tags it came after.
        let mut proposals = self.proposals_by_last_tag(&tags);
        self.apply_proposals(proposals.remove(&None), &positions);
        let mut refusals = Vec::new();
        for (comment, tag) in &tags {
            for id in tag.ids() {
                let result = match positions.get(id) {
                    Some(&position) => self.apply_once(position, comment, tag),
                    None => Err(format!("{} has no review comment with that id", self.pull)),
                };
                refusals.extend(result.err().map(|why| (comment, tag.action(), id, why)));
            }
            self.apply_proposals(proposals.remove(&Some(comment.id())), &positions);
        }
        for (comment, action, id, why) in refusals {
            let record = positions.get(id).map(|&position| &self.records.comments[position]);
            let is_moot = |record| is_moot(record, action, comment, self.conversation);
            if !(self.authority.goes_by_intent() && record.is_some_and(is_moot)) {
                self.report(comment, format!("{id} was not {action}: {why}"));
            }
        }
    }

    /// Approvals are read live, so what they resolved is worked out anew: one may have been dismissed since.
    pub(super) fn take_back_approved(&mut self, reviews: &[Review]) {
        for Review { said, .. } in reviews {
            let is_its_move =
                |it: &HistoryEntry| it.comment_id.is_none() && it.at() == said.created_at();
            let resolved =
                self.records.comments.iter_mut().filter(|it| it.reference() == Some(said.url()));
            resolved.for_each(|record| record.rewind(is_its_move));
        }
    }

    /// A defect that one of `decisions` reopens after the approval has been raised anew, and stays open.
    pub(super) fn resolve_approved(
        &mut self,
        reviews: &[Review],
        decisions: &[(&Comment, DecisionTag)],
    ) {
        for Review { said, .. } in reviews.iter().filter(|review| review.is_personal_approval()) {
            let is_settled = |record: &&mut ReviewComment| {
                let reopens = |(by, tag): &&(&Comment, DecisionTag)| {
                    let ruling =
                        || self.authority.rule(by.author(), by.association(), tag.action(), record);
                    tag.action() == Move::SendBack
                        && tag.ids().contains(&record.id())
                        && ruling() == Ruling::Allowed
                };
                let asked =
                    decisions.iter().filter(reopens).map(|(comment, _)| comment.created_at());
                let reopened = record.history().iter().filter(|entry| entry.to() == Status::Open);
                let raised = asked
                    .chain(reopened.map(HistoryEntry::at))
                    .max()
                    .unwrap_or(record.created_at());
                record.kind() == Kind::Defect
                    && record.reviewer().is_same_person(said.author())
                    && said.created_at().is_after(raised)
            };
            let by_approval =
                |action| Decision::new(action, said.author().clone(), said.created_at().clone());
            for record in self.records.comments.iter_mut().filter(is_settled) {
                // The table refuses whichever move the defect is already past.
                _ = record.decide(by_approval(Move::Address));
                let resolve = by_approval(Move::Resolve).with_reason("approved the pull request");
                _ = record.decide(resolve.with_reference(said.url()));
            }
        }
    }

    /// A refusal is remembered: tried again on a later status, the tag would do what nobody decided.
    fn apply_once(
        &mut self,
        position: usize,
        comment: &Comment,
        tag: &DecisionTag,
    ) -> Result<(), String> {
        let record = &mut self.records.comments[position];
        if record.decisions().contains(&comment.id()) {
            return Ok(());
        }
        if let Some(error) = record.refusal_of(comment.id(), tag.action()) {
            return Err(error.to_owned());
        }
        let takes_two_moves = self.authority.goes_by_intent()
            && (record.status(), tag.action()) == (Status::Open, Move::Resolve);
        let implied = takes_two_moves.then(|| Decision::implied_by(comment));
        let moves: Vec<Decision> =
            implied.into_iter().chain([Decision::tagged(tag, comment)]).collect();
        let rule = |decision: &Decision| {
            self.authority.rule(comment.author(), comment.association(), decision.action, record)
        };
        let permitted = match moves.iter().rev().map(rule).find(|ruling| *ruling != Ruling::Allowed)
        {
            None | Some(Ruling::Allowed) => Ok(()),
            Some(Ruling::Refused(why)) => Err(why),
            Some(Ruling::Undecided(why)) => return Err(why),
        };
        permitted
            .and_then(|()| check_order(record, comment, self.conversation))
            .and_then(|()| {
                let made = moves.into_iter().try_for_each(|decision| record.decide(decision));
                made.map_err(|error| error.to_string())
            })
            .inspect_err(|error| {
                let (comment_id, decision) = (comment.id(), tag.action());
                record.remember(Refusal {
                    comment_id,
                    decision,
                    error: error.clone(),
                    other: OtherKeys::new(),
                });
            })
    }
}

/// Catches the refusals of tools that do not remember them, and tags that were edited afterwards.
fn check_order(
    record: &ReviewComment,
    comment: &Comment,
    all: &Conversation,
) -> Result<(), String> {
    if is_overtaken(record, comment, all) {
        return Err(
            "a later decision has been applied already; post this one again if it still holds"
                .to_owned(),
        );
    }
    Ok(())
}

/// Whether a tag that is later than `comment` has moved `record`.
fn is_overtaken(record: &ReviewComment, comment: &Comment, all: &Conversation) -> bool {
    record.decisions().last().is_some_and(|&applied| match all.get(applied) {
        Some(applied) => order(applied) > order(comment),
        None => applied > comment.id(),
    })
}

/// Whether nothing is left of a refused `action`: the record is where it was to go, or is past that.
fn is_moot(record: &ReviewComment, action: Move, comment: &Comment, all: &Conversation) -> bool {
    let is_past = action == Move::Address || is_overtaken(record, comment, all);
    let was_moved = !record.history().is_empty() || !record.decisions().is_empty();
    (was_moved && record.status() == action.transition().to)
        || (record.status().is_final() && is_past)
}

fn order(comment: &Comment) -> (Option<i128>, CommentId) {
    (comment.created_at().moment(), comment.id())
}
