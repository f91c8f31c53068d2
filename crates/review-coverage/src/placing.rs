//! Which of today's blocks a sign-off is on, and whether it still stands there.

use std::collections::HashMap;

use review_model::{Change, ChangeKind, Judgement, Label, Pin, Trail};

use crate::signoff::Signoff;
use crate::{Evidence, Policy, Standing};

/// A sign-off's block today.
pub(crate) struct Placement {
    pub(crate) label: Label,
    /// Its position in the changeset, unless it is unchanged or gone.
    pub(crate) change: Option<usize>,
    pub(crate) standing: Standing,
}

pub(crate) struct Placer<'a> {
    evidence: &'a Evidence<'a>,
    policy: &'a Policy,
    present: HashMap<&'a Label, usize>,
    removed: HashMap<&'a Label, usize>,
    /// From the labels that the head's blocks once had.
    successors: HashMap<&'a Label, &'a Label>,
}

impl<'a> Placer<'a> {
    pub(crate) fn new(evidence: &'a Evidence<'a>, policy: &'a Policy) -> Self {
        let changes = || evidence.changeset.changes().iter().zip(0..);
        let by_label = |is_removed| {
            let wanted = changes()
                .filter(|(change, _)| (change.kind() == ChangeKind::Removed) == is_removed);
            wanted.map(|(change, index)| (change.label(), index)).collect()
        };
        let blocks = evidence.blocks;
        let earlier = blocks
            .iter()
            .flat_map(|(label, block)| block.renamed_from().iter().map(move |old| (old, label)));
        let successors = earlier.filter(|(old, _)| blocks.get(old.as_str()).is_none()).collect();
        Self { evidence, policy, present: by_label(false), removed: by_label(true), successors }
    }

    pub(crate) fn place(&self, signoff: &Signoff<'_>) -> Placement {
        let mut placement =
            match signoff.pin.as_ref().filter(|pin| pin.has_sides() && !self.policy.is_folio) {
                Some(pin) if pin.is_removal() => {
                    self.on_removal(&signoff.label, |change| pin.is_on(change))
                }
                Some(pin) => self.by_pin(&signoff.label, pin, signoff.judgement),
                None => self.by_hash(signoff),
            };
        if signoff.is_deleted {
            placement.standing = Standing::Deleted;
        }
        placement
    }

    fn by_hash(&self, signoff: &Signoff<'_>) -> Placement {
        let block = self.evidence.blocks.get(signoff.label.as_str());
        let label = self.successors.get(&signoff.label).copied().unwrap_or(&signoff.label);
        let is_current = block.is_some_and(|block| Some(block.hash()) == signoff.hash);
        Placement {
            label: label.clone(),
            change: self.present.get(label).copied(),
            standing: current_if(is_current),
        }
    }

    fn on_removal(&self, label: &Label, is_current: impl Fn(&Change) -> bool) -> Placement {
        let change = self.removed.get(label).copied();
        let is_current =
            change.is_some_and(|change| is_current(&self.evidence.changeset.changes()[change]));
        Placement { label: label.clone(), change, standing: current_if(is_current) }
    }

    fn by_pin(&self, then: &Label, pin: &Pin, judgement: Judgement) -> Placement {
        let past = self.evidence.past.filter(|_| pin.commit() != self.evidence.ledger.commit());
        let trail = past.and_then(|past| past.trail(pin.commit()));
        let Some(label) = trail.as_deref().map_or(Some(then), |trail| trail.follow(then)) else {
            return self.on_removal(then, |_| false);
        };
        let change = self.present.get(label).copied();
        let standing = match change.map(|change| &self.evidence.changeset.changes()[change]) {
            None => current_if(
                self.evidence
                    .blocks
                    .get(label.as_str())
                    .is_some_and(|block| Some(block.pin()) == pin.sides()[1]),
            ),
            // A request for changes is met only by other text, wherever that is and whatever the base.
            Some(today)
                if judgement == Judgement::Changes
                    && today.head().and_then(|place| place.pin.as_ref()) == pin.sides()[1] =>
            {
                Standing::Current
            }
            Some(today) if !self.may_follow(then, pin, today, trail.as_deref()) => {
                Standing::Earlier
            }
            Some(today) if pin.is_on(today) => Standing::Current,
            Some(today)
                if has_base_moved(pin, today)
                    && past.is_some_and(|past| past.carries(pin, then, today)) =>
            {
                Standing::Carried
            }
            Some(_) => Standing::Earlier,
        };
        Placement { label: label.clone(), change, standing }
    }

    /// A verdict goes along to a new place only where the same rules apply.
    fn may_follow(&self, then: &Label, pin: &Pin, today: &Change, trail: Option<&Trail>) -> bool {
        let rules = |file: Option<&str>| {
            self.policy.requirements_on(file.unwrap_or_default()).collect::<Vec<_>>()
        };
        trail.is_none_or(|trail| trail.keeps_verdicts(then))
            && rules(pin.file()) == rules(today.place().map(|place| &*place.file))
    }
}

fn has_base_moved(pin: &Pin, today: &Change) -> bool {
    pin.sides()[0].zip(today.base()).is_some_and(|(then, now)| Some(then) != now.pin.as_ref())
}

fn current_if(is_current: bool) -> Standing {
    if is_current { Standing::Current } else { Standing::Earlier }
}
