//! GitHub's reviews: which one speaks for its author, and of which commit.

use serde_json::json;

use crate::support::{Folio, comment, each};
use crate::world::{BOTH_UNREAD, STATE, URL, World, assert_lists};

#[tokio::test]
async fn dismissing_a_later_review_revives_no_approval() {
    for later in ["CHANGES_REQUESTED", "APPROVED"] {
        let world = World::new().await;
        world.approve("ana");
        world.sync().ok();
        world.github.state().review("ana", later, "");
        world.github.state().dismiss(1, false);
        world.expect(false, &BOTH_UNREAD);
    }
}

#[tokio::test]
async fn an_approval_that_github_moved_is_of_the_head_at_its_time() {
    for (is_forced, has_graphql) in [(true, true), (false, true), (true, false)] {
        let world = World::new().await;
        world.github.state().has_graphql = has_graphql;
        let read = world.git("rev-parse HEAD");
        world.approve("ana");
        world.edit("guide.md", "10 mg", "100 mg");
        if is_forced {
            world.git("commit --quiet --all --amend --message again");
        }
        let head = world.push();
        world.github.state().reviews[0]["commit_id"] = head.clone().into();

        world.expect(false, &["guide.md#dose stale"]);
        world.sync().ok();
        let record = world.on_remote(&format!("grep -h commit {STATE} -- todos/approvals"));
        assert!(record.contains(&read) && !record.contains(&head), "{record}");
    }
}

#[tokio::test]
async fn a_moved_approval_survives_a_clean_rebase_and_a_branch_pushed_away_and_back() {
    let world = World::new().await;
    let read = world.git("rev-parse HEAD");
    world.approve("ana");
    world.git("reset --quiet --hard main");
    world.push();
    world.git(&format!("reset --quiet --hard {read}"));
    world.push();
    world.expect(true, &[]);

    world.on_branch("main", || world.edit("guide.md", "a pharmacist", "a doctor"));
    world.git("rebase --quiet main");
    let head = world.push();
    world.github.state().reviews[0]["commit_id"] = head.into();
    world.expect(true, &[]);
}

#[tokio::test]
async fn a_moved_approval_whose_commit_cannot_be_told_is_asked_for_again() {
    let world = World::new().await;
    world.commit("a second commit");
    world.push();
    world.approve("ana");
    world.edit("guide.md", "10 mg", "100 mg");
    world.git("commit --quiet --all --amend --message again");
    let head = world.push();
    world.github.state().reviews[0]["commit_id"] = head.into();
    world.github.state().pulls[0].head_repo = None;

    assert_lists(&world.expect(false, &BOTH_UNREAD), "malformed", "approve again");
    world.approve("ana");
    world.expect(true, &[]);
}

#[tokio::test]
async fn an_approval_that_github_dismissed_on_a_push_is_explained() {
    let world = World::new().await;
    world.approve("ana");
    world.edit("guide.md", "10 mg", "20 mg");
    world.push();
    world.github.state().dismiss(0, true);

    let status = world.expect(false, &BOTH_UNREAD);
    assert_eq!(each(&status["blocks"], "/seen/0/edited"), json!([true, false]));
    let said = ["Dismiss stale pull request approvals", "-Take 10 mg", "+Take 20 mg"];
    world.elsewhere(&format!("status {URL} --diff")).ok().prints(&said);
}

#[tokio::test]
async fn any_review_marks_what_its_author_last_saw() {
    for state in ["CHANGES_REQUESTED", "COMMENTED"] {
        let world = World::new().await;
        world.github.state().review("ana", state, "Mend the dose; the rest is fine.");
        world.edit("guide.md", "10 mg", "7 mg");
        world.push();

        let status = world.expect(false, &BOTH_UNREAD);
        assert_eq!(status["lastSeen"][0]["edited"], 1);
        let shown = world.elsewhere(&format!("status {URL} --diff")).ok();
        let shown = &shown.prints(&["-Take 10 mg", "+Take 7 mg", "Waiting for ana"]).stdout;
        assert!(!shown.contains("+Keep the bottle cold"), "{shown}");
        world.sync().ok();
        assert!(world.summaries()[0].contains("1 of the 2 changed blocks"));
    }
}

