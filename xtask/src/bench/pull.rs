//! A pull request on the fake GitHub, for the suites that need one.

use std::ffi::OsStr;

use review_testkit::{FakeGitHub, Run, Scratch};
use serde_json::json;

/// The flags with which a saved pull request is read.
pub(super) const OFFLINE: &str = "--base main --head edit --comments ../said.json";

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
        Self::writing(|clone, word| {
            (0..files).for_each(|file| clone.write(&format!("{file}.md"), text(file, word)))
        })
    }

    /// Whatever `write` writes: for the base with the word `Keep`, and for the head with `Drop`.
    pub(super) fn writing(write: impl Fn(&Scratch, &str)) -> anyhow::Result<Self> {
        let github = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?
            .block_on(FakeGitHub::start());
        let pull = Self { github, clone: Scratch::repository() };
        pull.clone.git("config gc.auto 0");
        write(&pull.clone, "Keep");
        pull.clone.commit("base");
        pull.clone.git("switch --quiet --create edit");
        write(&pull.clone, "Drop");
        pull.github.state().remote = pull.clone.path("");
        pull.push();
        Ok(pull)
    }

    /// Commits what was edited as its new head, and gives that.
    pub(super) fn push(&self) -> String {
        let head = self.clone.commit("edit");
        self.clone.git("update-ref refs/pull/7/head HEAD");
        self.github.state().pushed(&head, false);
        head
    }

    /// Lets `edit` change `main`, and rebases onto that.
    pub(super) fn rebase_over(&self, edit: impl FnOnce()) {
        self.clone.git("switch --quiet main");
        edit();
        self.clone.commit("another change");
        self.clone.git("rebase --quiet main edit");
        self.push();
    }

    /// Saves what was said, for [`OFFLINE`].
    pub(super) fn save(&self) {
        let state = self.github.state();
        let said = json!({ "number": 7, "author": { "login": "author" }, "comments": state.comments, "reviews": state.reviews });
        self.clone.write("../said.json", said.to_string());
    }

    pub(super) fn run(&self, program: impl AsRef<OsStr>) -> Run {
        self.clone
            .program(program)
            .env("GITHUB_API_URL", self.github.api_url())
            .env("GH_TOKEN", "bench")
    }
}
