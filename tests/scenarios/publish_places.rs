//! `publish`: where a finding lands, and what stops it.

use review_testkit::Fault;
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::judging::with;
use crate::shop::{
    BY_ZERO, CART, POST_INLINE, Shop, assert_ends, assert_holds, assert_lacks, finding,
};
use crate::support::{assert_fits, each};

fn three() -> [Value; 3] {
    [
        finding(3, "P1", BY_ZERO),
        finding(43, "P2", "The rate is tenfold."),
        finding(20, "P3", "Name this constant."),
    ]
}

#[tokio::test]
async fn anchors_are_checked_before_sending_and_the_rest_shares_one_comment() {
    let shop = Shop::new().await;
    let findings = [
        finding(3, "P1", BY_ZERO),
        finding(20, "P2", "Name this constant."),
        with(finding(41, "P2", "These belong apart.\n```suggestion\nx\n```"), "startLine", 4),
        with(finding(3, "P2", "Prices may be a generator."), "startLine", 3),
        with(finding(44, "P2", "Rates need units."), "startLine", 42),
        with(finding(3, "P2", "The guard is gone."), "side", "LEFT"),
        with(finding(1, "P3", "The guide omits shipping."), "path", "guide.md"),
    ];
    assert!(
        shop.writes_of(
            || _ = shop.publish(&findings, "").ok().prints(&["outside the diff", "pass `--post`"])
        )
        .is_empty()
    );

    let writes = shop.writes_of(|| {
        let published = shop.publish(&findings, "--post --json").ok().json();
        assert_ends(&published, "findings", 7, 7);
        assert_fits("publish", &published);
    });
    assert_eq!(writes.len(), 6, "nothing was refused: {writes:?}");
    assert_eq!(each(&shop.inline(), "/line"), json!([3, 41, 3, 44, 3]));
    assert_eq!(each(&shop.inline(), "/start_line"), json!([null, null, null, 42, null]));
    assert_eq!(shop.inline()[4]["side"], "LEFT");
    let moved = shop.inline()[1]["body"].to_string();
    assert!(moved.contains("src/cart.py:4-41") && !moved.contains("suggestion"), "{moved}");
    assert_holds(&shop.general()[0], &["`src/cart.py:20`: Name this", "`guide.md:1`: The guide"]);

    let again = shop.writes_of(|| {
        assert_ends(&shop.publish_file("--post --json").ok().json(), "duplicate_comment", 7, 0)
    });
    assert_eq!(again, [""; 0]);
}

#[tokio::test]
async fn a_refused_line_gets_one_other_try_and_then_the_general_comment() {
    let shop = Shop::new().await;
    shop.github.state().change.refused_lines = vec![3, 42, 43];
    let findings = [
        with(finding(3, "P1", BY_ZERO), "otherLines", json!([4])),
        with(finding(43, "P2", "The rate is tenfold."), "otherLines", json!([42, 44])),
    ];
    let published = shop.publish(&findings, "--post --json").ok().json();
    assert_eq!(each(&published["findings"], "/fate"), json!(["inline", "general"]));
    assert_eq!(each(&shop.inline(), "/line"), json!([4]));
    assert_holds(&shop.general()[0], &["tenfold"]);
}

#[tokio::test]
async fn a_push_in_the_middle_stops_it_and_both_commits_are_named() {
    for refuses_line in [false, true] {
        let shop = Shop::new().await;
        let (pinned, pushed) = (shop.head(), shop.commit("more"));
        shop.git("push --quiet ../remote.git HEAD:refs/pull/7/head");
        shop.github.state().change.refused_lines = if refuses_line { vec![3] } else { Vec::new() };
        let after = pushed.clone();
        shop.github.fail_once(
            POST_INLINE,
            Fault::Meanwhile(Box::new(move |state| state.pushed(&after, false))),
        );

        let ran = shop.publish(&three(), "--post --json").exits(1);
        let posted = usize::from(!refuses_line);
        assert_ends(&ran.says(&[&pinned, &pushed]).json(), "blocked", 3, posted);
        assert_eq!(ran.json()["findings"][2]["fate"], "unposted");
        assert_eq!((shop.general().len(), shop.github.state().threads.len()), (0, posted));
    }
}

