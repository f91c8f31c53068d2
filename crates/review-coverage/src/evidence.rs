//! What is known about a review, and judging it.

use std::collections::{HashMap, HashSet};

use review_model::{
    Approval, Blocks, ChangeKind, Changeset, Commit, Conversation, Kind, Label, Ledger, Pushed,
    Rendered, Review, Target, Thread, VerdictId,
};
use serde::Serialize;

use crate::blocks::Subject;
use crate::holds::{Holds, misplaced_tags};
use crate::overriding::Overrides;
use crate::pages::Pages;
use crate::people::Rights;
use crate::placing::{Ground, Placement, Placer};
use crate::pushes::Pushes;
use crate::report::AllFacts;
use crate::reverts::{Finder, Revert};
use crate::seen::Looks;
use crate::signoff::{Signoff, Signoffs};
use crate::tally::{Given, Tally, files_of};
use crate::{
    BlockReport, BlockState, ChangeRequest, Facts, MoreFacts, Past, People, Policy, Report,
    Standing, Turn, progress,
};

/// Where the evidence falls short.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Limits {
    /// What the gate needs and was not told, each with its remedy. Any of these keeps it shut.
    pub gaps: Vec<String>,
    /// The checks that a saved conversation has no data for. They do not hold the gate.
    pub skipped: Vec<String>,
    /// Whether permissions were guessed from associations, so that the blocks' states may be wrong.
    pub provisional: bool,
    /// Whether GitHub's GraphQL API was not to be had, and its REST API stood in.
    pub degraded: bool,
}

/// What is known about the review of one pull request.
#[must_use]
pub struct Evidence<'a> {
    pub(crate) changeset: &'a Changeset,
    pub(crate) blocks: &'a Blocks,
    pub(crate) ledger: Ledger,
    pub(crate) people: People,
    pub(crate) conversation: Option<&'a Conversation>,
    pub(crate) reviews: &'a [Review],
    pub(crate) approvals: &'a [Approval],
    pub(crate) past: Option<&'a dyn Past>,
    pub(crate) pushes: Option<&'a [Pushed]>,
    /// The pull request's own last commit, where the head that is judged is the one that its merge made.
    pub(crate) merged_from: Option<&'a Commit>,
    pub(crate) threads: Vec<(Thread, Label)>,
    rendered: Option<&'a Rendered>,
    limits: Limits,
}

/// The sign-offs on each thing, oldest first.
#[derive(Default)]
struct Placed<'a> {
    on_changes: HashMap<usize, Given<'a>>,
    on_others: HashMap<(Target, Label), Given<'a>>,
    stale: HashSet<&'a VerdictId>,
}

impl<'a> Placed<'a> {
    fn of(signoffs: &'a [Signoff<'a>], placements: &[Placement]) -> Self {
        let mut placed = Self::default();
        for (signoff, placement) in signoffs.iter().zip(placements) {
            let (Placement { label, change, ground, .. }, standing) =
                (placement, placement.standing());
            tracing::debug!(
                block = ?label.as_str(),
                by = ?signoff.reviewer.as_str(),
                at = signoff.pin.as_ref().map(|pin| pin.commit().short()),
                counts = signoff.counts,
                why = ?ground,
                "a verdict {}",
                if standing.stands() { "stands" } else { "falls" }
            );
            placed.stale.extend(signoff.id.filter(|_| !standing.stands()));
            let given = match change {
                Some(change) => placed.on_changes.entry(*change).or_default(),
                None => placed.on_others.entry((signoff.target, label.clone())).or_default(),
            };
            given.push((signoff, standing));
        }
        placed
    }

    /// Hands the sign-offs on a block that is not in the changeset over to `revert`.
    fn leave_to(&mut self, revert: &Revert<'_>) {
        if revert.change.kind() != ChangeKind::Removed {
            self.on_others.remove(&(Target::Block, revert.change.label().clone()));
        }
        let standing = revert.given.iter().filter(|(_, standing)| standing.stands());
        standing.filter_map(|(signoff, _)| signoff.id).for_each(|id| _ = self.stale.remove(id));
    }

    fn on_change(&self, position: usize) -> &[(&'a Signoff<'a>, Standing)] {
        self.on_changes.get(&position).map_or(&[], Vec::as_slice)
    }

    /// A `changes` verdict on a block that the pull request leaves alone says that it should not.
    fn requests_on_unchanged(&self, policy: &Policy) -> Vec<ChangeRequest> {
        let on_blocks = self.on_others.iter().filter(|((target, _), _)| *target == Target::Block);
        let held = on_blocks.flat_map(|((_, label), given)| {
            Tally::of(given, policy).holding.into_iter().map(move |signoff| (signoff, label))
        });
        let mut held: Vec<_> = held.collect();
        held.sort_by_key(|(signoff, label)| (signoff.when, *label));
        let request = |(signoff, label): (&Signoff<'_>, &Label)| ChangeRequest {
            reviewer: signoff.reviewer.clone(),
            url: signoff.url.to_owned(),
            label: Some(label.clone()),
        };
        held.into_iter().map(request).collect()
    }
}

