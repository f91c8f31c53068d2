//! From what was said on a pull request to the gate's answer, in one call.

use review_model::{
    Approval, Changeset, Conversation, Ingest, Label, Login, Pin, PullRequest, Pushed, Records,
    Rendered, Reverted, Review, Revision, Snapshot, Thread, Timestamp, Warning,
};

use crate::{Evidence, Landing, Limits, Past, People, Policy, Report, approving};

/// All that is known about a pull request. Make one with [`new`](Self::new), fill in what you have,
/// and [`judge`](Self::judge) it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Case<'a> {
    /// The pull request.
    pub pull: PullRequest,
    /// Its web address.
    pub url: Option<String>,
    /// Its head, [with its changeset](Snapshot::with_changeset).
    pub head: &'a Snapshot,
    /// Its conversation, as it is now.
    pub conversation: &'a Conversation,
    /// The time.
    pub now: Timestamp,
    /// Who wrote it, and who may do what. Nobody's verdict counts until this or a role admits them.
    pub people: People,
    /// The submitted reviews, oldest first.
    pub reviews: &'a [Review],
    /// The inline threads, each with its block.
    pub threads: Vec<(Thread, Label)>,
    /// An earlier report's [`records`](Report::records).
    pub stored: Records,
    /// An earlier report's [`approvals`](Report::approvals).
    pub approvals: &'a [Approval],
    /// The records in the pull request's own branch, which its author could have made up.
    pub proposed: Records,
    /// The head's pages and inputs.
    pub rendered: Option<&'a Rendered>,
    /// Its earlier commits. Without them, a tag that names no commit is taken to be on the head, however old it is.
    pub past: Option<&'a dyn Past>,
    /// Who moved its branch, oldest first, from the push that made it. Attributed commits come first.
    /// Without these nothing is exempt, and the report says that `two_people` was not checked.
    pub pushes: Option<&'a [Pushed]>,
    /// Its merge, if it has merged. `head` is then the commit that landed, compared with the one before.
    pub landing: Option<&'a Landing>,
    /// Whether nothing tells when its pushes were, as at first. The report then says if a verdict's commit was assumed.
    pub is_offline: bool,
    /// Where all this falls short.
    pub limits: Limits,
}

impl<'a> Case<'a> {
    /// A pull request of which only this is known.
    #[rustfmt::skip]
    pub fn new(
        pull: PullRequest, head: &'a Snapshot, conversation: &'a Conversation, people: People, now: Timestamp,
    ) -> Self {
        let (reviews, threads, stored, approvals, proposed, rendered, past, limits) = Default::default();
        Self {
            pull, head, conversation, people, now, url: None, pushes: None, landing: None, is_offline: true,
            reviews, threads, stored, approvals, proposed, rendered, past, limits,
        }
    }

    /// The gate's answer under `policy`, and what is doubtful about the tags.
    pub fn judge(&self, policy: &Policy) -> (Report, Vec<Warning>) {
        self.landing.map_or_else(|| self.judge_all(policy), |it| self.judge_merged(it, policy))
    }

    /// By all that has been said, whenever that was.
    pub(crate) fn judge_all(&self, policy: &Policy) -> (Report, Vec<Warning>) {
        // A verdict may name a reverted block, and only judging finds those.
        match self.judge_knowing(&[], policy) {
            (first, _) if !first.reverted().is_empty() => {
                self.judge_knowing(first.reverted(), policy)
            }
            first => first,
        }
    }

    fn judge_knowing(&self, reverted: &[Reverted], policy: &Policy) -> (Report, Vec<Warning>) {
        let author = self.people.author().cloned().unwrap_or_else(Login::ghost);
        let authority = self.people.authority(policy);
        let reviews = &policy.with_worded(self.reviews, self.conversation);
        let can_settle = |it: &&Review| approving::can_settle(it, self.past, self.head.commit());
        let resolving = reviews.iter().filter(|_| policy.gate.approve_resolves).filter(can_settle);
        let resolving = Vec::from_iter(resolving.cloned());
        let mut ingest = Ingest::new(self.pull.clone(), self.head, self.now.clone())
            .stored(self.stored.clone())
            .proposed(self.proposed.clone(), author)
            .rendered(self.rendered)
            .reverted(reverted)
            .resolved_by(&resolving)
            .authority(&authority);
        if let Some(past) = self.past {
            ingest = ingest.history(past);
        }
        let ingested = ingest.run(self.conversation);

        let mut limits = self.limits.clone();
        let mut pins = ingested.ledger.records().verdicts().iter().filter_map(|it| it.pin());
        if self.is_offline && pins.any(Pin::is_assumed) {
            limits.skipped.push("which commit a verdict without `at:` was given at".to_owned());
        }
        let unknown = Changeset::new("", Revision::default(), Revision::default(), Vec::new(), 0);
        let changeset = self.head.changeset().unwrap_or_else(|| {
            limits.gaps.push("what has changed, since the head has no changeset".to_owned());
            &unknown
        });
        let mut evidence = Evidence::new(changeset, self.head.blocks(), ingested.ledger)
            .people(self.people.clone())
            .conversation(self.conversation)
            .reviews(reviews)
            .approvals(self.approvals)
            .threads(self.threads.clone())
            .pushes(self.pushes)
            .rendered(self.rendered)
            .limits(limits);
        (evidence.past, evidence.merged_from) = (self.past, self.landing.map(Landing::head));
        (Report { url: self.url.clone(), ..evidence.judge(policy) }, ingested.warnings)
    }
}