#[tokio::test]
async fn any_other_failure_stops_it_and_a_second_run_posts_the_rest() {
    let shop = Shop::new().await;
    let refusal = |status| {
        Fault::Answer(ResponseTemplate::new(status).set_body_json(json!({ "message": "Not now" })))
    };
    for (request, status) in [
        ("GET /api/v3/repos/acme/guide/pulls/7/comments", 400),
        ("/files", 400),
        (POST_INLINE, 422),
    ] {
        shop.github.fail_once(request, refusal(status));
        assert_ends(
            &shop.publish(&three(), "--post --json").exits(1).says(&["Not now"]).json(),
            "blocked",
            3,
            0,
        );
    }
    shop.github.fail_once("POST /api/v3/repos/acme/guide/issues/7/comments", refusal(403));
    assert_ends(&shop.publish_file("--post --json").exits(1).json(), "blocked", 3, 2);
    assert_ends(&shop.publish_file("--post --json").ok().json(), "findings", 3, 1);
}

#[tokio::test]
async fn a_comment_that_was_stored_before_the_error_is_not_sent_again() {
    let shop = Shop::new().await;
    shop.github.fail_once(POST_INLINE, Fault::AfterEffect(ResponseTemplate::new(502)));
    assert_ends(&shop.publish(&three()[..1], "--post --json").ok().json(), "findings", 1, 1);
    assert_eq!(shop.github.state().threads.len(), 1);
}

#[tokio::test]
async fn a_missing_patch_and_a_cut_listing_are_reported_and_the_rest_works() {
    let shop = Shop::new().await;
    for (count, warning) in [(301, ""), (3_001, "only 3000 of the 3001")] {
        let file = |number: usize| json!({ "filename": format!("f{number}"), "patch": "@@ -0,0 +1 @@\n+a" });
        let big = json!({ "filename": format!("big{count}"), "changes": 6736 });
        shop.github.state().change.files =
            Some([big].into_iter().chain((2..=count).map(file)).collect());
        let on = |path: String| with(finding(1, "P2", "Wrong."), "path", path);
        let ran =
            shop.publish(&[on(format!("big{count}")), on(format!("f{count}"))], "--post").ok();
        ran.says(&[warning]).prints(&["has no patch", "Posted 2 of 2"]);
    }
    assert_eq!(each(&shop.inline(), "/path"), json!(["f301"]));
    assert_holds(&shop.general()[1], &["big3001", "f3001"]);
}

#[tokio::test]
async fn local_paths_and_mentions_stay_out_and_an_oversized_body_is_cut() {
    let shop = Shop::new().await;
    let checkout = shop.path("").display().to_string();
    let findings = [
        with(
            finding(3, "P1", &format!("See {checkout}guide.md and /home/ana/notes/x.txt, @ben.")),
            "path",
            format!("{checkout}{CART}"),
        ),
        with(finding(1, "P2", "It lies elsewhere."), "path", "../../secret/a.py"),
        finding(43, "P2", &"@é ".repeat(40_000)),
        finding(20, "P3", &"word ".repeat(40_000)),
    ];
    let ran = shop.publish(&findings, "--post --json").ok();
    ran.says(&[
        "../../secret/a.py is outside the repository",
        "src/cart.py:43 is too long",
        "src/cart.py:20 is too long",
    ]);
    assert_ends(&ran.json(), "findings", 4, 4);
    assert_holds(shop.inline()[0]["body"].as_str().unwrap(), &["See guide.md and …/x.txt"]);
    assert_eq!(shop.general().len(), 1);
    assert_holds(&shop.general()[0], &["It lies elsewhere.", "(cut short)"]);
    assert_lacks(
        &format!("{}{:?}", shop.inline(), shop.general()),
        &[&checkout, "/home/ana", "secret/", "@ben"],
    );
}

