//! The facts, and the gate over them.

use serde::Serialize;

use crate::pages::Pages;

/// Whether the build predicted which pages change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Prediction {
    /// There is a rendered impact.
    Known,
    /// There is none, so no page is counted.
    #[default]
    Absent,
}

/// Whether a real build was compared with the prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Measured {
    /// Yes, against the base.
    Known,
    /// Yes, but against another commit, so no miss is counted.
    NotBase,
    /// No.
    #[default]
    Absent,
}

/// The seven facts that a folio's process reads. All are always present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Facts {
    /// Changed blocks that no verdict covers.
    pub uncovered_blocks: usize,
    /// Defects that are open or addressed, and were raised by someone who counts.
    pub open_defects: usize,
    /// Whether there is a rendered impact.
    pub rendered: Prediction,
    /// Predicted pages that nobody has reviewed.
    pub unreviewed_pages: usize,
    /// Inputs that no renderer placed and nobody has reviewed.
    pub undetermined_inputs: usize,
    /// Whether a build was measured.
    pub measured: Measured,
    /// Pages that the prediction missed and nobody has reviewed.
    pub missed_pages: usize,
}

/// What holds the gate besides the seven facts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MoreFacts {
    /// Blocks held by a `changes` verdict, and reviewers whose Request changes stands.
    pub changes_requested: usize,
    /// Inline threads that hold the gate.
    pub unresolved_threads: usize,
    /// Open review comments that are no defects, where the policy lets them hold the gate.
    pub other_open_comments: usize,
}

impl Facts {
    pub(crate) fn new(uncovered_blocks: usize, open_defects: usize, pages: &Pages) -> Self {
        Self {
            uncovered_blocks,
            open_defects,
            rendered: pages.rendered,
            unreviewed_pages: pages.unreviewed_pages.len(),
            undetermined_inputs: pages.undetermined_inputs.len(),
            measured: pages.measured,
            missed_pages: pages.missed_pages.len(),
        }
    }

    /// Whether nothing is left. A count that is not known is zero.
    pub(crate) fn are_clear(&self) -> bool {
        let counts = [
            self.uncovered_blocks,
            self.open_defects,
            self.unreviewed_pages,
            self.undetermined_inputs,
            self.missed_pages,
        ];
        counts == [0; 5]
    }
}
