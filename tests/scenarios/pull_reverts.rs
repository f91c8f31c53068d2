//! Taking approved work out, and waiving: how each face shows it, and how it is signed off.

use serde_json::{Value, json};

use crate::support::{assert_fits, each};
use crate::world::{URL, World};

const SHOP: &str = "def refund(amount):\n    pay(amount)\n\n\ndef legacy():\n    pass\n";
const CHECK: &str = "    assert amount < LIMIT\n";
const REVERTED: [&str; 3] =
    ["shop.py#legacy stale", "shop.py#refund stale", "test_shop.py#test_limit stale"];

/// ana approves a limit check, its test and a deletion. The author then pushes all three away.
async fn with_approved_work_taken_out(is_recorded: bool) -> World {
    let world = World::with_base(&[("shop.py", SHOP)]).await;
    world.write("shop.py", format!("def refund(amount):\n{CHECK}    pay(amount)\n"));
    world.write("test_shop.py", "def test_limit():\n    refund(LIMIT)\n");
    world.push();
    world.approve("ana");
    if is_recorded {
        world.sync().ok();
    }
    world.write("shop.py", SHOP);
    world.remove("test_shop.py");
    world.push();
    world
}

/// What the terminal, the summary, the report and the page say.
fn faces(world: &World) -> [String; 4] {
    world.sync().ok();
    let printed = |command: &str| world.elsewhere(&format!("{command} {URL}")).ok().stdout;
    world.elsewhere(&format!("page {URL} --out page.html")).ok();
    let page = world.read("../elsewhere/page.html");
    [printed("status --diff"), world.summaries().remove(0), printed("report"), page]
}

fn flagged(status: &Value, flag: &str) -> Value {
    let blocks = status["blocks"].as_array().unwrap().iter();
    blocks.filter(|block| block[flag] == true).map(|block| block["label"].clone()).collect()
}

#[tokio::test]
async fn a_revert_a_dropped_file_and_an_undone_deletion_hold_the_gate_in_every_face() {
    for is_recorded in [false, true] {
        let world = with_approved_work_taken_out(is_recorded).await;
        let status = world.expect(false, &REVERTED);
        assert_fits("status", &status);
        assert_eq!(flagged(&status, "reverted"), flagged(&status, "uncovered"));
        assert_eq!(status["facts"]["uncoveredBlocks"], 3);

        let diffs = ["-    assert amount < LIMIT", "-def test_limit():", "+def legacy():"];
        world.elsewhere(&format!("status {URL} --diff --check")).exits(1).prints(&diffs);
        for face in faces(&world) {
            for part in ["shop.py#refund", "shop.py#legacy", "reverted: no longer added"] {
                assert!(face.replace('\\', "").contains(part), "no {part:?} in {face}");
            }
            assert!(!face.contains("no block has changed"), "{face}");
        }
        assert_eq!(world.commit_state("revpin"), "failure");
    }
}

#[tokio::test]
async fn a_reverted_block_is_signed_off_by_its_label_by_all_or_by_approve() {
    for labels in [Some("shop.py#refund #legacy test_shop.py#*"), Some("--all"), None] {
        let world = with_approved_work_taken_out(true).await;
        world.github.state().viewer = Some("ben".into());
        match labels {
            Some(labels) => _ = world.here(&format!("verdict --pr {URL} {labels}")).ok(),
            None => world.approve("ben"),
        }
        assert_eq!(world.expect(true, &[])["malformed"], json!([]));

        world.sync().ok();
        world.commit("a later head");
        world.push();
        world.expect(true, &[]);
    }
}

#[tokio::test]
async fn a_revert_holds_when_the_approved_commit_is_gone() {
    let world = with_approved_work_taken_out(true).await;
    world.git("reset --quiet --soft main");
    world.push();
    world.on_remote("gc --quiet --prune=now");
    world.remove("../home/.cache");
    world.expect(false, &REVERTED);

    world.github.comment(
        "ben",
        "block: shop.py#refund shop.py#legacy test_shop.py#test_limit\nverdict: ok",
    );
    world.expect(true, &[]);
}

#[tokio::test]
async fn a_change_that_the_base_has_made_too_is_not_reverted() {
    let world = World::new().await;
    world.approve("ana");
    world.on_branch("main", || {
        world.edit("guide.md", "5 mg", "10 mg");
        world.edit("guide.md", "a pharmacist", "a doctor");
    });
    world.git("rebase --quiet main");
    world.push();
    assert_eq!(each(&world.expect(true, &[])["blocks"], "/label"), json!(["guide.md#storage"]));
}

#[tokio::test]
async fn a_waiver_is_never_shown_as_reading() {
    const REQUIRE: &str = "[roles]\nsme = ['ana']\n[[require]]\npaths = ['*.md']\nrole = 'sme'\n";
    for (policy, waived, effect, row) in [
        ("", json!(["guide.md#dose", "guide.md#storage"]), "waived by ben (counts)", "| current |"),
        (REQUIRE, json!([]), "waived by ben (not enough", "| current; not enough"),
    ] {
        let world = World::with_base(&[("revpin.toml", policy)]).await;
        world.github.state().viewer = Some("ben".into());
        world.here(&format!("verdict --pr {URL} --all --waive outage")).ok();
        assert_eq!(flagged(&world.status(), "waived"), waived);

        let [terminal, summary, report, page] = faces(&world);
        for face in [&terminal, &summary, &page] {
            assert!(face.contains("ben has waived 2") && face.contains("outage"), "{face}");
            assert!(!face.contains("ben has read"), "{face}");
        }
        assert!(["| waived |", "| outage |", row].iter().all(|it| report.contains(it)), "{report}");
        for face in [terminal, summary] {
            assert!(face.replace('\\', "").contains(effect), "no {effect:?} in {face}");
        }
    }
}
