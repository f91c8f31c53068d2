//! Decisions, checked against the table and the policy.

use review_model::tag::{DecisionTag, Tag};
use review_model::{
    Association, Authority, HistoryEntry, Move, MoveError, Outcome, ReviewComment, ReviewCommentId,
    Ruling, Status,
};

use super::Check;
use crate::{FlowError, Warnings};

impl Check<'_> {
    /// An open comment is resolved in two steps. One that has the wanted status already is left out.
    pub(super) fn decisions(
        &self,
        ids: &[ReviewCommentId],
        action: Move,
        outcome: Option<Outcome>,
        reason: &str,
        warnings: &mut Warnings,
    ) -> Result<Vec<Tag>, FlowError> {
        let (mut to_address, mut to_move) = (Vec::new(), Vec::new());
        for &id in ids {
            let unknown = || {
                FlowError::Refusal(format!(
                    "{} has no review comment {id}: `revpin status` lists their ids",
                    self.loaded.pull
                ))
            };
            let comment = self.report.records().comment(id).ok_or_else(unknown)?;
            let from = comment.status();
            if from == action.transition().to {
                let recorded = comment.history().iter().rev().find_map(HistoryEntry::outcome);
                if outcome.is_some_and(|outcome| Some(outcome) != recorded) {
                    let remedy = if from.moves().next().is_some() {
                        "give it with the comment's next move"
                    } else {
                        "that status is final"
                    };
                    return Err(FlowError::Refusal(format!(
                        "{id} is {from} already, so no other outcome is recorded: {remedy}"
                    )));
                }
                warnings.add(format!("{id} is {from} already"));
                continue;
            }
            if (from, action) == (Status::Open, Move::Resolve) {
                self.check_permission(comment, Move::Address)?;
                to_address.push(id);
            } else if !from.moves().any(|allowed| allowed == action) {
                return Err(FlowError::Refused {
                    id,
                    cause: MoveError::NotInTable { from, action },
                });
            }
            self.check_permission(comment, action)?;
            to_move.push(id);
        }
        let first = DecisionTag::new(to_address, Move::Address).ok();
        let last = DecisionTag::new(to_move, action)
            .ok()
            .map(|tag| tag.with_outcome(outcome).with_reason(reason));
        Ok(first.into_iter().chain(last).map(Tag::Decision).collect())
    }

    fn check_permission(&self, comment: &ReviewComment, action: Move) -> Result<(), FlowError> {
        let authority = self.loaded.people.authority(&self.loaded.policy);
        match self
            .viewer
            .map(|viewer| authority.rule(viewer, Association::Unknown, action, comment))
        {
            Some(Ruling::Refused(why)) => {
                Err(FlowError::Refusal(format!("{} cannot be {action}: {why}", comment.id())))
            }
            _ => Ok(()),
        }
    }
}
