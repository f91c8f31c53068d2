//! Reading and submitting reviews.

use review_forge::{Able, ForgeError, InlineDraft, Unable};
use review_model::{
    Comment, CommentId, Commit, Login, PullRequest, Review, ReviewState, Timestamp,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::course::Event;
use crate::wire::Account;
use crate::{Asked, Gitea};

/// Gitea counts reviews and comments each from 1, and no two things that were said may share an id.
const ABOVE_COMMENTS: u64 = 1_000_000_000_000;

/// A review, a draft of one, or a request for one.
#[derive(Clone, Deserialize)]
#[serde(expecting = "a review")]
pub(crate) struct Written {
    pub(crate) id: u64,
    user: Option<Account>,
    state: String,
    body: String,
    commit_id: String,
    dismissed: bool,
    pub(crate) comments_count: usize,
    /// When it was begun, whatever the name says.
    submitted_at: Timestamp,
    pub(crate) html_url: String,
}

impl Written {
    pub(crate) fn own_id(&self) -> CommentId {
        ABOVE_COMMENTS.saturating_add(self.id).try_into().expect("this is not zero")
    }

    /// Nothing unless it was submitted.
    pub(crate) fn state(&self) -> Option<ReviewState> {
        match &*self.state {
            "APPROVED" => Some(ReviewState::Approved),
            "REQUEST_CHANGES" => Some(ReviewState::ChangesRequested),
            "COMMENT" => Some(ReviewState::Commented),
            _ => None,
        }
    }

    pub(crate) fn commit(&self) -> Option<Commit> {
        self.commit_id.parse().ok()
    }

    fn author(&self) -> Option<Login> {
        Account::known(self.user.as_ref())
    }

    /// Gitea also calls it dismissed once its author has taken a side again, which undoes no reading.
    fn is_dismissed(&self, all: &[Written], events: &[Event]) -> bool {
        let replaces_it = |it: &Written| {
            it.id > self.id
                && it.state().is_some_and(ReviewState::takes_a_side)
                && it.author() == self.author()
        };
        let is_on_record = |it: &Event| it.is_dismissal() && it.review_id == self.id;
        self.dismissed && (events.iter().any(is_on_record) || !all.iter().any(replaces_it))
    }
}

pub(crate) fn path_of(pull: &PullRequest) -> String {
    format!("/repos/{}/pulls/{}/reviews", pull.repo(), pull.number())
}

impl Gitea {
    pub(crate) async fn written_reviews(&self, pull: &PullRequest) -> Asked<Vec<Written>> {
        self.list(&path_of(pull), &format!("reviews of {pull}")).await
    }

    /// Those of `all` that were submitted, oldest first.
    pub(crate) async fn submitted(
        &self,
        pull: &PullRequest,
        all: &[Written],
    ) -> Asked<Vec<Review>> {
        #[derive(Deserialize)]
        struct Repository {
            created_at: Timestamp,
        }

        if all.iter().all(|it| it.state().is_none()) {
            return Ok(Vec::new());
        }
        let events = self.timeline(pull).await?;
        let Repository { created_at: founded } = self.about(pull.repo()).await?;
        let read = |it: &Written| {
            let state = it.state()?;
            let event =
                events.iter().rfind(|event| event.is_submission() && event.review_id == it.id);
            let at = event.map_or(&it.submitted_at, |event| &event.created_at).clone();
            // One from before the repository was imported, and bears the name of whoever did that.
            let author = it.user.as_ref().filter(|_| !founded.is_after(&it.submitted_at));
            let said = Account::sign(author, Comment::new(it.own_id(), &it.html_url, at, &it.body));
            let state = if it.is_dismissed(all, &events) { ReviewState::Dismissed } else { state };
            Some(Review::new(said, state, it.commit()))
        };
        let mut reviews = Vec::from_iter(all.iter().filter_map(read));
        reviews.sort_by_key(|review| (review.said.created_at().moment(), review.said.id()));
        Ok(reviews)
    }

    /// A pull request's own list of those who were asked also has all who have reviewed.
    pub(crate) async fn awaited_reviewers(&self, pull: &PullRequest) -> Asked<Vec<Login>> {
        let all = self.written_reviews(pull).await?;
        let is_answered = |asked: &Written| {
            all.iter()
                .any(|it| it.id > asked.id && it.state().is_some() && it.author() == asked.author())
        };
        let awaited = all.iter().filter(|it| it.state == "REQUEST_REVIEW" && !is_answered(it));
        Ok(awaited.filter_map(Written::author).collect())
    }

    /// Submits a review that takes no side. A comment is on one line, so on the last of its own.
    pub(crate) async fn comment_on(
        &self,
        (pull, commit): (&PullRequest, &Commit),
        body: &str,
        drafts: &[InlineDraft],
    ) -> Asked<Written> {
        let placed = |draft: &InlineDraft| {
            let side = if draft.is_on_base { "old_position" } else { "new_position" };
            json!({ "path": draft.path, "body": draft.body, side: draft.line })
        };
        let comments = Value::from_iter(drafts.iter().map(placed));
        let sent =
            json!({ "commit_id": commit, "event": "COMMENT", "body": body, "comments": comments });
        self.submit(pull, sent).await
    }

    pub(crate) async fn approve_or_not(
        &self,
        (pull, commit): (&PullRequest, &Commit),
        approves: bool,
        body: &str,
    ) -> Asked<Able<String>> {
        let (event, deed) = if approves {
            ("APPROVED", "approve")
        } else {
            ("REQUEST_CHANGES", "request changes on")
        };
        match self.submit(pull, json!({ "commit_id": commit, "event": event, "body": body })).await
        {
            Err(ForgeError::Invalid { message, .. }) if message.contains("your own pull") => {
                Ok(Err(Unable::because(format!("Gitea lets nobody {deed} their own pull request"))))
            }
            submitted => submitted.map(|review| Ok(review.html_url)),
        }
    }

    async fn submit(&self, pull: &PullRequest, sent: Value) -> Asked<Written> {
        let own = Some(self.own_login().await?);
        let listed = || async {
            let mut all = self.written_reviews(pull).await?;
            all.retain(|it| it.author() == own);
            // Gitea would send a draft along, be it the user's own or half of an earlier try.
            match all.iter().find(|it| it.state == "PENDING") {
                Some(_) => Err(ForgeError::PendingReview(self.files_tab(pull))),
                None => Ok(all),
            }
        };
        let last = listed().await?.iter().map(|it| it.id).max();
        let body = sent["body"].as_str().unwrap_or_default().trim().to_owned();
        let find = || async {
            let is_it =
                |it: &Written| Some(it.id) > last && it.state().is_some() && it.body.trim() == body;
            Ok(listed().await?.into_iter().find(is_it))
        };
        let (path, what) = (path_of(pull), format!("pull request {pull}"));
        self.api.create((&path, &what), sent, |review| review, find).await
    }

    fn files_tab(&self, pull: &PullRequest) -> String {
        format!("{}/pulls/{}/files", self.web_address(pull.repo()), pull.number())
    }
}
