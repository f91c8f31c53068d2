//! Files that the last release took whole, and that are split now. Their bare paths keep their meaning.
//!
//! The stores in `fixtures/formats/whole` are what that release's `sync` wrote for this pull request.

use serde_json::{Value, json};

use crate::support::{each, project_root};
use crate::world::{STATE, World, unread};

const FILES: [(&str, &str); 6] = [
    ("rules.rst", "Top 1.\n\nFares\n=====\n\nPay 1.\n\nDogs\n====\n\nLeash 1.\n"),
    (
        "Till.java",
        "import a.B1;\n\nclass Till {\n  int open() { return 1; }\n\n  int shut() { return 1; }\n}\n",
    ),
    ("tariff.ts", "import 'a1';\n\nfunction fare() { return 1; }\n\nconst = ;\n"),
    (
        "fare.test.ts",
        "import 'a1';\n\ntest('adds', () => { add(1); });\n\ntest('rounds', () => { round(1); });\n",
    ),
    ("gone.adoc", "== Trams\n\nNone run.\n"),
    ("wrapped.tex", "\\section{Boats}\nMind the\ngap.\n"),
];
const TAG: &str = "block: guide.md#* rules.rst Till.java tariff.ts fare.test.ts gone.adoc wrapped.tex\nverdict: ok";
const DEFECT: &str = "block: rules.rst\nkind: defect\n\nToo strict.";

/// Its pull request turns every 1 into a 2, removes one file and wraps another anew.
async fn world() -> World {
    let world = World::with_base(&FILES).await;
    FILES.iter().for_each(|(path, text)| {
        world.write(path, text.replace('1', "2").replace("the\ngap", "the gap"))
    });
    world.remove("gone.adoc");
    world.push();
    world
}

/// Says what the store `name` is the record of.
fn say(world: &World, name: &str) {
    match name {
        "approval" => world.approve("ana"),
        "verdict" => _ = world.github.comment("ana", TAG),
        _ => _ = world.github.comment("ana", DEFECT),
    }
}

/// With `has_commit`, its commit is the head. Otherwise it is one that cannot be had.
fn put_on_record(world: &World, name: &str, has_commit: bool) {
    say(world, name);
    let directory = project_root().join("fixtures/formats/whole").join(name);
    let (head, files) = (world.git("rev-parse HEAD"), world.files(directory.to_str().unwrap()));
    let journal: Value = serde_json::from_slice(
        files.iter().find(|(path, _)| path.ends_with("journal-pr7.json")).unwrap().1,
    )
    .unwrap();
    let then = journal["heads"][0]["commit"].as_str().unwrap();
    let commit = if has_commit { head } else { "ab".repeat(20) };
    world.git(&format!("switch --quiet --orphan {STATE}"));
    for (path, bytes) in &files {
        let text = String::from_utf8_lossy(bytes).replace(then, &commit);
        world.write(path.to_str().unwrap(), text);
    }
    world.commit("record");
    world.git(&format!("push --quiet ../remote.git {STATE}"));
    world.git("switch --quiet edit");
}

#[tokio::test]
async fn a_stored_verdict_or_approval_stands_while_the_file_is_the_same() {
    for name in ["approval", "verdict"] {
        let world = world().await;
        put_on_record(&world, name, true);
        let before = world.stored(STATE);
        assert!(world.expect(true, &[])["blocks"].as_array().unwrap().len() > 10);
        world.sync().ok();
        let records = |listing: &str| {
            Vec::from_iter(listing.lines().filter(|it| !it.contains("journal")).map(str::to_owned))
        };
        assert_eq!(records(&world.stored(STATE)), records(&before));

        world.edit("rules.rst", "Pay 2", "Pay 3");
        world.edit("Till.java", "shut() { return 2", "shut() { return 1");
        world.edit("fare.test.ts", "add(2)", "add(3)");
        world.push();
        world.expect(
            false,
            &["fare.test.ts#adds stale", "rules.rst#fares stale", "Till.java#Till.shut() stale"],
        );
    }
}

