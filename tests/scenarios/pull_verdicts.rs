//! What a verdict covers, as the pull request moves on.

use serde_json::json;

use crate::support::{assert_fits, each};
use crate::world::{BOTH_UNREAD, GUIDE, URL, World, assert_lists};

#[tokio::test]
async fn a_push_after_an_approval_reopens_exactly_what_it_edited() {
    let world = World::new().await;
    world.expect(false, &BOTH_UNREAD);
    world.approve("ana");
    let approved = world.git("rev-parse --short HEAD");
    world.expect(true, &[]);

    world.edit("guide.md", "10 mg", "100 mg");
    world.push();

    assert_fits("status", &world.expect(false, &["guide.md#dose stale"]));
    world.elsewhere(&format!("status {URL} --diff --check")).exits(1).prints(&[
        &format!("ana approved at {approved}; 1 of the 2 changed blocks was edited since."),
        "    -Take 10 mg with water",
        "    +Take 100 mg with water",
        "Waiting for ana to read.",
    ]);
}

#[tokio::test]
async fn an_edited_block_is_called_one_more_only_beside_some_that_are_read() {
    let world = World::new().await;
    world.github.comment("ana", "block: guide.md#dose\nverdict: ok");
    world.edit("guide.md", "10 mg", "100 mg");
    world.push();
    let status = || world.elsewhere(&format!("status {URL}")).ok();
    status().prints(&["ana has read 0 of the 2 changed blocks; 1 was edited since."]);

    let other = BOTH_UNREAD[1].split(' ').next().unwrap();
    world.github.comment("ana", &format!("block: {other}\nverdict: ok"));
    status().prints(&["ana has read 1 of the 2 changed blocks; 1 more was edited since."]);
}

#[tokio::test]
async fn a_rewrap_a_moved_file_and_a_rebase_reopen_nothing() {
    let world = World::new().await;
    world.edit("guide.md", "first treatment", "first dose");
    world.push();
    world.approve("ana");

    world.write(
        "guide.md",
        world.read("guide.md").replace("water, and ", "water,\nand ").replace('\n', "\r\n"),
    );
    world.push();
    world.expect(true, &[]);

    world.write("guide.md", world.read("guide.md").replace("\r\n", "\n"));
    world.git("commit --quiet --all --amend --no-edit");
    world.on_branch("main", || world.edit("guide.md", "a pharmacist", "a doctor"));
    world.git("rebase --quiet main");
    world.push();
    assert_eq!(
        each(&world.expect(true, &[])["blocks"], "/verdicts/0/standing"),
        json!(["current", "carried", "current"])
    );

    world.git("mv guide.md handbook.md");
    world.push();
    world.expect(true, &[]);
}

#[tokio::test]
async fn a_merge_that_undoes_the_bases_edit_reopens_the_block() {
    let world = World::new().await;
    world.approve("ana");
    world.on_branch("main", || {
        world.write(
            "guide.md",
            GUIDE.replace("a pharmacist", "a doctor").replace("Read this", "Study this"),
        )
    });

    world.git("merge --quiet --strategy ours main --message merge");
    world.push();

    world.expect(false, &["guide.md#intro unreviewed", "guide.md#dose stale"]);
}

#[tokio::test]
async fn a_deletion_needs_a_verdict_under_its_base_label() {
    let world = World::new().await;
    world.approve("ana");
    world.edit("guide.md", "# Intro\n\nRead this before the first treatment.\n\n", "");
    world.push();
    world.expect(false, &["guide.md#intro unreviewed"]);

    world.github.comment("ana", "block: #intro\nverdict: ok");

    world.expect(true, &[]);
}

#[tokio::test]
async fn a_push_between_reading_and_ingestion_is_not_covered_whatever_its_date() {
    let world = World::new().await;
    world.github.comment("ana", "block: guide.md#*\nverdict: ok");
    world.edit("guide.md", "10 mg", "100 mg");
    let long_ago = "2001-01-01T00:00:00Z";
    world
        .program("git")
        .words("commit --quiet --all --message late")
        .env("GIT_AUTHOR_DATE", long_ago)
        .env("GIT_COMMITTER_DATE", long_ago)
        .ok();
    world.push();

    world.expect(false, &["guide.md#dose stale"]);
}

