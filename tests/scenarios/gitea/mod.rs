//! A pull request on a real Gitea. Every test here needs the programs `gitea` and `curl`.

mod faults;
mod gate;
mod people;
mod set_up;
mod threads;

use std::ops::Deref;
use std::time::Duration;

use review_testkit::{RealGitea, Run, Scratch, eventually};
use serde_json::{Value, json};

use crate::support::Programs;
use crate::world::{GUIDE, SUMMARY, unread};

pub(crate) const REPO: &str = "/repos/acme/guide";

/// As the fake GitHub's `World`, with pull request 1. `author`, `ana`, `ben` and `gate` may write,
/// and `eve` is a stranger. It derefs to the author's clone.
pub(crate) struct OnGitea {
    pub(crate) gitea: RealGitea,
    clone: Scratch,
}

impl Deref for OnGitea {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.clone
    }
}

/// Gitea's times are in whole seconds, and what is said in the second of a push has not read it.
pub(crate) fn next_second() {
    std::thread::sleep(Duration::from_millis(1_050));
}

impl OnGitea {
    pub(crate) fn new() -> Self {
        Self::with_base(&[])
    }

    pub(crate) fn with_base(files: &[(&str, &str)]) -> Self {
        let world = Self::unopened(50, files);
        world.open("author", "acme/guide");
        world
    }

    /// The clone has the edits committed, and they are not pushed yet.
    fn unopened(page_size: usize, files: &[(&str, &str)]) -> Self {
        let world = Self { gitea: RealGitea::start(page_size), clone: Scratch::repository() };
        world.gitea.call("owner", "POST /orgs", json!({ "username": "acme" }));
        let repo = json!({ "name": "guide", "default_branch": "main" });
        world.gitea.call("owner", "POST /orgs/acme/repos", repo);
        for login in ["author", "ana", "ben", "gate"] {
            world.call(
                "owner",
                &format!("PUT /collaborators/{login}"),
                json!({ "permission": "write" }),
            );
        }
        world.write("../elsewhere/.keep", "");
        [("guide.md", GUIDE)].iter().chain(files).for_each(|(path, text)| world.write(path, text));
        world.git("config user.email author@example.org");
        world.commit("base");
        world.git(&format!("remote add origin {}/acme/guide.git", world.gitea.url()));
        world.send("owner", "acme/guide", "main");
        world.git("switch --quiet --create edit");
        world.edit("guide.md", "5 mg", "10 mg");
        world.edit("guide.md", "cool", "cold");
        world.commit("edit");
        world
    }

    /// Pushes the clone's head to `branch`, and waits until the server has taken that in.
    fn send(&self, login: &str, repo: &str, branch: &str) {
        let remote = self.gitea.remote(login, repo);
        self.git(&format!("push --quiet --force {remote} HEAD:refs/heads/{branch}"));
        let (line, head) = (format!("GET /repos/{repo}/branches/{branch}"), self.head());
        eventually("the push", || {
            self.gitea.attempt(login, &line, &Value::Null).1["commit"]["id"] == head
        });
    }

    /// Opens a pull request from the branch that is checked out, which is pushed to `repo`.
    fn open(&self, login: &str, repo: &str) -> u64 {
        let branch = self.git("branch --show-current");
        self.send(login, repo, &branch);
        let head = format!("{}:{branch}", repo.split('/').next().unwrap());
        let pull = json!({ "title": "Raise the dose", "head": head, "base": "main" });
        let number = self.call(login, "POST /pulls", pull)["number"].as_u64().unwrap();
        next_second();
        number
    }

    /// `line` is a method, and a path in the repository.
    #[track_caller]
    pub(crate) fn call(&self, login: &str, line: &str, body: Value) -> Value {
        self.gitea.call(login, &line.replacen(' ', &format!(" {REPO}"), 1), body)
    }

    fn get(&self, path: &str) -> Value {
        self.call("owner", &format!("GET {path}"), Value::Null)
    }

    pub(crate) fn head(&self) -> String {
        self.git("rev-parse HEAD")
    }

