//! Sets up the reviews that `tests/browser/open.test.mjs` and `long.test.mjs` go through.

use review_testkit::Fault;
use wiremock::ResponseTemplate;

use crate::page::run_in_browser;
use crate::world::{URL, World};

/// Runs the tests whose names have `pattern`. They ask for things to happen by leaving a file.
fn run(world: &World, pattern: &str) {
    world.github.state().viewer = Some("ana".into());
    let grant = |wish: &str| match wish {
        "push" => {
            world.edit("guide.md", "10 mg", "100 mg");
            world.push();
        }
        "comment" => _ = world.github.comment("ben", "block: #storage\n\nHow *cold*?"),
        _ => {
            world.github.fail_once("POST /api/v3/repos", Fault::Answer(ResponseTemplate::new(403)))
        }
    };
    run_in_browser(
        world,
        "open.test.mjs",
        |node| node.env("ONLY", pattern),
        || {
            if let Ok(wish) = std::fs::read_to_string(world.path("../elsewhere/wish")) {
                grant(&wish);
                world.remove("../elsewhere/wish");
            }
        },
    );
}

#[tokio::test]
#[ignore = "needs Chromium and Node.js: run `cargo xtask browser`"]
async fn in_a_browser_a_review_is_finished_by_keyboard_and_by_touch() {
    for hand in ["keyboard", "touch"] {
        let world = World::new().await;
        world.github.comment("ben", "block: #dose\nkind: defect\n\nToo **much**.");
        world.github.state().thread(Some("ben"), "guide.md", Some(7), "Why `10`?");
        run(&world, hand);
        world.expect(true, &[]);
    }
}

#[tokio::test]
#[ignore = "needs Chromium and Node.js: run `cargo xtask browser`"]
async fn in_a_browser_nothing_is_lost_doubled_or_swapped() {
    let world = World::new().await;
    run(&world, "mishaps");
    assert_eq!(world.github.state().comments.len(), 4, "{:#?}", world.github.state().comments);
}

#[tokio::test]
#[ignore = "needs Chromium and Node.js: run `cargo xtask browser`"]
async fn in_a_browser_a_long_and_varied_change_can_be_read() {
    let rule = |number: usize| {
        let paragraph = |at| {
            format!("Step {at} of rule {number} is a stream of type error. ").repeat(6) + "\n\n"
        };
        format!(
            "## Rule {number}\n\n{}End of {number}.\n\n",
            (0..3 + number * 7 % 12).map(paragraph).collect::<String>()
        )
    };
    let rules = |part: usize| (part * 50..part * 50 + 50).map(rule).collect::<String>();
    let function =
        |name| format!("fn {name}() -> u8 {{\n    // Counts.\n    old_name({})\n}}\n\n", name);
    let varied = "+++\ntitle = \"Old\"\n+++\n\n# Table\n\n|Drug|Child mg|Adult mg|\n|-|-|-|\n|Aspirin|0|500|\n\n\
        # List\n\n1. one\n2. two\n3. three\n4. four\n\n# Listing\n\n```python\nif a:\n        b()\n```\n\n\
        # Links\n\nNone.\n\n# Notes\n\n[^far]: Far away.\n";
    let mut files = Vec::from_iter((0..4).map(|part| (format!("part{part}.md"), rules(part))));
    files.extend(
        [("x.rs", ["a", "b", "c"].map(function).concat()), ("y.md", varied.into())]
            .map(|(path, text)| (path.to_owned(), text)),
    );
    files.push((
        "z.md".to_owned(),
        "# One\n\nStays.\n\n# Two\n\nStays too.\n\n# Three\n\nMoves.\n".to_owned(),
    ));
    let kept = "Keep the bottle upright, and out of the reach of children.";
    files.push(("w.md".to_owned(), format!("# Safety\n\nNever mix.\n\n# Notes\n\n{kept}\n")));
    let world =
        World::with_base(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text))))
            .await;

    for (path, text) in &files[..4] {
        // Each gets an edit of its own.
        world.write(path, text.replace("End of ", "Close"));
    }
    world.edit("part2.md", "Close120.", "A stream\n*error* of type");
    world.write("x.rs", world.read("x.rs").replace("old_name", "new_name"));
    for (old, new) in [
        ("Old", "New"),
        (
            "Child mg|Adult mg|\n|-|-|-|\n|Aspirin|0|500|",
            "Adult mg|\n|-|-|\n|Aspirin|500|\n|Ibuprofen|400|",
        ),
        ("2. two\n", ""),
        ("        b()", &format!("    b() # {}", "wide ".repeat(60))),
        (
            "None.",
            "See [it](part3.md#rule-180), [that](LICENSE)[^far], $$x^2$$ ![Plan](floor.png) ![Fake](fake.png)",
        ),
    ] {
        world.edit("y.md", old, new);
    }
    world.write("z.md", "# Three\n\nMoves.\n\n# One\n\nStays.\n\n# Two\n\nStays too.\n");
    world.write(
        "floor.png",
        "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n",
    );
    world.write("w.md", format!("# Safety\n\n{kept}\n"));
    world.write("fake.png", "<html>Not found</html>\n");
    world.push();

    let read = (0..84).map(|number| format!(" part{}.md#rule-{number}", number / 50));
    let read = read.collect::<String>() + " fake.png floor.png guide.md#*";
    world.github.comment("ana", &format!("block:{read}\nverdict: ok"));
    world.github.comment("ben", "block: part3.md#rule-170\nkind: defect\n\nWrong.");
    world.elsewhere(&format!("page {URL} --out long.html")).ok();
    run_in_browser(&world, "long.test.mjs", |node| node, || {});
}