#[tokio::test]
async fn an_approval_on_a_commit_that_no_ref_reaches_is_still_placed() {
    let world = World::new().await;
    world.approve("ana");
    world
        .github
        .comment("ben", &format!("block: guide.md#dose\nverdict: ok\nat: {}", "a".repeat(40)));
    world.edit("guide.md", "cold", "frozen");
    world.git("commit --quiet --all --amend --no-edit");
    let head = world.push();

    let status = world.expect(false, &["guide.md#storage stale"]);

    assert_lists(
        &status,
        "malformed",
        &format!(
            "aaaaaaaaaaaa is not to be had: read the head, and post a new verdict with `at: {head}`"
        ),
    );
}

#[tokio::test]
async fn a_short_commit_id_must_be_one_that_the_pull_request_had_by_then() {
    let world = World::new().await;
    let read = world.git("rev-parse --short HEAD");
    world.edit("guide.md", "10 mg", "100 mg");
    let unpushed = world.commit("not pushed yet");
    world.github.comment("ana", &format!("block: guide.md#storage\nverdict: ok\nat: {read}"));
    world
        .github
        .comment("ana", &format!("block: guide.md#dose\nverdict: ok\nat: {}", &unpushed[..7]));
    world.push();

    assert_lists(
        &world.expect(false, &["guide.md#dose unreviewed"]),
        "malformed",
        "is not known to have had",
    );
}

#[tokio::test]
async fn a_verdict_from_before_a_retargeting_does_not_count() {
    let world = World::new().await;
    world.approve("ana");
    world.git("push --quiet ../remote.git main:refs/heads/release");
    world.github.state().retarget("release");
    assert_lists(&world.expect(false, &BOTH_UNREAD), "malformed", "got another base after it");

    world.approve("ana");
    world.expect(true, &[]);
}

#[tokio::test]
async fn a_changes_verdict_holds_until_an_ok_a_waiver_or_an_edit() {
    for (release, left) in [("ana", "verdict: ok"), ("ben", "waive: settled in the meeting")]
        .map(Some)
        .into_iter()
        .zip([&[][..]; 2])
        .chain([(None, &["guide.md#dose stale"][..])])
    {
        let world = World::new().await;
        world.github.comment("ana", "block: #dose\nverdict: changes");
        world.approve("ben");
        assert_eq!(
            world.expect(false, &["guide.md#dose changes-requested"])["facts"]["changesRequested"],
            1
        );

        match release {
            Some((login, line)) => {
                _ = world.github.comment(login, &format!("block: #dose\n{line}"))
            }
            None => _ = (world.edit("guide.md", "10 mg", "7 mg"), world.push()),
        }
        world.expect(left.is_empty(), left);
    }
}

#[tokio::test]
async fn request_changes_holds_until_that_reviewer_approves_or_it_is_dismissed() {
    let world = World::new().await;
    world.github.state().review("ana", "CHANGES_REQUESTED", "");
    world.github.state().review("ana", "COMMENTED", "block: guide.md#dose\nverdict: ok");
    world.github.state().review("ana", "PENDING", "");
    world.github.state().review("stranger", "CHANGES_REQUESTED", "");
    world.approve("ben");
    let status = world.expect(false, &[]);
    assert_eq!(each(&status["changeRequests"], "/reviewer"), json!(["ana"]));
    assert_lists(&status, "malformed", "a tag in a review's text is not read");

    world.approve("ana");
    world.expect(true, &[]);

    [0, 4, 5]
        .into_iter()
        .for_each(|review| world.github.state().reviews[review]["state"] = "DISMISSED".into());
    assert_eq!(world.expect(false, &BOTH_UNREAD)["facts"]["changesRequested"], 0);
}

#[tokio::test]
async fn a_comment_follows_its_block_and_never_the_label() {
    let world = World::new().await;
    world.write("faq.md", "## Example\n\nA child of twenty kilograms takes half a tablet.\n\n## Example\n\nTravellers pack the bottle in hand luggage.\n");
    world.push();
    for label in ["faq.md#example", "faq.md#example-1", "guide.md#storage"] {
        world.github.comment("ana", &format!("block: {label}\n\nWhy?"));
    }
    world.write("faq.md", "## Example\n\nTravellers pack the bottle in their hand luggage.\n");
    world.edit("guide.md", "## Storage", "## Keeping it");
    world.push();

    let comments = &world.status()["comments"];

    assert_eq!(
        each(comments, "/targetLabel"),
        json!(["faq.md#example", "faq.md#example", "guide.md#keeping-it"])
    );
    assert_eq!(each(comments, "/review/orphaned"), json!([true, false, false]));
}
