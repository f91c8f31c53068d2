//! A pull request from GitHub. Requests go one after another, as GitHub advises.

use review_coverage::{Limits, People};
use review_github::{Events, GitHubError, Pull};
use review_kg::Kept;
use review_model::tag::{self, Reading, Tag};
use review_model::{Comment, CommitPrefix, Conversation, Records, ReviewState};

use super::branches::Branches;
use super::objects::Objects;
use super::{Loaded, OnGitHub, RemoteStore, Said, Timeline, people, proposed, store};
use crate::{FlowError, Settings, Warnings, Workspace, policy};

impl OnGitHub {
    pub(crate) async fn load(
        &self,
        workspace: &Workspace,
        settings: &Settings,
        warnings: &mut Warnings,
    ) -> Result<Loaded, FlowError> {
        (self.progress)("Finding the pull request");
        self.load_found(&self.find(workspace).await?, workspace, settings, warnings).await
    }

    pub(crate) async fn load_found(
        &self,
        pull: &Pull,
        workspace: &Workspace,
        settings: &Settings,
        warnings: &mut Warnings,
    ) -> Result<Loaded, FlowError> {
        // The store is read first, so that whatever it records was posted before the conversation is listed.
        (self.progress)("Fetching commits");
        let mut objects = Objects::for_pull(self, pull, workspace)?;
        let Branches { base, trunk, head, store } =
            self.branches(pull, &mut objects, warnings).await?;
        if trunk.name != base.name {
            let (base, trunk) = (&base.name, &trunk.name);
            warnings.add(format!(
                "`{base}` is itself under review, so the policy is that of `{trunk}`"
            ));
        }
        let mut kept = store.as_ref().map_or_else(|_| Kept::default(), RemoteStore::kept);
        let written = if pull.ended.is_some() && self.base.is_none() {
            let name = "the recorded policy".to_owned();
            kept.journal.policy().map(|text| policy::Written { name, text: text.to_owned() })
        } else {
            policy::find(&trunk, settings.config.as_deref(), warnings)?
        };
        let policy = policy::parse(written.as_ref())?;
        kept.journal.note_policy(written.map(|written| written.text));

        let Said { conversation, reviews, threads, mut limits } = self.said(pull).await?;
        let store =
            store.map_err(|error| limits.gaps.push(format!("the stored records: {error}"))).ok();
        store.iter().for_each(|store| store::note_damage(&store.branch, &store.state, &mut limits));

        let timeline = self.timeline(pull, &conversation, &mut limits, warnings).await;
        let mut loaded = Loaded {
            pull: pull.id.clone(),
            title: Some(pull.title.clone()).filter(|title| !title.is_empty()),
            url: pull.url.clone(),
            workspace: objects.workspace.clone(),
            people: People::new(Some(pull.author.clone())),
            // Files on disk have no place in the history.
            timeline: head.commit_id().map(|_| timeline),
            kept,
            proposed: Records::default(),
            store,
            policy,
            base,
            head,
            conversation,
            reviews,
            threads,
            limits,
        };
        loaded.proposed = proposed::in_branch(&loaded, &settings.scope, warnings)?;
        objects.gather(commits_read(&loaded).iter().map(String::as_str));

        (self.progress)("Looking up permissions");
        people::look_up(&self.client, &mut loaded).await;
        people::check_if_alone(&self.client, &mut loaded).await;
        Ok(loaded)
    }

    async fn timeline(
        &self,
        pull: &Pull,
        conversation: &Conversation,
        limits: &mut Limits,
        warnings: &mut Warnings,
    ) -> Timeline {
        let events = self.events(pull, limits).await.map_err(|error| {
            limits.gaps.push(format!("whether the pull request was retargeted: {error}"));
        });
        let has_tags = conversation
            .comments()
            .iter()
            .any(|comment| matches!(tag::read(comment.body()), Reading::Tagged { .. }));
        let pushes = match &pull.head_repo {
            Some(repo) if has_tags => {
                self.client.pushes(repo, &pull.head_branch).await.unwrap_or_else(|error| {
                    warnings.add(format!(
                        "the times of the pushes are not known, so verdicts need `at:`: {error}"
                    ));
                    Vec::new()
                })
            }
            Some(_) => Vec::new(),
            None => {
                warnings.add("the fork behind this pull request was deleted: its commits are read from the base repository, but verdicts need `at:`");
                Vec::new()
            }
        };
        let (has_events, head) = (events.is_ok(), pull.head_commit.clone());
        Timeline { pushes, has_events, events: events.unwrap_or_default(), head }
    }

    async fn events(&self, pull: &Pull, limits: &mut Limits) -> Result<Events, GitHubError> {
        if !limits.degraded
            && let Ok(events) = self.client.events(&pull.id).await
            && events.errors.is_empty()
        {
            return Ok(events.found);
        }
        limits.degraded = true;
        self.client.events_by_rest(&pull.id).await
    }
}

/// The commits that approvals, tags and threads were made at. Many have been force-pushed away.
fn commits_read(loaded: &Loaded) -> Vec<String> {
    let Some(timeline) = &loaded.timeline else { return Vec::new() };
    let approved = loaded
        .reviews
        .iter()
        .filter(|review| review.state == ReviewState::Approved)
        .filter_map(|review| review.commit.as_ref());
    let at_of = |comment: &Comment| -> Option<Option<CommitPrefix>> {
        match tag::read(comment.body()) {
            Reading::Tagged { tag: Tag::Verdict(tag), .. } => Some(tag.at().cloned()),
            Reading::Tagged { tag: Tag::Comment(tag), .. } => Some(tag.at().cloned()),
            _ => None,
        }
    };
    let (mut known, mut typed): (Vec<_>, Vec<String>) = (approved.collect(), Vec::new());
    for (comment, at) in
        loaded.conversation.comments().iter().filter_map(|comment| Some((comment, at_of(comment)?)))
    {
        let time = comment.created_at();
        known.extend(timeline.head_at(time).or(timeline.highest_at(time)));
        if at.as_ref().is_some_and(|at| !at.is_whole() || comment.edit().is_some()) {
            known.extend(timeline.heads_until(time));
        }
        typed.extend(at.map(|at| at.to_string()));
    }
    known.extend(loaded.threads.iter().filter_map(|thread| thread.anchor.commit.as_ref()));
    let sightings = loaded.kept.journal.heads().iter().rev();
    known.extend(sightings.flat_map(|sighting| [&sighting.commit, &sighting.merge_base]));
    known.into_iter().map(ToString::to_string).chain(typed).collect()
}
