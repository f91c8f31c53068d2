//! One of revpin's own parts: the rules for judging threads and findings, with no I/O, async or clock.
//!
//! An agent gives an [`Assessed`] answer, which is untrusted input. The [`Gate`] derives the
//! [`Disposition`]. The rest is what code can tell from a comment's text alone.

mod asking;
mod assessment;
mod comment;
mod editing;
mod finding;
mod gate;
mod lanes;
mod lean;
mod likeness;
mod local_paths;
mod loosely;
pub mod marker;
mod merge;
mod patch;
mod quiet;
mod references;
mod severity;
mod stance;
mod weakening;

pub use asking::asks_for_something;
pub use assessment::{Assessed, Assessment, Category, Citation, Effort, Mistake};
pub use comment::{commits_named, has_prose, job_story, names_in, suggestion_in, summary_of};
pub use editing::{replace_lines, survives, with_endings_of};
pub use finding::{Finding, Prevention, Side, code_span};
pub use gate::{Disposition, Gate, is_over_dismissal};
pub use lanes::{Lane, LaneChoice, LanePlan, Surface, is_flow_test, is_test};
pub use lean::Lean;
pub use likeness::Likeness;
pub use local_paths::LocalPaths;
pub use merge::{Merged, merge};
pub use patch::{Anchor, Patch, Row};
pub use quiet::{cut, quiet};
pub use references::{Reference, Referent, Telling, plan_named_in, section_about};
pub use severity::Severity;
pub use stance::{Resolve, Stance};
pub use weakening::weakens_test;

/// Shows each of these enums as the word that its JSON has.
macro_rules! display_as_word {
    ($($name:ty),+) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                serde::Serialize::serialize(self, formatter)
            }
        }
    )+};
}
display_as_word!(Assessment, Category, Disposition, Effort, Mistake, Resolve, Severity, Stance);
display_as_word!(Lane, Prevention, Side);

/// The runs of letters, digits and underscores in `text`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}
