//! Judging a pull request that has merged: as of the merge, and with what has been read since.

use std::collections::HashSet;

use review_model::{
    Comment, Commit, Conversation, Label, MergeOutcome, MergeResult, MergedBlock, MergedVerdict,
    Outcomes, Readership, Review, Thread, Timestamp, Warning,
};
use serde::Serialize;

use crate::{BlockReport, BlockState, Case, Past, Policy, Report, lines_in};

/// Of the changes since a verdict, an outcome keeps this many bytes for each block.
const LONGEST_DIFF: usize = 8_000;

/// What is known of a merge before it is judged.
#[derive(Clone, Debug)]
pub struct Landing {
    blank: MergeOutcome,
    recorded: Option<Outcomes>,
    doubts: Vec<String>,
}

impl Landing {
    /// `blank` says what merged, and is filled in. What is `recorded` of that very merge is final.
    pub fn new(blank: MergeOutcome, recorded: Option<Outcomes>) -> Self {
        let is_of_it = |it: &Outcomes| it.then.merge.commit == blank.merge.commit;
        Self { recorded: recorded.filter(is_of_it), blank, doubts: Vec::new() }
    }

    /// Notes something that cannot be had, and that might have covered a block.
    pub fn doubt(&mut self, what: String) {
        self.doubts.push(what);
    }

    /// The pull request's own last commit.
    pub(crate) fn head(&self) -> &Commit {
        &self.blank.merge.head
    }
}

/// How a pull request stood when it merged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Merged {
    /// When it merged.
    pub at: Timestamp,
    /// The answer then, or `late` if what was left has been read since.
    pub result: MergeResult,
    /// Whether that is from the record, and was not worked out now.
    pub recorded: bool,
    /// The grounds, for a caller that keeps a record.
    #[serde(skip)]
    pub outcomes: Outcomes,
}

impl Case<'_> {
    /// The report tells what is left today. Its answer is that of the merge.
    pub(crate) fn judge_merged(
        &self,
        landing: &Landing,
        policy: &Policy,
    ) -> (Report, Vec<Warning>) {
        let (mut report, warnings) = self.judge_all(policy);
        let recorded = landing.recorded.is_some();
        let at = &landing.blank.merge.at;
        let lost = self.texts_lost_since(at);
        let mut outcomes = landing.recorded.clone().unwrap_or_else(|| {
            if !lost.is_empty() {
                report.limits.gaps.extend(lost);
                return Outcomes::new(outcome(&report, landing, self.past), None);
            }
            let earlier = self.judge_as_of(at, policy);
            Outcomes::new(outcome(earlier.as_ref().unwrap_or(&report), landing, self.past), None)
        });
        match outcomes.result() {
            MergeResult::Unknown => report.limits.gaps.extend(landing.doubts.iter().cloned()),
            MergeResult::Uncovered | MergeResult::Overridden => {
                let late = made_good(&outcomes, &report, outcome(&report, landing, self.past));
                outcomes.late = late.or(outcomes.late);
            }
            _ => {}
        }
        let (at, result) = (outcomes.then.merge.at.clone(), outcomes.result());
        report.covered = matches!(result, MergeResult::Covered | MergeResult::Exempt);
        report.overridden = outcomes.then.overridden.clone();
        report.merged = Some(Merged { at, result, recorded, outcomes });
        (report, warnings)
    }

    /// The comments that have been edited since `time`, from a text that cannot be had.
    fn texts_lost_since(&self, time: &Timestamp) -> Vec<String> {
        let is_lost = |it: &&Comment| !it.created_at().is_after(time) && it.as_of(time).is_none();
        let lost = self.conversation.comments().iter().filter(is_lost);
        lost.map(|it| {
            format!("what {} said at the merge, since it was edited afterwards", it.url())
        })
        .collect()
    }

    /// Nothing if nothing has been said since. What was said in the very second led to the merge.
    fn judge_as_of(&self, time: &Timestamp, policy: &Policy) -> Option<Report> {
        let is_in_time = |said: &Comment| !said.created_at().is_after(time);
        let conversation: Conversation = self
            .conversation
            .comments()
            .iter()
            .filter(|it| is_in_time(it))
            .filter_map(|it| it.as_of(time))
            .collect();
        let reviews: Vec<Review> = self
            .reviews
            .iter()
            .filter(|review| is_in_time(&review.said))
            .map(|it| it.as_of(time))
            .collect();
        let mut threads: Vec<(Thread, Label)> = self.threads.clone();
        threads.retain(|(thread, _)| is_in_time(&thread.first));
        threads.iter_mut().for_each(|(thread, _)| thread.replies.retain(is_in_time));
        let stored = self.stored.as_of(time);

        let is_same = (&conversation, &reviews[..], &threads, &stored)
            == (self.conversation, self.reviews, &self.threads, &self.stored);
        let then = Case {
            conversation: &conversation,
            reviews: &reviews,
            threads,
            stored,
            ..self.clone()
        };
        (!is_same).then(|| then.judge_all(policy).0)
    }
}

