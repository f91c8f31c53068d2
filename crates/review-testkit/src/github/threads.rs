//! The fake's inline threads: starting, answering and resolving them.

use serde_json::{Map, Value, json};
use wiremock::ResponseTemplate;

use super::State;
use super::rest::{failure, found};
use super::writes::created;

impl State {
    /// Starts a thread on a line of the head, or on a whole file, and returns its position.
    pub fn thread(
        &mut self,
        login: Option<&str>,
        path: &str,
        line: Option<u32>,
        body: &str,
    ) -> usize {
        let mut first = self.said(login, "MEMBER", body, "discussion_r");
        (first["path"], first["side"], first["diff_hunk"], first["position"]) =
            (path.into(), "RIGHT".into(), "".into(), 1.into());
        (first["line"], first["original_line"]) =
            (line.unwrap_or(1).into(), line.unwrap_or(1).into());
        first["subject_type"] = if line.is_some() { "line" } else { "file" }.into();
        first["original_commit_id"] = self.pulls[0].head.clone().into();
        self.threads.push(vec![first]);
        self.threads.len() - 1
    }

    /// Replies in a thread.
    pub fn reply(&mut self, thread: usize, login: &str, body: &str) {
        let (said, mut reply) = (
            self.said(Some(login), "MEMBER", body, "discussion_r"),
            self.threads[thread][0].clone(),
        );
        reply["reactions"] = Value::Null;
        reply["in_reply_to_id"] = reply["id"].clone();
        reply.as_object_mut().unwrap().extend(said.as_object().unwrap().clone());
        self.threads[thread].push(reply);
    }

    /// The node id of the thread at this position.
    pub fn thread_id(&self, thread: usize) -> String {
        thread_id(&self.threads[thread])
    }

    /// Reacts to a thread's first comment, with an emoji's name such as `+1`.
    pub fn react(&mut self, thread: usize, login: &str, content: &str) {
        let first = &mut self.threads[thread][0];
        let given = self.reactions.entry(first["id"].as_u64().unwrap()).or_default();
        given.push(json!({ "user": { "login": login, "type": "User" }, "content": content }));
        first["reactions"]["total_count"] = given.len().into();
    }

    /// GitHub's refusal of an inline comment from someone who has a review that is not submitted.
    pub(super) fn refusal_for_draft(&self) -> Option<ResponseTemplate> {
        let viewer = self.viewer_login();
        self.reviews.iter().find(|it| it["state"] == "PENDING" && it["user"]["login"] == viewer)?;
        let error = json!({ "resource": "PullRequestReview", "code": "custom", "field": "user_id", "message": "user_id can only have one pending review per pull request" });
        Some(
            ResponseTemplate::new(422)
                .set_body_json(json!({ "message": "Validation Failed", "errors": [error] })),
        )
    }
}

pub(super) fn thread_id(comments: &[Value]) -> String {
    format!("PRRT_{}", comments[0]["id"])
}

/// Only a thread's first comment can be replied to.
pub(super) fn reply(state: &mut State, root: u64, body: &str) -> ResponseTemplate {
    let Some(thread) = state.threads.iter().position(|comments| comments[0]["id"] == root) else {
        return failure(404, "Not Found");
    };
    state.refusal_for_draft().unwrap_or_else(|| {
        state.reply(thread, &state.viewer_login(), body);
        created(state.threads[thread].last().unwrap().clone())
    })
}

/// Each field of the mutation succeeds or fails by itself, under one status of 200.
pub(super) fn resolve(state: &mut State, variables: &Value) -> ResponseTemplate {
    let (mut data, mut errors, viewer) = (Map::new(), Vec::new(), state.viewer_login());
    for (variable, id) in variables.as_object().unwrap() {
        let (alias, id) = (variable.replace('t', "r"), id.as_str().unwrap().to_owned());
        let thread = state.threads.iter_mut().find(|comments| thread_id(comments) == id);
        match thread.filter(|_| !state.unresolvable.contains(&id)) {
            Some(comments) => {
                comments[0]["resolved_by"] = viewer.clone().into();
                data.insert(alias, json!({ "thread": { "isResolved": true } }));
            }
            None => {
                errors.push(json!({ "type": "FORBIDDEN", "path": [alias], "message": "Resource not accessible by integration" }));
                data.insert(alias, Value::Null);
            }
        }
    }
    found(json!({ "data": data, "errors": (!errors.is_empty()).then_some(errors) }))
}
