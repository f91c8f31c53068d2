//! `fix`: tests, hooks, crashes, and whole rounds.

use review_testkit::Fault;
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use crate::fixing::{outcomes, replace};
use crate::judging::{Court, answer, with};
use crate::support::each;

fn finding(line: u32, severity: &str, body: &str) -> Value {
    json!({ "path": "guide.md", "line": line, "side": "RIGHT", "severity": severity, "body": body })
}

/// Lets the correctness lane, alone or with another, report `findings`.
fn lanes_report(court: &Court, findings: &[Value]) {
    for task in ["approach", "guardrail", "contract", "database", "security", "e2e"] {
        court.agent.answers(&format!("task: {task}"), json!({ "findings": [] }));
    }
    court.agent.answers("task: correctness", json!({ "findings": findings }));
}

#[tokio::test]
async fn review_publish_triage_fix_push_and_reply_close_the_loop_and_a_second_round_does_nothing() {
    let court = Court::for_fixing(&[]).await;
    lanes_report(
        &court,
        &[
            finding(7, "P1", "The dose is unsafe for children."),
            finding(13, "P2", "Cold storage spoils the syrup."),
        ],
    );
    court.agent.acts_on("triage", "spoils", "", answer("invalid", 0.9, 2));
    court.fixes("unsafe", &replace("10 mg", "6 mg"));
    court.write("../findings.json", court.run("review 7 --json").ok().stdout);
    court.unaided("publish 7 --from ../findings.json --post").ok();
    court.run("triage --out ../triage.json").ok();

    lanes_report(&court, &[]);
    let ran = court.fix("--from ../triage.json --review --post").ok();
    ran.prints(&["Findings on the new commits: 0", "Status: PASS"]).says(&["not pushed"]);
    assert_eq!(court.reply_counts(), [0, 1], "a fix is announced only once it is pushed");
    court.git("push --quiet origin edit");
    court.unaided("reply --from ../triage.json --post --resolve fixed").ok();
    assert!(
        court.replies(0)[0]
            .starts_with(&format!("Fixed in {}.", court.git("rev-parse --short=7 HEAD")))
    );
    assert!(court.replies(1)[0].ends_with(" verdict=REJECT -->"));
    assert_eq!(court.resolved(), [true, false]);

    let (head, calls) = (court.git("rev-parse HEAD"), court.agent.calls().len());
    let again = || {
        _ = court
            .fix("--push --post --resolve fixed")
            .ok()
            .prints(&["verdict = already_green\nfixes_applied = 0"])
    };
    assert_eq!(
        (court.writes_of(again), court.git("rev-parse HEAD"), court.agent.calls().len()),
        (vec![], head, calls)
    );
}

#[tokio::test]
async fn a_fix_in_a_block_does_not_outdate_the_triage_of_its_other_threads() {
    let court = Court::for_fixing(&[]).await;
    court.fixable(7, "Lower it.", "10 mg", "6 mg");
    court.judged(9, "Why a pharmacist?", answer("question", 0.9, 1));
    court.fixable(13, "Say chilled.", "cold", "chilled");
    court.fix("--push").ok();
    court.unaided("reply --post").ok();
    for (position, commit) in [(0, "HEAD~"), (2, "HEAD")] {
        assert!(
            court.replies(position)[0]
                .contains(&court.git(&format!("rev-parse --short=7 {commit}")))
        );
    }
    assert_eq!(court.reply_counts(), [1, 1, 1]);

    court.github.state().reply(0, "ana", "Lower still.");
    court.fixes("Lower still.", &replace("6 mg", "4 mg"));
    court.fix("--push --post").ok();
    assert!(
        court.replies(0)[2].contains(&court.git("rev-parse --short=7 HEAD"))
            && court.read("guide.md").contains("4 mg")
    );
}

