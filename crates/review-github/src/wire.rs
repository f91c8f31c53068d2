//! The shapes in which GitHub, `gh` and the folio platform write a comment.

use std::fmt;

use review_model::{Association, CommentId, Login, Timestamp};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// The body of an answer that is an error.
#[derive(Default, Deserialize)]
pub(crate) struct Failure {
    pub(crate) message: String,
}

/// What a pull request says of its own listings.
#[derive(Deserialize)]
pub(crate) struct Counts {
    pub(crate) comments: usize,
}

#[derive(Deserialize)]
#[serde(try_from = "Object")]
pub(crate) struct Comment(pub(crate) review_model::Comment);

/// Any object that may be met where a comment is expected.
#[derive(Deserialize)]
#[serde(expecting = "a comment")]
pub(crate) struct Object {
    id: Option<Id>,
    #[serde(default, deserialize_with = "null_as_empty")]
    body: Option<String>,
    #[serde(alias = "author")]
    user: Option<Author>,
    #[serde(alias = "createdAt")]
    created_at: Option<Timestamp>,
    html_url: Option<String>,
    /// The API's address where there is an `html_url`, and otherwise the web address.
    pub(crate) url: Option<String>,
    #[serde(alias = "author_association", alias = "authorAssociation")]
    association: Option<Word>,
    /// Present in what `gh pr view` prints.
    pub(crate) comments: Option<Vec<Comment>>,
    // These give away a file of another kind.
    #[serde(rename = "$schema")]
    pub(crate) format: Option<String>,
    message: Option<String>,
    pull_request_url: Option<IgnoredAny>,
}

impl TryFrom<Object> for Comment {
    type Error = String;

    fn try_from(object: Object) -> Result<Self, String> {
        object.check_kind()?;
        let missing = |key| {
            format!(
                "this comment has no `{key}`: each needs `id`, `url`, `createdAt`, `user` and `body`"
            )
        };
        // GitHub itself may leave it out. Elsewhere its absence means a misspelt key, and a lost tag.
        if object.body.is_none() && object.html_url.is_none() && object.url.is_some() {
            return Err(missing("body"));
        }
        let url = object
            .html_url
            .or(object.url)
            .filter(|url| !url.is_empty())
            .ok_or_else(|| missing("url"))?;
        let in_url = || url.rsplit_once("#issuecomment-")?.1.parse().ok();
        let id = object.id.and_then(|id| id.0).or_else(in_url).ok_or_else(|| missing("id"))?;
        let created_at = object.created_at.ok_or_else(|| missing("createdAt"))?;
        let comment =
            review_model::Comment::new(id, url, created_at, object.body.unwrap_or_default());
        Ok(Self(match object.user.and_then(|user| user.0) {
            Some(login) => comment
                .by(login, object.association.map_or(Association::Unknown, Association::from)),
            None => comment,
        }))
    }
}

impl Object {
    fn check_kind(&self) -> Result<(), String> {
        match self {
            Self { format: Some(format), .. } => Err(not_a_conversation(format)),
            Self { message: Some(message), id: None, .. } => {
                Err(format!("this is GitHub's error \"{message}\", not a conversation: fetch it again"))
            }
            Self { pull_request_url: Some(_), .. } => {
                Err("these are reviews or inline comments: fetch the conversation, from `issues/N/comments`".to_owned())
            }
            _ => Ok(()),
        }
    }
}

fn null_as_empty<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Some(Option::deserialize(deserializer)?.unwrap_or_default()))
}

pub(crate) fn not_a_conversation(format: &str) -> String {
    format!(
        "this is a `{format}` file, not a conversation: pass what `gh pr view --json comments` prints"
    )
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE", field_identifier)]
enum Word {
    Owner,
    Member,
    Collaborator,
    #[serde(other)]
    Other,
}

impl From<Word> for Association {
    fn from(word: Word) -> Self {
        match word {
            Word::Owner => Self::Owner,
            Word::Member => Self::Member,
            Word::Collaborator => Self::Collaborator,
            Word::Other => Self::Outsider,
        }
    }
}

/// A number, or digits in a string. `gh` gives a node id in its place, which holds no number.
struct Id(Option<CommentId>);

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NumberOrText;

        impl Visitor<'_> for NumberOrText {
            type Value = Id;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a comment's id, which is a whole number from 1")
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Id, E> {
                number.try_into().map(|id| Id(Some(id))).map_err(E::custom)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Id, E> {
                Ok(Id(text.parse().ok()))
            }
        }

        deserializer.deserialize_any(NumberOrText)
    }
}

/// A login, or an account that has one. `gh` gives a deleted account an empty login.
struct Author(Option<Login>);

impl<'de> Deserialize<'de> for Author {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct LoginOrAccount;

        #[derive(Deserialize)]
        struct Account {
            login: Option<String>,
        }

        impl<'de> Visitor<'de> for LoginOrAccount {
            type Value = Author;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a login, or an object with a `login`")
            }

            fn visit_str<E: de::Error>(self, login: &str) -> Result<Author, E> {
                Ok(Author(login.parse().ok()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Author, A::Error> {
                self.visit_str(
                    &Account::deserialize(MapAccessDeserializer::new(map))?
                        .login
                        .unwrap_or_default(),
                )
            }
        }

        deserializer.deserialize_any(LoginOrAccount)
    }
}
