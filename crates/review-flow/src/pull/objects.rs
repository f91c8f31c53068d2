//! Getting a pull request's commits onto this machine.

use std::collections::HashMap;

use review_git::{GitError, ObjectId, Remote, Repository};
use review_github::{Pull, RepoAddress};
use review_model::Commit;

use super::OnGitHub;
use crate::{FlowError, Workspace};

/// How many commits are asked for one by one, after the server has refused them as a batch.
const MOST_SINGLE_FETCHES: usize = 32;

/// A repository on this machine, and the ways to ask for what it lacks.
pub(super) struct Objects {
    pub(super) workspace: Workspace,
    repository: Repository,
    /// The user's own way in comes first, and the token last.
    remotes: Vec<Remote>,
}

impl Objects {
    /// The user's clone, if it is a whole one of this repository. Otherwise a bare copy in the cache.
    pub(super) fn for_pull(
        source: &OnGitHub,
        pull: &Pull,
        workspace: &Workspace,
    ) -> Result<Self, FlowError> {
        let host = source.repo.host.clone().unwrap_or_else(|| source.client.host());
        let url = pull
            .clone_url
            .clone()
            .unwrap_or_else(|| format!("https://{host}/{}.git", pull.id.repo()));
        let is_at = |address: &str, repos: &[Option<&review_model::Repo>]| {
            let named = address.parse::<RepoAddress>().ok().filter(|named| named.host.is_some());
            named.is_some_and(|named| {
                repos
                    .iter()
                    .flatten()
                    .any(|repo| repo.as_str().eq_ignore_ascii_case(named.repo.as_str()))
            })
        };
        let clone = workspace.repository().ok();
        let own = clone.iter().flat_map(Repository::remotes).collect::<Vec<_>>();
        let named = own.iter().find(|(_, address)| {
            *address == url || is_at(address, &[Some(pull.id.repo()), Some(&source.repo.repo)])
        });
        let is_related = |clone: &Repository| {
            let has = |commit: &Commit| {
                clone.find_commit(commit.as_str()).is_ok_and(|found| found.is_some())
            };
            named.is_some()
                || own.iter().any(|(_, address)| is_at(address, &[pull.head_repo.as_ref()]))
                || has(&pull.head_commit)
                || has(&pull.base_commit)
        };
        let is_named_here = source.base.is_some() || source.head.is_some();
        let clone =
            clone.clone().filter(|clone| is_named_here || (clone.is_whole() && is_related(clone)));

        let first = match named {
            Some((name, _)) if clone.is_some() => name.clone(),
            Some((_, address)) => address.clone(),
            None => url.clone(),
        };
        let with_token = source
            .client
            .git_authorization(&url)
            .map(|authorization| Remote { address: url, authorization: Some(authorization) });
        let remotes = [Remote { address: first, authorization: None }]
            .into_iter()
            .chain(with_token)
            .collect();
        if let Some(repository) = clone {
            return Ok(Self { workspace: workspace.clone(), repository, remotes });
        }
        let place = source
            .cache
            .as_ref()
            .ok_or(FlowError::NoCache)?
            .join(host.to_string().replace([':', '.'], "_"));
        let repository = Repository::bare_copy(
            &place.join(format!("{}.git", pull.id.repo().as_str().to_ascii_lowercase())),
        )?;
        Ok(Self { workspace: workspace.with_objects_in(repository.clone()), repository, remotes })
    }

    /// The commits that `refs` point to on GitHub, fetched if they are missing.
    pub(super) fn tips(&mut self, refs: &[String]) -> Result<HashMap<String, ObjectId>, GitError> {
        let tips = loop {
            match self.repository.remote_tips(&self.remotes[0], refs) {
                Err(_) if self.remotes.len() > 1 => drop(self.remotes.remove(0)),
                listed => break listed?,
            }
        };
        self.remotes.truncate(1);
        let missing: Vec<String> = refs
            .iter()
            .filter(|name| tips.get(*name).is_some_and(|tip| !self.has(&tip.to_string())))
            .cloned()
            .collect();
        if !missing.is_empty() {
            self.repository.fetch(&self.remotes[0], &missing)?;
        }
        Ok(tips)
    }

    /// Fetches by id those of `commits` that are missing, as far as GitHub has them. The first matter most.
    pub(super) fn gather<'a>(&self, commits: impl Iterator<Item = &'a str>) {
        const ID_DIGITS: usize = 40;
        let is_id =
            |id: &&str| id.len() == ID_DIGITS && id.bytes().all(|digit| digit.is_ascii_hexdigit());
        let wanted: indexmap::IndexSet<&str> = commits.filter(is_id).collect();
        let missing: Vec<String> =
            wanted.into_iter().filter(|id| !self.has(id)).map(str::to_owned).collect();
        let fetch = |ids: &[String]| {
            self.remotes.iter().any(|remote| self.repository.fetch(remote, ids).is_ok())
        };
        // One id that the server lacks fails the whole batch.
        if !missing.is_empty() && !fetch(&missing) && missing.len() > 1 {
            missing
                .chunks(1)
                .take(MOST_SINGLE_FETCHES)
                .for_each(|id| _ = self.has(&id[0]) || fetch(id));
        }
    }

    pub(super) fn find(&self, commit: &str) -> Option<ObjectId> {
        self.repository.find_commit(commit).ok().flatten()
    }

    fn has(&self, commit: &str) -> bool {
        self.find(commit).is_some()
    }
}