/// `today`, if it leaves less than the record does. An objection that came with a late reading is no debt of the merge.
fn made_good(
    outcomes: &Outcomes,
    report: &Report,
    mut today: MergeOutcome,
) -> Option<MergeOutcome> {
    let old: HashSet<&String> = outcomes.then.objections.iter().collect();
    today.objections.retain(|objection| old.contains(objection));
    let left = |outcome: &MergeOutcome| outcome.unread().count() + outcome.objections.len();
    let facts = report.facts();
    let to_read = facts.uncovered_blocks
        + facts.unreviewed_pages
        + facts.undetermined_inputs
        + facts.missed_pages;
    let is_settled = to_read + today.objections.len() == 0;
    // A newer splitter may find nothing left where nobody has done anything.
    let is_read_since =
        today.blocks.iter().flat_map(|block| &block.verdicts).any(|it| it.at > today.merge.at);
    let has_news = is_read_since || today.objections.len() < outcomes.latest().objections.len();
    let is_progress = today.result != MergeResult::Unknown
        && has_news
        && (is_settled || left(&today) < left(outcomes.latest()));
    today.result = if is_settled { MergeResult::Late } else { MergeResult::Uncovered };
    today.overridden = None;
    is_progress.then_some(today)
}

fn outcome(report: &Report, landing: &Landing, past: Option<&dyn Past>) -> MergeOutcome {
    let is_in_doubt = report.facts().uncovered_blocks > 0 && !landing.doubts.is_empty();
    let mut outcome = landing.blank.clone();
    outcome.result = match () {
        () if !report.limits.gaps.is_empty() => MergeResult::Unknown,
        () if report.covered && report.blocks.iter().any(BlockReport::is_exempt) => {
            MergeResult::Exempt
        }
        () if report.covered => MergeResult::Covered,
        () if report.overridden.is_some() => MergeResult::Overridden,
        () if is_in_doubt => MergeResult::Unknown,
        () => MergeResult::Uncovered,
    };
    (outcome.author, outcome.overridden) = (report.author.clone(), report.overridden.clone());
    outcome.blocks = report.blocks.iter().map(|block| merged_block(block, past)).collect();
    outcome.objections = objections(report);
    outcome
}

fn objections(report: &Report) -> Vec<String> {
    let comments = report.open_comments().0.into_iter().map(|comment| comment.url());
    let requests = report.change_requests.iter().map(|request| &*request.url);
    let threads = report.threads.iter().filter(|thread| thread.holds).map(|thread| &*thread.url);
    let objected = report.blocks.iter().filter(|it| it.state() == BlockState::ChangesRequested);
    let verdicts = objected.flat_map(BlockReport::verdicts).filter(|it| {
        it.counts
            && it.standing.stands()
            && !it.superseded
            && it.verdict == review_model::Judgement::Changes
    });
    let mut all = Vec::from_iter(
        comments
            .chain(requests)
            .chain(threads)
            .chain(verdicts.map(|it| &*it.url))
            .map(str::to_owned),
    );
    all.sort();
    all.dedup();
    all
}

fn merged_block(block: &BlockReport, past: Option<&dyn Past>) -> MergedBlock {
    let state = match block.state() {
        BlockState::Reviewed if block.is_waived() => Readership::Waived,
        BlockState::Reviewed => Readership::Read,
        BlockState::ChangesRequested => Readership::Objected,
        _ if block.is_exempt() => Readership::Exempt,
        _ => Readership::Unread,
    };
    let since =
        block.verdicts().iter().rev().filter(|it| it.counts).find_map(|it| it.since.as_deref());
    let whole = past
        .filter(|_| !block.is_reverted())
        .and_then(|past| past.whole_diff(block.change(), None));
    let mut merged =
        MergedBlock::new(block.change(), whole.as_deref().or(since).map_or(0, lines_in), state);
    merged.since =
        since.filter(|since| (1..=LONGEST_DIFF).contains(&since.len())).map(str::to_owned);
    let standing = block
        .verdicts()
        .iter()
        .filter(|it| (it.counts || it.seconds) && it.standing.stands() && !it.superseded);
    merged.verdicts = standing
        .map(|it| {
            MergedVerdict::new(
                it.reviewer.clone(),
                it.verdict,
                it.reason.clone(),
                it.at.clone(),
                it.url.clone(),
            )
        })
        .collect();
    merged
}
