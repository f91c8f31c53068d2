//! What follows from who pushed: who has edited each block, and which blocks are exempt.

use std::collections::{BTreeSet, HashMap, HashSet};

use review_model::{Change, Commit, Judgement, Label, Login, Pin, Pushed};
use serde::Serialize;

use crate::people::Rights;
use crate::placing::Placer;
use crate::policy::Exemption;
use crate::{Evidence, Policy, tally};

/// Who has pushed an edit to one block, as far as their verdicts could cover it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(default))]
pub(crate) struct Editors {
    /// Those who pushed an edit to it, and so cannot cover it alone.
    #[serde(rename = "editors", skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) known: BTreeSet<Login>,
    /// Whether an edit to it came with a push that may have been anybody's.
    #[serde(rename = "editorUnknown", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) may_be_anybody: bool,
}

impl Editors {
    fn add(&mut self, pusher: Option<&Login>) {
        self.known.extend(pusher.cloned());
        self.may_be_anybody |= pusher.is_none();
    }

    pub(crate) fn may_include(&self, login: &Login) -> bool {
        self.may_be_anybody || self.known.iter().any(|editor| editor.is_same_person(login))
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Default)]
pub(crate) struct Pushes<'a> {
    /// Those whose authors made every push.
    exemptions: Vec<&'a Exemption>,
    /// By today's labels.
    editors: HashMap<Label, Editors>,
    /// Those whose pushes are no longer to be had, and may have edited anything.
    of_any_block: Editors,
    /// The blocks that the merge itself edited, which no push brought. Nothing if that may be any.
    slipped_in: Option<HashSet<Label>>,
}

/// A change that the pull request had at some commit.
struct Version {
    change: Change,
    pin: Pin,
    /// Whether a verdict on it would stand today.
    stands: bool,
}

/// The changes at one commit, by today's labels and by whether they are removals.
type Versions = HashMap<(Label, bool), Version>;

impl<'a> Pushes<'a> {
    pub(crate) fn of(evidence: &Evidence<'_>, rights: Rights<'a>, placer: &Placer<'_>) -> Self {
        let (policy, mut found) = (rights.policy, Self::default());
        let reader = Reader { evidence, placer };
        found.slipped_in = Some(HashSet::new());
        if policy.needs_pushers() || policy.overriding().is_some() {
            found.note_merge(&reader, policy);
        }
        let Some(told) = evidence.pushes.filter(|_| policy.needs_pushers()) else { return found };
        let mut pushes = with_gaps_filled(told, evidence.own_head());
        // A branch may be made before it changes anything.
        pushes.retain(|push| {
            let is_empty = || reader.at(&push.after).is_some_and(|changes| changes.is_empty());
            push.by.is_some() || push.before.is_some() || !is_empty()
        });

        found.exemptions = exemptions(policy, &pushes);
        let matters =
            |push: &&Pushed| !push.by.as_ref().is_some_and(|by| rights.is_barred_author(by));
        for push in pushes.iter().filter(|_| policy.gate.two_people).filter(matters) {
            found.note_edits(reader.edited_by(push), push.by.as_ref());
        }
        found
    }

    fn note_merge(&mut self, reader: &Reader<'_>, policy: &Policy) {
        let (own, landed) = (reader.evidence.own_head(), reader.evidence.ledger.commit());
        if own != landed {
            let edited = reader.edited_by(&Pushed::new(None, Some(own.clone()), landed.clone()));
            self.slipped_in = edited.clone();
            policy.gate.two_people.then(|| self.note_edits(edited, None));
        }
    }

    fn note_edits(&mut self, edited: Option<HashSet<Label>>, by: Option<&Login>) {
        let Some(edited) = edited else { return self.of_any_block.add(by) };
        edited.into_iter().for_each(|label| self.editors.entry(label).or_default().add(by));
    }

    /// Whether the block is not what was pushed, since the merge edited it.
    pub(crate) fn was_slipped_in(&self, change: &Change) -> bool {
        self.slipped_in.as_ref().is_none_or(|labels| labels.contains(change.label()))
    }

    pub(crate) fn editors_of(&self, change: &Change) -> Editors {
        let mut editors = self.editors.get(change.label()).cloned().unwrap_or_default();
        editors.known.extend(self.of_any_block.known.iter().cloned());
        editors.may_be_anybody |= self.of_any_block.may_be_anybody;
        editors
    }

    /// Every file that the block is or was in must be exempt, and the gate's own rules never are.
    pub(crate) fn exempt(&self, change: &Change, policy: &Policy) -> bool {
        let is_exempt = |file: &str| {
            self.exemptions.iter().any(|it| it.paths.is_match(file)) && !policy.guards(file)
        };
        !self.was_slipped_in(change) && tally::files_of(change).into_iter().all(is_exempt)
    }
}

