//! Whose word counts, and what cannot open the gate.

use review_testkit::{Fault, Pull};
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::support::each;
use crate::world::{URL, World, assert_lists};

const READ_ALL: &str = "block: guide.md#dose guide.md#storage\nverdict: ok";
const DEFECT: &str = "block: guide.md#dose\nkind: defect\n\nToo much.";
const BOTH_UNREAD: [&str; 2] = ["guide.md#dose unreviewed", "guide.md#storage unreviewed"];
const NO_VERDICTS: &str = "[gate]\nverdicts = false\n";
const TODOS: &str = r#"{ "directories": [{ "path": "feedback", "graphs": ["todo-feedback"] }, { "path": "verdicts", "graphs": ["review-verdicts"] }] }"#;

fn decision(id: u64, word: &str) -> String {
    format!("resolve: review-pr7-c{id}\ndecision: {word}")
}

#[tokio::test]
async fn a_verdict_that_does_not_count_says_what_would_admit_it() {
    let roles = "[roles]\nsme = ['cho']\n";
    for (login, role, remedy, admitting) in [
        (
            "stranger",
            "",
            r#"`trusted = { members = [\"stranger\"], paths = [\"guide.md\"] }` under `[roles]`"#,
            "[roles]\ntrusted = { members = ['@Stranger'], paths = ['guide.md'] }",
        ),
        ("author", "", "`self_review = true`", "[gate]\nself_review = true"),
        ("ana", "\nrole: sme", "ana is not in the role `sme`", "[roles]\nsme = ['ana']"),
        ("helper[bot]", "", r#"members = [\"helper[bot]\"]"#, "[roles]\ntrusted = ['helper[bot]']"),
    ] {
        let world = World::with_base(&[("revpin.toml", roles)]).await;
        world.github.state().writers.push("helper[bot]".into());
        world.github.comment(login, &format!("{READ_ALL}{role}"));
        assert_lists(&world.expect(false, &BOTH_UNREAD), "discounted", remedy);

        world.on_branch("main", || world.write("revpin.toml", admitting));
        world.expect(true, &[]);
    }
}

#[tokio::test]
async fn a_policy_edited_in_the_pull_request_or_lower_in_its_stack_has_no_effect() {
    let world = World::new().await;
    world.write("revpin.toml", NO_VERDICTS);
    world.push();
    // Nor has one on a tag that is named like the base branch.
    world.git("push --quiet ../remote.git HEAD:refs/tags/main HEAD:refs/tags/refs/heads/main");
    assert_eq!(world.status()["facts"]["uncoveredBlocks"], 3);

    world.git("push --quiet ../remote.git HEAD:refs/heads/lower");
    world.edit("guide.md", "10 mg", "100 mg");
    world.push();
    world.github.state().pulls[0].base = "lower".into();
    world.expect(true, &["guide.md#dose unreviewed"]);

    world.github.state().stack_trunk = Some("main".into());
    world.expect(false, &["guide.md#dose unreviewed"]);

    let mut state = world.github.state();
    let lower =
        Pull { number: 6, base: "main".into(), branch: "lower".into(), ..state.pulls[0].clone() };
    state.pulls.push(lower);
    state.stack_trunk = None;
    drop(state);
    world.expect(false, &["guide.md#dose unreviewed"]);
}

#[tokio::test]
async fn records_that_the_author_commits_are_the_authors_word() {
    let world = World::with_base(&[("todos/todos.json", TODOS)]).await;
    let (defect, verdict) =
        (world.github.comment("ana", DEFECT), world.github.comment("ana", READ_ALL));
    let status = world.status();
    world.github.state().delete_comment(verdict);
    for (number, record) in status["verdicts"].as_array().unwrap().iter().enumerate() {
        world.write(
            &format!("todos/verdicts/verdict-pr7-c{verdict}-{number}.json"),
            record.to_string(),
        );
    }
    let commit_status = |word: &str| {
        let mut record = status["comments"][0].clone();
        (record["status"], record["review"]["decision"], record["review"]["kind"]) =
            (word.into(), "D-1".into(), "question".into());
        record["review"]["reviewer"] = "author".into();
        world.write(&format!("todos/feedback/review-pr7-c{defect}.json"), record.to_string());
        world.push();
    };

    for (word, becomes) in [("withdrawn", "open"), ("resolved", "addressed")] {
        commit_status(word);
        let status = world.expect(false, &BOTH_UNREAD);
        assert_eq!(
            (&status["comments"][0]["status"], &status["facts"]["openDefects"], &status["ignored"]),
            (&json!(becomes), &json!(1), &json!(3))
        );
        assert_lists(&status, "malformed", "cannot close another's defect");
    }

    commit_status("addressed");
    world.github.comment("ana", &decision(defect, "resolved"));
    world.approve("ana");
    world.expect(true, &[]);

    world.github.state().delete_comment(defect);
    assert_eq!(world.status()["comments"][0]["status"], "resolved");
}

#[tokio::test]
async fn editing_a_comment_never_advances_its_verdict() {
    let world = World::new().await;
    let id = world.github.comment("ana", "**block:** guide.md#*\nverdict: ok");
    world.edit("guide.md", "10 mg", "100 mg");
    world.write("new.md", "Unseen.\n");
    let head = world.push();

    world.github.state().edit_comment(id, "ana", "block: guide.md#* new.md\nverdict: ok");
    world.expect(false, &["guide.md#dose stale", "new.md unreviewed"]);

    world.github.state().edit_comment(
        id,
        "ana",
        &format!("block: guide.md#* new.md\nverdict: ok\nat: {head}"),
    );
    assert_lists(
        &world.expect(false, &[BOTH_UNREAD[0], BOTH_UNREAD[1], "new.md unreviewed"]),
        "malformed",
        "when the comment was first posted",
    );
}

#[tokio::test]
async fn labels_edited_into_an_old_comment_are_not_signed() {
    for (first, left) in [
        ("block: #dose\nverdict: ok", &BOTH_UNREAD[1..]),
        ("I will read this tomorrow.", &BOTH_UNREAD),
    ] {
        let world = World::new().await;
        let id = world.github.comment("ana", first);
        world.github.state().edit_comment(id, "ana", READ_ALL);
        assert_lists(&world.expect(false, left), "malformed", "counts as it was first posted");
    }
}

#[tokio::test]
async fn what_holds_the_gate_outlives_an_edit_by_another_and_an_unknown_commit() {
    for body in
        [DEFECT, "block: #dose\nverdict: changes", "block: guide.md#intro\nverdict: changes"]
    {
        let world = World::new().await;
        world.edit("guide.md", "10 mg", "7 mg");
        world.push();
        world.approve("ben");
        let id = world.github.comment("ana", body);
        world.github.state().edit_comment(id, "author", &format!("{body}\n\nTidied."));
        world.github.state().pulls[0].head_repo = None;
        assert_eq!(world.status()["covered"], false, "{body}");
    }
}

#[tokio::test]
async fn a_strangers_pull_request_does_not_choose_the_policy() {
    let world = World::new().await;
    world.git("push --quiet ../remote.git main:refs/heads/release");
    world.git("branch lax main");
    world.on_branch("lax", || world.write("revpin.toml", NO_VERDICTS));
    let mut state = world.github.state();
    state.pulls[0].base = "release".into();
    let other = Pull {
        number: 8,
        author: "stranger".into(),
        base: "lax".into(),
        branch: "release".into(),
        ..state.pulls[0].clone()
    };
    state.pulls.push(other);
    drop(state);
    world.expect(false, &BOTH_UNREAD);
}

#[tokio::test]
async fn a_tag_that_someone_else_edited_does_not_count() {
    let world = World::new().await;
    let id = world.github.comment("ana", "I will read this tomorrow.");
    for editor in ["author", "ana"] {
        world.github.state().edit_comment(id, editor, READ_ALL);
        assert_lists(&world.expect(false, &BOTH_UNREAD), "malformed", "author edited this comment");
    }
    world.github.state().has_graphql = false;
    assert_lists(&world.expect(false, &BOTH_UNREAD), "malformed", "did not say by whom");
}

#[tokio::test]
async fn permission_decides_and_association_does_not() {
    let world = World::new().await;
    world.approve("ben");
    let defects = [(); 3].map(|()| world.github.comment("ben", DEFECT));
    for (defect, (login, association)) in defects.into_iter().zip([
        ("ana", "CONTRIBUTOR"),
        ("reader", "MEMBER"),
        ("unlucky", "MEMBER"),
    ]) {
        world.github.state().comment(Some(login), association, &decision(defect, "adjudicated"));
    }
    world.github.state().writers.push("unlucky".into());
    world.github.fail_once(
        "unlucky/permission",
        Fault::Answer(ResponseTemplate::new(500).insert_header("retry-after", "0")),
    );
    (0..3).for_each(|_| {
        world.github.fail_once("unlucky/permission", Fault::Answer(ResponseTemplate::new(500)))
    });

    let status = world.expect(false, &[]);

    assert_eq!(each(&status["comments"], "/status"), json!(["adjudicated", "open", "open"]));
    assert_lists(&status, "malformed", "reader has no write permission");
    assert_lists(&status, "malformed", "unlucky's permission is not known, so it is undecided");
    assert_lists(&status, "gaps", "unlucky's permission");
    assert_eq!(
        each(&world.status()["comments"], "/status"),
        json!(["adjudicated", "open", "adjudicated"])
    );
}

#[tokio::test]
async fn the_raiser_and_the_author_have_their_own_moves() {
    let world = World::new().await;
    world.approve("ben");
    let (outsiders, anas) =
        (world.github.comment("stranger", DEFECT), world.github.comment("ana", DEFECT));
    world.github.comment("author", &decision(anas, "addressed"));
    world.github.comment("author", &decision(anas, "resolved"));
    let status = world.expect(false, &[]);
    assert_eq!(
        (&status["holding"], &status["turn"]["reviewers"]),
        (&json!([format!("review-pr7-c{anas}")]), &json!(["ana"]))
    );
    assert_lists(&status, "malformed", "ana or someone else with write permission can");

    world.github.comment("ana", &decision(anas, "resolved"));
    world.github.comment("stranger", &decision(outsiders, "addressed"));
    assert_eq!(
        each(&world.expect(true, &[])["comments"], "/status"),
        json!(["addressed", "resolved"])
    );
}

#[tokio::test]
async fn a_requirement_needs_distinct_members_on_both_paths() {
    let policy = "ignore = ['*.lock']\n[roles]\nsme = ['cho', 'dee', 'author']\n[[require]]\npaths = ['guide.md']\nrole = 'sme'\ncount = 2";
    let world = World::with_base(&[("revpin.toml", policy)]).await;
    world.write("tools.lock", "1");
    world.write("notes.md", "# Notes\n\nAnyone may read these notes.\n");
    world.push();
    world.approve("ana");
    world.approve("cho");
    world.github.comment("cho", READ_ALL);
    let status = world.expect(false, &BOTH_UNREAD);
    assert_eq!(
        (
            &status["blocks"][0]["needs"][0]["missing"],
            &status["turn"]["reviewers"],
            &status["ignored"]
        ),
        (&json!(1), &json!(["dee"]), &json!(1))
    );

    world.github.comment("dee", READ_ALL);
    world.expect(true, &[]);
    assert!(!world.github.requests().iter().any(|request| request.line.contains("cho/permission")));

    world.git("mv guide.md other.md");
    world.push();
    world.approve("ana");
    world.expect(
        false,
        &["other.md#intro unreviewed", "other.md#dose stale", "other.md#storage stale"],
    );

    world.on_branch("main", || world.edit("revpin.toml", "count = 2", "count = 3"));
    world.elsewhere(&format!("status {URL}")).ok().prints(&["the role `sme` has too few members"]);
}

#[tokio::test]
async fn the_policy_can_widen_and_narrow_the_gate() {
    let world =
        World::with_base(&[("revpin.toml", "[gate]\napprovals = false\ncomments = 'all'")]).await;
    world.approve("ana");
    assert_lists(&world.expect(false, &BOTH_UNREAD), "discounted", "`approvals = true`");

    world.github.comment("ana", READ_ALL);
    world.github.comment("ana", "block: guide.md#intro\n\nWhy?");
    assert_eq!(world.expect(false, &[])["facts"]["otherOpenComments"], 1);
}

#[tokio::test]
async fn an_author_who_is_alone_is_told_the_setting() {
    let world = World::new().await;
    world.github.state().writers = vec!["author".into()];
    world
        .elsewhere(&format!("status {URL}"))
        .ok()
        .prints(&["Nobody can open the gate", "`verdicts = false`"]);

    world.write("../solo.toml", NO_VERDICTS);
    world.elsewhere(&format!("status {URL} --config ../solo.toml --check")).ok();
}

#[tokio::test]
async fn a_caller_who_may_not_look_permissions_up_gets_provisional_states_and_a_shut_gate() {
    let world = World::new().await;
    world.approve("ana");
    world.approve("ben");
    world.github.fail_once(
        "/permission",
        Fault::Answer(
            ResponseTemplate::new(403).set_body_json(json!({ "message": "Must have push access" })),
        ),
    );

    let status = world.expect(false, &[]);

    assert_eq!(status["provisional"], true);
    assert_lists(&status, "gaps", "set GH_TOKEN");
    assert_eq!(
        world
            .github
            .requests()
            .iter()
            .filter(|request| request.line.contains("/permission"))
            .count(),
        1
    );
}
