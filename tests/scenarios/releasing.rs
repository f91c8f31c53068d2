//! A release of revpin on the fake GitHub, and a repository that `init` has set up from it.

use review_model::Hash;
use review_testkit::{Run, Scratch};

use crate::support::{bin_directory, project_root};
use crate::world::World;

pub(crate) const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));
pub(crate) const X64: &str = "revpin-1-x86_64-unknown-linux-musl.tar.xz";
pub(crate) const ARM64: &str = "revpin-1-aarch64-unknown-linux-musl.tar.xz";

/// A workflow as the last release wrote it.
pub(crate) fn released(name: &str) -> String {
    std::fs::read_to_string(project_root().join("fixtures/formats/workflows").join(name)).unwrap()
}

/// An archive whose program starts the one under test, or else the file that `REVPIN_ARCHIVE` names.
#[cfg(unix)]
pub(crate) fn archive(scratch: &Scratch) -> Vec<u8> {
    let program = "../packed/revpin-1/bin/revpin";
    scratch
        .write(program, format!("#!/bin/sh\nexec '{}/revpin' \"$@\"\n", bin_directory().display()));
    scratch.make_executable(program);
    scratch.program("tar").words("-cJf ../packed.tar.xz -C ../packed revpin-1").ok();
    let named = std::env::var_os("REVPIN_ARCHIVE").map(Into::into);
    std::fs::read(named.unwrap_or(scratch.path("../packed.tar.xz"))).unwrap()
}

impl World {
    pub(crate) fn origin(&self) -> String {
        self.github.api_url().replace("/api/v3", "")
    }

    /// Publishes `archive` for both kinds of runner. With a `token`, only that reads it.
    pub(crate) fn release(&self, archive: &[u8], token: Option<&str>) {
        let sums = format!("{0}  ./{X64}\r\n{0} *{ARM64}\r\n", Hash::of(archive));
        let release = &mut self.github.state().release;
        (release.tag, release.token) = (TAG.into(), token.map(Into::into));
        let files = [(X64, archive), (ARM64, archive), ("SHA256SUMS", sums.as_bytes())];
        release.files = files.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())).into();
    }

    #[cfg(unix)]
    pub(crate) fn archive(&self) -> Vec<u8> {
        archive(self)
    }

    /// `init`, with that release's repository as the source and a token that reads it.
    pub(crate) fn init(&self, flags: &str) -> Run {
        let token = self.github.state().release.token.clone().unwrap_or_default();
        self.here(&format!("init --source {}/acme/revpin.git {flags}", self.origin()))
            .env("GH_TOKEN", token)
    }

    /// Writes the two workflows that the last release wrote.
    pub(crate) fn write_released_workflows(&self) {
        for name in ["revpin.yml", "revpin-wake.yml"] {
            self.write(&format!(".github/workflows/{name}"), released(name));
        }
    }

    /// Runs `init`, merges what it wrote into `main`, and imports the rulesets.
    pub(crate) fn set_up(&self, flags: &str) {
        self.on_branch("main", || {
            self.init(flags).ok();
            let rulesets = ["revpin", "revpin-record"]
                .map(|it| self.json(&format!(".github/rulesets/{it}.json")));
            self.github.state().settings.rulesets = rulesets.into();
        });
    }
}
