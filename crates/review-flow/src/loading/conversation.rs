//! A conversation that was saved to a file.

use std::path::Path;

use review_files::FileError;
use review_model::PullRequest;

use crate::Warnings;
use crate::github::Saved;

/// The bytes of a conversation, in any shape that `--comments` takes.
pub struct SavedConversation {
    name: String,
    bytes: Vec<u8>,
}

impl SavedConversation {
    /// The file at `path`.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Ok(Self { bytes: review_files::read(path)?, name: path.display().to_string() })
    }

    /// What was read from standard input.
    pub fn piped(bytes: Vec<u8>) -> Self {
        Self { name: "standard input".to_owned(), bytes }
    }

    pub(crate) fn parse(&self) -> Result<Saved, FileError> {
        Saved::parse(&review_files::decode_json(&self.name, &self.bytes)?)
            .map_err(|error| FileError::json(&self.name, &error))
    }
}

/// A repository's name may have changed, but a pull request's number has not.
pub(crate) fn note_other_pull(saved: &Saved, pull: &PullRequest, warnings: &mut Warnings) {
    if let Some(found) = saved.number.filter(|&found| found != pull.number()) {
        warnings.add(format!("the conversation's addresses are those of pull request {found}, not of {pull}: check `--comments`"));
    }
}
