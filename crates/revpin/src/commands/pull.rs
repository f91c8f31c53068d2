//! Settling which pull request the arguments and the environment name.

use anyhow::Context;
use review_flow::{OnGitHub, PullAddress, RepoAddress, Which, Workspace};
use review_terminal::{actions, cache, github, progress, variable};

/// A pull request, as far as the arguments name it.
pub(super) struct Named {
    pub(super) repo: Option<RepoAddress>,
    pub(super) which: Which,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "there is no clone of a GitHub repository here: give the pull request's URL, or pass `--repo OWNER/NAME`"
)]
pub(super) struct NoRepository;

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
        let event = actions::event().ok().flatten();
        let repo = self
            .repo
            .or_else(|| variable("GITHUB_REPOSITORY")?.parse().ok())
            .or_else(|| Some(RepoAddress { host: None, repo: event.as_ref()?.repo.clone()? }))
            .or_else(|| workspace.remote());
        let repo = repo.ok_or(NoRepository)?;
        let which = match self.which {
            Which::Current => {
                event.and_then(|event| event.subject).map_or(Which::Current, Which::Event)
            }
            named => named,
        };
        Ok(OnGitHub {
            client: github(repo.host.clone())?,
            repo,
            which,
            base: None,
            head: None,
            cache: cache(),
            progress,
        })
    }
}
