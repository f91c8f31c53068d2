//! The shapes in which Gitea writes people, and what they say.

use review_model::{Association, Comment, CommentId, Login, Timestamp};
use serde::Deserialize;

#[derive(Clone, Deserialize)]
pub(crate) struct Account {
    id: i64,
    login: String,
}

impl Account {
    /// The account that stands for all deleted ones.
    const GHOST: i64 = -1;
    /// The account that workflows post as.
    const ACTIONS: i64 = -2;

    /// Nothing if it is gone.
    pub(crate) fn known(account: Option<&Self>) -> Option<Login> {
        account.filter(|it| it.id != Self::GHOST)?.login.parse().ok()
    }

    /// Gives `comment` its author.
    pub(crate) fn sign(account: Option<&Self>, comment: Comment) -> Comment {
        comment
            .by(Self::known(account).unwrap_or_else(Login::ghost), Association::Unknown)
            .by_bot(account.is_some_and(|it| it.id == Self::ACTIONS))
    }
}

/// What a conversation comment and an inline one have in common.
#[derive(Deserialize)]
#[serde(expecting = "a comment")]
pub(crate) struct Said {
    id: CommentId,
    html_url: String,
    pub(crate) body: String,
    user: Option<Account>,
    /// Set where it was imported from another forge. `user` is then only who imported it.
    #[serde(default)]
    original_author: String,
    pub(crate) created_at: Timestamp,
    pub(crate) updated_at: Timestamp,
}

impl From<Said> for Comment {
    fn from(said: Said) -> Self {
        let author = said.user.as_ref().filter(|_| said.original_author.is_empty());
        Account::sign(author, Self::new(said.id, said.html_url, said.created_at, said.body))
    }
}
