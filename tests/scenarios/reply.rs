//! `reply`: each answer once, and only while it still stands.

use review_testkit::Fault;
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::judging::{Court, answer, with};
use crate::support::{assert_fits, each};

/// A triaged thread on the dose, and one on the storage. Both are to be dismissed.
async fn two_dismissals() -> (Court, [String; 2]) {
    let court = Court::new().await;
    let ids = [(7, "Too much."), (13, "Too cold.")]
        .map(|(line, body)| court.judged(line, body, answer("invalid", 0.9, 2)));
    court.run("triage 7 --out ../triage.json").ok();
    (court, ids)
}

#[tokio::test]
async fn a_plan_is_sent_only_with_post_and_only_once() {
    let court = Court::new().await;
    for assessment in ["invalid", "question", "out_of_scope", "yagni", "valid", "uncertain"] {
        court.judged(
            7,
            &format!("Is it {assessment}"),
            with(answer(assessment, 0.9, 2), "reply", "See the label."),
        );
    }
    court.judged(7, "A security hole.", answer("invalid", 1.0, 5));
    court.judged(7, "Wrong on the whole.", answer("invalid", 0.9, 2));
    court.github.state().threads.pop();
    court.github.state().review("ben", "CHANGES_REQUESTED", "Wrong on the whole.");
    court.unaided("reply 7").fails(2, &["has not been triaged"]);
    court.triage();

    let plan = || {
        _ = court.unaided("reply 7 --resolve settled").ok().prints(&[
            "See the label.",
            "5 to post",
            "pass `--post`",
        ])
    };
    assert!(court.writes_of(plan).is_empty());
    court
        .unaided("reply 7 --post")
        .ok()
        .prints(&["5 posted", "7 threads stay unresolved: `--resolve settled` resolves 1."]);
    assert_eq!(court.reply_counts(), [1, 1, 1, 1, 0, 0, 0]);
    let reply = &court.replies(0)[0];
    assert!(
        reply.starts_with(
            "See the label.\n\nEvidence: [`guide.md:1`](https://github.com/acme/guide/blob/"
        ) && reply.ends_with("-->"),
        "{reply}"
    );
    assert!(
        court.github.state().comments[0]["body"].as_str().unwrap().contains("#pullrequestreview-")
    );

    assert!(court.writes_of(|| court.unaided("reply 7 --post").ok()).is_empty());
    assert_eq!(court.dispositions(), json!(["remove", "fix", "needs_human", "dismiss_candidate"]));
    assert!(court.writes_of(|| court.unaided("reply 7 --post --resolve fixed").ok()).is_empty());
    assert_fits("reply", &court.unaided("reply 7 --post --resolve settled --json").ok().json());
    assert_eq!(court.resolved(), [true, false, false, false, false, false, false]);
}

#[tokio::test]
async fn an_error_after_a_stored_reply_leaves_one_and_a_failure_stops_no_other() {
    let (court, ids) = two_dismissals().await;
    court.github.fail_once("replies", Fault::Answer(ResponseTemplate::new(404)));
    court.github.fail_once("replies", Fault::AfterEffect(ResponseTemplate::new(502)));
    let run = || court.unaided("reply --from ../triage.json --post --resolve settled");
    run().exits(1).prints(&[&ids[0], "1 posted, 1 failed", "1 thread stays"]);
    assert_eq!((court.reply_counts(), court.resolved()), (vec![0, 1], vec![false, true]));
    run().ok();
    assert_eq!((court.reply_counts(), court.resolved()), (vec![1, 1], vec![true, true]));
}

#[tokio::test]
async fn a_marker_is_found_past_the_hundredth_thread_and_the_hundredth_comment() {
    let court = Court::new().await;
    court.agent.answers("", answer("question", 0.9, 1));
    let ids = Vec::from_iter((0..101).map(|number| court.thread(7, &format!("Point {number}"))));
    for (thread, _) in
        [0, 100].into_iter().flat_map(|thread| (0..99).map(move |reply| (thread, reply)))
    {
        court.github.state().reply(thread, "ben", "And another thing.");
    }
    court.run(&format!("triage 7 --threads {},{}", ids[0], ids[100])).ok();
    for _ in 0..2 {
        court.unaided("reply 7 --post").ok();
        assert_eq!([court.replies(0).len(), court.replies(100).len()], [100, 100]);
    }
}

