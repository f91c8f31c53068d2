//! `revpin audit` with no set-up: from history and the forge alone.

use review_testkit::Fault;
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::merging::Way;
use crate::support::each;
use crate::world::{URL, World, assert_lists};

const WAYS: [Way; 4] = [Way::MergeCommit, Way::Squash, Way::Rebase, Way::FastForward];

/// The pull request has two commits, and ana has approved the second or only the first.
async fn reviewed(is_read: bool) -> World {
    let world = World::released(&[]).await;
    world.approve("ana");
    world.edit("guide.md", "cold", "chilled");
    world.push();
    if is_read {
        world.approve("ana");
    }
    world
}

#[tokio::test]
async fn every_way_of_merging_is_one_change_that_is_judged_by_what_was_read() {
    for (way, is_read) in WAYS.into_iter().flat_map(|way| [(way, true), (way, false)]) {
        let world = reviewed(is_read).await;
        let commits = world.merge(way);
        let changes = world.changes("");
        let (result, unread) = if is_read {
            ("covered", json!([]))
        } else {
            ("uncovered", json!(["guide.md#storage"]))
        };
        let found =
            ["/pr", "/result", "/blocks", "/commits", "/commit"].map(|key| each(&changes, key));
        let expected = [
            json!([7]),
            json!([result]),
            json!([unread]),
            json!([commits]),
            json!([commits.last()]),
        ];
        assert_eq!(found, expected, "{way:?}");
        assert_eq!(world.status()["covered"], is_read, "{way:?}");
    }
}

#[tokio::test]
async fn a_merge_queue_lands_it_on_a_base_that_its_reviewer_never_saw() {
    for way in [Way::MergeCommit, Way::Squash, Way::Rebase] {
        let world = reviewed(true).await;
        world.land(8, "ahead.md", |head| world.github.state().approve_on(8, "ben", head));
        world.on_branch("main", || world.edit("guide.md", "pharmacist", "doctor"));
        world.merge(way);
        assert_eq!(world.results(""), json!(["covered", "direct", "covered"]), "{way:?}");
    }
}

#[tokio::test]
async fn an_edit_in_the_merge_itself_is_unread() {
    for way in [Way::MergeCommit, Way::Squash, Way::Rebase] {
        let world = reviewed(true).await;
        world.merge_with(way, || world.edit("guide.md", "first treatment", "last treatment"));
        assert_eq!(each(&world.changes(""), "/blocks"), json!([["guide.md#intro"]]), "{way:?}");
    }
    let world = reviewed(true).await;
    world.on_branch("main", || world.edit("guide.md", "5 mg", "4 mg"));
    world.merge(Way::MergeCommit);
    let resolved = &world.changes("")[1];
    assert_eq!(
        (&resolved["result"], &resolved["blocks"]),
        (&json!("uncovered"), &json!(["guide.md#dose"]))
    );
}

#[tokio::test]
async fn a_tag_with_no_commit_is_on_what_was_pushed_and_not_on_the_squash() {
    let world = World::released(&[]).await;
    world.github.state().forbidden.push("/activity");
    world.github.comment("ana", "block: guide.md#*\nverdict: ok");
    world.merge_with(Way::Squash, || world.edit("guide.md", "10 mg", "90 mg"));
    assert_eq!(each(&world.changes(""), "/blocks"), json!([["guide.md#dose"]]));
}

#[tokio::test]
async fn a_deleted_fork_and_a_token_without_graphql_change_nothing() {
    let world = reviewed(true).await;
    world.merge(Way::Rebase);
    world.github.state().pulls[0].head_repo = None;
    assert_eq!(world.results(""), json!(["covered"]));
    world.github.state().has_graphql = false;
    assert_eq!(world.results("--refresh"), json!(["covered"]));
}

#[tokio::test]
async fn a_direct_commit_is_direct_whatever_its_message_says() {
    let world = reviewed(true).await;
    world.merge(Way::Squash);
    world.edit("guide.md", "10 mg", "90 mg");
    let commit = world.commit("Raise the dose (#7)");
    world.git("push --quiet ../remote.git main");
    let direct = &world.changes("")[1];
    assert_eq!(
        ["pr", "result", "commit", "blocks"].map(|key| direct[key].clone()),
        [json!(null), json!("direct"), json!(commit), json!(["guide.md#dose"])]
    );
    let ran = world.audit("v1..main --check --allow overridden,late").exits(1);
    ran.prints(&[
        "Not covered: 1 commit had no pull request; ",
        &format!("/acme/guide/commit/{commit}"),
    ]);
}

