//! Judging a review.

use review_model::{
    Blocks, ChangeKind, Changeset, Kind, Ledger, Rendered, Target, Verdict, VerdictId,
};

use crate::blocks::BlockVerdicts;
use crate::pages::{self, Pages};
use crate::report::AllFacts;
use crate::{BlockState, Facts, Policy, Report};

/// What is known about the review of one pull request.
#[must_use]
pub struct Review<'a> {
    changeset: &'a Changeset,
    blocks: &'a Blocks,
    ledger: Ledger,
    rendered: Option<&'a Rendered>,
}

impl<'a> Review<'a> {
    /// The review that `ledger` records of `changeset`, whose head has `blocks`.
    pub fn new(changeset: &'a Changeset, blocks: &'a Blocks, ledger: Ledger) -> Self {
        Self { changeset, blocks, ledger, rendered: None }
    }

    /// Counts the head's pages and inputs too.
    pub fn rendered(self, rendered: Option<&'a Rendered>) -> Self {
        Self { rendered, ..self }
    }

    /// Works out the facts, and what the gate makes of them.
    pub fn judge(self, policy: &Policy) -> Report {
        let records = self.ledger.records();
        let verdicts = BlockVerdicts::new(self.blocks, records.verdicts());
        let changes = self.changeset.changes().iter();
        let to_review = changes
            .filter(|change| policy.removals_need_verdicts || change.kind() != ChangeKind::Removed);
        let blocks: Vec<_> = to_review.map(|change| verdicts.report(change)).collect();
        let judge_pages =
            |rendered| Pages::judge(rendered, records.verdicts(), |label| verdicts.covers(label));
        let pages = self.rendered.map(judge_pages).unwrap_or_default();
        let defects = records
            .comments()
            .iter()
            .filter(|comment| comment.kind() == Kind::Defect && !comment.status().is_final());
        let holding: Vec<_> = defects.map(|comment| comment.id()).collect();

        let folio = Facts {
            uncovered_blocks: blocks.iter().filter(|block| block.is_uncovered()).count(),
            open_defects: holding.len(),
            rendered: pages.rendered,
            unreviewed_pages: pages.unreviewed_pages.len(),
            undetermined_inputs: pages.undetermined_inputs.len(),
            measured: pages.measured,
            missed_pages: pages.missed_pages.len(),
        };
        let changes_requested =
            blocks.iter().filter(|block| block.state() == BlockState::ChangesRequested).count();
        Report {
            format: Report::FORMAT,
            covered: folio.are_clear(),
            repo: self.ledger.pull().repo().clone(),
            pr: self.ledger.pull().number(),
            base: self.changeset.base().clone(),
            head: self.changeset.head().clone(),
            facts: AllFacts { folio, changes_requested, unresolved_threads: 0 },
            blocks,
            holding,
            stale: self.stale(&verdicts),
            pages,
            malformed: self.ledger.malformed().to_vec(),
            untagged: self.ledger.untagged(),
            records: self.ledger.into_records(),
        }
    }

    /// Those on blocks first, then those on pages and inputs.
    fn stale(&self, on_blocks: &BlockVerdicts<'_>) -> Vec<VerdictId> {
        let is_current = |verdict: &Verdict| match verdict.target() {
            Target::Block => on_blocks.is_current(verdict),
            _ => self.rendered.is_some_and(|rendered| pages::is_current(rendered, verdict)),
        };
        let mut stale: Vec<_> = self
            .ledger
            .records()
            .verdicts()
            .iter()
            .filter(|verdict| !is_current(verdict))
            .collect();
        stale.sort_by_key(|verdict| verdict.target() != Target::Block);
        stale.into_iter().map(|verdict| verdict.id().clone()).collect()
    }
}
