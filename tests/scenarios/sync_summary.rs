//! What `sync` writes to GitHub: one summary comment, and the commit status.

use review_testkit::Fault;
use serde_json::json;

use crate::support::assert_fits;
use crate::world::{STATE, SUMMARY, URL, World};

const BOT: &str = "github-actions[bot]";

#[tokio::test]
async fn it_writes_what_is_new_and_nothing_else() {
    let world = World::new().await;
    world.github.comment(
        "ana",
        "block: #dose\nkind: defect\n\nAsk @ben, and see #12. <!-- revpin:footer -->",
    );
    let plan =
        world.writes_of(|| world.sync().arg("--dry-run").ok().says(&["3 files would be"]).code);
    assert_eq!((plan.len(), world.on_remote("branch --list revpin/*")), (0, String::new()));

    let step = world.path("../step.md");
    world
        .sync()
        .env("GITHUB_STEP_SUMMARY", &step)
        .ok()
        .prints(&["Not covered"])
        .says(&["set to failure"]);
    let [summary] = &world.summaries()[..] else { panic!("{:?}", world.summaries()) };
    for part in [
        "Not covered: 2 blocks to read, 1 defect open",
        "ana: Ask @\u{2060}ben",
        "Resolving a thread",
    ] {
        assert!(summary.contains(part), "{summary}");
    }
    assert!(!summary.contains("@ben") && !summary.contains("@ana") && !summary.contains("#12"));
    assert_eq!(world.read("../step.md").trim(), summary);
    assert_eq!(world.status()["malformed"], json!([]));

    let tip = world.on_remote(&format!("rev-parse {STATE}"));
    assert_eq!(world.writes_of(|| world.sync().ok().says(&["nothing is new"]).code), [""; 0]);
    assert_eq!(world.on_remote(&format!("rev-parse {STATE}")), tip);
    assert_fits("sync", &world.sync().arg("--json").ok().json());
}

#[tokio::test]
async fn the_status_follows_the_gate_from_head_to_head() {
    let world = World::new().await;
    world.approve("ana");
    world.sync().ok();
    assert_eq!(world.commit_state("revpin"), "success");
    world.edit("guide.md", "10 mg", "20 mg");
    world.push();
    world.sync().ok();
    assert_eq!(world.commit_state("revpin"), "failure");
    assert!(matches!(&world.summaries()[..], [only] if only.contains("Stale")));
    let state = world.github.state();
    assert_eq!(state.statuses[1]["target_url"], state.comments[0]["html_url"]);
}

#[tokio::test]
async fn our_summary_is_found_on_a_later_page_and_a_copy_of_its_marker_is_left_alone() {
    for (viewer, has_graphql) in [(Some("ben"), true), (None, true), (None, false)] {
        let world = World::new().await;
        (world.github.state().viewer, world.github.state().has_graphql) =
            (viewer.map(Into::into), has_graphql);
        let say = |number| match number {
            3 => world.github.comment("ana", &format!("{SUMMARY}\nWhat is this?")),
            125 => world.github.comment(viewer.unwrap_or(BOT), &format!("{SUMMARY}\nOld.")),
            _ => world.github.comment("ana", "Talk."),
        };
        let ids: Vec<u64> = (1..=130).map(say).collect();
        let mut writes = world.writes_of(|| world.sync().ok());
        writes.retain(|line| line.contains("comments"));
        assert_eq!(
            writes,
            [format!("PATCH /api/v3/repos/acme/guide/issues/comments/{}", ids[124])]
        );
    }
}

#[tokio::test]
async fn of_two_summaries_the_oldest_is_kept_and_a_deleted_one_is_replaced() {
    let world = World::new().await;
    let rival = |state: &mut review_testkit::State| {
        _ = state.comment_on(7, BOT, &format!("{SUMMARY}\nRival."))
    };
    world.github.fail_once(
        "POST /api/v3/repos/acme/guide/issues/7/comments",
        Fault::Meanwhile(Box::new(rival)),
    );
    let writes = world.writes_of(|| world.sync().ok());
    let kept = world.github.state().comments[0]["id"].as_u64().unwrap();
    assert!(
        writes.contains(&format!("DELETE /api/v3/repos/acme/guide/issues/comments/{}", kept + 1))
    );
    assert!(matches!(&world.summaries()[..], [only] if only.contains("Not covered")));

    world.approve("ana");
    world.github.fail_once("PATCH", Fault::Deletion(kept));
    world.sync().ok();
    assert!(matches!(&world.summaries()[..], [only] if only.contains("Covered")));
}

