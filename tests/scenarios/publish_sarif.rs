//! `publish`: whatever SARIF gives by reference, by default or in another form is read alike.

use serde_json::{Value, json};

use crate::judging::with;
use crate::shop::{CART, Shop, assert_holds, result, run_of};
use crate::support::{each, project_root};

/// `base`, with the keys of `more`.
fn merged(base: Value, more: &Value) -> Value {
    more.as_object().unwrap().iter().fold(base, |all, (key, value)| with(all, key, value.clone()))
}

/// The findings of a run that has these keys, and a result for each of `results`, in their order.
fn read(shop: &Shop, run: &Value, results: &[Value]) -> Value {
    let results = Vec::from_iter(results.iter().map(|it| merged(result(CART, 3, "No."), it)));
    let runs = [merged(run_of("lint", &results), run)];
    shop.publish_runs(&runs, "--json").ok().json()["findings"].clone()
}

#[tokio::test]
async fn a_level_comes_from_wherever_the_rule_is() {
    let shop = Shop::new().await;
    let rule = |id: &str, level: &str| json!({ "id": id, "guid": format!("{id}-{level}"), "defaultConfiguration": { "level": level } });
    let quieter = json!({ "descriptor": { "index": 1 }, "configuration": { "level": "note" } });
    let run = json!({
        "tool": {
            "driver": { "name": "lint", "rules": [rule("A", "warning"), rule("B", "error"), rule("A", "error")] },
            "extensions": [{ "name": "empty" }, { "name": "pack", "guid": "ab", "rules": [rule("A", "error"), rule("C", "note")] }],
        },
        "invocations": [{ "executionSuccessful": true, "ruleConfigurationOverrides": [quieter] }],
    });
    for (severity, results) in [
        (
            "P1",
            vec![
                json!({ "rule": { "index": 0, "toolComponent": { "index": 1 } } }),
                json!({ "ruleId": "A", "rule": { "toolComponent": { "guid": "AB" } } }),
                json!({ "rule": { "id": "A/narrow", "toolComponent": { "name": "pack" } } }),
                json!({ "rule": { "guid": "A-error" } }),
                json!({ "ruleId": "A", "ruleIndex": 2 }),
                json!({ "ruleId": "B", "level": "error" }),
            ],
        ),
        (
            "P2",
            vec![json!({}), json!({ "ruleId": "A", "ruleIndex": -1 }), json!({ "ruleIndex": 9 })],
        ),
        (
            "P3",
            vec![
                json!({ "ruleIndex": 1, "rule": { "toolComponent": { "index": 1 } } }),
                json!({ "ruleId": "C" }),
                json!({ "ruleId": "B" }),
                json!({ "ruleId": "B", "provenance": { "invocationIndex": 0 } }),
                json!({ "ruleIndex": 2, "kind": "review" }),
            ],
        ),
    ] {
        assert_eq!(
            each(&read(&shop, &run, &results), "/severity"),
            json!(vec![severity; results.len()])
        );
    }
}

#[tokio::test]
async fn a_message_reads_the_same_in_every_form() {
    let shop = Shop::new().await;
    let template = json!({ "m": { "text": "Use {1}, not {{{0}}}." } });
    let run = json!({ "tool": {
        "driver": { "name": "lint", "globalMessageStrings": template },
        "extensions": [{ "rules": [{ "id": "A", "messageStrings": template }] }],
    } });
    let (arguments, rule) =
        (json!(["{1}", "x"]), json!({ "index": 0, "toolComponent": { "index": 0 } }));
    let results = [
        json!({ "ruleId": "A", "message": { "text": "Use x, not {{1}}." } }),
        json!({ "ruleId": "A", "message": { "text": template["m"]["text"], "arguments": arguments } }),
        json!({ "rule": rule, "message": { "id": "m", "arguments": arguments } }),
        json!({ "rule": { "id": "A", "toolComponent": { "name": "lint" } }, "message": { "id": "m", "arguments": arguments } }),
        json!({ "ruleId": "A", "message": { "text": "Use [x](1), not {{1}}." }, "relatedLocations": [{ "id": 1 }] }),
    ];
    assert_eq!(
        each(&read(&shop, &run, &results), "/body"),
        json!(vec!["Use x, not {{1}}. (`A`)"; 5])
    );
}

#[tokio::test]
async fn a_place_is_the_same_in_every_form() {
    let shop = Shop::new().await;
    let offset = shop.read(CART).find("count").unwrap();
    let run = json!({
        "artifacts": [{ "location": { "uri": "cart.py", "uriBaseId": "SRC" } }],
        "originalUriBaseIds": { "SRC": { "uri": "src/" } },
    });
    let (file, line) = (json!({ "uri": CART }), json!({ "startLine": 3 }));
    let places = [
        (&json!({ "index": 0 }), &line),
        (&json!({ "index": 0, "uri": "cart.py" }), &line),
        (&json!({ "index": -1, "uri": "./src/c%61rt.py" }), &line),
        (&json!({ "uri": format!("file://localhost{}", shop.path(CART).display()) }), &line),
        (&file, &json!({ "startLine": 3, "endLine": 4, "endColumn": 1 })),
        (&file, &json!({ "charOffset": offset, "charLength": 5 })),
        (&file, &json!({ "byteOffset": offset })),
    ]
    .map(|(file, region)| json!({ "locations": [{ "logicalLocations": [] }, { "physicalLocation": { "artifactLocation": file, "region": region } }] }));
    let findings = read(&shop, &run, &places);
    assert_eq!(
        [each(&findings, "/path"), each(&findings, "/line")],
        [json!(vec![CART; 7]), json!(vec![3; 7])]
    );
    let target = json!({ "locations": [], "analysisTarget": { "index": 0 } });
    assert_eq!(read(&shop, &run, &[target])[0]["path"], CART);
}

