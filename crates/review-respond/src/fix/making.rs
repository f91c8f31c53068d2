//! Making the fixes: by code for a suggestion whose lines are unchanged, and otherwise by an agent.

use review_agent::Prompt;
use review_git::{Edit, ObjectId};
use review_triage::{has_prose, replace_lines};

use super::choice::Work;
use super::editor::{self, Proposal, Purpose};
use super::outcomes::{Attempt, Setback};
use super::round::Round;
use super::{FixJob, FixOutcome};
use crate::triage::{lines_around, transcript};
use crate::{RespondError, fixes};

const INSTRUCTIONS: &str = include_str!("../../prompts/fix.md");

/// Tries each work that nothing stands in the way of, each on top of the last.
pub(super) async fn make_all<'a>(
    chosen: Vec<(Work<'a>, Option<Setback>)>,
    round: &Round,
    job: &FixJob,
) -> Result<Vec<Attempt<'a>>, RespondError> {
    let mut attempts = Vec::new();
    for (work, setback) in chosen {
        let made = match setback {
            Some(setback) => Err(setback),
            None => make(&work, round, job).await?,
        };
        attempts.push((work, made));
    }
    Ok(attempts)
}

async fn make(
    work: &Work<'_>,
    round: &Round,
    job: &FixJob,
) -> Result<Result<ObjectId, Setback>, RespondError> {
    let lead = work.lead();
    (job.progress)(&format!("Fixing {}", lead.judged.spot));
    let proposal = match without_agent(work, round, job.editor().is_some())? {
        Some(settled) => settled,
        None => {
            editor::edit("fix", prompt(work, round, &job.judging.context)?, &round.checkout, job)
                .await?
        }
    };
    let purpose = Purpose {
        subject: work
            .feature
            .as_ref()
            .map_or(lead.judged.summary.clone(), |feature| format!("remove {feature}")),
        trailers: work
            .items
            .iter()
            .map(|item| fixes::trailer(item.topic.first().id(), item.topic.last().id()))
            .collect(),
        link: lead.topic.first().url(),
        remark: &work.items.iter().map(|item| item.topic.first().body()).collect::<String>(),
        path: lead.topic.thread().map(|thread| &*thread.path),
        feature: work.feature.as_deref(),
    };
    match proposal {
        Ok(proposal) => editor::commit(proposal, &purpose, &round.checkout, &job.launcher),
        Err(setback) => Ok(Err(setback)),
    }
}

/// The edit that code can make, or the reason why nobody should make one.
fn without_agent(
    work: &Work<'_>,
    Round { checkout, code, .. }: &Round,
    has_editor: bool,
) -> Result<Option<Result<Proposal, Setback>>, RespondError> {
    let (lead, skip) =
        (work.lead(), |why: &str| Ok(Some(Err(Setback(FixOutcome::Skipped, why.to_owned())))));
    let Some(thread) = lead.topic.thread().filter(|_| work.feature.is_none()) else {
        return Ok(None);
    };
    let Some(file) = checkout.read(&thread.path)? else {
        return skip("its file does not exist on this branch");
    };
    let lines = checkout.lines_now(thread)?;
    let is_past_the_end = lines.is_some_and(|lines| replace_lines(&file, lines, "").is_none());
    if is_past_the_end
        || (!thread.anchor.is_on_file
            && thread.anchor.is_outdated
            && lines.is_none()
            && code.line_of(thread).is_none())
    {
        return skip("its lines no longer exist");
    }
    let Some(suggestion) = lead.suggestion() else { return Ok(None) };
    match lines.and_then(|lines| replace_lines(&file, lines, &suggestion)) {
        Some(content) => {
            let edit =
                Edit { path: thread.path.clone(), content: Some(content), is_executable: None };
            let summary = (!has_prose(thread.first.body()))
                .then(|| format!("apply the suggestion at {}", lead.judged.spot));
            Ok(Some(Ok(Proposal { edits: vec![edit], summary })))
        }
        None if has_prose(thread.first.body()) && has_editor => Ok(None),
        None => skip("the lines of its suggestion have changed"),
    }
}

fn prompt(work: &Work<'_>, round: &Round, context: &str) -> Result<Prompt, RespondError> {
    let Round { checkout, code, distrusted, .. } = round;
    let mut prompt = Prompt::new(INSTRUCTIONS).with("From the person who asks", context);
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
            .with_fenced(
                "Where it is now",
                &line.map_or(thread.path.clone(), |line| format!("{}:{line}", thread.path)),
            )
            .with_fenced("The hunk that its author saw", &thread.anchor.hunk)
            .with_fenced("The code there now", &around);
    }
    Ok(prompt)
}
