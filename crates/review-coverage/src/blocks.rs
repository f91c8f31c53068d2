//! The state of each changed block.

use std::collections::HashMap;

use review_model::{Blocks, Change, Commit, Judgement, Label, Login, Target, Verdict, VerdictId};
use serde::Serialize;

/// How far the review of a changed block has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BlockState {
    /// A verdict covers this version.
    Reviewed,
    /// Nobody has read any version.
    Unreviewed,
    /// A verdict that counted no longer stands.
    Stale,
    /// A reviewer read this version, and asks for changes.
    ChangesRequested,
}

/// A verdict, as it bears on one block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct VerdictOnBlock {
    /// The record.
    pub id: VerdictId,
    /// Who gave it.
    pub reviewer: Login,
    /// What they said.
    pub verdict: Judgement,
    /// The commit that they read, as far as it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
    /// Whether it is on the block as it is now.
    pub current: bool,
}

/// A changed block and its verdicts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct BlockReport {
    #[serde(flatten)]
    change: Change,
    state: BlockState,
    /// Oldest first.
    verdicts: Vec<VerdictOnBlock>,
}

impl BlockReport {
    /// Its label.
    pub fn label(&self) -> &Label {
        self.change.label()
    }

    /// How it changed.
    pub fn change(&self) -> &Change {
        &self.change
    }

    /// How far its review has come.
    pub fn state(&self) -> BlockState {
        self.state
    }

    /// The verdicts on this and on earlier versions, oldest first.
    pub fn verdicts(&self) -> &[VerdictOnBlock] {
        &self.verdicts
    }

    /// Whether it still needs a verdict.
    pub fn is_uncovered(&self) -> bool {
        matches!(self.state, BlockState::Unreviewed | BlockState::Stale)
    }
}

/// The verdicts on blocks, by the label that each was given under.
pub(crate) struct BlockVerdicts<'a> {
    blocks: &'a Blocks,
    by_label: HashMap<&'a Label, Vec<&'a Verdict>>,
}

impl<'a> BlockVerdicts<'a> {
    pub(crate) fn new(blocks: &'a Blocks, verdicts: &'a [Verdict]) -> Self {
        let mut by_label: HashMap<_, Vec<_>> = HashMap::new();
        for verdict in verdicts.iter().filter(|verdict| verdict.target() == Target::Block) {
            by_label.entry(verdict.label()).or_default().push(verdict);
        }
        Self { blocks, by_label }
    }

    pub(crate) fn is_current(&self, verdict: &Verdict) -> bool {
        self.blocks
            .get(verdict.label().as_str())
            .is_some_and(|block| block.hash() == verdict.block_hash())
    }

    /// Whether a verdict covers the block `label`, changed or not.
    pub(crate) fn covers(&self, label: &Label) -> bool {
        self.by_label
            .get(label)
            .is_some_and(|verdicts| verdicts.iter().any(|verdict| self.is_current(verdict)))
    }

    pub(crate) fn report(&self, change: &Change) -> BlockReport {
        let earlier = self
            .blocks
            .get(change.label().as_str())
            .into_iter()
            .flat_map(|block| block.renamed_from());
        let labels = earlier
            .filter(|label| self.blocks.get(label.as_str()).is_none())
            .chain([change.label()]);
        let mut given: Vec<&Verdict> =
            labels.filter_map(|label| self.by_label.get(label)).flatten().copied().collect();
        given.sort_by_key(|verdict| (verdict.created_at(), verdict.comment_id()));
        let on_block = |verdict: &Verdict| VerdictOnBlock {
            id: verdict.id().clone(),
            reviewer: verdict.reviewer().clone(),
            verdict: verdict.judgement(),
            commit: verdict.pin().map(|pin| pin.commit().clone()),
            current: self.is_current(verdict),
        };
        let verdicts: Vec<_> = given.into_iter().map(on_block).collect();
        BlockReport { change: change.clone(), state: state_of(&verdicts), verdicts }
    }
}

fn state_of(verdicts: &[VerdictOnBlock]) -> BlockState {
    let current = verdicts.iter().filter(|verdict| verdict.current);
    let latest: HashMap<String, Judgement> = current
        .map(|verdict| (verdict.reviewer.as_str().to_ascii_lowercase(), verdict.verdict))
        .collect();
    match (latest.is_empty(), verdicts.is_empty()) {
        (false, _) if latest.values().any(|&judgement| judgement == Judgement::Changes) => {
            BlockState::ChangesRequested
        }
        (false, _) => BlockState::Reviewed,
        (true, false) => BlockState::Stale,
        (true, true) => BlockState::Unreviewed,
    }
}
