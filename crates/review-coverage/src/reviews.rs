//! Which submitted reviews still speak for their authors. `reviews` is oldest first throughout.

use review_model::{Review, ReviewState};

use crate::{Evidence, approving};

/// The approvals that no later review by the same person takes back. Dismissing that one revives none.
pub(crate) fn standing_approvals(reviews: &[Review]) -> impl Iterator<Item = &Review> {
    standing(reviews, ReviewState::Approved, |later| {
        matches!(later.state, ReviewState::ChangesRequested | ReviewState::Dismissed)
    })
}

/// The requests for changes that are their authors' last word.
pub(crate) fn standing_requests<'a>(
    evidence: &'a Evidence<'_>,
) -> impl Iterator<Item = &'a Review> {
    standing(evidence.reviews, ReviewState::ChangesRequested, |later| {
        later.state != ReviewState::Commented
            && !later.is_by_model()
            && approving::can_settle(later, evidence.past, evidence.ledger.commit())
    })
}

/// Each person's last review.
pub(crate) fn latest(reviews: &[Review]) -> impl Iterator<Item = &Review> {
    let last = unless_followed(reviews, |_| true, |later| !later.is_by_model());
    last.filter(|review| !review.is_by_model())
}

fn standing(
    reviews: &[Review],
    state: ReviewState,
    ends_it: impl Fn(&Review) -> bool,
) -> impl Iterator<Item = &Review> {
    unless_followed(reviews, move |review| review.state == state, ends_it)
}

fn unless_followed(
    reviews: &[Review],
    is_wanted: impl Fn(&Review) -> bool,
    ends_it: impl Fn(&Review) -> bool,
) -> impl Iterator<Item = &Review> {
    let stands = move |&(index, review): &(usize, &Review)| {
        let is_theirs = |later: &&Review| later.said.author().is_same_person(review.said.author());
        is_wanted(review) && !reviews[index + 1..].iter().filter(is_theirs).any(&ends_it)
    };
    reviews.iter().enumerate().filter(stands).map(|(_, review)| review)
}
