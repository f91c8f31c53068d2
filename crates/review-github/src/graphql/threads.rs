//! Inline threads, with every comment of each.

use review_model::{Comment, PullRequest, Resolution, Thread, ThreadAnchor, Timestamp};
use serde::Deserialize;
use serde_json::json;

use super::{Connection, Partly, about};
use crate::wire::{Author, Id, Oid, Word, lines_before};
use crate::{Client, GitHubError};

const THREADS: (&str, &str) = (
    concat!(
        include_str!("threads.graphql"),
        include_str!("inline.graphql"),
        include_str!("comments.graphql")
    ),
    "/repository/pullRequest/reviewThreads",
);
const REPLIES: (&str, &str) =
    (concat!(include_str!("replies.graphql"), include_str!("comments.graphql")), "/node/comments");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct WireThread {
    id: String,
    path: String,
    subject_type: Option<String>,
    diff_side: Option<String>,
    line: Option<u32>,
    start_line: Option<u32>,
    original_line: Option<u32>,
    original_start_line: Option<u32>,
    is_outdated: bool,
    is_resolved: bool,
    resolved_by: Option<Author>,
    comments: Option<Connection<WireComment>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct WireComment {
    id: Option<String>,
    full_database_id: Option<Id>,
    url: String,
    body: String,
    state: Option<String>,
    minimized_reason: Option<String>,
    created_at: Timestamp,
    author: Option<Author>,
    author_association: Option<Word>,
    diff_hunk: Option<String>,
    original_commit: Option<Oid>,
    /// Asked only of the conversation.
    pub(super) last_edited_at: Option<Timestamp>,
}

impl Client {
    /// Every thread. Both the threads and each one's comments come in pages.
    pub async fn threads(&self, pull: &PullRequest) -> Result<Partly<Vec<Thread>>, GitHubError> {
        self.with_all_replies(self.pages(THREADS, about(pull), None, |_| false).await?).await
    }

    pub(super) async fn with_all_replies(
        &self,
        Partly { found, errors }: Partly<Vec<WireThread>>,
    ) -> Result<Partly<Vec<Thread>>, GitHubError> {
        let mut threads = Partly { found: Vec::new(), errors };
        for mut thread in found {
            let mut comments = Partly { found: Vec::new(), errors: Vec::new() };
            match thread.comments.take().map(|page| page.drain_into(&mut comments)) {
                None => comments.errors.push("a thread's comments were left out".to_owned()),
                Some(None) => {}
                Some(after) => {
                    let rest =
                        self.pages(REPLIES, json!({ "id": thread.id }), after, |_| false).await?;
                    comments.found.extend(rest.found);
                    comments.errors.extend(rest.errors);
                }
            }
            threads.errors.extend(comments.errors);
            threads.found.extend(thread.with(comments.found));
        }
        Ok(threads)
    }
}

impl WireThread {
    /// Nothing for a thread of the viewer's own pending review.
    fn with(self, mut comments: Vec<WireComment>) -> Option<Thread> {
        comments.retain(|comment| comment.state.as_deref() != Some("PENDING"));
        let first = comments.first_mut()?;
        let is_on_line = self.subject_type.as_deref() != Some("FILE");
        let mut anchor = ThreadAnchor::default();
        anchor.is_on_file = !is_on_line;
        anchor.commit = first.original_commit.as_ref().and_then(|commit| commit.oid.parse().ok());
        (anchor.line, anchor.original_line) =
            (self.line.filter(|_| is_on_line), self.original_line.filter(|_| is_on_line));
        (anchor.is_on_base, anchor.is_outdated) =
            (self.diff_side.as_deref() == Some("LEFT"), self.is_outdated);
        anchor.lines_before = lines_before([
            (self.original_start_line, self.original_line),
            (self.start_line, self.line),
        ]);
        anchor.hunk = first.diff_hunk.take().unwrap_or_default();

        let resolution = if self.is_resolved {
            Resolution::Resolved(Author::login(self.resolved_by))
        } else {
            Resolution::Unresolved
        };
        let mut comments = comments.into_iter().map(Comment::from);
        let mut thread = Thread::new(self.id, self.path, anchor, resolution, comments.next()?);
        thread.replies = comments.collect();
        Some(thread)
    }
}

impl From<WireComment> for Comment {
    fn from(comment: WireComment) -> Self {
        let id = Id::or_in_address(comment.full_database_id, &comment.url)
            .unwrap_or_else(Id::placeholder);
        Author::sign(
            comment.author,
            comment.author_association,
            Self::new(id, comment.url, comment.created_at, comment.body)
                .with_node_id(comment.id)
                .hidden_as(comment.minimized_reason.as_deref()),
        )
    }
}
