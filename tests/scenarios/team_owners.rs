//! Code owners and teams, and asking those whose turn it is.

use review_testkit::{Fault, Scratch};
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::support::{Programs, each};
use crate::world::{BOTH_UNREAD, STATE, URL, World, assert_lists};

const ON: (&str, &str) = ("revpin.toml", "[gate]\ncodeowners = true\n");
const TEAM: (&str, &str) = ("CODEOWNERS", "* @Acme/Doctors\n");

fn set_team(world: &World, team: &str, members: &[&str]) {
    let members = members.iter().map(|login| (*login).to_owned()).collect();
    world.github.state().teams.insert(team.to_owned(), members);
}

/// Syncs, and returns who GitHub was newly asked to ask.
fn ask(world: &World) -> Value {
    world.elsewhere(&format!("sync {URL} --request-reviews --json")).ok().json()["requested"]
        .clone()
}

#[tokio::test]
async fn over_three_rounds_a_push_asks_only_the_owner_whose_block_it_touched() {
    let owners = "*.md @ana @eli\n/src/ @acme/coders\n/ops/ @dee @eli\n/ops/keys.md @cho\n";
    let world = World::with_base(&[
        ("revpin.toml", "[gate]\ncodeowners = true\ntwo_people = true\n"),
        (".github/CODEOWNERS", owners),
        ("src/mill.py", "def grind():\n    return 1\n\n\ndef sift():\n    return 2\n"),
        ("ops/run.sh", "start\n"),
        ("ops/keys.md", "# Keys\n\nIn the safe.\n"),
    ])
    .await;
    world.github.state().writers.extend(["cho", "dee", "eli"].map(str::to_owned));
    set_team(&world, "acme/coders", &["author", "ben"]);
    world.edit("src/mill.py", "return 1", "return 10");
    world.edit("src/mill.py", "return 2", "return 20");
    world.edit("ops/run.sh", "start", "start --slow");
    world.edit("ops/keys.md", "safe", "vault");
    world.push();

    // eli can stand in for both ana and dee.
    assert_eq!(ask(&world), json!(["ben", "cho", "eli"]));
    assert_eq!(world.writes_of(|| ask(&world)), [""; 0]);
    let summary = &world.summaries()[0];
    assert!(summary.contains("**Waiting for** ben, cho and eli to read."), "{summary}");
    assert!(summary.contains("- ben: 2 blocks, 4 changed lines"), "{summary}");
    ["ana", "ben", "cho", "dee"].into_iter().for_each(|owner| world.approve(owner));
    world.github.state().requested.clear();
    world.expect(true, &[]);

    world.edit("src/mill.py", "return 20", "return 21");
    world.push();
    let status = world.expect(false, &["src/mill.py#sift stale"]);
    let share = json!({ "login": "ben", "blocks": ["src/mill.py#sift"], "lines": 2 });
    assert_eq!((&status["turn"]["readers"], ask(&world)), (&json!([share]), json!(["ben"])));
    world.approve("eli");
    world.github.state().review("ben", "COMMENTED", "Later.");
    assert_eq!((ask(&world), world.commit_state("revpin")), (Value::Null, json!("failure")));
    world.approve("ben");
    world.expect(true, &[]);

    world.edit("ops/keys.md", "vault", "cellar");
    world.push();
    assert_eq!(ask(&world), json!(["cho"]));
    world.github.comment("cho", "block: ops/keys.md#keys\nverdict: ok");
    assert_eq!((ask(&world), world.commit_state("revpin")), (Value::Null, json!("success")));
    assert_eq!(world.github.state().requested, ["cho"]);
}

#[tokio::test]
async fn nobody_is_asked_on_a_draft_or_in_a_dry_run_and_a_refusal_is_said_once() {
    let policy = "[gate]\ncodeowners = true\n[roles]\nguests = ['kim']\n";
    let world =
        World::with_base(&[("revpin.toml", policy), ("CODEOWNERS", "* @stranger @kim")]).await;
    let sync = |flag| world.elsewhere(&format!("sync {URL} --request-reviews {flag}"));
    let asks =
        |flag| world.writes_of(|| sync(flag).ok()).iter().any(|it| it.contains("requested_"));
    world.github.state().is_draft = true;
    assert!(!asks(""));
    world.github.state().is_draft = false;
    sync("--dry-run").ok().says(&["kim would be asked for a review"]);
    assert!(!asks("--dry-run"));

    sync("").ok().says(&["kim cannot be asked for a review", "collaborators"]);
    assert!(!asks(""));
}

#[tokio::test]
async fn owners_edited_in_the_pull_request_have_no_effect() {
    let world = World::with_base(&[ON, ("docs/CODEOWNERS", "* @ana\n")]).await;
    world.write("docs/CODEOWNERS", "* @ben\n");
    world.write(".github/CODEOWNERS", "* @ben\n");
    world.push();
    world.approve("ben");
    let status = world.status();
    assert_eq!(
        (&status["covered"], &status["facts"]["uncoveredBlocks"]),
        (&json!(false), &json!(4))
    );
    world.approve("ana");
    world.expect(true, &[]);
}

