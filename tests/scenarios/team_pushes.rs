//! The rules that go by who pushed: two people for every change, and exempt robots.

use review_testkit::Fault;
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::support::each;
use crate::world::{BOTH_UNREAD, URL, World, assert_lists};

const TWO_PEOPLE: (&str, &str) = ("revpin.toml", "[gate]\ntwo_people = true\n");
const DOSE: [&str; 1] = ["guide.md#dose unreviewed"];
const ROBOT: &str = "dependabot[bot]";

/// ana has pushed a fix to `#dose` in the author's name, and has approved.
async fn fixed_up() -> World {
    let world = World::with_base(&[TWO_PEOPLE]).await;
    world.edit("guide.md", "10 mg", "15 mg");
    world.git("commit --quiet --all --message fix --author author<author@example.org>");
    world.push_as("ana");
    world.approve("ana");
    world
}

/// Lists the branch's commits, oldest first, as by these accounts.
fn attribute(world: &World, accounts: &[Option<&str>]) {
    let commits = world.git("log --reverse --format=%H:%P main..HEAD");
    let describe = |(line, login): (&str, &Option<&str>)| {
        let (id, parent) = line.split_once(':').unwrap();
        let author = login.map(|login| json!({ "login": login }));
        json!({ "sha": id, "parents": [{ "sha": parent }], "author": author, "committer": { "login": "web-flow" } })
    };
    world.github.state().commits = commits.lines().zip(accounts).map(describe).collect();
}

async fn by_robot() -> World {
    let policy = format!("[[exempt]]\nauthors = ['{ROBOT}']\npaths = ['guide.md']\n");
    let world = World::with_base(&[("revpin.toml", &policy)]).await;
    world.github.state().pulls[0].author = ROBOT.into();
    world.github.state().activity()[0]["actor"]["login"] = ROBOT.into();
    world
}

#[tokio::test]
async fn a_reviewers_own_fix_up_needs_a_second_person_whatever_the_commit_says() {
    let world = fixed_up().await;
    attribute(&world, &[Some("author"), Some("author")]);
    world.expect(false, &DOSE);
    let ran = world.elsewhere(&format!("status {URL} --check")).exits(1);
    ran.prints(&["1 block for another person to read", "since ana pushed an edit to it"]);

    world.github.comment("author", "block: guide.md#dose\nverdict: ok");
    assert_eq!(world.expect(true, &[])["discounted"], json!([]));
}

#[tokio::test]
async fn updating_the_branch_edits_nothing_but_what_the_update_slips_in() {
    for (update, slips_in) in
        [("merge --no-edit", false), ("rebase", false), ("merge --no-edit", true)]
    {
        let world = World::with_base(&[TWO_PEOPLE]).await;
        world.on_branch("main", || world.edit("guide.md", "pharmacist", "doctor"));
        world.git(&format!("{update} --quiet main"));
        if slips_in {
            world.edit("guide.md", "10 mg", "50 mg");
            world.git("commit --quiet --all --amend --no-edit");
        }
        world.push_as("ana");
        world.edit("guide.md", "with water", "with milk");
        world.push();
        world.approve("ana");
        world.expect(!slips_in, if slips_in { &DOSE } else { &[] });
    }
}

#[tokio::test]
async fn an_editor_stays_one_after_a_squash_a_restored_branch_or_a_forgetful_forge() {
    let world = fixed_up().await;
    world.git("reset --quiet --soft main");
    let head = world.push();
    world.expect(false, &DOSE);

    let (none, at) = ("0".repeat(40), "2026-03-01T09:00:00Z");
    for (before, after) in [(&head, &none), (&none, &head)] {
        let push = json!({ "before": before, "after": after, "timestamp": at, "actor": { "login": "author" } });
        world.github.state().activity().insert(0, push);
    }
    world.expect(false, &DOSE);

    world.sync().ok();
    world.github.state().activity().clear();
    assert_eq!(world.expect(false, &DOSE)["blocks"][0]["editors"], json!(["ana"]));
}

#[tokio::test]
async fn where_the_forge_does_not_tell_the_commits_stand_in_and_that_is_said() {
    let world = fixed_up().await;
    world.github.state().forbidden.push("/activity");
    attribute(&world, &[Some("author"), Some("Ana")]);
    assert_lists(&world.expect(false, &DOSE), "notes", "does not tell who pushed");
    attribute(&world, &[Some("author"), None]);
    world.expect(false, &DOSE);
    attribute(&world, &[Some("author"), Some("author")]);
    assert_lists(&world.expect(true, &[]), "notes", "attributes the commits");
    attribute(&world, &[]);
    world.expect(false, &BOTH_UNREAD);
}

