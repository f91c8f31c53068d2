//! What the fake GitHub knows. Things are kept in the shapes of its REST API.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use super::{Fault, Request, git, graphql, relay, rest, settings};

/// Past 32 bits, as real ids are.
const FIRST_ID: u64 = 5_747_985_989;
const NO_COMMIT: &str = "0000000000000000000000000000000000000000";

/// A pull request.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "as on GitHub")]
pub struct Pull {
    pub number: u64,
    pub author: String,
    pub state: &'static str,
    pub base: String,
    pub branch: String,
    pub head: String,
    /// Nothing for a deleted fork.
    pub head_repo: Option<String>,
}

/// The fake's state. Comments, reviews, threads and pushes are those of the first pull request.
#[derive(Default)]
pub struct State {
    /// The pull requests.
    pub pulls: Vec<Pull>,
    /// What the first one says and changes.
    pub change: super::Change,
    /// The repository's settings.
    pub settings: settings::Settings,
    /// The release of `acme/revpin`.
    pub release: settings::Release,
    /// The conversation.
    pub comments: Vec<Value>,
    /// The reviews.
    pub reviews: Vec<Value>,
    /// The threads, each a list of inline comments. The first may have `resolved_by`.
    pub threads: Vec<Vec<Value>>,
    /// The description.
    pub description: Option<String>,
    /// The ids of the threads that the token may not resolve.
    pub unresolvable: Vec<String>,
    /// The conversations of the other pull requests, by number.
    pub other_comments: HashMap<u64, Vec<Value>>,
    /// Every commit status that was set, oldest first, each with its `sha`.
    pub statuses: Vec<Value>,
    /// Requests whose line holds one of these are forbidden to the token.
    pub forbidden: Vec<&'static str>,
    /// The request with this number, counted from 1, takes effect and is never answered.
    pub hangs_at: Option<usize>,
    /// Who has write permission.
    pub writers: Vec<String>,
    /// If set, the repository is private, and this token reads it.
    pub token: Option<String>,
    /// Whose token it is. With nobody, it is that of Actions.
    pub viewer: Option<String>,
    /// The bare repository behind it.
    pub remote: PathBuf,
    /// Whether git gets at that over HTTP, and not by its path.
    pub serves_git: bool,
    /// Whether git may list the refs without a token, and fetch only with one.
    pub limits_anonymous_fetches: bool,
    /// By how many the pull request's count of its inline comments is too high.
    pub miscounted_inline: usize,
    /// Whether the pull request moves when its branch does there.
    pub follows_branch: bool,
    /// How long each answer takes, if it is not at once.
    pub latency: Option<std::time::Duration>,
    /// Whether GraphQL answers.
    pub has_graphql: bool,
    /// The trunk of the stack that GitHub has the pull request in.
    pub stack_trunk: Option<String>,
    /// Whether an organisation owns the repository, and not a person.
    pub is_organisation: bool,
    /// The members of each team, by `organisation/team`.
    pub teams: HashMap<String, Vec<String>>,
    /// If set, only this token reads teams, and it reads nothing else.
    pub teams_token: Option<String>,
    /// Who pushes, if not the pull request's author.
    pub pusher: Option<String>,
    /// The pull request's commits, as GitHub lists them.
    pub commits: Vec<Value>,
    /// Who has been asked for a review, and has not given one since.
    pub requested: Vec<String>,
    /// Whether the first pull request is a draft.
    pub is_draft: bool,
    /// The reviews of the other pull requests, by number.
    pub other_reviews: HashMap<u64, Vec<Value>>,
    /// The commits that were never pushed to it.
    pub unpushed: Vec<String>,
    /// The last commit that each merged pull request brought, by number.
    pub(super) merges: HashMap<u64, String>,
    /// The fork whose pull requests GitHub names for a commit, in place of this repository's.
    pub merged_in: Option<&'static str>,
    /// The number of the pull request that brought each commit.
    pub(super) brought_by: HashMap<String, u64>,
    /// When each pull request that has ended did, by number.
    pub(super) ended_at: HashMap<u64, String>,
    /// The events of the other pull requests, by number.
    pub(super) other_events: HashMap<u64, Vec<Value>>,
    /// The requests so far.
    pub requests: Vec<Request>,
    branch_tip: String,
    pub(super) origin: String,
    pub(super) repo: String,
    pub(super) former_names: Vec<String>,
    pub(super) activity: Vec<Value>,
    pub(super) events: Vec<Value>,
    /// The versions of each edited comment, newest first, as GraphQL lists them.
    pub(super) versions: HashMap<u64, Vec<Value>>,
    pub(super) reactions: HashMap<u64, Vec<Value>>,
    pub(super) faults: Vec<(String, Fault)>,
    /// By how many requests come before.
    pub(super) numbered_faults: HashMap<usize, Fault>,
    pub(super) invalid_documents: Vec<String>,
    /// Seconds since the pull request was opened. Everything that happens takes one.
    clock: u64,
}

