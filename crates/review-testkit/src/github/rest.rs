//! The fake's REST API.

use std::borrow::Borrow;

use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::{Pull, State};

pub(super) const ROOT: &str = "/api/v3";
/// Later pages and renamed repositories are addressed by id.
const BY_ID: &str = "/repositories/1";
/// The number of an issue that is no pull request.
const ISSUE: &str = "3";

pub(super) fn respond(state: &mut State, request: &Request) -> ResponseTemplate {
    let path = request.url.path().strip_prefix(ROOT).unwrap_or_default();
    let under = |repo: &String| path.strip_prefix("/repos/")?.strip_prefix(repo.as_str());
    if let Some(rest) = state.former_names.iter().find_map(under) {
        let query = request.url.query().unwrap_or_default();
        return failure(301, "Moved Permanently")
            .insert_header("location", format!("{}{ROOT}{BY_ID}{rest}?{query}", state.origin));
    }
    let in_fork =
        state.pulls[0].head_repo.as_ref().and_then(under).filter(|rest| *rest == "/activity");
    match (
        request.method.as_str(),
        under(&state.repo).or(path.strip_prefix(BY_ID)).or(in_fork),
        &state.viewer,
    ) {
        ("GET", Some(rest), _) => read(state, request, rest),
        (_, Some(rest), _) => super::writes::respond(state, request, rest),
        (_, None, Some(viewer)) if path == "/user" => found(json!({ "login": viewer })),
        (_, None, None) if path == "/user" => {
            failure(403, "Resource not accessible by integration")
        }
        _ => failure(404, "Not Found"),
    }
}

fn read(state: &State, request: &Request, rest: &str) -> ResponseTemplate {
    let listing = |items: &[Value]| page(state, request, rest, items);
    match rest.split('/').skip(1).collect::<Vec<_>>()[..] {
        ref path if let Some(answer) = super::settings::read(state, path) => answer,
        ["pulls"] => {
            listing(&pulls(state, parameter(request, "state"), parameter(request, "head")))
        }
        ["pulls", number]
            if let Some(pull) =
                state.pulls.iter().find(|pull| pull.number.to_string() == number) =>
        {
            found(describe(state, pull))
        }
        ["pulls", number, "reviews"] => listing(state.said_on(number.parse().unwrap())[1]),
        ["commits", commit, "pulls"] => match pulls_with(state, commit) {
            Some(pulls) => listing(&pulls),
            None => failure(422, "No commit found for SHA"),
        },
        ["pulls", "7", "comments"] => {
            let since = parameter(request, "since");
            let is_new = |it: &&Value| it["updated_at"].as_str() >= since.as_deref();
            page(
                state,
                request,
                rest,
                &Vec::from_iter(state.threads.iter().flatten().filter(is_new)),
            )
        }
        ["pulls", "comments", id, "reactions"] => {
            listing(state.reactions.get(&id.parse().unwrap()).map_or(&[], Vec::as_slice))
        }
        ["pulls", "7", "commits"] => listing(&state.commits),
        ["pulls", "7", "files"] => listing(&state.files()),
        ["commits", _, "check-runs"] => found(json!({ "check_runs": state.change.check_runs })),
        ["issues", number]
            if let Some(issue) =
                number.parse().ok().and_then(|number| state.change.issues.get(&number)) =>
        {
            found(issue.clone())
        }
        ["issues", "7", "comments"] => listing(&state.comments),
        ["issues", "7", "events"] => listing(&state.events),
        ["issues", number, "comments"] if let Ok(number) = number.parse() => {
            listing(state.other_comments.get(&number).map_or(&[], Vec::as_slice))
        }
        ["pulls" | "issues", _, "comments" | "events"] => listing(&[]),
        ["commits", commit, "status"] => {
            let mut latest = state.latest_statuses(commit);
            latest.iter_mut().for_each(|status| status["creator"] = Value::Null);
            found(json!({ "statuses": latest }))
        }
        ["commits", commit, "statuses"] => listing(&Vec::from_iter(
            state.statuses.iter().rev().filter(|it| it["sha"] == commit).cloned(),
        )),
        ["issues", ISSUE] => found(json!({ "number": 3 })),
        ["activity"] if parameter(request, "ref").is_some_and(|it| it.contains("/topic")) => {
            listing(&[])
        }
        ["activity"] => listing(&state.activity),
        ["collaborators"] => {
            listing(&Vec::from_iter(state.writers.iter().map(|login| json!({ "login": login }))))
        }
        ["collaborators", login, "permission"] => found(
            json!({ "permission": if state.writers.iter().any(|writer| writer == login) { "write" } else { "read" } }),
        ),
        _ => failure(404, "Not Found"),
    }
}

