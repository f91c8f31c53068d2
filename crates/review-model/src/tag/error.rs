//! What can be wrong with a tag. Each message is written for the comment's author.

use crate::InvalidValue;

/// Why a comment that was meant as a tag is not one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TagError {
    /// A line's value is not one that its key takes.
    #[error("in `{key}:`, {cause}")]
    Invalid {
        /// The line's key.
        key: &'static str,
        /// What is wrong with its value.
        cause: InvalidValue,
    },
    /// The line with this key has no value.
    #[error("`{0}:` is empty: give its value on the same line")]
    Empty(&'static str),
    /// The tag needs a line with this key.
    #[error("the tag has no `{0}:` line: add one, with no blank line above it")]
    Missing(&'static str),
    /// This key is given twice, with different values.
    #[error(
        "`{0}:` is given twice: keep one line (a verdict or a decision may list several items on it)"
    )]
    Repeated(&'static str),
    /// A review comment names more than one block.
    #[error(
        "a review comment is about one block, but `block:` has `{0}`: keep one label, or add `verdict:` to sign several off"
    )]
    SeveralLabels(String),
    /// A verdict names nothing.
    #[error("the verdict names nothing: add a `block:`, `page:` or `input:` line")]
    NoTarget,
    /// A verdict also has a `kind:`.
    #[error(
        "a comment is a verdict or a review comment, never both: post `kind:` and `verdict:` separately"
    )]
    KindInVerdict,
    /// A verdict has both `verdict:` and `waive:`.
    #[error("the tag has both `verdict:` and `waive:`: keep one")]
    VerdictAndWaiver,
    /// A decision is mixed with a review comment or a verdict.
    #[error(
        "`resolve:` cannot share a comment with `block:`, `verdict:` or `waive:`: post them separately"
    )]
    TwoMeanings,
    /// A line with this word stands inside a verdict or a decision.
    #[error("`{0}:` does not belong in this tag: remove that line, or move it below a blank line")]
    StrayLine(String),
    /// This line stands above the tag.
    #[error("a tag must come first, but this one is below `{0}`: move that line below the tag")]
    NotFirst(String),
    /// The first line is almost a header line.
    #[error(
        "`{line}` is not read as a tag: write `{key}:` and its value on one line, with no formatting and no space before the colon"
    )]
    NearMiss {
        /// The line as written.
        line: String,
        /// The key that it resembles.
        key: &'static str,
    },
}

/// A line of a well-formed tag that its author may have meant otherwise.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TagWarning {
    /// A line with this word is in or just below the header.
    #[error("`{0}:` is not a key of this tag, so that line was read as text")]
    UnknownKey(String),
    /// A line with this key opens the text.
    #[error(
        "a `{0}:` line was read as text: to count, it must be written plainly, with only header lines above it"
    )]
    BelowHeader(&'static str),
}
