//! `page`: the files that it writes. What they show is tested in a browser, from `tests/browser/`.

use review_testkit::Run;
use serde_json::json;

use crate::support::{Folio, Programs, assert_fits, bin_directory, project_root};
use crate::world::{URL, World};

#[test]
fn the_text_of_a_folios_changes_is_as_written_and_its_html_is_safe() {
    let folio = Folio::new();
    folio.block("storage", "Keep it **cool**.<script>alert(1)</script>\r\n\r\n");
    folio.revpin("changes --folio folio --base main --text-out out/text.json").ok();
    let text = folio.json("out/text.json");
    assert_fits("changeset-text", &text);
    let head = json!({ "prose": folio.read("folio/ch/storage.md"), "html": "<p>Keep it <strong>cool</strong>.</p> " });
    assert_eq!(text["blocks"]["prose:storage"]["head"], head);
    assert_eq!(
        text["blocks"]["prose:dose"]["diff"]["rendered"],
        "<p>Take <del>5</del><ins>10</ins> mg.</p>"
    );
}

#[test]
fn the_data_root_is_found_from_the_page_however_it_is_given() {
    let folio = Folio::new();
    for root in ["../..", "out/site", "./out/site/"] {
        folio.revpin(&format!("page --out out/site/en/review --data-root {root}")).ok();
        assert!(
            folio.read("out/site/en/review/index.html").contains("\"root\":\"./../../\""),
            "{root}"
        );
    }
    assert_eq!(folio.files("out/site").len(), 1);
    folio
        .revpin("page --out out/one.html --data-root out/site")
        .fails(2, &["holds no changeset.json"]);
}

#[cfg(unix)]
#[test]
fn open_hands_the_one_file_to_the_browser() {
    let folio = Folio::new();
    folio.write("out/browser", "#!/bin/sh\ncp \"$1\" out/opening && mv out/opening out/opened\n");
    folio.make_executable("out/browser");
    let page = |more: &str| {
        folio
            .revpin(&format!("page --base main --comments out/comments.json --open {more}"))
            .env("BROWSER", "out/browser")
    };
    page("--out out/site").fails(2, &["`--open` needs one file"]);
    page("").ok();
    let has_opened = || {
        std::thread::sleep(std::time::Duration::from_millis(10));
        folio.path("out/opened").exists()
    };
    assert!(
        (0..3_000).any(|_| has_opened()) && folio.read("out/opened").starts_with("<!doctype html>")
    );
}

#[tokio::test]
async fn sync_writes_the_page_links_to_it_and_publishes_only_when_asked() {
    let world = World::new().await;
    let in_run = |id: &str| {
        let run = world
            .sync()
            .words("--site page/review.html")
            .env("GITHUB_RUN_ID", id)
            .env("REVPIN_PAGE_BRANCH", "");
        run.env("GITHUB_SERVER_URL", "https://github.com").env("GITHUB_REPOSITORY", "acme/guide")
    };
    in_run("1").ok();
    assert!(
        world.summaries()[0].contains("(https://github.com/acme/guide/actions/runs/1#artifacts)")
    );
    in_run("2").ok().says(&["nothing is new"]);
    assert_eq!(world.on_remote("branch --format=%(refname:short)"), "main\nrevpin/todos");

    world.approve("ana");
    let publish = || {
        world
            .sync()
            .words("--page-branch gh-pages --page-url https://example.org/guide/ --site site")
    };
    publish().ok().says(&["page published at gh-pages:review/pr-7/index.html"]);
    assert!(world.summaries()[0].contains("(https://example.org/guide/review/pr-7/)"));
    assert_eq!(world.json("../elsewhere/site/status.json")["covered"], true);
    publish().ok().says(&["nothing is new"]);
    world.sync().words("--page-branch main").exits(1).says(&["a branch of its own"]);
}

