//! The loop from open threads to answers: what it takes for settled, and what it says to reviewers.

use review_testkit::McpClient;
use serde_json::{Value, json};

use crate::fixing::{outcomes, replace};
use crate::judging::{Court, answer, with};
use crate::support::each;

impl Court {
    /// The author's own commit, which has no trailer.
    fn mend(&self, path: &str, old: &str, new: &str) -> String {
        self.edit(path, old, new);
        self.commit(&format!("Say {new}"));
        self.git("push --quiet origin edit");
        self.push()
    }
}

fn fixed_in(commit: &str) -> Value {
    with(with(answer("valid", 0.9, 1), "fixed_in", commit), "reply", "It says 5 mg again.")
}

#[tokio::test]
async fn remarks_on_one_place_get_one_commit_unless_the_agent_finds_them_opposed() {
    for (said, expected, code) in [
        (json!({}), ["fixed", "fixed", "fixed"], 0),
        (json!({ "left_open": [1, 2] }), ["left_for_person", "left_for_person", "fixed"], 1),
        (json!({ "left_open": [0] }), ["left_for_person"; 3], 1),
        (json!({ "declined": "SECRET" }), ["left_for_person"; 3], 1),
    ] {
        let court = Court::for_fixing(&[]).await;
        court.thread_by("ben", "guide.md", 7, "[P0] Ten is an overdose.");
        court.thread_by("ana", "guide.md", 7, "[P0] That much would poison a child.");
        court.thread_by("author", "guide.md", 7, "nit: a comma");
        court.agent.acts_on("fix", "", &replace("10 mg", "5 mg"), said);
        let fixed = court.fix("--push --post --json").exits(code).json();
        assert_eq!((outcomes(&fixed), court.calls_for("fix")), (json!(expected), 1));
        assert!(court.subjects().len() <= 1);
        for reply in (0..3).flat_map(|thread| court.replies(thread)) {
            assert!(
                ["SECRET", "--threads", "PRRT", "agent"].iter().all(|it| !reply.contains(it)),
                "{reply}"
            );
        }
    }
}

#[tokio::test]
async fn a_remark_that_is_fixed_already_is_answered_if_the_commit_holds_up() {
    let court = Court::for_fixing(&[("other.md", "One\n")]).await;
    let (before, remarks) = (
        court.git("rev-parse HEAD"),
        ["[P1] Too much.", "Early.", "Elsewhere.", "Undone.", "Unpushed."],
    );
    remarks.iter().for_each(|remark| _ = court.thread(7, remark));
    let undone = court.mend("guide.md", "first", "second");
    court.mend("guide.md", "second", "first");
    let (fix, elsewhere) =
        (court.mend("guide.md", "10 mg", "6 mg"), court.mend("other.md", "One", "Two"));
    court.edit("guide.md", "dry", "dark");
    for (remark, commit) in
        remarks.iter().zip([&fix[..7], &before, &elsewhere, &undone, &court.commit("local")])
    {
        let assessment = if remark.starts_with("[P1]") { "valid" } else { "invalid" };
        court.agent.answers(
            &format!("wrote:\n{remark}"),
            with(fixed_in(commit), "assessment", assessment),
        );
    }
    let threads = court.triage()["threads"].clone();
    assert_eq!(
        each(&threads, "/disposition"),
        json!(["fix", "needs_human", "needs_human", "needs_human", "needs_human"])
    );
    for (at, why) in
        ["before the remark", "does not touch", "taken back", "not pushed"].iter().enumerate()
    {
        assert!(threads[at + 1]["reason"].as_str().unwrap().contains(why), "{threads:#}");
    }
    assert!(court.agent.calls()[0].prompt.contains(&format!("{} Say 6 mg", &fix[..7])));
    for _ in 0..2 {
        court.run("reply 7 --post --resolve fixed").ok();
    }
    assert_eq!((court.reply_counts(), court.resolved()[0]), (vec![1, 0, 0, 0, 0], true));
    assert!(
        court.replies(0)[0].starts_with(&format!("Fixed in {}.\n\nIt says 5 mg again.", &fix[..7]))
    );
}

