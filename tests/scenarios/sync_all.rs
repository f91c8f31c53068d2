//! `sync --all`, an advisory status, an App's status, and what a run costs beside many pull requests.

use review_testkit::Run;
use serde_json::json;

use crate::support::{assert_fits, each};
use crate::world::World;

fn all(world: &World, flags: &str) -> Run {
    world.elsewhere(&format!("sync --all --repo acme/guide {flags}"))
}

/// The numbers of the pull requests that a run takes on.
fn taken(world: &World, flags: &str) -> serde_json::Value {
    each(&all(world, flags).arg("--json").ok().json(), "/pr")
}

/// Opens pull request `number`, with a commit of its own.
fn open(world: &World, number: u64) -> String {
    let head = world.git(&format!("commit-tree HEAD^{{tree}} -p main -m {number}"));
    world.git(&format!("push --quiet ../remote.git {head}:refs/pull/{number}/head"));
    world.github.state().open(number, &head);
    head
}

#[tokio::test]
async fn it_takes_on_what_no_event_has_and_then_rests() {
    for has_graphql in [true, false] {
        let world = World::new().await;
        world.github.state().has_graphql = has_graphql;
        world.sync().ok();
        let head = open(&world, 8);
        assert_eq!(
            world.writes_of(|| all(&world, "--dry-run").ok().prints(&["#8  Not covered"]).code),
            [""; 0]
        );
        assert_fits("sync", &all(&world, "--json").ok().json()[0]);
        assert_eq!(world.github.state().status_of(&head, "revpin")["state"], "failure");
        assert_eq!(taken(&world, ""), json!([]));

        world.approve("ana");
        world.github.state().comment_on(8, "ben", "This changes nothing.");
        assert_eq!(taken(&world, ""), json!([8, 7]));
        assert_eq!(world.commit_state("revpin"), "success");
        assert_eq!(
            world.writes_of(|| all(&world, "")
                .ok()
                .says(&["no open pull request shows a sign of change"])
                .code),
            [""; 0]
        );
    }
}

#[tokio::test]
async fn a_green_status_does_not_outlast_the_rules_that_it_was_set_by() {
    let policy = "[gate]\ncodeowners = true\n";
    for (path, text) in [
        ("revpin.toml", "[[require]]\ncount = 2\n"),
        ("CODEOWNERS", "* @ana\n*.md @ben\n"),
        ("revpin.toml", "?"),
    ] {
        let world = World::with_base(&[("revpin.toml", policy), ("CODEOWNERS", "* @ana\n")]).await;
        world.approve("ana");
        world.sync().ok();
        world.on_branch("main", || world.write("CODEOWNERS", "# The same.\n* @ana\n"));
        assert_eq!(
            (taken(&world, ""), world.commit_state("revpin")),
            (json!([]), json!("success"))
        );
        world.on_branch("main", || world.write(path, text));
        all(&world, "").run();
        assert_ne!(world.commit_state("revpin"), "success", "{text}");
    }
}

#[tokio::test]
async fn a_thread_that_was_resolved_is_noticed() {
    let world = World::new().await;
    world.approve("ana");
    world.github.state().thread(Some("ben"), "guide.md", Some(7), "Why?");
    world.sync().ok();
    assert_eq!(world.commit_state("revpin"), "failure");
    world.github.state().threads[0][0]["resolved_by"] = "ben".into();
    all(&world, "").ok();
    assert_eq!(world.commit_state("revpin"), "success");
}

#[tokio::test]
async fn room_under_the_limit_goes_to_green_ones_whose_grounds_may_be_gone() {
    let world = World::new().await;
    world.approve("ana");
    world.sync().ok();
    assert_eq!(world.writes_of(|| all(&world, "--limit 5").ok()), [""; 0]);
    world.github.state().writers.retain(|login| login != "ana");
    all(&world, "--limit 5").ok();
    assert_eq!(world.commit_state("revpin"), "failure");
}

#[tokio::test]
async fn a_missing_status_comes_first_and_one_failure_stops_no_other() {
    let world = World::new().await;
    world.sync().ok();
    world.approve("ana");
    [8, 9].into_iter().for_each(|number| _ = open(&world, number));
    world.github.state().forbidden = vec!["/pulls/8"];
    all(&world, "--limit 2")
        .exits(1)
        .prints(&["#8  Not judged", "#9  Not covered"])
        .says(&["#8: ", "1 more need it"]);
    assert_eq!(world.commit_state("revpin"), "failure");
    all(&world, "--limit 1").ok().prints(&["#7  Covered"]);
}

#[tokio::test]
async fn advice_is_green_whatever_happens_and_ends_when_the_switch_does() {
    let world = World::new().await;
    world.sync().arg("--advisory").ok();
    let status = world.github.state().statuses[0].clone();
    assert_eq!(
        (&status["state"], &status["description"]),
        (&json!("success"), &json!("Advisory only. Not covered: 2 blocks to read"))
    );
    assert!(world.summaries()[0].contains("would be held, but the check is only advisory"));
    assert_eq!((taken(&world, "--advisory"), taken(&world, "")), (json!([]), json!([7])));
    assert_eq!(world.commit_state("revpin"), "failure");

    for forbidden in ["/reviews", "/pulls/7"] {
        world.github.state().statuses.clear();
        world.github.state().forbidden = vec![forbidden];
        world.sync().arg("--advisory").exits(2);
        assert_eq!(world.commit_state("revpin"), "success");
    }
}

#[tokio::test]
async fn an_app_sets_the_status_anew_over_anyone_elses_and_reads_teams() {
    let world = World::with_base(&[("revpin.toml", "[roles]\neditor = ['@acme/editors']\n")]).await;
    let mut state = world.github.state();
    (state.settings.app_token, state.teams_token) =
        (Some("app-token".into()), Some("no other".into()));
    state.teams.insert("acme/editors".into(), vec!["kim".into()]);
    drop(state);
    let as_app = |run: Run| run.env("REVPIN_APP_TOKEN", "app-token").ok().code;
    let setters = || each(&world.github.state().statuses.clone().into(), "/creator/login");
    world.sync().ok();
    as_app(all(&world, ""));
    assert_eq!(setters(), json!(["github-actions[bot]", "acme-gate[bot]"]));
    assert_eq!(world.writes_of(|| as_app(world.sync()) + as_app(all(&world, ""))), [""; 0]);

    world.approve("kim");
    as_app(world.sync());
    assert_eq!(world.commit_state("revpin"), "success");
}

#[tokio::test]
async fn a_run_lists_the_open_pull_requests_once() {
    let world = World::new().await;
    (8..258).for_each(|number| world.github.state().open(number, &format!("{number:040}")));
    world.approve("ana");
    let run = json!({ "event": "pull_request_review", "head_branch": "edit", "head_sha": world.git("rev-parse HEAD") });
    world.write("../event.json", json!({ "workflow_run": run }).to_string());
    let woken = || {
        world
            .elsewhere("sync --repo acme/guide")
            .env("GITHUB_EVENT_PATH", world.path("../event.json"))
    };
    for run in [woken(), world.sync(), all(&world, "--limit 2")] {
        let requests = world.requests_of(|| run.run());
        assert_eq!(
            requests.iter().filter(|line| line.contains("/pulls?")).count(),
            3,
            "{requests:#?}"
        );
        assert!(requests.len() < 40, "{requests:#?}");
    }
    assert_eq!(world.commit_state("revpin"), "success");
}
