//! Where the workflows get revpin from.

use review_forge::{Forge, Host, RepoAddress, Unable};
use review_git::{Remote, Repository};

use super::Archive;
use crate::{FlowError, Warnings};

const RELEASE_TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));

/// A git repository that holds revpin, the version to build from it, and any archives of that version.
#[derive(Clone, Debug)]
pub struct ProgramSource {
    pub(super) address: Option<String>,
    pub(super) rev: String,
    pub(super) archives: Vec<Archive>,
}

/// No address, so that a repository variable must give one, and the tag of this release.
impl Default for ProgramSource {
    fn default() -> Self {
        Self { address: None, rev: RELEASE_TAG.to_owned(), archives: Vec::new() }
    }
}

impl ProgramSource {
    /// Without `rev`, it is pinned to the commit of this release's tag there, or else to its newest.
    /// What cannot be found out stays as it is.
    pub(super) fn pinned(
        self,
        address: Option<String>,
        rev: Option<String>,
        repository: &Repository,
        warnings: &mut Warnings,
    ) -> Result<Self, FlowError> {
        if address.as_ref().is_some_and(|address| !is_address(address)) {
            return Err(FlowError::BadSource(
                "--source",
                "an address that cargo can install from: write https://HOST/OWNER/revpin.git or ssh://git@HOST/OWNER/revpin.git, and never a password",
            ));
        }
        if rev
            .as_deref()
            .is_some_and(|rev| !is_plain(rev, "._-/+") || ["HEAD", "main", "master"].contains(&rev))
        {
            return Err(FlowError::BadSource(
                "--rev",
                "a commit id or a tag: give one of those, which cannot move",
            ));
        }
        let is_same_place = address.is_none() || address == self.address;
        let address = address.or(self.address.clone());
        let otherwise = if is_same_place { &self.rev } else { RELEASE_TAG };
        let look_up = |address: &String| {
            let commit = commit_of_release(address, repository);
            warnings.add_all(commit.is_none().then(|| format!(
                "{address} cannot be read from here, so the workflows are pinned to {otherwise}: if that is not this version of revpin, pass `--rev COMMIT`"
            )));
            commit
        };
        let rev =
            rev.or_else(|| address.as_ref().and_then(look_up)).unwrap_or(otherwise.to_owned());
        let archives = if is_same_place && rev == self.rev { self.archives } else { Vec::new() };
        Ok(Self { address, rev, archives })
    }

    /// Pins the archives of its release `tag`, or of this one. Failing that it looks where the `earlier`
    /// ones were, and failing that too goes back to them. `connect` gives only a forge that may have a token.
    pub(super) async fn find_archives<F: AsRef<dyn Forge>>(
        &mut self,
        tag: Option<&str>,
        earlier: Option<&Self>,
        connect: impl Fn(Option<&Host>) -> Option<F>,
    ) -> Result<(), Unable> {
        let place = self.address.as_ref().and_then(|it| it.parse::<RepoAddress>().ok());
        let mut found = match place.and_then(|it| Some((connect(Some(&it.host?))?, it.repo))) {
            Some((forge, repo)) => {
                Archive::of_release(forge.as_ref(), &repo, tag.unwrap_or(RELEASE_TAG)).await
            }
            None => {
                Err(Unable::because("the source is on no GitHub site that you are logged in to"))
            }
        };
        if let Some(earlier) = earlier.filter(|_| found.is_err()) {
            *self = earlier.clone();
            if let Some(((directory, _), forge)) =
                self.archives[0].url.rsplit_once('/').zip(connect(None))
            {
                found = Archive::in_directory(forge.as_ref(), directory).await;
            }
        }
        found.map(|archives| self.archives = archives)
    }

    /// Whether the workflows know where to get revpin without a repository variable.
    pub(crate) fn is_named(&self) -> bool {
        self.address.is_some() || self.has_archives()
    }

    pub(crate) fn has_archives(&self) -> bool {
        !self.archives.is_empty()
    }

    /// Whether the archives are behind the forge's API, as those of a private repository are.
    pub(crate) fn is_private(&self) -> bool {
        self.archives.iter().any(|archive| archive.url.contains("/releases/assets/"))
    }
}

fn commit_of_release(address: &str, repository: &Repository) -> Option<String> {
    let tag = format!("refs/tags/{RELEASE_TAG}");
    let refs = [format!("{tag}^{{}}"), tag, "HEAD".to_owned()];
    let remote = Remote { address: address.to_owned(), authorization: None };
    let tips = repository.remote_tips(&remote, &refs).ok()?;
    refs.iter().find_map(|name| tips.get(name)).map(ToString::to_string)
}

/// It is committed for all to read, inside a quoted expression.
pub(super) fn is_address(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, rest)| {
        let login =
            rest.split('/').next().and_then(|host| host.rsplit_once('@')).map(|(login, _)| login);
        matches!(scheme, "https" | "http" | "ssh" | "git" | "file")
            && is_plain(rest, "._-/+:@~%")
            && login.is_none_or(|login| scheme == "ssh" && !login.contains(':'))
    })
}

fn is_plain(text: &str, punctuation: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || punctuation.contains(character))
}
