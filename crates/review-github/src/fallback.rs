//! What the REST API tells of threads, for when GraphQL is not to be had.

use std::collections::{HashMap, HashSet};

use review_model::{
    Comment, CommentId, Commit, PullRequest, Resolution, Thread, ThreadAnchor, Timestamp,
};
use serde::Deserialize;

use crate::wire::{Author, Hiding, Word, lines_before};
use crate::{Client, GitHubError, Pull};

#[derive(Deserialize)]
pub(crate) struct InlineComment {
    pub(crate) id: CommentId,
    node_id: Option<String>,
    in_reply_to_id: Option<CommentId>,
    html_url: String,
    body: Option<String>,
    created_at: Timestamp,
    user: Option<Author>,
    author_association: Option<Word>,
    path: String,
    subject_type: Option<String>,
    side: Option<String>,
    line: Option<u32>,
    original_line: Option<u32>,
    original_commit_id: Option<Commit>,
    start_line: Option<u32>,
    original_start_line: Option<u32>,
    diff_hunk: Option<String>,
    #[serde(default)]
    minimized: Hiding,
    pub(crate) reactions: Option<serde_json::Value>,
}

impl Client {
    /// The threads, as chains of replies. Whether each is resolved is not known.
    pub async fn threads_by_rest(&self, pull: &Pull) -> Result<Vec<Thread>, GitHubError> {
        let comments = self.all_inline_comments(pull).await?;
        let (mut threads, mut roots) = (Vec::<Thread>::new(), HashMap::new());
        for comment in comments {
            let position =
                *roots.entry(comment.in_reply_to_id.unwrap_or(comment.id)).or_insert(threads.len());
            let started = Thread::from(comment);
            match threads.get_mut(position) {
                Some(thread) => thread.replies.push(started.first),
                None => threads.push(started),
            }
        }
        Ok(threads)
    }

    /// A deletion during a walk can hide another comment, but GitHub's count can also stay too high
    /// for years. So a short listing is whole if a second walk gives the same.
    async fn all_inline_comments(&self, pull: &Pull) -> Result<Vec<InlineComment>, GitHubError> {
        let ids = |comments: &[InlineComment]| -> HashSet<CommentId> {
            comments.iter().map(|comment| comment.id).collect()
        };
        let (first, expected) = (self.inline_listing(&pull.id).await?, pull.inline_comments);
        if first.len() >= expected {
            return Ok(first);
        }
        let second = self.inline_listing(&pull.id).await?;
        if second.len() >= expected || ids(&first) == ids(&second) {
            return Ok(second);
        }
        let what = format!("inline comments of {}", pull.id);
        Err(GitHubError::Partial { what, listed: second.len(), expected })
    }

    pub(crate) async fn inline_listing(
        &self,
        pull: &PullRequest,
    ) -> Result<Vec<InlineComment>, GitHubError> {
        self.inline_listing_with(pull, "").await
    }

    /// `filter` is more of the query.
    pub(crate) async fn inline_listing_with(
        &self,
        pull: &PullRequest,
        filter: &str,
    ) -> Result<Vec<InlineComment>, GitHubError> {
        let path =
            format!("/repos/{}/pulls/{}/comments?per_page=100{filter}", pull.repo(), pull.number());
        self.list(&path, &format!("inline comments of {pull}")).await
    }
}

impl From<InlineComment> for Thread {
    /// A comment on a whole file says line 1, and an outdated one has no line. `position` tells nothing.
    fn from(comment: InlineComment) -> Self {
        let is_on_line = comment.subject_type.as_deref() != Some("file");
        let mut anchor = ThreadAnchor::default();
        anchor.is_on_file = !is_on_line;
        (anchor.commit, anchor.hunk) =
            (comment.original_commit_id, comment.diff_hunk.unwrap_or_default());
        (anchor.line, anchor.original_line) =
            (comment.line.filter(|_| is_on_line), comment.original_line.filter(|_| is_on_line));
        (anchor.is_on_base, anchor.is_outdated) =
            (comment.side.as_deref() == Some("LEFT"), is_on_line && comment.line.is_none());
        let first = Comment::new(
            comment.id,
            comment.html_url,
            comment.created_at,
            comment.body.unwrap_or_default(),
        );
        anchor.lines_before = lines_before([
            (comment.original_start_line, comment.original_line),
            (comment.start_line, comment.line),
        ]);
        let first = Author::sign(
            comment.user,
            comment.author_association,
            first.with_node_id(comment.node_id.clone()).hidden_as(comment.minimized.reason()),
        );
        Self::new(
            comment.node_id.unwrap_or_else(|| comment.id.to_string()),
            comment.path,
            anchor,
            Resolution::Unknown,
            first,
        )
    }
}
