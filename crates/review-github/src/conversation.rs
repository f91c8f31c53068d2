//! All of a pull request's conversation comments.

use review_model::{Conversation, PullRequest};

use crate::{Client, GitHubError, wire};

/// Pages are numbered, so a deletion during the walk can hide another comment. One more walk settles it.
const WALKS: usize = 2;

impl Client {
    /// Every comment of the conversation, oldest first. A listing that may lack one is an error.
    pub async fn conversation(&self, pull: &PullRequest) -> Result<Conversation, GitHubError> {
        let path = format!("/repos/{}/issues/{}/comments?per_page=100", pull.repo(), pull.number());
        let (mut listed, mut expected) = (0, 0);
        for _ in 0..WALKS {
            expected = self.comment_count(pull).await?;
            let comments: Vec<wire::Comment> =
                self.list(&path, &format!("pull request {pull}")).await?;
            let conversation: Conversation =
                comments.into_iter().map(|comment| comment.0).collect();
            listed = conversation.comments().len();
            if listed >= expected {
                return Ok(conversation);
            }
        }
        Err(GitHubError::Partial { what: format!("comments of {pull}"), listed, expected })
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
