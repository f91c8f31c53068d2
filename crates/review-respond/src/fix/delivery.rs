//! Writing to the pull request: the commits, the replies, and what local rounds left for people.

use std::fs::File;

use review_flow::{Feedback, OnGitHub, Warnings, Workspace};
use review_forge::{ForgeError, InlineDraft, Pull};
use review_git::GitError;
use review_lanes::Rounds;
use review_model::Comment;
use review_triage::{code_span, marker};

use super::checkout::Checkout;
use super::deferred::{self, Observation};
use super::round::Round;
use super::{FixJob, Fixed, FixedThread, Upstream};
use crate::RespondError;
use crate::discussion::Discussion;
use crate::reply::Planner;
use crate::topic::place;

/// The pull request that a round's remarks came from.
pub(super) struct Recipient<'a> {
    pub(super) upstream: &'a Upstream,
    pub(super) pull: Pull,
    /// Its open threads that the round could not act on.
    pub(super) left_out: Vec<FixedThread>,
    /// Keeps other runs off it until this one ends.
    pub(super) _lock: Option<File>,
}

/// Nothing is written while the tests fail. A write that fails is a shortfall, since the commits stand.
pub(super) async fn deliver(
    mut fixed: Fixed,
    to: &Recipient<'_>,
    round: &Round,
    job: &FixJob,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> Result<Fixed, RespondError> {
    fixed.findings.extend_from_slice(&to.left_out);
    fixed.has_unpushed = round.checkout.has_new_commits()?;
    if !fixed.tests_fail()
        && let Err(error) = push_and_post(&mut fixed, to, round, job, workspace, warnings).await
    {
        fixed.shortfalls.push(error.to_string());
    }
    Ok(fixed)
}

/// Each as far as it is asked for. Replies go by what GitHub has after the push.
async fn push_and_post(
    fixed: &mut Fixed,
    Recipient { upstream, pull, .. }: &Recipient<'_>,
    round: &Round,
    job: &FixJob,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> Result<(), RespondError> {
    let source = &upstream.source;
    if upstream.push && fixed.has_unpushed {
        source.push(&round.checkout.branch, pull, &job.launcher.withheld).await?;
        (fixed.pushed, fixed.has_unpushed) = (true, false);
    }
    if !upstream.post {
        return Ok(());
    }
    let pushed = source.fetch(pull.id.number()).await?;
    let discussion = Discussion::load(source, pushed, None, workspace, warnings).await?;
    let mut plan = Planner::new(&discussion, &round.triage)?.plan_triaged(&job.choosing.only);
    if let Some(person) = job.choosing.person {
        plan.confirm_candidates(person, &job.judging.now)?;
    }
    let context = round.files.context().ok().flatten().unwrap_or_default();
    plan.account_for(fixed, &context);
    fixed.replies = Some(plan.carry_out(source, true, upstream.resolve).await?);
    let rounds = Rounds::of(pull, job.judging.temp.as_deref(), workspace);
    // Their lines are followed to the checkout's head, so that must be the pull request's.
    for rounds in rounds.iter().filter(|_| !fixed.has_unpushed) {
        fixed.observations_posted += post_deferred(rounds, round, source, &discussion.pull).await?;
    }
    Ok(())
}

/// Posts what `rounds` has waiting and GitHub has not, and returns how many that was.
async fn post_deferred(
    rounds: &Rounds,
    round: &Round,
    source: &OnGitHub,
    pull: &Pull,
) -> Result<usize, RespondError> {
    let all = deferred::waiting(rounds)?;
    if all.is_empty() {
        return Ok(0);
    }
    let said = source.said(pull).await?;
    let mut due: Vec<&Observation> = Vec::new();
    for observation in &all {
        if due.iter().all(|it| it.key() != observation.key())
            && !is_posted(observation, &said, round, source).await?
        {
            due.push(observation);
        }
    }
    send(&due, &said, &round.checkout, source, pull).await?;
    let count = due.len();
    deferred::mark_posted(rounds, all)?;
    Ok(count)
}

async fn is_posted(
    observation: &Observation,
    said: &Feedback,
    round: &Round,
    source: &OnGitHub,
) -> Result<bool, RespondError> {
    if let Some(gap) =
        said.limits.gaps.first().filter(|_| !said.limits.degraded || said.threads.is_empty())
    {
        return Err(RespondError::Unlisted(gap.clone()));
    }
    let comments =
        said.threads.iter().map(|thread| &thread.first).chain(said.conversation.comments());
    for comment in comments.filter(|comment| marker::is_in(comment.body(), &observation.key())) {
        if source.believes(comment.author(), round.code.policy()).await? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// As one review; if GitHub refuses that, one by one; and in the conversation, what has no line that it takes.
async fn send(
    due: &[&Observation],
    said: &Feedback,
    checkout: &Checkout,
    source: &OnGitHub,
    pull: &Pull,
) -> Result<(), RespondError> {
    let (forge, mut placed, mut unplaced) = (source.forge(), Vec::new(), Vec::new());
    for &observation in due {
        match draft(observation, checkout)? {
            Some(draft) => placed.push((observation, draft)),
            None => unplaced.push(observation),
        }
    }
    let drafts: Vec<InlineDraft> = placed.iter().map(|(_, draft)| draft.clone()).collect();
    let batch = async || forge.start_threads(pull, &opening(&placed), &drafts).await;
    match if drafts.is_empty() { Ok(()) } else { batch().await } {
        Err(ForgeError::Invalid { .. }) => {
            let last_seen =
                said.threads.iter().flat_map(|thread| thread.comments()).map(Comment::id).max();
            for (observation, draft) in &placed {
                match forge.start_thread(pull, draft, last_seen).await {
                    Err(ForgeError::Invalid { .. }) => unplaced.push(observation),
                    sent => drop(sent?),
                }
            }
        }
        sent => sent?,
    }
    let known = said.conversation.ids();
    for observation in unplaced {
        let place = place(&observation.path, observation.line);
        let body = format!("On {}:\n\n{}", code_span(&place), observation.text());
        forge.post_once(&pull.id, &body, &known).await?;
    }
    Ok(())
}

fn draft(observation: &Observation, checkout: &Checkout) -> Result<Option<InlineDraft>, GitError> {
    let made_at =
        observation.head.as_ref().and_then(|head| checkout.repository().find_commit(head).ok()?);
    let line = match (observation.line, made_at) {
        (Some(line), Some(commit)) => {
            checkout.follow(commit, &observation.path, [line; 2])?.map(|[line, _]| line)
        }
        (line, _) => line,
    };
    Ok(line.map(|line| InlineDraft {
        path: observation.path.clone(),
        line,
        start_line: None,
        is_on_base: false,
        body: observation.text(),
    }))
}

fn opening(placed: &[(&Observation, InlineDraft)]) -> String {
    let rounds: std::collections::BTreeSet<u64> =
        placed.iter().map(|(observation, _)| observation.round).collect();
    let keys: String = placed.iter().map(|(observation, _)| observation.key()).collect();
    let mark = marker::line(&format!("observations {}", &crate::digest(keys.as_bytes())[..16]));
    format!("Observations accumulated from {} local review rounds:\n\n{mark}", rounds.len())
}
