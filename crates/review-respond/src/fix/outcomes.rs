//! What became of each thread.

use review_flow::to_commit;
use review_git::{GitError, ObjectId};
use review_triage::Disposition;

use super::choice::Work;
use super::round::{Item, Round};
use super::{FixOutcome, FixedThread};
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

/// The commit that settles some work.
#[derive(Clone, Copy)]
pub(super) enum Settled {
    Made(ObjectId),
    /// It was there, and the agent pointed to it.
    Found(ObjectId),
}

/// Chosen work, and what it came to.
pub(super) type Attempt<'a> = (Work<'a>, Result<Settled, Setback>);

/// The id of each thread whose fix was there already, with that commit.
pub(super) fn found_done(attempts: Vec<Attempt<'_>>) -> Vec<(String, ObjectId)> {
    let mut found = Vec::new();
    for (work, settled) in attempts {
        if let Ok(Settled::Found(commit)) = settled {
            found.extend(work.items.iter().map(|item| (item.judged.spot.id.clone(), commit)));
        }
    }
    found
}

/// How each thread stands after the `attempts`, and after the repairs, which can take a fix back.
pub(super) fn of(round: &Round, attempts: &[Attempt<'_>]) -> Result<Vec<FixedThread>, GitError> {
    let (checkout, history) = (&round.checkout, round.checkout.history()?);
    let outcome = |Item { judged, fix, .. }: &Item| {
        let made = attempts.iter().rfind(|(work, _)| work.is_for(judged)).map(|(_, made)| made);
        let (outcome, commit) = match (made, *fix) {
            (None, None) => return unchosen(judged),
            (Some(Err(Setback(outcome, why))), _) => {
                return FixedThread::new(judged, *outcome, Some(why.clone()));
            }
            (Some(&Ok(Settled::Made(fix) | Settled::Found(fix))), _) | (None, Some(fix)) => {
                // An earlier run's fix still counts as new until it is pushed.
                let is_pushed = checkout.repository().reaches(checkout.judged_at, fix);
                (if is_pushed { FixOutcome::FixedBefore } else { FixOutcome::Fixed }, fix)
            }
        };
        if !history.stands(commit) {
            let why = format!("a later commit took its fix, {}, back", to_commit(commit).short());
            return FixedThread::new(judged, FixOutcome::LeftForPerson, Some(why));
        }
        FixedThread { commit: Some(to_commit(commit)), ..FixedThread::new(judged, outcome, None) }
    };
    Ok(round.items.iter().map(outcome).collect())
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