#[tokio::test]
async fn where_the_rule_is_off_owners_are_only_shown_and_no_team_is_looked_up() {
    let world = World::with_base(&[("CODEOWNERS", "* @acme/doctors\n[a] @ben\n")]).await;
    let requests = world.requests_of(|| {
        let status = world.elsewhere(&format!("status {URL}")).ok();
        status.prints(&["owned by @acme/doctors"]).says(&["CODEOWNERS, line 2"]);
    });
    assert!(!requests.iter().any(|line| line.contains("/teams/")), "{requests:?}");
    world.approve("ben");
    assert_eq!(world.expect(true, &[])["blocks"][0]["owners"], json!(["@acme/doctors"]));
}

#[tokio::test]
async fn a_team_is_looked_up_once_with_its_own_token_and_recorded() {
    let owners = ("CODEOWNERS", "* @acme/doctors\n/elsewhere/ @acme/others\n");
    let world = World::with_base(&[ON, owners]).await;
    set_team(&world, "acme/doctors", &["Ana"]);
    world.github.state().token = Some("token-of-actions".into());
    world.github.state().teams_token = Some("token-for-teams".into());
    world.approve("ana");
    let status = world.expect(false, &BOTH_UNREAD);
    for part in ["`@acme/doctors`", "`REVPIN_TEAMS_TOKEN`", "`[teams]`"] {
        assert_lists(&status["turn"], "nobody", part);
    }

    let before = world.github.requests().len();
    world.sync().env("REVPIN_TEAMS_TOKEN", "token-for-teams").ok();
    let with_it = world.github.requests().into_iter().skip(before);
    let with_it =
        with_it.filter(|it| it.authorization.as_deref() == Some("Bearer token-for-teams"));
    assert_eq!(
        Vec::from_iter(with_it.map(|request| request.line)),
        ["GET /api/v3/orgs/acme/teams/doctors/members?per_page=100"]
    );
    assert_eq!(world.commit_state("revpin"), "success");
    assert!(!world.on_remote(&format!("log -p {STATE}")).contains("token-for-teams"));

    world.elsewhere(&format!("status {URL} --check")).ok().prints(&["as `sync` last recorded it"]);
    set_team(&world, "acme/doctors", &["ben"]);
    let live = world.elsewhere(&format!("status {URL} --check"));
    live.env("REVPIN_TEAMS_TOKEN", "token-for-teams").exits(1).prints(&["Waiting for ben"]);
}

#[tokio::test]
async fn the_policys_list_stands_in_only_where_github_does_not_tell() {
    let policy = "[gate]\ncodeowners = true\n[teams]\n'acme/doctors' = ['ana']\n";
    let world = World::with_base(&[("revpin.toml", policy), TEAM]).await;
    world.approve("ana");
    world.expect(true, &[]);
    let outage = ResponseTemplate::new(429).insert_header("retry-after", "9000");
    world.github.fail_once("/teams/", Fault::Answer(outage));
    assert_lists(&world.expect(false, &[]), "gaps", "who is in `@acme/doctors`");
    set_team(&world, "acme/doctors", &["ben"]);
    world.expect(false, &BOTH_UNREAD);
}

#[tokio::test]
async fn where_no_owner_can_read_the_message_says_who_could_unblock_it() {
    let policy = "[gate]\ncodeowners = true\noverride = 'on-call'\n[roles]\non-call = ['ben']\n";
    for (owner, why) in [
        ("@acme/typo", "has no such team"),
        ("@acme/empty", "`@acme/empty` has no members"),
        ("@acme/solo", "but for the author"),
        ("@Author", "`@Author` wrote this pull request"),
        ("@stranger", "neither write permission nor a role"),
        ("ana@example.org", "whose address"),
    ] {
        let owners = format!("# All\nguide.md {owner}\n");
        let world = World::with_base(&[("revpin.toml", policy), ("CODEOWNERS", &owners)]).await;
        set_team(&world, "acme/empty", &[]);
        set_team(&world, "acme/solo", &["author"]);
        world.approve("ana");
        let ran = world.elsewhere(&format!("status {URL} --check")).exits(1);
        ran.prints(&[why, "CODEOWNERS, line 2", "name another owner", "a member of `on-call`"]);
    }
}

#[tokio::test]
async fn a_pull_request_that_has_ended_keeps_its_owners_and_its_teams() {
    let world = World::with_base(&[ON, TEAM]).await;
    set_team(&world, "acme/doctors", &["ana"]);
    world.approve("ben");
    world.sync().ok();
    world.github.state().end(7);
    world.on_branch("main", || world.write("CODEOWNERS", "* @ben\n"));
    set_team(&world, "acme/doctors", &["ben"]);
    world.sync().ok();
    world.expect(false, &BOTH_UNREAD);
    world.approve("ana");
    world.expect(true, &[]);
}