#[tokio::test]
async fn a_rewritten_commit_is_the_fix_only_if_it_changes_something() {
    for is_mended in [false, true] {
        let court = Court::for_fixing(&[]).await;
        court.thread(7, "[P0] Too much.");
        court.edit("guide.md", "10 mg", if is_mended { "6 mg" } else { "10 mg" });
        court.git(if is_mended {
            "commit --quiet --all --amend --no-edit"
        } else {
            "commit --quiet --amend -m Reworded"
        });
        court.git("push --quiet --force origin edit");
        let answer = with(fixed_in(&court.push()), "assessment", "invalid");
        court.agent.answers("task: triage", answer);
        court.triage();
        court.run("reply 7 --post --resolve fixed").run();
        assert_eq!(court.resolved(), [is_mended]);
        assert!(
            court.replies(0).iter().all(|reply| !reply.contains("It says")),
            "a dismissal's draft"
        );
    }
}

#[tokio::test]
async fn a_fix_that_is_named_wrongly_leaves_the_remark_to_be_fixed_and_the_new_head_unread() {
    let court = Court::for_fixing(&[]).await;
    let id = json!(court.thread(7, "[P0] Too much."));
    for named in ["null", "1234567"] {
        court.agent.answers("task: triage", fixed_in(named));
        court.agent.acts_on("fix", "", "", json!({ "declined": "No." }));
        court.fix("--no-cache").exits(1);
    }
    let client = &mut court.unaided("mcp").serving_mcp();
    client.call("threads", json!({})).unwrap();
    submit(client, &id, fixed_in(&court.mend("guide.md", "10 mg", "6 mg")));
    let dismissal = with(with(answer("invalid", 0.99, 5), "fixed_in", ""), "id", id);
    let refused = client.call("submit_assessments", json!({ "assessments": [dismissal] }));
    assert!(refused.unwrap_err().contains("the head is now"));
    assert!(client.call("background", json!({ "base": "main" })).is_ok());
}

#[tokio::test]
async fn the_fixer_can_point_to_a_commit_that_did_its_work() {
    let court = Court::for_fixing(&[]).await;
    court.thread(7, "Too much.");
    let fix = court.mend("guide.md", "10 mg", "6 mg");
    court.agent.acts_on("fix", "", "", json!({ "fixed_in": fix }));
    assert_eq!(outcomes(&court.fix("--post --json").ok().json()), json!(["fixed_before"]));
    assert!(
        court.replies(0)[0]
            .starts_with(&format!("Fixed in {}.\n\nThe change: Say 6 mg", &fix[..7]))
    );
}

