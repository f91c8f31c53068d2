//! Long listings, a token that no longer works, and a server that dies.

use review_testkit::eventually;
use serde_json::{Value, json};

use super::OnGitea;
use crate::world::{BOTH_UNREAD, assert_lists};

#[test]
#[ignore = "needs Gitea"]
fn what_decides_the_matter_is_found_beyond_the_first_page_of_everything() {
    const PAGE: usize = 3;
    let world = OnGitea::unopened(PAGE, &[("revpin.toml", "[gate]\ntwo_people = true\n")]);
    let many = 0..2 * PAGE + 1;
    for number in many.clone() {
        world.write(&format!("notes/{number}.md"), format!("Note {number}.\n"));
        world.commit("a note");
    }
    world.open("author", "acme/guide");
    for number in many.clone() {
        world.comment("eve", "Nice.");
        world.thread("eve", 7, &format!("Remark {number}."));
        let draft = json!({ "event": "PENDING", "body": "A draft." });
        world.call(["ben", "owner"][number % 2], "POST /pulls/1/reviews", draft);
        let branch = json!({ "new_branch_name": format!("b{number}"), "old_ref_name": "edit" });
        world.call("author", "POST /branches", branch);
        let pull = json!({ "title": "More", "head": "edit", "base": format!("b{number}") });
        world.call("author", "POST /pulls", pull);
    }
    world.review("ana", "APPROVED");
    let status = world.expect(true, &[]);
    assert_eq!(status["blocks"].as_array().unwrap().len(), many.len() + 2);
    world.elsewhere("sync").ok();
    for number in many.clone() {
        let status = json!({ "context": format!("check-{number}"), "state": "success" });
        world.call("ana", &format!("POST /statuses/{}", world.head()), status);
    }
    world.elsewhere("sync").ok().says(&["nothing is new"]);

    let threads = world.elsewhere("threads --json").ok().stdout;
    assert!(many.clone().all(|number| threads.contains(&format!("Remark {number}."))), "{threads}");
    let all = world.run_as("gate", "sync --all --dry-run --json").ok().json();
    assert!(all.as_array().unwrap().len() >= many.len(), "{all:#}");
    world.review("ana", "REQUEST_CHANGES");
    world.comment("ana", "block: guide.md#dose\nkind: defect\n\nToo much.");
    let status = world.elsewhere("status --check --json").exits(1).json();
    assert_eq!(status["facts"]["changesRequested"], 1);
    assert_lists(&status, "comments", "Too much.");
}

#[test]
#[ignore = "needs Gitea"]
fn a_token_that_no_longer_works_is_named_and_never_shown() {
    let world = OnGitea::new();
    world.call("owner", "PATCH ", json!({ "private": true }));
    world.review("ana", "APPROVED");
    world.expect(true, &[]);
    world.elsewhere("status").env("GITEA_TOKEN", "").fails(2, &["private", "set GITEA_TOKEN"]);

    let scopes = json!({ "name": "nameless", "scopes": ["write:repository", "write:issue"] });
    let nameless = world.gitea.call("gate", "POST /users/gate/tokens", scopes)["sha1"].clone();
    world
        .elsewhere("sync")
        .env("GITEA_TOKEN", nameless.as_str().unwrap())
        .exits(1)
        .says(&["read:user"]);
    assert_eq!(world.summaries(), [""; 0]);

    world.gitea.call("gate", "DELETE /users/gate/tokens/test", Value::Null);
    for command in ["status", "sync", "threads"] {
        let ran = world.elsewhere(command).words("--verbose").exits(2);
        ran.says(&["the token from GITEA_TOKEN is expired or mistyped", "Settings > Applications"]);
        assert!(!ran.to_string().contains(world.gitea.token("gate")));
    }
}

#[test]
#[ignore = "needs Gitea"]
fn a_sync_whose_server_is_killed_opens_nothing_and_the_next_finishes_it() {
    let mut world = OnGitea::new();
    world.comment("ana", "block: guide.md#dose\nkind: defect\n\nToo much.");
    for last in ["/reviews", "/permission", "POST"] {
        world.write("../log", "");
        let sync = world.elsewhere("sync --verbose").env("REVPIN_RETRY_PAUSE_MS", "1");
        let sync = sync.through(r#""$@" 2>>../log"#);
        let running = std::thread::spawn(|| sync.run());
        eventually(last, || world.read("../log").contains(last));
        world.gitea.stop();
        let (ran, log) = (running.join().unwrap(), world.read("../log"));
        assert!(
            ran.code != 0 && log.contains("gave no answer") && !log.contains("panicked"),
            "{log}"
        );
        world.gitea.resume();
        assert_ne!(world.commit_state(), "success");
    }
    world.elsewhere("sync").ok();
    world.elsewhere("sync").ok().says(&["nothing is new"]);
    assert_eq!((world.summaries().len(), world.commit_state()), (1, json!("failure")));
    assert_eq!(world.stored().matches("review-pr1-c").count(), 1);
    world.expect(false, &BOTH_UNREAD);
}
