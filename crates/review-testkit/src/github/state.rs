//! What the fake GitHub knows.

use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use super::{Fault, Request, rest};

/// Past 32 bits, as real ids are.
const FIRST_ID: u64 = 5_747_985_989;

pub(super) struct State {
    pub(super) origin: String,
    pub(super) repo: String,
    pub(super) former_names: Vec<String>,
    pub(super) token: Option<String>,
    pub(super) comments: Vec<Value>,
    pub(super) faults: Vec<(String, Fault)>,
    pub(super) requests: Vec<Request>,
    /// Seconds since the pull request was opened. Everything that happens takes one.
    clock: u64,
}

impl State {
    pub(super) fn new(origin: String) -> Self {
        let (former_names, comments, faults, requests) = Default::default();
        Self {
            origin,
            repo: "acme/guide".to_owned(),
            former_names,
            token: None,
            comments,
            faults,
            requests,
            clock: 0,
        }
    }

    pub(super) fn respond(&mut self, request: &wiremock::Request) -> ResponseTemplate {
        let query = request.url.query().map(|query| format!("?{query}")).unwrap_or_default();
        let line = format!("{} {}{query}", request.method, request.url.path());
        let authorization =
            request.headers.get("authorization").map(|value| value.to_str().unwrap().to_owned());
        let fault = self
            .faults
            .iter()
            .position(|(part, _)| line.contains(part))
            .map(|at| self.faults.remove(at).1);
        self.requests.push(Request { line, authorization: authorization.clone() });
        match fault {
            Some(Fault::Answer(answer)) => return answer,
            Some(Fault::Deletion(id)) => self.delete_comment(id),
            None => {}
        }
        match (&self.token, authorization) {
            _ if !request.headers.contains_key("user-agent") => {
                rest::failure(403, "A User-Agent header is required")
            }
            (Some(_), None) => rest::failure(404, "Not Found"),
            (Some(token), Some(given)) if given != format!("Bearer {token}") => {
                rest::failure(401, "Bad credentials")
            }
            _ => rest::respond(self, request),
        }
    }

    /// A new id, and the time.
    fn tick(&mut self) -> (u64, String) {
        self.clock += 1;
        let (hours, minutes, seconds) = (self.clock / 3600, self.clock / 60 % 60, self.clock % 60);
        (FIRST_ID + self.clock - 1, format!("2026-03-01T{hours:02}:{minutes:02}:{seconds:02}Z"))
    }

    pub(super) fn comment(&mut self, login: Option<&str>, association: &str, body: &str) -> u64 {
        let (id, now) = self.tick();
        self.comments.push(json!({
            "id": id,
            "node_id": format!("IC_{id}"),
            "url": format!("{}/repos/{}/issues/comments/{id}", self.origin, self.repo),
            "html_url": format!("https://github.com/{}/pull/7#issuecomment-{id}", self.repo),
            "user": login.map(|login| json!({ "login": login, "type": "User" })),
            "author_association": association,
            "created_at": now,
            "updated_at": now,
            "body": body,
        }));
        id
    }

    pub(super) fn delete_comment(&mut self, id: u64) {
        self.comments.retain(|comment| comment["id"] != id);
    }

    pub(super) fn rename(&mut self, repo: &str) {
        for comment in &mut self.comments {
            comment["html_url"] =
                comment["html_url"].as_str().unwrap().replace(&self.repo, repo).into();
        }
        self.former_names.push(std::mem::replace(&mut self.repo, repo.to_owned()));
    }
}
