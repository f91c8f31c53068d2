//! The environment, the clock and standard input.

#![expect(clippy::disallowed_methods, reason = "this is where the programs read them")]

use std::io::Read;
use std::path::PathBuf;

use anyhow::Context;
use review_flow::{Access, Client, ConversationSource, Host, Patience};
use review_model::Timestamp;

use crate::Note;

/// An environment variable, unless it is unset or empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The time, to the millisecond.
pub fn now() -> Timestamp {
    format!("{:.3}", jiff::Timestamp::now()).parse().expect("a time is not empty")
}

/// A client for `host`, with the address and the token that the environment gives.
pub fn github(host: Option<Host>) -> anyhow::Result<Box<Client>> {
    let access = Access::new(host, variable)?.or_stored_login();
    Ok(Box::new(Client::new(access, Patience::default(), |wait| Note::Detail.say(wait))?))
}

/// The conversation of `--comments`, where `-` is standard input.
pub fn conversation_file(path: PathBuf) -> anyhow::Result<ConversationSource> {
    if path.as_os_str() != "-" {
        return Ok(ConversationSource::File(path));
    }
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).context("standard input cannot be read")?;
    Ok(ConversationSource::Piped(bytes))
}

/// Runs a job that may wait for GitHub.
pub fn block_on<T, E>(job: impl Future<Output = Result<T, E>>) -> anyhow::Result<T>
where
    anyhow::Error: From<E>,
{
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(job)?)
}
