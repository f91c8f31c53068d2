//! The outcome that `sync` writes when it sees a merge.

use serde_json::{Value, json};

use crate::merging::Way;
use crate::support::each;
use crate::world::{STATE, URL, World};

fn outcomes(world: &World) -> Vec<String> {
    let files = world.on_remote(&format!("ls-tree -r --name-only {STATE}"));
    files.lines().filter(|path| path.contains("/outcomes/")).map(str::to_owned).collect()
}

fn read(world: &World, path: &str) -> Value {
    serde_json::from_str(&world.on_remote(&format!("show {STATE}:{path}"))).unwrap()
}

/// Lets `edit` change a checkout of the state branch, and pushes that.
fn tamper(world: &World, edit: impl FnOnce()) {
    world.git(&format!("fetch --quiet ../remote.git +{STATE}:{STATE}"));
    world.on_branch(STATE, edit);
}

#[tokio::test]
async fn it_is_written_once_with_its_grounds_and_nothing_later_changes_it() {
    let world = World::released(&[("revpin.toml", "[gate]\n")]).await;
    let (base, head) = (world.git("rev-parse main"), world.git("rev-parse edit"));
    let id = world.github.comment("ana", &format!("block: guide.md#*\nverdict: ok\nat: {head}"));
    world.sync().ok();
    assert_eq!(outcomes(&world), [""; 0]);
    let commit = world.merge(Way::Squash).remove(0);
    world.sync().ok().prints(&["Covered"]);

    let outcome = read(&world, &format!("todos/outcomes/outcome-pr7-{commit}.json"));
    let keys = [
        "/$schema",
        "/result",
        "/merge/base",
        "/merge/commit",
        "/merge/head",
        "/revpin",
        "/blocks/0/verdicts/0/by",
    ];
    let expected =
        ["revpin-outcome/v1", "covered", &base, &commit, &head, env!("CARGO_PKG_VERSION"), "ana"];
    assert_eq!(keys.map(|key| outcome.pointer(key).unwrap().as_str().unwrap()), expected);
    assert_eq!(outcome["policy"], review_model::Hash::of("[gate]\n").as_str());
    assert_ne!(outcome["blocks"][0]["base"], outcome["blocks"][0]["head"]);

    world.github.state().writers.clear();
    world.github.state().delete_comment(id);
    world.sync().ok();
    assert_eq!((outcomes(&world).len(), read(&world, &outcomes(&world)[0])), (1, outcome));
    assert_eq!(world.status()["covered"], true);
    let requests =
        world.requests_of(|| assert_eq!(each(&world.changes(""), "/recorded"), json!([true])));
    assert!(requests.len() <= 1, "{requests:?}");
    assert_eq!(
        world.requests_of(|| assert_eq!(world.results("--offline"), json!(["covered"]))),
        [""; 0]
    );
}

#[tokio::test]
async fn a_late_verdict_is_added_beside_it() {
    let world = World::released(&[]).await;
    world.merge(Way::MergeCommit);
    world.sync().ok();
    let first = read(&world, &outcomes(&world)[0]);
    assert!(world.summaries()[0].contains("merged unread"));
    assert_eq!(world.writes_of(|| world.sync().ok()), [""; 0]);

    world.github.comment("ana", "block: guide.md#dose\nverdict: ok");
    world.sync().ok();
    let change = &world.changes("--offline")[0];
    assert_eq!(
        (&change["result"], &change["blocks"]),
        (&json!("uncovered"), &json!(["guide.md#storage"]))
    );

    world.github.comment("ben", "block: guide.md#storage\nverdict: changes");
    world.sync().ok();
    assert!(
        world.summaries()[0].contains("read after the merge")
            && !world.summaries()[0].contains("Covered")
    );
    assert_eq!(world.results("--offline"), json!(["late"]));
    assert_eq!(read(&world, &outcomes(&world)[1]), first);
    assert_eq!(world.writes_of(|| world.sync().ok()), [""; 0]);
}

#[tokio::test]
async fn a_record_with_no_outcome_is_audited_by_the_permissions_that_it_holds() {
    let world = World::released(&[]).await;
    world.approve("ana");
    world.sync().ok();
    world.merge(Way::Rebase);
    world.github.state().writers.clear();
    world.audit("v1..main --check").ok().prints(&["Worked out without an outcome", "(#7)"]);
    world.audit("v1..main --check --offline").exits(1).prints(&["no outcome is on record"]);
}

#[tokio::test]
async fn none_is_written_while_something_is_not_known() {
    let world = World::released(&[]).await;
    world.approve("ana");
    world.sync().ok();
    world.merge(Way::Rebase);
    world.github.state().forbidden.extend(["Landed", "/pulls?per_page"]);
    world.sync().exits(1).says(&["which commits its merge brought"]);
    assert_eq!(outcomes(&world), [""; 0]);
    world.github.state().forbidden.clear();
    world.sync().ok();
    assert_eq!(outcomes(&world).len(), 1);
}

#[tokio::test]
async fn one_that_is_not_of_the_commit_that_landed_is_not_used() {
    for (key, why) in [
        ("commit", "the outcome of another commit"),
        ("base", "did not lead to it"),
        ("at", "outcome-pr7"),
    ] {
        let world = World::released(&[]).await;
        let head = world.git("rev-parse edit");
        world.merge(Way::Squash);
        world.sync().ok();
        let path = &outcomes(&world)[0];
        let mut outcome = read(&world, path);
        (outcome["result"], outcome["merge"][key]) =
            (json!("covered"), if key == "at" { json!(1) } else { json!(head) });
        tamper(&world, || world.write(path, outcome.to_string()));
        world.audit("v1..main --check").exits(1).says(&["is not used", why]);
    }
}

#[tokio::test]
async fn a_comment_on_what_merged_before_revpin_came_brings_no_summary() {
    let world = World::released(&[]).await;
    world.merge(Way::Squash);
    let event = json!({ "issue": { "number": 7, "pull_request": { "url": URL } }, "repository": { "full_name": "acme/guide" } });
    world.write("../event.json", event.to_string());
    let sync = world
        .elsewhere("sync")
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_EVENT_NAME", "issue_comment");
    let sync = sync.env("GITHUB_EVENT_PATH", world.path("../event.json"));
    assert_eq!(world.writes_of(|| sync.ok().says(&["kept no record"]).code), [""; 0]);
}
