//! How a publication is made, beyond what its job says.

use review_triage::Severity;

/// By default, every finding is posted, each by itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PublishOptions {
    /// Publishes as a linter: only what is about the change, in one review, and resolving what is mended.
    pub linter: Option<LinterScope>,
    /// The least severity that makes the publication [fail](super::Publication::failing).
    pub fail_on: Option<Severity>,
    /// For a caller who settles doubts in an agent's place: the [ids](super::Doubt::id) of those that are duplicates.
    pub duplicates: Option<Vec<String>>,
}

/// Which of a linter's findings are about the change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinterScope {
    /// Those on changed lines.
    Lines,
    /// Those in changed files.
    Files,
}
