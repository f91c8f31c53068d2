//! The fake's GraphQL API. It knows each of revpin's operations by name.

use std::sync::LazyLock;

use apollo_compiler::ast::Document;
use apollo_compiler::validation::Valid;
use apollo_compiler::{ExecutableDocument, Schema};
use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::threads::thread_id;
use super::{State, rest};

const PAGE: usize = 100;

/// GitHub's published schema, if `REVPIN_GITHUB_SCHEMA` names its file.
static SCHEMA: LazyLock<Option<Valid<Schema>>> = LazyLock::new(|| {
    let text = std::fs::read_to_string(std::env::var_os("REVPIN_GITHUB_SCHEMA")?).unwrap();
    Some(Schema::parse_and_validate(text, "github.graphql").unwrap())
});

pub(super) fn operation(request: &Request) -> Option<String> {
    let body: Value = request.body_json().ok()?;
    Some(body["query"].as_str()?.split(['(', ' ']).nth(1)?.to_owned())
}

pub(super) fn respond(state: &mut State, request: &Request) -> ResponseTemplate {
    let body: Value = request.body_json().unwrap();
    state.invalid_documents.extend(fault_in(body["query"].as_str().unwrap()));
    if !state.has_graphql {
        return rest::failure(403, "GraphQL is not allowed for this token");
    }
    let (variables, of_pull) =
        (&body["variables"], |fields| json!({ "repository": { "pullRequest": fields } }));
    let after = variables["after"]
        .as_str()
        .or(variables["endCursor"].as_str())
        .map_or(0, |cursor| cursor.parse().unwrap());
    let nothing = connection::<Value>(&[], 0, Value::clone);
    let data = match operation(request).unwrap_or_default().as_str() {
        "Transcript" | "Reviewed" => {
            let after_review =
                variables["afterReview"].as_str().map_or(0, |it| it.parse().unwrap());
            of_pull(transcript(state, variables["number"].as_u64().unwrap(), [after_review, after]))
        }
        name @ ("Landed" | "Statuses") => {
            let of_commit = if name == "Landed" { associated } else { statuses };
            let commits =
                variables.as_object().unwrap().iter().filter(|(name, _)| name.starts_with('c'));
            let commits = commits.map(|(name, id)| (name, of_commit(state, id.as_str().unwrap())));
            json!({ "repository": Value::from_iter(commits) })
        }
        _ if variables["number"].as_u64().is_some_and(|number| number != state.pulls[0].number) => {
            let events = state.other_events.get(&variables["number"].as_u64().unwrap());
            let events = connection(events.map_or(&[], Vec::as_slice), after, event);
            of_pull(json!({ "reviewThreads": nothing, "timelineItems": events, "stack": null }))
        }
        "Threads" => {
            let pages_comments = body["query"].as_str().unwrap().matches("pageInfo").count() > 1;
            of_pull(
                json!({ "reviewThreads": connection(&state.threads, after, |comments| thread(comments, pages_comments)) }),
            )
        }
        "Replies" => {
            let comments = state
                .threads
                .iter()
                .find(|comments| variables["id"] == thread_id(comments))
                .unwrap();
            json!({ "node": { "comments": connection(comments, after, inline_comment) } })
        }
        "Editors" => of_pull(
            json!({ "comments": connection(&state.comments, after, |comment| edits(state, comment)) }),
        ),
        "Events" => of_pull(json!({ "timelineItems": connection(&state.events, after, event) })),
        "Stack" => of_pull(
            json!({ "stack": state.stack_trunk.as_ref().map(|trunk| json!({ "baseRefName": trunk })) }),
        ),
        "Resolve" => return super::threads::resolve(state, variables),
        "Viewer" => {
            json!({ "viewer": { "login": state.viewer_login() } })
        }
        other => return rest::failure(400, &format!("the fake has no operation {other}")),
    };
    ResponseTemplate::new(200).set_body_json(json!({ "data": data }))
}

/// The schema allows any page size, and the deprecated 32-bit ids, so those are checked here.
fn fault_in(document: &str) -> Option<String> {
    let has_other_size =
        document.split("first:").skip(1).any(|rest| !rest.starts_with(&format!(" {PAGE}")));
    if has_other_size || document.contains(" databaseId") {
        return Some(format!("an unusual page size or a deprecated id in {document}"));
    }
    match SCHEMA.as_ref() {
        Some(schema) => ExecutableDocument::parse_and_validate(schema, document, "query.graphql")
            .err()
            .map(|invalid| invalid.errors.to_string()),
        // Its syntax and its fragments can be checked all the same.
        None => match Document::parse(document, "query.graphql") {
            Ok(parsed) => parsed.validate_standalone_executable().err().map(|it| it.to_string()),
            Err(invalid) => Some(invalid.errors.to_string()),
        },
    }
}

fn connection<T>(items: &[T], after: usize, node: impl Fn(&T) -> Value) -> Value {
    let end = items.len().min(after + PAGE);
    json!({ "pageInfo": { "hasNextPage": end < items.len(), "endCursor": end.to_string() }, "nodes": Vec::from_iter(items[after..end].iter().map(node)) })
}

fn statuses(state: &State, commit: &str) -> Value {
    let context = |it: &Value| {
        let state = it["state"].as_str().map(str::to_uppercase);
        json!({ "context": it["context"], "state": state, "description": it["description"], "createdAt": it["created_at"], "creator": actor(&it["creator"]) })
    };
    let contexts = Vec::from_iter(state.latest_statuses(commit).iter().map(context));
    json!({ "status": (!contexts.is_empty()).then(|| json!({ "contexts": contexts })) })
}

