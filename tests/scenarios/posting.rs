//! `comment`, `verdict` and `decide`.

use review_testkit::{Fault, Run};
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::support::{assert_fits, each};
use crate::world::{URL, World};

async fn signed_in_as(login: &str) -> World {
    let world = World::new().await;
    world.github.state().viewer = Some(login.to_owned());
    world
}

fn post(world: &World, arguments: &str) -> Run {
    world.here(&format!("{arguments} --pr {URL}"))
}

fn posted(world: &World) -> usize {
    world.github.state().comments.len()
}

#[tokio::test]
async fn a_verdict_is_at_the_commit_that_is_checked_out_and_never_at_a_newer_head() {
    let world = signed_in_as("ana").await;
    let read = world.git("rev-parse HEAD");
    world.edit("guide.md", "10 mg", "100 mg");
    let head = world.push();
    world.git("switch --quiet --detach HEAD~");

    let ran = post(&world, "verdict --all").ok();

    assert_eq!(
        ran.says(&["does not cover what changed up to the head"]).stdout,
        format!("block: guide.md#dose guide.md#storage\nverdict: ok\nat: {read}\n")
    );
    world.expect(false, &["guide.md#dose stale"]);

    world.git("switch --quiet main");
    post(&world, "verdict #dose").fails(2, &["`HEAD` names no commit of acme/guide#7", &head]);
    world.elsewhere(&format!("verdict #dose --pr {URL} --at {head}")).ok();
    world.expect(true, &[]);
}

#[tokio::test]
async fn a_tag_is_checked_before_it_is_posted() {
    let world = signed_in_as("author").await;
    let defect = world.github.comment("ana", "block: #dose\nkind: defect");

    post(&world, "verdict guide.md#doze").fails(1, &["the nearest label is `guide.md#dose`"]);
    post(&world, "comment guide.md#doze Why?").fails(1, &["the nearest label is `guide.md#dose`"]);
    post(&world, "verdict #dose").arg("--waive= ").fails(2, &["`waive:` is empty"]);
    post(&world, "comment #dose").arg("x".repeat(70_000)).fails(2, &["at most 65536 characters"]);
    post(&world, "decide review-pr7-c1 addressed")
        .fails(1, &["has no review comment review-pr7-c1"]);
    post(&world, &format!("decide review-pr7-c{defect} resolved"))
        .fails(1, &["cannot close another's defect"]);
    post(&world, "verdict #dose --changes --dry-run")
        .ok()
        .prints(&["verdict: changes"])
        .says(&["will not count", "self_review"]);

    assert_eq!(posted(&world), 1);
}

#[tokio::test]
async fn resolving_an_open_comment_takes_two_tags_and_running_again_none() {
    let world = signed_in_as("ana").await;
    for _ in 0..2 {
        post(&world, "comment #dose - --kind defect --role sme").input("Too much.\n").ok();
    }
    let record = &world.status()["comments"][0];
    assert_eq!([&record["comment"], &record["review"]["role"]], ["Too much.", "sme"]);
    let decide = format!(
        "decide {} resolved --outcome modified --reason Halved. --json",
        record["id"].as_str().unwrap()
    );

    assert_fits("posted", &post(&world, &decide).ok().json());
    post(&world, &decide).ok().says(&["is resolved already"]);
    let url = world.github.state().comments[0]["html_url"].as_str().unwrap().to_owned();
    post(&world, &format!("decide {url} resolved --outcome rejected"))
        .fails(1, &["no other outcome", "final"]);

    assert_eq!(posted(&world), 3);
    let history = &world.status()["comments"][0]["review"]["history"];
    assert_eq!(
        (each(history, "/to"), each(history, "/reason")),
        (json!(["addressed", "resolved"]), json!([null, "Halved."]))
    );
    post(&world, &decide.replace("resolved", "reopened")).fails(1, &["that status is final"]);
}

#[tokio::test]
async fn a_verdict_is_posted_again_only_after_another() {
    let world = World::new().await;
    for (flags, comments) in [("", 1), ("", 1), ("--changes", 2), ("", 3)] {
        post(&world, &format!("verdict #dose {flags}")).ok();
        assert_eq!(posted(&world), comments);
    }
}

#[tokio::test]
async fn a_tag_is_posted_again_once_the_first_is_no_longer_in_effect() {
    type Overtake = fn(&World);
    let cases: [(&str, Overtake); 3] = [
        ("verdict #dose --changes", |world| world.approve("ana")),
        ("verdict --all", |world| world.github.state().retarget("main")),
        ("comment #dose Wrong. --kind defect", |world| {
            let id = world.github.state().comments[0]["id"].clone();
            world.github.comment("ana", &format!("resolve: review-pr7-c{id}\ndecision: withdrawn"));
        }),
    ];
    for (command, overtake) in cases {
        let world = signed_in_as("ana").await;
        post(&world, command).ok();
        overtake(&world);
        post(&world, command).ok().says(&["posted https://"]);
    }
}

#[tokio::test]
async fn a_failed_post_is_sent_again_only_if_it_was_not_stored() {
    for fault in [Fault::Answer, Fault::AfterEffect] {
        let world = signed_in_as("ana").await;
        world.github.fail_once("POST /api/v3", fault(ResponseTemplate::new(502)));
        post(&world, "verdict --all").ok().says(&["posted https://"]);
        assert_eq!(posted(&world), 1);
    }
}
