//! The rules in which revpin and the folio platform differ. No key of `revpin.toml` sets them.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    /// Anyone's verdict covers and anyone's defect holds, the author's too.
    pub(crate) anyone_counts: bool,
    /// A `changes` verdict says that the block was read, and so covers it as `ok` does.
    pub(crate) changes_covers: bool,
    /// A verdict is on a block's label and hash, and not on the change that its pin holds.
    pub(crate) matches_by_hash: bool,
    /// A removed block needs a verdict.
    pub(crate) reviews_removals: bool,
    /// So does a block whose approved change was taken out.
    pub(crate) reviews_reverts: bool,
    /// The gate's own files need a person with write permission.
    pub(crate) guards_own_files: bool,
    /// Requests for changes, threads and comments other than defects can hold the gate.
    pub(crate) has_more_holds: bool,
    /// A review that covers nothing still marks what its author last saw.
    pub(crate) notes_last_seen: bool,
    /// `resolved` on an open comment is both moves, and a refusal that has become moot is dropped.
    pub(crate) decides_by_intent: bool,
}

impl Rules {
    pub(crate) const FOLIO: Self = Self {
        anyone_counts: true,
        changes_covers: true,
        matches_by_hash: true,
        reviews_removals: false,
        reviews_reverts: false,
        guards_own_files: false,
        has_more_holds: false,
        notes_last_seen: false,
        decides_by_intent: false,
    };
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            anyone_counts: false,
            changes_covers: false,
            matches_by_hash: false,
            reviews_removals: true,
            reviews_reverts: true,
            guards_own_files: true,
            has_more_holds: true,
            notes_last_seen: true,
            decides_by_intent: true,
        }
    }
}
