//! `sync` inside Actions: an empty directory, no git identity, and only the event to go by.

use review_testkit::{Pull, Run};
use serde_json::{Value, json};

use crate::world::World;

const QUEUED: &str = "abababababababababababababababababababab";

/// Pull request 7 comes from a fork. Two others have its branch's name, and other heads.
async fn with_forks() -> World {
    let world = World::new().await;
    let mut state = world.github.state();
    (state.serves_git, state.token) = (true, Some("secret".into()));
    state.pulls[0].head_repo = Some("alice/guide".into());
    for (number, head_repo) in [(8, Some("bob/guide".into())), (9, None)] {
        let other = Pull { number, head_repo, head: "c".repeat(40), ..state.pulls[0].clone() };
        state.pulls.push(other);
    }
    drop(state);
    world
}

fn on_event(world: &World, name: &str, mut event: Value) -> Run {
    event["repository"] = json!({ "full_name": "acme/guide", "default_branch": "main" });
    world.write("../event.json", event.to_string());
    let run = world.elsewhere("sync").env("GITHUB_EVENT_PATH", world.path("../event.json"));
    run.env("GITHUB_EVENT_NAME", name)
        .env("GITHUB_REPOSITORY", "acme/guide")
        .env("GITHUB_SHA", "d".repeat(40))
}

fn woken_by(event: &str, repo: &str, branch: &str, commit: &str) -> Value {
    json!({ "workflow_run": {
        "event": event, "head_repository": { "full_name": repo }, "head_branch": branch, "head_sha": commit, "pull_requests": [],
    } })
}

fn statuses(world: &World) -> Vec<String> {
    let set = std::mem::take(&mut world.github.state().statuses);
    let describe = |status: &Value| {
        ["sha", "context", "state"].map(|key| status[key].as_str().unwrap()).join(" ")
    };
    set.iter().map(describe).collect()
}

#[tokio::test]
async fn every_trigger_leads_to_its_pull_request() {
    let world = with_forks().await;
    let head = world.git("rev-parse HEAD");
    let pull = json!({ "pull_request": { "number": 7, "head": { "sha": "e".repeat(40) }, "base": { "ref": "main" } } });
    for (name, event) in [
        ("pull_request", pull.clone()),
        ("pull_request_review", pull),
        ("issue_comment", json!({ "issue": { "number": 7, "pull_request": {} } })),
        ("workflow_dispatch", json!({ "inputs": { "pr": " #7" } })),
        ("workflow_run", woken_by("pull_request", "alice/guide", "edit", &head)),
        ("workflow_run", woken_by("pull_request", "Alice/Guide", "edit", &"e".repeat(40))),
        ("workflow_run", woken_by("pull_request_review", "acme/guide", "edit", &head)),
        ("workflow_run", woken_by("pull_request_review_comment", "alice/guide", "edit", &head)),
    ] {
        on_event(&world, name, event.clone()).ok();
        assert_eq!(statuses(&world), [format!("{head} revpin failure")], "{event}");
    }
    assert_eq!((world.summaries().len(), world.github.state().other_comments.len()), (1, 0));
    assert_eq!(world.files("../elsewhere").len(), 1);
}

#[tokio::test]
async fn a_merge_queue_gets_the_pull_requests_result_on_its_own_commit() {
    let world = with_forks().await;
    let branch = format!("gh-readonly-queue/main/pr-7-{}", "f".repeat(40));
    let group = json!({ "merge_group": { "head_sha": QUEUED, "head_ref": format!("refs/heads/{branch}") } });
    on_event(&world, "merge_group", group).ok();
    assert_eq!(statuses(&world), [format!("{QUEUED} revpin failure")]);
    world.approve("ana");
    on_event(&world, "workflow_run", woken_by("merge_group", "acme/guide", &branch, QUEUED)).ok();
    assert_eq!(statuses(&world), [format!("{QUEUED} revpin success")]);

    let namesake = woken_by("pull_request", "bob/guide", &branch, QUEUED);
    assert_eq!(
        world.writes_of(|| on_event(&world, "workflow_run", namesake)
            .ok()
            .says(&["nothing was written"])
            .code),
        [""; 0]
    );
}

#[tokio::test]
async fn closing_a_pull_request_stores_its_last_comments() {
    let world = with_forks().await;
    let closed = woken_by("pull_request", "alice/guide", "edit", &world.git("rev-parse HEAD"));
    world.github.state().pulls[0].state = "closed";
    assert_eq!(world.writes_of(|| on_event(&world, "workflow_run", closed.clone()).ok()), [""; 0]);
    world.github.state().pulls[0].state = "open";
    world.sync().ok();
    world.github.comment("ana", "block: #dose\n\nWhy?");
    world.github.state().pulls[0].state = "closed";
    on_event(&world, "workflow_run", closed).ok().says(&["stored on"]);
}

#[tokio::test]
async fn an_event_about_something_else_is_named() {
    let world = with_forks().await;
    for (name, event) in [
        ("issue_comment", json!({ "issue": { "number": 7 } })),
        ("push", json!({ "ref": "refs/heads/edit" })),
        ("workflow_dispatch", json!({ "inputs": { "pr": "seven" } })),
        ("workflow_run", woken_by("push", "alice/guide", "edit", QUEUED)),
    ] {
        on_event(&world, name, event).fails(
            2,
            &[&format!("`{name}`, is not about a pull request"), "give `sync` one's number"],
        );
    }
    let run = on_event(&world, "push", json!({}));
    world.write("../event.json", "{");
    run.fails(2, &["GITHUB_EVENT_PATH", "cut short"]);
    assert_eq!(world.github.requests().len(), 0);
}

#[tokio::test]
async fn the_events_commit_is_marked_when_its_pull_request_cannot_be_had() {
    let world = with_forks().await;
    world.github.state().forbidden.push("/pulls");
    on_event(&world, "workflow_run", woken_by("pull_request", "alice/guide", "edit", QUEUED))
        .exits(2);
    assert_eq!(statuses(&world), [format!("{QUEUED} revpin error")]);
}
