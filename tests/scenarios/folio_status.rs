//! `revpin status --folio`.

use serde_json::json;

use crate::support::{Folio, Programs, assert_fits, each};

/// The tags in what `status` printed, as a user would copy them.
fn printed_tags(stdout: &str) -> Vec<&str> {
    stdout
        .split("\n\n")
        .filter(|part| part.starts_with("block:") || part.starts_with("resolve:"))
        .collect()
}

#[test]
fn pasting_the_printed_tags_opens_the_gate() {
    let folio = Folio::new();
    let mut said = vec!["block: prose:dose\nkind: defect\n\nToo much.".to_owned()];
    for holds in ["2 blocks to read, 1 defect open", "1 defect open"] {
        folio.say(&said.iter().map(String::as_str).collect::<Vec<_>>());
        let ran = folio.status("--check").exits(1);
        assert!(ran.stdout.starts_with(&format!("Not covered: {holds}.\n")), "{ran}");
        said.extend(printed_tags(&ran.stdout).into_iter().map(str::to_owned));
    }
    folio.say(&said.iter().map(String::as_str).collect::<Vec<_>>());

    assert!(folio.status("--check").ok().stdout.starts_with("Covered"));

    folio.block("dose", "Take 100 mg.\n");
    folio.commit("a later push");
    let status = folio.status("--json").ok().json();
    assert_eq!(
        (&status["covered"], each(&status["blocks"], "/state")),
        (&json!(false), json!(["stale", "reviewed"]))
    );
    assert_fits("status", &status);
}

#[test]
fn a_request_for_changes_shows_until_its_reviewer_says_ok() {
    let folio = Folio::new();
    let said = ["block: prose:dose\nverdict: changes", "block: prose:dose\nverdict: ok"];
    for (count, state) in [(1, "changes-requested"), (2, "reviewed")] {
        folio.say(&said[..count]);
        assert_eq!(
            each(&folio.status("--json").ok().json()["blocks"], "/state"),
            json!([state, "unreviewed"])
        );
    }
}

#[test]
fn a_verdict_covers_the_manifest_and_follows_a_rename() {
    let folio = Folio::new();
    folio.say(&[&format!(
        "block: prose:dose prose:storage\nverdict: ok\nat: {}",
        folio.git("rev-parse HEAD")
    )]);
    folio.edit("folio/ch/dose.ts", "\"T\"", "\"Another caption\"");
    folio.rename("storage", "prose:keeping");
    folio.commit("a caption and a rename");
    assert_eq!(
        each(&folio.status("--json").ok().json()["blocks"], "/state"),
        json!(["stale", "reviewed"])
    );
}

#[test]
fn a_directory_with_no_blocks_is_no_folio() {
    Folio::new()
        .revpin("status --folio todos --base main --comments out/comments.json")
        .fails(2, &["there is no folio at"]);
}

#[test]
fn what_the_base_gained_since_is_not_part_of_the_change() {
    let folio = Folio::new();
    folio.git("switch --quiet main");
    folio.block("intro", "Reworded on main.\n");
    folio.commit("main moves on");
    assert_eq!(
        each(&folio.status("--json").ok().json()["blocks"], "/label"),
        json!(["prose:dose", "prose:storage"])
    );
}

#[test]
fn long_lists_are_cut_and_the_tag_names_only_what_is_shown() {
    let folio = Folio::new();
    (0..60).for_each(|number| folio.block(&format!("part{number}"), "Text.\n"));
    folio.commit("many");
    for (flag, labels) in [("", 25), ("--all", 62)] {
        let ran = folio.status(flag).ok();
        assert_eq!(printed_tags(&ran.stdout)[0].matches("prose:").count(), labels);
        assert_eq!(ran.stdout.contains("37 more, which --all lists"), flag.is_empty());
    }
}

#[test]
fn other_peoples_text_cannot_steer_the_terminal() {
    let folio = Folio::new();
    folio.say(&[
        "block: a\u{1b}[2J\nkind: defect\n\nText\u{7}\u{202e}\u{9b}",
        "block: a\nkind: \u{1b}]0;x",
    ]);
    for ran in [
        folio.status("").env("CLICOLOR_FORCE", "1").ok(),
        folio.ingest("").env("CLICOLOR_FORCE", "1").ok(),
    ] {
        let printed = ran.to_string();
        assert!(
            ["\u{1b}[2J", "\u{1b}]", "\u{7}", "\u{202e}", "\u{9b}"]
                .iter()
                .all(|control| !printed.contains(control)),
            "{printed:?}"
        );
    }
}
