//! A conversation that someone saved to a file, in any of the shapes that people have.

use std::fmt;

use review_model::tag::OverrideTag;
use review_model::{Comment, Conversation, Edit, Login, PullNumber, Repo, Review};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{PullAddress, wire};

/// Far more than any pull request has.
const MOST_COMMENTS: usize = 100_000;

/// A conversation read from a file.
#[derive(Debug, Default)]
pub struct Saved {
    /// Its comments.
    pub conversation: Conversation,
    /// The repository that its addresses point to, if they do.
    pub repo: Option<Repo>,
    /// The pull request's number, likewise.
    pub number: Option<PullNumber>,
    /// Its web address, likewise.
    pub url: Option<String>,
    /// Its title, if the file says.
    pub title: Option<String>,
    /// The pull request's author, if the file says.
    pub author: Option<Login>,
    /// The submitted reviews, if the file has a list of them.
    pub reviews: Option<Vec<Review>>,
}

impl Saved {
    /// Reads the folio platform's list, GitHub's own JSON, the pages of `gh api --paginate`
    /// (concatenated or slurped), one comment after another, or `gh pr view --json comments`.
    pub fn parse(text: &str) -> Result<Self, serde_json::Error> {
        #[derive(Deserialize)]
        struct Named {
            #[serde(rename = "$schema")]
            format: String,
        }

        let text = review_model::json::mend(text);
        let mut found = Found::default();
        for value in serde_json::Deserializer::from_str(&text).into_iter::<Found>() {
            found.append::<serde_json::Error>(value.map_err(
                |error| match serde_json::from_str::<Named>(&text) {
                    Ok(named) => Error::custom(wire::not_a_conversation(&named.format)),
                    Err(_) => error,
                },
            )?)?;
        }
        let Found { comments, pull: about } = found;
        let about = about.map(|pull| (pull.url, pull.number, pull.title, pull.user, pull.reviews));
        let (url, number, title, author, reviews) = about.unwrap_or_default();
        let addresses = url.as_deref().into_iter().chain(comments.first().map(Comment::url));
        let mut pulls =
            addresses.filter_map(|address| Some((address, PullAddress::parse(address)?.pull)));
        let (address, pull) = pulls.next().unzip();
        Ok(Self {
            repo: pull.as_ref().map(|pull| pull.repo().clone()),
            number: number.or(pull.map(|pull| pull.number())),
            url: address.and_then(|address| address.split('#').next()).map(str::to_owned),
            title,
            author: author.map(|author| wire::Author::login(Some(author))),
            reviews: reviews.map(|reviews| {
                wire::Review::submitted(reviews, url.as_deref().unwrap_or_default())
            }),
            conversation: comments.into_iter().collect(),
        })
    }
}

/// A file does not say who edited a comment. Only an override is void whoever did.
fn saved(wire::Comment { comment, edited_at }: wire::Comment) -> Comment {
    let is_void = edited_at.is_some() && OverrideTag::read(comment.body()).is_some();
    comment.with_edit(is_void.then_some(Edit::ByUnknown))
}

/// The comments in one JSON value, at any depth of lists.
#[derive(Default)]
struct Found {
    comments: Vec<Comment>,
    /// What else `gh pr view` printed.
    pull: Option<Box<wire::Object>>,
}

impl Found {
    fn append<E: Error>(&mut self, other: Self) -> Result<(), E> {
        if self.comments.len() + other.comments.len() > MOST_COMMENTS {
            return Err(E::custom(format!(
                "more than {MOST_COMMENTS} comments, the most that are read: save those of one pull request"
            )));
        }
        self.comments.extend(other.comments);
        self.pull = self.pull.take().or(other.pull);
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Found {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Found {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of comments, or what `gh pr view --json comments` prints")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(found) = list.next_element()? {
            self.append::<A::Error>(found)?;
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        let mut object = wire::Object::deserialize(MapAccessDeserializer::new(map))?;
        Ok(match object.comments.take().filter(|_| object.format.is_none()) {
            Some(comments) => Self {
                comments: comments.into_iter().map(saved).collect(),
                pull: Some(Box::new(object)),
            },
            None => Self {
                comments: vec![saved(wire::Comment::try_from(object).map_err(Error::custom)?)],
                pull: None,
            },
        })
    }
}
