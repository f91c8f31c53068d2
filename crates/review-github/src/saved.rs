//! A conversation that someone saved to a file, in any of the shapes that people have.

use std::fmt;

use review_model::{Comment, Conversation, PullRequest};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{PullAddress, wire};

/// A conversation read from a file.
#[derive(Debug)]
pub struct Saved {
    /// Its comments.
    pub conversation: Conversation,
    /// The pull request that its addresses point to, if they do.
    pub pull: Option<PullRequest>,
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
            found.append(value.map_err(|error| match serde_json::from_str::<Named>(&text) {
                Ok(named) => Error::custom(wire::not_a_conversation(&named.format)),
                Err(_) => error,
            })?);
        }
        let mut addresses =
            found.url.as_deref().into_iter().chain(found.comments.first().map(Comment::url));
        let pull = addresses.find_map(PullAddress::parse).map(|address| address.pull);
        Ok(Self { conversation: found.comments.into_iter().collect(), pull })
    }
}

/// The comments in one JSON value, at any depth of lists.
#[derive(Default)]
struct Found {
    comments: Vec<Comment>,
    /// The pull request's own address.
    url: Option<String>,
}

impl Found {
    fn append(&mut self, other: Self) {
        self.comments.extend(other.comments);
        self.url = self.url.take().or(other.url);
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
            self.append(found);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        Ok(match wire::Object::deserialize(MapAccessDeserializer::new(map))? {
            wire::Object { comments: Some(comments), url, format: None, .. } => {
                Self { comments: comments.into_iter().map(|comment| comment.0).collect(), url }
            }
            object => Self {
                comments: vec![wire::Comment::try_from(object).map_err(Error::custom)?.0],
                url: None,
            },
        })
    }
}