#[tokio::test]
async fn failing_tests_get_three_repairs_and_then_nothing_is_pushed_or_posted() {
    let court = Court::for_fixing(&[]).await;
    court.fixable(7, "Lower it.", "10 mg", "BROKEN");
    court.judged(13, "Why cold?", answer("question", 0.9, 1));
    court.agent.acts("task: repair", "echo more >> guide.md", json!({}));
    let pushed = court.on_remote("rev-parse edit");
    let run = || {
        _ = court.fix("--push --post").exits(1).prints(&[
            "| Take BROKEN",
            "Test iterations: 4",
            "Status: FAIL",
            "verdict = tests_failed",
        ])
    };
    assert!(court.writes_of(run).is_empty());
    assert_eq!(
        (court.calls_for("repair"), court.subjects().len(), court.on_remote("rev-parse edit")),
        (3, 4, pushed)
    );

    court.agent.acts(
        "task: repair",
        &replace("BROKEN", "6 mg"),
        json!({ "summary": "state the dose" }),
    );
    court.fix("--push --post").ok().prints(&["Test iterations: 2", "verdict = real_fix"]);
    assert_eq!((court.calls_for("fix"), court.reply_counts()), (1, vec![1, 1]));
}

#[tokio::test]
async fn a_repair_may_not_touch_what_a_test_expects() {
    let court = Court::for_fixing(&[("tests/dose.sh", "grep '10 mg' guide.md\n")]).await;
    court.fixable(7, "Lower it.", "10 mg", "6 mg");
    court.agent.acts("task: repair", "echo true > tests/dose.sh", json!({}));
    court
        .fix("--test")
        .arg("sh tests/dose.sh")
        .exits(1)
        .says(&["repair 3 of the tests was not kept", "tests/dose.sh"]);
    assert_eq!(court.subjects().len(), 1);
}

#[tokio::test]
async fn test_commands_come_from_the_flag_or_the_base_and_run_without_the_token() {
    let config = "\u{feff}other: {a: 1}\r\ntest_check:\r\n  commands:\r\n    - [sh, -c, 'env > ../env']\r\n    - [echo, '== 1 failed, 2 passed in 3s ==']\r\n";
    let court = Court::with_base(&[(".autoskillit/config.yaml", config)]).await;
    court.write(".autoskillit/config.yaml", "test_check: {command: ['true']}");
    court.write("revpin.toml", "[fix]\ntest = [['true']]");
    court.push();
    court.hook("pre-commit", "env > ../hook-env");
    let id = court.thread(7, "```suggestion\nTake 6 mg.\n```");
    let fix = |flags: &str| court.unaided(&format!("fix --threads {id} {flags}"));
    fix("")
        .env("REVPIN_TEAMS_TOKEN", "token-of-the-teams")
        .exits(1)
        .prints(&["1 failed, 2 passed"]);
    for file in ["../env", "../hook-env"] {
        assert!(court.read(file).contains("PATH=") && !court.read(file).contains("token-of"));
    }
    fix("--test true").ok().prints(&["Test iterations: 1"]);
    fix("--test-timeout 1 --test").arg("sleep 60").exits(1).prints(&["timed out"]);
    fix("--test no-such-program").fails(2, &["cannot be run", "no-such-program"]);
}

#[tokio::test]
async fn a_failing_hook_fails_its_fix_alone_and_a_formatting_hook_has_its_way() {
    let court = Court::for_fixing(&[]).await;
    court.thread(7, "Lower it.");
    court.fixes("Lower it.", &format!("{}; echo a > added.md", replace("10 mg", "SECRET")));
    court.fixable(13, "Say chilled.", "cold", "CHILLED");
    let format =
        format!("if grep -q CHILLED guide.md; then {}; exit 1; fi", replace("CHILLED", "chilled"));
    court.hook(
        "pre-commit",
        &format!("if grep -q SECRET guide.md; then echo no secrets; exit 1; fi\n{format}"),
    );
    court.fix("--push --post").exits(1).prints(&[
        "no secrets",
        "fixes_applied = 1",
        "fix_failures = 1",
    ]);
    assert!(
        court.is_clean()
            && court.read("guide.md").contains("10 mg")
            && court.read("guide.md").contains("chilled")
    );
    assert_eq!(court.reply_counts(), [0, 1]);
}

