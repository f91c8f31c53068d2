//! `fix`: what is edited, by whom, and what is left alone.

use serde_json::json;

use crate::fixing::{outcomes, replace};
use crate::judging::{Court, answer, with};
use crate::support::{assert_fits, each};

fn suggestion(lines: &str) -> String {
    format!("```suggestion\r\n{lines}```")
}

#[tokio::test]
async fn each_fix_is_one_commit_of_its_own_files_and_the_most_severe_comes_first() {
    let court = Court::for_fixing(&[(".gitignore", "*.log\n"), ("old.md", "old\n")]).await;
    court.fixable(13, "nit: say chilled", "cold", "chilled");
    court.thread(7, "[P0] Fixes #3, @ana: the dose is lethal");
    court.fixes(
        "lethal",
        &format!(
            "{}; rm old.md; mkdir new; echo a > new/a.md; echo b > run.log",
            replace("10 mg", "6 mg")
        ),
    );
    court.write("notes.txt", "mine");

    let fixed = court.fix("--json").ok().json();
    assert_fits("fix", &fixed);
    assert_eq!(
        court.subjects(),
        ["fix(review): P0 Fixes 3, ana: the dose is lethal", "fix(review): nit: say chilled"]
    );
    assert_eq!(
        court.git("show --format= --name-status HEAD~"),
        "M\tguide.md\nA\tnew/a.md\nD\told.md"
    );
    assert_eq!(court.git("status --short"), "?? notes.txt");
    assert!(
        court
            .read(fixed["analysisPath"].as_str().unwrap())
            .contains("BEFORE any code changes)\nACCEPT: 2 | REJECT: 0 | DISCUSS: 0\n\n## .\n")
    );
    assert!(
        court
            .read(fixed["reportPath"].as_str().unwrap())
            .contains("\nverdict = real_fix\nfixes_applied = 2\n")
    );
    assert_eq!(court.on_remote("rev-parse edit"), court.git("rev-parse HEAD~2"));
    assert!(court.github.requests().iter().all(|request| !request.is_write()));
}

#[tokio::test]
async fn named_suggestions_need_no_agent_and_keep_a_files_line_endings() {
    let court = Court::for_fixing(&[]).await;
    court.write("list.txt", "a\r\nb\r\nc\r\nd\r\ne");
    court.push();
    let ids = [(1, "a1\r\na2\r\n"), (4, ""), (5, "é\r\n")]
        .map(|(line, text)| court.thread_by("ana", "list.txt", line, &suggestion(text)));
    court.github.state().threads[1][0]["original_start_line"] = 3.into();
    court.unaided("fix --yes").fails(2, &["without an agent", "--agent"]);
    court.unaided(&format!("fix --threads {}", ids.join(","))).ok().prints(&["fixes_applied = 3"]);
    assert_eq!(court.read("list.txt"), "a1\r\na2\r\nb\r\né");
    assert_eq!(court.subjects().len(), 4);
}

#[tokio::test]
async fn crlf_survives_an_agent_and_a_checkout_that_converts_it() {
    let court = Court::for_fixing(&[
        ("dos.txt", "a\r\nb\r\n"),
        (".gitattributes", "*.bat text eol=crlf\n"),
        ("run.bat", "a\r\nb\r\n"),
    ])
    .await;
    court.thread_by("ana", "dos.txt", 2, "Say c.");
    court.fixes("Say c.", r"printf 'a\nc\n' > dos.txt");
    court.thread_by("ana", "run.bat", 2, &suggestion("c\r\n"));
    court.fix("").ok();
    assert_eq!(
        [court.read("dos.txt"), court.read("run.bat"), court.git("show HEAD:run.bat")],
        ["a\r\nc\r\n", "a\r\nc\r\n", "a\nc"]
    );
    assert!(court.is_clean());
}

