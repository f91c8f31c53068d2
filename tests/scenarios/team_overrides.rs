//! Letting a commit through unread, on the record.

use serde_json::{Value, json};

use crate::world::{BOTH_UNREAD, STATE, URL, World, assert_lists};

const POLICY: &str = "[gate]\noverride = 'on-call'\n[roles]\non-call = ['author', '@acme/ops']\n";

async fn world() -> World {
    let world = World::with_base(&[("revpin.toml", POLICY)]).await;
    world.github.state().teams.insert("acme/ops".into(), vec!["ben".into()]);
    world
}

fn tag(world: &World) -> String {
    format!("override: the <b>site</b> is down, @ana\nat: {}", world.git("rev-parse HEAD"))
}

#[tokio::test]
async fn an_override_turns_one_commit_green_and_leaves_its_blocks_unread() {
    let world = world().await;
    let id = world.github.comment("author", &tag(&world));
    let standing = &world.expect(false, &BOTH_UNREAD)["override"];
    assert_eq!(
        (&standing["by"], &standing["reason"]),
        (&json!("author"), &json!("the <b>site</b> is down, @ana"))
    );
    assert_eq!(standing["url"], format!("{URL}#issuecomment-{id}"));
    world
        .elsewhere(&format!("status {URL} --check"))
        .ok()
        .prints(&["Overridden: author", "2 blocks to read"]);

    world.sync().ok();
    let status = world.github.state().statuses.last().unwrap().clone();
    assert_eq!(status["state"], "success");
    assert!(
        status["description"].as_str().unwrap().contains("author let it through (\"the <b>site")
    );
    let summary = &world.summaries()[0];
    assert!(summary.contains("&lt;b&gt;site") && !summary.contains("@ana"), "{summary}");
    assert_eq!(world.writes_of(|| world.sync().ok()), [""; 0]);

    world.edit("guide.md", "10 mg", "15 mg");
    world.push();
    world.sync().ok();
    assert_eq!(world.commit_state("revpin"), "failure");
    assert_lists(&world.expect(false, &BOTH_UNREAD), "discounted", "which is not the head");
    assert!(world.on_remote(&format!("grep -h reason {STATE}")).contains("is down"));
}

#[tokio::test]
async fn one_from_outside_the_role_edited_or_without_a_commit_does_not_count() {
    let world = world().await;
    let refused = |key, why| {
        let status = world.elsewhere(&format!("status {URL} --check --json")).exits(1).json();
        assert_eq!(status["override"], Value::Null);
        assert_lists(&status, key, why);
    };
    world.github.comment("ana", &tag(&world));
    refused("discounted", "ana is not in the role `on-call`");
    world.github.comment("ben", "override: now");
    refused("malformed", "no `at:` line");

    let id = world.github.comment("ben", &tag(&world));
    world.sync().ok();
    assert_eq!(world.commit_state("revpin"), "success");
    world.github.state().edit_comment(id, "ben", &tag(&world).replace("down", "slow"));
    refused("discounted", "it was edited");
    world.sync().ok();
    assert_eq!(world.commit_state("revpin"), "failure");
}

#[tokio::test]
async fn one_that_was_given_against_another_base_does_not_count() {
    let world = world().await;
    world.github.comment("author", &tag(&world));
    world.sync().ok();
    world.git("push --quiet ../remote.git main:refs/heads/release");
    world.github.state().retarget("release");
    assert_lists(&world.expect(false, &BOTH_UNREAD), "discounted", "another base");
}

#[tokio::test]
async fn where_no_role_may_override_the_word_is_just_talk() {
    let world = World::new().await;
    world.github.comment("ana", "Override: this method needs the annotation.");
    let status = world.expect(false, &BOTH_UNREAD);
    assert_eq!((&status["malformed"], &status["untagged"]), (&json!([]), &json!(1)));
}

#[tokio::test]
async fn the_command_posts_once_and_only_what_would_count() {
    let world = world().await;
    let sign_in = |login: &str| world.github.state().viewer = Some(login.into());
    let command = || world.here("override 7 --repo acme/guide --reason outage");
    sign_in("ana");
    command().fails(1, &["nothing was posted", "ana is not in the role `on-call`"]);

    sign_in("ben");
    world.edit("guide.md", "10 mg", "15 mg");
    world.push();
    world.git("switch --quiet --detach HEAD~");
    command().fails(1, &["no longer the head", "--at"]);
    world.git("switch --quiet edit");
    world
        .here("override 7 --repo acme/guide --reason")
        .arg(" ")
        .fails(2, &["`override:` is empty"]);
    assert_eq!(world.github.state().comments.len(), 0);

    command().ok().prints(&["override: outage\nat: "]);
    world.elsewhere(&format!("override --pr {URL} --reason outage")).ok().says(&["posted already"]);
    assert_eq!(world.expect(false, &BOTH_UNREAD)["override"]["by"], "ben");
}

#[tokio::test]
async fn a_saved_conversation_that_shows_an_edit_voids_it_too() {
    let world = world().await;
    for (edit, code) in [
        (json!({}), 0),
        (json!({ "includesCreatedEdit": true }), 1),
        (json!({ "updated_at": "2026-03-02T00:00:00Z" }), 1),
    ] {
        let mut comment = json!({ "id": 1, "url": URL, "createdAt": "2026-03-01T00:00:00Z", "user": "author", "body": tag(&world) });
        comment.as_object_mut().unwrap().extend(edit.as_object().unwrap().clone());
        world.write("../comments.json", json!([comment]).to_string());
        world.here("status --check --base main --comments ../comments.json").exits(code);
    }
}
