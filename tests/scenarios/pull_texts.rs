//! Which edits to Markdown are only a re-wrap, and which spellings name a block.

use serde_json::json;

use crate::support::each;
use crate::world::{STATE, URL, World};

const ADMONITION: &str = "!!! danger\n    Stop the auger.";

fn section(text: &str) -> String {
    format!("# Mill\n\n{text}\n")
}

#[tokio::test]
async fn a_line_break_counts_where_it_means_something() {
    let rows = [
        (ADMONITION, "!!! danger Stop the auger.", false),
        ("??? note\n    Folded.", "??? note Folded.", false),
        (":::danger\nNever enter alone.\n:::", ":::danger Never enter alone. :::", false),
        ("::alert\nNever enter alone.\n::", "::alert Never enter alone. ::", false),
        ("Mind this.\n!> Hot.", "Mind this. !> Hot.", false),
        ("> [!WARNING]\n> Hot.", "> [!WARNING] Hot.", false),
        ("Auger\n: A screw.", "Auger : A screw.", false),
        (":::danger\nNever enter\nalone.\n:::", ":::danger\nNever\nenter alone.\n:::", true),
        ("Weigh every\nsack twice.", "Weigh\nevery sack twice.", true),
        ("每袋粮食入库前\n都要称重并登记农场。", "每袋粮食入库前都要称重并\n登记农场。", true),
        ("袋は必ず\n計量します。", "袋は必ず計量\nします。", true),
        ("아버지가\n방에 간다", "아버지가 방에\n간다", true),
        ("아버지가\n방에 간다", "아버지가방에 간다", false),
    ];
    let world = World::new().await;
    let file = |index: usize| format!("row-{index:02}.md");
    rows.iter().zip(0..).for_each(|(row, index)| world.write(&file(index), section(row.0)));
    world.push();
    world.approve("ana");
    rows.iter().zip(0..).for_each(|(row, index)| world.write(&file(index), section(row.1)));
    world.push();

    let stale = rows.iter().zip(0..).filter(|(row, _)| !row.2);
    let stale: Vec<_> = stale.map(|(_, index)| format!("{}#mill stale", file(index))).collect();
    world.expect(false, &Vec::from_iter(stale.iter().map(String::as_str)));
}

/// The pins are those that commit 316f752 gives these sections.
#[tokio::test]
async fn a_released_pin_counts_for_the_very_text_that_it_was_made_on() {
    for (text, released, then) in [
        (
            ADMONITION,
            "6d9c8f5a0a6228cca4e1e6be6607af5157379e5aa7681ff1beb2ebf53bb3554c",
            (section("!!! danger Stop the auger."), false),
        ),
        (
            "每袋粮食\n都要称重。",
            "53d5de7a276bf7ea43b4f9144e8a74684baeabed6de7b661b93ef5d201add2c8",
            (section("每袋粮食都要\n称重。"), true),
        ),
    ] {
        let world = World::new().await;
        world.write("mill.md", section(text));
        world.push();
        world.approve("ana");
        world.github.comment("ben", "block: mill.md#mill\nverdict: ok");
        world.sync().ok();
        let status = world.status();
        let pin = status["verdicts"][0]["pin"]["head"].as_str().unwrap();
        assert_ne!(pin, released);
        world.git(&format!("fetch --quiet ../remote.git {STATE}:{STATE}"));
        world.on_branch(STATE, || {
            let records = world.git(&format!("grep --files-with-matches {pin}"));
            assert_eq!(records.lines().count(), 2);
            for path in records.lines() {
                let record = world.read(path).replace(pin, released);
                world.write(path, record.replace("\"splitter\": 2", "\"splitter\": null"));
            }
        });
        world.commit("a later head");
        world.push();
        let verdicts = &world.expect(true, &[])["blocks"][2]["verdicts"];
        assert_eq!(each(verdicts, "/standing"), json!(["current", "current"]));

        world.write("mill.md", then.0);
        world.push();
        assert_eq!(world.status()["covered"], then.1);
    }
}

#[tokio::test]
async fn a_percent_encoded_label_names_the_same_block() {
    const LABEL: &str = "mühle.md#kühlung";
    for typed in ["m%C3%BChle.md#k%C3%BChlung", "mühle.md#k%c3%bchlung", "#k%C3%BChlung"] {
        let world = World::new().await;
        world.approve("ana");
        world.write("mühle.md", "# Kühlung\n\nKalt.\n");
        world.push();
        world.github.comment("ben", &format!("block: {typed}\n\nWhy?"));
        world.github.comment("ben", &format!("block: {typed}\nverdict: ok"));

        let status = world.expect(true, &[]);
        assert_eq!(status["comments"][0]["targetLabel"], LABEL);
        assert_eq!(status["verdicts"][0]["targetLabel"], LABEL);
        world.here(&format!("verdict --pr {URL} --dry-run {typed}")).ok().prints(&[LABEL]);
    }
}

#[tokio::test]
async fn a_section_with_code_that_runs_is_read_anew_in_a_new_place() {
    let chunk = |title, code| format!("# {title}\n\n```{{r}}\n{code}\n```\n\n");
    let [load, clean, show] =
        [chunk("Load", "x <- 1"), chunk("Clean", "x <- x * 2"), chunk("Show", "x")];
    for (first, then, text, is_covered) in [
        ("a.md", "a.md", [&*load, &show, &clean], true),
        ("a.Rmd", "a.Rmd", [&load, &show, &clean], false),
        ("a.md", "a.Rmd", [&load, &clean, &show], false),
    ] {
        let world = World::new().await;
        world.write(first, [&*load, &clean, &show].concat());
        world.push();
        world.approve("ana");
        world.remove(first);
        world.write(then, text.concat());
        world.push();
        assert_eq!(world.status()["covered"], is_covered, "{first} to {then}");
    }
}
