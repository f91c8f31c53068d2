//! The shapes in which GitHub, `gh` and the folio platform write a comment.

use std::fmt;

use review_model::{Association, CommentId, Login, PullNumber, ReviewState, Timestamp};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// The body of an answer that is an error.
#[derive(Default, Deserialize)]
pub(crate) struct Failure {
    #[serde(default)]
    pub(crate) message: String,
    /// Texts, or objects that say which field is at fault.
    #[serde(default)]
    errors: Vec<serde_json::Value>,
    /// In GraphQL, the alias that failed comes first.
    pub(crate) path: Option<Vec<serde_json::Value>>,
    #[serde(rename = "type")]
    pub(crate) kind: Option<String>,
}

impl Failure {
    /// Whether it says that things are being asked or created too fast. GitHub words that as a fault of the request.
    pub(crate) fn is_throttle(&self) -> bool {
        self.errors.iter().any(|error| error["code"] == "abuse" || error["type"] == "RATE_LIMITED")
            || self.in_full().contains("was submitted too quickly")
    }

    /// The message with its details.
    pub(crate) fn in_full(&self) -> String {
        let detail = |error: &serde_json::Value| {
            let parts = [error, &error["field"], &error["message"]];
            parts.iter().filter_map(|part| part.as_str()).collect::<Vec<_>>().join(" ")
        };
        [self.message.clone()]
            .into_iter()
            .chain(self.errors.iter().map(detail))
            .collect::<Vec<_>>()
            .join("; ")
    }
}

/// What a pull request says of its own listings.
#[derive(Deserialize)]
pub(crate) struct Counts {
    pub(crate) comments: usize,
}

#[derive(Deserialize)]
#[serde(try_from = "Object")]
pub(crate) struct Comment {
    pub(crate) comment: review_model::Comment,
    /// When it was last edited or hidden. Where `gh` says only that it was, the time of posting.
    pub(crate) edited_at: Option<Timestamp>,
}

/// A review, from either API or from `gh pr view`.
#[derive(Deserialize)]
#[serde(expecting = "a review", remote = "Self")]
pub(crate) struct Review {
    id: Option<Id>,
    #[serde(rename = "fullDatabaseId")]
    number: Option<Id>,
    node_id: Option<String>,
    #[serde(alias = "author")]
    user: Option<Author>,
    #[serde(alias = "authorAssociation")]
    author_association: Option<Word>,
    state: String,
    #[serde(alias = "submittedAt")]
    submitted_at: Option<Time>,
    html_url: Option<String>,
    url: Option<String>,
    body: Option<String>,
    commit_id: Option<String>,
    commit: Option<Oid>,
    #[serde(default, alias = "minimizedReason")]
    minimized: Hiding,
}

/// Passing over a review that takes a side, for want of a time, could open the gate.
impl<'de> Deserialize<'de> for Review {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut review = Self::deserialize(deserializer)?;
        review.state.make_ascii_uppercase();
        let fault = match (&*review.state, &review.submitted_at) {
            ("APPROVED" | "CHANGES_REQUESTED" | "DISMISSED", None) => {
                "has no `submittedAt`: give its time".to_owned()
            }
            ("APPROVED" | "CHANGES_REQUESTED" | "DISMISSED" | "COMMENTED" | "PENDING", _) => {
                return Ok(review);
            }
            (other, _) => format!(
                "has the state `{other}`: use APPROVED, CHANGES_REQUESTED, COMMENTED or DISMISSED"
            ),
        };
        Err(de::Error::custom(format!("this review {fault}")))
    }
}

/// Why a comment is hidden: a word in GraphQL, and an object with a `reason` in REST.
#[derive(Default, Deserialize)]
pub(crate) struct Hiding(serde_json::Value);

impl Hiding {
    pub(crate) fn reason(&self) -> Option<&str> {
        self.0.as_str().or(self.0["reason"].as_str())
    }
}

/// What was said is put in order by its time, so that must be one.
#[derive(Deserialize)]
#[serde(try_from = "Timestamp")]
struct Time(Timestamp);

impl TryFrom<Timestamp> for Time {
    type Error = review_model::InvalidValue;

    fn try_from(written: Timestamp) -> Result<Self, Self::Error> {
        if written.moment().is_some() { Ok(written) } else { written.as_str().parse() }.map(Self)
    }
}

#[derive(Deserialize)]
pub(crate) struct Oid {
    pub(crate) oid: String,
}

impl Review {
    /// The address of a review that its author has not submitted.
    pub(crate) fn pending(self) -> Option<String> {
        (self.state == "PENDING").then(|| self.html_url.unwrap_or_default())
    }

    /// Leaves out the pending ones. `gh` gives a review no address, so it gets `fallback_url`.
    pub(crate) fn submitted(reviews: Vec<Self>, fallback_url: &str) -> Vec<review_model::Review> {
        let convert = |review: Self| {
            let state = review_state(&review.state)?;
            let (id, url) = (
                review.number.or(review.id).and_then(|id| id.0).unwrap_or_else(Id::placeholder),
                review.html_url.or(review.url).unwrap_or(fallback_url.to_owned()),
            );
            let said = review_model::Comment::new(
                id,
                url,
                review.submitted_at?.0,
                review.body.unwrap_or_default(),
            );
            let commit = review
                .commit_id
                .or(review.commit.map(|commit| commit.oid))
                .and_then(|commit| commit.parse().ok());
            Some(review_model::Review::new(
                Author::sign(
                    review.user,
                    review.author_association,
                    said.with_node_id(review.node_id).hidden_as(review.minimized.reason()),
                ),
                state,
                commit,
            ))
        };
        // GitHub lists them in the order in which they were begun.
        let mut submitted: Vec<_> = reviews.into_iter().filter_map(convert).collect();
        submitted.sort_by_key(|review| review.said.created_at().moment());
        submitted
    }
}

