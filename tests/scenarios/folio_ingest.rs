//! `folio-review-comments`.

use serde_json::json;

use crate::support::{ADDRESS, Folio, Programs, assert_fits, conversation, each};

const DEFECT: &str = "block: prose:dose\nkind: defect\n\nToo much.";

#[test]
fn tags_become_records_that_fit_their_schemas() {
    let folio = Folio::new();
    let decision = "resolve: review-pr7-c1\ndecision: addressed\noutcome: modified\n\nNow 7 mg.";
    folio.say(&[DEFECT, "block: prose:dose\nwaive: a typo", decision, "Thanks.", "block: a b"]);

    let ran = folio.ingest("--todos todos --write-decided").ok();

    ran.says(&[
        "1 decided comment written",
        "1 comment (0 orphaned) and 1 verdict",
        "1 untagged, 1 malformed",
    ]);
    assert_eq!(ran.stdout, "");
    let (ledger, stored) = (folio.ledger(), folio.json("todos/feedback/review-pr7-c1.json"));
    assert_eq!(ledger["commit"], folio.git("rev-parse HEAD"));
    assert_eq!(each(&stored["review"]["history"], "/reason"), json!(["Now 7 mg."]));
    assert_fits("review-comments", &ledger);
    assert_fits("review-comment", &stored);
    assert_fits("verdict", &ledger["verdicts"][0]);
    assert_fits("blocks", &folio.json("out/blocks.json"));
}

#[test]
fn a_second_run_writes_nothing_to_the_store() {
    let folio = Folio::new();
    folio.say(&[DEFECT, "resolve: review-pr7-c1\ndecision: addressed"]);
    folio.ingest("--todos todos --write-decided").ok();
    let store = folio.files("todos");

    folio.ingest("--todos todos --write-decided").ok().says(&["0 decided comments written"]);

    assert_eq!(folio.files("todos"), store);
}

#[test]
fn a_refused_tag_stays_refused_after_a_move_by_command() {
    let said = [
        DEFECT,
        "resolve: review-pr7-c1\ndecision: addressed",
        "resolve: review-pr7-c1\ndecision: reopened",
    ];
    // The refusal is kept in the ledger, or else in the store.
    for (flags, keeps_ledger) in [("--todos todos", true), ("--todos todos --write-decided", false)]
    {
        let folio = Folio::new();
        folio.say(&said);
        folio.ingest("--todos todos --write-decided").ok();
        folio.say(&[&said[..], &["resolve: review-pr7-c1\ndecision: resolved"]].concat());
        folio.ingest(flags).ok();

        folio.move_comment(1, ADDRESS).ok();
        if !keeps_ledger {
            folio.remove("out/ledger.json");
        }
        folio.ingest(flags).ok().says(&["it is open, so it cannot be resolved"]);

        assert_eq!(folio.ledger()["comments"][0]["status"], "addressed");
    }
}

#[test]
fn a_verdict_is_pinned_to_the_commit_that_it_names() {
    let folio = Folio::new();
    let read = folio.git("rev-parse HEAD");
    folio.ingest("").ok();
    let hash_read = folio.json("out/blocks.json")["prose:dose"]["hash"].clone();
    folio.block("dose", "Take 100 mg.\n");
    folio.block("late", "Pushed after the reading.\n");
    folio.commit("a push between reading and ingestion");
    // A branch named like the short id must not be taken for it.
    folio.git(&format!("branch {}", &read[..7]));
    folio.say(&[
        &format!("block: prose:dose prose:late\nverdict: ok\nat: {}", &read[..7]),
        "block: prose:dose\nverdict: ok\nat: 1234567",
    ]);

    folio
        .ingest("")
        .ok()
        .says(&["that block did not exist at", "this clone does not have that commit"]);

    assert_eq!(each(&folio.ledger()["verdicts"], "/blockHash"), json!([hash_read]));
    assert_eq!(folio.ledger()["verdicts"][0]["pin"]["commit"], read);
}

#[test]
fn records_of_other_pull_requests_stay_out() {
    let folio = Folio::new();
    folio.say(&[DEFECT]);
    folio.ingest("").ok();
    folio.move_comment(1, ADDRESS).ok();
    folio.say(&[]);

    for pull in ["--repo acme/guide --pr 8", "--repo acme/other --pr 7"] {
        let files = "--blocks out/blocks.json --comments out/comments.json --todos todos --existing out/ledger.json";
        let ingest =
            |out| folio.bin("folio-review-comments", &format!("{pull} {files} --out {out}"));
        ingest("out/next.json").ok().says(&["1 record(s) in out/ledger.json are not of"]);
        assert_eq!(folio.json("out/next.json")["comments"], json!([]));
        ingest("./out/ledger.json").fails(1, &["holds the records of acme/guide#7"]);
    }
}