#[tokio::test]
async fn a_dismissal_needs_a_severity_and_lines_with_content_and_what_is_posted_is_for_the_reviewer()
 {
    let court = Court::for_fixing(&[]).await;
    let blank = json!([{ "path": "guide.md", "line": 2 }, { "path": "guide.md", "line": 4 }]);
    court.judged(
        7,
        "It takes checkout down.",
        with(answer("invalid", 0.99, 5), "severity", Value::Null),
    );
    court.judged(7, "It raises TypeError.", with(answer("invalid", 0.99, 0), "evidence", blank));
    court.judged(
        7,
        "Add a chart.",
        with(answer("out_of_scope", 0.9, 1), "reply", "That's right, and beyond this change."),
    );
    court.judged(7, "The retry is wrong.", with(answer("yagni", 0.9, 1), "reply", "That's right."));
    assert_eq!(court.dispositions(), json!(["needs_human", "needs_human", "defer", "remove"]));
    assert!(court.agent.calls()[0].prompt.contains("P0: confidence 0.95, and 4 cited lines"));
    court.fix("--post").ok();
    let replies = (0..4).flat_map(|thread| court.replies(thread)).collect::<String>();
    assert!(
        ["confidence", "cited", "later", "That is right"].iter().all(|it| !replies.contains(it)),
        "{replies}"
    );
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn what_is_left_to_a_person_comes_with_a_draft_that_one_key_accepts() {
    let court = Court::new().await;
    court.judged(
        7,
        "Ten is wrong.",
        with(answer("invalid", 0.75, 1), "reply", "The label says ten."),
    );
    court.run("triage 7").ok().prints(&[
        "needs_human",
        "evidence: guide.md:1",
        "drafted reply: The label says ten.",
        "one key",
    ]);
    court.run("reply 7 --post").ok();
    assert_eq!(court.reply_counts(), [0]);
    court.run("reply 7 --post").on_terminal("y\r").ok().prints(&["The reply: The label says ten."]);
    assert!(court.replies(0)[0].starts_with("The label says ten."));
}

#[tokio::test]
async fn what_was_hidden_as_spam_or_abuse_is_only_counted() {
    let court = Court::new().await;
    court.judged(7, "Why ten?", answer("valid", 0.9, 1));
    court.thread(13, "Buy PILLS?");
    court.github.comment("ben", "Please buy PILLS.");
    {
        let mut state = court.github.state();
        state.reply(0, "ben", "PILLS, you fool.");
        state.review("ben", "COMMENTED", "Please buy PILLS.");
        let hidden = |reason: &str| json!({ "reason": reason });
        (state.threads[0][0]["minimized"], state.threads[0][1]["minimized"]) =
            (hidden("outdated"), hidden("abuse"));
        (state.threads[1][0]["minimized"], state.reviews[0]["minimized"]) =
            (hidden("spam"), hidden("SPAM"));
        state.comments[0]["minimized"] = hidden("spam");
    }
    for command in ["threads 7 --json", "triage 7"] {
        let ran = court.run(command).ok();
        assert!(
            !ran.says(&["spam or abuse: 4"]).prints(&["Why ten?"]).stdout.contains("PILLS"),
            "{ran}"
        );
    }
    assert!(court.agent.calls().iter().all(|call| !call.prompt.contains("PILLS")));
    let status = court.status();
    assert!(status["facts"]["unresolvedThreads"] == 2 && !status.to_string().contains("PILLS"));
}

#[tokio::test]
async fn a_finding_that_a_bot_folded_into_its_review_is_listed_and_judged() {
    let court = Court::new().await;
    let overview = "## Pull request overview\n\nThis changes the dose.\n\n";
    let folded = "<details>\n<summary>Suppressed comments (1)</summary>\n\n**guide.md:7**\n* The dose is never checked.\n</details>";
    court.github.state().review("copilot[bot]", "COMMENTED", overview);
    court.github.state().review("copilot[bot]", "COMMENTED", &format!("{overview}{folded}"));
    court.agent.answers("", answer("valid", 0.9, 1));
    assert_eq!(
        each(&court.triage()["threads"], "/summary"),
        json!(["guide.md:7 The dose is never checked."])
    );
}

#[tokio::test]
async fn a_missing_test_program_is_found_before_any_agent_is_asked() {
    let court = Court::for_fixing(&[]).await;
    court.fixable(7, "Too much.", "10 mg", "5 mg");
    for program in ["no-such-runner", "./no-such-script"] {
        court.fix(&format!("--test {program}")).fails(2, &[program, "cannot be run"]);
    }
    assert!(court.agent.calls().is_empty() && court.subjects().is_empty());
}

#[tokio::test]
async fn where_resolution_cannot_be_seen_only_a_named_thread_is_answered() {
    let court = Court::new().await;
    court.judged(7, "Why ten?", answer("question", 0.9, 1));
    court.triage();
    let id = court.github.state().threads[0][0]["id"].clone();
    court.github.state().forbidden.push("/graphql");
    court.run("reply 7 --post").exits(1).prints(&["it may be resolved"]);
    assert_eq!(court.reply_counts(), [0]);
    court.run(&format!("reply 7 --post --threads {id}")).ok();
    assert_eq!(court.reply_counts(), [1]);
}

fn submit(client: &mut McpClient, id: &Value, answer: Value) -> Value {
    let submitted = client
        .call("submit_assessments", json!({ "assessments": [with(answer, "id", id.clone())] }));
    submitted.unwrap()["threads"][0].clone()
}

#[tokio::test]
async fn over_mcp_alone_a_thread_is_fixed_answered_and_resolved_whichever_comes_first() {
    for is_pushed_first in [false, true] {
        let court = Court::for_fixing(&[("AGENTS.md", "Doses follow the label.\n")]).await;
        court.github.state().description = Some("Raises the dose.".into());
        court.thread(7, "[P1] Too much.");
        court.github.state().reply(0, "ben", "Still too much.");
        court.thread(13, "Why cold?");
        let client = &mut court.unaided("mcp --allow-writes").serving_mcp();
        let background = client.call("background", json!({})).unwrap().to_string();
        assert!(
            background.contains("Raises the dose.")
                && background.contains("Doses follow the label.")
        );
        let listed = client.call("threads", json!({})).unwrap();
        let listed = listed["items"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["place"] == "guide.md:7")
            .unwrap();
        assert!(listed["lastReply"].to_string().contains("Still too much."));
        let [first, again] =
            [(); 2].map(|()| client.call("thread", json!({ "id": listed["id"] })).unwrap());
        assert!(
            first["howToJudge"].is_string()
                && again["howToJudge"].is_null()
                && !first.to_string().contains("Change no file")
        );
        let block = client.call("block", json!({ "label": "guide.md#dose" })).unwrap().to_string();
        assert!(block.contains("[L7] Take 10 mg") && block.contains("@@ -5,5 +5,5 @@"), "{block}");

        let fix = if is_pushed_first {
            let fix = court.mend("guide.md", "10 mg", "6 mg");
            assert_eq!(submit(client, &listed["id"], fixed_in(&fix))["fixedIn"], fix);
            fix
        } else {
            let trailer = submit(client, &listed["id"], answer("valid", 0.9, 1))["trailer"].clone();
            court.edit("guide.md", "10 mg", "6 mg");
            court.commit(&format!("Lower the dose\n\n{}", trailer.as_str().unwrap()));
            court.git("push --quiet origin edit");
            court.push()
        };
        let replied = client.call("reply", json!({ "resolve": "fixed" })).unwrap();
        assert!(
            replied["threads"][1]["reason"].as_str().unwrap().contains("no judgement"),
            "{replied}"
        );
        assert!(court.replies(0)[1].starts_with(&format!("Fixed in {}.", &fix[..7])));
        assert_eq!(court.resolved(), [true, false]);
    }
}

#[tokio::test]
async fn a_push_loses_no_dismissal_candidate_and_no_message_is_too_large_to_be_refused() {
    let court = Court::for_fixing(&[("kiln notes.md", "# Clay\n\nWet.\n")]).await;
    let ids = [(7, "[P1] Wrong."), (13, "[P1] Wrong too."), (3, "Why?")]
        .map(|(line, body)| json!(court.thread(line, body)));
    let client = &mut court.unaided("mcp").serving_mcp();
    for id in &ids[..2] {
        assert_eq!(
            submit(client, id, answer("invalid", 0.99, 5))["disposition"],
            "dismiss_candidate"
        );
    }
    court.mend("guide.md", "cold", "icy");
    client.call("threads", json!({})).unwrap();
    submit(client, &ids[2], answer("question", 0.9, 1));
    court.unaided("reply 7").ok().prints(&["only a person can confirm", "out of date"]);

    assert!(
        client
            .call("block", json!({ "label": "a".repeat(9 << 20) }))
            .unwrap_err()
            .contains("at most 4 MiB")
    );
    assert!(
        client
            .call("block", json!({ "label": "kiln%20notes.md#clay" }))
            .unwrap()
            .to_string()
            .contains("Wet.")
    );
}