/// Anyone can put a robot's name on a commit, so only the forge's word on a push exempts it.
fn exemptions<'a>(policy: &'a Policy, pushes: &[Pushed]) -> Vec<&'a Exemption> {
    let is_by = |push: &Pushed, authors: &[Login]| {
        !push.attributed && push.by.iter().any(|by| authors.iter().any(|it| it.is_same_person(by)))
    };
    let applies = |it: &&Exemption| pushes.iter().all(|push| is_by(push, &it.authors));
    policy.exemptions.iter().filter(|_| !pushes.is_empty()).filter(applies).collect()
}

/// Wherever the branch moved and nothing tells of it, anybody may have moved it.
fn with_gaps_filled(told: &[Pushed], head: &Commit) -> Vec<Pushed> {
    let (mut all, mut at) = (Vec::new(), None);
    for push in told {
        let gap = push.before.as_ref().filter(|&before| !push.attributed && Some(before) != at);
        all.extend(gap.map(|before| Pushed::new(None, at.cloned(), before.clone())));
        all.push(push.clone());
        at = Some(&push.after);
    }
    all.extend((at != Some(head)).then(|| Pushed::new(None, at.cloned(), head.clone())));
    all
}

struct Reader<'a> {
    evidence: &'a Evidence<'a>,
    placer: &'a Placer<'a>,
}

impl Reader<'_> {
    /// Nothing if the commit is not to be had.
    fn at(&self, commit: &Commit) -> Option<Versions> {
        let (today, then) = (self.evidence.changeset, self.evidence.past);
        let then = (commit != self.evidence.ledger.commit()).then(|| then?.snapshot(commit).ok());
        let changeset = then.as_ref().map_or(Some(today), |then| then.as_ref()?.changeset())?;
        let version = |change: &Change| {
            let pin = Pin::of(change, commit);
            let placement = self.placer.by_pin(change.label(), &pin, Judgement::Ok);
            let label = placement.change.map_or(&placement.label, |it| today.changes()[it].label());
            let (change, stands) = (change.clone(), placement.standing().stands());
            ((label.clone(), pin.is_removal()), Version { change, pin, stands })
        };
        Some(changeset.changes().iter().map(version).collect())
    }

    /// The blocks whose change `push` made, altered or took out.
    fn edited_by(&self, push: &Pushed) -> Option<HashSet<Label>> {
        let before =
            push.before.as_ref().map_or(Some(Versions::new()), |before| self.at(before))?;
        let after = self.at(&push.after)?;
        let is_edited = |key: &&(Label, bool)| match (before.get(key), after.get(key)) {
            (Some(before), Some(after)) => !self.is_same_change(before, after),
            _ => true,
        };
        let keys = HashSet::<_>::from_iter(before.keys().chain(after.keys()).filter(is_edited));
        let mut edited = HashSet::from_iter(keys.iter().map(|(label, _)| label.clone()));

        // Its lines may since have come under another heading, or into another function.
        let lines_at = |version: &Version| self.lines(&version.change, Some(version.pin.commit()));
        let lines_of = |all: &Versions| {
            HashSet::from_iter(keys.iter().filter_map(|key| all.get(key)).flat_map(lines_at))
        };
        let mut strays: HashSet<String> = &lines_of(&after) - &lines_of(&before);
        let today = self.evidence.changeset.changes().iter();
        let (own, others): (Vec<_>, Vec<_>) =
            today.partition(|change| edited.contains(change.label()));
        own.iter()
            .flat_map(|change| self.lines(change, None))
            .for_each(|line| _ = strays.remove(&line));
        let has_stray = |change: &&Change| {
            !strays.is_empty() && self.lines(change, None).iter().any(|line| strays.contains(line))
        };
        edited.extend(others.into_iter().filter(has_stray).map(|change| change.label().clone()));
        Some(edited)
    }

    /// The lines with a word in them that `change` adds or removes, each after its sign.
    fn lines(&self, change: &Change, commit: Option<&Commit>) -> Vec<String> {
        let hunks = self.evidence.past.and_then(|past| past.whole_diff(change, commit));
        let changed = hunks.iter().flat_map(|hunks| hunks.lines());
        let changed =
            changed.filter(|it| it.starts_with(['+', '-']) && it.contains(char::is_alphanumeric));
        changed.map(|line| [&line[..1], line[1..].trim()].concat()).collect()
    }

    /// It is still the same after an update from the base that merged cleanly.
    fn is_same_change(&self, before: &Version, after: &Version) -> bool {
        let [old, new] = [&before.pin, &after.pin];
        let is_carried = || {
            let carries = |past: &dyn crate::Past| {
                past.carries_to(old, before.change.label(), new.commit(), &after.change)
            };
            old.sides()[0] != new.sides()[0] && self.evidence.past.is_some_and(carries)
        };
        // Code can be moved with no change to its pin. Only what became of a verdict on it tells.
        before.stands == after.stands
            && old.is_displaced() == new.is_displaced()
            && (old.sides() == new.sides() || is_carried())
    }
}
