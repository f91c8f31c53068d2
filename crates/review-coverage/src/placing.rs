//! Which of today's blocks a sign-off is on, and whether it still stands there.

use std::collections::HashMap;

use review_model::{Aspect, Change, ChangeKind, Judgement, Label, Pin, Trail};

use crate::signoff::Signoff;
use crate::{Evidence, Past, Policy, Standing};

/// A sign-off's block today.
pub(crate) struct Placement {
    pub(crate) label: Label,
    /// Its position in the changeset, unless it is unchanged or gone.
    pub(crate) change: Option<usize>,
    pub(crate) ground: Ground,
    /// Whether it is known that the head has it no longer. Its label may be another's by now.
    pub(crate) is_gone: bool,
}

/// Why a sign-off stands or falls.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ground {
    Unchanged,
    MergesCleanly,
    Edited,
    OtherRulesApply,
    Displaced,
    BlockIsGone,
    CommentWasDeleted,
}

impl Ground {
    pub(crate) fn unchanged_if(is_unchanged: bool) -> Self {
        if is_unchanged { Self::Unchanged } else { Self::Edited }
    }
}

impl Placement {
    pub(crate) fn standing(&self) -> Standing {
        match self.ground {
            Ground::Unchanged => Standing::Current,
            Ground::MergesCleanly => Standing::Carried,
            Ground::CommentWasDeleted => Standing::Deleted,
            _ => Standing::Earlier,
        }
    }
}

pub(crate) struct Placer<'a> {
    evidence: &'a Evidence<'a>,
    policy: &'a Policy,
    present: HashMap<&'a Label, usize>,
    /// The removed and the changed blocks, by their labels in the base.
    in_base: HashMap<&'a Label, usize>,
    /// From the labels that the head's blocks once had.
    successors: HashMap<&'a Label, &'a Label>,
}

impl<'a> Placer<'a> {
    pub(crate) fn new(evidence: &'a Evidence<'a>, policy: &'a Policy) -> Self {
        let changes = || evidence.changeset.changes().iter().zip(0..);
        let but = |kind| changes().filter(move |(change, _)| change.kind() != kind);
        let present = but(ChangeKind::Removed).map(|(change, index)| (change.label(), index));
        let in_base = but(ChangeKind::Added)
            .map(|(change, index)| (change.renamed_from().unwrap_or(change.label()), index));
        let blocks = evidence.blocks;
        let earlier = blocks
            .iter()
            .flat_map(|(label, block)| block.renamed_from().iter().map(move |old| (old, label)));
        let successors = earlier.filter(|(old, _)| blocks.get(old.as_str()).is_none()).collect();
        Self {
            evidence,
            policy,
            present: present.collect(),
            in_base: in_base.collect(),
            successors,
        }
    }

    pub(crate) fn place(&self, signoff: &Signoff<'_>) -> Placement {
        let mut placement = match signoff
            .pin
            .as_ref()
            .filter(|pin| pin.has_sides() && !self.policy.rules.matches_by_hash)
        {
            Some(pin) => self.by_pin(&signoff.label, pin, signoff.judgement),
            None => self.by_hash(signoff),
        };
        if signoff.is_deleted {
            placement.ground = Ground::CommentWasDeleted;
        }
        placement
    }

    /// Where the change that had the label `then` is, and how `judgement` of it stands.
    pub(crate) fn by_pin(&self, then: &Label, pin: &Pin, judgement: Judgement) -> Placement {
        let past = self.evidence.past.filter(|_| pin.commit() != self.evidence.ledger.commit());
        if pin.is_removal() {
            return self.of_removal(then, pin, past);
        }
        let trail = past.and_then(|past| past.trail(pin.commit()));
        let followed = trail.as_deref().map_or(Some(then), |trail| trail.follow(then));
        let Some(label) = followed.and_then(|label| self.unless_lookalike(then, pin, label)) else {
            return self.of_gone(then, pin);
        };
        let change = self.present.get(label).copied();
        let ground = match change.map(|change| self.change(change)) {
            None => Ground::unchanged_if(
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
                Ground::Unchanged
            }
            Some(today) if !self.has_same_rules(pin, today) => Ground::OtherRulesApply,
            Some(today) if past.is_some() && is_unsettled(then, today, trail.as_deref()) => {
                Ground::Displaced
            }
            Some(today) if self.is_displaced_anew(then, pin, today) => Ground::Displaced,
            Some(today) if pin.is_on(today) => Ground::Unchanged,
            Some(today)
                if has_base_moved(pin, today)
                    && past.is_some_and(|past| past.carries(pin, then, today)) =>
            {
                Ground::MergesCleanly
            }
            Some(_) => Ground::Edited,
        };
        Placement { label: label.clone(), change, ground, is_gone: false }
    }

