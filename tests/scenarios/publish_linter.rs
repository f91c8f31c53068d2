//! `publish --linter`: only what is about the change, in one review, and resolving what is mended.

use review_testkit::Fault;
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::judging::with;
use crate::shop::{CART, Shop, assert_ends, assert_holds, result, run_of};
use crate::support::each;

const POST_REVIEW: &str = "POST /api/v3/repos/acme/guide/pulls/7/reviews";
const MAGIC: &str = "Name this number.";

fn lint(shop: &Shop, results: &[Value]) -> Value {
    shop.publish_runs(&[run_of("ruff", results)], "--linter --post --json").ok().json()
}

fn resolved(shop: &Shop) -> Vec<bool> {
    shop.github.state().threads.iter().map(|thread| !thread[0]["resolved_by"].is_null()).collect()
}

/// Pushes a new file, and gives a result for each of its lines.
fn new_file(shop: &Shop, lines: u32) -> Vec<Value> {
    shop.write("new.py", String::from_iter((1..=lines).map(|line| format!("x = {line}\n"))));
    shop.push();
    (1..=lines).map(|line| result("new.py", line, MAGIC)).collect()
}

#[tokio::test]
async fn only_what_is_about_the_change_is_posted_in_one_review_and_the_rest_is_counted() {
    let places = [(CART, 3), (CART, 43), (CART, 4), (CART, 20), ("guide.md", 1), ("", 0)];
    let runs = [run_of("ruff", &places.map(|(path, line)| result(path, line, MAGIC)))];
    for (flag, inside, inline) in [("--linter", 2, 2), ("--linter=file", 4, 3)] {
        let shop = Shop::new().await;
        let publish = |more: &str| shop.publish_runs(&runs, &format!("{flag} {more}")).ok();
        let left_out = format!("Left out: {} findings outside the change", 6 - inside);
        assert_eq!(shop.writes_of(|| _ = publish("").prints(&[&left_out, "`--post`"])), [""; 0]);

        let published = publish("--post --json").json();
        assert_ends(&published, "findings", inside, inside);
        assert_eq!(published["linter"]["outsideChange"], 6 - inside);
        assert_eq!(published["findings"][0]["url"], shop.inline()[0]["html_url"]);
        assert_eq!(shop.writes_of(|| publish("--post")), [""; 0]);
        let state = shop.github.state();
        assert_eq!(
            (state.reviews.len(), state.threads.len(), state.comments.len()),
            (1, inline, 0)
        );
        assert_eq!(state.reviews[0]["body"].to_string().contains("cart.py:20"), inline < inside);
    }
}

#[tokio::test]
async fn nothing_is_posted_without_a_new_finding_and_fail_on_counts_what_stands() {
    let shop = Shop::new().await;
    shop.github.state().thread(Some("ana"), CART, Some(3), MAGIC);
    let error = |line| with(result(CART, line, MAGIC), "level", "error");
    for (results, flags, code) in [
        (vec![], "--fail-on P3", 0),
        (vec![error(20)], "--fail-on P1", 0),
        (vec![error(3)], "", 0),
        (vec![error(3)], "--fail-on P0", 0),
        (vec![error(3)], "--fail-on P1", 1),
        (vec![error(3)], "--fail-on p2", 1),
    ] {
        let run =
            shop.publish_runs(&[run_of("ruff", &results)], &format!("--linter --post {flags}"));
        assert_eq!(shop.writes_of(|| run.exits(code)), [""; 0]);
    }
    shop.publish_runs(&[run_of("ruff", &[error(20)])], "--fail-on P1")
        .exits(1)
        .prints(&["Failed: 1 finding"]);
    shop.publish_file("--fail-on high").exits(2).says(&["give P0, P1, P2 or P3"]);
}

#[tokio::test]
async fn a_file_without_a_patch_is_judged_by_gits_diff() {
    let shop = Shop::new().await;
    shop.github.state().change.files = Some(vec![json!({ "filename": CART })]);
    let published = lint(&shop, &[result(CART, 3, MAGIC), result(CART, 4, MAGIC)]);
    assert_eq!(each(&published["findings"], "/line"), json!([3]));
}

#[tokio::test]
async fn many_findings_go_in_batches_and_no_failure_loses_or_repeats_one() {
    let shop = Shop::new().await;
    let results = new_file(&shop, 65);
    shop.github.fail_once(POST_REVIEW, Fault::AfterEffect(ResponseTemplate::new(502)));
    assert_ends(&lint(&shop, &results), "findings", 65, 65);
    assert_eq!((resolved(&shop).len(), shop.github.state().reviews.len()), (65, 3));

    let shop = Shop::new().await;
    let results = new_file(&shop, 4);
    shop.github.state().change.refused_lines = vec![2];
    let fates = each(&lint(&shop, &results)["findings"], "/fate");
    assert_eq!(fates, json!(["inline", "general", "inline", "inline"]));
    assert_eq!(shop.writes_of(|| lint(&shop, &results)), [""; 0]);
}

