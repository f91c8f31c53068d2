//! What waits for one person, across a repository's open pull requests.

mod cache;

use cache::{Cache, Standing};
use review_coverage::Share;
use review_forge::{Forge, ForgeError, Listing, Pull};
use review_model::{Label, Login, PullNumber, Repo};
use serde::Serialize;

use crate::{Client, FlowError, OnForge, Settings, Warnings, Workspace};

/// Judges each open pull request that has changed since the last run.
pub struct InboxJob<F = Client> {
    source: OnForge<F>,
    settings: Settings,
    login: Option<Login>,
    refresh: bool,
}

/// What waits for one person.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Inbox {
    /// The repository.
    pub repo: Repo,
    /// The person.
    pub login: Login,
    /// The pull requests that wait for them, oldest first.
    pub pulls: Vec<Waiting>,
    /// Others that they could read, and that wait for nobody in particular.
    pub anyone: Vec<PullNumber>,
    /// Those that could not be judged in full, each with the cause. They may wait for them too.
    pub unjudged: Vec<String>,
}

/// A pull request that waits for someone.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Waiting {
    /// Its number.
    pub pr: PullNumber,
    /// Its title.
    pub title: String,
    /// Who opened it.
    pub author: Login,
    /// Its web address.
    pub url: Option<String>,
    /// What it waits for them to do.
    pub reasons: Vec<Reason>,
    /// The blocks that are left for them to read.
    pub blocks: Vec<Label>,
    /// How many lines were added and removed there since they last looked, if that is known.
    pub lines: Option<usize>,
    /// If they are to answer: how many remarks and requests for changes hold the gate.
    pub remarks: usize,
    /// The command to start with.
    pub command: String,
}

/// What a pull request waits for someone to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Reason {
    /// Read blocks, as an owner, a member of a role, an earlier reader or someone who was asked.
    Read,
    /// Answer remarks, as its author.
    Answer,
    /// Say whether the answer to their own remark stands.
    Confirm,
}

impl<F: AsRef<dyn Forge>> InboxJob<F> {
    /// The inbox of `login`, or else of whose token it is. With `refresh`, nothing is taken from the cache.
    pub fn new(
        source: OnForge<F>,
        settings: Settings,
        login: Option<Login>,
        refresh: bool,
    ) -> Self {
        Self { source, settings, login, refresh }
    }

    /// A pull request that cannot be judged does not stop the others.
    pub async fn run(
        mut self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Inbox, FlowError> {
        let progress = std::mem::replace(&mut self.source.progress, |_| {});
        progress("Listing the open pull requests");
        let mut open = self.source.pulls(Listing::Open).await?;
        open.sort_by_key(|pull| pull.id.number());
        let (repo, login) = (self.source.repo.repo.clone(), self.whose().await?);
        let (pulls, anyone, unjudged) = Default::default();
        let mut inbox = Inbox { repo, login, pulls, anyone, unjudged };

        let file = self.source.place_in_cache(&inbox.repo, "inbox.json");
        let mut cache = Cache::open(file, if self.refresh { &[] } else { &open });
        open.retain(|pull| !pull.is_draft || inbox.is_author_of(pull) || inbox.was_asked_on(pull));
        for (pull, count) in open.iter().zip(1..) {
            let number = pull.id.number();
            if let Some(standing) = cache.get(pull) {
                inbox.add(pull, &standing);
                continue;
            }
            progress(&format!("Judging #{number}, {count} of {}", open.len()));
            let (standing, doubt) = match self.judge(number, workspace).await {
                Ok((standing, doubt)) => (Some(standing), doubt),
                Err(error @ FlowError::GitHub(ForgeError::RateLimited { .. })) => {
                    return Err(error);
                }
                Err(error) => (None, Some(error.to_string())),
            };
            standing.as_ref().inspect(|standing| inbox.add(pull, standing));
            standing.filter(|_| doubt.is_none()).inspect(|it| cache.keep(pull, it, warnings));
            inbox.unjudged.extend(doubt.map(|doubt| format!("#{number}: {doubt}")));
        }
        Ok(inbox)
    }

    async fn whose(&self) -> Result<Login, FlowError> {
        if let Some(login) = &self.login {
            return Ok(login.clone());
        }
        let viewer = self.source.forge().viewer().await;
        Ok(viewer.ok_or(ForgeError::TokenNeeded("without `--for LOGIN`, the inbox".to_owned()))?)
    }

    /// What it waits for, and anything that asking again might settle. Guessed permissions are not that.
    async fn judge(
        &self,
        number: PullNumber,
        workspace: &Workspace,
    ) -> Result<(Standing, Option<String>), FlowError> {
        let (pull, quiet) = (self.source.fetch(number).await?, &mut Warnings::default());
        let loaded = self.source.load_found(&pull, workspace, &self.settings, quiet).await?;
        let report = self.settings.report(&loaded, None, quiet)?;
        let limits = report.limits();
        let gap =
            limits.gaps.first().filter(|_| limits.gaps.len() > usize::from(limits.provisional));
        let team =
            loaded.people.unknown_teams(&loaded.policy).find(|_| !report.turn().left.is_empty());
        let team = team.map(|team| {
            format!("who is in `@{team}`: use a token that may read it, or list it under `[teams]` in revpin.toml")
        });
        Ok((Standing::of(&report), gap.cloned().or(team).map(|gap| format!("not known: {gap}"))))
    }
}

impl Inbox {
    fn is_author_of(&self, pull: &Pull) -> bool {
        pull.author.is_same_person(&self.login)
    }

    fn was_asked_on(&self, pull: &Pull) -> bool {
        pull.requested.iter().any(|asked| asked.is_same_person(&self.login))
    }

    fn add(&mut self, pull: &Pull, standing: &Standing) {
        let (login, pr, was_asked) = (&self.login, pull.id.number(), self.was_asked_on(pull));
        let could_read = standing.left.iter().filter(|left| left.is_open_to(login));
        let (own, others): (Vec<_>, Vec<_>) =
            could_read.partition(|it| was_asked || it.names(login));
        let remarks = standing.to_answer.filter(|_| self.is_author_of(pull));
        let reasons = [
            (!own.is_empty()).then_some(Reason::Read),
            remarks.map(|_| Reason::Answer),
            standing
                .confirming
                .iter()
                .any(|it| it.is_same_person(login))
                .then_some(Reason::Confirm),
        ];
        let reasons = Vec::from_iter(reasons.into_iter().flatten());
        if reasons.is_empty() {
            return self.anyone.extend((!others.is_empty()).then_some(pr));
        }
        let name = pull.url.clone().unwrap_or_else(|| format!("{pr} --repo {}", self.repo));
        let Share { blocks, lines, .. } = Share::of(Some(login), &own);
        self.pulls.push(Waiting {
            pr,
            title: pull.title.clone(),
            author: pull.author.clone(),
            url: pull.url.clone(),
            command: match reasons[0] {
                Reason::Read => format!("revpin page {name} --open"),
                Reason::Answer | Reason::Confirm => format!("revpin status {name} --diff"),
            },
            reasons,
            blocks,
            lines,
            remarks: remarks.unwrap_or_default(),
        });
    }
}