/// A review with something of every kind, some of it hostile.
async fn showcase() -> World {
    let figure = |colour: &str| {
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='90' height='40' onload='alert(1)'><rect width='90' height='40' fill='{colour}'/></svg>"
        )
    };
    let code = "fn dose() -> u32 {\n    5\n}\n";
    let world = World::with_base(&[
        ("figure.svg", &figure("navy")),
        ("lib.rs", code),
        ("old.md", "# Old\n\nIt goes.\n"),
    ])
    .await;
    world.github.state().review("ana", "APPROVED", "");
    world.edit("guide.md", "10 mg", "20 mg");
    world.edit("guide.md", "and dry.", "and dry.\n\n![The bottle](figure.svg) ![Remote](http://127.0.0.1:1/pixel.png)\n\n<!-- unseen -->");
    world.write("figure.svg", figure("teal"));
    world.edit("lib.rs", "5", "20");
    world.remove("old.md");
    world.write("<img src=x onerror=alert(1)>.md", "# <script>alert(1)</script> Hostile\n\n[x](javascript:alert(1)) <img src=x onerror=alert(1)> </script>\n\n|a|\n|-|\n|b|\n");
    world.push();
    let github = &world.github;
    let defect = github.comment(
        "ben",
        "block: guide.md#dose\nkind: defect\n\nToo much. </script><img src=x onerror=alert(1)>",
    );
    github.comment(
        "author",
        &format!(
            "resolve: review-pr7-c{defect}\ndecision: addressed\noutcome: rejected\n\nIt is right."
        ),
    );
    github.comment("ben", "block: guide.md#intro\nkind: suggestion\n\nSay who this is for.");
    github.comment("ben", "block: <b>gone</b>\n\nWhere is it?");
    github.comment("ben", "block: #dose\nverdict: fine");
    github.comment("eve", "block: #storage\nverdict: ok");
    let thread = github.state().thread(Some("ben"), "lib.rs", Some(2), "Why twenty?");
    github.state().reply(thread, "author", "See the label.");
    let impact = json!({ "files": [{ "path": "en/a.html", "role": "content", "hash": "1" }], "undetermined": [{ "input": "site.yml", "hash": "2" }] });
    world.write("../elsewhere/impact.json", impact.to_string());
    github.state().viewer = Some("ana".into());
    world
}

/// ana approved, ben requested changes, and then the author edited one block and took two changes out.
async fn second_round() -> World {
    let world = World::new().await;
    world.write("limits.md", "# Limits\n\nNever more than 40 mg.\n");
    world.edit("guide.md", "first treatment", "first dose");
    world.write("faq.md", "# FAQ\n\nAsk us.\n");
    world.push();
    world.approve("ana");
    world.github.state().review("ben", "CHANGES_REQUESTED", "Mend the intro; the rest is fine.");
    world.remove("limits.md");
    world.edit("guide.md", "cold", "cool");
    world.edit("guide.md", "first dose", "first use");
    world.edit("faq.md", "us", "anyone");
    world.push();
    world.github.comment("ana", "block: faq.md#faq\nwaive: an outage");
    world
}

#[tokio::test]
#[ignore = "needs Chromium and Node.js: run `cargo xtask browser`"]
async fn in_a_browser() {
    let (world, folio) = (showcase().await, Folio::new());
    let second = world.path("../elsewhere/second-round.html");
    second_round().await.elsewhere(&format!("page {URL} --out")).arg(second).ok();
    run_in_browser(&world, "page.test.mjs", |node| node.env("FOLIO", folio.path("")), || {});
}

/// Runs a `file` of browser tests on `world`, and calls `meanwhile` again and again until they end.
pub(crate) fn run_in_browser(
    world: &World,
    file: &str,
    adapt: impl FnOnce(Run) -> Run,
    meanwhile: impl Fn(),
) {
    let tests = project_root().join("tests/browser").join(file);
    let node = world.program("node").arg("--test-reporter=spec").arg(tests);
    let chromium = std::env::var_os("CHROMIUM").into_iter();
    let node = chromium.fold(node, |node, program| node.env("CHROMIUM", program));
    let node = node
        .env("BINS", bin_directory())
        .env("PULL", URL)
        .env("GITHUB_API_URL", world.github.api_url());
    let token = world.github.state().token.clone().unwrap_or_default();
    let node = adapt(node.env("GH_TOKEN", token).within(world.path("../elsewhere")));
    let running = std::thread::spawn(|| node.run());
    while !running.is_finished() {
        meanwhile();
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let ran = running.join().unwrap();
    assert!(ran.code == 0 && !ran.stdout.contains("pass 0"), "{ran}");
}
