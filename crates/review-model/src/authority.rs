//! Who may decide.

use crate::{Association, Login, Move, ReviewComment};

/// Whether someone may make a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ruling {
    /// They may.
    Allowed,
    /// They may not. The text says why, and who could.
    Refused(String),
    /// It cannot be told now, so a later run will judge the decision. The text says why.
    Undecided(String),
}

/// Says who may move a review comment. What moves there are stays with the table.
pub trait Authority {
    /// Whether `decider`, so associated with the repository, may make `action` on `comment`.
    fn rule(
        &self,
        decider: &Login,
        association: Association,
        action: Move,
        comment: &ReviewComment,
    ) -> Ruling;

    /// Whether decisions are judged by what they aim at. `resolved` on an open comment is then
    /// both moves, and a refusal is no longer reported once it is moot. The folio platform does neither.
    fn goes_by_intent(&self) -> bool {
        false
    }
}

/// The folio platform's rule: owners, members and collaborators decide, and a reviewer may withdraw.
pub(crate) struct ByAssociation;

impl Authority for ByAssociation {
    fn rule(
        &self,
        decider: &Login,
        association: Association,
        action: Move,
        comment: &ReviewComment,
    ) -> Ruling {
        let reviewer = comment.reviewer();
        if association.is_insider()
            || (action == Move::Withdraw && decider.is_same_person(reviewer))
        {
            return Ruling::Allowed;
        }
        let standing =
            if association == Association::Unknown { "is not known to be" } else { "is not" };
        let own = if reviewer.is_ghost() {
            String::new()
        } else {
            format!(", and {reviewer} may withdraw it")
        };
        Ruling::Refused(format!(
            "{decider} {standing} an owner, member or collaborator; one of them decides{own}"
        ))
    }
}