#[tokio::test]
async fn a_run_that_is_killed_at_any_stage_resumes_without_redoing_or_losing_a_fix() {
    for stage in ["pre-commit", "post-commit", "pre-push", "reply"] {
        let court = Court::for_fixing(&[]).await;
        court.fixable(7, "Lower it.", "10 mg", "6 mg");
        court.fixable(13, "Say chilled.", "cold", "chilled");
        court.hook(stage, "[ -e ../stopped ] || { touch ../stopped; sleep 600; }");
        if stage == "reply" {
            let never = ResponseTemplate::new(504).set_delay(std::time::Duration::from_secs(600));
            court.github.fail_once("replies", Fault::AfterEffect(never));
        }
        let fix = || court.fix("--push --post --resolve fixed");
        assert!(
            fix().kill_when(|| court.path("../stopped").exists() || court.reply_counts()[0] > 0),
            "{stage}"
        );
        fix().ok();
        assert_eq!((court.calls_for("fix"), court.subjects().len()), (2, 2), "{stage}");
        assert_eq!(
            (court.reply_counts(), court.resolved()),
            (vec![1, 1], vec![true, true]),
            "{stage}"
        );
        assert!(
            court.is_clean() && court.on_remote("show edit:guide.md").contains("6 mg"),
            "{stage}"
        );
    }
}

#[tokio::test]
async fn a_refused_push_announces_nothing() {
    let court = Court::for_fixing(&[]).await;
    court.fixable(7, "Lower it.", "10 mg", "6 mg");
    court.hook("pre-push", "echo not on Fridays; exit 1");
    court
        .fix("--push --post")
        .exits(1)
        .prints(&["Not done: the push to `edit` failed", "verdict = real_fix"]);
    assert_eq!(court.reply_counts(), [0]);
}

#[tokio::test]
async fn local_rounds_gather_what_a_github_round_then_posts_once() {
    let court = Court::for_fixing(&[]).await;
    let points = [
        (7, "The dose is unsafe for children."),
        (13, "Cold storage spoils the syrup."),
        (13, "Is a fridge at hand?"),
        (1, "Should the intro name the drug?"),
    ];
    lanes_report(&court, &points.map(|(line, body)| finding(line, "P2", body)));
    court.agent.acts_on(
        "triage",
        "wrote:\n[warning] correctness: Cold",
        "",
        with(answer("invalid", 0.9, 2), "mistake", "design_intent_misread"),
    );
    for (_, body) in &points[2..] {
        court.agent.acts_on("triage", body, "", answer("question", 0.9, 1));
    }
    court.fixes("unsafe", &replace("Take 10 mg", "For adults.\\\nTake 6 mg"));
    let local = |arguments: &str| court.run(arguments).env("GITHUB_API_URL", "http://127.0.0.1:1");
    let file = |name: &str| court.json(&format!(".autoskillit/temp/resolve-review/{name}.json"));

    local("fix --mode local --yes").fails(2, &["local_findings_edit.json", "revpin review"]);
    local("review --base main --mode local").ok();
    local("fix --mode local --yes").ok().prints(&[
        "verdict = real_fix",
        "deferred_observations_path = ",
        "reject_patterns_path = ",
    ]);
    local("fix --mode local --yes").ok().prints(&["Fixed before: 1", "verdict = already_green"]);
    lanes_report(
        &court,
        &[finding(14, "P2", points[2].1), finding(14, "P2", "The label is too small to read.")],
    );
    court.agent.acts_on("triage", "too small", "", answer("invalid", 0.9, 2));
    local("review --base main --mode local").ok();
    local("fix --mode local --yes").ok();
    assert!(
        court
            .agent
            .calls()
            .iter()
            .rfind(|call| call.prompt.contains("too small"))
            .unwrap()
            .prompt
            .contains("spoils the syrup")
    );
    assert_eq!(each(&file("deferred_observations_edit"), "/line"), json!([1, 13]));
    assert_eq!(
        each(&file("reject_patterns_edit"), "/category"),
        json!(["design_intent_misread", "other"])
    );
    assert!(court.github.requests().is_empty() && court.is_clean());

    let waiting = file("deferred_observations_edit");
    court.fix("--push --post").ok().prints(&["Observations posted: 2"]);
    let (threads, comments) = {
        let state = court.github.state();
        (json!(state.threads), json!(state.comments))
    };
    assert_eq!(
        each(&threads, "/0/line"),
        json!([14]),
        "the line outside the diff is refused, and the other has moved"
    );
    assert!(
        comments[0]["body"].as_str().unwrap().contains("`guide.md:1`")
            && file("deferred_observations_edit_posted") == waiting
    );

    court.write(
        ".autoskillit/temp/resolve-review/deferred_observations_7.json",
        waiting.to_string(),
    );
    assert!(court.writes_of(|| court.fix("--push --post").ok()).is_empty());
    let raised = json!({ "head": court.git("rev-parse HEAD"), "findings": [finding(14, "P2", points[1].1)] });
    assert_eq!(
        court.unaided("publish 7 --from - --post --json").input(raised.to_string()).ok().json()["commentedFindings"],
        0
    );
}

