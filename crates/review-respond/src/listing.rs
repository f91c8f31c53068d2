//! `threads`: what is open, with the most pressing first.

use std::cmp::Reverse;

use review_flow::{OnGitHub, Warnings, Workspace};
use review_model::{Comment, CommentId, Commit, Timestamp};
use review_triage::Stance;
use schemars::JsonSchema;
use serde::Serialize;

use crate::discussion::Discussion;
use crate::topic::Topic;
use crate::{Heading, RespondError, Spot};

/// In characters.
const LONGEST_BODY: usize = 2_000;

/// Lists a pull request's threads, and the remarks outside them that ask for something.
pub struct ThreadsJob {
    /// The pull request.
    pub source: OnGitHub,
    /// Whether resolved ones are listed too.
    pub all: bool,
    /// How many are listed at most: by default 30, or 200 with `all`.
    pub budget: Option<usize>,
}

/// A pull request's threads.
#[derive(Serialize, JsonSchema)]
pub struct Listing {
    /// The pull request.
    pub pr: Heading,
    /// Its commit.
    pub head: Commit,
    /// The counts.
    pub summary: Counts,
    /// Unresolved before resolved, current before outdated, and then the latest first.
    pub threads: Vec<Listed>,
}

/// How many threads and remarks there are.
#[derive(Serialize, JsonSchema)]
pub struct Counts {
    /// In all.
    pub total: usize,
    /// Not resolved.
    pub unresolved: usize,
    /// On lines that were edited since.
    pub outdated: usize,
    /// Listed.
    pub loaded: usize,
    /// Left out for the budget.
    pub truncated: usize,
    /// Whether they came from the REST API, which does not say what is resolved.
    pub degraded: bool,
}

/// One thread, or one remark outside any.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    /// Which, and where.
    #[serde(flatten)]
    pub spot: Spot,
    /// Whether it is resolved. A remark outside a thread is, once revpin has answered it.
    pub is_resolved: bool,
    /// `RIGHT`, or `LEFT` for a line that the change removes.
    pub diff_side: Option<&'static str>,
    /// How revpin answered it, unless a person has written since.
    pub answered: Option<Stance>,
    /// Its comments, oldest first.
    pub comments: Vec<ListedComment>,
}

/// One comment.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListedComment {
    /// GitHub's node id.
    pub id: Option<String>,
    /// Its number.
    pub database_id: CommentId,
    /// Who wrote it; `unknown` for a deleted account.
    pub author: String,
    /// What it says, in a line.
    #[serde(skip)]
    pub summary: String,
    /// Its first 2,000 characters.
    pub body: String,
    /// When.
    pub created_at: Timestamp,
}

impl ThreadsJob {
    /// Runs it.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Listing, RespondError> {
        let pull = self.source.find(workspace).await?;
        let discussion = Discussion::load(&self.source, pull, None, workspace, warnings).await?;
        let is_resolved = |topic: &Topic| {
            topic.is_resolved() || (topic.thread().is_none() && discussion.stance(topic).is_some())
        };
        let is_outdated = |topic: &Topic| topic.thread().is_some_and(|it| it.anchor.is_outdated);

        let mut wanted: Vec<&Topic> =
            discussion.topics.iter().filter(|it| self.all || !is_resolved(it)).collect();
        wanted.sort_by_cached_key(|it| {
            (is_resolved(it), is_outdated(it), Reverse(it.last().created_at().clone()))
        });
        let loaded = wanted.len().min(self.budget.unwrap_or(if self.all { 200 } else { 30 }));
        let summary = Counts {
            total: discussion.topics.len(),
            unresolved: discussion.topics.iter().filter(|topic| !is_resolved(topic)).count(),
            outdated: discussion.topics.iter().filter(|topic| is_outdated(topic)).count(),
            loaded,
            truncated: wanted.len() - loaded,
            degraded: discussion.is_degraded,
        };
        let list = |topic: &&Topic| Listed {
            spot: topic.spot(&discussion.code),
            is_resolved: is_resolved(topic),
            diff_side: topic.thread().map(|it| if it.anchor.is_on_base { "LEFT" } else { "RIGHT" }),
            answered: discussion.stance(topic),
            comments: topic.comments().map(ListedComment::from).collect(),
        };
        Ok(Listing {
            pr: discussion.heading(),
            head: discussion.pull.head_commit.clone(),
            summary,
            threads: wanted[..loaded].iter().map(list).collect(),
        })
    }
}

impl From<&Comment> for ListedComment {
    fn from(comment: &Comment) -> Self {
        let body = comment.body();
        Self {
            id: comment.node_id().map(str::to_owned),
            database_id: comment.id(),
            author: author_of(comment),
            summary: review_triage::summary_of(body, 200),
            body: match body.char_indices().nth(LONGEST_BODY) {
                Some((end, _)) => format!("{}... [truncated]", &body[..end]),
                None => body.to_owned(),
            },
            created_at: comment.created_at().clone(),
        }
    }
}

pub(crate) fn author_of(comment: &Comment) -> String {
    if comment.author().is_ghost() { "unknown".to_owned() } else { comment.author().to_string() }
}