impl State {
    pub(super) fn new(origin: String) -> Self {
        let (repo, head) = ("acme/guide".to_owned(), NO_COMMIT.to_owned());
        let pull = Pull {
            number: 7,
            author: "author".into(),
            state: "open",
            base: "main".into(),
            branch: "edit".into(),
            head,
            head_repo: Some(repo.clone()),
        };
        let writers = ["author", "ana", "ben"].map(str::to_owned).into();
        Self { origin, repo, pulls: vec![pull], writers, has_graphql: true, ..Self::default() }
    }

    pub(super) fn respond(&mut self, request: &wiremock::Request) -> ResponseTemplate {
        self.follow_branch();
        let query = request.url.query().map(|query| format!("?{query}")).unwrap_or_default();
        let line = format!(
            "{} {}{query}{}",
            request.method,
            request.url.path(),
            graphql::operation(request).map(|name| format!(" {name}")).unwrap_or_default()
        );
        let authorization =
            request.headers.get("authorization").map(|value| value.to_str().unwrap().to_owned());
        let fault = self
            .faults
            .iter()
            .position(|(part, _)| line.contains(part))
            .map(|at| self.faults.remove(at).1)
            .or_else(|| self.numbered_faults.remove(&self.requests.len()));
        let is_forbidden = self.forbidden.iter().any(|part| line.contains(part));
        self.requests.push(Request { line, authorization: authorization.clone() });
        if is_forbidden {
            return rest::failure(403, "Resource not accessible by integration");
        }
        let never = ResponseTemplate::new(504).set_delay(std::time::Duration::from_secs(600));
        let fault = fault
            .or((self.hangs_at == Some(self.requests.len())).then_some(Fault::AfterEffect(never)));
        match fault {
            Some(Fault::Answer(answer)) => return answer,
            Some(Fault::AfterEffect(answer)) => {
                self.answer(request, authorization);
                return answer;
            }
            Some(Fault::Dropped) => return relay::dropped(),
            Some(Fault::CutOff) => return relay::cut_off(self.answer(request, authorization)),
            Some(Fault::Deletion(id)) => self.delete_comment(id),
            Some(Fault::Meanwhile(happen)) => happen(self),
            None => {}
        }
        self.latency
            .into_iter()
            .fold(self.answer(request, authorization), ResponseTemplate::set_delay)
    }

    fn answer(
        &mut self,
        request: &wiremock::Request,
        authorization: Option<String>,
    ) -> ResponseTemplate {
        if let Some(answer) = settings::of_release(self, request, authorization.as_deref()) {
            return answer;
        }
        match (&self.token, authorization) {
            (token, given) if let Some(path) = request.url.path().strip_prefix(git::ROOT) => {
                git::respond(self, request, (path, token.as_ref()), given.as_deref())
            }
            _ if self.is_from_app(request) => match request.url.path() {
                path if path.contains("/orgs/") => rest::team(self, request),
                path if path.contains("/statuses/") => rest::respond(self, request),
                _ => rest::failure(403, "Resource not accessible by integration"),
            },
            _ if !request.headers.contains_key("user-agent") => {
                rest::failure(403, "A User-Agent header is required")
            }
            (_, given)
                if let Some(teams_token) = &self.teams_token
                    && (given == Some(format!("Bearer {teams_token}")))
                        != request.url.path().contains("/orgs/") =>
            {
                rest::failure(403, "Resource not accessible by integration")
            }
            _ if request.url.path().contains("/orgs/") => rest::team(self, request),
            (Some(_), None) => rest::failure(404, "Not Found"),
            (Some(token), Some(given)) if given != format!("Bearer {token}") => {
                rest::failure(401, "Bad credentials")
            }
            _ if request.url.path().ends_with("/graphql") => graphql::respond(self, request),
            _ => rest::respond(self, request),
        }
    }

    pub(super) fn viewer_login(&self) -> String {
        self.viewer.clone().unwrap_or("github-actions[bot]".into())
    }

    pub(super) fn is_from_app(&self, request: &wiremock::Request) -> bool {
        let given = self.settings.app_token.as_ref().zip(request.headers.get("authorization"));
        given.is_some_and(|(token, given)| *given == format!("Bearer {token}"))
    }

    pub(super) fn clone_url(&self) -> String {
        match self.serves_git {
            true => format!("{}{}", self.origin, git::ROOT),
            false => self.remote.display().to_string(),
        }
    }

    /// The latest status of each name on `commit`.
    pub(super) fn latest_statuses(&self, commit: &str) -> Vec<Value> {
        let names =
            BTreeSet::from_iter(self.statuses.iter().filter_map(|it| it["context"].as_str()));
        names.iter().map(|name| self.status_of(commit, name)).filter(Value::is_object).collect()
    }