#[tokio::test]
async fn an_ended_pull_request_keeps_the_permissions_that_it_ended_under() {
    let world = World::new().await;
    world.approve("ana");
    world.sync().ok();
    world.on_branch("main", || _ = world.git("merge --quiet --squash edit"));
    world.github.state().end(7);
    world.sync().ok();
    let record = world.stored(STATE);

    world.github.state().writers.retain(|writer| writer != "ana");
    world.expect(true, &[]);
    world.sync().ok();
    assert_eq!(world.stored(STATE), record);
}

#[tokio::test]
async fn an_organisations_list_of_collaborators_does_not_show_that_the_author_is_alone() {
    let world = World::new().await;
    world.github.state().writers = vec!["author".into()];
    world.github.state().is_organisation = true;
    let shown = world.elsewhere(&format!("status {URL}")).ok().stdout;
    assert!(shown.contains("Not covered") && !shown.contains("verdicts = false"), "{shown}");
}

#[tokio::test]
async fn whoever_raised_a_defect_closes_it_in_one_step_and_moot_refusals_go() {
    let world = World::new().await;
    world.approve("ben");
    let id = world.github.comment("ana", "block: #dose\nkind: defect\n\nToo much.");
    let resolved = format!("resolve: review-pr7-c{id}\ndecision: resolved");
    world.github.comment("author", &resolved);
    world.sync().ok();
    assert_lists(&world.expect(false, &[]), "malformed", "cannot close another's defect");

    world.github.comment("ana", &resolved);
    world.sync().ok();
    let status = world.expect(true, &[]);
    let moves = each(&status["comments"][0]["review"]["history"], "/to");
    assert_eq!((moves, &status["malformed"]), (json!(["addressed", "resolved"]), &json!([])));
    assert!(!world.summaries()[0].contains("cannot close"));
}

/// Saves an `ok` and a `changes` on both changed blocks, each as its login and its time.
fn save_verdicts(folio: &Folio, ok: [&str; 2], changes: [&str; 2]) {
    let said = [(ok, "ok"), (changes, "changes")].into_iter().zip(1..);
    let said = said.map(|(([login, time], verdict), id)| {
        let body = format!("block: prose:dose prose:storage\nverdict: {verdict}");
        let mut said = comment(id, login, "MEMBER", &body);
        said["createdAt"] = time.into();
        said
    });
    folio.write("out/comments.json", serde_json::Value::from_iter(said).to_string());
}

#[test]
fn verdicts_are_ordered_by_the_moment_however_it_is_written() {
    let folio = Folio::new();
    for (ok, changes, code) in [
        ("2026-03-01T10:00:00+02:00", "2026-03-01T09:00:00Z", 1),
        ("2026-03-01T09:00:00Z", "2026-03-01T09:00:00.5Z", 1),
        ("2026-03-01T08:00:00-02:00", "2026-03-01T09:00:00Z", 0),
    ] {
        save_verdicts(&folio, ["ana", ok], ["ana", changes]);
        folio.status("--check").exits(code);
    }
    for no_time in ["yesterday", "2026-03-01T09:00:00", "2026-13-01T09:00:00Z"] {
        save_verdicts(&folio, ["ana", no_time], ["ana", "2026-03-01T09:00:00Z"]);
        folio.status("--check").fails(2, &["comments.json", no_time, "is not a time"]);
    }
}

#[test]
fn a_login_in_another_case_is_the_same_reviewer() {
    let folio = Folio::new();
    save_verdicts(&folio, ["ana", "2026-03-01T10:00:00Z"], ["Ana", "2026-03-01T09:00:00Z"]);
    let status = folio.status("--json --check").ok().json();
    assert_eq!(status["reviewers"].as_array().unwrap().len(), 1);
    assert_eq!(each(&status["blocks"][0]["verdicts"], "/superseded"), json!([true, false]));
}
