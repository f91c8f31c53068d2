//! Which commits `revpin audit` accounts for.

use review_testkit::Scratch;
use serde_json::json;

use crate::merging::Way;
use crate::support::{Programs, each};
use crate::world::World;

#[tokio::test]
async fn a_range_that_cannot_be_audited_names_the_remedy() {
    let world = World::released(&[]).await;
    world.merge(Way::MergeCommit);
    let fork = format!("`{}..main`", world.git("rev-parse --short=7 v1"));
    for (range, parts) in [
        ("main..v1", &["comes after", "`v1..main`"][..]),
        ("main..main", &["no commit", "start the range earlier"]),
        ("--since 2999-01-01", &["no commit in `main since 2999-01-01`"]),
        ("v0..main", &["no revision `v0`", "git fetch --tags"]),
        ("edit..main", &["not among the first parents", &fork]),
        ("v1...main", &["two dots"]),
        ("main", &["FROM..TO", "--since"]),
        ("v1..main --format xlsx", &["--out FILE.xlsx"]),
        ("v1..main --out audit.pdf", &["names no format"]),
    ] {
        world.here(&format!("audit --repo acme/guide {range}")).fails(2, parts);
    }
    world.here("audit --since yesterday").exits(2).says(&["such as 2026-01-31"]);
    world.git("clone --quiet --no-local --depth 1 --branch main ../remote.git ../shallow");
    world
        .here("-C ../shallow audit v1..main --offline")
        .fails(2, &["shallow", "git fetch --unshallow"]);
    world.elsewhere("audit v1..main --repo acme/guide").fails(2, &["inside a clone"]);
}

#[tokio::test]
async fn since_reaches_the_first_commit_and_a_backdated_one_hides_nothing() {
    let world = World::released(&[]).await;
    world.merge(Way::Squash);
    world.write("old.md", "Old.\n");
    world.git("add old.md");
    world
        .program("git")
        .words("commit --quiet --message old")
        .env("GIT_COMMITTER_DATE", "2001-01-01T00:00:00Z")
        .ok();
    world.git("push --quiet ../remote.git main");
    let audit = world.audit("--since 2020-01-01 --json").ok().json();
    assert_eq!(each(&audit["changes"], "/result"), json!(["direct", "uncovered", "direct"]));
    assert_eq!(
        audit["changes"][0]["blocks"],
        json!(["guide.md#intro", "guide.md#dose", "guide.md#storage"])
    );
}

#[tokio::test]
async fn a_range_that_cuts_a_rebase_in_two_is_judged_by_its_part() {
    let world = World::released(&[]).await;
    world.write("more.md", "More.\n");
    world.push();
    world.approve("ana");
    let commits = world.merge(Way::Rebase);
    for is_recorded in [false, true] {
        let change = |range: String| {
            world.audit(&format!("{range} --json")).ok().json()["changes"][0].take()
        };
        let [early, late] =
            [format!("v1..{}", commits[0]), format!("{}..main", commits[0])].map(change);
        assert_eq!(
            [&early["pr"], &early["result"], &early["blocks"]],
            [&json!(7), &json!("uncovered"), &json!(["more.md"])]
        );
        assert_eq!([&late["result"], &late["recorded"]], [&json!("covered"), &json!(is_recorded)]);
        world.sync().ok();
    }
}

#[test]
fn the_example_has_a_history_to_audit_offline() {
    let scratch = Scratch::empty();
    scratch.revpin("example").ok().prints(&["audit v1.0..v1.1 --offline"]);
    let audit = scratch.revpin("-C revpin-example audit v1.0..v1.1 --offline --json").ok();
    assert_eq!(
        each(&audit.json()["changes"], "/result"),
        json!(["covered", "uncovered", "late", "covered"])
    );
    assert_eq!(audit.stderr, "");
}
