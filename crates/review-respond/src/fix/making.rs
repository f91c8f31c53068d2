//! Making the fixes: by code for a suggestion whose lines are unchanged, and otherwise by an agent.

use review_agent::Prompt;
use review_git::{Edit, ObjectId};
use review_triage::{has_prose, replace_lines};

use super::choice::Work;
use super::editor::{self, Proposal, Purpose};
use super::outcomes::{Attempt, Stop};
use super::round::Round;
use super::{FixJob, FixOutcome};
use crate::topic::place;
use crate::triage::{lines_around, transcript};
use crate::{RespondError, fixes};

const INSTRUCTIONS: &str = include_str!("../../prompts/fix.md");

/// Tries each work on top of the last.
pub(super) async fn make_all<'a>(
    chosen: Vec<Work<'a>>,
    round: &Round,
    job: &FixJob,
) -> Result<Vec<Attempt<'a>>, RespondError> {
    let mut attempts = Vec::new();
    for work in chosen {
        match make(&work, round, job).await {
            Ok(commit) => attempts.push((work, Ok(commit))),
            Err(Stop::Setback(setback)) => attempts.push((work, Err(setback))),
            Err(Stop::Error(error)) => return Err(error),
        }
    }
    Ok(attempts)
}

async fn make(work: &Work<'_>, round: &Round, job: &FixJob) -> Result<ObjectId, Stop> {
    if let Some(rival) = &work.rival {
        let why = format!(
            "{rival} asks for something else on the same lines: name one of them with `--threads`"
        );
        return Err(FixOutcome::LeftForPerson.because(why));
    }
    let lead = work.lead();
    (job.progress)(&format!("Fixing {}", lead.judged.spot));
    let proposal = match without_agent(work, round, job)? {
        Some(proposal) => proposal,
        None => editor::edit("fix", prompt(work, round, job)?, &round.checkout, job).await?,
    };
    let topics = work.items.iter().map(|item| &item.topic);
    let removal = work.feature.as_ref().map(|feature| format!("remove {feature}"));
    let purpose = Purpose {
        subject: removal.unwrap_or_else(|| lead.judged.summary.clone()),
        trailers: topics
            .clone()
            .map(|it| fixes::trailer(it.first().id(), it.last().id()))
            .collect(),
        link: lead.topic.first().url(),
        remark: &topics.map(|it| it.first().body()).collect::<String>(),
        path: lead.topic.thread().map(|thread| &*thread.path),
        feature: work.feature.as_deref(),
    };
    editor::commit(proposal, &purpose, &round.checkout, &job.launcher)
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
    let Some(suggestion) = lead.suggestion() else { return Ok(None) };
    match lines.and_then(|lines| replace_lines(&file, lines, &suggestion)) {
        Some(content) => {
            let edit =
                Edit { path: thread.path.clone(), content: Some(content), is_executable: None };
            let summary = (!has_prose(thread.first.body()))
                .then(|| format!("apply the suggestion at {}", lead.judged.spot));
            Ok(Some(Proposal { edits: vec![edit], summary }))
        }
        None if has_prose(thread.first.body()) && job.editor().is_some() => Ok(None),
        None => skip("the lines of its suggestion have changed"),
    }
}

fn prompt(work: &Work<'_>, round: &Round, job: &FixJob) -> Result<Prompt, RespondError> {
    let Round { checkout, code, distrusted, .. } = round;
    let mut prompt =
        Prompt::new(INSTRUCTIONS).with("From the person who asks", &job.judging.context);
    if let Some(feature) = &work.feature {
        let task = "The remarks below are about a feature that this change does not need. Do not mend it: remove it, with its own tests.";
        prompt = prompt.with("This fix is a removal", task).with_fenced("The feature", feature);
    }
    for item in &work.items {
        let trusted =
            item.topic.comments().filter(|comment| !distrusted.contains(comment.author()));
        prompt = prompt.with_fenced("The remark, and any replies", &transcript(trusted));
        let Some(thread) = item.topic.thread() else { continue };
        let line =
            checkout.lines_now(thread)?.map(|[_, last]| last).or_else(|| code.line_of(thread));
        let around = lines_around(&checkout.read(&thread.path)?.unwrap_or_default(), line);
        prompt = prompt
            .with_fenced("Where it is now", &place(&thread.path, line))
            .with_fenced("The hunk that its author saw", &thread.anchor.hunk)
            .with_fenced("The code there now", &around);
    }
    Ok(prompt)
}