#[tokio::test]
async fn the_team_of_a_reverted_block_still_matters() {
    let owners = ("CODEOWNERS", "guide.md @ben\nother.md @acme/doctors\n");
    let world = World::with_base(&[ON, owners, ("other.md", "# Other\n\nOld.\n")]).await;
    set_team(&world, "acme/doctors", &["ana"]);
    world.edit("other.md", "Old", "New");
    world.push();
    ["ana", "ben"].into_iter().for_each(|owner| world.approve(owner));
    world.edit("other.md", "New", "Old");
    world.push();
    assert_eq!(world.expect(false, &["other.md#other stale"])["turn"]["reviewers"], json!(["ana"]));
}

#[test]
fn owners_names_the_owners_and_the_line_with_no_network() {
    let repository = Scratch::repository();
    repository.write("docs/a.md", "A\n");
    repository.write("src/b.rs", "b\n");
    repository.revpin("owners docs/a.md").ok().prints(&["no owner"]).says(&[".github/CODEOWNERS"]);
    repository.write("CODEOWNERS", "* @ben\n");
    let latin_1 = b"# caf\xe9\r\n* @ana\r\n/docs/ @acme/docs kim@example.org\r\n!x @ben\r\n";
    repository.write(".github/CODEOWNERS", latin_1);

    let ran =
        repository.revpin("owners --json a.md new.md ../src").within(repository.path("docs")).ok();
    let docs = json!({ "owners": ["@acme/docs", "kim@example.org"], "line": 3 });
    let code = json!({ "owners": ["@ana"], "line": 2 });
    assert_eq!(ran.json(), json!({ "docs/a.md": docs, "docs/new.md": docs, "src/b.rs": code }));
    ran.says(&["line 3: revpin cannot tell whose address", "line 4: `!`"]);

    repository.commit("base");
    repository.git("switch --quiet --create edit");
    repository.write(".github/CODEOWNERS", "* @cho\n");
    repository.revpin("owners").ok().prints(&["src/b.rs", "@ana  (line 2)"]);
    repository.revpin("owners src --rev worktree").ok().prints(&["@cho  (line 1)"]);
    repository.revpin("owners ../x").fails(2, &["outside"]);
}

#[tokio::test]
async fn init_turns_the_rules_on_and_owners_only_where_there_are_some() {
    for (owners, flag, needs_owner) in
        [("", "", false), ("* @ana", "", true), ("* @ana", "--solo", false)]
    {
        let world = World::new().await;
        world.on_branch("main", || {
            (!owners.is_empty()).then(|| world.write("docs/CODEOWNERS", owners));
            world.revpin(&format!("init {flag}")).ok();
        });
        world.edit("guide.md", "10 mg", "15 mg");
        world.push_as("ben");
        world.github.comment("ben", "block: guide.md#dose\nkind: defect\n\nToo little.");
        world.approve("ben");
        let status = world.status();
        assert_eq!(status["facts"]["openDefects"], 0);
        assert_eq!(each(&status["blocks"], "/editors"), json!([["ben"], null]));
        assert_eq!(status["blocks"][1]["needsOwners"].is_array(), needs_owner);
    }
}

#[test]
fn init_says_that_teams_need_a_token() {
    let repository = Scratch::repository();
    repository.write("CODEOWNERS", "* @acme/doctors\n");
    repository.revpin("init").ok().says(&["REVPIN_TEAMS_TOKEN", "`[teams]`"]);
}

#[tokio::test]
async fn where_nobody_could_review_the_owners_file_either_an_administrator_is_named() {
    for (owner, remedy) in
        [("@stranger", "an administrator"), ("@author", "Someone else with write")]
    {
        let world = World::with_base(&[ON, ("CODEOWNERS", &format!("* {owner}"))]).await;
        assert_lists(&world.status()["turn"], "nobody", remedy);
    }
}

#[tokio::test]
async fn only_a_member_who_counts_and_has_something_new_to_read_is_asked() {
    let world = World::with_base(&[ON, TEAM]).await;
    set_team(&world, "acme/doctors", &["guest1", "guest2", "guest3", "ben"]);
    world.github.state().review("ben", "CHANGES_REQUESTED", "No.");
    assert_eq!(ask(&world), Value::Null);
    world.elsewhere("inbox --repo acme/guide --for ben").ok().prints(&["Nothing waits"]);
    world.edit("guide.md", "10 mg", "6 mg");
    world.push();
    assert_eq!(ask(&world), json!(["ben"]));
}

#[tokio::test]
async fn an_approval_that_counts_only_in_part_is_not_said_to_be_outdated() {
    let policy = "[roles]\nwriters = { members = ['kim'], paths = ['*.md'] }";
    let world = World::with_base(&[("revpin.toml", policy)]).await;
    world.write("run.sh", "start\n");
    world.push();
    world.approve("kim");
    let status = world.elsewhere(&format!("status {URL}")).ok();
    status.prints(&["no block has changed since; that does not count for 1 block."]);
}