#[tokio::test]
async fn another_tools_local_files_are_read_and_its_observations_go_as_one_review() {
    let court = Court::for_fixing(&[]).await;
    let local = |line: Value, body: &str| json!({ "path": "guide.md", "line": line, "body": body, "severity": "info", "dimension": "slop" });
    let findings = json!({ "iteration": "2", "findings": [local("7".into(), "Too much?"), local(13.into(), "Too cold?"), local(Value::Null, "Too long?")] });
    let entry = |line| json!({ "path": "guide.md", "line": line, "severity": "critical", "dimension": "bugs", "code_region": "[L7]+the region" });
    court.write("../temp/review-pr/local_findings_7.json", format!("\u{feff}{findings}"));
    court.write(
        "../temp/review-pr/diff_context_7.json",
        json!({ "context_entries": [entry(7), entry(13)] }).to_string(),
    );
    court.agent.answers("task: triage", answer("uncertain", 0.5, 0));
    let fix = |flags: &str| court.fix(flags).env("AUTOSKILLIT_TEMP", court.path("../temp"));

    let fixed = fix("7 --mode local --json").ok().json();
    assert_eq!(
        (each(&fixed["findings"], "/severity"), outcomes(&fixed)),
        (json!(["P1", "P1", "P3"]), json!(vec!["not_chosen"; 3]))
    );
    assert!(court.agent.calls().iter().any(|call| call.prompt.contains("the region")));
    court.github.fail_once(
        "POST /api/v3/repos/acme/guide/pulls/7/reviews",
        Fault::AfterEffect(ResponseTemplate::new(502)),
    );
    assert_eq!(court.writes_of(|| fix("--post").ok()).len(), 1);
    let state = court.github.state();
    assert_eq!((state.reviews.len(), state.threads.len()), (1, 2));
    let body = state.threads[0][0]["body"].as_str().unwrap();
    assert!(
        body.starts_with("**Observation from local review round 2:**")
            && body.contains("severity=critical dimension=bugs -->"),
        "{body}"
    );
}

#[tokio::test]
async fn the_other_workflows_marker_counts_as_an_answer() {
    let court = Court::for_fixing(&[]).await;
    let id = court.thread(7, "Lower it.");
    let marked = format!(
        "Agreed.\n<!-- autoskillit:resolved comment_id={} verdict=ACCEPT -->",
        &id["PRRT_".len()..]
    );
    court.github.state().reply(0, "ben", &marked);
    court.fix("--post").ok().prints(&["Findings fetched: 0"]);
}