/// A bot's login has no `[bot]` here.
fn actor(user: &Value) -> Value {
    user["login"]
        .as_str()
        .map(
            |login| json!({ "__typename": user["type"], "login": login.trim_end_matches("[bot]") }),
        )
        .into()
}

fn thread(comments: &[Value], with_page_info: bool) -> Value {
    let (first, page) = (&comments[0], connection(comments, 0, inline_comment));
    json!({
        "id": thread_id(comments),
        "path": first["path"],
        "subjectType": first["subject_type"].as_str().unwrap().to_uppercase(),
        "diffSide": first["side"],
        "line": first["line"],
        "startLine": first["start_line"],
        "originalStartLine": first["original_start_line"],
        "originalLine": first["original_line"],
        "isOutdated": first["line"].is_null(),
        "isResolved": !first["resolved_by"].is_null(),
        "resolvedBy": actor(&json!({ "login": first["resolved_by"], "type": "User" })),
        "comments": if with_page_info { page } else { json!({ "nodes": page["nodes"] }) },
    })
}

fn inline_comment(comment: &Value) -> Value {
    json!({
        "id": comment["node_id"],
        "fullDatabaseId": comment["id"].to_string(),
        "url": comment["html_url"],
        "body": comment["body"],
        "state": "SUBMITTED",
        "minimizedReason": comment["minimized"]["reason"],
        "createdAt": comment["created_at"],
        "author": actor(&comment["user"]),
        "authorAssociation": comment["author_association"],
        "diffHunk": comment["diff_hunk"],
        "originalCommit": comment["original_commit_id"].as_str().map(|oid| json!({ "oid": oid })),
    })
}

fn transcript(state: &State, number: u64, [after_review, after]: [usize; 2]) -> Value {
    let ([comments, reviews], is_first) = (state.said_on(number), number == state.pulls[0].number);
    let said = |said: &Value| {
        let mut node = inline_comment(said);
        node["lastEditedAt"] = edits(state, said)["lastEditedAt"].take();
        (node["state"], node["submittedAt"]) =
            (said["state"].clone(), said["submitted_at"].clone());
        node["commit"] = said["commit_id"].as_str().map(|oid| json!({ "oid": oid })).into();
        node
    };
    let threads = if is_first { &state.threads[..] } else { &[] };
    json!({
        "comments": connection(comments, 0, said),
        "reviews": connection(reviews, after_review, said),
        "reviewThreads": connection(threads, after, |comments| thread(comments, true)),
        "timelineItems": connection(if is_first { &state.events } else { &[] }, 0, event),
    })
}

fn associated(state: &State, commit: &str) -> Value {
    let node = |pull: Value| {
        let (base, head) = (&pull["base"], &pull["head"]);
        json!({
            "number": pull["number"],
            "url": pull["html_url"],
            "title": pull["title"],
            "author": actor(&pull["user"]),
            "mergedAt": pull["merged_at"],
            "updatedAt": pull["updated_at"],
            "mergeCommit": { "oid": pull["merge_commit_sha"] },
            "baseRefName": base["ref"],
            "baseRefOid": base["sha"],
            "baseRepository": { "nameWithOwner": base["repo"]["full_name"], "defaultBranchRef": { "name": "main" } },
            "headRefName": head["ref"],
            "headRefOid": head["sha"],
            "headRepository": head["repo"]["full_name"].as_str().map(|name| json!({ "nameWithOwner": name })),
        })
    };
    let nodes =
        rest::pulls_with(state, commit).map(|pulls| Vec::from_iter(pulls.into_iter().map(node)));
    nodes.map(|nodes| json!({ "associatedPullRequests": { "nodes": nodes } })).into()
}

fn edits(state: &State, comment: &Value) -> Value {
    let versions =
        state.versions.get(&comment["id"].as_u64().unwrap()).cloned().unwrap_or_default();
    json!({
        "fullDatabaseId": comment["id"].to_string(),
        "author": actor(&comment["user"]),
        "lastEditedAt": versions.first().map(|version| &version["editedAt"]),
        "editor": versions.first().map(|version| &version["editor"]),
        "userContentEdits": { "nodes": versions },
    })
}

fn event(event: &Value) -> Value {
    let (at, dismissed) = (&event["created_at"], &event["dismissed_review"]);
    let commit = |id: &Value| id.as_str().map(|oid| json!({ "oid": oid }));
    match event["event"].as_str().unwrap() {
        "base_ref_changed" => {
            json!({ "__typename": "BaseRefChangedEvent", "createdAt": at, "previousRefName": event["from"] })
        }
        "review_dismissed" => json!({
            "__typename": "ReviewDismissedEvent",
            "createdAt": at,
            "previousReviewState": dismissed["state"].as_str().map(str::to_uppercase),
            "review": { "fullDatabaseId": dismissed["review_id"].to_string() },
            "pullRequestCommit": dismissed["dismissal_commit_id"].as_str().map(|id| json!({ "id": id })),
        }),
        name => json!({
            "__typename": if name == "base_ref_force_pushed" { "BaseRefForcePushedEvent" } else { "HeadRefForcePushedEvent" },
            "createdAt": at,
            "actor": event["actor"],
            "beforeCommit": commit(&event["before"]),
            "afterCommit": commit(&event["commit_id"]),
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::fault_in;

    #[test]
    fn a_malformed_document_is_refused() {
        assert_eq!(fault_in("query Viewer { viewer { login } }"), None);
        for document in ["query { viewer { login }", "query { viewer { ...Missing } }"] {
            assert!(fault_in(document).is_some(), "{document}");
        }
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn the_published_schema_is_in_use() {
        assert!(fault_in("query { viewer { nickname } }").is_some(), "set REVPIN_GITHUB_SCHEMA");
    }
}