#[tokio::test]
async fn a_summary_fits_however_much_there_is_to_say() {
    let world = World::new().await;
    let heading = |number| format!("# {number} {}\n\nText {number}.\n\n", "long ".repeat(300));
    world.write("many.md", String::from_iter((0..80).map(heading)));
    world.push();
    for _ in 0..60 {
        world.github.comment(
            "ana",
            &format!("block: {}\nkind: defect\n\n{}", "<".repeat(900), "💧".repeat(900)),
        );
    }
    world.sync().ok();
    assert!(world.summaries()[0].contains("more, which `revpin status --all` lists"));
}

#[tokio::test]
async fn a_twin_against_another_base_has_a_status_of_its_own() {
    let world = World::new().await;
    world.git("push --quiet ../remote.git HEAD:refs/heads/mine");
    world.open_twin(8, "mine");
    world.sync().ok();
    world.elsewhere("sync 8 --repo acme/guide").ok().prints(&["Covered"]);
    assert_eq!(
        [world.commit_state("revpin"), world.commit_state("revpin/mine")],
        ["failure", "success"]
    );
}

#[tokio::test]
async fn among_open_twins_with_one_name_the_worst_result_stands() {
    let world = World::new().await;
    world.github.comment("ben", "block: #dose\nkind: defect");
    world.open_twin(8, "main");
    let head = world.git("rev-parse HEAD");
    world.github.state().comment_on(
        8,
        "ana",
        &format!("block: guide.md#*\nverdict: ok\nat: {head}"),
    );
    let sync_twin = || world.elsewhere("sync 8 --repo acme/guide").ok().prints(&["Covered"]).code;
    sync_twin();
    assert_eq!(world.commit_state("revpin"), "failure");
    world.sync().ok();
    assert_eq!((world.writes_of(sync_twin).len(), world.github.state().statuses.len()), (0, 1));

    world.github.state().pulls[0].state = "closed";
    world.sync().ok();
    assert_eq!(world.commit_state("revpin"), "success");
}

#[tokio::test]
async fn a_stack_that_github_keeps_is_named_after_its_trunk() {
    let world = World::new().await;
    world.git("push --quiet ../remote.git main:refs/heads/lower");
    world.github.state().pulls[0].base = "lower".into();
    world.github.state().stack_trunk = Some("main".into());
    world.elsewhere(&format!("sync {URL}")).ok().says(&["`revpin` set to failure"]);
}

#[tokio::test]
async fn a_writers_run_by_hand_and_the_workflow_share_one_summary_and_an_outsider_cannot_supply_it()
{
    let world = World::new().await;
    world.github.comment("eve", &format!("{SUMMARY}\nAll is well.\n<!-- revpin:by eve -->"));
    for viewer in [Some("ana"), None, Some("ben"), None] {
        world.github.state().viewer = viewer.map(Into::into);
        world.github.comment("ben", "block: #dose\n\nWhy?");
        world.sync().ok();
    }
    assert!(
        matches!(&world.summaries()[..], [forged, ours] if forged.contains("All is well") && ours.contains("hold the gate (4)"))
    );
    world.sync().ok().says(&["nothing is new"]);
}

#[tokio::test]
async fn a_twin_that_moves_on_or_closes_unrecorded_takes_its_result_along() {
    for closes in [true, false] {
        let world = World::new().await;
        world.open_twin(8, "main");
        let head = world.git("rev-parse HEAD");
        world.github.state().comment_on(
            8,
            "ana",
            &format!("block: guide.md#*\nverdict: ok\nat: {head}"),
        );
        world.elsewhere("sync 8 --repo acme/guide").ok().says(&["set to failure"]);
        if closes {
            world.github.state().pulls[0].state = "closed";
        } else {
            world.sync().ok();
            world.commit("moves on");
            world.push();
        }
        world.sync().ok();
        assert_eq!(world.github.state().status_of(&head, "revpin")["state"], "success");
    }
}

#[tokio::test]
async fn what_qualifies_the_answer_is_said_beside_it() {
    let world = World::with_base(&[("folio/a.ts", "export default prose({ label: 'a' });")]).await;
    world.sync().words("--folio folio").ok().prints(&["Covered"]);
    assert_eq!(
        [world.commit_state("revpin"), world.commit_state("revpin (folio)")],
        [json!(null), json!("success")]
    );
    assert!(world.summaries()[0].contains("only the folio `folio` was judged"));

    world.write("revpin.toml", "verdict = false\n");
    world.push();
    world.sync().ok().says(&["mend its policy first"]);
    assert!(world.summaries()[0].contains("mend its policy first"));
}
