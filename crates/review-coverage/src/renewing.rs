//! Reading the pins of earlier releases, which split and hashed some files otherwise.

use std::cell::OnceCell;

use review_model::{Approval, Judgement, Label, Pin, Snapshot};

use crate::Evidence;

pub(crate) struct Renewer<'a> {
    evidence: &'a Evidence<'a>,
    today: OnceCell<Snapshot>,
}

impl<'a> Renewer<'a> {
    pub(crate) fn new(evidence: &'a Evidence<'a>) -> Self {
        Self { evidence, today: OnceCell::new() }
    }

    /// What would be pinned today, each under its label. An older pin may fit two texts, and its commit
    /// says which one was read. Where that commit is not to be had, today's text is taken for it if it fits.
    pub(crate) fn pins(&self, label: &Label, pin: &Pin, judgement: Judgement) -> Vec<(Label, Pin)> {
        if !pin.has_sides() || pin.splitter().is_some() {
            return vec![(label.clone(), pin.clone())];
        }
        let Evidence { past, ledger, blocks, changeset, .. } = self.evidence;
        let snapshot = |commit| past.and_then(|past| past.snapshot(commit).ok());
        let (then, head) = (snapshot(pin.commit()), snapshot(ledger.commit()));
        let today = head.as_deref().unwrap_or_else(|| {
            let read = || Snapshot::new(ledger.commit().clone(), (*blocks).clone());
            self.today.get_or_init(|| read().with_changeset((*changeset).clone()))
        });
        let then = then.as_deref();
        pin.renewed(label, then.unwrap_or(today)).split(label, judgement, then, today)
    }

    pub(crate) fn approval(&self, approval: &Approval) -> Approval {
        approval.with_pins(|label, pin| self.pins(label, pin, Judgement::Ok))
    }
}
