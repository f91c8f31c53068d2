//! Work that must not grow with what does not concern the pull request. Nothing here is timed.

use serde_json::json;

use crate::support::Programs;
use crate::world::{STATE, URL, World};

#[tokio::test]
async fn a_clone_fetches_only_what_is_new_on_the_state_branch_and_gains_no_ref() {
    let world = World::new().await;
    world.git("remote add origin ../remote.git");
    world.git("config fetch.unpackLimit 1");
    let other = review_testkit::Scratch::repository();
    let grow = |files: std::ops::Range<u32>| {
        files.for_each(|it| other.write(&format!("todos/other/{it}"), it.to_string()));
        other.commit("record");
        other.git(&format!(
            "push --quiet {} HEAD:refs/heads/{STATE}",
            world.path("../remote.git").display()
        ));
    };
    let packed = || {
        world.here(&format!("status {URL}")).ok();
        let counts = world.git("count-objects --verbose");
        counts.lines().find_map(|line| line.strip_prefix("in-pack: ")?.parse::<u32>().ok()).unwrap()
    };
    let refs = world.git("for-each-ref");
    grow(0..200);
    let first = packed();
    grow(200..201);
    assert!(first > 200 && packed() - first < 10);
    assert_eq!(world.git("for-each-ref"), refs);
}

#[tokio::test]
async fn threads_that_were_each_posted_alone_take_no_requests_for_their_reviews() {
    let world = World::new().await;
    for number in 0..250 {
        let mut state = world.github.state();
        state.thread(Some("ben"), "guide.md", Some(7), &format!("Point {number}"));
        state.review("ben", "COMMENTED", "");
    }
    (0..100).for_each(|_| world.github.state().review("ben", "COMMENTED", ""));
    world.github.state().review("ana", "CHANGES_REQUESTED", "Please add a warning.");
    let run = || world.here(&format!("threads {URL} --all --budget 999 --json")).ok();
    let requests =
        world.requests_of(|| run().prints(&["Point 0", "Point 249", "Please add a warning."]).code);
    assert!(requests.len() <= 7, "{requests:#?}");
    assert_eq!(world.status()["facts"]["changesRequested"], 1);
}

#[tokio::test]
async fn the_bases_other_files_are_not_read_after_a_rebase() {
    let world = World::with_base(&[("other.md", "# Other\n\nOne.\n")]).await;
    world.github.comment("ana", "block: #dose\n\nWhy?");
    world.approve("ana");
    world.on_branch("main", || world.write("other.md", "# Other\n\nTwo.\n"));
    world.git("rebase --quiet main");
    world.push();
    world.git("remote add origin ../remote.git");
    // Without a trail, a comment could not follow its block to a new title.
    world.edit("guide.md", "## Dose", "## Dosage");
    world.push();
    let blob = world.git("rev-parse HEAD:other.md");
    world.remove(&format!(".git/objects/{}/{}", &blob[..2], &blob[2..]));
    let status = world.here(&format!("status {URL} --json")).ok().json();
    assert_eq!(status["blocks"][0]["state"], "stale");
    assert_eq!(status["comments"][0]["targetLabel"], "guide.md#dosage", "{status:#}");
}

#[tokio::test]
async fn what_cannot_be_merged_in_time_is_stale_and_a_long_files_few_edits_are_carried() {
    for (every, left) in [(5_000, &[][..]), (2, &["rows.csv stale"])] {
        let rows = |first: &str, word: &str| {
            let row =
                |it| format!("{it},{}\n", if it > 10 && it % every == 0 { word } else { "old" });
            String::from_iter([format!("{first}\n")].into_iter().chain((0..12_000).map(row)))
        };
        let world = World::with_base(&[("rows.csv", &rows("a", "old"))]).await;
        world.write("rows.csv", rows("a", "new"));
        world.push();
        world.approve("ana");
        world.on_branch("main", || world.write("rows.csv", rows("b", "old")));
        world.git("rebase --quiet main");
        world.push();
        world.expect(left.is_empty(), left);
    }
}

#[test]
fn the_page_shows_two_distant_edits_as_two_lines_and_deep_nesting_as_source() {
    let scratch = review_testkit::Scratch::empty();
    let lines = String::from_iter((0..15_000).map(|it| format!("line {it}.\n")));
    scratch.write("old/a.txt", &lines);
    scratch.write(
        "new/a.txt",
        lines.replace("line 7.", "row 7.").replace("line 14990.", "row 14990."),
    );
    scratch.write("new/deep.md", "- ".repeat(2_000) + "end\n");
    scratch.write("said.json", json!([]).to_string());
    scratch.revpin("page --base old --head new --comments said.json --out page.html").ok();
    let page = scratch.read("page.html").replace("\\u003c", "<");
    assert!(page.contains("14990") && !page.contains("line 7000.") && page.contains("- - - end"));
}
