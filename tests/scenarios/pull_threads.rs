//! Inline threads: placed on their blocks and counted.

use review_testkit::Fault;
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::support::each;
use crate::world::{World, assert_lists};

const DOSE_LINE: Option<u32> = Some(7);

async fn approved() -> World {
    let world = World::new().await;
    world.approve("ben");
    world
}

#[tokio::test]
async fn a_thread_is_placed_by_its_commit_then_by_its_hunk_then_on_its_file() {
    let world = World::new().await;
    {
        let mut state = world.github.state();
        for line in [DOSE_LINE, Some(40), Some(40), None, Some(13)] {
            state.thread(Some("ana"), "guide.md", line, "Hm.");
        }
        for (outdated, hunk) in
            [(1, "@@ -1 +1 @@\n+Keep the bottle cold and dry.\n+"), (2, "@@ -1 +1 @@\n+Long gone.")]
        {
            let first = &mut state.threads[outdated][0];
            (first["line"], first["original_commit_id"], first["diff_hunk"]) =
                (Value::Null, "b".repeat(40).into(), hunk.into());
        }
        state.threads[4][0]["side"] = "LEFT".into();
    }
    world.edit("guide.md", "## Dose", "## Who\n\nAdults.\n\n## How much");
    world.push();

    for has_graphql in [true, false] {
        world.github.state().has_graphql = has_graphql;
        let status = world.status();
        let threads = &status["threads"];
        assert_eq!(
            each(threads, "/label"),
            json!([
                "guide.md#how-much",
                "guide.md#storage",
                "guide.md",
                "guide.md",
                "guide.md#storage"
            ])
        );
        assert_eq!(each(threads, "/line"), json!([7, null, null, null, 13]));
        assert_eq!(each(threads, "/outdated"), json!([false, true, true, false, false]));
        assert_eq!((&status["comments"], &status["degraded"]), (&json!([]), &json!(!has_graphql)));
    }
}

#[tokio::test]
async fn bots_and_deleted_accounts_hold_nothing_in_either_api() {
    let world = approved().await;
    world.github.state().writers.push("robot".into());
    for login in [Some("github-actions[bot]"), None, Some("Copilot"), Some("robot")] {
        world.github.state().thread(login, "guide.md", DOSE_LINE, "Hm.");
    }
    for has_graphql in [true, false] {
        world.github.state().has_graphql = has_graphql;
        let threads = &world.expect(false, &[])["threads"];
        assert_eq!(each(threads, "/holds"), json!([false, false, false, true]));
        assert_eq!(
            [&threads[0]["author"], &threads[1]["author"]],
            ["github-actions[bot]", "ghost"]
        );
    }
}

#[tokio::test]
async fn a_thread_that_the_author_only_resolved_still_holds() {
    let world = approved().await;
    let mut state = world.github.state();
    for resolver in ["author", "author", "author", "ana"] {
        let thread = state.thread(Some("ana"), "guide.md", DOSE_LINE, "Hm.");
        state.threads[thread][0]["resolved_by"] = resolver.into();
    }
    state.reply(1, "author", "It is in the study.");
    state.threads[2][0]["line"] = Value::Null;
    drop(state);

    let status = world.expect(false, &[]);

    assert_eq!(
        each(&status["threads"], "/state"),
        json!(["unanswered", "resolved", "resolved", "resolved"])
    );
    assert_eq!(status["facts"]["unresolvedThreads"], 1);
}

#[tokio::test]
async fn the_policy_says_which_threads_hold() {
    let world = approved().await;
    for login in ["ana", "stranger"] {
        world.github.state().thread(Some(login), "guide.md", DOSE_LINE, "Hm.");
    }
    for (word, holding) in [("counted", 1), ("all", 2), ("none", 0)] {
        world.on_branch("main", || {
            world.write("revpin.toml", format!("[gate]\nthreads = '{word}'"))
        });
        assert_eq!(world.expect(holding == 0, &[])["facts"]["unresolvedThreads"], holding);
    }
}

#[tokio::test]
async fn both_levels_of_pages_are_read_and_nothing_else_is_asked_twice() {
    let world = approved().await;
    let mut state = world.github.state();
    (0..101).for_each(|_| _ = state.thread(Some("ana"), "guide.md", DOSE_LINE, "Hm."));
    for thread in [3, 100] {
        (0..99).for_each(|_| state.reply(thread, "ben", "Hm."));
        state.reply(thread, "ben", "block: guide.md#dose\nverdict: ok");
    }
    let last = state.threads[100][100]["id"].clone();
    for login in ["ana", "ben", "stranger"].repeat(40) {
        state.comment(Some(login), "MEMBER", "block: #dose\nverdict: ok");
    }
    drop(state);

    let status = world.status();

    let counts = each(&status["threads"], "/comments");
    assert_eq!(
        (counts.as_array().unwrap().len(), &counts[3], &counts[100]),
        (101, &json!(101), &json!(101))
    );
    assert_eq!(status["malformed"][1]["commentId"], last);
    assert_lists(&status, "malformed", &format!("#discussion_r{last}"));
    let (pages, people, others) = (2 + 1 + 2 + 2, 3, 2);
    assert_eq!(world.github.requests().len(), pages + people + others);
}

#[tokio::test]
async fn partial_data_is_used_but_does_not_open_the_gate() {
    let world = approved().await;
    let threads = json!({ "pageInfo": { "hasNextPage": false }, "nodes": [null] });
    let error =
        json!([{ "type": "RESOURCE_LIMITS_EXCEEDED", "message": "Resource limits exceeded" }]);
    let answer = |data| {
        Fault::Answer(
            ResponseTemplate::new(200).set_body_json(json!({ "data": data, "errors": error })),
        )
    };
    world.github.fail_once(
        "Threads",
        answer(json!({ "repository": { "pullRequest": { "reviewThreads": threads } } })),
    );
    assert_lists(&world.expect(false, &[]), "gaps", "Resource limits exceeded");

    // With no data at all, REST stands in. It can tell that there are no threads, but not which are resolved.
    world.github.fail_once("Threads", answer(Value::Null));
    assert_eq!(world.expect(true, &[])["degraded"], true);
    world.github.state().thread(Some("stranger"), "guide.md", DOSE_LINE, "Hm.");
    world.github.fail_once("Threads", answer(Value::Null));
    assert_lists(&world.expect(false, &[]), "gaps", "which threads are resolved");
}
