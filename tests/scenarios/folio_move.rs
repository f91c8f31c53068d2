//! `folio-review-comment-move`.

use serde_json::json;

use crate::support::{ADDRESS, Folio, each};

const RECORD: &str = "todos/feedback/review-pr7-c1.json";
const RESOLVE: &str = "--process Process_Review --task Task_EditorDecides --to resolved";

fn with_a_defect() -> Folio {
    let folio = Folio::new();
    folio.say(&["block: prose:dose\nkind: defect\n\nToo much."]);
    folio.ingest("").ok();
    folio
}

#[test]
fn a_move_commits_its_record_and_leaves_other_work_alone() {
    let folio = with_a_defect();
    folio.write("staged.txt", "mine");
    folio.git("add staged.txt");
    folio.block("intro", "Not staged.\n");

    let ran = folio
        .move_comment(1, &format!("{ADDRESS} --commit --outcome accepted --reason Halved."))
        .ok();

    assert_eq!(ran.says(&["open → addressed", "committed to edit"]).stdout, "");
    assert_eq!(
        folio.git("show --name-only --format=%B"),
        format!(
            "review(review-pr7-c1): open → addressed\n\nby Process_Review#Task_EditorDecides, on feature branch edit\n\n\n{RECORD}"
        )
    );
    assert_eq!(folio.git("status --short"), " M folio/ch/intro.md\nA  staged.txt");
    let entry = &folio.json(RECORD)["review"]["history"][0];
    assert_eq!(
        [&entry["by"], &entry["reason"], &entry["outcome"]],
        ["editor", "Halved.", "accepted"]
    );
}

#[test]
fn later_moves_start_from_the_stored_record() {
    let folio = with_a_defect();
    folio
        .move_comment(1, &format!("{RESOLVE} --decision D-1"))
        .fails(1, &["it is open, so it cannot be resolved"]);
    folio.move_comment(1, ADDRESS).ok();
    folio.move_comment(1, RESOLVE).fails(1, &["give one with `--decision`"]);

    folio.move_comment(1, &format!("{RESOLVE} --decision D-1")).ok();

    assert_eq!(
        each(&folio.json(RECORD)["review"]["history"], "/to"),
        json!(["addressed", "resolved"])
    );
    folio.move_comment(1, ADDRESS).fails(1, &["that status is final"]);
}

#[test]
fn the_base_branch_and_a_detached_head_are_refused_before_anything_is_written() {
    let folio = with_a_defect();
    let commit = |more: &str| folio.move_comment(1, &format!("{ADDRESS} --commit {more}"));
    commit("--base edit").fails(1, &["`edit` is the base branch"]);
    commit("--base origin/edit").fails(1, &["`edit` is the base branch"]);
    folio.git("switch --quiet main");
    commit("").fails(1, &["`main` is the base branch"]);
    folio.git("switch --quiet --detach edit");
    commit("").fails(1, &["HEAD is detached"]);
    assert!(!folio.path("todos/feedback").exists());
}

#[cfg(unix)]
#[test]
fn a_commit_that_git_refuses_leaves_the_store_and_the_index_as_they_were() {
    let folio = with_a_defect();
    folio.write(".git/hooks/pre-commit", "#!/bin/sh\necho not today >&2\nexit 1\n");
    folio.make_executable(".git/hooks/pre-commit");

    for arguments in [ADDRESS.to_owned(), format!("{RESOLVE} --decision D-1")] {
        let before = (folio.files("todos"), folio.git("status --short"));
        folio.move_comment(1, &format!("{arguments} --commit")).fails(1, &["not today"]);
        assert_eq!((folio.files("todos"), folio.git("status --short")), before);
        folio.move_comment(1, &arguments).ok();
    }
}

#[test]
fn of_simultaneous_moves_exactly_one_is_made() {
    let folio = with_a_defect();
    let mut codes: Vec<i32> = std::thread::scope(|scope| {
        let runs: Vec<_> = (0..6)
            .map(|_| {
                scope.spawn(|| folio.move_comment(1, &format!("{ADDRESS} --commit")).run().code)
            })
            .collect();
        runs.into_iter().map(|run| run.join().unwrap()).collect()
    });
    codes.sort_unstable();
    assert_eq!(codes, [0, 1, 1, 1, 1, 1]);
    assert_eq!(folio.git("rev-list --count main..edit"), "2");
    assert_eq!(folio.git("status --short"), "");
}

#[test]
fn the_graph_is_the_one_that_the_repository_declares() {
    let folio = with_a_defect();
    folio.git("mv todos notes");
    folio.move_comment(1, ADDRESS).fails(1, &["`--todos`"]);
    folio.write("guide.json", json!({ "name": "guide", "directories": [{ "id": "t", "path": "notes/", "graphKinds": ["todos"] }] }).to_string());

    folio
        .move_comment(
            1,
            "--to withdrawn --process Process_ContentChangeReview --task Task_WithdrawComment",
        )
        .ok();

    assert_eq!(folio.json("notes/feedback/review-pr7-c1.json")["status"], "withdrawn");
}

#[test]
fn a_move_that_was_written_and_not_committed_is_committed_by_the_next_run() {
    let folio = with_a_defect();
    let resolve = format!("{RESOLVE} --decision D-1");
    for (arguments, step) in [(ADDRESS, "open → addressed"), (&resolve, "addressed → resolved")]
    {
        let commit = |more: &str| folio.move_comment(1, &format!("{arguments} --commit {more}"));
        commit("").ok();
        // As a kill between writing and committing leaves it.
        folio.git("reset --quiet --soft HEAD~");

        commit("--reason Another.").fails(1, &["was not moved"]);
        commit("").ok().says(&[step, "committed to edit"]);

        assert_eq!(folio.git("log -1 --format=%s"), format!("review(review-pr7-c1): {step}"));
        assert_eq!(folio.git("status --short"), "");
        commit("").fails(1, &["was not moved"]);
    }
    assert_eq!(
        each(&folio.json(RECORD)["review"]["history"], "/to"),
        json!(["addressed", "resolved"])
    );
}

#[test]
fn a_damaged_record_is_warned_of_before_the_move_fails() {
    let folio = with_a_defect();
    folio.write("todos/feedback/other.json", "{");

    let ran = folio.move_comment(1, RESOLVE).exits(1);

    let lines = Vec::from_iter(ran.stderr.lines());
    assert!(lines[0].contains("other.json") && lines[1].contains("was not moved"), "{ran}");
}