#[tokio::test]
async fn a_force_push_is_its_actors_even_where_other_pushes_are_not_told() {
    let world = World::with_base(&[TWO_PEOPLE]).await;
    world.edit("guide.md", "10 mg", "15 mg");
    world.git("commit --quiet --all --amend --no-edit");
    world.push_as("ana");
    world.approve("ana");
    world.github.state().forbidden.push("/activity");
    attribute(&world, &[Some("author")]);
    world.expect(false, &DOSE);
}

#[tokio::test]
async fn a_push_that_is_not_listed_yet_or_a_failed_listing_keeps_the_gate_shut() {
    let world = fixed_up().await;
    world.github.state().activity().remove(0);
    assert_eq!(world.expect(false, &DOSE)["blocks"][0]["editorUnknown"], true);

    world.approve("ben");
    world.sync().ok();
    let outage = ResponseTemplate::new(429).insert_header("retry-after", "9000");
    world.github.fail_once("/activity", Fault::Answer(outage));
    assert_lists(&world.expect(false, &[]), "gaps", "who pushed");
}

#[tokio::test]
async fn offline_who_pushed_is_named_as_not_checked() {
    let world = fixed_up().await;
    world.write("../comments.json", "[]");
    world.here("status --base main --comments ../comments.json").ok().prints(&["who pushed"]);
}

#[tokio::test]
async fn a_robots_change_is_exempt_and_not_read_until_a_person_pushes() {
    let world = by_robot().await;
    let status = world.expect(true, &BOTH_UNREAD);
    assert_eq!(each(&status["blocks"], "/exempt"), json!([true, true]));
    world
        .sync()
        .ok()
        .prints(&["every changed block is exempt", "0 of 2 changed blocks read; 2 exempt"]);
    assert!(world.summaries()[0].contains("Exempt, not read (2)"));

    world.edit("guide.md", "10 mg", "90 mg");
    world.git(&format!("commit --quiet --all --message bump --author {ROBOT}<robot@example.org>"));
    world.push_as("ana");
    attribute(&world, &[Some(ROBOT), Some(ROBOT)]);
    world.expect(false, &BOTH_UNREAD);
    world.git("commit --quiet --allow-empty --message again");
    world.push();
    world.expect(false, &BOTH_UNREAD);
}

#[tokio::test]
async fn a_robots_name_on_the_commits_exempts_nothing() {
    let world = by_robot().await;
    attribute(&world, &[Some(ROBOT)]);
    world.github.state().activity()[0]["actor"] = Value::Null;
    assert_lists(&world.expect(false, &BOTH_UNREAD), "notes", "nothing is exempt");
}

#[tokio::test]
async fn an_editors_lines_stay_theirs_under_another_heading() {
    for is_by_base in [true, false] {
        let world = World::with_base(&[TWO_PEOPLE]).await;
        world.edit("guide.md", "if in doubt", "at once");
        world.push_as("ana");
        let split = || {
            world.edit("guide.md", "stomach.\n\n", "stomach.\n\nRest.\n\n## More\n\nIn short:\n\n")
        };
        if is_by_base {
            world.on_branch("main", split);
            world.git("merge --quiet --no-edit --strategy ours main");
        }
        split();
        world.push();
        world.approve("ana");
        let status = world.status();
        let more =
            status["blocks"].as_array().unwrap().iter().find(|it| it["label"] == "guide.md#more");
        assert_eq!(more.unwrap()["needsSecond"], true, "{status:#}");
    }
}

#[tokio::test]
async fn a_squash_does_not_hide_a_commit_that_was_attributed_on_the_record() {
    let world = fixed_up().await;
    world.github.state().forbidden.push("/activity");
    attribute(&world, &[Some("author"), Some("ana")]);
    world.sync().ok();
    world.git("reset --quiet --soft main");
    world.push();
    attribute(&world, &[Some("author")]);
    world.sync().ok();
    assert_eq!(world.writes_of(|| world.sync().ok()), [""; 0]);
    world.expect(false, &DOSE);
}

#[tokio::test]
async fn no_advice_is_given_that_could_not_work() {
    let world = fixed_up().await;
    let status = || world.elsewhere(&format!("status {URL}")).ok().stdout;
    assert!(status().contains("who may be the author"));
    world.github.state().writers.retain(|writer| writer != "author");
    world.github.comment("author", "block: guide.md#dose\nverdict: ok");
    assert!(
        !status().contains("may be the author") && !status().contains("self_review"),
        "{}",
        status()
    );

    let world = World::with_base(&[TWO_PEOPLE]).await;
    world.github.state().writers.truncate(1);
    assert_lists(
        &world.status()["turn"],
        "nobody",
        "`self_review = true` with `two_people = false`",
    );
}
