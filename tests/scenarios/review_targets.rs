//! `review`: what is reviewed, and that nothing else is touched.

use serde_json::{Value, json};

use crate::shop::{BY_ZERO, CART, Shop, assert_holds, assert_lacks, finding};
use crate::support::{Programs, agent, each};
use crate::world::URL;

fn files(shop: &Shop, arguments: &str) -> Value {
    let reviewed = shop.review(&format!("{arguments} --lanes approach --json")).ok().json();
    each(&reviewed["coverage"]["target"]["includedFiles"], "/path")
}

#[tokio::test]
async fn each_target_holds_what_was_asked_for_and_the_checkout_is_untouched() {
    let shop =
        Shop::with_base(&[(".gitignore", "*.log\n"), ("gone.txt", "x\n"), ("undone.txt", "x\n")])
            .await;
    shop.on_branch("main", || shop.write("later.txt", "on main\n"));
    shop.write("staged.txt", "staged\n");
    shop.write("undone.txt", "only in the index\n");
    shop.git("add staged.txt undone.txt");
    shop.write("undone.txt", "x\n");
    shop.edit("guide.md", "5 mg", "7 mg");
    shop.remove("gone.txt");
    shop.write("new/untracked.txt", "untracked\n");
    shop.write("ignored.log", "ignored\n");
    let before = (shop.files(""), shop.files(".git"));

    assert_eq!(files(&shop, "--base main"), json!([CART]));
    assert_eq!(
        files(&shop, "--uncommitted"),
        json!(["gone.txt", "guide.md", "new/untracked.txt", "staged.txt", "undone.txt"])
    );
    assert_holds(
        &shop.call("approach").prompt,
        &["+untracked", "+staged", "+only in the index", "gone.txt (removed)"],
    );
    assert_eq!(files(&shop, "--base main --include-uncommitted").as_array().unwrap().len(), 6);
    assert_eq!(files(&shop, "-C src --files . ../ignored.log"), json!(["ignored.log", CART]));
    assert_holds(
        &shop.call("approach").prompt,
        &["   20 +N20 = 20", "changed_symbols(src/cart.py)\nmean, ship"],
    );
    assert_eq!(files(&shop, "main --base edit"), json!(["later.txt"]));
    assert!(before == (shop.files(""), shop.files(".git")));

    assert_eq!(files(&shop, "7"), json!([CART]));
    assert!(before.0 == shop.files(""));
    shop.with_agent(shop.elsewhere(&format!("review {URL}")))
        .ok()
        .prints(&["Review of acme/guide#7: 0 findings"]);
    assert!(shop.files("../tmp").is_empty());
}

#[tokio::test]
async fn editing_the_working_tree_during_a_review_changes_nothing_that_lanes_see() {
    let shop = Shop::new().await;
    shop.edit(CART, "rate = 50", "rate = 51");
    let (checkout, seen) = (shop.path(CART), shop.path("../seen"));
    shop.agent.acts(
        "task: approach",
        &format!("echo spoilt > '{}'", checkout.display()),
        json!({ "findings": [] }),
    );
    let found = json!({ "findings": [finding(43, "P1", BY_ZERO)] });
    shop.agent.acts("task: correctness", &format!("cp {CART} '{}'", seen.display()), found);

    let reviewed = shop
        .review("--uncommitted --jobs 1 --json")
        .env("WORKFLOW_REVIEW_WORKTREE_ROOT", shop.path("../own"))
        .ok()
        .json();
    assert_eq!((&*shop.read(CART), &reviewed["findings"][0]["line"]), ("spoilt\n", &json!(43)));
    assert_holds(&shop.read("../seen"), &["rate = 51"]);
    let directory = shop.call("correctness").directory;
    assert!(
        directory.starts_with(shop.path("../own").canonicalize().unwrap()) && !directory.exists()
    );
}