#[test]
fn older_formats_are_read_and_unknown_keys_survive() {
    let folio = Folio::new();
    folio.say(&[DEFECT, "block: prose:dose\nverdict: ok"]);
    folio.ingest("").ok();
    let mut ledger = folio.ledger();
    let objects = [
        "",
        "/comments/0",
        "/comments/0/review",
        "/comments/0/tags",
        "/comments/0/tags/identities/0",
        "/verdicts/0",
    ];
    objects
        .iter()
        .for_each(|pointer| ledger.pointer_mut(pointer).unwrap()["later"] = json!({ "key": [1] }));
    ledger["comments"][0]["$schema"] = "folio-review-comment/v1".into();
    ledger["comments"][0]["review"].as_object_mut().unwrap().remove("decisions");
    ledger["verdicts"][0].as_object_mut().unwrap().remove("target");
    folio.write(
        "out/ledger.json",
        ledger.to_string().replace(r#""summary":"Too much.""#, r#""summary":"Too \ud83d…""#),
    );

    folio.ingest("").ok();

    let ledger = folio.ledger();
    objects.iter().for_each(|pointer| {
        assert_eq!(ledger.pointer(pointer).unwrap()["later"], json!({ "key": [1] }), "{pointer}")
    });
    assert_eq!(each(&ledger["comments"], "/$schema"), json!(["review-comment/1.0.0"]));
    assert_eq!(ledger["comments"][0]["summary"], "Too \u{fffd}…");
    assert_eq!(each(&ledger["verdicts"], "/target"), json!(["block"]));
}

#[test]
fn an_unreadable_file_in_the_store_costs_only_itself() {
    let folio = Folio::new();
    folio.say(&[DEFECT]);
    folio.ingest("").ok();
    folio.move_comment(1, ADDRESS).ok();
    folio.write("todos/feedback/broken.json", "{ not json");
    folio.write("todos/feedback/other-tool.json", r#"{ "$schema": "todo/1.0.0" }"#);

    let ran = folio.ingest("--todos todos").ok();

    assert!(
        !ran.says(&["passed over todos/feedback/broken.json:1:3"]).stderr.contains("other-tool")
    );
    assert_eq!(folio.ledger()["comments"][0]["status"], "addressed");
}

#[test]
fn an_undeclared_directory_is_a_warning_until_it_must_be_written() {
    let folio = Folio::new();
    folio.declare(&["todo-items"]);
    folio
        .ingest("--todos todos")
        .ok()
        .says(&["no directory of kind `todo-feedback`", "no directory of kind `review-verdicts`"]);
    folio
        .ingest("--todos todos --write-decided")
        .fails(1, &["no directory of kind `todo-feedback`"]);
}

#[test]
fn doubtful_tags_get_a_warning_with_their_address() {
    let folio = Folio::new();
    folio.say(&[
        "block: prose:doze\n\nWhy?",
        "block: prose:dose\nseverity: high\nkind: defect\n\nWrong.",
    ]);

    folio.ingest("").ok().says(&[
        "issuecomment-1: no block is labelled `prose:doze`",
        "the nearest label is `prose:dose`",
        "issuecomment-2: `severity:`",
    ]);

    assert_eq!(each(&folio.ledger()["comments"], "/review/orphaned"), json!([true, false]));
    assert_eq!(folio.ledger()["comments"][1]["review"]["kind"], "defect");
}

#[test]
fn flags_keep_the_manners_of_the_scripts() {
    let folio = Folio::new();
    folio
        .ingest("--pr 8 --verbose")
        .env("GITHUB_SHA", "abc")
        .ok()
        .says(&["`--pr` is given twice", "`--verbose` is not an argument"]);
    assert_eq!((&folio.ledger()["pr"], &folio.ledger()["commit"]), (&json!(7), &json!("abc")));

    folio.write("out/comments.json", conversation(&["Hello."]).replace("pull/7", "pull/8"));
    folio.ingest("").ok().says(&["those of pull request 8, not of acme/guide#7"]);
    folio.ingest("--rendered absent.json").ok().says(&["absent.json does not exist"]);
    folio.ingest("--blocks out/blocks.json").exits(2);
    folio.ingest("--write-decided").exits(2).says(&["--todos"]);
}
