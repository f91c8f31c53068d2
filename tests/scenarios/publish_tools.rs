//! `publish`: findings as other tools write them, elsewhere and in their own way.

use serde_json::{Value, json};

use crate::judging::with;
use crate::shop::{BY_ZERO, CART, Shop, assert_holds, finding};
use crate::support::each;

/// Writes the SARIF of a `run` that has one result, on line 3 of `location`.
fn lint(shop: &Shop, run: Value, location: Value, message: Value) {
    let place = json!({ "artifactLocation": location, "region": { "startLine": 3 } });
    let result = json!({ "message": message, "locations": [{ "physicalLocation": place }] });
    write(shop, "lint", with(run, "results", json!([result])));
}

fn write(shop: &Shop, tool: &str, run: Value) {
    let run = with(run, "tool", json!({ "driver": { "name": tool } }));
    shop.write("../findings.json", json!({ "version": "2.1.0", "runs": [run] }).to_string());
}

#[tokio::test]
async fn a_path_is_found_from_wherever_the_tool_ran_and_a_guess_is_a_warning() {
    let shop = Shop::with_base(&[("cart.py", "x\n"), ("src/till.py", "x\n")]).await;
    let source = format!("file://{}/", shop.path("src").display());
    let bases = json!({ "originalUriBaseIds": {
        "HERE": { "uri": source },
        "SRCROOT": { "uri": "file:///ci/job/" },
        "SRC": { "uri": "src/", "uriBaseId": "SRCROOT" },
    } });
    let ran_in = json!({ "invocations": [{ "workingDirectory": { "uri": source } }] });
    for (run, directory, uri, base, path, warning) in [
        (&bases, ".", "cart.py", Some("HERE"), CART, ""),
        (&bases, ".", "cart.py", Some("SRC"), CART, "under /ci/job"),
        (&bases, ".", "guide.md", Some("SRCROOT"), "guide.md", "under /ci/job"),
        (&ran_in, ".", "cart.py", None, CART, ""),
        (&bases, ".", "file:///app/src/cart.py", None, CART, "under /app"),
        (&bases, ".", "/home/ana/other/lib/guide.md", None, "…/guide.md", "is outside"),
        (&bases, ".", "cart.py", None, "cart.py", ""),
        (&bases, ".", "till.py", None, "src/till.py", "start in src"),
        (&bases, "src", "cart.py", None, CART, "start in src"),
        (&bases, "src", CART, None, CART, ""),
    ] {
        lint(
            &shop,
            run.clone(),
            json!({ "uri": uri, "uriBaseId": base }),
            json!({ "text": "No." }),
        );
        let ran = shop
            .here(&format!("-C {directory} publish 7 --repo acme/guide --json --from -"))
            .input(shop.read("../findings.json"))
            .ok();
        assert_eq!(ran.says(&[warning]).json()["findings"][0]["path"], path, "{uri} {base:?}");
        assert_eq!(
            ran.stderr.contains("taken to"),
            warning.contains("under") || warning.contains("start")
        );
    }
}

#[tokio::test]
async fn plain_text_is_escaped_after_its_paths_are_removed_and_markdown_is_kept() {
    let shop = Shop::new().await;
    let text = format!("__init__ in {} hides `__all__`", shop.path("_a_/b.py").display());
    for (message, posted) in [
        (json!({ "text": text }), r"\_\_init\_\_ in \_a\_/b.py hides `__all__`"),
        (json!({ "text": "Too slow", "markdown": "Too **slow**" }), "Too **slow**"),
    ] {
        lint(&shop, json!({}), json!({ "uri": CART }), message);
        shop.publish_file("--post").ok();
        let inline = shop.inline();
        assert_holds(
            inline.as_array().unwrap().last().unwrap()["body"].as_str().unwrap(),
            &[posted],
        );
    }
}

#[tokio::test]
async fn a_clean_tool_speaks_for_itself_alone() {
    let shop = Shop::new().await;
    for tool in ["ruff", "mypy", "ruff"] {
        write(&shop, tool, json!({ "results": [] }));
        shop.publish_file("--post").ok();
    }
    assert_eq!(shop.general().len(), 2);
    assert_holds(&shop.general().concat(), &["The run of `ruff` on", "The run of `mypy` on"]);
}

#[tokio::test]
async fn null_is_the_default_and_a_quoted_number_is_the_number() {
    let shop = Shop::new().await;
    let loose = json!({
        "path": CART, "line": "5", "startLine": "4", "otherLines": ["2"], "body": BY_ZERO,
        "side": null, "severity": null, "lane": null, "alsoBy": null,
    });
    let published = shop.publish(&[loose, finding(0, "P3", "Too long.")], "--json").ok().json();
    assert_eq!(each(&published["findings"], "/postedLine"), json!([5, null]));
    assert_eq!(each(&published["findings"], "/severity"), json!(["P2", "P3"]));
    for (key, value, message) in [
        ("line", json!("five"), "expected a line number"),
        ("line", json!(-1), "expected a line number"),
        ("side", json!(1), "expected a string"),
    ] {
        shop.publish(&[with(finding(3, "P1", BY_ZERO), key, value)], "").fails(2, &[message]);
    }
    shop.write(
        "../findings.json",
        json!({ "head": &shop.head()[..6], "findings": [] }).to_string(),
    );
    shop.publish_file("").fails(2, &["at least 7 digits"]);
}
