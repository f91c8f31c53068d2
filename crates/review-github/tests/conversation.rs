//! Listing a conversation over real HTTP, with everything that can go wrong on the way.

#![allow(clippy::unwrap_used, reason = "test support")]

use std::sync::{Arc, Mutex};
use std::time::Duration;

use review_github::{Access, Client, Patience, Wait};
use review_model::PullRequest;
use review_testkit::{FakeGitHub, Fault};
use serde_json::json;
use wiremock::ResponseTemplate;

const TOKEN: &str = "ghp_not_a_real_token";
const SECOND_PAGE: &str = "&page=2";

/// How many comments were listed or why not, and the waits on the way.
async fn list(api: &str, timeout: Duration) -> (Result<usize, String>, Vec<Wait>) {
    let variable = |name: &str| match name {
        "GITHUB_API_URL" => Some(api.to_owned()),
        "GH_TOKEN" => Some(TOKEN.to_owned()),
        _ => None,
    };
    let brief = Duration::from_millis(1);
    let patience =
        Patience { timeout, backoff: brief, limit_backoff: 3 * brief, ..Patience::default() };
    let waits = Arc::new(Mutex::new(Vec::new()));
    let seen = waits.clone();
    let client = Client::new(Access::new(None, variable).unwrap(), patience, move |wait| {
        seen.lock().unwrap().push(wait)
    })
    .unwrap();
    let listed = client
        .conversation(&PullRequest::new("acme/guide".parse().unwrap(), "7".parse().unwrap()))
        .await;
    let waits = waits.lock().unwrap().clone();
    (
        listed.map(|conversation| conversation.comments().len()).map_err(|error| error.to_string()),
        waits,
    )
}

async fn listed(github: &FakeGitHub) -> (Result<usize, String>, Vec<Wait>) {
    list(&github.api_url(), Patience::default().timeout).await
}

async fn with_comments(count: usize) -> (FakeGitHub, Vec<u64>) {
    let github = FakeGitHub::start().await;
    github.state().token = Some(TOKEN.to_owned());
    let ids = (0..count).map(|_| github.comment("ana", "Hello.")).collect();
    (github, ids)
}

fn answer(status: u16, message: &str, headers: &[(&str, &str)]) -> ResponseTemplate {
    ResponseTemplate::new(status)
        .set_body_json(json!({ "message": message }))
        .append_headers(headers.iter().copied())
}

#[tokio::test]
async fn every_page_is_read_with_one_request_each() {
    for (count, pages) in [(0, 1), (100, 1), (101, 2), (250, 3)] {
        let (github, _) = with_comments(count).await;
        assert_eq!(listed(&github).await.0, Ok(count));
        assert_eq!(github.requests().len(), 1 + pages);
    }
}

#[tokio::test]
async fn a_renamed_repository_is_followed_with_the_token() {
    let (github, _) = with_comments(120).await;
    github.state().rename("acme/manual");
    assert_eq!(listed(&github).await.0, Ok(120));
}

#[tokio::test]
async fn passing_failures_and_limits_are_waited_out() {
    let reset = [
        ("x-ratelimit-remaining", "0"),
        ("x-ratelimit-reset", "1772352000"),
        ("date", "Sun, 01 Mar 2026 08:00:00 GMT"),
    ];
    for (fault, milliseconds, is_rate_limit) in [
        (answer(502, "", &[]), 1, false),
        (ResponseTemplate::new(200).set_body_string(r#"[{"id": 1"#), 1, false),
        (answer(429, "", &[("retry-after", "0")]), 0, true),
        (
            answer(
                403,
                "You have exceeded a secondary rate limit",
                &[("x-ratelimit-remaining", "99")],
            ),
            3,
            true,
        ),
        (answer(403, "API rate limit exceeded", &reset), 1000, true),
    ] {
        let (github, _) = with_comments(120).await;
        github.fail_once(SECOND_PAGE, Fault::Answer(fault));
        assert_eq!(
            listed(&github).await,
            (Ok(120), vec![Wait { duration: Duration::from_millis(milliseconds), is_rate_limit }])
        );
    }
}

#[tokio::test]
async fn a_listing_that_cannot_be_finished_is_an_error_with_its_remedy() {
    let in_an_hour = [
        ("x-ratelimit-remaining", "0"),
        ("x-ratelimit-reset", "1772355599"),
        ("date", "Sun, 01 Mar 2026 08:00:00 GMT"),
    ];
    let needs = [("x-accepted-github-permissions", "pull_requests=read")];
    for (fault, retries, remedy) in [
        (answer(503, "", &[]), 3, "failed 4 times, last with 503"),
        (answer(429, "", &[]), 3, "rate limit is used up"),
        (answer(403, "API rate limit exceeded", &in_an_hour), 0, "a wait of 60 minutes"),
        (answer(403, "Resource not accessible", &needs), 0, "the permission `pull_requests=read`"),
        (answer(401, "Bad credentials", &[]), 0, "the token from GH_TOKEN"),
        (answer(404, "Not Found", &[]), 0, "no pull request acme/guide#7"),
        (
            ResponseTemplate::new(200).set_body_json(json!([TOKEN])),
            0,
            "an answer that is not the API's",
        ),
        (
            ResponseTemplate::new(200)
                .set_body_json(json!([]))
                .insert_header("link", "<>; rel=next"),
            0,
            "without end",
        ),
        (ResponseTemplate::new(200).set_body_json(json!([])), 0, "listed 100 of the 120 comments"),
    ] {
        let (github, _) = with_comments(120).await;
        (0..4).for_each(|_| github.fail_once(SECOND_PAGE, Fault::Answer(fault.clone())));
        let (error, waits) = listed(&github).await;
        let error = error.unwrap_err();
        assert!(error.contains(remedy) && !error.contains(TOKEN), "{error}");
        assert_eq!(waits.len(), retries, "{error}");
    }
}

#[tokio::test]
async fn a_deletion_during_the_walk_hides_no_other_comment() {
    let (github, ids) = with_comments(120).await;
    github.fail_once(SECOND_PAGE, Fault::Deletion(ids[0]));
    assert_eq!(listed(&github).await.0, Ok(119));
    assert_eq!(
        github.requests().iter().filter(|request| request.line.contains(SECOND_PAGE)).count(),
        2
    );
}

#[tokio::test]
async fn nothing_is_sent_to_another_origin() {
    let ((github, _), other) = (with_comments(1).await, FakeGitHub::start().await);
    let next = ResponseTemplate::new(200)
        .set_body_json(json!([]))
        .insert_header("link", format!("<{}>; rel=\"next\"", other.api_url()));
    for fault in [next, answer(301, "", &[("location", &other.api_url())])] {
        github.fail_once("/comments", Fault::Answer(fault));
        assert!(listed(&github).await.0.unwrap_err().contains("another origin"));
    }
    assert!(other.requests().is_empty());
}

#[tokio::test]
async fn a_server_that_never_answers_is_given_up_on() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (error, waits) =
        list(&format!("http://{}", silent.local_addr().unwrap()), Duration::from_millis(20)).await;
    assert!(error.unwrap_err().contains("no answer in 4 tries (it timed out)"));
    assert_eq!(waits.len(), 3);
}
