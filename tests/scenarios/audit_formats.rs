//! An audit's reports.

use calamine::{Reader, Xlsx};
use serde_json::json;

use crate::merging::Way;
use crate::world::World;

const NASTY: &str = "=1+1 <script>alert(1)</script> | [x](y) \u{1b}[31m\u{202e}";

/// One pull request is read. The other has a waiver, a block that was edited after its verdict, and an unread one.
async fn world() -> World {
    let world = World::released(&[]).await;
    world.github.state().change.title = Some(NASTY.into());
    world.github.comment("ana", &format!("block: guide.md#storage\nwaive: {NASTY}"));
    world.github.comment("ana", "block: guide.md#dose\nverdict: ok");
    world.edit("guide.md", "10 mg", "<b>90</b> mg");
    world.write("src/deep/er/run.sh", "</pre><script>start</script>\n");
    world.push();
    world.merge(Way::Squash);
    world.land(8, "docs/a.md", |head| world.github.state().approve_on(8, "ben", head));
    world
}

#[tokio::test]
async fn each_format_has_the_answer_and_keeps_other_peoples_text_as_text() {
    let world = world().await;
    let print = |flags: &str| world.audit(&format!("v1..main {flags}")).ok().stdout;
    let answer = "1 of the 2 pull requests in v1..main merged with edits that nobody had read";

    let terminal = print("");
    let shares =
        "Read before the merge: 50% (1 of 2) of pull requests, and 37% (3 of 8) of changed lines.";
    assert!(terminal.starts_with(&format!("Not covered: {answer}.\n{shares}\n")), "{terminal}");
    assert!(
        terminal.contains("Waived by ana (\"=1+1") && !terminal.contains(['\u{1b}', '\u{202e}'])
    );

    let markdown = print("--format md");
    assert!(
        markdown.contains(answer) && markdown.contains(r"&lt;/script&gt; \| \[x\](y)"),
        "{markdown}"
    );

    let html = print("--format html");
    for part in [
        answer,
        "<svg",
        "<code>src/deep</code>",
        "since it was last read",
        "<del>-Take 10 mg",
        "<ins>+&lt;/pre&gt;",
    ] {
        assert!(html.contains(part), "no {part} in {html}");
    }
    assert!(!html.contains("<script") && !html.contains("<b>90") && !html.contains('\u{202e}'));

    let csv = print("--format csv");
    assert!(csv.contains("#7,uncovered,2026-03-01,'=1+1") && csv.contains("#8,covered"), "{csv}");

    assert!(print("--out ../audit.xlsx").starts_with("Not covered"));
    let mut book: Xlsx<_> = calamine::open_workbook(world.path("../audit.xlsx")).unwrap();
    assert!(book.worksheet_range("Changes").unwrap()[(1, 3)].to_string().starts_with("=1+1"));
    assert!(book.worksheet_formula("Changes").unwrap().is_empty());
}

#[tokio::test]
async fn the_statement_is_about_the_last_commit() {
    let world = world().await;
    let statement = world.audit("v1..main --format in-toto").ok().json();
    assert_eq!(statement["_type"], "https://in-toto.io/Statement/v1");
    assert_eq!(
        statement["subject"],
        json!([{ "name": "acme/guide", "digest": { "gitCommit": world.git("rev-parse main") } }])
    );
    assert_eq!(
        (&statement["predicate"]["covered"], &statement["predicate"]["changes"][1]["readers"]),
        (&json!(false), &json!(["ben"]))
    );
}
