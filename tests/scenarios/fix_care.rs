//! `fix` never says "Fixed in" of what is not, and never costs the user their own work.

use serde_json::json;

use crate::fixing::replace;
use crate::judging::{Court, answer};

const ALL: &str = "--push --post --resolve fixed";

async fn one_fix() -> Court {
    let court = Court::for_fixing(&[("other.md", "other\n")]).await;
    court.fixable(7, "Lower it.", "10 mg", "6 mg");
    court
}

#[track_caller]
fn assert_not_announced(court: &Court) {
    assert!(!court.replies(0).concat().contains("Fixed in") && !court.resolved()[0]);
}

#[tokio::test]
async fn a_fix_that_was_taken_back_declined_or_objected_to_is_not_announced() {
    let court = one_fix().await;
    court.fixes("Lower it.", &replace("10 mg", "BROKEN"));
    court.agent.acts(
        "task: repair",
        &format!("{}; echo more >> guide.md", replace("BROKEN", "10 mg")),
        json!({}),
    );
    court.fix(ALL).ok().prints(&["took its fix", "verdict = needs_human"]);
    assert_not_announced(&court);

    let court = one_fix().await;
    court.agent.acts_on(
        "fix",
        "",
        "echo thoughts > notes.md",
        json!({ "declined": "Which dose?" }),
    );
    court.fix(ALL).ok().prints(&["Which dose?", "fixes_applied = 0"]);
    assert_not_announced(&court);

    let court = one_fix().await;
    court.fix("").ok();
    court.github.state().reply(0, "ana", "Wait, leave it.");
    court.agent.acts_on("triage", "leave it", "", answer("uncertain", 0.5, 0));
    court.fix("--post --resolve fixed").ok();
    court.git("push --quiet origin edit");
    court.unaided("reply --post --resolve fixed").ok();
    assert_not_announced(&court);
}

#[tokio::test]
async fn tests_that_pass_only_with_what_is_not_pushed_announce_nothing() {
    let court = one_fix().await;
    court.fixes("Lower it.", &replace("10 mg", "BROKEN"));
    court.fix("--no-tests --push").ok().prints(&["Pushed to edit"]);
    court.agent.acts("task: repair", &replace("BROKEN", "6 mg"), json!({}));
    court.fix("--post --resolve fixed").ok();
    assert_not_announced(&court);

    let court = one_fix().await;
    court.hook("pre-commit", "echo formatted >> other.md");
    court.fix("--test").arg("true && false").fails(2, &["no shell"]);
    court.fix(ALL).fails(2, &["other.md has changes"]);
}

#[tokio::test]
async fn a_commit_that_hooks_have_made_into_another_is_undone() {
    for (name, script, reason) in [
        ("pre-commit", "git checkout HEAD guide.md", "took the change back"),
        ("pre-commit", "git add --all", "added notes.txt"),
        ("commit-msg", "echo short > \"$1\"", "removed `Revpin-Thread"),
        ("pre-commit", "echo saved >> guide.md; exit 1", "git stash apply"),
    ] {
        let court = one_fix().await;
        court.write("notes.txt", "mine");
        court.hook(name, script);
        court.fix(ALL).exits(1).prints(&[reason]);
        assert_eq!(
            (court.subjects().len(), &*court.git("status --short")),
            (0, "?? notes.txt"),
            "{script}"
        );
        assert_not_announced(&court);
    }
}

#[tokio::test]
async fn only_the_commit_runs_hooks_and_by_products_are_no_fix() {
    let court = one_fix().await;
    court.hook("post-checkout", "exit 1");
    court.write(".git/info/exclude", "*.tmp\n");
    court.fixes("Lower it.", r"echo a > a.tmp; printf 'a\0' > cached.pyc");
    court.fix("").exits(1).prints(&["changed nothing"]);
    court.fixes("Lower it.", &replace("10 mg", "6 mg"));
    court.fix("").ok();
}

#[tokio::test]
async fn what_git_does_not_show_is_not_overwritten() {
    let court = one_fix().await;
    court.git("update-index --skip-worktree other.md");
    for (mine, edit) in
        [("other.md", "echo theirs > other.md"), ("notes", "mkdir notes; echo a > notes/a.md")]
    {
        court.write(mine, "mine");
        court.fixes("Lower it.", edit);
        court.fix("").exits(1).prints(&[&format!("{mine} has changes")]);
        assert_eq!(court.read(mine), "mine");
    }
}

#[tokio::test]
async fn an_interrupted_fix_that_the_user_discarded_stays_discarded() {
    let court = one_fix().await;
    court.fixes("Lower it.", "echo theirs > new.md");
    court.hook("pre-commit", ": > ../stopped; exec sleep 600");
    let status = court.fix("").signal_when("INT", || court.path("../stopped").exists());
    assert_eq!(status.unwrap().code(), Some(130));
    court.remove(".git/hooks");
    court.git("reset --quiet --hard");
    court.write("new.md", "mine");
    court.fix("").exits(1);
    assert_eq!((court.subjects().len(), &*court.read("new.md")), (0, "mine"));
}

#[tokio::test]
async fn other_work_is_neither_pushed_nor_merged() {
    let court = one_fix().await;
    court.fix("").ok();
    court.git("switch --quiet --create experiment");
    court.commit("not ready");
    court.fix("7 --push").fails(2, &["commits that acme/guide#7 has not"]);
    court.git("switch --quiet edit");
    court.git("merge --quiet --no-ff --no-commit experiment");
    court.fix("").fails(2, &["a merge"]);
}

#[tokio::test]
async fn a_local_findings_lines_count_from_before_the_rounds_first_fix() {
    let court = Court::for_fixing(&[("list.txt", "a\nb\nc\nd\n")]).await;
    let finding = |line: u32, text: &str| json!({ "path": "list.txt", "line": line, "body": format!("```suggestion\n{text}\n```") });
    let findings = json!({ "findings": [finding(1, "a1\na2"), finding(4, "D")] });
    court.write(".autoskillit/temp/review-pr/local_findings_edit.json", findings.to_string());
    for id in ["local_0_0", "local_0_1"] {
        court.unaided(&format!("fix --mode local --threads {id}")).ok();
    }
    assert_eq!(court.read("list.txt"), "a1\na2\nb\nc\nD\n");
}