#[tokio::test]
async fn only_what_was_said_by_the_merge_counts_and_the_printed_command_clears_the_debt() {
    let world = reviewed(false).await;
    world.merge_with(Way::Squash, || world.edit("guide.md", "first treatment", "last treatment"));
    world
        .elsewhere(&format!("status {URL} --check"))
        .exits(1)
        .prints(&["merged unread", "2 blocks to read"]);
    world.elsewhere(&format!("page {URL} --out page.html")).ok();
    assert!(world.read("../elsewhere/page.html").contains("last treatment"));
    world.approve("ben");
    assert_eq!(each(&world.changes(""), "/blocks"), json!([["guide.md#intro"]]));

    let printed = world.audit("v1..main").ok().stdout;
    let command = printed.lines().find_map(|line| line.split_once("Clear it: revpin ")).unwrap().1;
    world.github.state().viewer = Some("ana".into());
    world.elsewhere(command).ok();
    let late = &world.changes("")[0];
    assert_eq!((&late["result"], &late["blocks"]), (&json!("late"), &json!([])));
    world.audit("v1..main --check").exits(1).prints(&["Read after the merge: guide.md#intro"]);
    world.audit("v1..main --check --allow late").ok();
    world
        .elsewhere(&format!("status {URL} --check"))
        .exits(1)
        .prints(&["Late: read after the merge"]);
}

#[tokio::test]
async fn an_objection_counts_as_it_stood_at_the_merge() {
    let world = reviewed(true).await;
    let id = world.github.comment("ben", "block: guide.md#dose\nkind: defect\n\nToo much.");
    world.merge(Way::Squash);
    world
        .audit("v1..main")
        .ok()
        .prints(&["merged over an objection", &format!("issuecomment-{id}")]);
    world.github.comment("ben", &format!("resolve: review-pr7-c{id}\ndecision: withdrawn"));
    assert_eq!(world.results(""), json!(["late"]));

    let world = reviewed(true).await;
    world.merge(Way::Squash);
    world.github.comment("ben", "block: guide.md#dose\nkind: defect\n\nToo much.");
    assert_eq!(world.results(""), json!(["covered"]));
}

#[tokio::test]
async fn the_policy_is_the_one_of_the_time_and_config_stands_in_where_there_was_none() {
    let (world, two) = (reviewed(true).await, "[[require]]\ncount = 2\n");
    world.merge(Way::Squash);
    world.on_branch("main", || world.write("revpin.toml", "[gate]\nverdicts = false\n"));
    world.land(8, "a.md", |_| {});
    world.on_branch("main", || world.write("revpin.toml", two));
    assert_eq!(world.results(""), json!(["covered", "direct", "covered", "direct"]));
    world.write("../two.toml", two);
    assert_eq!(
        world.results("--config ../two.toml"),
        json!(["uncovered", "direct", "covered", "direct"])
    );
    world.write("../two.toml", "[gates]");
    world.audit("v1..main --config ../two.toml").exits(2).says(&["two.toml", "`gate`"]);
}

#[tokio::test]
async fn an_exemption_and_an_override_hold_only_for_what_was_pushed() {
    let policy = "[gate]\noverride = 'ops'\n[roles]\nops = ['ben']\n[[exempt]]\nauthors = ['robot[bot]']\npaths = ['*.md']";
    for (is_robots, slips_in, result) in [
        (true, false, "exempt"),
        (true, true, "uncovered"),
        (false, false, "overridden"),
        (false, true, "uncovered"),
    ] {
        let world = World::released(&[("revpin.toml", policy)]).await;
        if is_robots {
            world.github.state().activity()[0]["actor"]["login"] = "robot[bot]".into();
        } else {
            world
                .github
                .comment("ben", &format!("override: outage\nat: {}", world.git("rev-parse HEAD")));
        }
        world.merge_with(Way::Squash, || {
            _ = slips_in.then(|| world.edit("guide.md", "10 mg", "90 mg"))
        });
        assert_eq!(world.results(""), json!([result]));
        world.audit("v1..main --check").exits(i32::from(result != "exempt"));
        world.audit("v1..main --check --allow overridden").exits(i32::from(slips_in));
        if result == "overridden" {
            world.approve("ana");
            world
                .audit("v1..main --check --allow overridden")
                .ok()
                .prints(&["Overridden by ben: outage", "after the merge"]);
        }
    }
}

