//! Exactly what a verdict is on.

use serde::{Deserialize, Serialize};

use crate::{Change, Commit, Hash, Judgement, Label, OtherKeys, Place, Snapshot};

/// The commit at which a verdict was made, and the change that it is on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Pin {
    commit: Commit,
    /// The block's file at that commit, or for a removed block at the merge base.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    /// The block's pin at that commit's merge base. An added block has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base: Option<Hash>,
    /// The block's pin at that commit. A removed block has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    head: Option<Hash>,
    /// Whether the change also took code to another place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    displaced: bool,
    /// The version of the rules by which its file was split. Pins from the first name none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    splitter: Option<u32>,
    /// What the tag said, where that was short for the label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) typed: Option<Label>,
    /// Whether nothing said which commit was read, so that the head was assumed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) assumed: bool,
    #[serde(flatten)]
    other: OtherKeys,
}

impl Pin {
    pub(crate) fn at(commit: &Commit) -> Self {
        Self {
            commit: commit.clone(),
            file: None,
            base: None,
            head: None,
            displaced: false,
            splitter: None,
            typed: None,
            assumed: false,
            other: OtherKeys::new(),
        }
    }

    /// The pin of a verdict on `change`, made at `commit`.
    pub fn of(change: &Change, commit: &Commit) -> Self {
        let [base, head] =
            [change.base(), change.head()].map(|place| place.and_then(|place| place.pin.clone()));
        Self {
            file: change.place().map(|place| place.file.clone()),
            base,
            head,
            displaced: change.displaces(),
            splitter: change.place().and_then(|place| place.splitter),
            ..Self::at(commit)
        }
    }

    /// One for each change under `label`, or the one of an unchanged block. Where there is no such
    /// block, one with no sides.
    pub(crate) fn all_of(label: &Label, read: &Snapshot) -> Vec<Self> {
        let mut pins: Vec<Self> =
            read.changes_of(label).map(|change| Self::of(change, read.commit())).collect();
        if let Some(block) =
            read.blocks().get(label.as_str()).filter(|_| pins.iter().all(Self::is_removal))
        {
            let (file, side) = (block.file().map(str::to_owned), Some(block.pin().clone()));
            pins.push(Self { file, base: side.clone(), head: side, ..Self::at(read.commit()) });
        }
        if pins.is_empty() { vec![Self::at(read.commit())] } else { pins }
    }

    /// This pin as it would be made today, given the version `read` that has its text under `label`.
    ///
    /// Only a side that is the [former pin](Place::former_pin) of that text changes.
    #[must_use]
    pub fn renewed(&self, label: &Label, read: &Snapshot) -> Self {
        let block = read.blocks().get(label.as_str());
        let in_head = block.map(|block| (block.former_pin(), Some(block.pin())));
        let places = read.changes_of(label).filter_map(Change::base);
        let in_base = places.map(|place| (place.former_pin.as_ref(), place.pin.as_ref()));
        let unchanged = in_head.filter(|_| read.changes_of(label).next().is_none());
        fn renew<'a>(
            side: Option<&'a Hash>,
            texts: impl IntoIterator<Item = (Option<&'a Hash>, Option<&'a Hash>)>,
        ) -> Option<Hash> {
            let renewed = texts.into_iter().find(|(former, _)| former.is_some() && *former == side);
            renewed.map_or(side, |(_, pin)| pin).cloned()
        }

        let base = renew(self.base.as_ref(), in_base.chain(unchanged));
        Self { base, head: renew(self.head.as_ref(), in_head), ..self.clone() }
    }

    /// This pin as it would be made today: a pin for each change, where the first splitter took them
    /// for the one block `label`. `then` is its commit, if that is to be had, and `today` is the head.
    ///
    /// Those of a `judgement` that asks for changes need not have the same base. Where no version
    /// has the text that was read, each of today's changes gets this pin, which is on none of them.
    pub fn split(
        &self,
        label: &Label,
        judgement: Judgement,
        then: Option<&Snapshot>,
        today: &Snapshot,
    ) -> Vec<(Label, Self)> {
        let whole = || vec![(label.clone(), self.clone())];
        if self.splitter.is_some()
            || self.file().is_none_or(|file| Label::spell(file.as_bytes()) != label.as_str())
        {
            return whole();
        }
        let is_request = judgement == Judgement::Changes;
        let was_read = |parts: &Vec<&Change>| {
            let pins = parts.first().and_then(|change| Some(&change.part_of.as_ref()?.pins));
            pins.is_some_and(|[base, head]| {
                *head == self.head && (*base == self.base || is_request)
            })
        };
        let own = |change: &&Change| {
            let pin = Self {
                typed: self.typed.clone(),
                assumed: self.assumed,
                ..Self::of(change, &self.commit)
            };
            (change.label().clone(), pin)
        };
        if let Some(parts) =
            then.into_iter().chain([today]).map(|it| it.parts_of(label)).find(was_read)
        {
            return parts.iter().map(own).collect();
        }
        let is_no_change = |then: &Snapshot| {
            then.changes_of(label).next().is_none() && then.parts_of(label).is_empty()
        };
        match today.parts_of(label) {
            // Such as a re-wrap, which was a change only to a file that was taken whole.
            _ if !is_request && self.base != self.head && then.is_some_and(is_no_change) => {
                Vec::new()
            }
            parts if parts.is_empty() => whole(),
            parts => parts.iter().map(|change| (change.label().clone(), self.clone())).collect(),
        }
    }

    /// The commit that the reviewer read.
    pub fn commit(&self) -> &Commit {
        &self.commit
    }

    /// Whether that is only assumed, because neither the tag nor GitHub's clock said.
    pub fn is_assumed(&self) -> bool {
        self.assumed
    }

    /// Whether it is known that its change [`displaces`](Change::displaces) the block. The oldest pins never say so.
    pub fn is_displaced(&self) -> bool {
        self.displaced
    }

    /// The version of the rules by which its file was split, unless that was the first.
    pub fn splitter(&self) -> Option<u32> {
        self.splitter
    }

    /// The block's file then.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Whether it holds the sides of a change, and not just a commit.
    pub fn has_sides(&self) -> bool {
        self.base.is_some() || self.head.is_some()
    }

    /// Whether the change was a block's removal.
    pub fn is_removal(&self) -> bool {
        self.base.is_some() && self.head.is_none()
    }

    /// The block at the merge base, and the block at the commit.
    pub fn sides(&self) -> [Option<&Hash>; 2] {
        [self.base.as_ref(), self.head.as_ref()]
    }

    /// Whether both sides of `change` are what they were.
    pub fn is_on(&self, change: &Change) -> bool {
        fn pin(place: Option<&Place>) -> Option<&Hash> {
            place?.pin.as_ref()
        }

        self.sides() == [pin(change.base()), pin(change.head())]
    }
}