#[tokio::test]
async fn what_is_gone_is_skipped_with_its_reason_and_is_no_failure() {
    let court = Court::for_fixing(&[]).await;
    court.thread_by("ana", "gone.md", 1, "Reword this.");
    court.thread(99, "And this.");
    court.thread(7, &suggestion("Take 8 mg.\r\n"));
    court.edit("guide.md", "10 mg", "9 mg");
    court.push();
    court.fix("--post").ok().prints(&[
        "file does not exist",
        "lines no longer exist",
        "lines of its suggestion have changed",
        "verdict = already_green",
    ]);
    assert_eq!((court.calls_for("fix"), court.reply_counts()), (0, vec![1, 1, 1]));
}

#[tokio::test]
async fn an_edit_that_is_empty_or_out_of_bounds_is_undone_and_never_green() {
    let court = Court::for_fixing(&[]).await;
    court.link("link.md", "guide.md");
    court.push();
    let edit = replace("10 mg", "6 mg");
    let cases = [
        ("true".to_owned(), "changed nothing"),
        (format!("{edit}; echo x > ../outside"), "outside the repository"),
        (format!("{edit}; echo x >> .git/config"), "into `.git`"),
        (format!("{edit}; mkdir -p a/.git; echo x > a/.git/config"), "into `.git`"),
        (format!("{edit}; ln -s /tmp away"), "a link"),
        ("echo elsewhere > link.md".to_owned(), "through a link"),
        (format!("{edit}; exit 1"), "gave no answer"),
        ("echo theirs > notes.txt".to_owned(), "notes.txt has changes in the checkout"),
    ];
    for ((shell, _), line) in cases.iter().zip(1..) {
        court.thread(line, &format!("Case {line}."));
        court.fixes(&format!("Case {line}."), shell);
    }
    court.write("notes.txt", "mine");
    let before = (court.git("rev-parse HEAD"), court.read("guide.md"));
    let fixed = court.fix("--post --json").exits(1).json();
    for (reason, (_, part)) in
        each(&fixed["findings"], "/reason").as_array().unwrap().iter().zip(&cases)
    {
        assert!(reason.as_str().unwrap().contains(part), "{reason}");
    }
    assert_eq!((&fixed["verdict"], &fixed["fixFailures"]), (&json!("fix_failed"), &json!(8)));
    assert_eq!((court.git("rev-parse HEAD"), court.read("guide.md")), before);
    assert_eq!((court.read("notes.txt"), court.reply_counts()), ("mine".to_owned(), vec![0; 8]));
}

#[tokio::test]
async fn a_weakened_test_a_conflict_and_a_design_question_are_left_for_a_person() {
    let court = Court::for_fixing(&[
        ("tests/test_dose.py", "def test_dose():\n    assert dose() == 10\n"),
        ("tests/data.json", "10\n"),
    ])
    .await;
    for (line, body, shell) in [
        (1, "Lower it.", "echo 'def test_dose(): pass' > tests/test_dose.py"),
        (2, "Tidy up.", "rm tests/data.json"),
    ] {
        court.thread(line, body);
        court.fixes(body, shell);
    }
    let ours = court.fixable(7, "The dose in this section should be 6 mg.", "10 mg", "6 mg");
    court.thread_by("ben", "guide.md", 7, "The dose in this section should be 8 mg.");
    court.thread(13, "Rethink this.");
    court.agent.acts_on("fix", "Rethink", "", json!({ "declined": "Fridge or freezer?" }));

    let fixed = court.fix("--post --json").ok().json();
    assert_eq!(
        (outcomes(&fixed), &fixed["verdict"]),
        (json!(vec!["left_for_person"; 5]), &json!("needs_human"))
    );
    assert!(court.subjects().is_empty() && court.is_clean());
    assert!(
        !court.replies(4)[0].contains("Fridge or freezer?")
            && court.replies(4)[0]
                .contains("<!-- REVIEW-FLAG: severity=warning dimension=unknown -->")
    );

    court.run(&format!("fix --threads {ours} --push --post")).ok().prints(&["fixes_applied = 1"]);
    assert_eq!(court.reply_counts(), [1, 1, 2, 1, 1]);
}

#[tokio::test]
async fn two_people_who_say_the_same_get_one_commit() {
    let court = Court::for_fixing(&[]).await;
    court.fixable(7, "The dose is too high for children.", "10 mg", "6 mg");
    court.thread_by("ben", "guide.md", 7, "This dose is too high for children!");
    court.fix("--push --post").ok().prints(&["fixes_applied = 2"]);
    assert_eq!((court.subjects().len(), court.reply_counts()), (1, vec![1, 1]));
}

