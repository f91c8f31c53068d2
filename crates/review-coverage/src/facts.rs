//! The facts, and the gate over them.

use serde::Serialize;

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
    /// Defects that are open or addressed.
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

impl Facts {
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
