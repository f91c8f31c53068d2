//! `report`: the disposition of comments.

use std::io::Cursor;

use calamine::{Reader, Xlsx};
use serde_json::json;

use crate::support::{Folio, Programs, assert_fits, each};
use crate::world::{URL, World};

const FORMULA: &str = "=HYPERLINK(\"https://example.org\"), 水 | <b>\nA second line.";

/// Every kind of remark, said in another order than the document's.
async fn discussed() -> World {
    let world = World::new().await;
    let github = &world.github;
    let defect = github.comment("ana", "block: #storage\nkind: defect\nrole: sme\n\nHow cold?");
    github.comment("ben", &format!("block: guide.md#intro\n\n{FORMULA}"));
    github.comment("ben", "block: #gone\n\nLost?");
    let thread = github.state().thread(Some("ben"), "guide.md", Some(7), "Too much?");
    github.state().reply(thread, "author", "outcome: rejected\r\nThe label says 10.");
    for (login, tag) in
        [("author", "addressed\noutcome: modified\n\nNow says cold."), ("ana", "resolved")]
    {
        github.comment(login, &format!("resolve: review-pr7-c{defect}\ndecision: {tag}"));
    }
    github.comment("ana", "Good overall.");
    github.comment("ci[bot]", "Build passed.");
    github.comment("ben", "block: #dose\nverdict: fine");
    github.comment("ben", "block: #storage\nverdict: ok\nBut check the box.");
    github.comment("ben", "block: #storage\nverdict: changes");
    github.state().review("ana", "APPROVED", "Thanks.");
    world.edit("guide.md", "10 mg", "20 mg");
    world.push();
    world.github.state().viewer = Some("ana".into());
    world.sync().ok();
    world
}

#[tokio::test]
async fn every_remark_has_a_row_in_reading_order_with_what_became_of_it() {
    let world = discussed().await;
    let report = world.elsewhere(&format!("report {URL} --json")).ok().json();
    assert_fits("report", &report);
    let column = |part: &str, key: &str| each(&report[part], &format!("/{key}"));
    assert_eq!(
        column("comments", "block"),
        json!(["guide.md#intro", "guide.md#dose", "guide.md#storage", "#gone"])
    );
    assert_eq!(
        column("comments", "status"),
        json!(["open", "unresolved", "resolved", "open; there is no such block"])
    );
    assert_eq!(column("comments", "outcome"), json!(["", "rejected", "modified", ""]));
    assert_eq!(
        column("comments", "answer"),
        json!(["", "author: The label says 10.", "author: Now says cold.", ""])
    );
    assert_eq!(column("comments", "decidedBy"), json!(["", "author", "ana", ""]));
    assert_eq!(
        column("generalRemarks", "text"),
        json!(["Good overall.", "block: #dose\nverdict: fine", "But check the box.", "Thanks."])
    );
    assert_eq!(
        column("signOffs", "status"),
        json!(["on an earlier version", "superseded", "current", "current"])
    );
    assert_eq!(column("signOffs", "version")[0], world.git("rev-parse HEAD~"));
}

#[tokio::test]
async fn in_each_format_text_stays_text_and_whole() {
    let world = discussed().await;
    world.github.comment("ana", &"💧".repeat(40_000));
    let write = |name: &str| {
        world.elsewhere(&format!("report {URL} --out {name}")).ok();
        std::fs::read(world.path(&format!("../elsewhere/{name}"))).unwrap()
    };

    let markdown = world.elsewhere(&format!("report {URL}")).ok().stdout;
    assert!(markdown.contains("水 \\| &lt;b&gt;<br>A second line. | open |"), "{markdown}");
    assert_eq!(write("r.md"), markdown.as_bytes());

    let csv = write("r.csv");
    assert!(
        csv.starts_with(
            "\u{feff}ID,Block,Reviewer,Role,Kind,Text,Status,Outcome,Answer,".as_bytes()
        )
    );
    let texts: Vec<String> =
        csv::Reader::from_reader(&*csv).records().map(|row| row.unwrap()[5].to_owned()).collect();
    assert_eq!(texts[0], format!("'{FORMULA}"));
    assert_eq!(texts.concat().matches('💧').count(), 40_000);

    let mut book = Xlsx::new(Cursor::new(write("r.xlsx"))).unwrap();
    assert!(book.worksheet_formula("Comments").unwrap().is_empty());
    let texts: Vec<String> =
        book.worksheet_range("Comments").unwrap().rows().map(|row| row[5].to_string()).collect();
    assert_eq!((&*texts[1], texts.concat().matches('💧').count()), (FORMULA, 40_000));
    assert_eq!(book.worksheet_range("Sign-offs").unwrap().height(), 5);
    world.elsewhere(&format!("report {URL} --out r.docx")).fails(2, &["`.docx` is no format"]);
    world.elsewhere(&format!("report {URL} --format xlsx")).fails(2, &["pass `--out FILE.xlsx`"]);
}

#[test]
fn a_folio_is_read_in_the_order_of_its_manifests() {
    let folio = Folio::new();
    folio.write("folio/folio.ts", "export default paper({ chapters: [chapterRef({ dir: 'zero' }), chapterRef({ dir: 'ch' })] });");
    folio.write("folio/zero/z.ts", "export default prose({ label: 'prose:first' });");
    folio.list(&["storage", "intro", "dose"]);
    folio.commit("order");
    folio.say(&[
        "block: prose:dose",
        "block: prose:intro",
        "block: prose:first",
        "block: prose:storage",
    ]);
    let report = folio
        .revpin("report --folio folio --base main --comments out/comments.json --json")
        .ok()
        .json();
    assert_eq!(
        each(&report["comments"], "/block"),
        json!(["prose:first", "prose:storage", "prose:intro", "prose:dose"])
    );
}
