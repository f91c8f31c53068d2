//! `threads`: everything is loaded, and what is left out is said.

use serde_json::{Value, json};

use crate::judging::Court;
use crate::support::{assert_fits, each};

#[tokio::test]
async fn outdated_and_file_level_threads_are_shown_and_told_apart_by_either_api() {
    let court = Court::new().await;
    {
        let mut state = court.github.state();
        state.thread(Some("ana"), "guide.md", Some(7), "Too | much? \u{1b}[2J");
        state.thread(None, "guide.md", None, "Split this file.");
        state.thread(Some("ben"), "guide.md", Some(13), "How cold?");
        state.threads[2][0]["line"] = Value::Null;
        state.thread(Some("ben"), "guide.md", Some(7), "Another point on that line.");
        state.reply(0, "author", "No.");
    }
    for has_graphql in [true, false] {
        court.github.state().has_graphql = has_graphql;
        let listing = court.unaided("threads 7 --json").ok().json();
        assert_fits("threads", &listing);
        let of = |key| each(&listing["threads"], key);
        assert_eq!(
            listing["summary"],
            json!({ "total": 4, "unresolved": 4, "outdated": 1, "loaded": 4, "truncated": 0, "degraded": !has_graphql })
        );
        assert_eq!(of("/line"), json!([7, 7, null, null]));
        assert_eq!(of("/kind"), json!(["line", "line", "file", "line"]));
        assert_eq!(of("/isOutdated"), json!([false, false, false, true]));
        assert_eq!(
            of("/block"),
            json!(["guide.md#dose", "guide.md#dose", "guide.md", "guide.md#storage"])
        );
        assert_eq!(of("/comments/0/author"), json!(["ana", "ben", "unknown", "ben"]));
        assert_eq!(of("/comments/1/body"), json!(["No.", null, null, null]));
        assert_eq!(of("/replyTargetId"), of("/comments/0/databaseId"));
    }
    court.unaided("threads 7 --markdown").ok().says(&["degraded"]).prints(&[
        "## PR #7: Raise the dose\n**Review Status**: 4 unresolved / 4 total threads",
        "| 1 | guide.md | 7 | ana | Too \\| much?",
        "REST fallback active",
    ]);
    let ran = court.unaided("threads 7").ok();
    ran.prints(&["guide.md (whole file)", "guide.md (outdated, was line 13)"]);
    assert!(!ran.stdout.contains('\u{1b}'));
}

#[tokio::test]
async fn a_thousand_threads_take_few_requests_and_the_budget_has_no_ceiling() {
    let court = Court::new().await;
    (0..1000).for_each(|number| _ = court.thread(7, &format!("Point {number}")));
    court.github.state().threads[999][0]["resolved_by"] = "ana".into();
    let loaded = |flags: &str| {
        let summary =
            court.unaided(&format!("threads 7 --json {flags}")).ok().json()["summary"].clone();
        (summary["loaded"].clone(), summary["truncated"].clone())
    };
    assert_eq!(loaded("--all --budget 5000"), (json!(1000), json!(0)));
    assert!(court.github.requests().len() <= 15, "{:#?}", court.github.requests());
    assert_eq!(loaded("--all"), (json!(200), json!(800)));
    court.unaided("threads 7").ok().prints(&[
        "Point 998",
        "969 more left out",
        "--budget 999",
        "1 resolved left out",
    ]);
}

#[tokio::test]
async fn only_the_listing_cuts_long_bodies() {
    let court = Court::new().await;
    court.agent.answers("", crate::judging::answer("valid", 0.9, 0));
    court.thread(7, &format!("{}the end", "é".repeat(2000)));
    let listing = court.unaided("threads 7 --json").ok().json();
    assert_eq!(
        listing["threads"][0]["comments"][0]["body"],
        format!("{}... [truncated]", "é".repeat(2000))
    );
    court.triage();
    assert!(court.agent.calls()[0].prompt.contains("éthe end"));
}

#[tokio::test]
async fn remarks_outside_threads_are_listed_if_they_ask_for_something() {
    let court = Court::new().await;
    court.unaided("threads 7").ok().prints(&["No review comments found"]);
    for body in [
        "Thanks!",
        "block: guide.md#dose\n\nWhy?",
        "<!-- revpin:summary -->\nPlease read.",
        "Please add a source.",
    ] {
        court.github.comment("ana", body);
    }
    for (state, body) in [
        ("APPROVED", "Looks good."),
        ("CHANGES_REQUESTED", "The dose is too high."),
        ("DISMISSED", "Why?"),
    ] {
        court.github.state().review("ben", state, body);
    }
    let threads = court.unaided("threads 7 --json").ok().json()["threads"].clone();
    assert_eq!(
        each(&threads, "/comments/0/body"),
        json!(["The dose is too high.", "Please add a source."])
    );
    assert_eq!(each(&threads, "/kind"), json!(["review", "conversation"]));
}

#[tokio::test]
async fn threads_that_cannot_be_read_never_look_like_none() {
    let court = Court::new().await;
    court.thread(7, "Why?");
    court.github.state().forbidden = vec!["Threads", "pulls/7/comments"];
    court.unaided("threads 7").fails(2, &["cannot read the inline threads"]);
}
