//! A GitHub on loopback that answers from its state. It holds `acme/guide#7`, by `author`.

mod change;
mod git;
mod graphql;
mod relay;
mod rest;
mod settings;
mod state;
mod threads;
mod writes;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

pub use change::Change;
use relay::Relay;
pub use state::{Pull, State};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

/// Something that goes wrong with one request.
pub enum Fault {
    /// It gets this answer instead.
    Answer(ResponseTemplate),
    /// It takes effect, and then gets this answer.
    AfterEffect(ResponseTemplate),
    /// Its connection is closed, with no effect and no answer. It needs [`FakeGitHub::use_relay`].
    Dropped,
    /// It takes effect, and its connection is closed halfway through the answer. It needs the same.
    CutOff,
    /// The comment with this id is deleted just before it is answered.
    Deletion(u64),
    /// This happens just before it is answered.
    Meanwhile(Box<dyn FnOnce(&mut State) + Send>),
}

/// A request that the fake received.
#[derive(Clone, Debug)]
pub struct Request {
    /// The method, path and query; for GraphQL, also the operation's name.
    pub line: String,
    /// The `Authorization` header.
    pub authorization: Option<String>,
}

impl Request {
    /// Whether it asks for a change.
    pub fn is_write(&self) -> bool {
        let only_reads = ["GET ", "/graphql", "git-upload-pack"];
        self.line.ends_with("/graphql Resolve")
            || !only_reads.iter().any(|part| self.line.contains(part))
    }
}

/// The fake. It serves until it is dropped.
pub struct FakeGitHub {
    server: MockServer,
    state: Arc<Mutex<State>>,
    relay: OnceLock<Relay>,
}

impl FakeGitHub {
    /// Starts a fake whose pull request has no comments yet.
    pub async fn start() -> Self {
        let server = MockServer::builder().disable_request_recording().start().await;
        let state = Arc::new(Mutex::new(State::new(server.uri())));
        let shared = state.clone();
        let respond = move |request: &wiremock::Request| shared.lock().unwrap().respond(request);
        Mock::given(any()).respond_with(respond).mount(&server).await;
        Self { server, state, relay: OnceLock::new() }
    }

    /// Serves from now on through a relay, which can break connections.
    pub fn use_relay(&self) {
        self.state().origin = self.relay.get_or_init(|| Relay::to(*self.server.address())).origin();
    }

    /// What it knows, to be read or changed. It answers nothing while this is held.
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// The value for `GITHUB_API_URL`. It has a path, as an Enterprise Server's has.
    pub fn api_url(&self) -> String {
        self.relay.get().map_or_else(|| self.server.uri(), Relay::origin) + rest::ROOT
    }

    /// Posts a conversation comment as a member of the organisation, and returns its id.
    pub fn comment(&self, login: &str, body: &str) -> u64 {
        self.state().comment(Some(login), "MEMBER", body)
    }

    /// Lets `fault` happen to the next request whose line holds `part`.
    pub fn fail_once(&self, part: &str, fault: Fault) {
        self.state().faults.push((part.to_owned(), fault));
    }

    /// Lets `faults` happen to one request each, once `spared` more have passed. It replaces any that are left.
    pub fn fail_after(&self, spared: usize, faults: impl IntoIterator<Item = Fault>) {
        let mut state = self.state();
        state.numbered_faults = (state.requests.len() + spared..).zip(faults).collect();
    }

    /// The requests so far.
    pub fn requests(&self) -> Vec<Request> {
        self.state().requests.clone()
    }
}

/// A program could take an invalid document's error for an outage, and carry on unnoticed.
impl Drop for FakeGitHub {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.state().invalid_documents, [""; 0]);
        }
    }
}
