//! Finding a pull request, fetching its commits, and failing clearly.

use review_testkit::{Fault, Pull};
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::judging::{Court, answer};
use crate::shop::assert_holds;
use crate::world::{STATE, URL, World, assert_lists};

const TOKEN: &str = "ghp_not_a_real_token";

/// Gives the author's clone a remote on GitHub, which git finds on this machine.
fn add_remote(world: &World, name: &str, repo: &str) {
    world.git(&format!("remote add {name} git@github.com:{repo}.git"));
    world.git(&format!(
        "config --add url.{}.insteadOf git@github.com:{repo}.git",
        world.path("../remote.git").display()
    ));
}

#[tokio::test]
async fn a_private_repository_is_fetched_over_http_with_the_token_which_is_kept_nowhere() {
    let world = World::new().await;
    world.approve("ana");
    world.git("commit --quiet --amend --message reworded");
    world.push();
    let mut state = world.github.state();
    (state.token, state.serves_git) = (Some(TOKEN.into()), true);
    drop(state);

    world.expect(true, &[]);

    let to_git: Vec<_> = world
        .github
        .requests()
        .into_iter()
        .filter(|request| request.line.contains("guide.git"))
        .collect();
    assert!(to_git[0].authorization.is_none() && to_git.last().unwrap().authorization.is_some());
    let cache = world.files("../home/.cache/revpin");
    assert!(
        !cache.is_empty()
            && cache.values().all(|bytes| !String::from_utf8_lossy(bytes)
                .to_lowercase()
                .contains("authorization"))
    );
}

#[tokio::test]
async fn in_a_clone_nothing_is_checked_out_and_no_ref_moves() {
    let world = World::new().await;
    world.git("clone --quiet --no-local --branch main ../remote.git ../reviewer");
    world.on_branch("main", || world.write("other.md", "Later.\n"));
    world.git(&format!(
        "-C ../reviewer remote set-url origin {}",
        world.path("../remote.git").display()
    ));
    let before = (world.git("-C ../reviewer for-each-ref"), world.files("../reviewer"));

    world
        .here("-C ../reviewer status 7 --repo acme/guide")
        .ok()
        .prints(&["0 of 2 changed blocks read"]);

    assert_eq!((world.git("-C ../reviewer for-each-ref"), world.files("../reviewer")), before);
    assert!(world.files("../home/.cache").is_empty());
}

#[tokio::test]
async fn a_shallow_clone_is_left_shallow() {
    let world = World::new().await;
    world.git(&format!("clone --quiet --depth 1 file://{} ../shallow", world.path("").display()));
    world.here(&format!("-C ../shallow status {URL}")).ok().prints(&["0 of 2 changed blocks read"]);
    assert_eq!(world.git("-C ../shallow rev-list --count --all"), "1");
}

#[tokio::test]
async fn a_branch_finds_its_own_forks_pull_request_and_no_other() {
    let world = World::new().await;
    let mut state = world.github.state();
    let ours = Pull { head_repo: Some("alice/guide".into()), ..state.pulls[0].clone() };
    let other = |number, repo: Option<&str>| Pull {
        number,
        head_repo: repo.map(str::to_owned),
        head: "c".repeat(40),
        ..ours.clone()
    };
    state.pulls = vec![ours.clone(), other(8, Some("bob/guide")), other(9, None)];
    drop(state);
    add_remote(&world, "upstream", "acme/guide");
    add_remote(&world, "origin", "alice/guide");

    for pull in ["", "edit", "alice:edit", "#7"] {
        assert_eq!(world.here(&format!("status {pull} --json")).ok().json()["pr"], 7);
    }
    world
        .elsewhere("status edit --repo acme/guide")
        .fails(2, &["several open pull requests", "#7, #8, #9"]);
    world.github.state().pulls[0].state = "closed";
    world.here("status").fails(2, &["no open pull request from `edit`"]);
}

#[tokio::test]
async fn in_actions_the_pull_request_is_the_events() {
    let world = World::new().await;
    world.write(
        "../event.json",
        json!({ "issue": { "number": 7, "pull_request": {} } }).to_string(),
    );
    let run = world
        .elsewhere("status --json")
        .env("GITHUB_REPOSITORY", "acme/guide")
        .env("GITHUB_EVENT_PATH", "../event.json");
    assert_eq!(run.ok().json()["pr"], 7);
}

#[tokio::test]
async fn after_its_fork_is_deleted_only_verdicts_that_name_their_commit_count() {
    let world = World::new().await;
    world.edit("guide.md", "10 mg", "7 mg");
    let head = world.push();
    world.github.comment("ana", "block: #dose\nverdict: ok");
    world.github.comment("ana", &format!("block: #storage\nverdict: ok\nat: {}", &head[..8]));
    world.github.state().pulls[0].head_repo = None;

    assert_lists(
        &world.expect(false, &["guide.md#dose unreviewed"]),
        "malformed",
        "does not tell what the head was",
    );
    world
        .elsewhere(&format!("status {URL}"))
        .ok()
        .says(&["the fork behind this pull request was deleted"]);
}

