//! Where a conversation comes from.

use std::path::PathBuf;

use review_files::FileError;
use review_github::{Client, Saved};
use review_model::PullRequest;

use crate::{FlowError, Warnings};

/// A conversation that is still to be read.
pub enum ConversationSource {
    /// A file, in any shape that `--comments` takes.
    File(PathBuf),
    /// The same, already read from standard input.
    Piped(Vec<u8>),
    /// A pull request on GitHub.
    GitHub(Box<Client>, PullRequest),
}

/// A conversation that needs no more waiting, so that it can be parsed beside other work.
pub(crate) enum Fetched {
    Text { name: String, bytes: Vec<u8> },
    Parsed(Saved),
}

impl ConversationSource {
    pub(crate) async fn fetch(self) -> Result<Fetched, FlowError> {
        Ok(match self {
            Self::File(path) => Fetched::Text {
                bytes: review_files::read(&path)?,
                name: path.display().to_string(),
            },
            Self::Piped(bytes) => Fetched::Text { name: "standard input".to_owned(), bytes },
            Self::GitHub(client, pull) => Fetched::Parsed(Saved {
                conversation: client.conversation(&pull).await?,
                pull: Some(pull),
            }),
        })
    }
}

/// A repository's name may have changed, but a pull request's number has not.
pub(crate) fn note_other_pull(saved: &Saved, pull: &PullRequest, warnings: &mut Warnings) {
    if let Some(found) = saved.pull.as_ref().filter(|found| found.number() != pull.number()) {
        warnings.add(format!(
            "the conversation's addresses are those of {found}, not of {pull}: check `--comments`"
        ));
    }
}

impl Fetched {
    pub(crate) fn parse(self) -> Result<Saved, FileError> {
        match self {
            Self::Text { name, bytes } => Saved::parse(&review_files::decode(&name, &bytes)?)
                .map_err(|error| FileError::json(&name, &error)),
            Self::Parsed(saved) => Ok(saved),
        }
    }
}
