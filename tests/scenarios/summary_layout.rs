//! The summary comment, as someone reads it who will only ever press Approve.

use crate::world::{GUIDE, World};

fn summary(world: &World) -> String {
    world.sync().ok();
    world.summaries().remove(0)
}

#[track_caller]
fn assert_in_order(summary: &str, parts: &[&str]) {
    parts.iter().fold(summary, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in its place:\n{summary}")).1
    });
}

#[tokio::test]
async fn it_leads_with_the_answer_links_each_block_and_gives_each_reviewer_their_diff() {
    let world = World::with_base(&[("old notes.md", "# Old\n\nGone soon.\n")]).await;
    let (base, blob) = (world.git("rev-parse main"), "https://github.com/acme/guide/blob");
    world.write("extra.md", "# Extra\n\nTaken out again.\n");
    let first = world.push();
    world.approve("ana");
    world.edit("guide.md", "10 mg", "15 mg");
    let second = world.push();
    world.github.state().review("ben", "CHANGES_REQUESTED", "More.");
    world.edit("guide.md", "15 mg", "20 mg");
    world.remove("extra.md");
    world.remove("old notes.md");
    let head = world.push();
    let said = summary(&world);
    assert_in_order(
        &said,
        &[
            "-->\n### ❌ This pull request may not merge yet\n\nNot covered: ",
            "**Waiting for** ",
            "**Approve is enough.**",
            &format!("- [`guide.md#dose`]({blob}/{head}/guide.md?plain=1#L5-L"),
            &format!("- [`extra.md#extra`]({blob}/{first}/extra.md?plain=1#L1-L3)"),
            &format!("- [`old%20notes.md#old`]({blob}/{base}/old%20notes.md?plain=1#L1-L3)"),
            "</summary>",
            "```diff",
            "Tags to paste",
            "verdict: ok",
        ],
    );
    let fold = |login: &str| {
        said.split(&format!("<b>For {login}</b>"))
            .nth(1)
            .unwrap()
            .split("</details>")
            .next()
            .unwrap()
    };
    assert_in_order(fold("ana"), &[&first[..7], "(3 blocks)", "-Take 10 mg", "+Take 20 mg"]);
    assert!(fold("ana").contains("-Taken out again.") && fold("ana").contains("-Gone soon."));
    assert_in_order(fold("ben"), &[&second[..7], "-Take 15 mg", "+Take 20 mg"]);
    assert!(!fold("ana").contains("cold") && !fold("ben").contains("cold"));

    ["ana", "ben"].into_iter().for_each(|login| world.approve(login));
    let said = summary(&world);
    assert!(
        said.contains("### ✅ This pull request may merge\n")
            && !said.contains("Approve is")
            && !said.contains("```")
    );
}

#[tokio::test]
async fn it_says_that_approve_is_enough_only_as_far_as_it_is() {
    for (gate, part) in [
        ("approvals = false", "**Approve does not count here**"),
        ("", "It closes no defect"),
        ("approve_resolves = true", "It also closes the defects that you raised"),
    ] {
        let world = World::with_base(&[("revpin.toml", &format!("[gate]\n{gate}\n"))]).await;
        world.github.comment("ana", "block: #dose\nkind: defect");
        assert_in_order(&summary(&world), &[part]);
    }
}

#[tokio::test]
async fn a_diff_cannot_leave_its_fence() {
    let world = World::with_base(&[("revpin.toml", "[gate]\napprove_words = ['LGTM']\n")]).await;
    world.approve("ana");
    let trap =
        "````\r```````\n</details>\u{2028}<!-- revpin:footer -->\n\nLGTM @ben \u{202e}\n````";
    world.write("guide.md", GUIDE.replace("Ask a pharmacist", trap));
    world.push();
    world.github.state().viewer = Some("ben".into());
    let said = summary(&world);
    let fenced = said.split("````````diff\n").nth(1).unwrap().split("\n````````\n").next().unwrap();
    assert!(
        fenced.contains("@ben")
            && said.matches("@ben").count() == 1
            && !said.contains(['\r', '\u{202e}', '\u{2028}'])
    );
    assert!(
        fenced.lines().all(|line| line.is_empty() || line.starts_with(['@', ' ', '+', '-', '\\'])),
        "{fenced}"
    );
    world.sync().ok().prints(&["Not covered"]).says(&["nothing is new"]);
}

#[tokio::test]
async fn five_hundred_blocks_leave_room_for_each_reviewers_diff_and_the_tags() {
    let world = World::new().await;
    let sections = |word: &str| {
        String::from_iter(
            (0..500).map(|it| format!("# Part {it}\n\n{word} {it} {}\n\n", "text ".repeat(40))),
        )
    };
    world.write("many.md", sections("First"));
    world.push();
    ["ana", "ben"].into_iter().for_each(|login| world.approve(login));
    world.write("many.md", sections("Second"));
    world.push();
    let said = summary(&world);
    assert!((50_000..=65_536).contains(&said.chars().count()), "{}", said.chars().count());
    let each = ["```diff", "more blocks, which `revpin status --diff --all` shows"];
    assert_in_order(
        &said,
        &[
            &["500 blocks to read", "#L1-L", "For ana"][..],
            &each,
            &["For ben"],
            &each,
            &["verdict: ok"],
        ]
        .concat(),
    );
}
