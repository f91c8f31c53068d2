//! The state branch: what it keeps, and what `status` makes of that.

use serde_json::json;

use crate::support::{assert_fits, each};
use crate::world::{STATE, URL, World, assert_lists};

const OK: &str = "block: #dose #storage\nverdict: ok";
const TODOS: &str = r#"{"directories": [{"path": "feedback", "graphs": ["todo-feedback"]}]}"#;

fn decide(world: &World, login: &str, id: u64, word: &str) -> u64 {
    world.github.comment(login, &format!("resolve: review-pr7-c{id}\ndecision: {word}"))
}

#[tokio::test]
async fn a_run_applies_the_comments_whose_own_runs_were_cancelled() {
    let world = World::new().await;
    let defect = world.github.comment("ana", "block: #dose\nkind: defect");
    world.sync().ok();
    decide(&world, "author", defect, "addressed");
    decide(&world, "ana", defect, "resolved");
    world.approve("ana");
    let review = world.github.state().reviews[0]["id"].clone();
    world.sync().ok();
    let record = |path: String| {
        serde_json::from_str(&world.on_remote(&format!("show {STATE}:todos/{path}.json"))).unwrap()
    };
    let comment = record(format!("feedback/review-pr7-c{defect}"));
    assert_fits("review-comment", &comment);
    assert_eq!(each(&comment["review"]["history"], "/to"), json!(["addressed", "resolved"]));
    assert_fits("approval", &record(format!("approvals/approval-pr7-r{review}")));
    assert_fits("journal", &record("journals/journal-pr7".into()));
    assert_eq!(world.on_remote(&format!("log --format=%an {STATE}")), "revpin\nrevpin");
    world.sync().ok().says(&["nothing is new"]);
}

#[tokio::test]
async fn in_a_clone_it_leaves_every_file_and_ref_alone() {
    let world = World::new().await;
    world.write("guide.md", "Work in progress.");
    world.write(".git/hooks/pre-push", "#!/bin/sh\nexit 1\n");
    #[cfg(unix)]
    world.make_executable(".git/hooks/pre-push");
    let look = || {
        (
            world.git("for-each-ref"),
            world.git("status --short"),
            world.on_remote("rev-parse main refs/pull/7/head"),
        )
    };
    let before = look();
    world.here(&format!("sync {URL}")).ok().says(&["stored on revpin/todos"]);
    assert_eq!(look(), before);
}

#[tokio::test]
async fn a_deleted_defect_still_holds_and_a_deleted_verdict_stops_covering() {
    let world = World::new().await;
    let said = [
        world.github.comment("ben", "block: guide.md#intro\nkind: defect"),
        world.github.comment("ana", OK),
    ];
    world.sync().ok();
    said.into_iter().for_each(|id| world.github.state().delete_comment(id));
    let before = world.stored(STATE);
    world.sync().ok();
    let status = world.expect(false, &["guide.md#dose stale", "guide.md#storage stale"]);
    assert_eq!(
        [&status["facts"]["openDefects"], &status["comments"][0]["review"]["orphaned"]],
        [&json!(1), &json!(false)]
    );
    assert_eq!(world.stored(STATE), before);

    world.git(&format!("fetch --quiet ../remote.git {STATE}:refs/remotes/origin/{STATE}"));
    let offline = world.here(&format!("status {URL} --base main --comments -")).input("[]");
    offline.ok().prints(&["1 defect open"]);
}

#[tokio::test]
async fn later_edits_of_recorded_tags_are_reported_and_never_applied() {
    let world = World::new().await;
    let [first, second, third] =
        [(); 3].map(|()| world.github.comment("ben", "block: #dose\nkind: defect\n\nWrong."));
    let (verdict, decision) =
        (world.github.comment("ana", OK), decide(&world, "ben", first, "withdrawn"));
    world.sync().ok();
    let before = world.stored(STATE);
    for (id, body) in [
        (second, "Never mind.".to_owned()),
        (third, "block: #dose\nkind: question\n\nWrong.".to_owned()),
        (verdict, "block: #dose\nverdict: ok".to_owned()),
        (
            decision,
            format!("resolve: review-pr7-c{first} review-pr7-c{second}\ndecision: withdrawn"),
        ),
    ] {
        world.github.state().edit_comment(id, "author", &body);
    }
    world.sync().ok();
    let status = world.expect(false, &[]);
    assert_eq!(each(&status["malformed"], "/commentId"), json!([second, third, verdict, decision]));
    assert_eq!((&status["facts"]["openDefects"], world.stored(STATE)), (&json!(2), before));
}

