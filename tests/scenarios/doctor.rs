//! `doctor`: a repository with nothing to mend, and each way to spoil it.

use std::collections::BTreeSet;

use review_testkit::{Fault, Run, Scratch, State};
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::support::{Programs, assert_fits};
use crate::world::World;

const SYNC: &str = ".github/workflows/revpin.yml";
const TEAM: &str = "[roles]\neditor = ['@acme/editors']\n";

/// As the set-up page leaves it, with an App, seen by an administrator.
async fn healthy() -> World {
    let world = World::new().await;
    world.release(b"archive", None);
    world.set_up("--app 42");
    let mut state = world.github.state();
    (state.viewer, state.settings.is_admin) = (Some("ana".into()), true);
    (state.settings.secrets, state.settings.scopes) = (vec!["REVPIN_APP_KEY"], Some("gist, repo"));
    drop(state);
    world
}

fn doctor(world: &World) -> Run {
    world.here("doctor --repo acme/guide --json")
}

/// Expects the check `name` to have `result`, and `part` in what it says.
#[track_caller]
fn expect(run: Run, name: &str, result: &str, part: &str) {
    let ran = run.run();
    let checks = ran.json()["checks"].as_array().unwrap().clone();
    let check = checks.iter().find(|check| check["name"] == name).unwrap();
    assert!(
        check["result"] == result && check.to_string().contains(part),
        "{name}, {part}: {check:#}"
    );
    assert!(checks.iter().all(|it| (it["result"] == "ok") == it["remedy"].is_null()), "{ran}");
    assert_eq!(ran.code, i32::from(checks.iter().any(|it| it["result"] == "problem")));
    assert_eq!(BTreeSet::from_iter(checks.iter().map(|it| it["name"].to_string())).len(), 16);
}

#[tokio::test]
async fn what_init_set_up_is_all_ok_and_nothing_is_written() {
    let world = healthy().await;
    let before = (world.files(""), world.git("for-each-ref"), world.on_remote("for-each-ref"));
    let writes = world.writes_of(|| {
        assert_fits("doctor", &doctor(&world).ok().json());
        world
            .here("doctor --repo acme/guide")
            .ok()
            .prints(&["ok       required-check", "0 problems, 0 warnings, 0 unknown"]);
    });
    assert_eq!(writes, [""; 0]);
    assert_eq!(
        (world.files(""), world.git("for-each-ref"), world.on_remote("for-each-ref")),
        before
    );
}

/// Of the ruleset that `init` wrote.
fn reviews(state: &mut State) -> &mut Value {
    &mut state.settings.rulesets[0]["rules"][2]["parameters"]
}

fn check(state: &mut State) -> &mut Value {
    &mut state.settings.rulesets[0]["rules"][3]["parameters"]["required_status_checks"][0]
}

fn classic(state: &mut State, branch: &str, protection: Value) {
    state.settings.classic.insert(branch.into(), protection);
}

