//! The environment, the clock and standard input.

#![expect(clippy::disallowed_methods, reason = "this is where the programs read them")]

use std::path::{Path, PathBuf};

use review_flow::SavedConversation;
use review_model::Timestamp;

/// An environment variable, unless it is unset or empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The time, to the millisecond.
pub fn now() -> Timestamp {
    format!("{:.3}", jiff::Timestamp::now()).parse().expect("a time is not empty")
}

/// Where bare copies of repositories are kept.
pub fn cache() -> Option<PathBuf> {
    let named = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA")).map(PathBuf::from);
    Some(named.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("revpin"))
}

/// The text on standard input.
pub fn standard_input_text() -> anyhow::Result<String> {
    Ok(review_files::decode("standard input", &standard_input()?)?.into_owned())
}

fn standard_input() -> anyhow::Result<Vec<u8>> {
    Ok(review_files::read_stream("standard input", std::io::stdin())?)
}

/// A file's name and bytes, where `-` is standard input.
pub fn file_or_standard_input(path: &Path) -> anyhow::Result<(String, Vec<u8>)> {
    Ok(if path.as_os_str() == "-" {
        ("standard input".to_owned(), standard_input()?)
    } else {
        (path.display().to_string(), review_files::read(path)?)
    })
}

/// Where the files of local rounds are, if not in the checkout.
pub fn rounds_root() -> Option<PathBuf> {
    variable("AUTOSKILLIT_TEMP").map(PathBuf::from)
}

/// Where snapshots of the code are made.
pub fn snapshots() -> PathBuf {
    variable("WORKFLOW_REVIEW_WORKTREE_ROOT").map_or_else(std::env::temp_dir, PathBuf::from)
}

/// The conversation of `--comments`, where `-` is standard input.
pub fn conversation_file(path: &Path) -> anyhow::Result<SavedConversation> {
    Ok(if path.as_os_str() == "-" {
        SavedConversation::piped(standard_input()?)
    } else {
        SavedConversation::read(path)?
    })
}

/// Runs a job that may wait for a forge, and then takes its progress off the screen.
pub fn block_on<T, E>(job: impl Future<Output = Result<T, E>>) -> anyhow::Result<T>
where
    anyhow::Error: From<E>,
{
    let job = crate::meter().during(job);
    let result = tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(job);
    crate::progress::finish();
    Ok(result?)
}
