//! The rules in which the folio platform differs. Each is off by default, and no key of `revpin.toml` sets it.

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rules {
    /// Anyone's verdict covers and anyone's defect holds, the author's too.
    pub(crate) anyone_counts: bool,
    /// A `changes` verdict says that the block was read, and so covers it as `ok` does.
    pub(crate) changes_covers: bool,
    /// A verdict is on a block's label and hash, and not on the change that its pin holds.
    pub(crate) matches_by_hash: bool,
    /// A removed block needs no verdict.
    pub(crate) skips_removals: bool,
    /// Nor does a block whose approved change was taken out.
    pub(crate) skips_reverts: bool,
    /// The gate's own files are like any others.
    pub(crate) guards_nothing: bool,
    /// Requests for changes, threads and comments other than defects never hold the gate.
    pub(crate) only_defects_hold: bool,
    /// A review that covers nothing does not mark what its author last saw.
    pub(crate) forgets_last_seen: bool,
    /// `resolved` on an open comment is refused, and a refusal stays listed when it has become moot.
    pub(crate) decides_literally: bool,
}

impl Rules {
    pub(crate) const FOLIO: Self = Self {
        anyone_counts: true,
        changes_covers: true,
        matches_by_hash: true,
        skips_removals: true,
        skips_reverts: true,
        guards_nothing: true,
        only_defects_hold: true,
        forgets_last_seen: true,
        decides_literally: true,
    };
}
