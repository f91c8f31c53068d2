//! A pull request on the fake GitHub, for the suites that need one.

use std::ffi::OsStr;

use review_testkit::{FakeGitHub, Run, Scratch};

pub(super) struct Pull {
    pub(super) github: FakeGitHub,
    pub(super) clone: Scratch,
}

impl Pull {
    /// It edits line 3 of each of `0.md`, `1.md` and so on.
    pub(super) fn with_files(files: u32) -> anyhow::Result<Self> {
        Self::with_texts(files, |file, word| format!("# Rule\n\n{word} rule_{file}\n"))
    }

    /// The same files, each with its `text` around a word that the pull request changes.
    pub(super) fn with_texts(
        files: u32,
        text: impl Fn(u32, &str) -> String,
    ) -> anyhow::Result<Self> {
        let github = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?
            .block_on(FakeGitHub::start());
        let clone = Scratch::repository();
        let write = |word: &str| {
            (0..files).for_each(|file| clone.write(&format!("{file}.md"), text(file, word)))
        };
        write("Keep");
        clone.commit("base");
        clone.git("switch --quiet --create edit");
        write("Drop");
        let head = clone.commit("edit");
        clone.git("update-ref refs/pull/7/head HEAD");
        github.state().remote = clone.path("");
        github.state().pushed(&head, false);
        Ok(Self { github, clone })
    }

    pub(super) fn run(&self, program: impl AsRef<OsStr>) -> Run {
        self.clone
            .program(program)
            .env("GITHUB_API_URL", self.github.api_url())
            .env("GH_TOKEN", "bench")
    }
}
