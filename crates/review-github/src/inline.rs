//! Replying in threads, and the reactions to their comments.

use std::collections::HashMap;

use review_forge::Forge;
use review_model::{Comment, CommentId, PullRequest, Thread};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::fallback::InlineComment;
use crate::wire::Author;
use crate::{Client, GitHubError, Reaction};

impl Client {
    /// Replies with `body`, which has a marker, to the thread that `root` started. Any comment
    /// up to `last_seen` was there before.
    pub async fn reply(
        &self,
        pull: &PullRequest,
        root: CommentId,
        last_seen: CommentId,
        body: &str,
    ) -> Result<Comment, GitHubError> {
        let path =
            format!("/repos/{}/pulls/{}/comments/{root}/replies", pull.repo(), pull.number());
        self.create_inline(pull, &path, json!({ "body": body }), Some(last_seen)).await
    }

    pub(crate) async fn create_inline(
        &self,
        pull: &PullRequest,
        path: &str,
        sent: Value,
        last_seen: Option<CommentId>,
    ) -> Result<Comment, GitHubError> {
        let read = |comment: InlineComment| Thread::from(comment).first;
        let body = sent["body"].as_str().unwrap_or_default().trim().to_owned();
        let find = || async {
            let is_it =
                |comment: &Comment| Some(comment.id()) > last_seen && comment.body().trim() == body;
            let comments = self.inline_listing(pull).await?.into_iter().map(read);
            Ok(self.first_own(comments.filter(is_it).collect()).await)
        };
        self.create(pull, path, sent, read, find).await
    }

    /// The reactions to those of the inline comments `wanted` that have any. Counts do not say who reacted.
    pub async fn reactions(
        &self,
        pull: &PullRequest,
        wanted: impl Fn(CommentId) -> bool,
    ) -> Result<HashMap<CommentId, Vec<Reaction>>, GitHubError> {
        #[derive(Deserialize)]
        struct Listed {
            user: Option<Author>,
            content: String,
        }

        let has_any = |comment: &InlineComment| {
            let counts = comment
                .reactions
                .iter()
                .filter_map(Value::as_object)
                .flat_map(|counts| counts.values());
            counts.filter_map(Value::as_u64).any(|count| count > 0)
        };
        let mut all = HashMap::new();
        for id in self
            .inline_listing(pull)
            .await?
            .into_iter()
            .filter(has_any)
            .map(|comment| comment.id)
            .filter(|&id| wanted(id))
        {
            let path = format!("/repos/{}/pulls/comments/{id}/reactions?per_page=100", pull.repo());
            let listed: Vec<Listed> = self.list(&path, &format!("comment {id}")).await?;
            all.insert(
                id,
                listed
                    .into_iter()
                    .map(|it| Reaction { by: Author::login(it.user), content: it.content })
                    .collect(),
            );
        }
        Ok(all)
    }
}
