//! Asking GitHub what a pull request was at earlier times, as far as anything that was said needs it.

use review_forge::Forge;
use review_forge::{Course, Pull, Push};
use review_model::tag::{self, Reading, Tag};
use review_model::{Comment, Commit, CommitPrefix, Review, ReviewState};

use super::{Loaded, OnForge, Timeline};
use crate::Warnings;

impl<F: AsRef<dyn Forge>> OnForge<F> {
    pub(super) async fn timeline(
        &self,
        pull: &Pull,
        loaded: &mut Loaded,
        warnings: &mut Warnings,
    ) -> Timeline {
        let known_gaps = loaded.limits.gaps.len();
        let events = self.forge().course(&pull.id, loaded.limits.degraded).await;
        loaded.limits.degraded |= events.as_ref().map_or(true, |events| events.degraded);
        let events = events.unwrap_or_else(|error| {
            loaded.limits.gaps.push(format!("whether the pull request was retargeted: {error}"));
            Course::default()
        });
        for review in
            loaded.reviews.iter_mut().filter(|review| review.state == ReviewState::Dismissed)
        {
            review.was_dismissed_by_push = events.dismissed_by_push.contains(&review.said.id());
        }
        let pushes = self.pushes(pull, loaded, warnings).await;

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
        let is_complete = loaded.limits.gaps.len() == known_gaps;
        Timeline { pushes, events, former_bases, is_complete, head: pull.head_commit.clone() }
    }

    /// They say which commit a tag was posted at, and whether GitHub has moved an approval.
    async fn pushes(&self, pull: &Pull, loaded: &mut Loaded, warnings: &mut Warnings) -> Vec<Push> {
        let Some(repo) = &pull.head_repo else {
            warnings.add("the fork behind this pull request was deleted: its commits are read from the base repository, but verdicts need `at:`");
            return Vec::new();
        };
        let is_stored = |review: &Review| {
            loaded.kept.approvals.iter().any(|it| it.review_id() == review.said.id())
        };
        let has_approvals =
            loaded.reviews.iter().any(|review| review.is_personal_approval() && !is_stored(review));
        if !has_approvals && tags(loaded).next().is_none() {
            return Vec::new();
        }
        let cause = match self.forge().pushes(repo, &pull.head_branch).await {
            Ok(Ok(pushes)) => return pushes,
            Err(error) if has_approvals => {
                loaded.limits.gaps.push(format!("which commits were approved: {error}"));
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
        let (time, named) = (review.said.created_at(), review.commit.as_ref());
        known.extend(named.into_iter().chain(timeline.head_at(time).or(timeline.highest_at(time))));
        if named != timeline.head_at(time) {
            known.extend(timeline.heads_until(time));
        }
    }
    for (comment, at) in tags(loaded).filter_map(|comment| Some((comment, at_of(comment)?))) {
        let time = comment.created_at();
        known.extend(timeline.head_at(time).or(timeline.highest_at(time)));
        if at.as_ref().is_some_and(|at| !at.is_whole() || comment.edit().is_some()) {
            known.extend(timeline.heads_until(time));
        }
        typed.extend(at.map(|at| at.to_string()));
    }
    known.extend(timeline.former_tips());
    known.extend(loaded.threads.iter().filter_map(|thread| thread.anchor.commit.as_ref()));
    let sightings = loaded.kept.journal.heads().iter().rev();
    known.extend(sightings.flat_map(|sighting| [&sighting.commit, &sighting.merge_base]));
    let seen =
        others.into_iter().filter_map(|review| review.commit.as_ref()).map(ToString::to_string);
    known.into_iter().map(ToString::to_string).chain(typed).chain(seen).collect()
}
