//! A pull request from its forge. Requests go one after another, as GitHub advises.

use review_coverage::{Limits, People, Policy};
use review_forge::{Forge, Pull, Transcript};
use review_kg::Stored;
use review_model::{Comment, Commit, Conversation, Edit};

use super::branches::Branches;
use super::history::{commits_pushed, commits_read};
use super::objects::Objects;
use super::{Feedback, Load, Loaded, OnForge, RemoteStore, people, policy, proposed, store};
use crate::{FlowError, Settings, Warnings, Workspace};

impl<F: AsRef<dyn Forge>> Load for OnForge<F> {
    async fn load(
        &self,
        workspace: &Workspace,
        settings: &Settings,
        warnings: &mut Warnings,
    ) -> Result<Loaded, FlowError> {
        (self.progress)("Finding the pull request");
        self.load_found(&self.find(workspace).await?, workspace, settings, warnings).await
    }
}

impl<F: AsRef<dyn Forge>> OnForge<F> {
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
        let mut loaded = self.versions(pull, &mut objects, settings, warnings).await?;
        self.hear(pull, None, &mut loaded, settings, warnings).await?;
        objects.gather(loaded.commits_wanted().iter().map(String::as_str));
        self.weigh(pull, &mut loaded).await;
        Ok(loaded)
    }

    /// The two versions, the policy and the record.
    async fn versions(
        &self,
        pull: &Pull,
        objects: &mut Objects,
        settings: &Settings,
        warnings: &mut Warnings,
    ) -> Result<Loaded, FlowError> {
        if let Some(merged) = self.as_merged(pull, objects, settings, warnings).await? {
            return Ok(merged);
        }
        let Branches { base, trunk, doubt, head, store } =
            self.branches(pull, objects, warnings).await?;
        if trunk.name != base.name {
            let (base, trunk) = (&base.name, &trunk.name);
            warnings.add(format!(
                "`{base}` is itself under review, so the policy is that of `{trunk}`"
            ));
        }
        let mut stored = store.as_ref().map_or_else(|_| Stored::default(), RemoteStore::stored);
        let policy = if pull.ended.is_some() && self.base.is_none() {
            policy::recorded(&stored.journal, &trunk)?
        } else {
            let (policy, text) = policy::with_owners(&trunk, settings.config.as_deref(), warnings)?;
            stored.journal.note_policy(text);
            policy
        };
        let mut loaded =
            Loaded::new(pull.id.clone(), objects.workspace.clone(), [base, head], policy);
        loaded.stored = stored;
        loaded.keep_in(store);
        loaded.limits.gaps.extend(doubt);
        Ok(loaded)
    }

    /// Adds what was said and what happened, unless a `transcript` has it already.
    pub(crate) async fn hear(
        &self,
        pull: &Pull,
        transcript: Option<Transcript>,
        loaded: &mut Loaded,
        settings: &Settings,
        warnings: &mut Warnings,
    ) -> Result<(), FlowError> {
        let (said, course) = match transcript {
            Some(Transcript { conversation, reviews, threads, course, .. }) => (
                Feedback { conversation, reviews, threads, limits: Limits::default() },
                Some(course),
            ),
            None => (self.said(pull).await?, None),
        };
        loaded.conversation =
            self.with_editors_of_words(pull, said.conversation, &loaded.policy).await;
        loaded.reviews = loaded.policy.with_worded(&said.reviews, &loaded.conversation);
        loaded.threads = said.threads;
        loaded.limits.gaps.splice(..0, said.limits.gaps);
        loaded.limits.degraded = said.limits.degraded;
        loaded.title = Some(pull.title.clone()).filter(|title| !title.is_empty());
        (loaded.url, loaded.has_ended) = (pull.url.clone(), pull.ended.is_some());
        loaded.people = People::new(Some(pull.author.clone()));

        let timeline = self.timeline(pull, course, loaded, warnings).await;
        // Files on disk have no place in the history.
        loaded.timeline = loaded.head.commit_id().map(|_| timeline);
        loaded.proposed = proposed::in_branch(loaded, &settings.scope, warnings)?;
        Ok(())
    }

    /// The forge has looked up who edited tags, and cannot know which words the policy lists.
    async fn with_editors_of_words(
        &self,
        pull: &Pull,
        said: Conversation,
        policy: &Policy,
    ) -> Conversation {
        let is_in_doubt =
            |it: &&Comment| it.edit() == Some(&Edit::ByUnknown) && policy.is_worded(it);
        let in_doubt = Vec::from_iter(said.comments().iter().filter(is_in_doubt).cloned());
        if in_doubt.is_empty() {
            return said;
        }
        let settled = self.forge().with_editors(&pull.id, in_doubt).await;
        said.comments().iter().cloned().chain(settled).collect()
    }

    /// Adds who counts. The commits that are wanted have been fetched by now, as far as they can be.
    pub(crate) async fn weigh(&self, pull: &Pull, loaded: &mut Loaded) {
        (self.progress)("Looking up permissions");
        let files = loaded
            .policy
            .names_people_by_path()
            .then(|| loaded.files_touched(&commits_read(loaded)));
        let (forge, files) = (self.forge(), files.unwrap_or_default());
        loaded.look_up_teams(forge, &files, loaded.has_spoken()).await;
        people::look_up(forge, loaded).await;
        if loaded.has_ended {
            loaded.note_lost_commits();
        } else {
            people::look_up_readers(forge, &files, loaded).await;
            people::check_if_alone(forge, pull, loaded).await;
        }
    }
}

impl Loaded {
    /// The earlier commits that judging will look at, the weightiest first.
    pub(crate) fn commits_wanted(&self) -> Vec<String> {
        commits_read(self).into_iter().chain(commits_pushed(self).map(Commit::to_string)).collect()
    }

    /// Takes `store` for the one to write to, and notes what is wrong with it.
    pub(super) fn keep_in(&mut self, store: Result<RemoteStore, FlowError>) {
        let limits = &mut self.limits;
        self.store =
            store.map_err(|error| limits.gaps.push(format!("the stored records: {error}"))).ok();
        self.store.iter().for_each(|store| store::note_damage(&store.branch, &store.state, limits));
    }
}
