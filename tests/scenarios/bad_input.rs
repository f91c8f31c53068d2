//! Bad input gets one message that names the cause, and changes nothing.

use review_testkit::Run;

use crate::support::{ADDRESS, Folio, Programs};

const RECORD: &str = "todos/feedback/review-pr7-c1.json";

/// A folio with earlier output and a stored record, and news that a run would write.
fn in_use() -> Folio {
    let folio = Folio::new();
    let said = [
        "block: prose:dose",
        "resolve: review-pr7-c1\ndecision: addressed",
        "resolve: review-pr7-c1\ndecision: reopened",
    ];
    folio.say(&said[..2]);
    folio.ingest("--todos todos --write-decided").ok();
    folio.say(&said);
    folio.block("dose", "Changed since.\n");
    folio
}

#[track_caller]
fn refuses(folio: &Folio, run: Run, code: i32, parts: &[&str]) {
    let before = folio.files("");
    run.fails(code, parts);
    assert_eq!(folio.files(""), before);
}

#[test]
fn a_damaged_input_stops_ingestion() {
    for (file, old, new, cause) in [
        ("out/ledger.json", "\"pr\": 7,", "\"pr\": 7", "out/ledger.json:5:3: not valid JSON"),
        ("out/ledger.json", "\"addressed\"", "\"done\"", "`done` is not a status"),
        ("out/ledger.json", "\"addressed\"", "\"resolved\"", "has no `review.decision`"),
        (
            "out/ledger.json",
            "\"review-pr7-c1\"",
            "\"../../x\"",
            "`../../x` is not a review comment's id",
        ),
        (
            "out/ledger.json",
            "comments/v1",
            "comments/v2",
            "`folio-review-comments/v2`, not `folio-review-comments/v1`: upgrade",
        ),
        (RECORD, "{", "<<<<<<< HEAD\n{", "review-pr7-c1.json:1:1: not valid JSON"),
        (
            RECORD,
            "comment/1.0.0",
            "comment/2.0.0",
            "`review-comment/2.0.0`, not `review-comment/1.0.0`: upgrade",
        ),
        (
            "todos/todos.json",
            "\"path\":\"feedback\"",
            "\"path\":\"../feedback\"",
            "`../feedback` is not below",
        ),
        ("todos/todos.json", "directories", "folders", "missing field `directories`"),
    ] {
        let folio = in_use();
        folio.edit(file, old, new);
        refuses(&folio, folio.ingest("--todos todos --write-decided"), 1, &[file, cause]);
    }
}

#[test]
fn a_file_of_the_wrong_kind_is_named() {
    let folio = in_use();
    folio.coverage("").ok();
    for (files, cause) in [
        (
            "--changeset out/blocks.json --blocks out/blocks.json --comments out/ledger.json",
            "missing field `changes`",
        ),
        (
            "--changeset out/changeset.json --blocks out/ledger.json --comments out/ledger.json",
            "an object with a `hash`",
        ),
        (
            "--changeset out/changeset.json --blocks out/blocks.json --comments out/comments.json",
            "out/comments.json:1:",
        ),
        (
            "--changeset out/changeset.json --blocks out/blocks.json --comments absent.json",
            "absent.json does not exist",
        ),
    ] {
        refuses(
            &folio,
            folio.bin("folio-review-coverage", &format!("{files} --out out/ledger.json")),
            1,
            &[cause],
        );
    }
}

#[test]
fn a_missing_folder_or_revision_is_named() {
    let folio = in_use();
    for (arguments, cause) in [
        ("blocks --folio absent", "there is no folio at"),
        (
            "changes --folio absent --base main --head edit --out out/ledger.json",
            "there is no folio at",
        ),
        ("changes --folio ../.. --base main", "is outside"),
        ("changes --folio folio --base mian", "`mian` is neither a revision nor a directory"),
        ("-C absent blocks --folio folio", "`-C absent` names no directory"),
    ] {
        refuses(&folio, folio.revpin(arguments), 2, &[cause]);
    }
    refuses(
        &folio,
        folio.move_comment(1, &format!("{ADDRESS} --todos absent")),
        1,
        &["absent/todos.json does not exist"],
    );
    folio.remove("folio");
    refuses(&folio, folio.ingest(""), 1, &["there is no folio at folio"]);
}

#[test]
fn an_output_that_cannot_be_written_leaves_the_other_one_alone() {
    let folio = in_use();
    let files = "--folio folio --comments out/comments.json --blocks-out out/blocks.json --out out/ledger.json/below";
    refuses(
        &folio,
        folio.bin("folio-review-comments", &format!("--repo acme/guide --pr 7 {files}")),
        1,
        &["cannot be written"],
    );
}

#[test]
fn an_id_cannot_climb_out_of_the_store() {
    let folio = in_use();
    for id in [
        "../../out/ledger",
        "/etc/passwd",
        "review-pr7-c1/../../x",
        "review-pr7-c99999999999999999999",
    ] {
        let run = folio.bin(
            "folio-review-comment-move",
            &format!("--id {id} {ADDRESS} --published out/ledger.json"),
        );
        refuses(&folio, run, 1, &[id, "is not a review comment's id"]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_loop_is_named_on_disk_and_in_a_commit() {
    for (link, target) in [("folio/ch/again", ".."), ("folio/ch/self.ts", "self.ts")] {
        let folio = in_use();
        folio.link(link, target);
        folio.commit("a loop");
        refuses(&folio, folio.ingest(""), 1, &[link, "link"]);
        refuses(&folio, folio.status(""), 2, &[link, "leads in a loop"]);
    }
}

#[cfg(unix)]
#[test]
fn a_store_directory_that_links_elsewhere_is_not_written() {
    let folio = in_use();
    folio.remove("todos/feedback");
    folio.link("todos/feedback", "../folio");
    let reopen = "--process Process_Review --task Task_EditorDecides --to open";
    refuses(&folio, folio.move_comment(1, reopen), 1, &["leads out of the todos graph"]);
}
