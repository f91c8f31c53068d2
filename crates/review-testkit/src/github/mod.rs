//! A GitHub on loopback that holds one pull request, `acme/guide#7`, and answers from its state.

mod rest;
mod state;

use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::Value;
use state::State;
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

/// Something that goes wrong with one request.
pub enum Fault {
    /// It gets this answer instead.
    Answer(ResponseTemplate),
    /// The comment with this id is deleted just before it is answered.
    Deletion(u64),
}

/// A request that the fake received.
#[derive(Clone, Debug)]
pub struct Request {
    /// The method, path and query.
    pub line: String,
    /// The `Authorization` header.
    pub authorization: Option<String>,
}

/// The fake. It serves until it is dropped.
pub struct FakeGitHub {
    server: MockServer,
    state: Arc<Mutex<State>>,
}

impl FakeGitHub {
    /// Starts a fake whose pull request has no comments yet.
    pub async fn start() -> Self {
        let server = MockServer::builder().start().await;
        let state = Arc::new(Mutex::new(State::new(server.uri())));
        let shared = state.clone();
        let respond = move |request: &wiremock::Request| shared.lock().unwrap().respond(request);
        Mock::given(any()).respond_with(respond).mount(&server).await;
        Self { server, state }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// The value for `GITHUB_API_URL`. It has a path, as an Enterprise Server's has.
    pub fn api_url(&self) -> String {
        format!("{}{}", self.server.uri(), rest::ROOT)
    }

    /// Posts a conversation comment as a member of the organisation, and returns its id.
    pub fn comment(&self, login: &str, body: &str) -> u64 {
        self.state().comment(Some(login), "MEMBER", body)
    }

    /// Posts one as someone with this `author_association`, or as a deleted account.
    pub fn comment_as(&self, login: Option<&str>, association: &str, body: &str) -> u64 {
        self.state().comment(login, association, body)
    }

    /// Replaces the conversation with comments in GitHub's own JSON.
    pub fn set_comments(&self, comments: Vec<Value>) {
        self.state().comments = comments;
    }

    /// Deletes a comment.
    pub fn delete_comment(&self, id: u64) {
        self.state().delete_comment(id);
    }

    /// Makes the repository private, to be read with `token` only.
    pub fn require_token(&self, token: &str) {
        self.state().token = Some(token.to_owned());
    }

    /// Renames the repository. Its old name redirects.
    pub fn rename(&self, repo: &str) {
        self.state().rename(repo);
    }

    /// Lets `fault` happen to the next request whose line holds `part`.
    pub fn fail_once(&self, part: &str, fault: Fault) {
        self.state().faults.push((part.to_owned(), fault));
    }

    /// The requests so far.
    pub fn requests(&self) -> Vec<Request> {
        self.state().requests.clone()
    }
}
