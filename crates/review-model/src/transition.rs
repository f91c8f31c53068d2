//! The status machine of a review comment, as a table.

use crate::id::{alternatives, excerpt};

words! {
    /// Where a review comment stands.
    #[non_exhaustive]
    pub Status, "a status", {
        /// Nobody has answered it.
        Open = "open",
        /// The editor has answered it; that is not confirmed yet.
        Addressed = "addressed",
        /// The answer stood. Final.
        Resolved = "resolved",
        /// A third party ruled on it. Final.
        Adjudicated = "adjudicated",
        /// It was taken back. Final.
        Withdrawn = "withdrawn",
    }
}

words! {
    /// A way to change a status, named by the word that a `decision:` line uses.
    #[non_exhaustive]
    pub Move, "a decision", {
        /// Answer an open comment.
        Address = "addressed",
        /// Reject the answer.
        SendBack = "reopened",
        /// Accept the answer.
        Resolve = "resolved",
        /// Rule on a disagreement.
        Adjudicate = "adjudicated",
        /// Take the comment back.
        Withdraw = "withdrawn",
    }
}

/// One row of [`TRANSITIONS`].
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transition {
    /// The move.
    pub action: Move,
    /// The statuses that it starts from.
    pub from: &'static [Status],
    /// The status that it leads to.
    pub to: Status,
    /// The BPMN process that makes it: today's name, then older ones.
    pub processes: &'static [&'static str],
    /// The task of that process.
    pub task: &'static str,
    /// Whether the move must say where its decision is recorded.
    pub needs_reference: bool,
}

pub(crate) const COMMITTEE: &[&str] =
    &["Process_ContentChangeReviewCommittee", "Process_ContentChangeReview"];
pub(crate) const INGEST_TASK: &str = "Task_IngestComments";

/// Every way in which a status can change. A review comment starts [`Status::Open`].
pub const TRANSITIONS: &[Transition] = &[
    Transition {
        action: Move::Address,
        from: &[Status::Open],
        to: Status::Addressed,
        processes: &["Process_Review"],
        task: "Task_EditorDecides",
        needs_reference: false,
    },
    Transition {
        action: Move::SendBack,
        from: &[Status::Addressed],
        to: Status::Open,
        processes: &["Process_Review"],
        task: "Task_EditorDecides",
        needs_reference: false,
    },
    Transition {
        action: Move::Resolve,
        from: &[Status::Addressed],
        to: Status::Resolved,
        processes: &["Process_Review"],
        task: "Task_EditorDecides",
        needs_reference: true,
    },
    Transition {
        action: Move::Adjudicate,
        from: &[Status::Open, Status::Addressed],
        to: Status::Adjudicated,
        processes: &["Process_CriterionAdjudication", "Process_Adjudication"],
        task: "A_RecordEntry",
        needs_reference: true,
    },
    Transition {
        action: Move::Withdraw,
        from: &[Status::Open, Status::Addressed],
        to: Status::Withdrawn,
        processes: COMMITTEE,
        task: "Task_WithdrawComment",
        needs_reference: false,
    },
];

/// Why the table refuses a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// No row leads from this status by this move.
    #[error("it is {from}, so it cannot be {action}: {}", what_next(*from))]
    NotInTable {
        /// The status that the comment has.
        from: Status,
        /// The move that was asked for.
        action: Move,
    },
    /// The move closes a comment, and does not say where that was decided.
    #[error("a comment cannot be {0} without a reference to the decision")]
    NeedsReference(Move),
    /// The move belongs to another task.
    #[error("`{named}` does not move a comment to {}: `{}#{}` does", row.to, row.processes[0], row.task)]
    WrongTask {
        /// The process and task that were named.
        named: String,
        /// The row that leads to the wanted status.
        row: &'static Transition,
    },
}

fn what_next(from: Status) -> String {
    let moves: Vec<Move> = from.moves().collect();
    if moves.is_empty() {
        "that status is final".to_owned()
    } else {
        format!("it can be {}", alternatives(&moves))
    }
}

impl Status {
    /// The moves that the table allows from here.
    pub fn moves(self) -> impl Iterator<Item = Move> {
        TRANSITIONS.iter().filter(move |row| row.from.contains(&self)).map(|row| row.action)
    }

    /// Whether no move leads on from here.
    pub fn is_final(self) -> bool {
        self.moves().next().is_none()
    }

    /// The row that leads here. Each status has exactly one.
    pub(crate) fn reached_by(self) -> &'static Transition {
        TRANSITIONS.iter().find(|row| row.to == self).expect("a row leads to every status")
    }
}

impl Move {
    /// This move's row of the table.
    pub fn transition(self) -> &'static Transition {
        TRANSITIONS.iter().find(|row| row.action == self).expect("every move has a row")
    }

    /// The move by which a BPMN task reaches the status `to`.
    ///
    /// # Errors
    ///
    /// If the table gives that move to another task.
    pub fn by_task(to: Status, process: &str, task: &str) -> Result<Self, MoveError> {
        let row = to.reached_by();
        if row.processes.contains(&process) && row.task == task {
            Ok(row.action)
        } else {
            Err(MoveError::WrongTask { named: excerpt(&format!("{process}#{task}")), row })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_moves_and_statuses_match_one_to_one() {
        let moves: Vec<_> = TRANSITIONS.iter().map(|row| row.action).collect();
        let mut reached: Vec<_> = TRANSITIONS.iter().map(|row| row.to).collect();
        reached.sort();
        assert_eq!(moves, Move::ALL);
        assert_eq!(reached, Status::ALL);
    }

    #[test]
    fn a_process_answers_to_its_older_name_too() {
        for process in ["Process_Adjudication", "Process_CriterionAdjudication"] {
            assert_eq!(
                Move::by_task(Status::Adjudicated, process, "A_RecordEntry"),
                Ok(Move::Adjudicate)
            );
        }
        for process in COMMITTEE {
            assert_eq!(
                Move::by_task(Status::Withdrawn, process, "Task_WithdrawComment"),
                Ok(Move::Withdraw)
            );
        }
    }

    #[test]
    fn the_wrong_task_is_told_the_right_one() {
        let error =
            Move::by_task(Status::Withdrawn, "Process_Review", "Task_EditorDecides").unwrap_err();
        assert!(
            error
                .to_string()
                .ends_with("`Process_ContentChangeReviewCommittee#Task_WithdrawComment` does")
        );
    }
}
