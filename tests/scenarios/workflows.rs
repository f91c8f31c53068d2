//! What `init` wrote, run by `act` with no Docker. Each needs that program, `curl` and `jq`.

use review_testkit::{Ran, Run};
use serde_json::{Value, json};

use crate::merging::Way;
use crate::releasing::X64;
use crate::support::project_root;
use crate::world::{STATE, World};

const JOB_TOKEN: &str = "job-token";

/// A private repository, set up from a release that is private if `source_token` says so.
async fn set_up(flags: &str, source_token: Option<&str>) -> World {
    let world = World::new().await;
    world.release(&world.archive(), source_token);
    world.set_up(flags);
    check_out(&world);
    world
}

/// GitHub runs the workflows of the default branch.
fn check_out(world: &World) {
    world.git("clone --quiet --branch main ../remote.git ../main");
    let mut state = world.github.state();
    (state.serves_git, state.token) = (true, Some(JOB_TOKEN.into()));
}

/// Runs `workflow` for an event. Each action has a stand-in, which leaves its traces in `../kept`.
fn act(world: &World, workflow: &str, (name, mut event): (&str, Value)) -> Run {
    event["repository"] = json!({ "full_name": "acme/guide", "default_branch": "main" });
    world.write("../event.json", event.to_string());
    let stand_ins = project_root().join("tests/actions");
    let actions = ["cache@v5", "upload-artifact@v6", "create-github-app-token@v3"].map(|action| {
        let directory = stand_ins.join(action.split('@').next().unwrap());
        format!("--local-repository=actions/{action}={}", directory.display())
    });
    let variables = [
        "GITHUB_REPOSITORY=acme/guide".to_owned(),
        format!("GITHUB_API_URL={}", world.github.api_url()),
        format!("GITHUB_GRAPHQL_URL={}/api/graphql", world.origin()),
        format!("KEPT={}", world.path("../kept").display()),
    ];
    let run = world.program("act").within(world.path("../main")).env("ACT_DISABLE_VERSION_CHECK", "1").words(&format!(
        "{name} --workflows .github/workflows/{workflow}.yml --eventpath ../event.json --secret GITHUB_TOKEN={JOB_TOKEN} \
         --platform ubuntu-latest=-self-hosted --no-cache-server --container-daemon-socket=- --action-offline-mode"
    ));
    actions.into_iter().chain(variables.map(|it| format!("--env={it}"))).fold(run, Run::arg)
}

/// `act` starts no workflow when another ends, so this does what GitHub would.
fn woken(world: &World, by: &str) -> Run {
    let pull = world.github.state().pulls[0].clone();
    let own = json!({ "pull_request": { "number": 7, "head": { "sha": pull.head }, "base": { "ref": "main" } } });
    act(world, "revpin-wake", (by, own)).ok();
    let run = json!({ "event": by, "head_repository": { "full_name": pull.head_repo }, "head_branch": pull.branch, "head_sha": pull.head, "pull_requests": [] });
    act(world, "revpin", ("workflow_run", json!({ "workflow_run": run })))
}

fn commented(world: &World, body: &str) -> Run {
    let event = json!({ "issue": { "number": 7, "pull_request": { "url": "…" } }, "comment": { "body": body } });
    act(world, "revpin", ("issue_comment", event))
}

fn scheduled(world: &World) -> Run {
    act(world, "revpin-schedule", ("schedule", json!({})))
}

#[track_caller]
fn assert_stopped(world: &World, ran: &Ran, why: &str) {
    assert!(
        ran.code != 0 && ran.stdout.contains(why) && !ran.stdout.contains("Run Main Sync"),
        "{ran}"
    );
    assert_eq!(world.commit_state("revpin"), Value::Null);
}

#[tokio::test]
#[ignore = "needs act"]
#[expect(clippy::print_stdout, reason = "a figure to read, and not to test")]
async fn a_push_a_review_a_comment_and_the_merge_each_reach_the_gate() {
    let world = set_up("", None).await;
    let (run, start) = (woken(&world, "pull_request"), std::time::Instant::now());
    run.ok();
    println!("From archive to status: {:.1?}", start.elapsed());
    assert_eq!(world.commit_state("revpin"), "failure");
    assert!(world.read("../kept/review-page/review.html").contains("guide.md#dose"));
    assert!(world.summaries()[0].contains("download the review page"));

    world.approve("ana");
    woken(&world, "pull_request_review").ok();
    assert_eq!(world.commit_state("revpin"), "success");
    assert_eq!(world.requests_of(|| commented(&world, &world.summaries()[0]).ok()), [""; 0]);

    let defect = "block: #dose\nkind: defect\n\nToo much.";
    world.github.comment("ben", defect);
    commented(&world, defect).ok();
    assert_eq!(world.commit_state("revpin"), "failure");

    world.merge(Way::Squash);
    woken(&world, "pull_request").ok();
    assert!(world.stored(STATE).contains("outcome-pr7-"));
    assert!(world.summaries()[0].contains("merged over an objection"));
}

