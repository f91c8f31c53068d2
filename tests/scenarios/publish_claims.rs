//! `publish` and `review --post`: what is posted claims no more than was reviewed.

use serde_json::json;

use crate::judging::with;
use crate::shop::{BY_ZERO, CART, Shop, assert_ends, assert_holds, assert_lacks, finding};
use crate::support::each;

fn approvals(shop: &Shop) -> usize {
    shop.github.state().reviews.len()
}

#[tokio::test]
async fn a_review_whose_findings_were_all_dropped_is_not_clean() {
    let shop = Shop::new().await;
    shop.finds("approach", &[finding(99, "P0", "Past the end.")]);
    let ran = shop.review("7 --post --approve --out ../findings.json").exits(1);
    ran.prints(&["0 findings, and 1 dropped."]).says(&["every finding was dropped"]);
    shop.publish_file("--post --approve").exits(1);
    shop.write("../findings.json", shop.review("7 --format sarif").ok().stdout);
    shop.publish_file("--post --approve").exits(1);
    assert!(shop.github.requests().iter().all(|request| !request.is_write()));
}

#[tokio::test]
async fn a_partial_review_says_so_and_only_a_whole_one_approves() {
    let shop = Shop::new().await;
    shop.edit(CART, "rate = 50", "rate = 51");
    shop.push();
    for (flags, limit) in [
        ("--base HEAD~1", "only the changes since"),
        ("7 --base HEAD~1", "only the changes since"),
        ("7 --lanes e2e", "only the lane `e2e`"),
    ] {
        shop.review(&format!("{flags} --post --approve")).ok().prints(&["No approval", limit]);
        assert_holds(shop.general().last().unwrap(), &[limit]);
    }
    shop.review(&format!("--files {CART} --out ../findings.json")).ok();
    shop.publish_file("--post --approve").ok().prints(&["only the files that were listed"]);
    assert_eq!((shop.general().len(), approvals(&shop)), (3, 0));

    shop.review("--base main --post --approve").ok();
    assert_lacks(&shop.general()[3], &["only"]);
    assert_eq!(approvals(&shop), 1);
}

#[tokio::test]
async fn an_old_line_of_another_base_is_not_posted_inline() {
    let shop = Shop::new().await;
    shop.edit(CART, "rate = 50", "rate = 51");
    shop.push();
    for (base, body, fate) in
        [("HEAD~1", "It was 50.", "general"), ("main", "Five went.", "inline")]
    {
        shop.finds("approach", &[with(finding(43, "P2", body), "side", "LEFT")]);
        let reviewed = shop.review(&format!("--base {base} --post --json")).ok().json();
        assert_eq!(each(&reviewed["publication"]["findings"], "/fate"), json!([fate]));
    }
}

#[tokio::test]
async fn nothing_approves_while_one_of_our_findings_at_this_head_is_open() {
    let shop = Shop::new().await;
    shop.publish(&[finding(3, "P1", BY_ZERO)], "--post").ok();
    shop.publish(&[], "--post --approve").ok().prints(&["is unresolved"]);
    shop.github.state().threads[0][0]["resolved_by"] = "author".into();
    shop.publish(&[], "--approve").ok().prints(&["It would approve"]);

    shop.publish(&[finding(20, "P2", "Name this constant.")], "--post").ok();
    shop.publish(&[], "--post --approve").ok().prints(&["earlier findings at this head"]);
    assert_eq!(approvals(&shop), 0);
    shop.commit("more");
    shop.push();
    shop.publish(&[], "--post --approve").ok();
    assert_eq!(approvals(&shop), 1);
}

#[tokio::test]
async fn the_pull_request_is_told_which_lane_failed_also_through_sarif() {
    let shop = Shop::new().await;
    shop.agent.acts("task: guardrail", "false", json!({}));
    shop.finds("approach", &[finding(3, "P1", BY_ZERO)]);
    let ran = shop.review("7 --out ../review.sarif").exits(1);
    ran.prints(&["guardrail: NOT FINISHED, since it failed"]);
    shop.write("../findings.json", shop.read("../review.sarif"));
    assert_ends(&shop.publish_file("--post --json").ok().json(), "findings", 1, 1);
    assert_holds(&shop.general()[0], &["is not complete", "`guardrail` did not finish"]);
}

#[tokio::test]
async fn a_dry_run_asks_for_post_only_if_that_would_send_something() {
    let shop = Shop::new().await;
    for findings in [&[finding(3, "P1", BY_ZERO)][..], &[]] {
        shop.publish(findings, "").ok().prints(&["pass `--post`"]);
        shop.publish_file("--post").ok();
        shop.publish_file("").ok().prints(&["There is nothing to send"]);
    }
}

#[tokio::test]
async fn a_review_of_uncommitted_changes_cannot_be_published() {
    let shop = Shop::new().await;
    shop.edit(CART, "rate = 50", "rate = 51");
    for target in ["--uncommitted", "--base main --include-uncommitted", "--files src"] {
        shop.review(&format!("{target} --lanes approach --out ../findings.json")).ok();
        shop.publish_file("--post").exits(1).says(&["commit and push first"]);
    }
}