    /// A new id, and the time.
    fn tick(&mut self) -> (u64, String) {
        self.clock += 1;
        (FIRST_ID + self.clock - 1, self.now())
    }

    pub(super) fn now(&self) -> String {
        let (hours, minutes, seconds) = (self.clock / 3600, self.clock / 60 % 60, self.clock % 60);
        format!("2026-03-01T{hours:02}:{minutes:02}:{seconds:02}Z")
    }

    pub(super) fn said(
        &mut self,
        login: Option<&str>,
        association: &str,
        body: &str,
        mark: &str,
    ) -> Value {
        let (id, now) = self.tick();
        let kind = |login: &str| {
            if login.ends_with("[bot]") || login == "Copilot" { "Bot" } else { "User" }
        };
        json!({
            "id": id,
            "node_id": format!("node-{id}"),
            "url": format!("{}/repos/{}/comments/{id}", self.origin, self.repo),
            "html_url": format!("https://github.com/{}/pull/7#{mark}{id}", self.repo),
            "user": login.map(|login| json!({ "login": login, "type": kind(login) })),
            "author_association": association,
            "created_at": now,
            "updated_at": now,
            "body": body,
        })
    }

    /// Posts a conversation comment as someone with this association, or as a deleted account.
    pub fn comment(&mut self, login: Option<&str>, association: &str, body: &str) -> u64 {
        let comment = self.said(login, association, body, "issuecomment-");
        self.comments.push(comment.clone());
        comment["id"].as_u64().unwrap()
    }

    /// The conversation of pull request `number`.
    pub fn conversation(&mut self, number: u64) -> &mut Vec<Value> {
        if number == self.pulls[0].number {
            &mut self.comments
        } else {
            self.other_comments.entry(number).or_default()
        }
    }

    /// Posts a member's comment on pull request `number`, and returns it.
    pub fn comment_on(&mut self, number: u64, login: &str, body: &str) -> Value {
        let comment = self.said(Some(login), "MEMBER", body, "issuecomment-");
        self.conversation(number).push(comment.clone());
        comment
    }

    /// The latest commit status called `context` on `commit`.
    pub fn status_of(&self, commit: &str, context: &str) -> Value {
        let latest = self
            .statuses
            .iter()
            .rfind(|status| status["sha"] == commit && status["context"] == context);
        latest.cloned().unwrap_or_default()
    }

    /// Lets `editor` replace a comment's text.
    pub fn edit_comment(&mut self, id: u64, editor: &str, body: &str) {
        let now = self.tick().1;
        let comment = self.comments.iter_mut().find(|comment| comment["id"] == id).unwrap();
        let version = |comment: &Value, editor: &Value| json!({ "editedAt": comment["updated_at"], "diff": comment["body"], "editor": { "__typename": "User", "login": editor } });
        let versions = self
            .versions
            .entry(id)
            .or_insert_with(|| vec![version(comment, &comment["user"]["login"])]);
        (comment["body"], comment["updated_at"]) = (body.into(), now.into());
        versions.insert(0, version(comment, &editor.into()));
    }

    /// Deletes a comment.
    pub fn delete_comment(&mut self, id: u64) {
        self.comments.retain(|comment| comment["id"] != id);
    }

    /// Submits a review of the head, with a state such as `APPROVED`.
    pub fn review(&mut self, login: &str, state: &str, body: &str) {
        let mut review = self.said(Some(login), "MEMBER", body, "pullrequestreview-");
        (review["state"], review["commit_id"]) = (state.into(), self.pulls[0].head.clone().into());
        review["submitted_at"] = review["created_at"].clone();
        self.reviews.push(review);
        self.requested.retain(|asked| asked != login);
    }

    fn follow_branch(&mut self) {
        let branch = self.remote.join("refs/heads").join(&self.pulls[0].branch);
        let Some(tip) = self.follows_branch.then(|| std::fs::read_to_string(branch).unwrap())
        else {
            return;
        };
        let before = std::mem::replace(&mut self.branch_tip, tip.clone());
        if before != tip && !before.is_empty() {
            std::fs::write(self.remote.join("refs/pull/7/head"), &tip).unwrap();
            self.pushed(tip.trim(), false);
        }
    }

    /// Notes that the head branch was pushed to.
    pub fn pushed(&mut self, after: &str, is_forced: bool) {
        let (before, now) =
            (std::mem::replace(&mut self.pulls[0].head, after.to_owned()), self.tick().1);
        let actor = json!({ "login": self.pusher.as_ref().unwrap_or(&self.pulls[0].author) });
        let push = json!({ "before": before, "after": after, "timestamp": now, "actor": actor });
        self.activity.insert(0, push);
        if is_forced {
            self.events.push(json!({ "event": "head_ref_force_pushed", "created_at": now, "before": before, "commit_id": after, "actor": actor }));
        }
    }