#[tokio::test]
async fn more_findings_than_one_comment_holds_all_arrive() {
    let shop = Shop::new().await;
    let findings = Vec::from_iter(
        (100..400).map(|line| finding(line, "P3", &format!("Remark {line}. {}", "x".repeat(300)))),
    );
    assert_ends(
        &shop.publish(&findings, "--post --json").ok().says(&["take several"]).json(),
        "findings",
        300,
        300,
    );
    assert_eq!(shop.general().concat().matches("Remark").count(), 300);
}

#[tokio::test]
async fn a_file_that_cannot_be_published_is_refused_by_name() {
    let shop = Shop::new().await;
    let (head, other) = (shop.head(), shop.git("rev-parse main"));
    for (content, message) in [
        (String::new(), "findings.json is empty"),
        (json!({ "head": head }).to_string(), "missing field `findings`"),
        (json!({ "findings": [] }).to_string(), "has no `head`"),
        (
            json!({ "head": head, "findings": [finding(3, "P7", "a")] }).to_string(),
            "unknown variant `P7`",
        ),
        (
            json!({ "head": head, "findings": [finding(3, "P1", " ")] }).to_string(),
            "src/cart.py:3 has no text",
        ),
        (json!({ "version": "2.1.0", "runs": [] }).to_string(), "has no run"),
    ] {
        shop.write("../findings.json", content);
        shop.publish_file("--post").fails(2, &[message]);
    }
    let file = json!({ "head": other, "findings": three() }).to_string();
    shop.write(
        "../findings.json",
        Vec::from_iter(format!("\u{feff}{file}\r\n").encode_utf16().flat_map(u16::to_le_bytes)),
    );
    assert_ends(
        &shop.publish_file("--post --json").exits(1).says(&[&head, &other]).json(),
        "blocked",
        3,
        0,
    );
    assert!(shop.github.requests().iter().all(|request| !request.is_write()));
}

#[tokio::test]
async fn a_linters_sarif_is_about_the_commit_that_is_checked_out() {
    let shop = Shop::new().await;
    let result = |uri: String, line: u32| {
        let place = json!({ "artifactLocation": { "uri": uri }, "region": { "startLine": line } });
        json!({ "ruleIndex": 0, "message": { "id": "a", "arguments": ["it"] }, "locations": [{ "physicalLocation": place }] })
    };
    let rule = json!({ "id": "F841", "defaultConfiguration": { "level": "error" }, "messageStrings": { "a": { "text": "Nothing reads {0}." } } });
    let results = [
        result(format!("file://{}", shop.path(CART).display()), 41),
        result("src/%63art.py".to_owned(), 42),
        with(result(CART.to_owned(), 44), "suppressions", json!([{ "kind": "inSource" }])),
        json!({ "level": "note", "message": { "text": "No licence." } }),
    ];
    let run =
        json!({ "tool": { "driver": { "name": "lint", "rules": [rule] } }, "results": results });
    shop.write("../findings.json", json!({ "version": "2.1.0", "runs": [run] }).to_string());

    shop.git("switch --quiet main");
    shop.publish_file("--post").exits(1).says(&["name no commit", "--head"]);
    assert_ends(
        &shop.publish_file("--post --json --head edit").ok().says(&["1 of its results"]).json(),
        "findings",
        3,
        3,
    );
    assert_eq!(each(&shop.inline(), "/line"), json!([41, 42]));
    assert_holds(
        shop.inline()[0]["body"].as_str().unwrap(),
        &["**P1**: Nothing reads it. (`F841`)", "`lint`"],
    );
    shop.git("switch --quiet edit");
    assert_ends(&shop.publish_file("--post --json").ok().json(), "duplicate_comment", 3, 0);
}