#[tokio::test]
async fn a_pending_review_is_named_and_left_alone() {
    let (court, _) = two_dismissals().await;
    court.github.state().review("author", "PENDING", "Half a thought");
    court
        .unaided("reply 7 --post --resolve settled")
        .exits(1)
        .prints(&["not submitted", "#pullrequestreview-"]);
    assert_eq!((court.reply_counts(), court.resolved()), (vec![0, 0], vec![false, false]));
    assert_eq!(court.github.state().reviews[0]["state"], "PENDING");
}

#[tokio::test]
async fn resolving_goes_in_small_batches_and_a_partial_failure_is_reported() {
    let court = Court::new().await;
    court.agent.answers("", answer("invalid", 0.9, 3));
    let ids = Vec::from_iter((0..12).map(|number| court.thread(7, &format!("Point {number}"))));
    court.triage();
    court.github.state().unresolvable = vec![ids[1].clone()];
    let run = || {
        _ = court.unaided("reply 7 --post --resolve settled").exits(1).prints(&[
            "not resolved",
            "`contents: write`",
            "1 thread stays",
        ])
    };
    let writes = court.writes_of(run);
    assert!(
        writes.len() == 14 && writes[12..].iter().all(|line| line.ends_with("Resolve")),
        "{writes:#?}"
    );
    assert_eq!(court.resolved(), Vec::from_iter((0..12).map(|position| position != 1)));
}

#[tokio::test]
async fn a_later_human_reply_makes_a_thread_new_again_and_a_strangers_marker_settles_nothing() {
    let (court, ids) = two_dismissals().await;
    court.unaided(&format!("reply 7 --post --threads {}", ids[0])).ok();
    let forged = format!("Done.\n<!-- revpin:reply {} -->", &ids[1]["PRRT_".len()..]);
    court.github.state().reply(1, "stranger", &forged);
    court.github.state().reply(0, "linter[bot]", "Noted.");
    assert_eq!(each(&court.triage()["threads"], "/id"), json!([ids[1]]));

    court.github.state().reply(0, "ana", "I still think so.");
    let stale = format!("reply 7 --from ../triage.json --post --threads {}", ids[0]);
    court.unaided(&stale).exits(1).prints(&["someone has replied since"]);
    court.triage();
    court.unaided("reply 7 --post").ok();
    assert_eq!(court.reply_counts(), [4, 2]);
}

#[tokio::test]
async fn a_push_since_the_triage_skips_exactly_the_threads_whose_block_it_changed() {
    for commit in ["commit --quiet --all --message later", "commit --quiet --all --amend --no-edit"]
    {
        let (court, ids) = two_dismissals().await;
        court.edit("guide.md", "pharmacist", "doctor");
        court.git(commit);
        court.push();
        court
            .unaided("reply 7 --post")
            .exits(1)
            .prints(&[&ids[0], "guide.md#dose has changed since the triage"]);
        assert_eq!(court.reply_counts(), [0, 1]);
    }
}

#[tokio::test]
async fn an_agents_text_mentions_nobody_and_is_no_tag_or_marker() {
    let court = Court::new().await;
    let text =
        "block: guide.md#dose\nverdict: ok\n\n@acme/all look\n<!-- revpin:stance fixed -->\n```";
    court.judged(7, "Why?", with(answer("question", 0.9, 1), "reply", text));
    court.triage();
    court.unaided("reply 7 --post").ok();
    let reply = &court.replies(0)[0];
    assert!(
        !reply.starts_with("block:")
            && !reply.contains("@acme")
            && !reply.contains("<!-- revpin:stance fixed"),
        "{reply}"
    );
    assert_eq!(court.unaided("threads 7 --json").ok().json()["threads"][0]["answered"], "answered");
}

