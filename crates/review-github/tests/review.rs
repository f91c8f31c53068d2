//! Posting a review over real HTTP.

#![allow(clippy::unwrap_used, reason = "test support")]

use std::time::Duration;

use review_github::{Access, Client, GitHubError, InlineDraft, Patience};
use review_model::PullRequest;
use review_testkit::{FakeGitHub, Fault};
use serde_json::json;
use wiremock::ResponseTemplate;

async fn post(github: &FakeGitHub, lines: &[u32]) -> Result<String, GitHubError> {
    github.state().change.files =
        Some(vec![json!({ "filename": "a", "patch": "@@ -0,0 +1,2 @@\n+a\n+b" })]);
    let access =
        Access::new(None, |name: &str| (name == "GITHUB_API_URL").then(|| github.api_url()))
            .unwrap();
    let patience =
        Patience { backoff: Duration::ZERO, between_writes: Duration::ZERO, ..Patience::default() };
    let draft = |&line: &u32| InlineDraft {
        path: "a".into(),
        line,
        start_line: Some(line),
        is_on_base: false,
        body: "Why?".into(),
    };
    let (pull, commit) = (
        PullRequest::new("acme/guide".parse().unwrap(), "7".parse().unwrap()),
        "abc1234".parse().unwrap(),
    );
    let drafts = Vec::from_iter(lines.iter().map(draft));
    Client::new(access, patience, |_| ())
        .unwrap()
        .post_review(&pull, &commit, "<!-- revpin:a -->", &drafts)
        .await
}

#[tokio::test]
async fn a_review_that_was_stored_before_the_error_is_not_sent_again() {
    let github = FakeGitHub::start().await;
    github.fail_once(
        "POST /api/v3/repos/acme/guide/pulls/7/reviews",
        Fault::AfterEffect(ResponseTemplate::new(502)),
    );
    let url = post(&github, &[1, 2]).await.unwrap();
    let state = github.state();
    assert_eq!(
        (state.reviews.len(), state.threads.len(), &state.reviews[0]["html_url"]),
        (1, 2, &json!(url))
    );
}

#[tokio::test]
async fn one_bad_line_fails_the_review_and_is_told_from_other_refusals() {
    let github = FakeGitHub::start().await;
    assert!(post(&github, &[1, 9]).await.unwrap_err().refuses_place());
    assert!(github.state().threads.is_empty());
}