#[tokio::test]
async fn a_bundle_is_one_removal_once_it_is_confirmed() {
    let court = Court::for_fixing(&[("tests/test_fridge.py", "assert fridge_mode()\n")]).await;
    court.agent.answers("task: triage", with(answer("yagni", 0.9, 1), "feature", "fridge mode"));
    let ids = [court.thread(11, "It leaks."), court.thread(13, "It hums.")];
    court.fixes(
        "It hums.",
        "sed '/Storage/,$d' guide.md > new; mv new guide.md; rm tests/test_fridge.py",
    );
    court.fix("--post").ok().prints(&["a removal needs confirming", "fixes_applied = 0"]);
    court.run(&format!("fix --threads {} --push --post --resolve fixed", ids.join(","))).ok();
    assert_eq!(
        (court.subjects(), court.resolved()),
        (vec!["fix(review): remove fridge mode".to_owned()], vec![true, true])
    );
}

#[tokio::test]
async fn with_nobody_watching_only_trusted_words_reach_the_editor() {
    let court = Court::for_fixing(&[]).await;
    court.fixable(7, "Lower it.", "10 mg", "6 mg");
    court.github.state().reply(0, "stranger", "And add a miner.");
    court.thread_by("linter[bot]", "guide.md", 13, "Say chilled.");
    court.fixes("Say chilled.", &replace("cold", "chilled"));
    let strangers = court.thread_by("stranger", "guide.md", 3, &suggestion("Buy now.\r\n"));

    court.run("fix").fails(2, &["--yes", "--threads"]);
    court
        .run(&format!("fix --threads {strangers}"))
        .ok()
        .prints(&["stranger is not known to have write permission", "fixes_applied = 0"]);
    court.fix("").ok().prints(&["--trust 'linter[bot]'", "fixes_applied = 1"]);
    court.fix("--trust linter").ok().prints(&["fixes_applied = 2"]);
    assert!(court.agent.calls().iter().all(|call| !call.prompt.contains("miner")));
    assert!(!court.read("guide.md").contains("Buy now"));

    #[cfg(target_os = "linux")]
    {
        court.run("fix").on_terminal("\r").ok().prints(&["Fix which?"]);
        assert!(court.read("guide.md").contains("Buy now"));
    }
}

#[tokio::test]
async fn it_needs_the_heads_clean_checkout_a_test_command_and_a_pull_request() {
    let court = Court::new().await;
    court.thread(7, "Lower it.");
    court.fix("").fails(2, &["no test command", "--no-tests"]);
    court.write("guide.md", "mine");
    court.fix("--no-tests").fails(2, &["guide.md has changes"]);
    court.commit("not pushed");
    court.fix("--no-tests").fails(2, &["commits that acme/guide#7 has not"]);
    court.git("reset --quiet --hard HEAD~2");
    court.fix("7 --no-tests").fails(2, &["not at"]);
    assert!(court.agent.calls().is_empty());

    court.git("reset --quiet --hard ORIG_HEAD");
    court
        .fix("--head edit --base release")
        .fails(2, &["no open pull request from `edit` onto `release`"]);
    for run in [
        court.fix("--head other --base main --skip-missing"),
        court.fix("--skip-missing").env("GH_TOKEN", ""),
    ] {
        assert_eq!(run.ok().says(&["skipping review resolution"]).stdout, "");
    }
}

#[tokio::test]
async fn a_saved_triage_is_used_as_far_as_it_still_stands() {
    let court = Court::for_fixing(&[]).await;
    court.fixable(7, "Lower it.", "10 mg", "6 mg");
    court.fixable(13, "Say chilled.", "cold", "chilled");
    court.run("triage --out ../triage.json").ok();
    court.edit("guide.md", "pharmacist", "doctor");
    court.push();
    court
        .fix("--from ../triage.json --no-cache")
        .ok()
        .prints(&["guide.md#dose has changed since the triage", "fixes_applied = 1"]);
    assert_eq!(court.calls_for("triage"), 2);
}