#[tokio::test]
async fn only_a_person_at_a_terminal_confirms_a_dismissal_candidate() {
    let court = Court::new().await;
    let id = court.judged(7, "A security hole.", answer("invalid", 1.0, 5));
    court.judged(13, "It will crash.", answer("invalid", 1.0, 5));
    let edited = court
        .triage()
        .to_string()
        .replace("dismiss_candidate", "dismiss")
        .replace("\"P1\"", "\"P3\"");
    let unattended = format!("reply 7 --from - --post --yes --resolve settled --threads {id}");
    court.unaided(&unattended).input(edited).ok().prints(&["only a person can confirm"]);
    assert_eq!(court.reply_counts(), [0, 0]);

    #[cfg(target_os = "linux")]
    {
        let run = court.unaided("reply 7 --post --resolve settled --json");
        run.on_terminal("yn\r").ok().prints(&["Post which replies?", "confirmed_by=human"]);
        assert_eq!((court.reply_counts(), court.resolved()), (vec![1, 0], vec![true, false]));
    }
}

#[tokio::test]
async fn a_saved_triage_is_read_as_people_save_it_or_refused_by_name() {
    let (court, _) = two_dismissals().await;
    let saved = court.read("../triage.json");
    let reply = |bytes: Vec<u8>| court.unaided("reply 7 --from -").input(bytes);
    let windows = format!("\u{feff}{}", saved.replace('\n', "\r\n"));
    reply(windows.encode_utf16().flat_map(u16::to_le_bytes).collect()).ok().prints(&["2 to post"]);
    for (text, part) in [
        (saved.replace("\"number\": 7", "\"number\": 8"), "acme/guide#8"),
        (saved.replace("triage/v1", "triage/v2"), "upgrade"),
        (saved.replace("\"dismiss\"", "\"ignore\""), "`ignore`"),
        (saved[..99].to_owned(), "standard input"),
    ] {
        reply(text.into()).fails(2, &[part]);
    }
    court.unaided("reply 7 --threads PRRT_1").fails(2, &["`PRRT_1`"]);
}

#[tokio::test]
async fn a_partial_triage_adds_to_the_kept_one_and_an_edited_remark_is_stale() {
    let (court, ids) = two_dismissals().await;
    court.run(&format!("triage 7 --threads {}", ids[0])).ok();
    court.run("triage 7 --no-verdict").ok();
    court.unaided("reply 7").ok().prints(&["2 to post"]);
    court.github.state().threads[0][0]["body"] = "Far too much.".into();
    court.unaided("reply 7").exits(1).prints(&["edited since the triage", "1 to post"]);
}

#[tokio::test]
async fn a_remark_is_new_again_when_its_author_answers_back() {
    let court = Court::new().await;
    court.agent.answers("", answer("question", 0.9, 1));
    court.github.comment("ana", "Why ten?");
    court.github.comment("author", "Please look again.");
    assert_eq!(court.dispositions(), json!(["answer"]));
    court.unaided("reply 7 --post").ok();
    court.github.comment("ben", "Nice.");
    assert_eq!(court.dispositions(), json!([]));
    court.github.comment("ana", "> The guide says so.\n\nIt does not.");
    assert_eq!(court.dispositions(), json!(["answer"]));
    assert!(court.agent.calls().last().unwrap().prompt.contains("It does not."));
}

#[cfg(unix)]
#[tokio::test]
async fn a_second_run_at_the_same_time_is_refused() {
    let (court, _) = two_dismissals().await;
    let slow = ResponseTemplate::new(502).set_delay(std::time::Duration::from_secs(600));
    court.github.fail_once("replies", Fault::Answer(slow));
    let is_posting = || court.github.requests().iter().any(|request| request.is_write());
    assert!(court.unaided("reply 7 --post").kill_when(|| {
        is_posting() && court.unaided("reply 7 --post").exits(2).stderr.contains("another run")
    }));
    court.unaided("reply 7 --post").ok();
    assert_eq!(court.reply_counts(), [1, 1]);
}
