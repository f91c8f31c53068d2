//! Checks on third-party data, which is not in this repository. `.ci/run` runs them where it is at hand.

use std::fs;
use std::path::PathBuf;

use review_testkit::{FakeGitHub, Scratch};
use review_triage::{Finding, Patch};
use serde_json::{Value, json};

use crate::judging::Court;
use crate::support::{Folio, Programs, bin_directory, each, project_root};

fn shared(path: &str) -> PathBuf {
    project_root().join("../shared").join(path)
}

fn load(path: &str) -> Value {
    serde_json::from_slice(&fs::read(shared(path)).unwrap()).unwrap()
}

fn copy(scratch: &Scratch, from: &str, to: &str) {
    let files = scratch.files(shared(from).to_str().unwrap());
    assert!(!files.is_empty(), "{from} is empty");
    files
        .iter()
        .for_each(|(path, bytes)| scratch.write(&format!("{to}/{}", path.display()), bytes));
}

#[test]
#[ignore = "needs ../shared"]
fn the_folio_bins_give_the_results_of_the_platforms_scripts() {
    let status = std::process::Command::new(shared("tools/check-folio"))
        .arg(bin_directory())
        .status()
        .unwrap();
    assert!(status.success());
}

#[test]
#[ignore = "needs ../shared"]
fn sections_are_followed_through_real_revisions() {
    let checker = std::process::Command::new(shared("tools/check-following"))
        .arg(bin_directory().join("revpin"))
        .status();
    assert!(checker.unwrap().success());
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_folio_gives_the_files_that_were_published_for_it() {
    let scratch = Scratch::repository();
    scratch.commit("empty");
    scratch.write("../none.json", "[]");
    for (files, pull) in [("folio", "first-pr"), ("edit-overlay", "edit-pr")] {
        copy(&scratch, &format!("data/folio-published/folio-test/{files}"), "handbook/folio");
        scratch.commit(pull);
        let published = |name| load(&format!("data/folio-published/folio-test/{pull}/{name}.json"));

        let ingest = "--repo a/b --pr 1 --folio handbook/folio --comments ../none.json --blocks-out ../blocks.json --out ../out.json";
        scratch.bin("folio-review-comments", ingest).ok();
        assert_eq!(scratch.json("../blocks.json"), published("blocks"));

        let changeset =
            scratch.revpin("changes --folio handbook/folio --base HEAD~ --json").ok().json();
        for key in ["$schema", "folio", "head", "summary", "changes"] {
            assert_eq!(changeset[key], published("changeset")[key], "{pull}: {key}");
        }
        let status = scratch
            .revpin("status --folio handbook/folio --base HEAD~ --comments ../none.json --json")
            .ok()
            .json();
        assert_eq!(each(&status["blocks"], "/state"), json!(["unreviewed", "unreviewed"]));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_other_published_files_load() {
    let scratch = Scratch::empty();
    copy(&scratch, "data/folio-published", ".");
    let coverage = |site: &str, more: &str| {
        let files = format!(
            "--changeset {site}/changeset.json --blocks folio-test/edit-pr/blocks.json --comments {site}/review-comments.json"
        );
        scratch.bin("folio-review-coverage", &format!("{files} {more}"))
    };
    assert_eq!(coverage("dth-hrh", "--todos dth-hrh/todos").ok().json()["uncoveredBlocks"], 0);
    assert_eq!(
        coverage("folio-test/edit-pr", "--todos folio-test/todos-graphKinds").ok().json()["uncoveredBlocks"],
        2
    );
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn recorded_conversations_are_read_from_a_file_and_over_http() {
    let (github, folio) = (FakeGitHub::start().await, Folio::new());
    let recorded = |name| load(&format!("data/github-recorded/{name}.json"));
    let pages = each(&recorded("pygithub/issue1136.paged.http"), "/body");
    let single = ["pygithub/issue3372.issue_comments", "cpp-linter/pr22.issue_comments"]
        .map(|name| json!([recorded(name)]));
    for pages in single.into_iter().chain([pages]) {
        let comments: Vec<Value> = pages
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|page| page.as_array().unwrap().clone())
            .collect();
        folio.write("out/comments.json", pages.to_string());
        github.state().comments = comments.clone();
        for run in
            [folio.ingest(""), folio.ingest_from_github("").env("GITHUB_API_URL", github.api_url())]
        {
            run.ok();
            assert_eq!(folio.ledger()["untagged"], comments.len());
        }
    }
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn recorded_review_comments_are_all_listed_in_their_reply_chains() {
    let court = Court::new().await;
    court.github.state().has_graphql = false;
    for name in [
        "cpp-linter/pr27.review_comments",
        "octokit-rb/file_level.review_comment",
        "octokit-rb/pr67.review_comments",
        "pygithub/pr31.review_comments",
        "secp256k1/pr364.trimmed_comments",
        "secp256k1/pr1863.trimmed_comments",
        "secp256k1/pr1905.trimmed_comments",
    ] {
        let recorded = load(&format!("data/github-recorded/{name}.json"));
        let comments = recorded.as_array().cloned().unwrap_or(vec![recorded]);
        court.github.state().threads = vec![comments.clone()];
        let listing = court.unaided("threads 7 --all --json").ok().json();
        for comment in &comments {
            let has = |thread: &&Value| {
                each(&thread["comments"], "/databaseId")
                    .as_array()
                    .unwrap()
                    .contains(&comment["id"])
            };
            let thread = listing["threads"].as_array().unwrap().iter().find(has).expect(name);
            let root = comments.iter().find(|root| root["id"] == comment["in_reply_to_id"]);
            assert!(root.is_none_or(|root| thread["replyTargetId"] == root["id"]), "{name}");
            assert_eq!(thread["kind"] == "file", comment["subject_type"] == "file", "{name}");
        }
        court.unaided("triage 7").ok();
    }
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn the_sample_threads_are_listed_as_the_original_did_with_the_outdated_one_too() {
    let court = Court::new().await;
    let mut answer = load("data/threads-sample/load-input.json");
    // The original's query asks for other fields.
    for thread in answer["data"]["repository"]["pullRequest"]["reviewThreads"]["nodes"]
        .as_array_mut()
        .unwrap()
    {
        thread["comments"]["pageInfo"] = json!({ "hasNextPage": false });
        for comment in thread["comments"]["nodes"].as_array_mut().unwrap() {
            (comment["fullDatabaseId"], comment["url"]) =
                (comment["databaseId"].to_string().into(), "".into());
        }
    }
    let answer = wiremock::ResponseTemplate::new(200).set_body_json(answer);
    court.github.fail_once("Threads", review_testkit::Fault::Answer(answer));
    let (ours, theirs) = (
        court.unaided("threads 7 --json").ok().json(),
        load("data/threads-sample/load-output.json"),
    );
    for key in ["total", "unresolved", "outdated", "truncated", "degraded"] {
        assert_eq!(ours["summary"][key], theirs["summary"][key], "{key}");
    }
    for (index, thread) in theirs["threads"].as_array().unwrap().iter().enumerate() {
        for (key, value) in thread.as_object().unwrap() {
            assert_eq!(&ours["threads"][index][key], value, "{key}");
        }
    }
    assert_eq!(ours["threads"][4]["isOutdated"], true);
}

/// Expects the patch reader to give a recorded comment's position for its line, and its hunk's last row there.
fn assert_anchored(patch: &str, comment: &Value) {
    let (patch, side) =
        (Patch::read(patch), serde_json::from_value(comment["side"].clone()).unwrap());
    let line = |key: &str| comment[key].as_u64().map(|line| line as u32);
    let position = patch.position(side, line("line").unwrap()).unwrap();
    assert_eq!(position, comment["position"], "{}", comment["id"]);
    let last_row = comment["diff_hunk"].as_str().unwrap().lines().last();
    assert!(
        last_row.is_none_or(|row| row.trim_end() == patch.rows()[position].text.trim_end()),
        "{}",
        comment["id"]
    );

    let anchor = patch.anchors(&Finding { side, line: line("line"), ..Finding::default() })[0];
    assert_eq!(patch.position(anchor.side, anchor.line), Some(position));
}

#[test]
#[ignore = "needs ../shared"]
fn the_patch_reader_agrees_with_every_recorded_anchor() {
    let recorded = |name: &str| load(&format!("data/github-recorded/{name}.json"));
    let list = |value: &Value| value.as_array().unwrap().clone();
    let mut pairs: Vec<(String, Value)> = Vec::new();
    for file in list(&recorded("secp256k1/positions")) {
        pairs.extend(
            list(&file["comments"])
                .into_iter()
                .map(|comment| (file["patch"].as_str().unwrap().to_owned(), comment)),
        );
    }
    let files = list(&recorded("pygithub/pr31.files"));
    for comment in list(&recorded("pygithub/pr31.review_comments")) {
        let file = files.iter().find(|file| file["filename"] == comment["path"]).unwrap();
        pairs.push((file["patch"].as_str().unwrap().to_owned(), comment));
    }
    let diff = recorded("cpp-linter/pr27.diff");
    for comment in list(&recorded("cpp-linter/pr27.review_comments")) {
        let hunks = diff["diff"]
            .as_str()
            .unwrap()
            .split_once(&format!("+++ b/{}\n", comment["path"].as_str().unwrap()))
            .unwrap()
            .1;
        pairs.push((hunks.split("diff --git ").next().unwrap().to_owned(), comment));
    }
    assert_eq!(pairs.len(), 170 + 2 + 3);
    pairs.iter().for_each(|(patch, comment)| assert_anchored(patch, comment));
}