#[cfg(unix)]
#[tokio::test]
async fn the_snapshot_is_removed_after_a_failure_and_after_ctrl_c() {
    let shop = Shop::new().await;
    shop.agent.acts("", "echo out of credit >&2; false", Value::Null);
    shop.review("7 --post").fails(2, &["no lane gave an answer", "out of credit"]);
    shop.agent.acts(
        "",
        &format!("touch '{}'; sleep 600", shop.path("../started").display()),
        Value::Null,
    );
    let status = shop.review("--base main").signal_when("INT", || shop.path("../started").exists());
    assert_eq!(status.unwrap().code(), Some(130));
    assert!(shop.files("../tmp").is_empty() && shop.general().is_empty());
}

#[test]
fn a_repository_with_no_commit_can_be_reviewed_and_the_same_files_are_not_paid_for_twice() {
    let (scratch, agent) = (review_testkit::Scratch::repository(), agent());
    agent.answers("", json!({ "findings": [] }));
    scratch.write("a.txt", "first\n");
    for _ in 0..2 {
        scratch
            .revpin("review --uncommitted --fast")
            .env("REVPIN_AGENT_COMMAND", agent.command())
            .ok()
            .prints(&["1 file"]);
        assert_eq!(agent.calls().len(), 2);
    }
}

#[tokio::test]
async fn what_cannot_be_reviewed_is_refused_before_any_call() {
    let shop = Shop::with_base(&[("revpin.toml", "ignore = [\"*.lock\"]\n")]).await;
    shop.here("review --base main").fails(2, &["needs an agent", "--agent claude"]);
    for (arguments, message) in [
        ("--uncommitted", "no file has changed"),
        ("--base nowhere", "`nowhere` is neither"),
        ("main --base edit --include-uncommitted", "`main` is not checked out"),
        ("--files missing.py", "missing.py is not a file of this repository"),
        ("--files ../elsewhere/.keep", "is not a file of this repository"),
        ("lonely", "pass `--base BRANCH`"),
        (CART, "pass `--files src/cart.py`"),
        ("main..edit", "`revpin review edit --base main`"),
        ("main...", "`revpin review HEAD --base main`"),
        ("7 --plan missing.md", "missing.md does not exist"),
        ("7 --out review.pdf", "no format of a review"),
        ("7 --mode local --post", "posts nothing"),
    ] {
        shop.review(arguments).fails(2, &[message]);
    }
    shop.review("--base main")
        .env("WORKFLOW_REVIEW_WORKTREE_ROOT", shop.path("src"))
        .fails(2, &["inside the checkout"]);
    assert!(shop.agent.calls().is_empty());

    shop.write("deps.lock", "pinned\n");
    shop.review("--base main --include-uncommitted")
        .ok()
        .prints(&["deps.lock, which the policy ignores"]);
    assert_lacks(&shop.call("approach").prompt, &["+pinned"]);
}

#[tokio::test]
async fn an_untracked_repository_inside_is_left_out_by_name() {
    let shop = Shop::new().await;
    shop.git("init --quiet --template= src/[new]");
    shop.write("src/[new]/a.txt", "theirs\n");
    shop.write("src/n", "ours\n");
    for target in ["--uncommitted", "--files src", "--base main --include-uncommitted"] {
        shop.review(&format!("{target} --lanes approach"))
            .ok()
            .prints(&["src/[new], which is a repository of its own"]);
        assert_holds(&shop.call("approach").prompt, &["+ours"]);
    }
    assert_lacks(&shop.review("--files guide.md --lanes approach").ok().stdout, &["[new]"]);
}

#[tokio::test]
async fn what_does_not_fit_a_local_target_is_remarked_on() {
    let shop = Shop::new().await;
    shop.finds("approach", &[finding(3, "P1", BY_ZERO)]);
    shop.review("--files guide.md --linked-issues --lanes approach")
        .ok()
        .prints(&["Its file was not listed"])
        .says(&["`--linked-issues` reads a pull request"]);

    shop.git("update-ref refs/remotes/origin/main main");
    shop.git("branch --quiet -D main");
    shop.review("--base main --lanes approach").ok().prints(&["against origin/main"]);
    let reviewed = shop.review("7 --base main --lanes approach --json").ok().json();
    assert_eq!(reviewed["coverage"]["target"]["baseRef"], "origin/main");
}
