//! What became of each thread.

use review_flow::to_commit;
use review_git::ObjectId;
use review_triage::Disposition;

use super::checkout::Checkout;
use super::choice::Work;
use super::round::Item;
use super::{FixOutcome, FixedThread};
use crate::fixes::History;
use crate::{Judged, JudgedBy, RespondError};

/// Why there is no commit.
pub(super) struct Setback(pub(super) FixOutcome, pub(super) String);

/// What ends the making of one commit. A setback ends only that; an error ends the run.
pub(super) enum Stop {
    Setback(Setback),
    Error(RespondError),
}

impl<Cause: Into<RespondError>> From<Cause> for Stop {
    fn from(error: Cause) -> Self {
        Self::Error(error.into())
    }
}

impl FixOutcome {
    pub(super) fn because(self, why: impl ToString) -> Stop {
        Stop::Setback(Setback(self, why.to_string()))
    }
}

/// Chosen work, and the commit that it came to.
pub(super) type Attempt<'a> = (Work<'a>, Result<ObjectId, Setback>);

/// How each of `items` stands after the `attempts`.
pub(super) fn of(
    items: &[Item],
    attempts: &[Attempt<'_>],
    checkout: &Checkout,
) -> Vec<FixedThread> {
    let is_new = |fix| !checkout.repository().reaches(checkout.judged_at, fix);
    let outcome = |Item { judged, fix, .. }: &Item| {
        let attempt = attempts
            .iter()
            .rfind(|(work, _)| work.items.iter().any(|it| it.judged.spot.id == judged.spot.id));
        match (attempt.map(|(_, made)| made), *fix) {
            (Some(Ok(commit)), _) => with_commit(judged, FixOutcome::Fixed, *commit),
            (Some(Err(Setback(outcome, why))), _) => {
                FixedThread::new(judged, *outcome, Some(why.clone()))
            }
            // An earlier run's fix still counts as new until it is pushed.
            (None, Some(fix)) if is_new(fix) => with_commit(judged, FixOutcome::Fixed, fix),
            (None, Some(fix)) => with_commit(judged, FixOutcome::FixedBefore, fix),
            (None, None) => unchosen(judged),
        }
    };
    items.iter().map(outcome).collect()
}

/// A repair, or a later fix, can take a fix back.
pub(super) fn strike_undone(findings: &mut [FixedThread], history: &History) {
    for handled in findings {
        if let Some(commit) = handled
            .commit
            .take_if(|it| history.find(it.as_str()).is_none_or(|id| !history.stands(id)))
        {
            (handled.outcome, handled.reason) = (
                FixOutcome::LeftForPerson,
                Some(format!("a later commit took its fix, {}, back", commit.short())),
            );
        }
    }
}

fn with_commit(judged: &Judged, outcome: FixOutcome, commit: ObjectId) -> FixedThread {
    FixedThread { commit: Some(to_commit(commit)), ..FixedThread::new(judged, outcome, None) }
}

fn unchosen(judged @ Judged { disposition, reason, .. }: &Judged) -> FixedThread {
    let why = match (disposition, reason) {
        (Disposition::Fix, _) => "it was not picked".to_owned(),
        (Disposition::Remove, _) => {
            "a removal needs confirming: pick it, or name its threads with `--threads`".to_owned()
        }
        (_, Some(reason)) => format!("{disposition}: {reason}"),
        (_, None) => format!("{disposition}: {}", judged.explanation),
    };
    let is_unjudged = judged.judged_by == JudgedBy::Failure;
    let outcome = if is_unjudged { FixOutcome::LeftForPerson } else { FixOutcome::NotChosen };
    FixedThread::new(judged, outcome, Some(why))
}