#[tokio::test]
async fn without_its_commit_it_stands_for_the_same_files_and_for_no_part_of_another() {
    for name in ["approval", "verdict"] {
        let world = world().await;
        put_on_record(&world, name, false);
        world.edit("rules.rst", "Pay 2", "Pay 3");
        world.push();
        let mut left = unread(&world.status());
        left.retain(|it| !it.starts_with("wrapped.tex"));
        assert_eq!(
            left,
            ["rules.rst#:rest stale", "rules.rst#fares stale", "rules.rst#dogs stale"]
        );
    }
}

#[tokio::test]
async fn a_comment_on_the_bare_path_is_no_orphan() {
    for is_stored in [true, false] {
        let world = world().await;
        if is_stored {
            put_on_record(&world, "comment", true)
        } else {
            say(&world, "comment")
        }
        world.edit("rules.rst", "Top 2.\n\n", "");
        world.push();
        let comment = &world.status()["comments"][0];
        assert_eq!(
            (&comment["targetLabel"], &comment["review"]["orphaned"]),
            (&json!("rules.rst"), &json!(false)),
            "{comment:#}"
        );
    }
}

#[tokio::test]
async fn a_tag_with_the_bare_path_covers_the_file_and_the_printed_label_only_the_rest() {
    let world = world().await;
    let rests =
        ["rules.rst", "Till.java", "tariff.ts", "fare.test.ts"].map(|path| format!("{path}#:rest"));
    world.github.comment("ana", &format!("block: {} #Till.open\nverdict: ok", rests.join(" ")));
    let left = [
        "Till.java#Till.shut()",
        "fare.test.ts#adds",
        "fare.test.ts#rounds",
        "gone.adoc#_trams",
        "guide.md#dose",
        "guide.md#storage",
        "rules.rst#fares",
        "rules.rst#dogs",
        "tariff.ts#fare",
    ];
    assert_eq!(unread(&world.status()), left.map(|label| format!("{label} unreviewed")));
    world.github.comment("ana", TAG);
    world.sync().ok();
    let verdicts = each(&world.expect(true, &[])["verdicts"], "/pin/splitter");
    assert!(verdicts.as_array().unwrap().iter().filter(|it| **it == 2).count() > 10, "{verdicts}");
}

#[tokio::test]
async fn what_the_grammar_lacks_reopens_only_itself_and_mending_it_no_more() {
    let code = "import 'a';\n\nfunction fare() { return 1; }\n\nfunction toll() { return 1; }\n";
    let world = World::with_base(&[("tariff.ts", code)]).await;
    let approved = code.replace('1', "2").replace("'a'", "'b'");
    world.write("tariff.ts", &approved);
    world.push();
    world.approve("ana");
    world.write(
        "tariff.ts",
        format!("{approved}\nexport interface Ticket<out Zone> {{ zone: Zone; }}\n"),
    );
    world.push();
    world.expect(false, &["tariff.ts#Ticket unreviewed"]);
    world.approve("ana");
    world.edit("tariff.ts", "<out Zone>", "<Zone>");
    world.push();
    world.expect(false, &["tariff.ts#Ticket stale"]);
}

#[tokio::test]
async fn another_overload_reopens_none() {
    for (path, wrap) in [("A.java", "class A {\n%}\n"), ("A.cs", "class A {\n%}\n"), ("a.cpp", "%")]
    {
        let file = |methods: &[&str]| {
            wrap.replace(
                '%',
                &String::from_iter(
                    methods.iter().map(|it| format!("int pay({it}) {{ return 0; }}\n\n")),
                ),
            )
        };
        let world = World::with_base(&[(path, &file(&["int a"]))]).await;
        world.write(path, file(&["int a"]).replace('0', "1"));
        world.push();
        world.approve("ana");
        world.write(path, file(&["long a", "int a"]).replace('0', "1"));
        world.push();
        assert!(
            matches!(&unread(&world.status())[..], [only] if only.ends_with("pay(long) unreviewed")),
            "{path}"
        );
    }
}