/// Any object that may be met where a comment is expected.
#[derive(Deserialize)]
#[serde(expecting = "a comment")]
pub(crate) struct Object {
    id: Option<Id>,
    node_id: Option<String>,
    #[serde(default, deserialize_with = "null_as_empty")]
    body: Option<String>,
    #[serde(alias = "author")]
    pub(crate) user: Option<Author>,
    #[serde(alias = "createdAt")]
    created_at: Option<Time>,
    updated_at: Option<Timestamp>,
    /// How `gh` says that it was edited.
    #[serde(default, rename = "includesCreatedEdit")]
    includes_edit: Option<bool>,
    html_url: Option<String>,
    /// The API's address where there is an `html_url`, and otherwise the web address.
    pub(crate) url: Option<String>,
    #[serde(alias = "author_association", alias = "authorAssociation")]
    association: Option<Word>,
    #[serde(default, alias = "minimizedReason")]
    minimized: Hiding,
    /// Present in what `gh pr view` prints.
    pub(crate) comments: Option<Vec<Comment>>,
    pub(crate) reviews: Option<Vec<Review>>,
    pub(crate) number: Option<PullNumber>,
    pub(crate) title: Option<String>,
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
        let id = Id::or_in_address(object.id, &url).ok_or_else(|| missing("id"))?;
        let created_at = object.created_at.ok_or_else(|| missing("createdAt"))?.0;
        let edited_at = object.updated_at.filter(|updated_at| *updated_at != created_at);
        let edited_at =
            edited_at.or((object.includes_edit == Some(true)).then(|| created_at.clone()));
        let comment =
            review_model::Comment::new(id, url, created_at, object.body.unwrap_or_default())
                .with_node_id(object.node_id)
                .hidden_as(object.minimized.reason());
        Ok(Self { comment: Author::sign(object.user, object.association, comment), edited_at })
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

/// Nothing for a pending review. Events spell a state in lower case.
pub(crate) fn review_state(word: &str) -> Option<ReviewState> {
    match &*word.to_uppercase() {
        "PENDING" => None,
        "APPROVED" => Some(ReviewState::Approved),
        "CHANGES_REQUESTED" => Some(ReviewState::ChangesRequested),
        "DISMISSED" => Some(ReviewState::Dismissed),
        _ => Some(ReviewState::Commented),
    }
}

/// From the first of these pairs of a first and a last line that is whole.
pub(crate) fn lines_before(ranges: [(Option<u32>, Option<u32>); 2]) -> u32 {
    ranges.into_iter().find_map(|(first, last)| last?.checked_sub(first?)).unwrap_or(0)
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
pub(crate) enum Word {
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
pub(crate) struct Id(pub(crate) Option<CommentId>);

impl Id {
    /// A comment's address ends in its number.
    pub(crate) fn or_in_address(id: Option<Self>, url: &str) -> Option<CommentId> {
        let in_address = || {
            ["#issuecomment-", "#discussion_r"]
                .iter()
                .find_map(|mark| url.rsplit_once(mark)?.1.parse().ok())
        };
        id.and_then(|id| id.0).or_else(in_address)
    }

    /// For a review or an inline comment whose number is not given. Nothing is ever filed under it.
    pub(crate) fn placeholder() -> CommentId {
        CommentId::try_from(1).expect("this is not zero")
    }
}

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
pub(crate) struct Author {
    login: Option<Login>,
    is_bot: bool,
}

impl Author {
    pub(crate) fn login(author: Option<Self>) -> Login {
        author.and_then(|author| author.login).unwrap_or_else(Login::ghost)
    }

    /// The login, unless the account is gone.
    pub(crate) fn known(author: Option<Self>) -> Option<Login> {
        Some(Self::login(author)).filter(|login| !login.is_ghost())
    }

    /// Gives `comment` its author.
    pub(crate) fn sign(
        author: Option<Self>,
        association: Option<Word>,
        comment: review_model::Comment,
    ) -> review_model::Comment {
        let is_bot = author.as_ref().is_some_and(|author| author.is_bot);
        comment
            .by(Self::login(author), association.map_or(Association::Unknown, Association::from))
            .by_bot(is_bot)
    }
}

impl<'de> Deserialize<'de> for Author {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct LoginOrAccount;

        #[derive(Deserialize)]
        struct Account {
            login: Option<String>,
            #[serde(rename = "type")]
            rest_type: Option<String>,
            #[serde(rename = "__typename")]
            graphql_type: Option<String>,
        }

        impl<'de> Visitor<'de> for LoginOrAccount {
            type Value = Author;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a login, or an object with a `login`")
            }

            fn visit_str<E: de::Error>(self, login: &str) -> Result<Author, E> {
                Ok(Author { login: login.parse().ok(), is_bot: false })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Author, A::Error> {
                let account = Account::deserialize(MapAccessDeserializer::new(map))?;
                let login = account.login.unwrap_or_default();
                // REST's `name[bot]` is `name` in GraphQL, and `app/name` in `gh`.
                let app = login
                    .strip_prefix("app/")
                    .or((account.graphql_type.as_deref() == Some("Bot")).then_some(&login));
                Ok(match app {
                    Some(app) => {
                        Author { login: app.parse().ok().map(Login::into_bot), is_bot: true }
                    }
                    None => Author {
                        login: login.parse().ok(),
                        is_bot: account.rest_type.as_deref() == Some("Bot"),
                    },
                })
            }
        }

        deserializer.deserialize_any(LoginOrAccount)
    }
}
