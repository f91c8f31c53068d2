//! Which reviews count.

/// The rules that a review is judged by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy {
    pub(crate) removals_need_verdicts: bool,
}

impl Policy {
    /// The folio platform's rules: anyone's verdict or defect counts, all three judgements cover,
    /// and only added and changed blocks need a verdict, which is matched by label and hash.
    pub fn folio() -> Self {
        Self { removals_need_verdicts: false }
    }
}