#[tokio::test]
async fn verdicts_and_approvals_outlive_a_commit_that_is_gone() {
    let world = World::new().await;
    world.github.comment("ana", OK);
    world.approve("ben");
    world.sync().ok();
    world.edit("guide.md", "10 mg", "20 mg");
    world.git("commit --quiet --all --amend --message again");
    let head = world.push();
    world.on_remote("gc --quiet --prune=now");
    world.remove("../home/.cache");
    world.github.state().reviews[0]["commit_id"] = head.into();
    let status = world.expect(false, &["guide.md#dose stale"]);
    assert_eq!(each(&status["blocks"][1]["verdicts"], "/standing"), json!(["current", "current"]));

    world.github.state().reviews[0]["state"] = "DISMISSED".into();
    assert_eq!(each(&world.status()["blocks"][1]["verdicts"], "/reviewer"), json!(["ana"]));
}

#[tokio::test]
async fn the_record_outlives_a_squash_merge() {
    let world = World::new().await;
    world.github.comment("ana", OK);
    world.sync().ok();
    world.github.comment("ben", "block: #dose\n\nSaid just before the merge.");
    world.on_branch("main", || _ = world.git("merge --quiet --squash edit"));
    world.github.state().pulls[0].state = "closed";
    world.sync().ok().says(&["stored on"]);
    assert!(world.stored(STATE).contains("feedback/review-pr7-c"));
    assert_eq!(world.expect(true, &[])["blocks"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn after_a_retargeting_a_verdict_covers_only_what_was_compared_then() {
    for is_recorded in [true, false] {
        let world = World::new().await;
        world.git("push --quiet ../remote.git HEAD:refs/heads/lower");
        world.github.state().pulls[0].base = "lower".into();
        world.edit("guide.md", "a pharmacist", "a doctor");
        world.edit("guide.md", "Read this", "Read all this");
        world.push();
        world.sync().ok();
        world.approve("ana");
        world.github.comment("ben", "block: guide.md#*\nverdict: ok");
        if is_recorded {
            world.sync().ok();
        }
        world.github.state().retarget("main");
        let left = ["guide.md#dose stale", "guide.md#storage unreviewed"];
        let status = world.expect(false, &left);
        assert_eq!(each(&status["blocks"][0]["verdicts"], "/reviewer"), json!(["ana", "ben"]));
        world.commit("a later head");
        world.push();
        world.expect(false, &left);
    }
}

#[tokio::test]
async fn a_recorded_head_places_a_verdict_where_github_does_not_tell() {
    let world = World::new().await;
    world.github.state().forbidden.push("/activity");
    world.commit("a second commit");
    world.push();
    let too_early = world.github.comment("ben", OK);
    world.sync().ok();
    world.github.comment("ana", OK);
    world.edit("guide.md", "10 mg", "20 mg");
    world.push();
    let status = world.expect(false, &["guide.md#dose stale"]);
    assert_eq!(each(&status["malformed"], "/commentId"), json!([too_early]));
}

#[tokio::test]
async fn stored_permissions_serve_a_caller_who_may_not_look_them_up() {
    let world = World::new().await;
    world.github.state().comment(Some("ana"), "CONTRIBUTOR", OK);
    world.sync().ok();
    world.github.state().forbidden.push("/permission");
    assert_eq!(world.expect(true, &[])["provisional"], false);
    world.approve("ben");
    assert_lists(&world.expect(false, &[]), "gaps", "provisional");
}

#[tokio::test]
async fn a_declared_state_branch_is_used_unless_it_is_a_branch_of_the_pull_request() {
    let declare = |key: &str, branch: &str| {
        let todos = json!({ "id": "todos", "path": "kg/todos/", "graphKinds": ["todos"], key: { "branch": branch } });
        json!({ "directories": [todos] }).to_string()
    };
    for key in ["source", "storage"] {
        let world = World::with_base(&[("guide.json", &declare(key, "cat/guide/todos"))]).await;
        world.write("guide.json", declare(key, "chosen-by-the-author"));
        world.push();
        let defect = world.github.comment("ana", "block: #dose\nkind: defect");
        world.sync().ok();
        assert_eq!(world.on_remote("branch --format=%(refname:short)"), "cat/guide/todos\nmain");
        assert!(world.stored("cat/guide/todos").contains("kg/todos/feedback/review-pr7-c"));
        world.github.state().delete_comment(defect);
        assert_eq!(world.status()["facts"]["openDefects"], 1);
    }
    for branch in ["main", "edit"] {
        let world = World::with_base(&[("guide.json", &declare("source", branch))]).await;
        let before = world.on_remote("for-each-ref");
        world.sync().exits(1).says(&["a branch of its own"]);
        assert_eq!(world.on_remote("for-each-ref"), before);
    }
}

#[tokio::test]
async fn a_status_in_the_pull_requests_own_branch_is_applied_once() {
    let world = World::with_base(&[("todos/todos.json", TODOS)]).await;
    let defect = world.github.comment("ana", "block: #dose\nkind: defect");
    let mut record = world.status()["comments"][0].clone();
    record["status"] = "addressed".into();
    world.write(&format!("todos/feedback/review-pr7-c{defect}.json"), record.to_string());
    (record["id"], record["review"]["commentId"]) = ("review-pr7-c1".into(), 1.into());
    world.write("todos/feedback/review-pr7-c1.json", record.to_string());
    world.push();
    world.sync().ok();
    decide(&world, "ana", defect, "reopened");
    world.sync().ok();
    world.sync().ok().says(&["nothing is new"]);
    assert_eq!(
        each(&world.status()["comments"][0]["review"]["history"], "/to"),
        json!(["addressed", "open"])
    );
    assert!(!world.stored(STATE).contains("review-pr7-c1.json"));
}

#[tokio::test]
async fn records_come_along_when_a_state_branch_is_declared_later() {
    let world = World::new().await;
    let defect = world.github.comment("ana", "block: #dose\nkind: defect");
    world.sync().ok();
    world.github.state().delete_comment(defect);
    let todos =
        json!({ "path": "todos", "graphs": ["todos"], "source": { "branch": "cat/todos" } });
    world.on_branch("main", || {
        world.write("guide.json", json!({ "directories": [todos] }).to_string())
    });
    world.sync().ok().prints(&["1 defect open"]);
    assert_eq!(world.stored("cat/todos"), world.stored(STATE));
}

#[tokio::test]
async fn an_ended_pull_request_keeps_the_policy_that_it_ended_under() {
    let world = World::new().await;
    world.on_branch("main", || world.write("revpin.toml", "[gate]\nverdicts = false\n"));
    world.sync().ok();
    world.github.state().pulls[0].state = "closed";
    world.on_branch("main", || world.remove("revpin.toml"));
    world.sync().ok().prints(&["Covered"]).says(&["nothing is new"]);

    world.git(&format!("fetch --quiet ../remote.git {STATE}:{STATE}"));
    world.on_branch(STATE, || world.write("todos/journals/journal-pr7.json", "?"));
    world.sync().exits(2).says(&["journal-pr7.json", "restore it"]);
}

#[tokio::test]
async fn a_mistyped_label_stays_in_view_and_mending_it_by_an_edit_is_reported() {
    let world = World::new().await;
    let ids = ["#doze", "#dose"].map(|label| {
        world.github.comment("ana", &format!("block: {label}\nkind: defect\n\nToo much."))
    });
    world.sync().ok();
    assert!(world.summaries()[0].contains("no block has this label"));
    for id in ids {
        world.github.state().edit_comment(id, "ana", "block: #dose\nkind: defect\n\nToo much.\n");
    }
    assert_eq!(each(&world.status()["malformed"], "/commentId"), json!([ids[0]]));
}
