//! What was already known of the change when it was pinned. Nothing is run or waited for.

use review_flow::{Feedback, OnGitHub, to_commit};
use review_forge::{Check, Pull};
use review_model::{Comment, Resolution, ReviewState, Thread};
use review_triage::{Finding, cut, marker, summary_of};

use crate::target::Pinned;
use crate::{LanesError, TargetKind};

const MOST_COMMITS: usize = 50;
const MOST_REMARKS: usize = 100;
const MOST_REPLIES: usize = 5;
const LONGEST_REMARK: usize = 400;

#[derive(Default)]
pub(crate) struct Evidence {
    pub(crate) commits: Vec<String>,
    pub(crate) checks: Vec<Check>,
    pub(crate) remarks: Vec<String>,
    /// Whether a person objects to the change as a whole.
    pub(crate) is_disputed: bool,
    /// What could not be had.
    pub(crate) gaps: Vec<String>,
}

impl Evidence {
    pub(crate) async fn gather(
        pinned: &Pinned,
        pull: Option<(&OnGitHub, &Pull)>,
    ) -> Result<Self, LanesError> {
        let (mut evidence, [base, head]) = (Self::default(), pinned.span);
        if matches!(pinned.packet.kind, TargetKind::PullRequest | TargetKind::BranchDiff) {
            let commits = pinned.snapshot.repository().log(Some(base), head, None, MOST_COMMITS)?;
            evidence.commits = commits
                .iter()
                .rev()
                .map(|commit| summary_of(&commit.message, LONGEST_REMARK))
                .collect();
        }
        let Some((source, pull)) = pull else { return Ok(evidence) };
        let checks = source.forge().checks(pull.id.repo(), &to_commit(head)).await;
        let unread = |error| format!("Some check results could not be read: {error}");
        evidence.gaps.extend(checks.errors.iter().map(unread));
        evidence.checks = checks.found;
        match source.said(pull).await {
            Ok(said) => evidence.add_remarks(&said, pull),
            Err(error) => {
                evidence.gaps.push(format!("Earlier comments could not be read: {error}"))
            }
        }
        Ok(evidence)
    }

    fn add_remarks(&mut self, said: &Feedback, pull: &Pull) {
        let general =
            said.reviews.iter().map(|review| &review.said).chain(said.conversation.comments());
        let general =
            general.filter(|it| is_others(it) && !it.is_abuse() && !it.body().trim().is_empty());
        let threads = said.threads.iter().filter_map(thread_in_short);
        self.remarks = general.map(|comment| in_short(comment, "")).chain(threads).collect();
        if self.remarks.len() > MOST_REMARKS {
            self.gaps.push(format!(
                "The lanes saw the last {MOST_REMARKS} of {} earlier comments.",
                self.remarks.len()
            ));
            self.remarks.drain(..self.remarks.len() - MOST_REMARKS);
        }
        self.gaps.extend(said.limits.gaps.iter().map(|gap| format!("Not known: {gap}")));
        self.is_disputed = is_disputed(said, pull);
    }

    /// The checks, as a lane reads them.
    pub(crate) fn check_results(&self) -> String {
        let line = |check: &Check| {
            format!("{}: {}. {}\n", check.name, check.state, cut(&check.summary, 1_000, "…"))
        };
        self.checks.iter().map(line).collect()
    }

    /// What the checks leave open.
    pub(crate) fn validation_gaps(&self) -> Vec<String> {
        let has_not_passed =
            |check: &&Check| !matches!(&*check.state, "success" | "neutral" | "skipped");
        let open = self
            .checks
            .iter()
            .filter(has_not_passed)
            .map(|check| format!("The check {} is at: {}.", check.name, check.state));
        let none = self
            .checks
            .is_empty()
            .then(|| "No check result was at hand, and a review runs no test or build.".to_owned());
        open.chain(none).chain(self.gaps.clone()).collect()
    }
}

/// Our own findings are left out: a lane that saw them would keep quiet, and the review would look clean.
fn is_others(comment: &Comment) -> bool {
    !comment.body().contains(review_model::tag::MARKER)
        || marker::has_kind(comment.body(), review_model::tag::SAID)
}

fn in_short(comment: &Comment, place: &str) -> String {
    let bot = if comment.is_by_bot() { " (a bot)" } else { "" };
    format!("{}{bot}{place}: {}", comment.author(), summary_of(comment.body(), LONGEST_REMARK))
}

/// The remark, how it stands, and the last replies. Those that revpin posted count too: they say what was fixed or dismissed.
fn thread_in_short(thread: &Thread) -> Option<String> {
    let at = thread.anchor.line.map(|line| format!(":{line}")).unwrap_or_default();
    let state = match &thread.resolution {
        Resolution::Resolved(by) => format!("resolved by {by}"),
        Resolution::Unresolved => "unresolved".to_owned(),
        _ => "not known to be resolved".to_owned(),
    };
    let outdated = if thread.anchor.is_outdated { ", and its lines were edited since" } else { "" };
    let place = format!(" on {}{at}", thread.path);
    let mut text = match is_others(&thread.first) {
        true => in_short(&thread.first, &place),
        false if thread.replies.iter().any(is_others) => format!("An automated finding{place}."),
        false => return None,
    };
    let earlier = thread.replies.len().saturating_sub(MOST_REPLIES);
    text.extend((earlier > 0).then(|| format!("\n  ({earlier} earlier replies are left out)")));
    text.extend(
        thread.replies[earlier..].iter().map(|it| format!("\n  {}", in_short(it, " replied"))),
    );
    Some(format!("{text}\n  The thread is {state}{outdated}."))
}

/// A request for changes that stands, or an open thread that questions the design.
fn is_disputed(said: &Feedback, pull: &Pull) -> bool {
    const ABOUT_DESIGN: [&str; 5] =
        ["approach", "architecture", "redesign", "wrong place", "wrong layer"];
    let is_reviewers = |comment: &Comment| {
        !comment.is_by_bot()
            && !comment.author().is_same_person(&pull.author)
            && !marker::has_kind(comment.body(), Finding::MARKER_KIND)
    };
    let sides = || {
        said.reviews.iter().filter(|review| review.state.takes_a_side() && !review.is_by_model())
    };
    let mut last_words = sides()
        .filter_map(|review| sides().rfind(|later| later.said.author() == review.said.author()));
    let open = said.threads.iter().filter(|thread| !thread.is_resolved());
    let mut remarks = open.map(|thread| &thread.first).chain(said.conversation.comments());
    last_words
        .any(|review| review.state == ReviewState::ChangesRequested && is_reviewers(&review.said))
        || remarks.any(|comment| {
            let text = comment.body().to_lowercase();
            is_reviewers(comment)
                && review_triage::asks_for_something(&text, false)
                && ABOUT_DESIGN.iter().any(|words| text.contains(words))
        })
}
