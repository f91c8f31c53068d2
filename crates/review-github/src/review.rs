//! Starting threads, and submitting reviews. Each body has a marker, by which a doubtful write is found.

use review_forge::Forge;
use review_model::{Comment, CommentId, Commit, PullRequest};
use serde_json::{Value, json};

use crate::{Client, GitHubError, InlineDraft, wire};

/// GitHub refuses nulls, and a range of one line.
fn to_json(draft: &InlineDraft) -> Value {
    let side = if draft.is_on_base { "LEFT" } else { "RIGHT" };
    let mut sent =
        json!({ "path": draft.path, "line": draft.line, "side": side, "body": draft.body });
    if let Some(start) = draft.start_line.filter(|&start| start < draft.line) {
        (sent["start_line"], sent["start_side"]) = (start.into(), side.into());
    }
    sent
}

impl Client {
    /// Starts a thread at `commit`. Any inline comment up to `last_seen` was there before.
    pub async fn post_inline(
        &self,
        pull: &PullRequest,
        commit: &Commit,
        draft: &InlineDraft,
        last_seen: Option<CommentId>,
    ) -> Result<Comment, GitHubError> {
        let path = format!("/repos/{}/pulls/{}/comments", pull.repo(), pull.number());
        let mut sent = to_json(draft);
        sent["commit_id"] = commit.as_str().into();
        self.create_inline(pull, &path, sent, last_seen).await
    }

    /// Posts `drafts` as one review that takes no side, and returns its address. One bad place fails them all.
    ///
    /// The marker in `body` must be one that no other review has.
    pub async fn post_review(
        &self,
        pull: &PullRequest,
        commit: &Commit,
        body: &str,
        drafts: &[InlineDraft],
    ) -> Result<String, GitHubError> {
        let comments = Value::from_iter(drafts.iter().map(to_json));
        self.submit(
            pull,
            json!({ "commit_id": commit, "event": "COMMENT", "body": body, "comments": comments }),
        )
        .await
    }

    /// Approves `commit`, likewise.
    pub async fn approve(
        &self,
        pull: &PullRequest,
        commit: &Commit,
        body: &str,
    ) -> Result<String, GitHubError> {
        self.submit(pull, json!({ "commit_id": commit, "event": "APPROVE", "body": body })).await
    }

    pub(crate) async fn submit(
        &self,
        pull: &PullRequest,
        sent: Value,
    ) -> Result<String, GitHubError> {
        let path = format!("/repos/{}/pulls/{}/reviews", pull.repo(), pull.number());
        let body = sent["body"].as_str().unwrap_or_default().trim().to_owned();
        let find = || async {
            let said = self.reviews(pull).await?.into_iter().rev().map(|review| review.said);
            let own =
                self.first_own(said.filter(|said| said.body().trim() == body).collect()).await;
            Ok(own.map(|said| said.url().to_owned()))
        };
        let read = |review: wire::Review| {
            let review = wire::Review::submitted(vec![review], "").pop();
            review.map(|review| review.said.url().to_owned()).unwrap_or_default()
        };
        self.create(pull, &path, sent, read, find).await
    }
}