#[tokio::test]
async fn what_cannot_be_had_is_unknown_and_never_passes() {
    let world = reviewed(true).await;
    world.merge(Way::Squash);
    world.land(8, "a.md", |_| world.github.state().approve_on(8, "ben", &"a".repeat(40)));
    world.on_branch("main", || world.write("b.md", "B\n"));
    world.github.state().unpushed.push(world.git("rev-parse main"));
    world.github.state().forbidden.push("/ana/permission");
    let changes = world.changes("");
    assert_eq!(each(&changes, "/result"), json!(["unknown", "unknown", "unknown"]));
    for (change, why) in
        ["who has write permission", "aaaaaaa cannot be fetched", "does not have this commit"]
            .iter()
            .enumerate()
    {
        assert_lists(&changes[change], "unknown", why);
    }
    world
        .audit("v1..main --check --allow late,overridden")
        .exits(1)
        .prints(&["3 changes could not be judged"]);
    world.audit("v1..main --allow unknown").exits(2).says(&["only `overridden` and `late`"]);
    world.github.state().forbidden.clear();
    assert_eq!(world.results("")[0], "covered");
}

#[tokio::test]
async fn requests_are_few_a_rate_limit_is_waited_out_and_an_interrupted_run_resumes() {
    const PULLS: usize = 12;
    let world = World::released(&[]).await;
    for number in (10..).take(PULLS) {
        world.land(number, &format!("page{number}.md"), |head| {
            world.github.state().approve_on(number, "ana", head)
        });
    }
    let judged =
        |requests: &[String]| requests.iter().filter(|line| line.ends_with("Transcript")).count();
    let limit =
        json!({ "errors": [{ "type": "RATE_LIMITED", "message": "API rate limit exceeded" }] });
    let limit = ResponseTemplate::new(200).insert_header("retry-after", "1").set_body_json(limit);
    world.github.fail_once("Landed", Fault::Answer(limit));
    let all = world.requests_of(|| world.audit("v1..main --check").ok().says(&["rate limit"]).code);
    assert!(all.len() <= 10 + 3 * PULLS && judged(&all) == PULLS, "{all:#?}");
    assert_eq!(judged(&world.requests_of(|| world.results(""))), 0);

    #[cfg(unix)]
    {
        world.remove("../home/.cache");
        let stop = world.github.requests().len() + all.len() - 3;
        world.github.state().hangs_at = Some(stop);
        assert!(world.audit("v1..main").kill_when(|| world.github.requests().len() >= stop));
        let resumed = world.requests_of(|| world.audit("v1..main --check").ok().code);
        assert!((1..PULLS).contains(&judged(&resumed)), "{resumed:#?}");
    }
}

#[tokio::test]
async fn a_comment_that_was_edited_after_the_merge_counts_as_it_read_then() {
    let ok = "block: guide.md#*\nverdict: ok";
    let cases = [
        (false, "block: guide.md#*\nverdict: not read yet", ok, false),
        (false, "Later.", ok, false),
        (false, ok, "block: guide.md#*\nverdict: ok\n\nThanks!", true),
        (true, "block: guide.md#storage\nverdict: changes", "Never mind.", false),
        (true, "Nice wrok.", "Nice work.", true),
    ];
    for (is_read, posted, edited, is_covered) in cases {
        let world = reviewed(is_read).await;
        let head = world.git("rev-parse edit");
        let at = |text: &str| text.replacen("\nverdict", &format!("\nat: {head}\nverdict"), 1);
        let id = world.github.comment("ana", &at(posted));
        world.merge(Way::Squash);
        world.github.state().edit_comment(id, "ana", &at(edited));
        let found = world.results("");
        assert_eq!(found == json!(["covered"]), is_covered, "{posted}: {found}");

        world.github.state().forbidden.push("Editors");
        world.audit("v1..main --check --refresh").exits(1).prints(&["edited afterwards"]);
    }
}

#[tokio::test]
async fn a_review_that_was_dismissed_after_the_merge_stood_then() {
    for forbidden in [&[][..], &["Transcript", "Events"]] {
        for objects in [false, true] {
            let world = reviewed(true).await;
            if objects {
                world.github.state().review("ana", "CHANGES_REQUESTED", "No.");
                world.github.state().writers.push("ben".into());
                world.approve("ben");
            }
            world.merge(Way::Squash);
            world.github.state().dismiss(1 + usize::from(objects), false);
            world.github.state().forbidden.extend(forbidden);
            assert_eq!(world.results(""), json!([if objects { "late" } else { "covered" }]));
        }
    }
}

#[tokio::test]
async fn a_pull_request_of_a_fork_accounts_for_nothing_but_a_new_name_is_no_fork() {
    for forbidden in [None, Some("Landed")] {
        let world = reviewed(true).await;
        world.merge(Way::Squash);
        world.github.state().forbidden.extend(forbidden);
        world.github.state().merged_in = Some("cho/guide");
        assert_eq!(world.results(""), json!(["direct"]));
        world.github.state().merged_in = None;
        world.github.state().rename("acme/manual");
        assert_eq!(world.results(""), json!(["covered"]));
    }
}
