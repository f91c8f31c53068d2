//! `publish`: what has been said is not said again, and how a run with nothing new ends.

use review_testkit::Fault;
use serde_json::json;

use crate::shop::{
    BY_ZERO, CART, POST_INLINE, Shop, assert_ends, assert_holds, assert_lacks, finding,
};
use crate::support::each;
use crate::world::{URL, assert_lists};

const REWORDED: &str = "This divides by zero in `mean` when the cart is empty.";

#[tokio::test]
async fn two_problems_on_one_line_are_both_posted_and_one_said_twice_is_not() {
    let shop = Shop::new().await;
    let findings = [
        finding(3, "P3", REWORDED),
        finding(3, "P1", BY_ZERO),
        finding(3, "P2", "A generator has no length."),
        finding(1, "P3", "`os` imported but unused (`F401`)"),
        finding(1, "P3", "`re` imported but unused (`F401`)"),
    ];
    assert_ends(&shop.publish(&findings, "--post --json").ok().json(), "findings", 5, 4);
    assert_holds(
        &shop.inline().to_string(),
        &["**P1**: An empty cart", "**P2**: A generator", "**P3**: `re`"],
    );
}

#[tokio::test]
async fn like_words_hide_no_other_problem_and_no_graver_one() {
    let shop = Shop::new().await;
    for said in [
        "nit: total does not validate the cart argument",
        "I checked: an empty cart never divides by zero here.",
    ] {
        shop.github.state().thread(Some("ana"), CART, Some(3), said);
    }
    let findings = [
        "total does not validate the cart argument, so a negative price refunds the buyer.",
        "An empty cart divides by zero.",
        "The cart total is not checked for negative values before it is returned to the caller.",
        "The cart total is not rounded to cents before it is returned to the caller.",
        "Use this:\n```suggestion\n    count = 1\n```",
        "Use this:\n```suggestion\n    count = 2\n```",
    ];
    let findings = findings.map(|body| finding(3, "P0", body));
    assert_ends(&shop.publish(&findings, "--post --json").ok().json(), "findings", 6, 6);
    assert_eq!(shop.writes_of(|| shop.publish_file("--post").ok()), [""; 0]);
}

#[tokio::test]
async fn anyones_comment_on_the_same_block_covers_a_finding_and_the_notice_comes_once_per_head() {
    let shop = Shop::new().await;
    let thread = shop.github.state().thread(Some("passer-by"), CART, Some(5), REWORDED);
    shop.github.state().threads[thread][0]["resolved_by"] = "author".into();
    let said = [finding(3, "P1", BY_ZERO)];
    for notices in [1, 1] {
        assert_ends(
            &shop.publish(&said, "--post --approve --json").ok().json(),
            "duplicate_comment",
            1,
            0,
        );
        assert_eq!((shop.general().len(), shop.github.state().reviews.len()), (notices, 0));
    }
    assert_lacks(&shop.general()[0], &["zero"]);
    shop.commit("more");
    shop.push();
    shop.publish(&said, "--post").ok().prints(&["passer-by has said it"]);
    assert_eq!(shop.general().len(), 2);
}

#[tokio::test]
async fn another_block_the_conversation_and_a_copied_marker_cover_nothing() {
    let shop = Shop::new().await;
    let findings = [finding(3, "P1", BY_ZERO), finding(20, "P2", "Name this constant.")];
    shop.publish(&findings, "--post").ok();
    let (inline, general) =
        (shop.inline()[0]["body"].as_str().unwrap().to_owned(), shop.general().remove(0));
    {
        let mut state = shop.github.state();
        (state.threads, state.comments) = (Vec::new(), Vec::new());
        state.thread(Some("ana"), CART, Some(6), REWORDED);
        state.thread(Some("mallory"), CART, Some(3), inline.lines().last().unwrap());
        state.comment(Some("ana"), "MEMBER", REWORDED);
        state.comment(Some("mallory"), "NONE", &general);
    }
    assert_ends(&shop.publish_file("--post --json").ok().json(), "findings", 2, 2);
}

#[tokio::test]
async fn a_comment_that_arrives_during_the_run_counts_and_a_second_run_is_silent() {
    let shop = Shop::new().await;
    let arrives =
        |state: &mut review_testkit::State| _ = state.thread(Some("ana"), CART, Some(3), REWORDED);
    shop.github.fail_once(POST_INLINE, Fault::Meanwhile(Box::new(arrives)));
    let findings = [finding(43, "P0", "The rate is tenfold."), finding(3, "P1", BY_ZERO)];
    assert_ends(&shop.publish(&findings, "--post --json").ok().json(), "findings", 2, 1);
    assert_eq!(shop.writes_of(|| shop.publish_file("--post").ok()), [""; 0]);

    // At a new head, our own earlier comment is known by its words, and needs no notice.
    shop.edit(CART, "    a = 1\n", "    a = 1\n    z = 0\n");
    shop.push();
    let moved = [finding(44, "P1", "The rate is now tenfold.")];
    assert_eq!(shop.writes_of(|| shop.publish(&moved, "--post").ok()), [""; 0]);
}

