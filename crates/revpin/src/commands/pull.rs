//! Settling which pull request the arguments and the environment name.

use std::collections::BTreeSet;

use anyhow::Context;
use review_flow::{Access, Client, Host, OnGitHub, PullAddress, RepoAddress, Which, Workspace};
use review_terminal::{actions, cache, github, progress, variable};

/// A pull request, as far as the arguments name it.
pub(super) struct Named {
    pub(super) repo: Option<RepoAddress>,
    pub(super) which: Which,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum NoRepository {
    #[error(
        "there is no clone of a GitHub repository here: give the pull request's URL, or pass `--repo OWNER/NAME`"
    )]
    NoClone,
    #[error(
        "only this clone's remotes name {0}, so no request and no token goes there: for a GitHub Enterprise site, set GH_HOST=HOST, run `gh auth login --hostname HOST`, or pass `--repo HOST/OWNER/NAME`"
    )]
    UnknownHost(String),
}

/// The first of the clone's remotes that is on a site of the user's. Nothing if it has none on any host.
pub(super) fn of_clone(workspace: &Workspace) -> anyhow::Result<Option<RepoAddress>> {
    workspace.repository_if_any()?;
    let mut unknown = Vec::new();
    for address in workspace.remotes() {
        match address.host.as_ref().and_then(|host| Access::site_at(host, variable)) {
            Some(site) => return Ok(Some(RepoAddress { host: Some(site), ..address })),
            None => unknown.push(address),
        }
    }
    // With that address set, nothing goes to the remote's host.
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

    pub(super) fn on_github(self, workspace: &Workspace) -> anyhow::Result<OnGitHub> {
        self.through(github, workspace)
    }

    /// The same, with the client that `connect` makes.
    pub(super) fn through(
        self,
        connect: fn(Option<Host>) -> anyhow::Result<Client>,
        workspace: &Workspace,
    ) -> anyhow::Result<OnGitHub> {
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
        Ok(OnGitHub {
            client: connect(repo.host.clone())?,
            repo,
            which,
            base: None,
            head: None,
            cache: cache(),
            progress,
        })
    }
}