    /// When a change is undone, its text may be followed to equal text that the base has in another
    /// file. That is not the block, which has stayed where it was, or is gone if it was new.
    fn unless_lookalike<'l>(
        &self,
        then: &'l Label,
        pin: &Pin,
        now: &'l Label,
    ) -> Option<&'l Label> {
        let (Some(past), Some(file)) = (self.evidence.past, pin.file()) else { return Some(now) };
        let is_in_file = |label| past.block(label, file).map(|block| block.file() == Some(file));
        match () {
            () if now == then || self.present.contains_key(now) => Some(now),
            () if is_in_file(now) != Some(false) => Some(now),
            () if pin.sides()[0].is_none() => None,
            () if is_in_file(then) == Some(true) => Some(then),
            () => Some(now),
        }
    }

    fn by_hash(&self, signoff: &Signoff<'_>) -> Placement {
        let block = self.evidence.blocks.get(signoff.label.as_str());
        let label = self.successors.get(&signoff.label).copied().unwrap_or(&signoff.label);
        let hashes = block.into_iter().flat_map(|block| [Some(block.hash()), block.former_pin()]);
        Placement {
            label: label.clone(),
            change: self.present.get(label).copied(),
            ground: Ground::unchanged_if(hashes.flatten().any(|hash| Some(hash) == signoff.hash)),
            is_gone: false,
        }
    }

    /// A removal is signed off under its label in the base, which the base may since have changed.
    fn of_removal(&self, then: &Label, pin: &Pin, past: Option<&dyn Past>) -> Placement {
        let label =
            past.and_then(|past| past.label_in_base(pin, then)).unwrap_or_else(|| then.clone());
        let change = self.in_base.get(&label).copied();
        let today = change.map(|change| self.change(change));
        let ground = match today.filter(|today| pin.is_on(today)) {
            Some(today) if !self.has_same_rules(pin, today) => Ground::OtherRulesApply,
            today => Ground::unchanged_if(today.is_some()),
        };
        Placement { label, change, ground, is_gone: false }
    }

    /// A block that the pull request added and then removed is not the base's block of that label.
    fn of_gone(&self, then: &Label, pin: &Pin) -> Placement {
        let is_its_removal = |&change: &usize| {
            pin.sides()[0].is_some() && self.change(change).kind() == ChangeKind::Removed
        };
        let change = self.in_base.get(then).copied().filter(is_its_removal);
        Placement { label: then.clone(), change, ground: Ground::BlockIsGone, is_gone: true }
    }

    fn change(&self, position: usize) -> &Change {
        &self.evidence.changeset.changes()[position]
    }

    /// A block can stay where it was read and still be displaced today: when a merge undoes the
    /// base's move of it, or the branch that moved it is the base no longer.
    fn is_displaced_anew(&self, then: &Label, pin: &Pin, today: &Change) -> bool {
        today.displaces()
            && !pin.is_displaced()
            && self.evidence.past.is_some_and(|past| past.left_in_place(pin, then))
    }

    /// A verdict goes along to a new place only where the same rules apply.
    fn has_same_rules(&self, pin: &Pin, today: &Change) -> bool {
        let now = today.place();
        let rules = |file: Option<&str>| {
            let file = file.unwrap_or_default();
            let stem = file
                .strip_suffix(".ts")
                .filter(|_| now.is_some_and(|now| now.prose_file.is_some()));
            let prose = stem.map(|stem| format!("{stem}.md"));
            self.policy.rules_on(&Vec::from_iter([file].into_iter().chain(prose.as_deref())))
        };
        let file = now.map(|place| &*place.file);
        pin.file() == file || rules(pin.file()) == rules(file)
    }
}

/// Whether a block's surroundings changed in a way that its pin does not show. With no trail to
/// tell, that may be so of any block that is out of its place in the base.
fn is_unsettled(then: &Label, today: &Change, trail: Option<&Trail>) -> bool {
    let is_out_of_place = |aspect: &Aspect| matches!(aspect, Aspect::Moved | Aspect::Spacing);
    let is_code = |kind: &str| matches!(kind, "function" | "method" | "type" | "rest");
    match trail {
        Some(trail) => !trail.keeps_verdicts(then),
        None => {
            today.head().is_some_and(|place| is_code(&place.kind))
                && today.aspects().iter().any(is_out_of_place)
        }
    }
}

fn has_base_moved(pin: &Pin, today: &Change) -> bool {
    pin.sides()[0].zip(today.base()).is_some_and(|(then, now)| Some(then) != now.pin.as_ref())
}
