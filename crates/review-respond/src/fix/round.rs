//! What a round works on, in one shape wherever the remarks came from.

use std::collections::HashSet;

use review_flow::Code;
use review_git::ObjectId;
use review_lanes::Rounds;
use review_model::{Login, PullNumber};
use review_triage::suggestion_in;

use super::checkout::Checkout;
use super::deferred::LocalRound;
use super::delivery::Recipient;
use super::suite::Suite;
use super::{FixJob, Fixed};
use crate::topic::Topic;
use crate::{Judged, RespondError, Triage};

/// What the first stage gathers. The later ones only read it.
pub(super) struct Round {
    pub(super) number: Option<PullNumber>,
    pub(super) base_branch: String,
    pub(super) checkout: Checkout,
    /// The change as it was judged.
    pub(super) code: Code,
    pub(super) triage: Triage,
    pub(super) items: Vec<Item>,
    /// Whose words no agent gets.
    pub(super) distrusted: HashSet<Login>,
    pub(super) suite: Suite,
    pub(super) files: Rounds,
}

/// Where a round's outcome goes, which is where its remarks came from.
pub(super) enum Destination<'a> {
    Pull(Box<Recipient<'a>>),
    Files(LocalRound),
}

/// A judged topic.
pub(super) struct Item {
    pub(super) topic: Topic,
    pub(super) judged: Judged,
    /// The commit of an earlier run that fixes it.
    pub(super) fix: Option<ObjectId>,
}

impl Round {
    pub(super) fn blank_result(&self) -> Fixed {
        Fixed {
            pr: self.number,
            head_branch: self.checkout.branch.name().to_owned(),
            base_branch: self.base_branch.clone(),
            ..Fixed::default()
        }
    }
}

impl Item {
    /// Those of `topics` that `triage` has.
    pub(super) fn all<'a>(
        topics: impl Iterator<Item = &'a Topic>,
        triage: &Triage,
        fix_of: impl Fn(&Topic) -> Option<ObjectId>,
    ) -> Vec<Self> {
        let item = |topic| {
            let judged = triage.of(topic)?.clone();
            Some(Self { judged, fix: fix_of(topic), topic: topic.clone() })
        };
        topics.filter_map(item).collect()
    }
}

/// Whether `topic` needs no judge: it is fixed already, or it is a suggestion that is among the `named`.
pub(super) fn is_accepted(topic: &Topic, fix: Option<ObjectId>, named: &[String]) -> bool {
    let is_named = named.iter().any(|name| topic.is_named(name));
    fix.is_some()
        || (is_named && topic.thread().is_some() && suggestion_in(topic.first().body()).is_some())
}

/// Refuses to call a round green in which nobody could judge.
pub(super) fn check_judge(job: &FixJob, to_judge: usize) -> Result<(), RespondError> {
    if job.agent().is_none() && to_judge > 0 { Err(RespondError::NoJudge) } else { Ok(()) }
}
