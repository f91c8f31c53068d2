//! The fake's REST API.

use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::state::State;

pub(super) const ROOT: &str = "/api/v3";
/// Later pages and renamed repositories are addressed by id.
const BY_ID: &str = "/repositories/1";

pub(super) fn respond(state: &State, request: &Request) -> ResponseTemplate {
    let path = request.url.path().strip_prefix(ROOT).unwrap_or_default();
    let under = |repo: &String| path.strip_prefix("/repos/")?.strip_prefix(repo.as_str());
    if let Some(rest) = state.former_names.iter().find_map(under) {
        let query = request.url.query().unwrap_or_default();
        return failure(301, "Moved Permanently")
            .insert_header("location", format!("{}{ROOT}{BY_ID}{rest}?{query}", state.origin));
    }
    match (request.method.as_str(), under(&state.repo).or(path.strip_prefix(BY_ID))) {
        ("GET", Some("/pulls/7")) => {
            ResponseTemplate::new(200).set_body_json(json!({ "comments": state.comments.len() }))
        }
        ("GET", Some(rest @ "/issues/7/comments")) => page(state, request, rest, &state.comments),
        _ => failure(404, "Not Found"),
    }
}

pub(super) fn failure(status: u16, message: &str) -> ResponseTemplate {
    ResponseTemplate::new(status).set_body_json(json!({ "message": message }))
}

fn page(state: &State, request: &Request, rest: &str, items: &[Value]) -> ResponseTemplate {
    let number = |name| {
        request
            .url
            .query_pairs()
            .find(|(key, _)| key == name)
            .and_then(|(_, value)| value.parse().ok())
    };
    let (size, page): (usize, usize) =
        (number("per_page").unwrap_or(30).min(100), number("page").unwrap_or(1));
    let answer = ResponseTemplate::new(200)
        .set_body_json(items.chunks(size).nth(page - 1).unwrap_or_default());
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