#[tokio::test]
#[ignore = "needs act"]
async fn a_fork_is_judged_also_when_it_keeps_the_workflow_from_waking() {
    let world = set_up("", None).await;
    world.github.state().pulls[0].head_repo = Some("eve/guide".into());
    woken(&world, "pull_request").ok();
    assert_eq!(world.commit_state("revpin"), "failure");

    world.write(".github/workflows/mine.yml", "on: pull_request\njobs:\n  revpin: {}\n");
    world.push();
    assert_eq!(world.commit_state("revpin"), Value::Null);
    scheduled(&world).ok();
    assert_eq!(world.commit_state("revpin"), "failure");
    assert!(world.summaries()[0].contains("changes `.github/workflows/mine.yml`"));
    assert_eq!(world.writes_of(|| scheduled(&world).ok()), [""; 0]);
}

#[tokio::test]
#[ignore = "needs act"]
async fn a_wrong_checksum_stops_the_job() {
    let world = set_up("", None).await;
    // It would unpack and run, as xz passes over padding.
    world.github.state().release.files.get_mut(X64).unwrap().extend([0; 4]);
    assert_stopped(
        &world,
        &commented(&world, "Ping.").run(),
        "does not have the SHA-256 that is pinned",
    );
}

#[tokio::test]
#[ignore = "needs act"]
async fn a_run_that_cannot_install_takes_a_green_status_back() {
    let world = set_up("", None).await;
    world.approve("ana");
    world.github.state().release.files.clear();
    for run in [|it: &World| commented(it, "Stop."), |it: &World| woken(it, "pull_request_review")]
    {
        world.sync().ok();
        assert_eq!(world.commit_state("revpin"), "success");
        run(&world).exits(1);
        assert_eq!(world.commit_state("revpin"), "error");
    }
}

#[tokio::test]
#[ignore = "needs act"]
async fn a_private_copy_takes_its_secret_and_an_app_sets_the_status() {
    let world = set_up("--app 42", Some("source-token")).await;
    world.github.state().settings.app_token = Some("token-of-42-by-key".into());
    assert_stopped(&world, &commented(&world, "Ping.").run(), "set the secret REVPIN_SOURCE_TOKEN");

    let with_source =
        || commented(&world, "Ping.").words("--secret REVPIN_SOURCE_TOKEN=source-token");
    let setter = || world.github.state().statuses.last().unwrap()["creator"]["login"].clone();
    with_source().exits(1);
    assert_eq!(setter(), "github-actions[bot]");
    with_source().words("--secret REVPIN_APP_KEY=key").ok();
    assert_eq!(setter(), "acme-gate[bot]");
    let mut carrying = world.github.requests();
    carrying.retain(|it| it.authorization.as_deref() == Some("Bearer source-token"));
    assert!(carrying.iter().all(|it| it.line.contains("/acme/revpin")), "{carrying:?}");
}

#[tokio::test]
#[ignore = "needs act"]
async fn an_enterprise_server_ends_green_with_no_artifact_and_advice_is_green() {
    let world = set_up("--advisory", None).await;
    commented(&world, "Ping.").words("--env GITHUB_SERVER_URL=https://git.example.org").ok();
    assert_eq!(world.commit_state("revpin"), "success");
    assert!(!world.path("../kept").exists());
    assert!(
        matches!(&world.summaries()[..], [it] if it.contains("only advisory") && !it.contains("download"))
    );
}

/// `rustup` and `cargo` that take a second, and fail if they are handed the secret or no such commit.
fn with_toolchain(world: &World, run: Run) -> Run {
    let cargo = r#"#!/bin/sh -e
env | grep -q source-token && exit 1
echo "$@" >> "$KEPT.builds"
case "$1" in toolchain) exit ;; esac
git --git-dir "${7#file:}" cat-file -e "$9"
mkdir -p "$5" && tar -xf "$KEPT/../packed.tar.xz" -C "$5" --strip-components 1
"#;
    for program in ["../tools/rustup", "../tools/cargo"] {
        world.write(program, cargo.replace("$KEPT/..", &world.path("..").display().to_string()));
        world.make_executable(program);
    }
    run.env(
        "PATH",
        format!(
            "{}:{}",
            world.path("../tools").display(),
            std::env::var_os("PATH").unwrap().display()
        ),
    )
}

#[tokio::test]
#[ignore = "needs act"]
async fn with_no_archive_it_is_built_once_and_the_schedule_fills_the_cache() {
    let world = World::new().await;
    world.archive();
    world.github.state().release.token = Some("source-token".into());
    world.set_up(&format!("--rev {}", world.git("rev-parse main")));
    check_out(&world);
    let schedule = || with_toolchain(&world, scheduled(&world));
    assert_stopped(&world, &schedule().run(), "set the secret REVPIN_SOURCE_TOKEN");

    schedule().words("--secret REVPIN_SOURCE_TOKEN=source-token").ok();
    world.approve("ana");
    with_toolchain(&world, woken(&world, "pull_request_review")).ok();
    assert_eq!(world.commit_state("revpin"), "success");
    assert_eq!(world.read("../kept.builds").matches("install --locked").count(), 1);
}

#[tokio::test]
#[ignore = "needs act"]
async fn the_released_workflows_still_run() {
    let world = World::new().await;
    world.archive();
    world.on_branch("main", || world.write_released_workflows());
    check_out(&world);
    // As a cache that was filled once.
    world.write("../kept/cache/.keep", "");
    world.program("tar").words("-xf ../packed.tar.xz -C ../kept/cache --strip-components 1").ok();
    with_toolchain(&world, woken(&world, "pull_request")).ok();
    assert_eq!(world.commit_state("revpin"), "failure");
}
