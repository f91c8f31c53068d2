//! Exactly what a verdict is on.

use serde::{Deserialize, Serialize};

use crate::{Change, Commit, Hash, Label, OtherKeys, Place, Snapshot};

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
