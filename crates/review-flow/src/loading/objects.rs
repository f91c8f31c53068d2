//! Getting a pull request's commits onto this machine.

use std::collections::HashMap;
use std::path::PathBuf;

use review_forge::{Forge, Listing, Pull};
use review_git::{GitError, ObjectId, Remote, Repository};
use review_model::{Commit, Repo};

use super::OnForge;
use crate::loading::remotes::remote_for;
use crate::{FlowError, Workspace};

/// How many commits are asked for one by one, after the server has refused them as a batch.
pub(crate) const MOST_SINGLE_FETCHES: usize = 32;

/// A repository on this machine, and the ways to ask for what it lacks.
#[derive(Clone)]
pub(crate) struct Objects {
    pub(super) workspace: Workspace,
    repository: Repository,
    /// The user's own way in comes first, and the token last.
    remotes: Vec<Remote>,
    /// The token comes first here: a public repository lets anyone read, and few write. Never a
    /// remote's name, whose pushes may be set to go elsewhere.
    for_pushing: Vec<Remote>,
}

impl<F: AsRef<dyn Forge>> OnForge<F> {
    /// Where something of `repo` is kept, under a name that ends in `extension`.
    pub(crate) fn place_in_cache(&self, repo: &Repo, extension: &str) -> Option<PathBuf> {
        let site = self.cache.as_ref()?.join(self.host().to_string().replace([':', '.'], "_"));
        Some(site.join(format!("{}.{extension}", repo.as_str().to_ascii_lowercase())))
    }
}

impl Objects {
    /// The user's clone, if it is a whole one of this repository. Otherwise a bare copy in the cache.
    pub(super) fn for_pull(
        source: &OnForge<impl AsRef<dyn Forge>>,
        pull: &Pull,
        workspace: &Workspace,
    ) -> Result<Self, FlowError> {
        let has_part = |clone: &Repository| {
            let has = |commit: &Commit| {
                clone.find_commit(commit.as_str()).is_ok_and(|found| found.is_some())
            };
            has(&pull.head_commit)
                || has(&pull.base_commit)
                || remote_for(clone, None, &Vec::from_iter(&pull.head_repo), &source.host())
                    .is_some()
        };
        Self::for_repo(source, (pull.id.repo(), pull.clone_url.as_ref()), has_part, workspace)
    }

    /// The same for a repository and its address. A clone with no remote for it may still `be_related`.
    pub(super) fn for_repo(
        source: &OnForge<impl AsRef<dyn Forge>>,
        (repo, url): (&Repo, Option<&String>),
        be_related: impl Fn(&Repository) -> bool,
        workspace: &Workspace,
    ) -> Result<Self, FlowError> {
        let host = source.host();
        let url = url.cloned().unwrap_or_else(|| format!("{}.git", source.address_of(repo)));
        let clone = workspace.repository().ok();
        let named = clone
            .as_ref()
            .and_then(|clone| remote_for(clone, Some(&url), &[repo, &source.repo.repo], &host));
        let is_related = |clone: &Repository| named.is_some() || be_related(clone);
        let is_named_here = source.base.is_some() || source.head.is_some();
        let is_used = |clone: &Repository| is_named_here || (clone.is_whole() && is_related(clone));
        let (used, passed_over) = match clone {
            Some(clone) if is_used(&clone) => (Some(clone), None),
            clone => (None, clone),
        };

        let own = match (named, passed_over) {
            // The copy has none of the clone's settings.
            (Some((name, address)), Some(clone)) => {
                let address = clone.address_in_use(&name).unwrap_or(address);
                Some((address.clone(), address))
            }
            (named, _) => named,
        };
        let workspace = match used {
            Some(_) => workspace.clone(),
            None => {
                let place = source.place_in_cache(repo, "git").ok_or(FlowError::NoCache)?;
                workspace.with_objects_in(Repository::bare_copy(&place)?)
            }
        };
        Self::new(source.forge(), workspace, own, url)
    }

