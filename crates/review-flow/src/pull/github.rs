//! A pull request from GitHub. Requests go one after another, as GitHub advises.

use std::path::Path;

use review_coverage::{Limits, People};
use review_github::{Events, GitHubError, Pull};
use review_model::tag::{self, Reading, Tag};
use review_model::{Comment, CommitPrefix, Conversation, ReviewState, Thread};

use super::objects::Objects;
use super::{Loaded, OnGitHub, Timeline, people};
use crate::status::records;
use crate::workspace::{Version, to_commit};
use crate::{FlowError, Warnings, Workspace, policy};

/// How many pull requests below this one are followed down to the trunk.
const DEEPEST_STACK: usize = 20;

impl OnGitHub {
    pub(crate) async fn load(
        &self,
        workspace: &Workspace,
        config: Option<&Path>,
        warnings: &mut Warnings,
    ) -> Result<Loaded, FlowError> {
        (self.progress)("Finding the pull request");
        let pull = self.find(workspace).await?;
        if let Some(ended) = pull.ended.clone().filter(|_| self.base.is_none()) {
            return Err(FlowError::Ended { pull: pull.id, ended, base: pull.base_commit });
        }
        (self.progress)("Reading the conversation");
        let conversation = self.client.conversation_with_edits(&pull).await?;
        (self.progress)("Reading the reviews and threads");
        let (reviews, mut limits) = (self.client.reviews(&pull.id).await?, Limits::default());
        let threads = self.threads(&pull, &mut limits).await;
        let timeline = self.timeline(&pull, &conversation, &mut limits, warnings).await;

        (self.progress)("Fetching commits");
        let mut objects = Objects::for_pull(self, &pull, workspace)?;
        let [base, trunk, head] = self.versions(&pull, &mut objects, warnings).await?;
        if trunk.name != base.name {
            warnings.add(format!(
                "`{}` is itself under review, so the policy is that of `{}`",
                base.name, trunk.name
            ));
        }
        let mut loaded = Loaded {
            policy: policy::read(&trunk, config, warnings)?,
            pull: pull.id,
            workspace: objects.workspace.clone(),
            people: People::new(Some(pull.author)),
            // Files on disk have no place in the history.
            timeline: head.commit_id().map(|_| timeline),
            base,
            head,
            conversation,
            reviews,
            threads,
            limits,
        };
        objects.gather(commits_read(&loaded).iter().map(String::as_str));

        (self.progress)("Looking up permissions");
        let author_matters = records::in_branch(&loaded, None)
            .is_ok_and(|found| !found.records.comments().is_empty());
        people::look_up(&self.client, &mut loaded, author_matters).await;
        people::check_if_alone(&self.client, &mut loaded).await;
        Ok(loaded)
    }

    async fn threads(&self, pull: &Pull, limits: &mut Limits) -> Vec<Thread> {
        let cause =
            match self.client.threads(&pull.id).await {
                Ok(threads) => {
                    limits.gaps.extend(threads.errors.first().map(|error| {
                        format!("all of the inline threads ({error}): run this again")
                    }));
                    return threads.found;
                }
                Err(cause) => cause,
            };
        limits.degraded = true;
        match self.client.threads_by_rest(pull).await {
            Ok(threads) => {
                limits.gaps.extend(
                    (!threads.is_empty()).then(|| format!("which threads are resolved: {cause}")),
                );
                threads
            }
            Err(error) => {
                limits.gaps.push(format!("the inline threads: {error}"));
                Vec::new()
            }
        }
    }

    async fn timeline(
        &self,
        pull: &Pull,
        conversation: &Conversation,
        limits: &mut Limits,
        warnings: &mut Warnings,
    ) -> Timeline {
        let events = self.events(pull, limits).await.unwrap_or_else(|error| {
            limits.gaps.push(format!("whether the pull request was retargeted: {error}"));
            Events::default()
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
        Timeline { pushes, events, head: pull.head_commit.clone() }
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

    /// The tip of the base branch, the tip of the branch that the change will land on in the end, and the head.
    async fn versions(
        &self,
        pull: &Pull,
        objects: &mut Objects,
        warnings: &mut Warnings,
    ) -> Result<[Version; 3], FlowError> {
        let workspace = objects.workspace.clone();
        let branches = if self.base.is_some() {
            vec![]
        } else {
            vec![pull.base_branch.clone(), self.trunk(pull).await?]
        };
        // Full names, which no tag can take.
        let mut refs: Vec<String> =
            branches.iter().map(|branch| format!("refs/heads/{branch}")).collect();
        refs.extend(
            (self.head.is_none() && objects.find(pull.head_commit.as_str()).is_none())
                .then(|| format!("refs/pull/{}/head", pull.id.number())),
        );
        let unfetched = |cause| FlowError::Unfetched { repo: pull.id.repo().clone(), cause };
        let tips = if refs.is_empty() {
            Default::default()
        } else {
            objects.tips(&refs).map_err(unfetched)?
        };

        let at_tip = |index: usize| match &self.base {
            Some(name) => workspace.version(name),
            None => workspace.commit(
                &branches[index],
                *tips
                    .get(&refs[index])
                    .ok_or_else(|| FlowError::NoBase(branches[index].clone()))?,
            ),
        };
        objects.gather(self.head.is_none().then_some(pull.head_commit.as_str()).into_iter());
        let head = match &self.head {
            Some(name) => workspace.version(name)?,
            None => {
                let commit = objects
                    .find(pull.head_commit.as_str())
                    .ok_or_else(|| FlowError::NoHead(pull.head_commit.clone()))?;
                workspace.commit(&pull.head_branch, commit)?
            }
        };
        if head.commit_id().map(to_commit).as_ref() != Some(&pull.head_commit) {
            warnings.add(format!(
                "`--head {}` is not the head of {}, which is {}",
                head.name,
                pull.id,
                pull.head_commit.short()
            ));
        }
        Ok([at_tip(0)?, at_tip(1)?, head])
    }

    /// In a stack, each lower branch is still under review, and so is any policy on it.
    async fn trunk(&self, pull: &Pull) -> Result<String, FlowError> {
        let (repo, mut branch) = (pull.id.repo(), pull.base_branch.clone());
        let is_default = |branch: &str| pull.default_branch.as_deref() == Some(branch);
        if !is_default(&branch) {
            branch = self.client.stack_trunk(&pull.id).await.unwrap_or(branch);
        }
        for _ in 0..DEEPEST_STACK {
            if is_default(&branch) {
                break;
            }
            let lower = self.client.pulls_from(repo, Some(repo.owner()), &branch).await?;
            let Some(lower) = lower.into_iter().min_by_key(|lower| !is_default(&lower.base_branch))
            else {
                break;
            };
            // Anyone can open a pull request between two branches, and so must not get to choose the policy.
            if !is_default(&lower.base_branch)
                && matches!(self.client.can_write(repo, &lower.author).await, Ok(false))
            {
                break;
            }
            branch = lower.base_branch;
        }
        Ok(branch)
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
    known.into_iter().map(ToString::to_string).chain(typed).collect()
}
