//! All of a pull request's conversation comments.

use std::collections::HashMap;

use review_model::tag::{self, Reading};
use review_model::{Conversation, Edit, PullRequest};

use crate::{Client, GitHubError, Pull, wire};

impl Client {
    /// Every comment of the conversation, oldest first. A listing that may lack one is an error.
    pub async fn conversation(&self, pull: &PullRequest) -> Result<Conversation, GitHubError> {
        let comments = self.all_comments(pull, self.comment_count(pull).await?).await?;
        Ok(comments.into_iter().map(|listed| listed.comment).collect())
    }

    /// The same, and each edited tag says who edited it, as far as GitHub tells.
    pub async fn conversation_with_edits(&self, pull: &Pull) -> Result<Conversation, GitHubError> {
        Ok(self.with_editors(&pull.id, self.all_comments(&pull.id, pull.comments).await?).await)
    }

    pub(crate) async fn with_editors(
        &self,
        pull: &PullRequest,
        comments: Vec<wire::Comment>,
    ) -> Conversation {
        let is_edited_tag = |listed: &&wire::Comment| {
            listed.was_edited && matches!(tag::read(listed.comment.body()), Reading::Tagged { .. })
        };
        let mut edits: HashMap<_, _> = comments
            .iter()
            .filter(is_edited_tag)
            .map(|listed| (listed.comment.id(), Some(Edit::ByUnknown)))
            .collect();
        self.find_editors(pull, &mut edits).await;
        let with_edit = |wire::Comment { comment, .. }| {
            let edit = edits.remove(&comment.id()).flatten();
            comment.with_edit(edit)
        };
        comments.into_iter().map(with_edit).collect()
    }

    /// Pages are numbered, so a deletion during the walk can hide another comment. One more walk settles it.
    async fn all_comments(
        &self,
        pull: &PullRequest,
        mut expected: usize,
    ) -> Result<Vec<wire::Comment>, GitHubError> {
        let path = format!("/repos/{}/issues/{}/comments?per_page=100", pull.repo(), pull.number());
        let mut is_second_walk = false;
        loop {
            let comments: Vec<wire::Comment> =
                self.list(&path, &format!("pull request {pull}")).await?;
            let listed = comments
                .iter()
                .map(|listed| listed.comment.id())
                .collect::<std::collections::HashSet<_>>()
                .len();
            if listed >= expected {
                return Ok(comments);
            } else if is_second_walk {
                return Err(GitHubError::Partial {
                    what: format!("comments of {pull}"),
                    listed,
                    expected,
                });
            }
            (expected, is_second_walk) = (self.comment_count(pull).await?, true);
        }
    }

    /// How many comments there are at least. A token may be allowed the comments and not the count.
    async fn comment_count(&self, pull: &PullRequest) -> Result<usize, GitHubError> {
        match self
            .get::<wire::Counts>(&format!("/repos/{}/pulls/{}", pull.repo(), pull.number()), "")
            .await
        {
            Ok(counts) => Ok(counts.comments),
            Err(
                GitHubError::NotFound { .. }
                | GitHubError::Forbidden { .. }
                | GitHubError::Unreadable { .. },
            ) => Ok(0),
            Err(error) => Err(error),
        }
    }
}