impl<'a> Evidence<'a> {
    /// The review that `ledger` records of `changeset`, whose head has `blocks`.
    pub fn new(changeset: &'a Changeset, blocks: &'a Blocks, ledger: Ledger) -> Self {
        let (people, conversation, reviews, approvals, past, pushes, threads, rendered, limits) =
            Default::default();
        Self {
            changeset,
            blocks,
            ledger,
            people,
            conversation,
            reviews,
            approvals,
            past,
            pushes,
            merged_from: None,
            threads,
            rendered,
            limits,
        }
    }

    /// Says who wrote the pull request, and who may do what.
    pub fn people(self, people: People) -> Self {
        Self { people, ..self }
    }

    /// Gives the conversation as it is now. A verdict whose comment is gone then stops covering.
    pub fn conversation(self, conversation: &'a Conversation) -> Self {
        Self { conversation: Some(conversation), ..self }
    }

    /// Adds the submitted reviews, oldest first.
    pub fn reviews(self, reviews: &'a [Review]) -> Self {
        Self { reviews, ..self }
    }

    /// Says what approving reviews were on when an earlier [`Report`] first saw them.
    pub fn approvals(self, approvals: &'a [Approval]) -> Self {
        Self { approvals, ..self }
    }

    /// Adds the inline threads, each with its block.
    pub fn threads(self, threads: Vec<(Thread, Label)>) -> Self {
        Self { threads, ..self }
    }

    /// Lets verdicts follow their blocks and survive a rebase, and approvals be at earlier commits.
    pub fn past(self, past: &'a dyn Past) -> Self {
        Self { past: Some(past), ..self }
    }

    /// Says who pushed, as [`Case::pushes`](crate::Case::pushes) does.
    pub fn pushes(self, pushes: Option<&'a [Pushed]>) -> Self {
        Self { pushes, ..self }
    }

    /// Counts the head's pages and inputs too.
    pub fn rendered(self, rendered: Option<&'a Rendered>) -> Self {
        Self { rendered, ..self }
    }

