//! `folio-review-comments`, reading a conversation from GitHub.

use review_testkit::{FakeGitHub, Fault};
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::support::{Folio, Programs, each};

const TOKEN: &str = "ghp_not_a_real_token";

#[tokio::test]
async fn a_deleted_account_is_nobody_and_large_ids_keep_their_digits() {
    let (github, folio) = (FakeGitHub::start().await, Folio::new());
    let raised = github.state().comment(None, "MEMBER", "block: prose:dose\nkind: defect");
    github.state().comment(
        None,
        "OWNER",
        &format!("resolve: review-pr7-c{raised}\ndecision: withdrawn"),
    );
    github.state().comment(
        Some("ghost"),
        "NONE",
        &format!("resolve: review-pr7-c{raised}\ndecision: withdrawn"),
    );

    folio.ingest_from_github("").env("GITHUB_API_URL", github.api_url()).ok();

    let ledger = folio.ledger();
    assert_eq!(
        each(&ledger["malformed"], "/commentId"),
        json!([5_747_985_990_u64, 5_747_985_991_u64])
    );
    let record = &ledger["comments"][0];
    assert_eq!(
        [&record["id"], &record["status"], &record["review"]["reviewer"]],
        ["review-pr7-c5747985989", "open", "ghost"]
    );
    assert_eq!(
        record["review"]["commentUrl"],
        "https://github.com/acme/guide/pull/7#issuecomment-5747985989"
    );
}

#[tokio::test]
async fn records_outlive_a_deleted_comment_and_a_renamed_repository() {
    let (github, folio) = (FakeGitHub::start().await, Folio::new());
    let defect = github.comment("ana", "block: prose:dose\nkind: defect");
    github.comment("ana", "block: prose:dose\nverdict: ok");
    folio.ingest_from_github("").env("GITHUB_API_URL", github.api_url()).ok();
    let before = folio.ledger();
    github.state().delete_comment(defect);
    github.state().rename("acme/manual");
    folio.block("dose", "Take 100 mg.\n");

    let arguments =
        "--repo acme/manual --pr 7 --folio folio --existing out/ledger.json --out out/ledger.json";
    folio.bin("folio-review-comments", arguments).env("GITHUB_API_URL", github.api_url()).ok();

    assert_eq!(each(&folio.ledger()["comments"], "/review/repo"), json!(["acme/manual"]));
    assert_eq!(
        each(&folio.ledger()["verdicts"], "/blockHash"),
        each(&before["verdicts"], "/blockHash")
    );
}

#[tokio::test]
async fn a_failed_page_leaves_the_ledger_as_it_was_and_the_token_unsaid() {
    let (github, folio) = (FakeGitHub::start().await, Folio::new());
    (0..101).for_each(|_| _ = github.comment("ana", "block: prose:dose"));
    folio.ingest("").ok();
    let before = folio.files("");
    github.fail_once(
        "&page=2",
        Fault::Answer(
            ResponseTemplate::new(422).set_body_json(json!({ "message": format!("bad {TOKEN}") })),
        ),
    );

    folio
        .ingest_from_github("")
        .env("GITHUB_API_URL", github.api_url())
        .env("GITHUB_TOKEN", TOKEN)
        .fails(1, &["422", "bad [token]"]);

    assert_eq!(folio.files(""), before);
}

#[cfg(unix)]
#[tokio::test]
async fn without_a_variable_the_token_is_the_one_that_gh_has_for_that_site() {
    let (github, folio) = (FakeGitHub::start().await, Folio::new());
    github.state().token = Some(TOKEN.to_owned());
    folio.write(
        "out/bin/gh",
        format!(
            "#!/bin/sh\ncase \"$*\" in 'auth token --hostname 127.0.0.1:'*) echo {TOKEN} ;; esac\n"
        ),
    );
    folio.make_executable("out/bin/gh");

    folio
        .ingest_from_github("")
        .env("GITHUB_API_URL", github.api_url())
        .env("PATH", folio.path("out/bin"))
        .ok();

    assert_eq!(github.requests()[0].authorization, Some(format!("Bearer {TOKEN}")));
}
