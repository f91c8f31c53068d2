//! Settling which pull request the arguments and the environment name.

use std::collections::BTreeSet;

use anyhow::Context;
use review_flow::{Host, Kind, OnForge, PullAddress, RepoAddress, Timing, Which, Workspace};
use review_terminal::{Forges, Note, actions, cache, progress, variable};

/// A pull request, as far as the arguments name it.
pub(super) struct Named {
    pub(super) repo: Option<RepoAddress>,
    pub(super) which: Which,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum NoRepository {
    #[error(
        "there is no clone of a repository on your forge here: give the pull request's URL, or pass `--repo OWNER/NAME`"
    )]
    NoClone,
    #[error(
        "only this clone's remotes name {0}, so no request and no token goes there: for a GitHub Enterprise site, set GH_HOST=HOST, run `gh auth login --hostname HOST`, or pass `--repo HOST/OWNER/NAME`; for Gitea or Forgejo, set REVPIN_FORGE=gitea and GITEA_SERVER_URL"
    )]
    UnknownHost(String),
}

/// The first of the clone's remotes that is on a site of the user's. Nothing if it has none on any host.
pub(super) fn of_clone(workspace: &Workspace) -> anyhow::Result<Option<RepoAddress>> {
    workspace.repository_if_any()?;
    let (forges, mut unknown) = (Forges::of_user()?, Vec::new());
    let is_on_gitea = forges.kind_at(None) == Kind::Gitea;
    let is_mirror =
        |it: &RepoAddress| is_on_gitea && forges.kind_at(it.host.as_ref()) != Kind::Gitea;
    for address in workspace.remotes().filter(|it| !is_mirror(it)) {
        match address.host.as_ref().and_then(|host| forges.site_at(host)) {
            Some(site) => return Ok(Some(RepoAddress { host: Some(site), ..address })),
            None => unknown.push(address),
        }
    }
    // With that address set, nothing goes to the remote's host.
    if is_on_gitea {
        // Its ssh may be under another name.
        return Ok(unknown.into_iter().next().map(|it| RepoAddress { host: None, ..it }));
    }
    if unknown.is_empty() || variable("GITHUB_API_URL").is_some() {
        return Ok(unknown.into_iter().next());
    }
    let hosts = BTreeSet::from_iter(unknown.iter().flat_map(|it| &it.host).map(Host::to_string));
    Err(NoRepository::UnknownHost(Vec::from_iter(hosts).join(" and ")).into())
}

impl Named {
    pub(super) fn new(text: Option<&str>, repo: Option<RepoAddress>) -> anyhow::Result<Self> {
        let Some(text) = text else { return Ok(Self { repo, which: Which::Current }) };
        if text.contains("://") {
            let address = PullAddress::parse(text).with_context(|| {
                format!("`{text}` is not a pull request's URL, which ends in /pull/NUMBER")
            });
            let PullAddress { host, pull } = address?;
            let is_giteas = text.contains(&format!("{}/pulls/{}", pull.repo(), pull.number()));
            anyhow::ensure!(
                !is_giteas || Forges::of_user()?.kind_at(Some(&host)) == Kind::Gitea,
                "`{text}` is written as Gitea writes a pull request's URL, but nothing says that {host} is Gitea: set REVPIN_FORGE=gitea and GITEA_SERVER_URL, or write /pull/NUMBER"
            );
            let repo = Some(RepoAddress { host: Some(host), repo: pull.repo().clone() });
            return Ok(Self { repo, which: Which::Number(pull.number()) });
        }
        Ok(Self {
            repo,
            which: text
                .trim_start_matches('#')
                .parse()
                .map_or_else(|_| Which::Branch(text.to_owned()), Which::Number),
        })
    }

    pub(super) fn on_forge(self, workspace: &Workspace) -> anyhow::Result<OnForge> {
        self.waiting(Timing::default(), workspace)
    }

    /// The same, with other bounds on waiting.
    pub(super) fn waiting(self, timing: Timing, workspace: &Workspace) -> anyhow::Result<OnForge> {
        let event = actions::event().ok().flatten();
        let repo = self
            .repo
            .or_else(|| variable("GITHUB_REPOSITORY")?.parse().ok())
            .or_else(|| Some(RepoAddress { host: None, repo: event.as_ref()?.repo.clone()? }));
        let repo = match repo {
            Some(named) => named,
            None => of_clone(workspace)?.ok_or(NoRepository::NoClone)?,
        };
        let which = match self.which {
            Which::Current => {
                event.and_then(|event| event.subject).map_or(Which::Current, Which::Event)
            }
            named => named,
        };
        Ok(OnForge {
            client: Forges::of_user()?.connect(repo.host.clone(), timing)?,
            repo,
            which,
            base: None,
            head: None,
            cache: cache(),
            progress,
        })
    }
}

/// Says so at once if the forge cannot answer threads, before a command that would does the rest.
pub(super) fn warn_of_threads(source: &OnForge) {
    source.forge().answers_threads().unwrap_or_else(|why| Note::Warning.say(why));
}