#[tokio::test]
async fn each_setting_on_github_is_checked() {
    type Spoil = fn(&mut State);
    #[rustfmt::skip]
    let cases: &[(Spoil, &str, &str, &str)] = &[
        (|it| it.settings.scopes = Some("gist"), "token", "problem", "gh auth refresh"),
        (|it| it.viewer = Some("eve".into()), "token", "warning", "may only read"),
        (|it| it.forbidden = vec!["/permission"], "token", "problem", "may not look up"),
        (|it| it.forbidden = vec!["/user", "/graphql"], "token", "problem", "gh auth login"),
        (|it| it.forbidden = vec!["/repos/"], "required-check", "unknown", "mend `token` first"),
        (|it| it.settings.disabled = vec![SYNC], "workflows", "problem", "gh workflow enable revpin.yml"),
        (|it| it.settings.disabled = vec![".github/workflows/revpin-schedule.yml"], "workflows", "warning", "turned off"),
        (|it| it.settings.secrets.clear(), "install", "problem", "gh secret set REVPIN_APP_KEY"),
        (|it| it.settings.variables = vec!["REVPIN_REV"], "install", "warning", "gh variable delete"),
        (|it| it.settings.is_admin = false, "install", "unknown", "only an administrator"),
        (|it| it.settings.rulesets[0]["enforcement"] = "evaluate".into(), "required-check", "problem", "rulesets/revpin.json"),
        (|it| check(it)["context"] = "revpin / sync".into(), "required-check", "problem", "can merge unread"),
        (|it| it.forbidden = vec!["/rules/"], "required-check", "unknown", "rulesets cannot be read"),
        (|it| it.forbidden = vec!["/rules/"], "stale-approvals", "unknown", "administrator's token"),
        (|it| check(it)["integration_id"] = Value::Null, "check-source", "warning", "not only your App"),
        (|it| check(it)["integration_id"] = 15368.into(), "check-source", "problem", "nothing can merge"),
        (|it| reviews(it)["dismiss_stale_reviews_on_push"] = true.into(), "stale-approvals", "problem", "in the ruleset `revpin`"),
        (|it| classic(it, "main", json!({ "required_pull_request_reviews": { "dismiss_stale_reviews": true } })), "stale-approvals", "problem", "Settings > Branches"),
        (|it| { classic(it, "main", json!({})); it.settings.is_admin = false }, "stale-approvals", "unknown", "only an administrator"),
        (|it| reviews(it)["required_approving_review_count"] = 2.into(), "other-rules", "warning", "Required approvals"),
        (|it| reviews(it)["require_code_owner_review"] = true.into(), "other-rules", "warning", "Code Owners"),
        (|it| reviews(it)["require_last_push_approval"] = true.into(), "other-rules", "warning", "most recent"),
        (|it| classic(it, "main", json!({ "required_conversation_resolution": { "enabled": true } })), "other-rules", "warning", "conversation resolution"),
        (|it| it.settings.rulesets[0]["bypass_actors"] = json!([{ "actor_id": 5 }]), "bypass", "warning", "`override`"),
        (|it| it.settings.rulesets[0]["rules"][2]["type"] = "deletion".into(), "bypass", "warning", "pushed straight to main"),
        (|it| it.settings.is_admin = false, "bypass", "unknown", "who may bypass"),
        (|it| it.settings.rulesets[0]["conditions"]["ref_name"]["include"] = json!(["~ALL"]), "record-writable", "problem", "leave revpin/todos out of the ruleset `revpin`"),
        (|it| classic(it, "revpin/todos", json!({ "lock_branch": { "enabled": true } })), "record-writable", "problem", "Lock branch"),
        (|it| it.settings.rulesets.truncate(1), "record-protected", "warning", "revpin-record.json"),
        (|it| { it.settings.rulesets.clear(); it.settings.is_admin = false; classic(it, "main", json!({ "required_status_checks": { "contexts": ["revpin"] } })) }, "required-check", "ok", "branch protection rule"),
    ];
    let world = healthy().await;
    let settings = world.github.state().settings.clone();
    for (spoil, name, result, part) in cases {
        spoil(&mut world.github.state());
        expect(doctor(&world), name, result, part);
        let mut state = world.github.state();
        (state.settings, state.forbidden, state.viewer) =
            (settings.clone(), Vec::new(), Some("ana".into()));
    }
    let plan = json!({ "message": "Upgrade to GitHub Pro or make this repository public to enable this feature." });
    world.github.fail_once(
        "/rules/branches/main",
        Fault::Answer(ResponseTemplate::new(403).set_body_json(plan)),
    );
    expect(doctor(&world).env("GH_TOKEN", "any"), "required-check", "problem", "paid plan");
}

