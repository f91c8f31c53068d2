//! Approving in words, such as "ACK 3f2a1c9".

use serde_json::json;

use crate::merging::Way;
use crate::support::{Programs, conversation};
use crate::world::{BOTH_UNREAD, STATE, World, assert_lists};

const POLICY: &str = "[gate]\napprove_words = ['ACK', 'LGTM']\n";
const DOSE_STALE: [&str; 1] = ["guide.md#dose stale"];

async fn with_words() -> World {
    World::with_base(&[("revpin.toml", POLICY)]).await
}

fn push_another_dose(world: &World) -> String {
    world.edit("guide.md", "10 mg", "20 mg");
    world.push()
}

#[tokio::test]
async fn a_word_approves_only_where_the_policy_lists_it_and_only_from_someone_who_counts() {
    let plain = World::new().await;
    plain.github.comment("ana", "LGTM");
    plain.expect(false, &BOTH_UNREAD);

    let world = World::with_base(&[("revpin.toml", &format!("{POLICY}approvals = false\n"))]).await;
    for (login, body) in [
        ("author", "LGTM"),
        ("eve", "ACK"),
        ("ana", "Concept ACK"),
        ("ana", "> LGTM"),
        ("ana", "It hangs.\n\nACK is never sent.\n\n<!-- revpin:finding -->"),
        ("ana", "block: #intro\n\nLGTM"),
    ] {
        world.github.comment(login, body);
    }
    assert_lists(&world.expect(false, &BOTH_UNREAD), "discounted", "eve");
    world.sync().ok();
    assert!(
        world.summaries()[0].contains("**A comment that starts with `ACK` or `LGTM` is enough.**")
    );
    world.github.comment("ana", "Thanks!\r\nLGTM");
    world.expect(true, &[]);
}

#[tokio::test]
async fn it_is_at_the_commit_that_follows_or_else_at_the_head_of_its_time() {
    for digits in [None, Some(7), Some(40)] {
        let world = with_words().await;
        let first = world.git("rev-parse HEAD");
        let ack = || world.github.comment("ana", &format!("ACK {}", &first[..digits.unwrap_or(0)]));
        digits.is_none().then(ack);
        push_another_dose(&world);
        digits.is_some().then(ack);
        world.expect(false, &DOSE_STALE);
        world.sync().ok();
        assert!(world.stored(STATE).contains("approvals/"));
        world.expect(false, &DOSE_STALE);
    }
}

#[tokio::test]
async fn what_cannot_be_placed_is_reported_and_never_taken_for_the_head() {
    let world = with_words().await;
    world.edit("guide.md", "10 mg", "20 mg");
    let later = world.commit("not pushed yet");
    for body in ["ACK 0badc0de", &format!("ACK {}", &later[..8]), "ACK 3f2a1"] {
        world.github.comment("ana", body);
    }
    world.github.state().review("ben", "COMMENTED", "LGTM");
    world.push();
    let status = world.expect(false, &BOTH_UNREAD);
    for part in ["0badc0de", "too short", "not known to have had", "it is in a review's text"] {
        assert_lists(&status, "malformed", part);
    }
}

#[tokio::test]
async fn an_edit_takes_it_back_but_never_makes_or_moves_it() {
    for (first, editor, then, is_covered) in [
        ("LGTM", "ana", "LGTM, with thanks", true),
        ("LGTM", "ana", "~~LGTM~~", false),
        ("Looking.", "ana", "LGTM", false),
        ("Looking.", "author", "LGTM", false),
        ("ACK 0badc0de", "ana", "ACK", false),
    ] {
        let world = with_words().await;
        let id = world.github.comment("ana", first);
        world.sync().ok();
        world.github.state().edit_comment(id, editor, then);
        assert_eq!(world.status()["covered"], is_covered, "{then}");
        world.github.state().has_graphql = false;
        assert_eq!(world.status()["covered"], false);
    }
}

#[tokio::test]
async fn its_authors_last_word_stands() {
    let world = with_words().await;
    let say = |body| _ = world.github.comment("ana", body);
    let request_changes = || world.github.state().review("ana", "CHANGES_REQUESTED", "No.");
    say("ACK");
    world.github.comment("ben", "NACK");
    world.expect(true, &[]);
    say("On second thought, concept NACK");
    assert_lists(&world.expect(false, &BOTH_UNREAD), "malformed", "said otherwise since");
    say("ACK");
    assert_eq!(world.expect(true, &[])["malformed"], json!([]));
    world.github.state().review("ana", "COMMENTED", "NACK");
    world.expect(false, &BOTH_UNREAD);
    request_changes();
    say("ACK");
    world.expect(true, &[]);
    request_changes();
    world.expect(false, &BOTH_UNREAD);
}

#[tokio::test]
async fn words_about_an_old_or_unknown_commit_settle_no_objection() {
    let world =
        World::with_base(&[("revpin.toml", &format!("{POLICY}approve_resolves = true\n"))]).await;
    let first = world.git("rev-parse HEAD");
    let second = push_another_dose(&world);
    world.approve("ben");
    world.github.comment("ana", "block: #dose\nkind: defect");
    world.github.state().review("ana", "CHANGES_REQUESTED", "No.");
    for (commit, left) in [("0badc0de", 1), (&first, 1), (&second[..9], 0)] {
        world.github.comment("ana", &format!("ACK {commit}"));
        let facts = &world.status()["facts"];
        assert_eq!([&facts["changesRequested"], &facts["openDefects"]], [left; 2], "{commit}");
    }
    world.commit("changes nothing");
    world.push();
    world.expect(true, &[]);
}

#[tokio::test]
async fn after_the_merge_it_is_late_and_offline_it_counts() {
    let world = with_words().await;
    world.write("../said.json", conversation(&["LGTM"]));
    let offline =
        world.revpin("status --base main --head edit --comments ../said.json --json").ok().json();
    assert_eq!(offline["covered"], true);
    assert_lists(&offline, "skipped", "which commit an approval was given at");

    world.merge(Way::Squash);
    world.github.comment("ana", "LGTM");
    assert_eq!(world.status()["merged"]["result"], json!("late"));
}
