//! All of a pull request's conversation comments.

use std::collections::HashMap;

use review_model::tag::{self, Reading};
use review_model::{Comment, CommentId, Conversation, Edit, PullRequest, Timestamp};

use crate::{Client, GitHubError, Pull, wire};

/// Who edited a comment, and the texts that it has had, oldest first.
#[derive(Default)]
pub(crate) struct Rewriting {
    pub(crate) edit: Option<Edit>,
    pub(crate) versions: Vec<(Timestamp, Option<String>)>,
}

impl Rewriting {
    pub(crate) fn unknown(versions: Vec<(Timestamp, Option<String>)>) -> Self {
        Self { edit: Some(Edit::ByUnknown), versions }
    }
}

impl Client {
    /// Every comment of the conversation, oldest first. A listing that may lack one is an error.
    pub async fn conversation(&self, pull: &PullRequest) -> Result<Conversation, GitHubError> {
        let comments = self.all_comments(pull, self.comment_count(pull).await?).await?;
        Ok(comments.into_iter().map(|listed| listed.comment).collect())
    }

    /// The same, and each edited tag says who edited it, as far as GitHub tells.
    pub async fn conversation_with_edits(&self, pull: &Pull) -> Result<Conversation, GitHubError> {
        Ok(self.with_editors_of_tags(pull, self.all_comments(&pull.id, pull.comments).await?).await)
    }

    /// What a person edited after the merge may have been a tag until then.
    pub(crate) async fn with_editors_of_tags(
        &self,
        pull: &Pull,
        comments: Vec<wire::Comment>,
    ) -> Conversation {
        let in_doubt = |wire::Comment { comment, edited_at }: &wire::Comment| {
            let (edited_at, posted_at) = (edited_at.as_ref()?, comment.created_at());
            let spans_the_merge = pull.merged.as_ref().is_some_and(|(at, _)| {
                (posted_at.moment()..edited_at.moment()).contains(&at.moment())
            });
            let matters = (spans_the_merge && !comment.is_by_bot())
                || matches!(tag::read(comment.body()), Reading::Tagged { .. });
            let versions = vec![(posted_at.clone(), None), (edited_at.clone(), None)];
            matters.then(|| (comment.id(), Rewriting::unknown(versions)))
        };
        let edits = comments.iter().filter_map(in_doubt).collect();
        let marked = |wire::Comment { comment, edited_at }| {
            comment.with_edit(edited_at.map(|_| Edit::ByUnknown))
        };
        let comments = comments.into_iter().map(marked).collect();
        self.with_edits(&pull.id, edits, comments).await.into_iter().collect()
    }

    /// `comments`, with each of `edits` settled as far as GitHub tells.
    pub(crate) async fn with_edits(
        &self,
        pull: &PullRequest,
        mut edits: HashMap<CommentId, Rewriting>,
        comments: Vec<Comment>,
    ) -> Vec<Comment> {
        self.find_editors(pull, &mut edits).await;
        let with_edit = |comment: Comment| match edits.remove(&comment.id()) {
            Some(Rewriting { edit, versions }) => comment.with_edit(edit).with_versions(versions),
            None => comment,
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
            .api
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
