//! What became of each thread.

use review_flow::to_commit;
use review_git::ObjectId;
use review_triage::Disposition;

use super::checkout::Checkout;
use super::choice::Work;
use super::round::Item;
use super::{FixOutcome, FixedThread};
use crate::fixes::History;
use crate::{Judged, JudgedBy};

/// Why there is no commit.
pub(super) struct Setback(pub(super) FixOutcome, pub(super) String);

/// Chosen work, and the commit that it came to.
pub(super) type Attempt<'a> = (Work<'a>, Result<ObjectId, Setback>);

/// How each of `items` stands after the `attempts`.
pub(super) fn of(
    items: &[Item],
    attempts: &[Attempt<'_>],
    checkout: &Checkout,
) -> Vec<FixedThread> {
    let is_new = |fix| !checkout.repository().reaches(checkout.judged_at, fix);
    let mut findings: Vec<_> = items.iter().map(|item| unchosen(item, is_new)).collect();
    attempts.iter().for_each(|attempt| note(&mut findings, attempt));
    findings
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

/// How an item stands before anything is chosen. An earlier run's fix still counts as new until it is pushed.
fn unchosen(item: &Item, is_new: impl Fn(ObjectId) -> bool) -> FixedThread {
    let Judged { disposition, reason, judged_by, .. } = &item.judged;
    let why = match (disposition, reason) {
        (Disposition::Fix, _) => "it was not picked".to_owned(),
        (Disposition::Remove, _) => {
            "a removal needs confirming: pick it, or name its threads with `--threads`".to_owned()
        }
        (_, Some(reason)) => format!("{disposition}: {reason}"),
        (_, None) => format!("{disposition}: {}", item.judged.explanation),
    };
    let handled = FixedThread::not_chosen(&item.judged, why);
    match item.fix {
        Some(fix) => {
            let outcome = if is_new(fix) { FixOutcome::Fixed } else { FixOutcome::FixedBefore };
            FixedThread { outcome, commit: Some(to_commit(fix)), reason: None, ..handled }
        }
        None if *judged_by == JudgedBy::Failure => {
            FixedThread { outcome: FixOutcome::LeftForPerson, ..handled }
        }
        None => handled,
    }
}

fn note(findings: &mut [FixedThread], (work, made): &Attempt<'_>) {
    for handled in findings
        .iter_mut()
        .filter(|it| work.items.iter().any(|item| item.judged.spot.id == it.spot.id))
    {
        (handled.outcome, handled.commit, handled.reason) = match made {
            Ok(commit) => (FixOutcome::Fixed, Some(to_commit(*commit)), None),
            Err(Setback(outcome, why)) => (*outcome, None, Some(why.clone())),
        };
    }
}