#[tokio::test]
async fn each_file_on_the_default_branch_is_checked() {
    type Spoil = fn(&World);
    #[rustfmt::skip]
    let cases: &[(Spoil, &str, &str, &str)] = &[
        (|it| it.write("revpin.toml", "verdict = false"), "policy", "problem", "revpin.toml:1:1"),
        (|it| it.write("revpin.toml", "ignore = ['**']"), "policy", "warning", "narrow `ignore`"),
        (|it| it.write("revpin.toml", "[gate]\nverdicts = false"), "policy", "warning", "can merge unread"),
        (|it| it.edit(".github/workflows/revpin-schedule.yml", "sync --all", "sync --advisory --all"), "required-check", "warning", "--enforce"),
        (|it| it.remove("revpin.toml"), "policy", "warning", "the defaults apply"),
        (|it| it.write("revpin.toml", "[gate]\ncodeowners = true"), "codeowners", "problem", "no CODEOWNERS"),
        (|it| it.write("CODEOWNERS", "* @ana"), "codeowners", "warning", "only shown"),
        (|it| { it.write("revpin.toml", "[gate]\ncodeowners = true"); it.write("CODEOWNERS", "!a @ana") }, "codeowners", "problem", "line 1"),
        (|it| it.write("revpin.toml", TEAM), "teams", "unknown", "`@acme/editors` cannot be seen"),
        (|it| { it.write("revpin.toml", TEAM); it.init("--update --no-app").ok(); }, "teams", "problem", "gh secret set REVPIN_TEAMS_TOKEN"),
        (|it| it.write("revpin.toml", format!("{TEAM}[teams]\n'acme/editors' = ['ben']")), "teams", "ok", "no team"),
        (|it| it.remove(SYNC), "workflows", "problem", "main has no revpin.yml"),
        (|it| it.remove(".github/workflows/revpin-schedule.yml"), "workflows", "warning", "no revpin-schedule.yml"),
        (|it| it.write_released_workflows(), "workflows", "warning", "revpin.yml is out of date"),
        (|it| it.write_released_workflows(), "install", "warning", "build revpin"),
        (|it| it.edit(SYNC, "minutes: 30", "minutes: 9"), "workflows", "warning", "was edited"),
        (|it| it.edit(SYNC, "timeout-minutes: 30", "environment: gate"), "install", "unknown", "environment"),
        (|it| it.edit(SYNC, "contents: write", "contents: read"), "workflows", "problem", "lacks `contents: write`"),
        (|it| { it.remove(".github"); it.here("init").ok(); }, "install", "problem", "--source"),
        (|it| _ = it.init("--update --advisory").ok(), "required-check", "warning", "--enforce"),
        (|it| _ = it.init("--update --no-app").ok(), "check-source", "warning", "a fork's too"),
    ];
    let world = healthy().await;
    let good = world.git("rev-parse main");
    for (spoil, name, result, part) in cases {
        world.on_branch("main", || spoil(&world));
        expect(doctor(&world), name, result, part);
        world.git(&format!("branch --force main {good}"));
        world.git("push --quiet --force ../remote.git main");
    }

    world.on_branch("main", || world.write("revpin.toml", TEAM));
    let with_token = || doctor(&world).env("REVPIN_TEAMS_TOKEN", "teams-token");
    expect(with_token(), "teams", "problem", "there is no team");
    world.github.state().teams.insert("acme/editors".into(), vec!["ben".into()]);
    expect(with_token(), "teams", "ok", "can be seen");
    world.git("push --quiet ../remote.git main:refs/heads/revpin");
    expect(doctor(&world), "record-writable", "problem", "rename or delete revpin");
}

#[cfg(unix)]
#[tokio::test]
async fn this_machine_is_checked_also_where_github_cannot_be() {
    let scratch = Scratch::repository();
    let doctor = || scratch.revpin("doctor --json");
    expect(doctor(), "token", "problem", "--repo OWNER/NAME");
    expect(
        doctor().env("REVPIN_AGENT_COMMAND", "no-such-agent --fast"),
        "agent",
        "problem",
        "install it",
    );
    expect(doctor().env("REVPIN_AGENT", "openai"), "agent", "problem", "needs a model");
    expect(doctor().env("REVPIN_AGENT_COMMAND", "sh"), "agent", "ok", "/sh");

    expect(doctor().env("PATH", scratch.path("../old")), "git", "problem", "cannot be run");
    scratch.write("../old/git", "#!/bin/sh\necho git version 2.9.5\n");
    scratch.make_executable("../old/git");
    expect(doctor().env("PATH", scratch.path("../old")), "git", "problem", "2.31 or later");

    scratch.write(".git/shallow", scratch.commit("first") + "\n");
    expect(doctor(), "clone", "warning", "--unshallow");
    scratch.git("config core.repositoryformatversion 1");
    scratch.git("config extensions.refStorage reftable");
    expect(doctor(), "clone", "problem", "--ref-format=files");
    scratch.remove(".git");
    expect(doctor(), "clone", "warning", "no clone here");
}
