//! Taking approved work out is a change: finding the blocks that went back to the base's text, and
//! the verdicts that were made after that.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use review_model::{
    Aspect, Block, Change, ChangeKind, Commit, Judgement, Label, Pin, Place, Reverted, Target,
};

use crate::placing::{Placement, Placer};
use crate::signoff::{self, Signoff, Signoffs, When};
use crate::{Evidence, Policy, Standing};

/// A block that the changeset lacks: its label, and whether it is gone from the head too.
type Key = (Label, bool);

/// A block whose change a verdict covered, and which the pull request no longer makes.
pub(crate) struct Revert<'a> {
    /// From the version that was last covered to the head.
    pub(crate) change: Change,
    /// The sign-offs on it, oldest first. Those from after the revert stand.
    pub(crate) given: Vec<(Signoff<'a>, Standing)>,
    /// The comments and reviews from after the revert.
    pub(crate) later: BTreeSet<When>,
    pub(crate) reverted: Reverted,
}

/// A comment or a review that gives verdicts.
struct Word {
    when: When,
    commit: Commit,
    /// The changes at its commit that the pull request makes no longer, if they are known.
    dropped: Option<HashSet<Key>>,
}

pub(crate) struct Finder<'a> {
    pub(crate) evidence: &'a Evidence<'a>,
    pub(crate) policy: &'a Policy,
    pub(crate) placer: &'a Placer<'a>,
    pub(crate) signoffs: &'a Signoffs<'a>,
    /// Where each of the sign-offs is.
    pub(crate) placements: &'a [Placement],
}

impl<'a> Finder<'a> {
    pub(crate) fn reverts(&self) -> Vec<Revert<'a>> {
        let mut undone: BTreeMap<Key, Vec<&'a Signoff<'a>>> = BTreeMap::new();
        for (signoff, placement) in self.on_blocks().filter(|(it, at)| self.is_undone(it, at)) {
            undone.entry(key(placement)).or_default().push(signoff);
        }
        if undone.is_empty() {
            return Vec::new();
        }
        let mut by_label: HashMap<&Label, Vec<(&Signoff<'_>, &Placement)>> = HashMap::new();
        for (signoff, placement) in self.on_blocks() {
            by_label.entry(&placement.label).or_default().push((signoff, placement));
        }
        let words = self.words();
        let revert = |(block, covering): (&Key, &Vec<&'a Signoff<'a>>)| {
            // A block that is gone may have had another label in between, which nobody signed off.
            let may_be_it = |other: &Key| other.1 && !undone.contains_key(other);
            let lacks_it = |dropped: &HashSet<Key>| {
                !(dropped.contains(block) || (block.1 && dropped.iter().any(may_be_it)))
            };
            let is_after = |word: &&Word| {
                word.dropped.as_ref().is_some_and(lacks_it)
                    && covering.iter().all(|earlier| self.follows(word.when, &word.commit, earlier))
            };
            let later = words.iter().filter(is_after).map(|word| word.when).collect();
            self.revert(block, covering, later, &by_label[&block.0])
        };
        undone.iter().map(revert).collect()
    }

    fn on_blocks(&self) -> impl Iterator<Item = (&'a Signoff<'a>, &'a Placement)> {
        let placed = self.signoffs.all.iter().zip(self.placements);
        placed.filter(|(signoff, _)| signoff.target == Target::Block)
    }

    /// Whether `signoff` covered a change that neither the pull request nor its base has now.
    fn is_undone(&self, signoff: &Signoff<'_>, placement: &Placement) -> bool {
        let covered = signoff.counts
            && signoff.judgement != Judgement::Changes
            && !self.policy.rules.skips_reverts;
        let Some(pin) = signoff.pin.as_ref().filter(|_| covered && placement.change.is_none())
        else {
            return false;
        };
        let [before, after] = pin.sides();
        let now = self.evidence.blocks.get(placement.label.as_str()).map(Block::pin);
        let has_its_text = before != after && after.is_some() && now == after && !placement.is_gone;
        self.was_change(signoff, pin)
            && !has_its_text
            && !pin.file().is_some_and(|file| self.policy.ignores(file))
            && !self.evidence.past.is_some_and(|past| past.is_in_base(pin, &signoff.label))
    }

    /// A block that was only moved or renamed has equal sides, and so has one that was left alone.
    fn was_change(&self, signoff: &Signoff<'_>, pin: &Pin) -> bool {
        let [before, after] = pin.sides();
        let in_snapshot = || {
            let then = self.evidence.past?.snapshot(pin.commit()).ok()?;
            Some(then.changes_of(&signoff.label).any(|change| !is_only_renumbered(change)))
        };
        before != after || (pin.has_sides() && in_snapshot().unwrap_or(signoff.id.is_none()))
    }

    /// Whether what was said `when`, at `commit`, is about a later state than `earlier` was.
    fn follows(&self, when: When, commit: &Commit, earlier: &Signoff<'_>) -> bool {
        let Some(then) = earlier.pin.as_ref().map(Pin::commit) else { return false };
        let descends =
            |later, earlier| self.evidence.past.is_some_and(|past| past.descends(later, earlier));
        // An older commit is the later state if the branch was reset to it.
        let head = self.evidence.ledger.commit();
        let is_behind = || descends(then, commit) && (head == then || descends(head, then));
        descends(commit, then) || (when > earlier.when && !is_behind())
    }

