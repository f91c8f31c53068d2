//! The release archives that the workflows install, and their checksums.

use review_forge::{Able, Forge, ReleaseFile, Unable};
use review_model::Repo;
use serde::Serialize;

use super::source::is_address;

/// The file of a release that lists the others, as `sha256sum` writes it.
const CHECKSUMS: &str = "SHA256SUMS";

/// A kind of Linux runner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Runner {
    X64,
    Arm64,
}

impl Runner {
    pub(super) const ALL: [Self; 2] = [Self::X64, Self::Arm64];

    /// As Actions names it, and as Rust does.
    pub(super) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::X64 => ("X64", "x86_64"),
            Self::Arm64 => ("ARM64", "aarch64"),
        }
    }

    fn runs(self, file: &str) -> bool {
        let is_packed = [".tar.xz", ".tar.gz"].iter().any(|ending| file.ends_with(ending));
        is_packed && ["revpin", "linux", self.names().1].iter().all(|part| file.contains(part))
    }
}

/// A release archive that is pinned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Archive {
    /// The runners that it is for.
    pub(super) runner: Runner,
    /// Where they download it.
    pub url: String,
    /// The SHA-256 that it must have.
    pub sha256: String,
}

impl Archive {
    /// Those of the release `tag` of `repo`.
    pub(super) async fn of_release(forge: &dyn Forge, repo: &Repo, tag: &str) -> Able<Vec<Self>> {
        let files = forge.release_files(repo, tag).await?;
        let url_of = |name: &str| {
            files.iter().find(|file| file.name == name).map(|ReleaseFile { url, .. }| url.clone())
        };
        Self::listed(forge, url_of).await
    }

    /// Those in the directory at `url`.
    pub(super) async fn in_directory(forge: &dyn Forge, url: &str) -> Able<Vec<Self>> {
        let directory = url.trim_end_matches(CHECKSUMS).trim_end_matches('/');
        Self::listed(forge, |name| Some(format!("{directory}/{name}"))).await
    }

    async fn listed(forge: &dyn Forge, url_of: impl Fn(&str) -> Option<String>) -> Able<Vec<Self>> {
        let url = url_of(CHECKSUMS)
            .ok_or_else(|| Unable::because(format!("its release has no {CHECKSUMS}")))?;
        let bytes = forge.download(&url).await?;
        let text = review_files::decode_lossily(&bytes);
        let for_runner = |runner: Runner| {
            let mut lines =
                text.lines().filter_map(|line| line.trim().split_once(char::is_whitespace));
            let (sha256, file) = lines.find(|(_, file)| runner.runs(file))?;
            let name = file.trim_start_matches([' ', '*']).rsplit('/').next()?;
            Self::new(runner, url_of(name)?, sha256)
        };
        let archives = Vec::from_iter(Runner::ALL.into_iter().filter_map(for_runner));
        let none =
            || Unable::because(format!("its {CHECKSUMS} lists no archive for Linux on x86-64"));
        Some(archives).filter(|all| all.iter().any(|it| it.runner == Runner::X64)).ok_or_else(none)
    }

    /// Both are written into a workflow, so neither may hold anything else.
    pub(super) fn new(runner: Runner, url: String, sha256: &str) -> Option<Self> {
        let is_digest = sha256.len() == 64 && sha256.bytes().all(|digit| digit.is_ascii_hexdigit());
        (is_digest && is_address(&url)).then(|| Self {
            runner,
            url,
            sha256: sha256.to_ascii_lowercase(),
        })
    }
}
