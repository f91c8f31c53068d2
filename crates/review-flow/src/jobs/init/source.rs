//! Where the workflows get revpin from.

use review_git::{Remote, Repository};

use crate::{FlowError, Warnings};

const RELEASE_TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));

/// A git repository that holds revpin, and the version to build from it.
#[derive(Clone, Debug)]
pub struct ProgramSource {
    pub(super) address: Option<String>,
    pub(super) rev: String,
}

/// No address, so that a repository variable must give one, and the tag of this release.
impl Default for ProgramSource {
    fn default() -> Self {
        Self { address: None, rev: RELEASE_TAG.to_owned() }
    }
}

impl ProgramSource {
    /// Without `rev`, it is pinned to the commit of this release's tag there, or else to its newest.
    pub(super) fn pinned(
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
        let look_up = |address: &String| {
            let refs = [
                format!("refs/tags/{RELEASE_TAG}^{{}}"),
                format!("refs/tags/{RELEASE_TAG}"),
                "HEAD".to_owned(),
            ];
            let tips = repository
                .remote_tips(&Remote { address: address.clone(), authorization: None }, &refs);
            let commit =
                tips.ok().and_then(|tips| refs.iter().find_map(|name| tips.get(name).copied()));
            if commit.is_none() {
                warnings.add(format!("{address} cannot be read from here, so the workflows are pinned to its tag {RELEASE_TAG}: if it has none, set the repository variable REVPIN_REV to a commit"));
            }
            commit.map(|commit| commit.to_string())
        };
        let rev = rev.or_else(|| address.as_ref().and_then(look_up));
        Ok(Self { address, rev: rev.unwrap_or_else(|| RELEASE_TAG.to_owned()) })
    }
}

/// It is committed for all to read, inside a quoted expression.
fn is_address(text: &str) -> bool {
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
