//! Asking the forge what a pull request was at earlier times, as far as anything that was said needs it.

use review_forge::{Forge, Pull};
use review_model::tag::{self, Reading, Tag};
use review_model::{
    Comment, Commit, CommitPrefix, Course, Login, Push, Pushed, Review, ReviewState, Statement,
    Timeline,
};

use super::{Loaded, OnForge};
use crate::Warnings;

impl<F: AsRef<dyn Forge>> OnForge<F> {
    pub(super) async fn timeline(
        &self,
        pull: &Pull,
        known: Option<Course>,
        loaded: &mut Loaded,
        warnings: &mut Warnings,
    ) -> Timeline {
        let known_gaps = loaded.limits.gaps.len();
        let events = match known {
            Some(known) => Ok(known),
            None => self.forge().course(&pull.id, loaded.limits.degraded).await,
        };
        loaded.limits.degraded |= events.as_ref().map_or(true, |events| events.degraded);
        let events = events.unwrap_or_else(|error| {
            loaded.limits.gaps.push(format!("whether the pull request was retargeted: {error}"));
            Course::default()
        });
        for review in
            loaded.reviews.iter_mut().filter(|review| review.state == ReviewState::Dismissed)
        {
            review.was_dismissed_by_push = events.dismissed_by_push.contains(&review.said.id());
            let dismissal = events.dismissals.iter().find(|(id, _)| *id == review.said.id());
            review.dismissal = dismissal.map(|(_, dismissal)| dismissal.clone());
        }
        let (pushes, pushers) = match &events.pushes {
            Some(pushes) => (pushes.clone(), events.pushers.clone()),
            None => of_branch(pull, self.pushes(pull, loaded, warnings).await),
        };
        if loaded.policy.needs_pushers() {
            loaded.pushes = Some(self.pushers(pull, pushers, &events, loaded).await);
        }

        let reviews = loaded.reviews.iter().map(|review| &review.said);
        let first_word = tags(loaded).chain(reviews).map(Comment::created_at).min();
        let former_bases = match first_word {
            Some(since) => self.former_bases(pull, &events, since).await,
            None => Ok(Vec::new()),
        };
        let former_bases = former_bases.unwrap_or_else(|error| {
            warnings.add(format!("what the pull request's former base was is not known: {error}"));
            Vec::new()
        });
        loaded.is_timeline_whole = loaded.limits.gaps.len() == known_gaps;
        let mut timeline = Timeline::new(pull.head_commit.clone(), events);
        (timeline.pushes, timeline.former_bases) = (pushes, former_bases);
        timeline.journal = loaded.stored.journal.clone();
        timeline.has_one_commit = !loaded.limits.degraded && has_one_commit(pull, loaded);
        timeline
    }

    /// They say which commit a tag was posted at, whether GitHub has moved an approval, and who pushed.
    async fn pushes(
        &self,
        pull: &Pull,
        loaded: &mut Loaded,
        warnings: &mut Warnings,
    ) -> Vec<(Push, Option<Login>)> {
        let Some(repo) = &pull.head_repo else {
            warnings.add("the fork behind this pull request was deleted: its commits are read from the base repository, but verdicts need `at:`");
            return Vec::new();
        };
        let is_stored = |review: &Review| {
            loaded.stored.approvals.iter().any(|it| it.review_id() == review.said.id())
        };
        let has_approvals =
            loaded.reviews.iter().any(|review| review.is_personal_approval() && !is_stored(review));
        let needs_pushers = loaded.policy.needs_pushers();
        if !has_approvals && !needs_pushers && tags(loaded).next().is_none() {
            return Vec::new();
        }
        let cause = match self.forge().pushes_by(repo, &pull.head_branch).await {
            Ok(Ok(pushes)) => return pushes,
            Err(error) if has_approvals || needs_pushers => {
                let what = if has_approvals { "which commits were approved" } else { "who pushed" };
                loaded.limits.gaps.push(format!("{what}: {error}"));
                return Vec::new();
            }
            Ok(Err(why)) => why.to_string(),
            Err(error) => error.to_string(),
        };
        warnings
            .add(format!("the times of the pushes are not known, so verdicts need `at:`: {cause}"));
        Vec::new()
    }
}

/// Its branch may have lived on, or its name been used again.
fn of_branch(pull: &Pull, mut listed: Vec<(Push, Option<Login>)>) -> (Vec<Push>, Vec<Pushed>) {
    listed.retain(|(push, _)| pull.merged.as_ref().is_none_or(|(at, _)| !push.at.is_after(at)));
    let pushers = super::pushers::of_this_branch(&listed);
    (listed.into_iter().map(|(push, _)| push).collect(), pushers)
}

fn has_one_commit(pull: &Pull, loaded: &Loaded) -> bool {
    let repository = loaded.workspace.repository().ok();
    let head = repository.as_ref().and_then(|it| it.find_commit(pull.head_commit.as_str()).ok()?);
    let ends = loaded.base.commit_id().zip(head);
    ends.zip(repository).is_some_and(|((base, head), it)| it.is_one_ahead(base, head))
}

fn tags(loaded: &Loaded) -> impl Iterator<Item = &Comment> {
    let is_tag = |comment: &&Comment| matches!(tag::read(comment.body()), Reading::Tagged { .. });
    loaded.conversation.comments().iter().filter(is_tag)
}

/// The commits that reviews, tags and threads were made at, the weightiest first. Many have been
/// force-pushed away.
pub(super) fn commits_read(loaded: &Loaded) -> Vec<String> {
    let Some(timeline) = &loaded.timeline else { return Vec::new() };
    let at_of = |comment: &Comment| -> Option<Option<CommitPrefix>> {
        match tag::read(comment.body()) {
            Reading::Tagged { tag: Tag::Verdict(tag), .. } => Some(tag.at().cloned()),
            Reading::Tagged { tag: Tag::Comment(tag), .. } => Some(tag.at().cloned()),
            _ => None,
        }
    };
    let (approvals, others): (Vec<&Review>, Vec<_>) =
        loaded.reviews.iter().rev().partition(|review| review.state == ReviewState::Approved);
    let (mut known, mut typed): (Vec<&Commit>, Vec<String>) = Default::default();
    for review in approvals {
        known.extend(review.commit.iter().chain(Statement::Review(review).heads_needed(timeline)));
    }
    for (comment, at) in tags(loaded).filter_map(|comment| Some((comment, at_of(comment)?))) {
        known.extend(Statement::Tag(comment, at.as_ref()).heads_needed(timeline));
        typed.extend(at.map(|at| at.to_string()));
    }
    known.extend(timeline.former_tips());
    known.extend(loaded.threads.iter().filter_map(|thread| thread.anchor.commit.as_ref()));
    let sightings = loaded.stored.journal.heads().iter().rev();
    known.extend(sightings.flat_map(|sighting| [&sighting.commit, &sighting.merge_base]));
    let seen =
        others.into_iter().filter_map(|review| review.commit.as_ref()).map(ToString::to_string);
    known.into_iter().map(ToString::to_string).chain(typed).chain(seen).collect()
}

/// The commits on either side of each push, other people's before the author's.
pub(super) fn commits_pushed(loaded: &Loaded) -> impl Iterator<Item = &Commit> {
    let mut pushes = Vec::from_iter(loaded.pushes.iter().flatten());
    pushes.sort_by_key(|push| push.by.as_ref() == loaded.people.author());
    pushes.into_iter().flat_map(|push| push.before.iter().chain([&push.after]))
}