#[tokio::test]
async fn an_agent_settles_a_doubtful_pair_and_its_failure_loses_nothing() {
    let shop = Shop::new().await;
    shop.github.state().thread(Some("ana"), CART, Some(4), "What happens with an empty cart?");
    let outcome = |run: review_testkit::Run| run.ok().json()["outcome"].clone();
    let publish = || shop.publish(&[finding(3, "P1", BY_ZERO)], "--json");
    assert_eq!(outcome(publish()), "findings");
    for (shell, duplicate, expected) in
        [("", true, "duplicate_comment"), ("", false, "findings"), ("false", true, "findings")]
    {
        shop.agent.acts("task: duplicate", shell, json!({ "duplicate": duplicate }));
        assert_eq!(outcome(shop.with_agent(publish())), expected);
    }
}

#[tokio::test]
async fn a_point_that_an_earlier_round_rejected_is_reported_and_not_raised() {
    let shop = Shop::new().await;
    let rejected = |body: &str| {
        json!([{ "comment_id": "local_0_0", "path": CART, "line": "4", "body": body, "evidence": "Callers check." }]).to_string()
    };
    shop.write(
        ".autoskillit/temp/resolve-review/reject_patterns_edit.json",
        rejected(&format!("[critical] correctness: {BY_ZERO}")),
    );
    shop.write(
        ".autoskillit/temp/resolve-review/reject_patterns_7_20260301-080000.json",
        rejected("The rate is tenfold."),
    );
    shop.write(
        ".autoskillit/temp/resolve-review/reject_patterns_77.json",
        rejected("Rates need units."),
    );
    let findings = [
        finding(3, "P1", BY_ZERO),
        finding(43, "P2", "The rate is tenfold."),
        finding(43, "P2", "Rates need units."),
    ];
    let published = shop.publish(&findings, "--post --json").ok().json();
    assert_eq!(each(&published["findings"], "/fate"), json!(["rejected", "rejected", "inline"]));
    assert_lists(&published, "findings", "Callers check.");
}

#[tokio::test]
async fn a_clean_run_comments_once_and_its_approval_is_no_verdict() {
    let shop = Shop::new().await;
    shop.github.state().viewer = Some("ana".to_owned());
    shop.github.state().review("ana", "CHANGES_REQUESTED", "No.");
    for (flags, reviews) in [("", 1), ("--approve", 2), ("--approve", 2)] {
        assert_ends(
            &shop.publish(&[], &format!("--post --json {flags}")).ok().json(),
            "approval",
            0,
            0,
        );
        assert_eq!((shop.general().len(), shop.github.state().reviews.len()), (1, reviews));
    }
    assert_eq!(shop.github.state().reviews[1]["state"], "APPROVED");
    let status =
        shop.expect(false, &["src/cart.py#mean unreviewed", "src/cart.py#ship unreviewed"]);
    assert_holds(&status.to_string(), &["a model wrote it"]);
    assert_lists(&status["facts"], "changesRequested", "1");
}

#[tokio::test]
async fn ones_own_pull_request_gets_the_comment_alone() {
    let shop = Shop::new().await;
    shop.github.state().viewer = Some("author".to_owned());
    let file = json!({ "head": &shop.head()[..7], "findings": [] }).to_string();
    shop.elsewhere(&format!("publish {URL} --from - --post --approve"))
        .input(file)
        .ok()
        .says(&["their own pull request"]);
    assert_eq!((shop.general().len(), shop.github.state().reviews.len()), (1, 0));
}

#[tokio::test]
async fn a_finding_in_the_general_comment_follows_its_code_and_no_other() {
    let shop = Shop::new().await;
    let fates = |path: &str, lines: &[u32]| {
        let at =
            |&line| crate::judging::with(finding(line, "P2", "Name this constant."), "path", path);
        let published =
            shop.publish(&Vec::from_iter(lines.iter().map(at)), "--post --json").ok().json();
        each(&published["findings"], "/fate")
    };
    assert_eq!(fates(CART, &[20]), json!(["general"]));
    shop.edit(CART, "def mean", "import os\ndef mean");
    shop.push();
    assert_eq!(fates(CART, &[21, 20]), json!(["duplicate", "general"]));

    shop.git("mv src/cart.py src/basket.py");
    shop.edit("src/basket.py", "import os\n", "import os\nimport re\n");
    shop.git("commit --quiet --all --amend --no-edit");
    shop.push();
    assert_eq!(fates("src/basket.py", &[22, 21, 20]), json!(["duplicate", "duplicate", "general"]));
}

#[tokio::test]
async fn one_bug_that_two_lanes_word_differently_is_posted_once_if_the_agent_says_so() {
    let crash = crate::judging::with(
        finding(3, "P2", "Checkout crashes with no items."),
        "lane",
        "approach",
    );
    for (shell, duplicate, threads) in [("", true, 1), ("", false, 2), ("false", true, 2)] {
        for is_review in [true, false] {
            let shop = Shop::new().await;
            let findings = [finding(3, "P1", BY_ZERO), crash.clone()];
            shop.finds("correctness", &findings[..1]);
            shop.finds("approach", &findings[1..]);
            shop.agent.acts("task: duplicate", shell, json!({ "duplicate": duplicate }));
            let run = if is_review {
                shop.review("7 --post")
            } else {
                shop.with_agent(shop.publish(&findings, "--post"))
            };
            assert_eq!(run.ok().stderr.contains("could not tell"), !shell.is_empty());
            assert_eq!(shop.github.state().threads.len(), threads);
            if is_review {
                assert_holds(
                    &shop.inline().to_string(),
                    &["**P1**", BY_ZERO, "Checkout crashes", "`approach`"],
                );
            }
        }
    }
}