#[tokio::test]
async fn a_fix_is_a_suggestion_only_if_github_would_apply_all_of_it_and_only_with_the_flag() {
    let shop = Shop::new().await;
    let change = |path: &str, line: u32, text: &str| {
        let replacement =
            json!({ "deletedRegion": { "startLine": line }, "insertedContent": { "text": text } });
        json!({ "artifactLocation": { "uri": path }, "replacements": [replacement] })
    };
    let fixes = [
        ("Quote.", vec![change(CART, 3, "# ``` @ana")]),
        ("Above.", vec![change(CART, 2, "pass")]),
        ("Far.", vec![change(CART, 3, "pass"), change(CART, 43, "pass")]),
        ("Elsewhere.", vec![change(CART, 3, "pass"), change("guide.md", 1, "")]),
        ("Hidden.", vec![change(CART, 3, "<!-- revpin:summary -->")]),
    ];
    let results = fixes.map(|(text, changes)| {
        with(result(CART, 3, text), "fixes", json!([{ "artifactChanges": changes }]))
    });
    assert_eq!(lint(&shop, &results)["linter"]["fixesLeftOut"], 3);
    let inline = shop.inline();
    assert_holds(inline[0]["body"].as_str().unwrap(), &["````suggestion\n# ``` @ana\n````"]);
    assert_holds(
        inline[1]["body"].as_str().unwrap(),
        &["```suggestion\npass\n    count = len(prices)\n```"],
    );
    assert_eq!(each(&inline, "/start_line"), json!([null, 2, null, null, null]));
    assert_eq!(inline.to_string().matches("suggestion").count(), 2);
    assert_eq!(shop.writes_of(|| lint(&shop, &results)), [""; 0]);

    shop.github.state().threads.clear();
    shop.publish_file("--post").ok();
    assert!(!shop.inline().to_string().contains("suggestion"));
}

#[tokio::test]
async fn each_thread_follows_its_own_line_until_that_is_mended_and_a_relapse_is_new() {
    let shop = Shop::new().await;
    lint(&shop, &new_file(&shop, 3));
    let after = |text: &str, lines: &[u32]| {
        shop.write("new.py", text);
        shop.push();
        lint(&shop, &Vec::from_iter(lines.iter().map(|&line| result("new.py", line, MAGIC))));
        resolved(&shop)
    };
    assert_eq!(after("x = 2\nx = 3\n", &[1, 2]), [true, false, false]);
    assert_eq!(after("import os\nx = 2\nx = 33\n", &[2, 3]), [true, false, false]);
    assert_eq!(after("x = 1\nx = 2\nx = N\n", &[1, 2]), [true, false, true, false]);

    // What a person has resolved is not said again.
    shop.github.state().threads[1][0]["resolved_by"] = "ana".into();
    assert_eq!(after("\nx = 1\nx = 2\n", &[2, 3]), [true, true, true, false]);
    assert_eq!(after("", &[]), [true; 4]);
    assert_eq!((shop.general().len(), shop.github.state().reviews.len()), (0, 2));
    assert_eq!(shop.writes_of(|| lint(&shop, &[])), [""; 0]);
}

#[tokio::test]
async fn no_doubtful_run_resolves_a_thread() {
    let shop = Shop::new().await;
    lint(&shop, &[result(CART, 3, MAGIC)]);
    let clean = || run_of("ruff", &[]);
    let notified = |level| json!([{ "executionSuccessful": true, "toolExecutionNotifications": [{ "level": level }] }]);
    let unread = with(result(CART, 20, "Not UTF-8."), "ruleId", "E902");
    for (runs, flags, code) in [
        (vec![clean()], "--post", 0),
        (vec![clean()], "--linter", 0),
        (vec![run_of("mypy", &[])], "--linter --post", 0),
        (vec![with(clean(), "automationDetails", json!({ "id": "web/" }))], "--linter --post", 0),
        (vec![with(clean(), "invocations", notified("warning"))], "--linter --post", 0),
        (vec![clean(), with(clean(), "invocations", notified("error"))], "--linter --post", 1),
        (vec![with(clean(), "results", Value::Null)], "--linter --post", 1),
        (
            vec![run_of("ruff", &[result(CART, 20, "SyntaxError: Expected a name")])],
            "--linter --post",
            0,
        ),
        (vec![run_of("ruff", &[unread])], "--linter --post", 0),
        (vec![run_of("ruff", &[result("lib/cart.py", 3, MAGIC)])], "--linter --post", 0),
    ] {
        let ran = shop.publish_runs(&runs, flags).exits(code);
        assert_eq!(resolved(&shop), [false], "{ran}");
    }
    shop.github.state().has_graphql = false;
    assert_eq!(shop.writes_of(|| lint(&shop, &[result(CART, 3, MAGIC)])), [""; 0]);
    assert_holds(&lint(&shop, &[])["linter"]["keptOpen"].to_string(), &["does not say"]);
}

#[tokio::test]
async fn only_our_own_threads_are_resolved_and_a_refusal_is_told() {
    let shop = Shop::new().await;
    lint(&shop, &new_file(&shop, 3));
    let copied = shop.inline()[0]["body"].as_str().unwrap().to_owned();
    {
        let mut state = shop.github.state();
        state.reply(0, "author", "Done.");
        state.reply(1, "ana", "Do not just silence this.");
        let id = state.thread_id(2);
        state.unresolvable.push(id);
        for login in ["ana", "mallory"] {
            state.thread(Some(login), "new.py", Some(1), &copied);
        }
    }
    shop.publish_runs(&[run_of("ruff", &[])], "--linter --post")
        .exits(1)
        .says(&["`contents: write`"])
        .prints(&["Resolved, since", "ana has replied", "ana posted it"]);
    assert_eq!(resolved(&shop), [true, false, false, false, false]);
}

#[tokio::test]
async fn like_findings_on_one_line_are_all_posted_and_no_other_tool_approves_over_them() {
    let shop = Shop::new().await;
    let undefined =
        ["user", "users"].map(|name| result(CART, 3, &format!("'{name}' is not defined.")));
    assert_ends(&lint(&shop, &undefined), "findings", 2, 2);
    new_file(&shop, 1);
    shop.publish_runs(&[run_of("mypy", &[])], "--linter --post --approve").run();
    assert!(shop.github.state().reviews.iter().all(|review| review["state"] != "APPROVED"));
}
