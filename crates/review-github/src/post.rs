//! Writing to a pull request's conversation.

use reqwest::Method;
use review_forge::Forge;
use review_forge::http::Request;
use review_model::{Comment, CommentId, PullRequest, Repo};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::json;

use crate::{Client, GitHubError, wire};

const PERMISSION: &str = "`pull-requests: write`";

impl Client {
    /// Posts `body`, which has a marker, as a conversation comment. `known` says which were there before.
    pub async fn post_comment(
        &self,
        pull: &PullRequest,
        body: &str,
        known: impl Fn(&Comment) -> bool,
    ) -> Result<Comment, GitHubError> {
        let path = format!("/repos/{}/issues/{}/comments", pull.repo(), pull.number());
        let find = || async {
            let conversation = self.conversation(pull).await?;
            let is_it =
                |comment: &&Comment| comment.body().trim() == body.trim() && !known(comment);
            Ok(self
                .first_own(conversation.comments().iter().filter(is_it).cloned().collect())
                .await)
        };
        let read = |posted: wire::Comment| posted.comment;
        self.create(pull, &path, json!({ "body": body }), read, find).await
    }

    /// Replaces the text of a conversation comment.
    pub async fn edit_comment(
        &self,
        repo: &Repo,
        id: CommentId,
        body: &str,
    ) -> Result<(), GitHubError> {
        self.change_comment(repo, id, Method::PATCH, Some(json!({ "body": body }))).await
    }

    /// Deletes a conversation comment, unless it is gone already.
    pub async fn delete_comment(&self, repo: &Repo, id: CommentId) -> Result<(), GitHubError> {
        match self.change_comment(repo, id, Method::DELETE, None).await {
            Err(GitHubError::NotFound { .. }) => Ok(()),
            deleted => deleted,
        }
    }

    async fn change_comment(
        &self,
        repo: &Repo,
        id: CommentId,
        method: Method,
        body: Option<serde_json::Value>,
    ) -> Result<(), GitHubError> {
        let url = self.api.url(&format!("/repos/{repo}/issues/comments/{id}"));
        let request = Request::repeatable(method, url, body);
        let changed =
            self.api.fetch::<IgnoredAny>(&request, &format!("comment {id} in {repo}")).await;
        changed.map(drop).map_err(|error| error.needing(PERMISSION))
    }

    /// The address of the viewer's own draft, which only they can see.
    async fn pending_review(&self, pull: &PullRequest) -> String {
        let path = format!("/repos/{}/pulls/{}/reviews?per_page=100", pull.repo(), pull.number());
        let reviews: Vec<wire::Review> = self.list(&path, "").await.unwrap_or_default();
        reviews
            .into_iter()
            .find_map(wire::Review::pending)
            .unwrap_or_else(|| format!("the Files tab of {pull}"))
    }

    /// Creates something on `pull`, once. After a failure that leaves doubt, `find` looks for it.
    pub(crate) async fn create<Answer: DeserializeOwned, T, Found>(
        &self,
        pull: &PullRequest,
        path: &str,
        body: serde_json::Value,
        read: impl Fn(Answer) -> T,
        find: impl Fn() -> Found,
    ) -> Result<T, GitHubError>
    where
        Found: Future<Output = Result<Option<T>, GitHubError>>,
    {
        match self.api.create((path, &format!("pull request {pull}")), body, read, find).await {
            Err(GitHubError::Invalid { message, .. })
                if message.contains("user_id") || message.contains("pending review") =>
            {
                Err(GitHubError::PendingReview(self.pending_review(pull).await))
            }
            created => created.map_err(|error| error.needing(PERMISSION)),
        }
    }
}
