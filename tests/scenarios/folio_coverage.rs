//! `folio-review-coverage`.

use serde_json::{Value, json};

use crate::support::{ADDRESS, Folio, assert_fits};

const READ_ALL: &str = "block: prose:dose prose:storage\nverdict: ok";

#[test]
fn an_edit_reopens_exactly_what_it_touched() {
    let folio = Folio::new();
    folio.say(&[READ_ALL]);
    folio.ingest("").ok();
    assert_eq!(
        folio.coverage("--check").ok().stdout,
        "{\"uncoveredBlocks\":0,\"openDefects\":0,\"rendered\":\"absent\",\"unreviewedPages\":0,\
         \"undeterminedInputs\":0,\"measured\":\"absent\",\"missedPages\":0}\n"
    );

    folio.block("dose", "Take 100 mg.\n");
    folio.ingest("").ok();

    folio.coverage("--check").exits(1).says(&["no verdict on block prose:dose"]);
    folio.coverage("--out out/coverage.json").ok();
    let coverage = folio.json("out/coverage.json");
    assert_eq!(
        (&coverage["uncovered"], &coverage["stale"]),
        (&json!(["prose:dose"]), &json!(["verdict-pr7-c1-prose:dose"]))
    );
    assert_fits("coverage", &coverage);
}

#[test]
fn the_later_of_the_stored_and_the_published_status_counts() {
    let folio = Folio::new();
    let defect = "block: prose:dose\nkind: defect";
    folio.say(&[defect, defect, "resolve: review-pr7-c2\ndecision: addressed"]);
    folio.ingest("--todos todos --write-decided").ok();
    folio.say(&[
        defect,
        defect,
        "resolve: review-pr7-c2\ndecision: addressed",
        "resolve: review-pr7-c2\ndecision: resolved",
    ]);
    folio.ingest("").ok();
    folio.move_comment(1, ADDRESS).ok();
    assert_eq!(folio.coverage("--todos todos").ok().json()["openDefects"], 1);

    folio
        .move_comment(
            1,
            "--to adjudicated --decision D-1 --process Process_Adjudication --task A_RecordEntry",
        )
        .ok();

    assert_eq!(folio.coverage("--todos todos").ok().json()["openDefects"], 0);
}

#[test]
fn a_stored_move_counts_after_the_repository_is_renamed() {
    let folio = Folio::new();
    folio.say(&["block: prose:dose\nkind: defect"]);
    folio.ingest("").ok();
    folio
        .move_comment(
            1,
            "--to withdrawn --process Process_ContentChangeReview --task Task_WithdrawComment",
        )
        .ok();
    folio.write(
        "out/ledger.json",
        folio.read("out/ledger.json").replace("\"acme/guide\"", "\"acme/manual\""),
    );
    assert_eq!(folio.coverage("--todos todos").ok().json()["openDefects"], 0);
}

#[test]
fn every_verdict_is_committed_once_under_a_name_of_its_own() {
    let folio = Folio::new();
    let labels = ["prose:水", "prose:火", "a:b", "a_b", "../../up", &"x".repeat(300)];
    for (number, label) in labels.iter().enumerate() {
        folio.write(
            &format!("folio/more/{number}.ts"),
            format!("export default prose({{ label: '{label}' }});"),
        );
    }
    folio.commit("more blocks");
    folio.say(&[&format!("block: {}\nverdict: ok", labels.join(" "))]);
    folio.ingest("").ok();

    assert_eq!(folio.coverage("--todos todos --commit").ok().json()["uncoveredBlocks"], 2);
    assert_eq!(
        folio.git("log -1 --format=%B"),
        "review: record 6 verdict(s)\n\non feature branch edit"
    );
    assert_eq!((folio.files("todos/verdicts").len(), &*folio.git("status --short")), (6, ""));

    let head = folio.git("rev-parse HEAD");
    folio.coverage("--todos todos --commit").ok().says(&["0 new verdicts"]);
    assert_eq!(folio.git("rev-parse HEAD"), head);

    // As if a run had been killed between writing and committing.
    folio.git("reset --quiet HEAD~");
    folio.coverage("--todos todos --commit").ok().says(&["6 new verdicts"]);
    assert_eq!((folio.files("todos/verdicts").len(), &*folio.git("status --short")), (6, ""));
}

#[test]
fn pages_and_inputs_hold_the_gate_until_they_are_read() {
    let folio = Folio::new();
    let file =
        |path, role, hash| json!({ "path": path, "change": "changed", "role": role, "hash": hash });
    let mut anchored = file("dose.html", "content", "1");
    anchored["anchors"] = json!(["prose:dose"]);
    let files = json!([
        anchored,
        file("dose.png", "data", "1"),
        file("about.html", "content", "2"),
        file("map.xml", "index", "3")
    ]);
    let impact = json!([{ "files": files }, { "files": [file("about.html", "content", "4")], "undetermined": [{ "input": "site.yaml", "hash": "5" }] }]);
    let measured = |status| json!({ "status": status, "measured": { "files": [file("extra.html", "content", "6")] }, "check": { "missed": ["extra.html"] } });
    folio.write("out/impact.json", impact.to_string());
    folio.write("out/measured.json", measured("known").to_string());
    let flags = "--rendered out/impact.json --measured out/measured.json";
    let left = |said: &[&str]| {
        folio.say(said);
        folio.ingest(flags).ok();
        let ran = folio.coverage(&format!("{flags} --check")).run();
        let facts = ran.json();
        Value::from_iter(
            ["unreviewedPages", "undeterminedInputs", "missedPages"]
                .map(|key| facts[key].clone())
                .into_iter()
                .chain([ran.code.into()]),
        )
    };

    assert_eq!(left(&[]), json!([4, 1, 1, 1]));
    assert_eq!(left(&[READ_ALL]), json!([2, 1, 1, 1]));
    let said = [
        READ_ALL,
        "page: about.html\ninput: site.yaml\nverdict: ok",
        "page: extra.html\nverdict: ok",
    ];
    assert_eq!(left(&said[..2]), json!([0, 0, 1, 1]));
    folio.write("out/measured.json", measured("not-base").to_string());
    assert_eq!(left(&said[..2]), json!([0, 0, 0, 0]));
    folio.write("out/measured.json", measured("known").to_string());
    assert_eq!(left(&said), json!([0, 0, 0, 0]));
    folio.edit("out/impact.json", "\"4\"", "\"7\"");
    assert_eq!(left(&said), json!([2, 0, 0, 1]));
}