    /// Commits whatever was edited, and pushes to pull request 1.
    pub(crate) fn push_as(&self, login: &str) {
        if !self.git("status --short").is_empty() {
            self.commit("edit");
        }
        let repo = self.get("/pulls/1")["head"]["repo"]["full_name"].clone();
        self.send(login, repo.as_str().unwrap(), "edit");
        let head = self.head();
        eventually("the timeline", || self.get("/issues/1/timeline").to_string().contains(&head));
        next_second();
    }

    pub(crate) fn comment(&self, login: &str, body: &str) -> u64 {
        self.call(login, "POST /issues/1/comments", json!({ "body": body }))["id"].as_u64().unwrap()
    }

    pub(crate) fn edit_comment(&self, id: u64, editor: &str, body: &str) {
        next_second();
        self.call(editor, &format!("PATCH /issues/comments/{id}"), json!({ "body": body }));
    }

    pub(crate) fn review(&self, login: &str, event: &str) -> u64 {
        let review = json!({ "event": event, "body": "Read." });
        self.call(login, "POST /pulls/1/reviews", review)["id"].as_u64().unwrap()
    }

    pub(crate) fn thread(&self, login: &str, line: u32, body: &str) {
        let comments = [json!({ "path": "guide.md", "new_position": line, "body": body })];
        self.call(
            login,
            "POST /pulls/1/reviews",
            json!({ "event": "COMMENT", "comments": comments }),
        );
    }

    /// Runs revpin in the author's clone, with the token of `login`.
    pub(crate) fn run_as(&self, login: &str, arguments: &str) -> Run {
        let run = self.revpin(arguments).env("REVPIN_FORGE", "gitea");
        run.env("GITEA_SERVER_URL", self.gitea.url()).env("GITEA_TOKEN", self.gitea.token(login))
    }

    /// Runs a command on pull request 1 from outside any clone, as a mere writer.
    pub(crate) fn elsewhere(&self, command: &str) -> Run {
        let arguments = format!("{command} {}/acme/guide/pulls/1", self.gitea.url());
        self.run_as("gate", &arguments).within(self.path("../elsewhere"))
    }

    #[track_caller]
    fn expect(&self, is_covered: bool, left: &[&str]) -> Value {
        let status = self.elsewhere("status --json").ok().json();
        assert!(status["covered"] == is_covered && unread(&status) == left, "{status:#}");
        status
    }

    pub(crate) fn summaries(&self) -> Vec<String> {
        let all = self.get("/issues/1/comments");
        let bodies = all.as_array().unwrap().iter().filter_map(|it| it["body"].as_str());
        bodies.filter(|body| body.starts_with(SUMMARY)).map(str::to_owned).collect()
    }

    /// The state of the status `revpin` on the clone's head.
    pub(crate) fn commit_state(&self) -> Value {
        let on_page = |page| {
            let all = self.get(&format!("/commits/{}/status?page={page}", self.head()));
            all["statuses"].as_array().cloned()
        };
        let ours = (1..).map_while(on_page).flatten().find(|it| it["context"] == "revpin");
        ours.unwrap_or_default()["status"].clone()
    }

    fn require_the_status(&self) {
        let rule = json!({
            "rule_name": "main", "enable_status_check": true, "status_check_contexts": ["revpin"],
            "block_admin_merge_override": true,
        });
        self.call("owner", "POST /branch_protections", rule);
    }

    /// Why the server refuses to merge pull request `number`, if it does.
    fn merge(&self, number: u64, way: &str) -> Result<(), String> {
        let (line, mut said) = (format!("POST {REPO}/pulls/{number}/merge"), None);
        eventually("the check for conflicts", || {
            let (status, answer) = self.gitea.attempt("ben", &line, &json!({ "Do": way }));
            said = (status != 200).then(|| format!("{status} {answer}").to_lowercase());
            said.as_ref().is_none_or(|it| !it.contains("try again later"))
        });
        said.map_or(Ok(()), Err)
    }

    #[track_caller]
    fn assert_merge_is_refused(&self) {
        let why = self.merge(1, "squash").unwrap_err();
        assert!(why.starts_with("405") && why.contains("status check"), "{why}");
    }

    /// The files of the state branch.
    fn stored(&self) -> String {
        self.git("fetch --quiet origin revpin/todos");
        self.git("ls-tree -r --name-only FETCH_HEAD")
    }
}
