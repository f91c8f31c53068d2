//! Adding to a saved conversation, in whichever shape it was saved.

use review_model::{Association, Comment, Commit};
use serde_json::{Value, json};

use crate::Saved;

impl Saved {
    /// `text`, which [`parse`](Self::parse) takes, with one more comment.
    pub fn with_comment(text: &str, comment: &Comment) -> Result<String, serde_json::Error> {
        let (mut values, added) = (values_in(text)?, written(comment, "createdAt"));
        match values.last_mut().and_then(last_list) {
            Some(comments) => comments.push(added),
            None => values.push(added),
        }
        Ok(values.iter().map(|value| format!("{value:#}\n")).collect())
    }

    /// The same, with a review of `commit`. Only what `gh pr view` prints has a place for that, so
    /// bare comments are put into that shape.
    pub fn with_review(
        text: &str,
        said: &Comment,
        commit: &Commit,
        approves: bool,
    ) -> Result<String, serde_json::Error> {
        let (mut values, mut added) = (values_in(text)?, written(said, "submittedAt"));
        added["state"] = if approves { "APPROVED" } else { "CHANGES_REQUESTED" }.into();
        added["commit"] = json!({ "oid": commit });
        if !values.iter().any(is_pull) {
            values = values.into_iter().flat_map(flattened).collect();
        }
        if !values.iter().any(is_pull) {
            values = vec![json!({ "comments": values })];
        }
        if let Some(pull) = values.iter_mut().find(|value| is_pull(value)) {
            match pull["reviews"].as_array_mut() {
                Some(reviews) => reviews.push(added),
                None => pull["reviews"] = json!([added]),
            }
        }
        Ok(values.iter().map(|value| format!("{value:#}\n")).collect())
    }
}

fn values_in(text: &str) -> Result<Vec<Value>, serde_json::Error> {
    serde_json::Deserializer::from_str(&review_model::json::mend(text)).into_iter().collect()
}

fn is_pull(value: &Value) -> bool {
    value["comments"].is_array()
}

/// The list that ends `value`: itself, its last page, or a pull request's comments.
fn last_list(value: &mut Value) -> Option<&mut Vec<Value>> {
    if is_pull(value) {
        return value["comments"].as_array_mut();
    }
    let list = value.as_array_mut()?;
    if list.last().is_some_and(Value::is_array) {
        list.last_mut().and_then(last_list)
    } else {
        Some(list)
    }
}

fn flattened(value: Value) -> Vec<Value> {
    match value {
        Value::Array(list) => list.into_iter().flat_map(flattened).collect(),
        other => vec![other],
    }
}

fn written(said: &Comment, time_key: &str) -> Value {
    let mut written = json!({
        "id": said.id(),
        "url": said.url(),
        "author": { "login": said.author() },
        time_key: said.created_at(),
        "body": said.body(),
    });
    written["authorAssociation"] = match said.association() {
        Association::Unknown => return written,
        Association::Owner => "OWNER",
        Association::Member => "MEMBER",
        Association::Collaborator => "COLLABORATOR",
        _ => "NONE",
    }
    .into();
    written
}
