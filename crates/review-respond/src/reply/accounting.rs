//! After `fix`, every finding that was judged gets a reply, also with the autoskillit workflow's markers.

use review_lanes::DiffContext;
use review_triage::{Disposition, Stance, marker};

use super::Progress;
use super::plan::Plan;
use crate::{FixOutcome, Fixed, JudgedBy};

impl Plan<'_> {
    /// A fix that failed or is not pushed, and a thread that nobody judged, wait for the next run.
    pub(crate) fn account_for(&mut self, fixed: &Fixed, context: &DiffContext) {
        for step in &mut self.steps {
            let Some((topic, judged)) =
                step.topic.and_then(|topic| Some((topic, self.planner.triage.of(topic)?)))
            else {
                continue;
            };
            let Some(handled) = fixed.of(judged) else { continue };
            // The tests passed with commits that the pull request lacks.
            if fixed.has_unpushed
                && step.reply.stance == Some(Stance::Fixed)
                && step.reply.body.take().is_some()
            {
                (step.reply.status, step.reply.reason) =
                    (Progress::Skipped, Some("later commits are not pushed".to_owned()));
            }
            let is_for_person = match handled.outcome {
                FixOutcome::Skipped | FixOutcome::LeftForPerson => {
                    judged.judged_by != JudgedBy::Failure
                }
                FixOutcome::NotChosen => {
                    judged.disposition == Disposition::NeedsHuman
                        && judged.judged_by == JudgedBy::Agent
                }
                FixOutcome::Fixed | FixOutcome::FixedBefore | FixOutcome::Failed => false,
            };
            if is_for_person && step.reply.status == Progress::Skipped && !topic.is_resolved() {
                *step = self.planner.reasoned(topic, judged, Stance::Flagged);
            }
            let (Some(body), Some(stance)) = (&mut step.reply.body, step.reply.stance) else {
                continue;
            };
            let entry = context.context_entries.iter().find(|it| {
                Some(&it.path) == judged.spot.path.as_ref() && it.line == judged.spot.line
            });
            if stance.verdict() == "DISCUSS" {
                let dimension = entry.map_or("", |entry| &entry.dimension);
                body.extend(["\n", &marker::review_flag(judged.severity.tier(), dimension)]);
            }
            body.extend(["\n", &marker::resolved(topic.first().id(), stance.verdict())]);
        }
    }
}
