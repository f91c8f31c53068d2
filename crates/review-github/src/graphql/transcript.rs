//! All that was said on a pull request, in one request where each listing fits a page.

use review_forge::Transcript;
use review_forge::http::MOST_PAGES;
use review_model::{Review, Thread};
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
    include_str!("reviews.graphql"),
);
const REVIEWED: &str = concat!(
    include_str!("reviewed.graphql"),
    include_str!("inline.graphql"),
    include_str!("comments.graphql"),
    include_str!("reviews.graphql"),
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
    /// GitHub wraps each inline comment that is posted alone in a review, so the two listings grow in step.
    pub(crate) async fn reviews_with_threads(
        &self,
        pull: &Pull,
    ) -> Option<(Vec<Review>, Vec<Thread>)> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Page {
            reviews: Connection<wire::Review>,
            review_threads: Connection<WireThread>,
        }

        let mut variables = Some(about(&pull.id)).filter(|_| pull.inline_comments > 100)?;
        let mut reviews = Partly { found: Vec::new(), errors: Vec::new() };
        let mut threads = Partly { found: Vec::new(), errors: Vec::new() };
        loop {
            let page = self.query::<Page>(REVIEWED, &variables, "/repository/pullRequest").await;
            let (page, before) =
                (page.ok().filter(|it| it.errors.is_empty())?.found, variables.clone());
            // A listing that has ended stays at its end.
            let ends = [
                ("afterReview", &page.reviews.page_info),
                ("after", &page.review_threads.page_info),
            ];
            for (name, info) in ends.into_iter().filter(|(_, info)| info.end_cursor.is_some()) {
                variables[name] = info.end_cursor.clone().into();
            }
            match [
                page.reviews.drain_into(&mut reviews),
                page.review_threads.drain_into(&mut threads),
            ] {
                [None, None] => break,
                _ if variables == before
                    || reviews.found.len() + threads.found.len() > 100 * MOST_PAGES =>
                {
                    return None;
                }
                _ => {}
            }
        }
        let threads =
            self.with_all_replies(threads).await.ok().filter(|it| it.errors.is_empty())?;
        reviews
            .errors
            .is_empty()
            .then(|| (wire::Review::submitted(reviews.found, ""), threads.found))
    }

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