    /// Says where all this falls short.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Works out the facts, and what the gate makes of them.
    pub fn judge(mut self, policy: &Policy) -> Report {
        self.people.note_paths(self.changeset.changes().iter().flat_map(files_of));
        if self.pushes.is_none() && policy.needs_pushers() {
            self.limits.skipped.push("who pushed".to_owned());
        }
        let (records, rights) = (self.ledger.records(), Rights { policy, people: &self.people });
        let mut signoffs = Signoffs::gather(&self, policy);
        let placer = Placer::new(&self, policy);
        let placements: Vec<_> =
            signoffs.all.iter().map(|signoff| self.place(signoff, &placer)).collect();
        signoffs.keep_to_paths(&placements, &self, rights);
        let pushes = &Pushes::of(&self, rights, &placer);
        let (evidence, placer, signoffs, placements) = (&self, &placer, &signoffs, &placements);
        let reverts = Finder { evidence, policy, placer, signoffs, placements }.reverts();
        let mut placed = Placed::of(&signoffs.all, placements);
        reverts.iter().for_each(|revert| placed.leave_to(revert));

        let mut blocks = self.report_changes(&placed, pushes, rights);
        let (listed, settled) = self.report_reverts(&reverts, &placed, pushes, rights);
        blocks.extend(listed);
        let last_seen = Looks { evidence, policy, placer, signoffs }.note_on(&mut blocks);
        let pages = self.judge_pages(&placed, &blocks, policy);
        let mut holds = Holds::of(&self, rights);
        holds.requests.extend(placed.requests_on_unchanged(policy));
        let ids: HashSet<_> = holds.comments.iter().collect();
        let holding: Vec<_> =
            records.comments().iter().filter(|comment| ids.contains(&comment.id())).collect();

        let open_defects = holding.iter().filter(|comment| comment.kind() == Kind::Defect).count();
        let folio = Facts::new(
            blocks.iter().filter(|block| block.is_uncovered()).count(),
            open_defects,
            &pages,
        );
        let more = MoreFacts {
            changes_requested: holds.requests.len()
                + blocks
                    .iter()
                    .filter(|block| block.state() == BlockState::ChangesRequested)
                    .count(),
            unresolved_threads: holds.threads.iter().filter(|thread| thread.holds).count(),
            other_open_comments: holding.len() - open_defects,
        };
        let mut stale: Vec<_> = records
            .verdicts()
            .iter()
            .filter(|verdict| placed.stale.contains(verdict.id()))
            .collect();
        stale.sort_by_key(|verdict| verdict.target() != Target::Block);
        let covered = folio.are_clear()
            && (policy.rules.only_defects_hold || more == MoreFacts::default())
            && self.limits.gaps.is_empty();
        let overrides = Overrides::of(&self, policy, &blocks, pushes);
        let malformed = self.ledger.malformed().iter().cloned().chain(signoffs.unplaced.clone());
        let threads = self.threads.iter().map(|(thread, _)| thread);
        let doubtful = policy.doubtful_words(self.conversation, self.reviews, threads);
        let malformed = malformed.chain(overrides.malformed).chain(doubtful);
        let turn = Turn::of(rights, self.past, &blocks, &last_seen, &holds, &holding);
        let mut discounted =
            [&signoffs.discounted[..], &holds.discounted, &overrides.discounted].concat();
        let seconding = blocks.iter().flat_map(BlockReport::verdicts).filter(|it| it.seconds);
        let seconding: HashSet<&String> = seconding.map(|verdict| &verdict.url).collect();
        discounted.retain(|said| !seconding.contains(&said.url));
        Report {
            format: Report::FORMAT,
            covered,
            overridden: overrides.standing.filter(|_| !covered),
            merged: None,
            notes: self.notes(rights, &turn),
            repo: self.ledger.pull().repo().clone(),
            pr: self.ledger.pull().number(),
            url: None,
            approving: policy.approving(),
            author: self.people.author().cloned(),
            base: self.changeset.base().clone(),
            head: self.changeset.head().clone(),
            facts: AllFacts { folio, more },
            ignored: self.changeset.summary().ignored,
            turn,
            reviewers: progress::of_reviewers(signoffs, &blocks, &settled),
            last_seen,
            blocks,
            reverted: reverts.iter().map(|revert| revert.reverted.clone()).collect(),
            stale: stale.into_iter().map(|verdict| verdict.id().clone()).collect(),
            pages,
            holding: holds.comments,
            change_requests: holds.requests,
            threads: holds.threads,
            discounted,
            malformed: malformed.chain(misplaced_tags(self.reviews, &self.threads)).collect(),
            untagged: self.ledger.untagged(),
            limits: self.limits.clone(),
            records: records.clone(),
            approvals: signoffs.approvals.clone(),
        }
    }

    /// The last commit that was pushed to the pull request.
    pub(crate) fn own_head(&self) -> &Commit {
        self.merged_from.unwrap_or(self.ledger.commit())
    }

