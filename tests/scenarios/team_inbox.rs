//! `revpin inbox`.

use serde_json::{Value, json};

use crate::support::each;
use crate::world::World;

const INBOX: &str = "inbox --repo acme/guide";

/// ana owns the guide, and ben the rest.
async fn world() -> World {
    let world = World::with_base(&[
        ("revpin.toml", "[gate]\ncodeowners = true\n"),
        ("CODEOWNERS", "* @ben\nguide.md @ana\n"),
    ])
    .await;
    world.write("notes.md", "# Notes\n");
    world.push();
    world.github.state().viewer = Some("ana".into());
    world
}

fn of(world: &World, login: &str) -> Value {
    world.elsewhere(&format!("{INBOX} --for {login} --json")).ok().json()
}

#[tokio::test]
async fn it_lists_what_is_left_for_each_person_as_the_review_goes_on() {
    let world = world().await;
    world.elsewhere(INBOX).ok().prints(&[
        "1 pull request waits for ana in acme/guide",
        "#7 Raise the dose, by author",
        "To read: 2 blocks, 4 changed lines",
        "revpin page https://github.com/acme/guide/pull/7 --open",
    ]);
    assert_eq!(each(&of(&world, "@Ben")["pulls"], "/blocks"), json!([["notes.md#notes"]]));
    world.elsewhere(&format!("{INBOX} --for author")).ok().prints(&["Nothing waits"]);

    world.approve("ana");
    let id = world.github.comment("ben", "block: notes.md#notes\nkind: defect\n\nEmpty.");
    assert_eq!(of(&world, "ana")["pulls"], json!([]));
    let own = &of(&world, "author")["pulls"][0];
    assert_eq!((&own["reasons"], &own["remarks"]), (&json!(["answer"]), &json!(1)));

    world.github.comment("author", &format!("resolve: review-pr7-c{id}\ndecision: addressed"));
    world.edit("guide.md", "cold", "chilled");
    world.push();
    assert_eq!(of(&world, "author")["pulls"], json!([]));
    assert_eq!(of(&world, "ben")["pulls"][0]["reasons"], json!(["read", "confirm"]));
    assert_eq!(of(&world, "ana")["pulls"][0]["blocks"], json!(["guide.md#storage"]));
}

#[tokio::test]
async fn with_nothing_new_it_costs_two_requests_and_then_judges_only_what_changed() {
    let world = world().await;
    (8..12).for_each(|number| world.open_twin(number, "main"));
    let first = world.elsewhere(INBOX).ok().stdout;
    assert!(first.starts_with("5 pull requests wait"), "{first}");
    let again = world.requests_of(|| assert_eq!(world.elsewhere(INBOX).ok().stdout, first));
    assert_eq!(again.len(), 2, "{again:?}");

    world.github.state().comment_on(9, "ana", "block: guide.md#*\nverdict: ok\nat: 0000000");
    let judged = |command: &str| {
        let requests = world.requests_of(|| world.elsewhere(command).ok());
        Vec::from_iter(
            (7..12)
                .filter(|it| requests.iter().any(|line| line.ends_with(&format!("/pulls/{it}")))),
        )
    };
    assert_eq!(judged(INBOX), [9]);
    assert_eq!(judged(&format!("{INBOX} --refresh")), [7, 8, 9, 10, 11]);
    world.write("../home/.cache/revpin/github_com/acme/guide.inbox.json", "{");
    assert_eq!(world.elsewhere(INBOX).ok().stdout, first);
}

#[tokio::test]
async fn what_anyone_could_read_is_ones_own_only_when_one_is_asked() {
    let world = World::new().await;
    let inbox = of(&world, "ana");
    assert_eq!((&inbox["pulls"], &inbox["anyone"]), (&json!([]), &json!([7])));
    world.github.state().is_draft = true;
    assert_eq!(of(&world, "ana")["anyone"], json!([]));
    world.github.state().requested.push("ana".into());
    assert_eq!(each(&of(&world, "ana")["pulls"], "/pr"), json!([7]));
}

#[tokio::test]
async fn one_that_cannot_be_judged_is_named_and_does_not_hide_the_others() {
    let world = world().await;
    world.open_twin(8, "gone");
    for _ in 0..2 {
        let ran = world.elsewhere(INBOX).exits(1);
        ran.prints(&["#7 Raise the dose"]).says(&["#8: the base branch `gone` is gone"]);
    }
    world.github.state().viewer = None;
    world.github.state().has_graphql = false;
    world.elsewhere(INBOX).fails(2, &["--for LOGIN", "GH_TOKEN"]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_terminal_is_shown_how_far_it_has_come() {
    let world = world().await;
    world.open_twin(8, "main");
    world.github.state().latency = Some(std::time::Duration::from_millis(30));
    world.elsewhere(INBOX).on_terminal("").ok().prints(&["Judging #8, 2 of 2"]);
}

#[tokio::test]
async fn a_team_that_cannot_be_read_is_said_and_its_answer_is_not_kept() {
    let files = [("revpin.toml", "[gate]\ncodeowners = true\n"), ("CODEOWNERS", "* @acme/doctors")];
    let world = World::with_base(&files).await;
    world.elsewhere(&format!("{INBOX} --for ana")).exits(1).says(&["#7", "`@acme/doctors`"]);
    world.github.state().teams.insert("acme/doctors".into(), vec!["ana".into()]);
    assert_eq!(each(&of(&world, "ana")["pulls"], "/pr"), json!([7]));
}