pub(super) fn team(state: &State, request: &Request) -> ResponseTemplate {
    let names = Vec::from_iter(request.url.path().rsplit('/'));
    let ["members", slug, "teams", owner, ..] = names[..] else { return failure(404, "Not Found") };
    match state.teams.get(&format!("{owner}/{slug}")) {
        Some(members) => found(members.iter().map(|login| json!({ "login": login })).collect()),
        None => failure(404, "Not Found"),
    }
}

/// As on GitHub, a filter that names no owner is ignored.
fn pulls(state: &State, wanted_state: Option<String>, head: Option<String>) -> Vec<Value> {
    let label = |pull: &Pull| {
        Some(format!("{}:{}", pull.head_repo.as_ref()?.split('/').next()?, pull.branch))
    };
    let head = head.filter(|head| head.contains(':'));
    let wanted = state.pulls.iter().filter(|pull| {
        pull.state == wanted_state.as_deref().unwrap_or("open")
            && (head.is_none() || label(pull) == head)
    });
    wanted.map(|pull| describe(state, pull)).collect()
}

/// The pull requests that have `commit`, unless GitHub lacks it.
pub(super) fn pulls_with(state: &State, commit: &str) -> Option<Vec<Value>> {
    let number = state.brought_by.get(commit);
    let pulls = state.pulls.iter().filter(|pull| Some(&pull.number) == number);
    let described = pulls.map(|pull| {
        let mut pull = describe(state, pull);
        pull["base"]["repo"]["full_name"] = state.merged_in.unwrap_or(&state.repo).into();
        pull
    });
    (!state.unpushed.iter().any(|it| it == commit)).then(|| described.collect())
}

fn describe(state: &State, pull: &Pull) -> Value {
    let is_first = pull.number == state.pulls[0].number;
    let clone_url = state.clone_url();
    let owner = json!({ "type": if state.is_organisation { "Organization" } else { "User" } });
    json!({
        "number": pull.number,
        "state": pull.state,
        "updated_at": state.updated_at(pull.number),
        "draft": is_first && state.is_draft,
        "requested_reviewers": Vec::from_iter(state.requested.iter().filter(|_| is_first).map(|login| json!({ "login": login }))),
        "merged_at": state.merges.get(&pull.number).and(state.ended_at.get(&pull.number)),
        "merge_commit_sha": state.merges.get(&pull.number),
        "closed_at": state.ended_at.get(&pull.number),
        "user": { "login": pull.author, "type": if pull.author.ends_with("[bot]") { "Bot" } else { "User" } },
        "html_url": format!("https://github.com/{}/pull/{}", state.repo, pull.number),
        "title": state.change.title.as_deref().unwrap_or("Raise the dose"),
        "changed_files": state.change.files.as_ref().map_or(0, Vec::len),
        "body": state.description,
        "comments": if is_first { state.comments.len() } else { state.other_comments.get(&pull.number).map_or(0, Vec::len) },
        "review_comments": if is_first { state.threads.iter().map(Vec::len).sum::<usize>() + state.miscounted_inline } else { 0 },
        // GitHub's `sha` of the base lags behind the branch, so nothing may rest on it.
        "base": { "ref": pull.base, "sha": "1".repeat(40), "repo": { "full_name": state.repo, "default_branch": "main", "clone_url": clone_url, "owner": owner } },
        "head": { "ref": pull.branch, "sha": pull.head, "repo": pull.head_repo.as_ref().map(|name| json!({ "full_name": name, "clone_url": clone_url })) },
    })
}

pub(super) fn found(body: Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(body)
}

pub(super) fn failure(status: u16, message: &str) -> ResponseTemplate {
    ResponseTemplate::new(status).set_body_json(json!({ "message": message }))
}

fn parameter(request: &Request, name: &str) -> Option<String> {
    request.url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

fn page(
    state: &State,
    request: &Request,
    rest: &str,
    items: &[impl Borrow<Value>],
) -> ResponseTemplate {
    let number = |name| parameter(request, name).and_then(|value| value.parse().ok());
    let (size, page): (usize, usize) =
        (number("per_page").unwrap_or(30).min(100), number("page").unwrap_or(1));
    let shown = items.chunks(size).nth(page - 1).unwrap_or_default();
    let answer = found(shown.iter().map(|item| item.borrow().clone()).collect());
    let link = |page, relation| {
        format!(
            r#"<{}{ROOT}{BY_ID}{rest}?per_page={size}&page={page}>; rel="{relation}""#,
            state.origin
        )
    };
    let links = [
        (page > 1).then(|| link(page - 1, "prev")),
        (page * size < items.len()).then(|| link(page + 1, "next")),
    ];
    let links: Vec<String> = links.into_iter().flatten().collect();
    if links.is_empty() { answer } else { answer.insert_header("link", links.join(", ")) }
}
