//! What a round works on, in one shape wherever the remarks came from.

use std::collections::HashSet;

use review_flow::Code;
use review_git::ObjectId;
use review_lanes::Rounds;
use review_model::{Login, PullNumber};
use review_triage::{Disposition, suggestion_in};

use super::checkout::Checkout;
use super::deferred::LocalRound;
use super::delivery::Recipient;
use super::suite::Suite;
use super::{FixJob, Fixed};
use crate::fixes::History;
use crate::topic::Topic;
use crate::{Judged, RespondError, Triage};

/// What the first stage gathers. The later ones only read it, and note fixes that were there already.
pub(super) struct Round {
    pub(super) number: Option<PullNumber>,
    pub(super) base_branch: String,
    pub(super) checkout: Checkout,
    /// The change as it was judged.
    pub(super) code: Code,
    pub(super) goal: String,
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
    /// The commit that fixes it: an earlier run's, or one that its judge named.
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

    /// Lets the replies name the commits that no trailer ties to their threads.
    pub(super) fn note_earlier_fixes(&mut self, earlier: &[(String, ObjectId)]) {
        for judged in &mut self.triage.threads {
            if let Some((_, commit)) = earlier.iter().find(|(id, _)| *id == judged.spot.id) {
                judged.set_fixed_in(*commit);
                // It was drafted before the fix was known.
                (judged.disposition, judged.reply) = (Disposition::Fix, None);
            }
        }
    }
}

impl Item {
    /// Those of `topics` that `triage` has.
    pub(super) fn all<'a>(
        topics: impl Iterator<Item = &'a Topic>,
        triage: &Triage,
        history: &History,
        fix_of: impl Fn(&Topic) -> Option<ObjectId>,
    ) -> Vec<Self> {
        let item = |topic| {
            let judged = triage.of(topic)?.clone();
            let fix = fix_of(topic).or_else(|| history.named_fix(topic, &judged));
            Some(Self { judged, fix, topic: topic.clone() })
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
