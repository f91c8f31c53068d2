//! Applying decisions, each once and in the order in which they were made.

use std::collections::HashMap;

use super::Run;
use crate::decision::Refusal;
use crate::tag::DecisionTag;
use crate::{Comment, Conversation, Decision, OtherKeys, ReviewComment, ReviewCommentId, Ruling};

impl Run<'_> {
    pub(super) fn apply_decisions(&mut self, mut tags: Vec<(&Comment, DecisionTag)>) {
        tags.sort_by_key(|(comment, _)| (comment.created_at(), comment.id()));
        let positions: HashMap<ReviewCommentId, usize> =
            self.records.comments.iter().map(ReviewComment::id).zip(0..).collect();
        // A record in the branch says which tags it came after.
        let mut proposals = self.proposals_by_last_tag(&tags);
        self.apply_proposals(proposals.remove(&None), &positions);
        for (comment, tag) in &tags {
            for id in tag.ids() {
                let result = match positions.get(id) {
                    Some(&position) => self.apply_once(position, comment, tag),
                    None => Err(format!("{} has no review comment with that id", self.pull)),
                };
                if let Err(why) = result {
                    self.report(comment, format!("{id} was not {}: {why}", tag.action()));
                }
            }
            self.apply_proposals(proposals.remove(&Some(comment.id())), &positions);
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
        let permitted = match self.authority.rule(
            comment.author(),
            comment.association(),
            tag.action(),
            record,
        ) {
            Ruling::Allowed => Ok(()),
            Ruling::Refused(why) => Err(why),
            Ruling::Undecided(why) => return Err(why),
        };
        permitted
            .and_then(|()| check_order(record, comment, self.conversation))
            .and_then(|()| {
                record.decide(Decision::tagged(tag, comment)).map_err(|error| error.to_string())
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
    let is_later = |&applied| match all.get(applied) {
        Some(applied) => {
            (applied.created_at(), applied.id()) > (comment.created_at(), comment.id())
        }
        None => applied > comment.id(),
    };
    if record.decisions().last().is_some_and(is_later) {
        return Err(
            "a later decision has been applied already; post this one again if it still holds"
                .to_owned(),
        );
    }
    Ok(())
}
