//! A pull request on the fake GitHub, with a real git remote behind it.

use std::ops::Deref;

use review_testkit::{FakeGitHub, Pull, Run, Scratch};
use serde_json::Value;

use crate::support::{Programs, each};

pub(crate) const STATE: &str = "revpin/todos";
pub(crate) const SUMMARY: &str = "<!-- revpin:summary -->";

pub(crate) const URL: &str = "https://github.com/acme/guide/pull/7";

/// Three sections. `dose` has two paragraphs, so that two people can edit it without a conflict.
pub(crate) const GUIDE: &str = "# Intro\n\nRead this before the first treatment.\n\n\
    ## Dose\n\nTake 5 mg with water, and never on an empty stomach.\n\nAsk a pharmacist if in doubt.\n\n\
    ## Storage\n\nKeep the bottle cool and dry.\n";

pub(crate) const BOTH_UNREAD: [&str; 2] =
    ["guide.md#dose unreviewed", "guide.md#storage unreviewed"];

/// It derefs to the author's clone, which is on the pull request's branch.
pub(crate) struct World {
    pub(crate) github: FakeGitHub,
    clone: Scratch,
}

impl Deref for World {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.clone
    }
}

impl World {
    /// `main` has `guide.md`, and the pull request edits `#dose` and `#storage`.
    pub(crate) async fn new() -> Self {
        Self::with_base(&[]).await
    }

    pub(crate) async fn with_base(files: &[(&str, &str)]) -> Self {
        let world = Self { github: FakeGitHub::start().await, clone: Scratch::repository() };
        world.git("init --quiet --bare --template= ../remote.git");
        world.write("../elsewhere/.keep", "");
        world.github.state().remote = world.path("../remote.git");
        [("guide.md", GUIDE)].iter().chain(files).for_each(|(path, text)| world.write(path, text));
        world.commit("base");
        world.git("push --quiet ../remote.git main");
        world.git("switch --quiet --create edit");
        world.edit("guide.md", "5 mg", "10 mg");
        world.edit("guide.md", "cool", "cold");
        world.push();
        world
    }

    /// Commits whatever was edited, pushes the branch, and returns its head.
    pub(crate) fn push(&self) -> String {
        if !self.git("status --short").is_empty() {
            self.commit("edit");
        }
        let pushed = self.git("push --porcelain --force ../remote.git HEAD:refs/pull/7/head");
        let head = self.git("rev-parse HEAD");
        self.github.state().pushed(&head, pushed.contains("forced update"));
        head
    }

    /// The same, as someone other than the author.
    pub(crate) fn push_as(&self, login: &str) -> String {
        self.github.state().pusher = Some(login.to_owned());
        let head = self.push();
        self.github.state().pusher = None;
        head
    }

    /// The lines of the requests that were made while `run` ran.
    pub(crate) fn requests_of<T>(&self, run: impl FnOnce() -> T) -> Vec<String> {
        let before = self.github.requests().len();
        run();
        self.github.requests().into_iter().skip(before).map(|request| request.line).collect()
    }

    /// Lets someone else commit `edit` to `branch` on GitHub.
    pub(crate) fn on_branch(&self, branch: &str, edit: impl FnOnce()) {
        self.git(&format!("switch --quiet {branch}"));
        edit();
        self.commit("another change");
        self.git(&format!("push --quiet ../remote.git {branch}"));
        self.git("switch --quiet edit");
    }

    pub(crate) fn approve(&self, login: &str) {
        self.github.state().review(login, "APPROVED", "");
    }

    /// Runs revpin in the author's clone.
    pub(crate) fn here(&self, arguments: &str) -> Run {
        let run = self.revpin(arguments).env("GITHUB_API_URL", self.github.api_url());
        let token = self.github.state().token.clone();
        run.env("GH_TOKEN", token.unwrap_or_default())
    }

    /// Runs revpin outside any clone, so that it must fetch whatever it needs.
    pub(crate) fn elsewhere(&self, arguments: &str) -> Run {
        self.here(arguments).within(self.path("../elsewhere"))
    }

    pub(crate) fn sync(&self) -> Run {
        self.elsewhere(&format!("sync {URL}"))
    }

    /// Runs git on the repository that GitHub has.
    pub(crate) fn on_remote(&self, arguments: &str) -> String {
        self.git(&format!("-C ../remote.git {arguments}"))
    }

    /// The files of a state branch, with the ids of their contents.
    pub(crate) fn stored(&self, branch: &str) -> String {
        self.on_remote(&format!("ls-tree -r {branch}"))
    }

    /// The bodies of the summary comments.
    pub(crate) fn summaries(&self) -> Vec<String> {
        let bodies = each(&self.github.state().comments.clone().into(), "/body");
        let bodies = bodies.as_array().unwrap().iter().filter_map(Value::as_str);
        bodies.filter(|body| body.starts_with(SUMMARY)).map(str::to_owned).collect()
    }

    /// The state of the head's commit status `context`.
    pub(crate) fn commit_state(&self, context: &str) -> Value {
        let state = self.github.state();
        state.status_of(&state.pulls[0].head, context)["state"].clone()
    }

    /// The requests that asked for a change while `run` ran.
    pub(crate) fn writes_of<T>(&self, run: impl FnOnce() -> T) -> Vec<String> {
        let before = self.github.requests().len();
        run();
        let writes =
            self.github.requests().into_iter().skip(before).filter(|request| request.is_write());
        writes.map(|request| request.line).collect()
    }

    /// Opens pull request `number` with the same head, against `base`.
    pub(crate) fn open_twin(&self, number: u64, base: &str) {
        self.git(&format!("push --quiet ../remote.git HEAD:refs/pull/{number}/head"));
        let mut state = self.github.state();
        let twin = Pull { number, base: base.to_owned(), ..state.pulls[0].clone() };
        state.pulls.push(twin);
    }

    pub(crate) fn status(&self) -> Value {
        self.elsewhere(&format!("status {URL} --json")).ok().json()
    }

    /// Expects the gate's answer, and the changed blocks that are not reviewed, as `label state`.
    #[track_caller]
    pub(crate) fn expect(&self, is_covered: bool, left: &[&str]) -> Value {
        let status = self.status();
        assert_eq!(
            (status["covered"] == true, unread(&status)),
            (is_covered, Vec::from_iter(left.iter().map(|left| (*left).to_owned()))),
            "{status:#}"
        );
        status
    }
}

pub(crate) fn unread(status: &Value) -> Vec<String> {
    let left =
        status["blocks"].as_array().unwrap().iter().filter(|block| block["state"] != "reviewed");
    left.map(|block| {
        format!("{} {}", block["label"].as_str().unwrap(), block["state"].as_str().unwrap())
    })
    .collect()
}

/// Expects some item of the list `key` to hold `part`.
#[track_caller]
pub(crate) fn assert_lists(status: &Value, key: &str, part: &str) {
    assert!(status[key].to_string().contains(part), "no {part:?} in {key}: {:#}", status[key]);
}