    fn words(&self) -> Vec<Word> {
        let approvals = self.signoffs.approving.iter().map(|(said, approval)| Word {
            when: signoff::when(said),
            commit: approval.commit().clone(),
            dropped: Some(self.dropped(approval.pins().map(|(label, pin)| (label, pin.clone())))),
        });
        let tags = self.on_blocks().filter(|(signoff, _)| signoff.id.is_some());
        let tags: BTreeMap<When, &Commit> =
            tags.filter_map(|(tag, _)| Some((tag.when, tag.pin.as_ref()?.commit()))).collect();
        let tags = tags.into_iter().map(|(when, commit)| Word {
            when,
            commit: commit.clone(),
            dropped: self.dropped_since(commit),
        });
        approvals.chain(tags).collect()
    }

    fn dropped_since(&self, commit: &Commit) -> Option<HashSet<Key>> {
        if commit == self.evidence.ledger.commit() {
            return Some(HashSet::new());
        }
        let then = self.evidence.past?.snapshot(commit).ok()?;
        let changes = then.changeset()?.changes().iter();
        Some(self.dropped(changes.map(|change| (change.label(), Pin::of(change, commit)))))
    }

    fn dropped<'p>(&self, pins: impl Iterator<Item = (&'p Label, Pin)>) -> HashSet<Key> {
        let placements = pins.map(|(label, pin)| self.placer.by_pin(label, &pin, Judgement::Ok));
        placements.filter(|placement| placement.change.is_none()).map(|it| key(&it)).collect()
    }

    fn revert(
        &self,
        block: &Key,
        covering: &[&'a Signoff<'a>],
        later: BTreeSet<When>,
        named: &[(&'a Signoff<'a>, &Placement)],
    ) -> Revert<'a> {
        let change = self.change_since(covering[covering.len() - 1], block);
        // A verdict on the block as the base has it shows by itself that the change was not there.
        let is_on_no_change = |signoff: &Signoff<'_>, pin: &Pin| {
            !self.was_change(signoff, pin)
                && covering.iter().all(|earlier| self.follows(signoff.when, pin.commit(), earlier))
        };
        let on_it = |&(signoff, placement): &(&'a Signoff<'a>, &Placement)| {
            let is_after = signoff.id.is_some()
                && (later.contains(&signoff.when)
                    || signoff.pin.as_ref().is_some_and(|pin| is_on_no_change(signoff, pin)));
            let standing = match signoff.judgement {
                _ if signoff.is_deleted => Standing::Deleted,
                Judgement::Changes if !block.1 && placement.standing().stands() => {
                    placement.standing()
                }
                _ if is_after => Standing::Current,
                _ => Standing::Earlier,
            };
            let is_of_this =
                placement.change.is_none() && (signoff.id.is_some() || key(placement) == *block);
            (is_after || is_of_this).then(|| (signoff.clone(), standing))
        };
        let approving =
            self.signoffs.approving.iter().filter(|(said, _)| later.contains(&signoff::when(said)));
        let approving = approving.map(|(said, approval)| {
            let pin = Pin::of(&change, approval.commit());
            (Signoff::approving(said, block.0.clone(), pin), Standing::Current)
        });
        let mut given: Vec<_> = named.iter().filter_map(on_it).chain(approving).collect();
        given.sort_by_key(|(signoff, _)| signoff.when);
        let reverted = Reverted::new(block.0.clone(), covering[0].at.clone());
        Revert { change, given, later, reverted }
    }

    /// From the block that `covered` is on to the head's. Where its commit is not to be had, the pin has to do.
    fn change_since(&self, covered: &Signoff<'_>, (label, is_gone): &Key) -> Change {
        let read = covered.pin.as_ref().and_then(|pin| {
            let then = self.evidence.past?.snapshot(pin.commit()).ok()?;
            let is_it =
                |change: &&Change| (change.kind() == ChangeKind::Removed) == pin.is_removal();
            then.changes_of(&covered.label).find(is_it).cloned()
        });
        let pin = covered.pin.as_ref();
        let [before, after] = pin.map(Pin::sides).unwrap_or_default();
        let mut then =
            read.as_ref().and_then(Change::place).cloned().unwrap_or_else(|| {
                Place::new(pin.and_then(Pin::file).unwrap_or_default(), "block")
            });
        let mut now = read.as_ref().and_then(Change::base).unwrap_or(&then).clone();
        then.pin = after.cloned();
        let known = self.evidence.blocks.get(label.as_str()).cloned();
        let block =
            known.or_else(|| self.evidence.past?.block(label, &now.file)).filter(|_| !is_gone);
        now.pin = block.as_ref().map(Block::pin).or(before).cloned();
        if let Some(block) = &block {
            now.file = block.file().map_or(now.file, str::to_owned);
            now.lines = now.lines.and(block.lines());
        }
        let aspects = read.map_or(vec![Aspect::Prose], |read| read.aspects().to_vec());
        let aspects = aspects.into_iter().filter(|aspect| *aspect != Aspect::Renamed);
        match after {
            None => Change::added(label.clone(), now),
            Some(_) if *is_gone || (block.is_none() && before.is_none()) => {
                Change::removed(label.clone(), then)
            }
            Some(_) => {
                let edited = (then.pin != now.pin && before.is_none()).then_some(Aspect::Prose);
                Change::changed(
                    (covered.label.clone(), then),
                    (label.clone(), now),
                    aspects.chain(edited),
                )
            }
        }
    }
}

/// A repeated name gets another number when one like it is added above. The block itself is left alone.
fn is_only_renumbered(change: &Change) -> bool {
    let [base, head] = [change.base(), change.head()].map(|place| place.map(|it| &it.file));
    change.aspects() == [Aspect::Renamed] && base == head
}

fn key(placement: &Placement) -> Key {
    (placement.label.clone(), placement.is_gone)
}
