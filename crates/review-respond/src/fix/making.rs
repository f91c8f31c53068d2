//! Making the fixes: by code for a suggestion whose lines are unchanged, and otherwise by an agent.

use std::collections::HashSet;

use review_agent::Prompt;
use review_git::Edit;
use review_triage::{has_prose, replace_lines};

use super::choice::Work;
use super::editor::{self, Proposal, Purpose};
use super::outcomes::{Attempt, Setback, Settled, Stop};
use super::round::{Item, Round};
use super::{FixJob, FixOutcome};
use crate::topic::place;
use crate::triage::{commits_since, lines_around, transcript, with_background};
use crate::{RespondError, fixes};

const INSTRUCTIONS: &str = include_str!("../../prompts/fix.md");

/// Tries each work on top of the last.
pub(super) async fn make_all<'a>(
    chosen: Vec<Work<'a>>,
    round: &Round,
    job: &FixJob,
) -> Result<Vec<Attempt<'a>>, RespondError> {
    let mut attempts = Vec::new();
    for mut work in chosen {
        let proposal = propose(&work, round, job).await;
        if let Ok(Proposal { left_open, .. }) = &proposal {
            let left_open = &work.left_open(left_open.as_deref());
            let why =
                "it is opposed to another remark on the same lines: name one with `--threads`";
            attempts.push((
                work.split_off(left_open),
                Err(Setback(FixOutcome::LeftForPerson, why.to_owned())),
            ));
        }
        if work.items.is_empty() {
            continue;
        }
        match proposal.and_then(|proposal| settle(proposal, &work, round, job)) {
            Ok(settled) => attempts.push((work, Ok(settled))),
            Err(Stop::Setback(setback)) => attempts.push((work, Err(setback))),
            Err(Stop::Error(error)) => return Err(error),
        }
    }
    Ok(attempts)
}

async fn propose(work: &Work<'_>, round: &Round, job: &FixJob) -> Result<Proposal, Stop> {
    let unweighed = work.items.last().filter(|_| work.is_in_doubt && job.editor().is_none());
    if let Some(rival) = work.rival.as_ref().or(unweighed.map(|item| &item.judged.spot.id)) {
        let why = format!(
            "{} and {rival} may ask for different things on the same lines: name one of them with `--threads`",
            work.lead().judged.spot.id
        );
        return Err(FixOutcome::LeftForPerson.because(why));
    }
    (job.progress)(&format!("Fixing {}", work.lead().judged.spot));
    match without_agent(work, round, job)? {
        Some(proposal) => Ok(proposal),
        None => editor::edit("fix", prompt(work, round, job)?, &round.checkout, job).await,
    }
}

fn settle(
    proposal: Proposal,
    work: &Work<'_>,
    round: &Round,
    job: &FixJob,
) -> Result<Settled, Stop> {
    let lead = work.lead();
    if let Some(named) = &proposal.fixed_in {
        let history = round.checkout.history()?;
        let checked =
            work.items.iter().map(|it| history.check_fix(named, &it.topic, &it.judged.evidence));
        let commits = checked.collect::<Result<Vec<_>, _>>();
        return Ok(Settled::Found(
            commits.map_err(|why| FixOutcome::LeftForPerson.because(why))?[0],
        ));
    }
    let topics = work.items.iter().map(|item| &item.topic);
    let removal = work.feature.as_ref().map(|feature| format!("remove {feature}"));
    let suggested = lead
        .suggestion()
        .filter(|_| !work.is_in_doubt)
        .map(|_| format!("apply the suggestion at {}", lead.judged.spot));
    let purpose = Purpose {
        subject: removal.or(suggested).unwrap_or_else(|| lead.judged.summary.clone()),
        trailers: topics
            .clone()
            .map(|it| fixes::trailer(it.first().id(), it.last().id()))
            .collect(),
        link: lead.topic.first().url(),
        remark: &topics.map(|it| it.first().body()).collect::<String>(),
        path: lead.topic.thread().map(|thread| &*thread.path),
        feature: work.feature.as_deref(),
    };
    editor::commit(proposal, &purpose, &round.checkout, &job.launcher).map(Settled::Made)
}

/// The edit, if code can make it. It stops a fix that nobody should make.
fn without_agent(work: &Work<'_>, round: &Round, job: &FixJob) -> Result<Option<Proposal>, Stop> {
    let (lead, skip) = (work.lead(), |why: &str| Err(FixOutcome::Skipped.because(why)));
    let Some(thread) = lead.topic.thread().filter(|_| work.feature.is_none()) else {
        return Ok(None);
    };
    let Some(file) = round.checkout.read(&thread.path)? else {
        return skip("its file does not exist on this branch");
    };
    let lines = round.checkout.lines_now(thread)?;
    let is_past_the_end = lines.is_some_and(|lines| replace_lines(&file, lines, "").is_none());
    let is_outdated = !thread.anchor.is_on_file && thread.anchor.is_outdated;
    if is_past_the_end || (is_outdated && lines.is_none() && round.code.line_of(thread).is_none()) {
        return skip("its lines no longer exist");
    }
    let Some(suggestion) = lead.suggestion().filter(|_| !work.is_in_doubt) else { return Ok(None) };
    match lines.and_then(|lines| replace_lines(&file, lines, &suggestion)) {
        Some(content) => {
            let edit =
                Edit { path: thread.path.clone(), content: Some(content), is_executable: None };
            Ok(Some(Proposal { edits: vec![edit], ..Proposal::default() }))
        }
        None if has_prose(thread.first.body()) && job.editor().is_some() => Ok(None),
        None => skip("the lines of its suggestion have changed"),
    }
}

fn prompt(work: &Work<'_>, round: &Round, job: &FixJob) -> Result<Prompt, RespondError> {
    let Round { checkout, code, distrusted, goal, .. } = round;
    let start = Prompt::new(INSTRUCTIONS).with("From the person who asks", &job.judging.context);
    let threads = || work.items.iter().filter_map(|item| item.topic.thread());
    let mut prompt = with_background(start, code, goal, threads().map(|thread| &*thread.path))?;
    if let Some(feature) = &work.feature {
        let task = "The remarks below are about a feature that this change does not need. Do not mend it: remove it, with its own tests.";
        prompt = prompt.with("This fix is a removal", task).with_fenced("The feature", feature);
    }
    let mut shown = HashSet::new();
    for (Item { topic, judged, .. }, number) in work.items.iter().copied().zip(1..) {
        let trusted = topic.comments().filter(|comment| !distrusted.contains(comment.author()));
        prompt = prompt
            .with_fenced(&format!("Remark {number}, and any replies"), &transcript(trusted))
            .with_fenced("What its judge found", &judged.grounds());
        let Some(thread) = topic.thread() else { continue };
        let lines = checkout.lines_now(thread)?;
        let line = lines.map(|[_, last]| last).or_else(|| code.line_of(thread));
        let around = lines_around(&checkout.read(&thread.path)?.unwrap_or_default(), line);
        let around = around
            .split_inclusive('\n')
            .filter(|row| shown.insert((&thread.path, (*row).to_owned())));
        let hunk = if lines.is_none() { &*thread.anchor.hunk } else { "" };
        prompt = prompt
            .with_fenced("Where it is now", &place(&thread.path, line))
            .with_fenced("The hunk that its author saw", hunk)
            .with_fenced("The code there now", &around.collect::<String>());
    }
    Ok(prompt.with_fenced(
        "The commits since the remark",
        &commits_since(&checkout.history()?, &work.lead().topic),
    ))
}