    /// The pushes to the head branch, newest first, to be changed.
    pub fn activity(&mut self) -> &mut Vec<Value> {
        &mut self.activity
    }

    /// When anything was last said on pull request `number`, or pushed to it.
    pub(super) fn updated_at(&self, number: u64) -> &str {
        let said: Vec<&Value> = if number == self.pulls[0].number {
            let lists = [&self.comments, &self.reviews, &self.activity, &self.events];
            lists.into_iter().chain(&self.threads).flatten().collect()
        } else {
            self.said_on(number).into_iter().flatten().collect()
        };
        let times = said
            .into_iter()
            .flat_map(|it| ["updated_at", "created_at", "timestamp"].map(|key| it[key].as_str()));
        times.flatten().max().unwrap_or("2026-03-01T00:00:00Z")
    }

    /// Gives the pull request another base branch.
    pub fn retarget(&mut self, base: &str) {
        let now = self.tick().1;
        let before = std::mem::replace(&mut self.pulls[0].base, base.to_owned());
        self.events.push(json!({ "event": "base_ref_changed", "created_at": now, "from": before }));
    }

    /// Closes or merges pull request `number`.
    pub fn end(&mut self, number: u64) {
        let now = self.tick().1;
        self.pulls.iter_mut().find(|pull| pull.number == number).unwrap().state = "closed";
        self.ended_at.insert(number, now);
    }

    /// Notes that pull request `number` was merged, and so brought `commits` to its base, oldest first.
    pub fn merge(&mut self, number: u64, commits: &[impl ToString]) {
        self.end(number);
        self.brought_by.extend(commits.iter().map(|commit| (commit.to_string(), number)));
        self.merges.extend(commits.last().map(|last| (number, last.to_string())));
    }

    /// Opens pull request `number`, by the same author, with its branch at `head`.
    pub fn open(&mut self, number: u64, head: &str) {
        let (branch, head) = (format!("topic{number}"), head.to_owned());
        self.pulls.push(Pull { number, branch, head, state: "open", ..self.pulls[0].clone() });
    }

    /// Approves `commit` of pull request `number`, which is not the first.
    pub fn approve_on(&mut self, number: u64, login: &str, commit: &str) {
        self.review(login, "APPROVED", "");
        let mut review = self.reviews.pop().unwrap();
        review["commit_id"] = commit.into();
        self.other_reviews.entry(number).or_default().push(review);
    }

    /// The conversation and the reviews of pull request `number`.
    pub(super) fn said_on(&self, number: u64) -> [&[Value]; 2] {
        if number == self.pulls[0].number {
            return [&self.comments, &self.reviews];
        }
        [&self.other_comments, &self.other_reviews]
            .map(|all| all.get(&number).map_or(&[][..], Vec::as_slice))
    }

    /// Notes that the branch of another pull request, `number`, was force-pushed to `after`.
    pub fn force_pushed(&mut self, number: u64, after: &str) {
        let now = self.tick().1;
        let pull = self.pulls.iter_mut().find(|pull| pull.number == number).unwrap();
        let before = std::mem::replace(&mut pull.head, after.to_owned());
        let event = json!({ "event": "head_ref_force_pushed", "created_at": now, "before": before, "commit_id": after });
        self.other_events.entry(number).or_default().push(event);
    }

    /// Notes that the base branch was force-pushed. GitHub may no longer know from which commit.
    pub fn base_force_pushed(&mut self, before: Option<&str>, after: &str) {
        let now = self.tick().1;
        self.events.push(json!({ "event": "base_ref_force_pushed", "created_at": now, "before": before, "commit_id": after }));
    }

    /// Dismisses the review at this position: by hand, or as GitHub does on a push.
    pub fn dismiss(&mut self, position: usize, is_on_push: bool) {
        let (now, push) = (self.tick().1, is_on_push.then(|| self.pulls[0].head.clone()));
        let review = &mut self.reviews[position];
        let state = review["state"].as_str().map(str::to_lowercase);
        review["state"] = "DISMISSED".into();
        let dismissed =
            json!({ "review_id": review["id"], "state": state, "dismissal_commit_id": push });
        self.events.push(json!({ "event": "review_dismissed", "created_at": now, "dismissed_review": dismissed }));
    }

    /// Renames the repository. Its old name redirects.
    pub fn rename(&mut self, repo: &str) {
        for comment in &mut self.comments {
            comment["html_url"] =
                comment["html_url"].as_str().unwrap().replace(&self.repo, repo).into();
        }
        self.former_names.push(std::mem::replace(&mut self.repo, repo.to_owned()));
    }
}
