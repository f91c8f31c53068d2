//! A pull request from its forge. Requests go one after another, as GitHub advises.

use review_coverage::{CodeOwners, People, Policy};
use review_forge::{Forge, Pull};
use review_kg::Stored;
use review_model::{Commit, Journal, Records};

use super::branches::Branches;
use super::history::{commits_pushed, commits_read};
use super::objects::Objects;
use super::{Feedback, Load, Loaded, OnForge, RemoteStore, owners, people, proposed, store};
use crate::loading::policy;
use crate::reading::workspace::Version;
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
        let Branches { base, trunk, doubt, head, store } =
            self.branches(pull, &mut objects, warnings).await?;
        if trunk.name != base.name {
            let (base, trunk) = (&base.name, &trunk.name);
            warnings.add(format!(
                "`{base}` is itself under review, so the policy is that of `{trunk}`"
            ));
        }
        let mut stored = store.as_ref().map_or_else(|_| Stored::default(), RemoteStore::stored);
        let policy = if pull.ended.is_some() && self.base.is_none() {
            recorded_policy(&stored.journal, &trunk)?
        } else {
            let written = policy::find(&trunk, settings.config.as_deref(), warnings)?;
            let policy =
                owners::add_to(policy::parse(written.as_ref(), &trunk)?, &trunk, warnings)?;
            stored.journal.note_policy(written.map(|written| written.text));
            policy
        };

        let Feedback { conversation, reviews, threads, mut limits } = self.said(pull).await?;
        let store =
            store.map_err(|error| limits.gaps.push(format!("the stored records: {error}"))).ok();
        store.iter().for_each(|store| store::note_damage(&store.branch, &store.state, &mut limits));

        limits.gaps.extend(doubt);

        let mut loaded = Loaded {
            pull: pull.id.clone(),
            title: Some(pull.title.clone()).filter(|title| !title.is_empty()),
            url: pull.url.clone(),
            workspace: objects.workspace.clone(),
            people: People::new(Some(pull.author.clone())),
            pushes: None,
            has_ended: pull.ended.is_some(),
            timeline: None,
            is_timeline_whole: false,
            stored,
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
        let timeline = self.timeline(pull, &mut loaded, warnings).await;
        // Files on disk have no place in the history.
        loaded.timeline = loaded.head.commit_id().map(|_| timeline);
        loaded.proposed = proposed::in_branch(&loaded, &settings.scope, warnings)?;
        let read = commits_read(&loaded);
        objects.gather(
            read.iter().map(String::as_str).chain(commits_pushed(&loaded).map(Commit::as_str)),
        );

        (self.progress)("Looking up permissions");
        let files = loaded.policy.names_people_by_path().then(|| loaded.files_touched(&read));
        let (forge, files) = (self.forge(), files.unwrap_or_default());
        loaded.look_up_teams(forge, &files, loaded.has_spoken()).await;
        people::look_up(forge, &mut loaded).await;
        if !loaded.has_ended {
            people::look_up_readers(forge, &files, &mut loaded).await;
        }
        people::check_if_alone(forge, pull, &mut loaded).await;
        Ok(loaded)
    }
}

fn recorded_policy(journal: &Journal, base: &Version) -> Result<Policy, FlowError> {
    let name = "the recorded policy".to_owned();
    let written = journal.policy().map(|text| policy::Written { name, text: text.to_owned() });
    let owners = journal.owners().map(|(path, text)| CodeOwners::new(path, text));
    Ok(policy::parse(written.as_ref(), base)?.with_owners(owners.unwrap_or_default()))
}
