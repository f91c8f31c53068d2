//! The requests that change the fake's state, with the rules by which GitHub refuses them.

use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::State;
use super::rest::{failure, found};

const LONGEST_COMMENT: usize = 65_536;

pub(super) fn respond(state: &mut State, request: &Request, rest: &str) -> ResponseTemplate {
    let sent: Value = request.body_json().unwrap_or_default();
    let body = sent["body"].as_str().unwrap_or_default();
    if body.chars().count() > LONGEST_COMMENT {
        return failure(422, "Body is too long (maximum is 65536 characters)");
    }
    let viewer = state.viewer_login();
    match (request.method.as_str(), &rest.split('/').skip(1).collect::<Vec<_>>()[..]) {
        ("POST", ["issues", number, "comments"]) => {
            created(state.comment_on(number.parse().unwrap(), &viewer, body))
        }
        (method, ["issues", "comments", id]) => {
            change_comment(state, method, id.parse().unwrap(), body)
        }
        ("POST", ["pulls", "7", "comments", root, "replies"]) => {
            super::threads::reply(state, root.parse().unwrap(), body)
        }
        ("POST", ["pulls", "7", "comments"]) => super::change::comment(state, &sent),
        ("POST", ["pulls", "7", "reviews"]) => super::change::review(state, &sent),
        ("POST", ["pulls", "7", "requested_reviewers"]) => request_reviews(state, &sent),
        ("POST", ["statuses", commit]) => {
            let by = if state.is_from_app(request) { "acme-gate[bot]" } else { &viewer };
            set_status(state, commit, by, sent)
        }
        _ => failure(404, "Not Found"),
    }
}

pub(super) fn created(body: Value) -> ResponseTemplate {
    ResponseTemplate::new(201).set_body_json(body)
}

fn request_reviews(state: &mut State, sent: &Value) -> ResponseTemplate {
    let logins: Vec<String> = serde_json::from_value(sent["reviewers"].clone()).unwrap();
    let may_be_asked = |it: &String| state.writers.contains(it) && *it != state.pulls[0].author;
    if !logins.iter().all(may_be_asked) {
        return failure(422, "Reviews may only be requested from collaborators.");
    }
    state.requested.extend(logins);
    created(Value::Object(Default::default()))
}

fn change_comment(state: &mut State, method: &str, id: u64, body: &str) -> ResponseTemplate {
    for conversation in [&mut state.comments].into_iter().chain(state.other_comments.values_mut()) {
        let Some(position) = conversation.iter().position(|comment| comment["id"] == id) else {
            continue;
        };
        if method == "DELETE" {
            conversation.remove(position);
            return ResponseTemplate::new(204);
        }
        conversation[position]["body"] = body.into();
        return found(conversation[position].clone());
    }
    failure(404, "Not Found")
}

fn set_status(state: &mut State, commit: &str, by: &str, mut status: Value) -> ResponseTemplate {
    let description = status["description"].as_str().unwrap_or_default();
    if description.chars().count() > 140
        || description.chars().any(|character| character.len_utf8() == 4)
    {
        return failure(422, "Validation Failed");
    }
    (status["sha"], status["created_at"]) = (commit.into(), state.now().into());
    status["creator"] =
        json!({ "login": by, "type": if by.ends_with("[bot]") { "Bot" } else { "User" } });
    state.statuses.push(status.clone());
    created(status)
}