    /// The user's clone. The forge is asked for the repository's address only if no remote is known to be it.
    pub(crate) async fn for_clone(
        source: &OnForge<impl AsRef<dyn Forge>>,
        workspace: &Workspace,
    ) -> Result<Self, FlowError> {
        let (clone, host, repo) = (workspace.repository()?, source.host(), &source.repo.repo);
        let mut url = None;
        if remote_for(&clone, None, &[repo], &host).is_none() {
            url = source
                .pulls(Listing::LatelyEnded)
                .await?
                .into_iter()
                .find_map(|pull| pull.clone_url);
        }
        let own = remote_for(&clone, url.as_deref(), &[repo], &host);
        let url = url.unwrap_or_else(|| format!("{}.git", source.address_of(repo)));
        Self::new(source.forge(), workspace.clone(), own, url)
    }

    /// `own` is the user's way in: its name for fetching, and its address.
    fn new(
        forge: &dyn Forge,
        workspace: Workspace,
        own: Option<(String, String)>,
        url: String,
    ) -> Result<Self, FlowError> {
        let (name, address) = own.unwrap_or_else(|| (url.clone(), url.clone()));
        let [by_name, by_address] =
            [name, address].map(|address| Remote { address, authorization: None });
        let with_token = (forge.git_authorization(&url))
            .map(|authorization| Remote { address: url, authorization: Some(authorization) });
        Ok(Self {
            repository: workspace.repository()?,
            workspace: workspace.on(forge.kind()),
            for_pushing: with_token.iter().cloned().chain([by_address]).collect(),
            remotes: [by_name].into_iter().chain(with_token).collect(),
        })
    }

    /// The commits that `refs` point to on GitHub, fetched if they are missing. A way in that fails is given up.
    pub(super) fn tips(&mut self, refs: &[String]) -> Result<HashMap<String, ObjectId>, GitError> {
        loop {
            match self.tips_from(&self.remotes[0], refs) {
                Err(_) if self.remotes.len() > 1 => drop(self.remotes.remove(0)),
                tips => return tips,
            }
        }
    }

    fn tips_from(
        &self,
        remote: &Remote,
        refs: &[String],
    ) -> Result<HashMap<String, ObjectId>, GitError> {
        let tips = self.repository.remote_tips(remote, refs)?;
        let listed = refs.iter().filter_map(|name| Some((name.clone(), *tips.get(name)?)));
        let missing = Vec::from_iter(listed.filter(|(_, tip)| !self.has(&tip.to_string())));
        let fetched =
            if missing.is_empty() { Ok(()) } else { self.repository.fetch_tips(remote, &missing) };
        // Two runs that share a copy can fail over a ref's lock, and still have all the commits.
        match fetched {
            Err(error) if !tips.values().all(|tip| self.has(&tip.to_string())) => Err(error),
            _ => Ok(tips),
        }
    }

    /// The same for one ref, which need not exist.
    pub(crate) fn tip(&mut self, name: &str) -> Result<Option<ObjectId>, GitError> {
        Ok(self.tips(&[name.to_owned()])?.remove(name))
    }

    /// Moves the ref `name` on GitHub forward to `commit`. If no way in works, the first says why.
    pub(super) fn push(&self, commit: ObjectId, name: &str) -> Result<(), GitError> {
        let push = |remote| self.repository.push(remote, commit, name);
        let first = push(&self.for_pushing[0]);
        first.or_else(|error| {
            self.for_pushing.get(1).and_then(|other| push(other).ok()).ok_or(error)
        })
    }

    /// A branch on GitHub beside which git can make none called `branch`.
    pub(super) fn in_the_way_of(&self, branch: &str) -> Option<String> {
        self.repository.remote_branch_in_the_way(&self.remotes[0], branch).ok()?
    }

    /// Fetches by id those of `commits` that are missing, as far as GitHub has them. The first matter most.
    pub(crate) fn gather<'a>(&self, commits: impl Iterator<Item = &'a str>) {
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

    pub(crate) fn find(&self, commit: &str) -> Option<ObjectId> {
        self.repository.find_commit(commit).ok().flatten()
    }

    fn has(&self, commit: &str) -> bool {
        self.find(commit).is_some()
    }
}
