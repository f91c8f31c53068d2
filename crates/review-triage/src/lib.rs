//! One of revpin's own parts: the rules for judging threads and findings, with no I/O, async or clock.
//!
//! An agent gives an [`Assessed`] answer, which is untrusted input. The [`Gate`] derives the
//! [`Disposition`]. The rest is what code can tell from a comment's text alone.

mod comments;
mod edits;
mod findings;
mod lanes;
mod threads;

pub use comments::marker;
pub use comments::quiet::{cut, quiet};
pub use comments::severity::Severity;
pub use comments::text::{
    commits_named, has_prose, job_story, names_in, names_in_code, suggestion_in, summary_of,
};
pub use edits::lines::{replace_lines, survives, with_endings_of};
pub use edits::patch::{Anchor, Patch, Row};
pub use edits::weakening::weakens_test;
pub use findings::finding::{Finding, Prevention, Side, code_span};
pub use findings::likeness::Likeness;
pub use findings::local_paths::LocalPaths;
pub use findings::merge::{Merged, merge};
pub use findings::remarks::Remarks;
pub use lanes::references::{Reference, Referent, Telling, plan_named_in, section_about};
pub use lanes::{Lane, LaneChoice, LanePlan, Surface, is_flow_test, is_test};
pub use threads::asking::{asks_for_something, findings_in};
pub use threads::assessment::{Assessed, Assessment, Category, Citation, Effort, Mistake};
pub use threads::gate::{Disposition, Gate, is_over_dismissal};
pub use threads::lean::Lean;
pub use threads::stance::{Resolve, Stance};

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