#[tokio::test]
async fn only_what_is_settled_is_no_finding() {
    let shop = Shop::new().await;
    let suppressed = |statuses: &[Option<&str>]| json!({ "suppressions": Vec::from_iter(statuses.iter().map(|it| json!({ "status": it }))) });
    let settled = [
        suppressed(&[None]),
        suppressed(&[Some("accepted")]),
        json!({ "kind": "pass" }),
        json!({ "baselineState": "absent" }),
    ];
    assert_eq!(read(&shop, &json!({}), &settled), json!([]));
    let open = [
        suppressed(&[]),
        suppressed(&[None, Some("rejected")]),
        suppressed(&[Some("underReview")]),
        json!({ "baselineState": "unchanged" }),
    ];
    assert_eq!(each(&read(&shop, &json!({}), &open), "/line"), json!(vec![3; 4]));
}

#[tokio::test]
async fn every_sign_of_an_incomplete_analysis_withholds_the_approval_and_a_note_does_not() {
    let shop = Shop::new().await;
    let invoked = |more: Value| json!({ "invocations": [merged(json!({ "executionSuccessful": true }), &more)] });
    let notified =
        |level: &str| json!([{ "level": level, "message": { "text": "Cannot decode." } }]);
    let by_reference = json!([{ "descriptor": { "id": "skipped" } }]);
    let kinds = json!([{ "id": "skipped", "defaultConfiguration": { "level": "error" } }]);
    let louder =
        json!([{ "descriptor": { "id": "skipped" }, "configuration": { "level": "error" } }]);
    for (run, code, why) in [
        (invoked(json!({ "toolExecutionNotifications": notified("error") })), 1, "Cannot decode."),
        (
            invoked(json!({ "toolConfigurationNotifications": notified("error") })),
            1,
            "Cannot decode.",
        ),
        (
            invoked(json!({ "toolExecutionNotifications": notified("warning") })),
            0,
            "Cannot decode.",
        ),
        (
            with(
                invoked(json!({ "toolExecutionNotifications": by_reference })),
                "tool",
                json!({ "driver": { "notifications": kinds } }),
            ),
            1,
            "skipped",
        ),
        (
            invoked(
                json!({ "toolExecutionNotifications": by_reference, "notificationConfigurationOverrides": louder }),
            ),
            1,
            "skipped",
        ),
        (invoked(json!({ "executionSuccessful": false })), 1, "a run that failed"),
        (invoked(json!({ "exitSignalName": "SIGKILL" })), 1, "a signal"),
        (invoked(json!({ "processStartFailureMessage": "No such file." })), 1, "failure to start"),
        (
            json!({ "conversion": { "invocation": { "executionSuccessful": false } } }),
            1,
            "a run that failed",
        ),
        (json!({ "externalPropertyFileReferences": { "results": [{}] } }), 1, "in another file"),
        (json!({ "results": null }), 1, "no list of results"),
    ] {
        let runs = [merged(run_of("lint", &[]), &run), run_of("other", &[])];
        shop.publish_runs(&runs, "--post --approve").exits(code).says(&[why]);
        assert_eq!(shop.github.state().reviews.len(), 0, "{run}");
    }
    for (rule, code) in [("", 1), ("E0308", 1), ("clippy::ptr_arg", 0)] {
        let error = merged(result(CART, 20, "No."), &json!({ "ruleId": rule, "level": "error" }));
        shop.publish_runs(&[run_of("clippy", &[error])], "--linter --post --approve").exits(code);
        assert_eq!(shop.github.state().reviews.len(), 0, "{rule}");
    }
    let noted = invoked(json!({ "toolExecutionNotifications": notified("note"), "exitCode": 1 }));
    shop.publish_runs(&[merged(run_of("lint", &[]), &noted)], "--linter --post --approve").ok();
    assert_eq!(shop.github.state().reviews[0]["state"], "APPROVED");
}

#[tokio::test]
async fn what_real_linters_print_is_placed_and_their_fixes_are_right() {
    let shop = Shop::new().await;
    let fixture =
        |name: &str| std::fs::read(project_root().join("fixtures/sarif").join(name)).unwrap();
    shop.write(CART, fixture("cart.py"));
    shop.write("src/till.js", fixture("till.js"));
    shop.write("src/lib.rs", fixture("lib.rs.txt"));
    shop.push();
    for (tool, lines, posted) in [
        (
            "ruff",
            json!([1, 2, 2, 6, 6, 6, 6, 7]),
            &[
                "The fix deletes this.\n\n```suggestion\n```",
                "n\nimport sys\nimport json\n```",
                "n\n    note = \"é😀\"; unused = \"total\"\n```",
            ][..],
        ),
        (
            "clippy",
            json!([2, 3, 1, 2]),
            &["**P2**: unused variable: `unused` (`unused_variables`)"],
        ),
        (
            "semgrep",
            json!([8]),
            &["**P1**: Do not eval {0}", "```suggestion\n        return int(\"0\")\n```"],
        ),
        (
            "eslint",
            json!([1, 1, 2, 2]),
            &["**P2**: Missing semicolon. (`semi`)", "`ESLint` did not finish"],
        ),
    ] {
        shop.write("../findings.json", fixture(&format!("{tool}.sarif")));
        let published = shop.publish_file("--linter --post --json").ok().json();
        assert_eq!(each(&published["findings"], "/postedLine"), lines, "{published:#}");
        assert_eq!(shop.writes_of(|| shop.publish_file("--linter --post").run()), [""; 0]);
        let state = shop.github.state();
        let all = state.threads.iter().flatten().chain(&state.reviews);
        assert_holds(&String::from_iter(all.filter_map(|it| it["body"].as_str())), posted);
    }
}
