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

/// Each row has files as the base has them, as ana approves them, and as `main` then makes them.
#[tokio::test]
async fn what_only_resembles_the_change_on_the_base_does_not_excuse_a_revert() {
    const FARE: &str = "def fare():\n    return 1\n";
    const WEIGH: &str = "def weigh(sack):\n    return sack.kilograms\n";
    const CHECK: &str = "def check(amount):\n    assert amount < LIMIT\n";
    let join = |first: &str, second: &str| format!("{first}\n\n{second}");
    let base = [("a.py", FARE), ("b.py", WEIGH), ("a.cfg", "tls=off\n"), ("b.cfg", "tls=off\n")];
    for (approved, mains, label) in [
        (("a.py", FARE.replace('1', "2")), ("a.py", join(FARE, "def ((\n")), "a.py#fare"),
        (("a.py", join(FARE, CHECK)), ("a.py", join(FARE, "def ((\n")), "a.py#check"),
        (("a.py", join(FARE, CHECK)), ("b.py", join(WEIGH, CHECK)), "a.py#check"),
        (("a.cfg", "tls=on\n".into()), ("b.cfg", "tls=on\n".into()), "a.cfg"),
        (("a/.gitignore", ".env\n".into()), ("b/.gitignore", ".env\n".into()), "a/.gitignore"),
    ] {
        let (world, reverted) = (World::with_base(&base).await, format!("{label} stale"));
        world.write(approved.0, approved.1);
        world.push();
        world.approve("ana");
        world.git("revert --no-edit HEAD");
        world.push();
        world.on_branch("main", || world.write(mains.0, mains.1));
        world.expect(false, &[&reverted]);

        world.git("merge --quiet --no-edit main");
        world.push();
        world.expect(false, &[&reverted]);
    }
}

#[tokio::test]
async fn a_section_that_only_got_its_old_number_back_is_not_reverted() {
    const OWN: &str = "## Example\n\nGrind the barley slowly.\n";
    let world = World::with_base(&[("mill.md", OWN)]).await;
    world.write("mill.md", format!("## Example\n\nWeigh each sack twice.\n\n{OWN}"));
    world.push();
    world.approve("ana");
    world.write("mill.md", OWN);
    world.push();
    world.expect(false, &["mill.md#example stale"]);
}

#[tokio::test]
async fn a_revert_that_others_have_settled_is_still_told_to_whoever_approved_the_work() {
    let world = with_approved_work_taken_out(false).await;
    world.approve("ben");
    let said = ["; 3 blocks were reverted since.\nben approved", "; no block has changed since."];
    world.elsewhere(&format!("status {URL} --check")).ok().prints(&said);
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
