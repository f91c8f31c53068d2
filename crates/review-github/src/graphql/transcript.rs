//! All that was said on a pull request, in one request where each listing fits a page.

use review_forge::Transcript;
use serde::Deserialize;

use super::history::Event;
use super::threads::{WireComment, WireThread};
use super::{Connection, about};
use crate::{Client, Partly, Pull, wire};

const DOCUMENT: &str = concat!(
    include_str!("transcript.graphql"),
    include_str!("inline.graphql"),
    include_str!("comments.graphql"),
    include_str!("course.graphql"),
);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listings {
    comments: Connection<WireComment>,
    reviews: Connection<wire::Review>,
    review_threads: Connection<WireThread>,
    timeline_items: Connection<Event>,
}

impl<T> Connection<T> {
    /// Its items, if they are all there is.
    fn whole(self) -> Option<Vec<T>> {
        let mut all = Partly { found: Vec::new(), errors: Vec::new() };
        (self.drain_into(&mut all).is_none() && all.errors.is_empty()).then_some(all.found)
    }
}

impl Client {
    pub(crate) async fn transcript_of(&self, pull: &Pull) -> Option<Transcript> {
        let answer =
            self.query::<Listings>(DOCUMENT, &about(&pull.id), "/repository/pullRequest").await;
        let listings = answer.ok().filter(|answer| answer.errors.is_empty())?.found;
        let listed = |comment: WireComment| wire::Comment {
            edited_at: comment.last_edited_at.clone(),
            comment: comment.into(),
        };
        let comments = listings.comments.whole()?.into_iter().map(listed).collect();
        let threads = Partly { found: listings.review_threads.whole()?, errors: Vec::new() };

        let mut transcript = Transcript::default();
        transcript.reviews = wire::Review::submitted(listings.reviews.whole()?, "");
        listings
            .timeline_items
            .whole()?
            .into_iter()
            .for_each(|it| it.add_to(&mut transcript.course));
        transcript.threads =
            self.with_all_replies(threads).await.ok().filter(|it| it.errors.is_empty())?.found;
        transcript.conversation = self.with_editors_of_tags(pull, comments).await;
        Some(transcript)
    }
}
