//! What of a judged pull request goes onto the state branch.

use std::collections::HashSet;

use review_coverage::{Policy, Report};
use review_forge::{Forge, Pull};
use review_kg::Stored;
use review_model::{Comment, Hash, MergeResult, Place, Records, ReviewComment, Sighting, Timeline};

use super::{Judged, Run, summary};
use crate::FlowError;
use crate::loading::Saved;

pub(super) enum Outcome {
    Stored,
    /// Another run stored something first, so this one's judgement is out of date.
    Overtaken,
}

impl<F: AsRef<dyn Forge>> Run<'_, F> {
    pub(super) fn record(&mut self, pull: &Pull, judged: &Judged) -> Result<Outcome, FlowError> {
        let loaded = &judged.loaded;
        // A record is for ever, so none may rest on a guess.
        let timeline = loaded.timeline.as_ref().filter(|_| loaded.is_timeline_whole);
        let (Some(store), Some(timeline), false) =
            (&loaded.store, timeline, loaded.limits.provisional)
        else {
            return Err(FlowError::Unsure);
        };
        let name = &store.branch.name;
        self.writes.branch = Some(name.clone());
        check_apart(name, pull)?;
        let mut wanted = to_keep(pull, judged, timeline);
        self.asked.iter().for_each(|(head, login)| wanted.journal.note_asked(head, login));
        // An outcome is of the whole merge, and is written once, so it waits until all is known.
        let outcomes = judged.report.merged().map(|merged| &merged.outcomes).filter(|outcomes| {
            outcomes.result() != MergeResult::Unknown && self.job.settings.scope.folio.is_none()
        });
        let saved = if self.job.dry_run {
            Saved::Files(store.files_for(&wanted, outcomes).len())
        } else {
            store.save(&wanted, outcomes)?
        };
        self.has_news |= !matches!(saved, Saved::Files(0));
        let Saved::Files(files) = saved else { return Ok(Outcome::Overtaken) };
        self.writes.files += files;
        Ok(Outcome::Stored)
    }
}

/// `sync` never writes the default branch, nor either branch of the pull request.
pub(super) fn check_apart(branch: &String, pull: &Pull) -> Result<(), FlowError> {
    let own = Some(&pull.head_branch).filter(|_| pull.head_repo.as_ref() == Some(pull.id.repo()));
    if [own, Some(&pull.base_branch), pull.default_branch.as_ref()].contains(&Some(branch)) {
        return Err(FlowError::NotApart(branch.clone()));
    }
    Ok(())
}

fn to_keep(pull: &Pull, Judged { loaded, report }: &Judged, timeline: &Timeline) -> Stored {
    // A comment that only the pull request's own branch knows of may be made up.
    let stored: HashSet<_> =
        loaded.stored.records.comments().iter().map(ReviewComment::id).collect();
    let is_real = |comment: &&ReviewComment| {
        stored.contains(&comment.id()) || loaded.conversation.get(comment.id().comment()).is_some()
    };
    let comments = report.records().comments().iter().filter(is_real).cloned().collect();

    let mut journal = loaded.stored.journal.clone();
    if let (Some(head), Some(merge_base), None) =
        (report.head().commit(), report.base().commit(), report.merged())
    {
        let mut sighting = Sighting::new(head.clone(), &pull.base_branch, merge_base.clone());
        let said =
            loaded.conversation.comments().iter().filter(|comment| !summary::has_marker(comment));
        (sighting.retargetings, sighting.after_comment) =
            (timeline.course.retargetings.len(), said.map(Comment::id).max());
        journal.note_head(sighting);
    }
    report.overridden().inspect(|standing| journal.note_override(standing));
    if !loaded.has_ended {
        journal.note_owners(owners_to_keep(&loaded.policy, report));
        journal.note_owners_digest(owners_digest(&loaded.policy));
    }
    Stored {
        records: Records::new(comments, report.records().verdicts().to_vec()),
        approvals: report.approvals().to_vec(),
        journal,
    }
}

/// Enough of `CODEOWNERS` to judge the pull request by once it has ended.
fn owners_to_keep(policy: &Policy, report: &Report) -> Option<(String, String)> {
    let places = report.blocks().iter().flat_map(|it| [it.change().base(), it.change().head()]);
    let owners =
        Some(policy.owners()).filter(|it| policy.needs_owners() && !it.path().is_empty())?;
    Some((owners.path().to_owned(), owners.excerpt(places.flatten().flat_map(Place::files))))
}

/// Owners that are only shown are no part of the rules.
pub(super) fn owners_digest(policy: &Policy) -> Option<Hash> {
    policy.needs_owners().then(|| policy.owners().digest())
}
