//! `sync` when things go wrong: races, kills, missing permissions and damage.

use review_testkit::Fault;

use crate::world::{STATE, World, assert_lists};

/// A review under way in a private repository, which git too reaches over HTTP.
pub(crate) async fn under_review() -> World {
    let world = World::new().await;
    world.github.state().serves_git = true;
    world.github.state().token = Some("secret".into());
    let defect = world.github.comment("ben", "block: #dose\nkind: defect");
    world.github.comment("author", &format!("resolve: review-pr7-c{defect}\ndecision: addressed"));
    world.github.comment("ana", "block: #storage\nverdict: ok");
    world.approve("ben");
    world
}

/// What every run must arrive at. Afterwards it is as if none had run.
pub(crate) fn take_result(world: &World) -> (String, Vec<String>, serde_json::Value) {
    let result = (world.stored(STATE), world.summaries(), world.commit_state("revpin"));
    world.on_remote(&format!("branch --delete --force {STATE}"));
    let mut state = world.github.state();
    state.comments.retain(|comment| comment["user"]["type"] != "Bot");
    state.statuses.clear();
    result
}

#[tokio::test]
async fn runs_at_once_arrive_at_what_one_does() {
    let world = under_review().await;
    world.sync().ok();
    let alone = take_result(&world);
    for _ in 0..3 {
        world.remove("../home/.cache");
        std::thread::scope(|scope| {
            for run in [world.sync(), world.sync(), world.sync()] {
                scope.spawn(|| run.ok());
            }
        });
        assert_eq!(take_result(&world), alone);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_run_that_is_killed_after_any_request_is_finished_by_the_next() {
    let world = under_review().await;
    world.sync().ok();
    let whole = take_result(&world);
    for requests in 1.. {
        let last = world.github.requests().len() + requests;
        world.github.state().hangs_at = Some(last);
        if !world.sync().kill_when(|| world.github.state().requests.len() >= last) {
            assert!(requests > 20);
            break;
        }
        world.sync().ok();
        assert_eq!(take_result(&world), whole, "killed after request {requests}");
    }
}

#[tokio::test]
async fn a_run_that_was_overtaken_leaves_the_newer_result() {
    let world = World::new().await;
    world.approve("ana");
    let raise = |state: &mut review_testkit::State| {
        _ = state.comment_on(7, "ben", "block: #dose\nkind: defect")
    };
    world
        .github
        .fail_once("POST /api/v3/repos/acme/guide/statuses", Fault::Meanwhile(Box::new(raise)));
    world.sync().ok();
    assert_eq!(world.commit_state("revpin"), "failure");
    assert!(world.stored(STATE).contains("review-pr7-c"));
}

#[tokio::test]
async fn runs_for_different_pull_requests_share_the_branch() {
    let world = under_review().await;
    (8..12).for_each(|number| {
        world.git(&format!("push --quiet ../remote.git main:refs/heads/b{number}"));
        world.open_twin(number, &format!("b{number}"));
    });
    std::thread::scope(|scope| {
        for run in
            (7..12).map(|number| world.elsewhere(&format!("sync {number} --repo acme/guide")))
        {
            scope.spawn(|| run.ok());
        }
    });
    assert_eq!(world.stored(STATE).matches("journals/").count(), 5);
}

#[tokio::test]
async fn each_missing_permission_is_named_and_the_rest_is_done() {
    let world = under_review().await;
    let denials = [
        ("git-receive-pack", "`contents: write`"),
        ("POST /api/v3/repos/acme/guide/issues", "`pull-requests: write`"),
        ("/statuses/", "`statuses: write`"),
    ];
    for (index, (part, remedy)) in denials.into_iter().enumerate() {
        world.github.state().forbidden = vec![part];
        let ran = world.sync().exits(1);
        assert!(!ran.says(&[remedy]).stderr.contains("secret"));
        let is_stored = !world.on_remote("branch --list revpin/*").is_empty();
        let done =
            [is_stored, !world.summaries().is_empty(), !world.commit_state("revpin").is_null()];
        assert_eq!(done, [0, 1, 2].map(|step| step != index), "{ran}");
        world.github.state().forbidden.clear();
        world.sync().ok();
        take_result(&world);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_protected_state_branch_is_named() {
    let world = World::new().await;
    world.write(
        "../remote.git/hooks/pre-receive",
        "#!/bin/sh\necho 'GH006: Protected branch update failed' >&2\nexit 1\n",
    );
    world.make_executable("../remote.git/hooks/pre-receive");
    world.sync().exits(1).says(&["`revpin/todos`", "protects that branch", "GH006"]);
    assert_eq!(world.commit_state("revpin"), "failure");
    assert!(world.summaries()[0].contains("the record could not be stored"));
}

#[tokio::test]
async fn a_damaged_record_shuts_the_gate_and_is_never_written_over() {
    let world = under_review().await;
    world.sync().ok();
    let files = world.on_remote(&format!("ls-tree -r --name-only {STATE}"));
    let records: Vec<&str> = files.lines().filter(|path| path.contains("-pr7")).collect();
    assert_eq!(records.len(), 4);
    world.git(&format!("fetch --quiet ../remote.git {STATE}:{STATE}"));
    world.on_branch(STATE, || {
        records.iter().for_each(|path| world.write(path, "{\"$schema\": "));
        world.write("todos/feedback/review-pr70-c1.json", "Another's.");
    });
    let before = world.stored(STATE);
    let later = world.github.comment("ana", "block: #dose\n\nWhy?");

    world.sync().exits(1).says(&records).says(&["restore it from that branch's history"]);
    assert_eq!(world.commit_state("revpin"), "error");
    let after = world.stored(STATE);
    assert!(
        before.lines().all(|file| after.contains(file))
            && after.contains(&format!("c{later}.json"))
    );
    assert_eq!(after.lines().count(), before.lines().count() + 1);

    world.git(&format!("fetch --quiet ../remote.git {STATE}:{STATE}"));
    world.on_branch(STATE, || world.write("todos/todos.json", "<<<<<<< HEAD"));
    world.sync().exits(1).says(&["todos/todos.json"]);
    assert_lists(&world.status(), "gaps", "the stored records");
}

#[tokio::test]
async fn an_old_green_does_not_stay_when_it_cannot_judge() {
    let world = World::new().await;
    world.approve("ana");
    world.sync().ok();
    for part in ["/reviews", "/pulls/7"] {
        world.github.state().forbidden.push(part);
        world.sync().exits(2);
        assert_eq!(world.commit_state("revpin"), "error");
        world.github.state().forbidden.clear();
        world.sync().ok();
        assert_eq!(world.commit_state("revpin"), "success");
    }

    world.on_branch("main", || world.write("revpin.toml", "ignroe = ['💧']"));
    world.sync().exits(2).says(&["the nearest is `ignore`"]);
    assert_eq!(world.commit_state("revpin"), "error");
    assert!(matches!(&world.summaries()[..], [only] if only.contains("Not judged")));
}
