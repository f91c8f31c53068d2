//! One of revpin's own parts: asking a model for a typed answer.
//!
//! Every [`Backend`] reduces to one protocol: in a snapshot of the code, take a task, a prompt and
//! a schema, and give one JSON value that fits it. An answer is untrusted input, and so is a failure's text.

mod ask;
mod cache;
mod http;
mod mcp;
mod meter;
mod presets;
mod program;
mod prompt;
mod schema;

use std::path::PathBuf;
use std::time::Duration;

pub use ask::{Question, Watch};
pub use http::Server;
pub use mcp::{McpClient, McpError, McpServer, McpTool};
pub use meter::{Meter, Usage};
pub use program::{Finished, Launcher};
pub use prompt::Prompt;
pub use schema::Schema;

/// In MiB. No answer is as long.
const MOST_OUTPUT: usize = 4;

/// Where answers come from.
#[derive(Clone, Debug)]
pub enum Backend {
    /// A program and its arguments. It reads the question as JSON, and prints the answer.
    Command(Vec<String>),
    /// The Claude Code program.
    Claude,
    /// The Codex program.
    Codex,
    /// A server with OpenAI's chat API. It sees only the prompt.
    OpenAi(Server),
    /// Anthropic's API. It sees only the prompt.
    Anthropic(Server),
}

/// A back end, and the bounds on using it.
#[derive(Clone)]
pub struct Agent {
    /// Where answers come from.
    pub backend: Backend,
    /// The model, where it is not the back end's own choice.
    pub model: Option<String>,
    /// How many questions are under way at once.
    pub jobs: usize,
    /// How long one call may take.
    pub timeout: Duration,
    /// Where answers are kept, if anywhere.
    pub cache: Option<PathBuf>,
    /// Starts programs without the user's secrets.
    pub launcher: Launcher,
    /// Is told how it goes.
    pub watch: Watch,
}

/// Why there is no answer.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant is")]
pub enum AgentError {
    #[error("`{program}` cannot be started ({cause}): install it, or correct its name")]
    NoProgram { program: String, cause: String },
    #[error("it timed out after {} seconds, and was stopped", .0.as_secs())]
    TimedOut(Duration),
    #[error("it printed more than {0} MiB, and was stopped")]
    Flooded(usize),
    #[error("it failed ({0})")]
    Failed(String),
    #[error("its answer does not fit the schema, even after a second try ({0})")]
    Nonsense(String),
}

impl Agent {
    /// Where its answers would come from: a server's address, or a program's path. Nothing is started.
    pub fn locate(&self) -> Result<String, AgentError> {
        let program = match &self.backend {
            Backend::OpenAi(server) | Backend::Anthropic(server) => {
                let host = server.url.split('/').nth(2).and_then(|it| it.rsplit('@').next());
                return Ok(format!("the server at {}", host.unwrap_or_default()));
            }
            Backend::Command(words) => words.first().map_or("", String::as_str),
            Backend::Claude => "claude",
            Backend::Codex => "codex",
        };
        let missing = |error: which::Error| AgentError::NoProgram {
            program: program.to_owned(),
            cause: error.to_string(),
        };
        Ok(which::which(program).map_err(missing)?.display().to_string())
    }

    /// Whether it can read and edit files, and not only the prompt.
    pub fn has_files(&self) -> bool {
        !matches!(self.backend, Backend::OpenAi(_) | Backend::Anthropic(_))
    }
}

/// The end of `text`, on one line and short enough for a message.
fn excerpt(text: &str) -> String {
    const LONGEST: usize = 300;
    let line =
        text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST))..].split_whitespace();
    line.collect::<Vec<_>>().join(" ")
}
