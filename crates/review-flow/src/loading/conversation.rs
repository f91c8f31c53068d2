//! A conversation that was saved to a file.

use std::path::{Path, PathBuf};

use review_files::FileError;
use review_model::{Association, Comment, CommentId, Commit, Hash, Login, PullRequest, Timestamp};

use crate::Warnings;
use crate::github::Saved;

/// The bytes of a conversation, in any shape that `--comments` takes.
pub struct SavedConversation {
    name: String,
    bytes: Vec<u8>,
    pub(crate) pen: Option<Pen>,
}

/// Adds to a saved conversation in one person's name.
pub(crate) struct Pen {
    path: PathBuf,
    pub(crate) login: Login,
}

impl SavedConversation {
    /// The file at `path`.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Ok(Self { bytes: review_files::read(path)?, name: path.display().to_string(), pen: None })
    }

    /// The same, where what `login` says is to be added to it.
    pub fn joined_by(path: &Path, login: Login) -> Result<Self, FileError> {
        Ok(Self { pen: Some(Pen { path: path.to_owned(), login }), ..Self::read(path)? })
    }

    /// What was read from standard input.
    pub fn piped(bytes: Vec<u8>) -> Self {
        Self { name: "standard input".to_owned(), bytes, pen: None }
    }

    pub(crate) fn digest(&self) -> Hash {
        Hash::of(&self.bytes)
    }

    pub(crate) fn parse(&self) -> Result<Saved, FileError> {
        Saved::parse(&review_files::decode_json(&self.name, &self.bytes)?)
            .map_err(|error| FileError::json(&self.name, &error))
    }
}

impl Pen {
    /// Adds a comment, and gives its address.
    pub(crate) fn comment(&self, body: &str, now: &Timestamp) -> Result<String, FileError> {
        self.add("issuecomment", body, now, Saved::with_comment)
    }

    /// Adds a review, likewise.
    pub(crate) fn review(
        &self,
        commit: &Commit,
        approves: bool,
        body: &str,
        now: &Timestamp,
    ) -> Result<String, FileError> {
        let put = |text: &str, said: &Comment| Saved::with_review(text, said, commit, approves);
        self.add("pullrequestreview", body, now, put)
    }

    fn add(
        &self,
        anchor: &str,
        body: &str,
        now: &Timestamp,
        put: impl Fn(&str, &Comment) -> Result<String, serde_json::Error>,
    ) -> Result<String, FileError> {
        let name = self.path.display().to_string();
        review_files::rewrite(&self.path, |bytes| {
            let text = review_files::decode_json(&name, bytes)?;
            let add = || {
                let saved = Saved::parse(&text)?;
                let reviews = saved.reviews.iter().flatten().map(|review| &review.said);
                let before = Vec::from_iter(saved.conversation.comments().iter().chain(reviews));
                let id = next_id(&before)?;
                let url = format!("{}#{anchor}-{id}", saved.url.as_deref().unwrap_or_default());
                let said = Comment::new(id, url.clone(), now.clone(), body.to_owned());
                Ok((put(&text, &said.by(self.login.clone(), self.association(&before)))?, url))
            };
            add().map_err(|error| FileError::json(&name, &error))
        })
    }

    /// Adding a comment must not change who counts: where no comment has an association, everyone does.
    fn association(&self, before: &[&Comment]) -> Association {
        let own = before.iter().rfind(|said| said.author().is_same_person(&self.login));
        let mut people = before.iter().filter(|said| !said.author().is_ghost()).peekable();
        let none_has_one = people.peek().is_some()
            && people.all(|said| said.association() == Association::Unknown);
        let usual = if none_has_one { Association::Unknown } else { Association::Member };
        own.map_or(usual, |said| said.association())
    }
}

fn next_id(before: &[&Comment]) -> Result<CommentId, serde_json::Error> {
    let last = before.iter().map(|said| said.id().get()).max().unwrap_or_default();
    last.wrapping_add(1).try_into().map_err(serde::de::Error::custom)
}

/// A repository's name may have changed, but a pull request's number has not.
pub(crate) fn note_other_pull(saved: &Saved, pull: &PullRequest, warnings: &mut Warnings) {
    if let Some(found) = saved.number.filter(|&found| found != pull.number()) {
        warnings.add(format!("the conversation's addresses are those of pull request {found}, not of {pull}: check `--comments`"));
    }
}
