//! What the gate asks about a pull request's earlier commits.

use review_model::{Block, Change, Commit, History, Label, Pin, Review};

/// The texts of a pull request's earlier commits. `then` is a block's label at such a commit.
///
/// Each method that has a default gives there the answer that keeps the gate shut.
pub trait Past: History {
    /// Whether the change that `pin` is on, replayed on today's base by a clean merge, gives exactly `today`.
    fn carries(&self, pin: &Pin, then: &Label, today: &Change) -> bool;

    /// The hunks of a unified diff from that block to today's, if both are text.
    fn diff(&self, commit: &Commit, then: &Label, today: &Change) -> Option<String>;

    /// As [`carries`](Self::carries), where the result is to be the change `later`, at `commit`.
    fn carries_to(&self, _pin: &Pin, _then: &Label, _commit: &Commit, _later: &Change) -> bool {
        false
    }

    /// The hunks of a unified diff between the two sides of `change`, as it was at `commit` or else is today.
    fn whole_diff(&self, _change: &Change, _commit: Option<&Commit>) -> Option<String> {
        None
    }

    /// The commit that the author of `review` was reading, which need not be the one that it names now.
    ///
    /// # Errors
    ///
    /// As [`History::commit_read`].
    fn commit_reviewed(&self, review: &Review, head: &Commit) -> Result<Option<Commit>, String> {
        let named = review.commit.as_ref().and_then(Commit::as_prefix);
        self.commit_read(&review.said, named.as_ref(), head)
    }

    /// Whether the change that `pin` is on may have left its block in place. It is asked where the pin does not say.
    fn left_in_place(&self, pin: &Pin, then: &Label) -> bool {
        self.snapshot(pin.commit()).is_ok_and(|read| !read.changes_of(then).any(Change::displaces))
    }

    /// Whether the base has since made the change that `pin` is on.
    fn is_in_base(&self, _pin: &Pin, _then: &Label) -> bool {
        false
    }

    /// The label that today's base has for the block whose removal `pin` is on.
    fn label_in_base(&self, _pin: &Pin, _then: &Label) -> Option<Label> {
        None
    }

    /// The head's block with this label, also in a file that the pull request leaves alone. It was in `file`.
    fn block(&self, _label: &Label, _file: &str) -> Option<Block> {
        None
    }

    /// Whether `earlier` is an ancestor of `later`.
    fn descends(&self, _later: &Commit, _earlier: &Commit) -> bool {
        false
    }
}

/// How many lines the hunks of a unified diff add and remove.
pub(crate) fn lines_in(hunks: &str) -> usize {
    hunks.lines().filter(|line| line.starts_with(['+', '-'])).count()
}