    /// The files that the changed blocks are or were in.
    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        self.changeset.changes().iter().flat_map(files_of)
    }

    /// Those of the block `label`, as far as they are known.
    pub(crate) fn files_of(&self, label: &Label) -> Vec<&str> {
        let changes = self.changeset.changes().iter().filter(|change| change.label() == label);
        let in_head = self.blocks.get(label.as_str()).and_then(|block| block.file());
        changes.flat_map(files_of).chain(in_head).filter(|file| !file.is_empty()).collect()
    }

    /// What a reader should know of how the rules were applied, unless `turn` says it.
    fn notes(&self, rights: Rights<'_>, turn: &Turn) -> Vec<String> {
        let policy = rights.policy;
        let is_attributed = self.pushes.into_iter().flatten().any(|push| push.attributed);
        let attributed = is_attributed.then(|| {
            let exempt = if policy.exemptions.is_empty() { "" } else { ", and nothing is exempt" };
            format!("the forge does not tell who pushed, so the accounts that it attributes the commits to stand in{exempt}")
        });
        let doubts = rights.doubts().filter(|it| !turn.nobody.iter().any(|why| why.contains(it)));
        let faults = policy.owners().faults().iter().filter(|_| policy.needs_owners());
        let lacking = (policy.needs_owners() && policy.owners().path().is_empty()).then(|| {
            "`codeowners` is on, but the branch that the policy is from has no CODEOWNERS, so no file has an owner".to_owned()
        });
        let recalled = self.people.recalled.iter().map(|team| {
            format!("who is in `@{team}` could not be looked up, so it is taken as `sync` last recorded it")
        });
        let mut exempt = policy.exemptions.iter().flat_map(|exemption| &exemption.authors);
        let misspelt =
            exempt.find(|it| !it.is_bot() && self.people.is_author(&(*it).clone().into_bot()));
        let misspelt = misspelt
            .map(|it| format!("`[[exempt]]` names `{it}`, but that account is `{it}[bot]`"));
        attributed
            .into_iter()
            .chain(lacking)
            .chain(recalled)
            .chain(misspelt)
            .chain(doubts)
            .chain(faults.cloned())
            .collect()
    }

    fn place(&self, signoff: &Signoff<'_>, placer: &Placer<'_>) -> Placement {
        if signoff.target == Target::Block {
            return placer.place(signoff);
        }
        let pin = self.rendered.and_then(|rendered| rendered.pin(signoff.target, &signoff.label));
        let ground = if signoff.is_deleted {
            Ground::CommentWasDeleted
        } else {
            Ground::unchanged_if(pin == signoff.hash)
        };
        Placement { label: signoff.label.clone(), change: None, ground, is_gone: false }
    }

    fn report_changes(
        &self,
        placed: &Placed<'_>,
        pushes: &Pushes<'_>,
        rights: Rights<'_>,
    ) -> Vec<BlockReport> {
        let changes = self.changeset.changes().iter().enumerate();
        let to_review = changes.filter(|(_, change)| {
            !rights.policy.rules.skips_removals || change.kind() != ChangeKind::Removed
        });
        let report = |(index, change)| {
            let subject =
                Subject { change, is_reverted: false, given: placed.on_change(index), pushes };
            BlockReport::new(subject, rights, self.past)
        };
        to_review.map(report).collect()
    }

    /// Those that need a verdict, and those that are settled: all that is left of the pull request
    /// has been reviewed since.
    fn report_reverts(
        &self,
        reverts: &[Revert<'_>],
        placed: &Placed<'_>,
        pushes: &Pushes<'_>,
        rights: Rights<'_>,
    ) -> (Vec<BlockReport>, Vec<BlockReport>) {
        let (changes, mut known) = (self.changeset.changes(), HashMap::new());
        let (mut listed, mut settled) = (Vec::new(), Vec::new());
        for Revert { change, given, later, .. } in reverts {
            let is_reviewed_since = |(index, change)| {
                let given =
                    placed.on_change(index).iter().filter(|(it, _)| later.contains(&it.when));
                Subject {
                    change,
                    is_reverted: false,
                    given: &Vec::from_iter(given.copied()),
                    pushes,
                }
                .is_reviewed(rights)
            };
            let is_old_news = *known.entry(later).or_insert_with(|| {
                !changes.is_empty() && changes.iter().enumerate().all(is_reviewed_since)
            });
            let given: Given<'_> =
                given.iter().map(|(signoff, standing)| (signoff, *standing)).collect();
            tracing::debug!(block = ?change.label().as_str(), rest_read_since = is_old_news, "a change was taken out");
            let subject = Subject { change, is_reverted: true, given: &given, pushes };
            // Whoever took it out must not settle that alone, by reading what is left.
            let is_authors = pushes.editors_of(change).is_empty();
            if is_old_news && is_authors && Tally::of(&given, rights.policy).holding.is_empty() {
                settled.push(BlockReport::new(subject, rights, None));
            } else {
                listed.push(BlockReport::new(subject, rights, self.past));
            }
        }
        (listed, settled)
    }

    fn judge_pages(&self, placed: &Placed<'_>, blocks: &[BlockReport], policy: &Policy) -> Pages {
        let Some(rendered) = self.rendered else { return Pages::default() };
        let is_covered = |given: &Vec<_>| {
            let tally = Tally::of(given, policy);
            !tally.covering.is_empty() && (policy.rules.changes_covers || tally.holding.is_empty())
        };
        let others = placed
            .on_others
            .iter()
            .filter(|(_, given)| is_covered(given))
            .map(|((target, label), _)| (*target, label));
        let changed = blocks
            .iter()
            .filter(|block| !block.is_uncovered() && !block.is_reverted())
            .map(|block| (Target::Block, block.label()));
        Pages::judge(rendered, &others.chain(changed).collect())
    }
}