#[tokio::test]
async fn each_failure_has_its_own_message_and_remedy() {
    let world = World::new().await;
    world.github.state().token = Some(TOKEN.into());
    let status = |pull: &str| world.elsewhere(&format!("status {pull}"));

    status(URL).env("GH_TOKEN", "").fails(2, &["or it is private", "set GH_TOKEN"]);
    status(URL).env("GH_TOKEN", "ghp_expired").fails(2, &["expired or mistyped"]);
    status("7 --repo acme/absent")
        .fails(2, &["no pull request acme/absent#7", "that the token can read"]);
    status("3 --repo acme/guide").fails(2, &["is an issue, not a pull request"]);
    status("7").fails(2, &["pass `--repo OWNER/NAME`"]);
    status("--repo acme/guide").fails(2, &["no branch is checked out"]);
    status("https://github.com/acme/guide").fails(2, &["is not a pull request's URL"]);
    status(&format!("{URL} --rendered absent.json")).fails(2, &["absent.json does not exist"]);

    world.github.fail_once(
        "/reviews",
        Fault::Answer(
            ResponseTemplate::new(403)
                .insert_header("x-accepted-github-permissions", "pull_requests=read"),
        ),
    );
    status(URL).fails(2, &["give the token the permission `pull_requests=read`"]);

    world.on_branch("main", || world.write("revpin.toml", "[gate]\nself_reveiw = true\n"));
    status(URL).fails(2, &["revpin.toml:2:1:", "the nearest is `self_review`"]);

    world.on_branch("main", || world.remove("revpin.toml"));
    world.github.state().pulls[0].state = "closed";
    status(URL).fails(2, &["acme/guide#7 is closed", "`--base"]);

    world.github.state().remote = world.path("../absent.git");
    status(URL).fails(2, &["the commits of acme/guide cannot be fetched"]);
}

#[tokio::test]
async fn without_a_network_the_remedy_is_to_work_offline() {
    let world = World::new().await;
    world
        .here(&format!("status {URL}"))
        .env("GITHUB_API_URL", "http://127.0.0.1:1")
        .exits(2)
        .says(&["no answer in 4 tries", "`--comments FILE`"]);
}

#[tokio::test]
async fn a_head_that_is_not_the_pull_requests_is_pointed_out() {
    let world = World::new().await;
    world
        .here(&format!("status {URL} --base main --head main"))
        .ok()
        .says(&["`--head main` is not the head of acme/guide#7"]);
}

#[tokio::test]
async fn the_copy_is_named_to_a_git_that_finds_no_bare_repository_by_itself() {
    let court = Court::new().await;
    court.git("config --global safe.bareRepository explicit");
    court.judged(7, "Too much.", answer("valid", 0.9, 1));

    court.elsewhere("status 7 --repo acme/guide").ok().prints(&["0 of 2 changed blocks read"]);
    court.sync().ok();
    // The agent is shown the log, which git reads from the copy.
    court.run("triage 7").within(court.path("../elsewhere")).ok();
    assert_holds(&court.agent.calls()[0].prompt, &[&court.git("rev-parse --short=7 main")]);
}

#[tokio::test]
async fn the_token_fetches_what_anyone_may_list_but_not_download() {
    let world = World::new().await;
    world.approve("ana");
    world.git("commit --quiet --amend --message reworded");
    world.push();
    let mut state = world.github.state();
    (state.token, state.serves_git) = (Some(TOKEN.into()), true);
    state.limits_anonymous_fetches = true;
    drop(state);

    world.expect(true, &[]);

    // Now only a commit that no ref holds is missing.
    world.git("commit --quiet --amend --message again");
    let unlisted = world.push();
    world.approve("ben");
    world.git("reset --quiet --hard HEAD@{1}");
    world.push();
    world.expect(true, &[]);
    let copy = world.program("find").words("../home/.cache -name guide.git").ok().stdout;
    assert_eq!(world.git(&format!("--git-dir {copy} cat-file -t {unlisted}")), "commit");
}

#[tokio::test]
async fn a_branch_that_is_in_the_way_of_the_state_branch_is_named() {
    for other in ["revpin", "revpin/todos/old"] {
        let world = World::new().await;
        world.on_remote(&format!("branch {other} main"));

        let ran = world.sync().exits(1);

        ran.says(&[
            &format!("the branch `{other}` is in the way of `{STATE}`"),
            "rename or delete",
        ]);
        assert!(!ran.stderr.contains("contents: write"), "{ran}");
        world.on_remote(&format!("branch --move {other} renamed"));
        world.sync().ok();
        assert!(world.stored(STATE).contains("journal"));
    }
}

#[tokio::test]
async fn warnings_come_before_the_error_that_follows_them() {
    let world = World::with_base(&[("revpin.toml", "ignore = [")]).await;
    world.write("../spare.toml", "");

    let ran = world.here(&format!("status {URL} --config ../spare.toml")).exits(2);

    let lines = Vec::from_iter(ran.stderr.lines());
    assert!(
        lines[0].contains("spare.toml is not used") && lines[1].contains("revpin.toml:1:"),
        "{ran}"
    );
}

#[tokio::test]
async fn a_tool_that_fails_gives_its_warnings_too() {
    let world = World::new().await;
    world.on_branch("main", || world.write("revpin.toml", "ignore = ["));
    world.git("push --quiet ../remote.git main:refs/heads/lower");
    world.open_twin(8, "main");
    let mut state = world.github.state();
    (state.pulls[0].base, state.pulls[1].branch) = ("lower".into(), "lower".into());
    drop(state);

    let error = world.here("mcp 7 --repo acme/guide").serving_mcp().call("status", json!({}));

    assert_holds(&error.unwrap_err(), &["`lower` is itself under review", "revpin.toml:1:"]);
}
