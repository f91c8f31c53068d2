//! The repositories that a clone's remotes stand for.

use review_forge::{Host, RepoAddress};
use review_git::{Location, Repository};
use review_model::Repo;

use crate::Workspace;

/// In the order of the `gh` program. Any others follow.
const USUAL_NAMES: [&str; 3] = ["upstream", "github", "origin"];

impl Workspace {
    /// The repositories that this clone's pull requests may go to, the likeliest first.
    ///
    /// Their hosts may be any forge's. Each is worked out only when it is asked for.
    pub fn remotes(&self) -> impl Iterator<Item = RepoAddress> {
        self.opened().into_iter().flat_map(|clone| {
            let mut names = Vec::from_iter(clone.remotes().into_iter().map(|(name, _)| name));
            names.sort_by_key(|name| USUAL_NAMES.iter().take_while(|usual| *usual != name).count());
            names.into_iter().flat_map(|name| clone.servers_of(name)).filter_map(address)
        })
    }

    /// The first of them on github.com, or else the first. Its host is not one that the user named.
    pub fn remote(&self) -> Option<RepoAddress> {
        let mut first = None;
        let mut all = self.remotes().inspect(|address| _ = first.get_or_insert(address.clone()));
        let found = all.find(|address| address.host == Some(Host::default()));
        drop(all);
        found.or(first)
    }
}

fn address(location: Location) -> Option<RepoAddress> {
    Some(RepoAddress { host: Some(Host::new(location.host())), repo: repo_at(&location)? })
}

/// Someone's own server may be under a path.
fn repo_at(location: &Location) -> Option<Repo> {
    let path = location.path();
    path[path.rmatch_indices('/').nth(1).map_or(0, |(at, _)| at + 1)..].parse().ok()
}

/// The repository that `remote`, a name or an address, stands for on whatever site.
pub(crate) fn repo_of(clone: &Repository, remote: &str) -> Option<Repo> {
    Some(clone.locations_of(remote.to_owned()).find_map(address)?.repo)
}

/// The name and the address of the clone's remote that is at `url` or is one of `repos`.
///
/// Another forge may have a repository of the same name, so one on `host` comes first.
pub(crate) fn remote_for(
    clone: &Repository,
    url: Option<&str>,
    repos: &[&Repo],
    host: &Host,
) -> Option<(String, String)> {
    let is_wanted = |location: Location| {
        repo_at(&location).is_some_and(|named| repos.iter().any(|repo| repo.is_same(&named)))
    };
    let mut found = clone.remotes();
    found.retain(|(name, address)| {
        Some(address.as_str()) == url || clone.locations_of(name.clone()).any(is_wanted)
    });
    found.sort_by_cached_key(|(name, _)| {
        !clone.servers_of(name.clone()).any(|location| Host::new(location.host()) == *host)
    });
    found.into_iter().next()
}
