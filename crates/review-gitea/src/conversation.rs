//! Reading and writing a pull request's conversation.

use reqwest::Method;
use review_forge::http::Request;
use review_forge::{Forge, ForgeError};
use review_model::{Comment, CommentId, Conversation, Edit, PullRequest, Repo};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::client::if_there;
use crate::wire::Said;
use crate::{Asked, Gitea};

/// Any writer can edit anyone's comment, and Gitea shows neither who did nor what it said before.
fn with_edit(said: Said) -> Comment {
    let times = [said.created_at.clone(), said.updated_at.clone()];
    let comment = Comment::from(said);
    if !times[1].is_after(&times[0]) {
        return comment;
    }
    // revpin rewrites its own summary after a merge, and that was never a tag.
    let is_ours = comment.is_by_bot() || comment.body().starts_with("<!-- revpin:summary");
    let versions = times.into_iter().filter(|_| !is_ours).map(|at| (at, None));
    comment.with_edit(Some(Edit::ByUnknown)).with_versions(versions.collect())
}

fn path_of(pull: &PullRequest) -> String {
    format!("/repos/{}/issues/{}/comments", pull.repo(), pull.number())
}

impl Gitea {
    /// This listing has no pages.
    pub(crate) async fn comments(&self, pull: &PullRequest) -> Asked<Conversation> {
        let request = Request::get(self.api.url(&path_of(pull)));
        let (all, answer): (Vec<Said>, _) =
            self.api.fetch(&request, &format!("pull request {pull}")).await?;
        let (listed, expected) = (all.len(), answer.number("x-total-count").unwrap_or(0) as usize);
        // It counts after it has listed, so a comment may have come in between.
        if listed < expected {
            let again: Vec<Said> = self.api.fetch(&request, "").await?.0;
            if again.len() >= expected {
                return Ok(again.into_iter().map(with_edit).collect());
            }
            let what = format!("comments of {pull}");
            return Err(ForgeError::Partial { what, listed, expected });
        }
        Ok(all.into_iter().map(with_edit).collect())
    }

    pub(crate) async fn post_comment(
        &self,
        pull: &PullRequest,
        body: &str,
        known: &[CommentId],
    ) -> Asked<Comment> {
        // A token that cannot tell its own comments would post each of them again.
        self.own_login().await?;
        let find = || async {
            let is_it =
                |it: &&Comment| it.body().trim() == body.trim() && !known.contains(&it.id());
            let all = self.comments(pull).await?;
            Ok(self.first_own(all.comments().iter().filter(is_it).cloned().collect()).await)
        };
        let (path, what) = (path_of(pull), format!("pull request {pull}"));
        self.api.create((&path, &what), json!({ "body": body }), with_edit, find).await
    }

    /// Says whether the comment was still there.
    pub(crate) async fn change_comment(
        &self,
        repo: &Repo,
        id: CommentId,
        method: Method,
        body: Option<Value>,
    ) -> Asked<bool> {
        let url = self.api.url(&format!("/repos/{repo}/issues/comments/{id}"));
        let request = Request::repeatable(method, url, body);
        Ok(if_there(self.api.fetch::<IgnoredAny>(&request, "").await)?.is_some())
    }
}
