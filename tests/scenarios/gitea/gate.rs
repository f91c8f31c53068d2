//! The gate as a required check, from a refused merge to the audit.

use serde_json::json;

use super::{OnGitea, next_second};
use crate::support::each;
use crate::world::{BOTH_UNREAD, assert_lists};

const BOTH: &str = "block: guide.md#dose guide.md#storage\nverdict: ok";

#[test]
#[ignore = "needs Gitea"]
fn the_server_refuses_the_merge_until_every_block_is_read_and_the_audit_accounts_for_it() {
    let world = OnGitea::new();
    let base = world.git("rev-parse main");
    world.require_the_status();
    world.assert_merge_is_refused();
    world.elsewhere("sync").ok();
    world.assert_merge_is_refused();
    let lines = format!("/forge/acme/guide/src/commit/{}/guide.md?display=source#L5", world.head());
    assert!(world.summaries()[0].contains(&lines), "{}", world.summaries()[0]);

    world.review("ana", "APPROVED");
    world.edit("guide.md", "10 mg", "20 mg");
    world.git("commit --quiet --all --amend --no-edit");
    world.push_as("author");
    world.expect(false, &["guide.md#dose stale"]);
    world.elsewhere("sync").ok();
    world.assert_merge_is_refused();
    let inbox = world.run_as("ana", "inbox --json").ok().json();
    assert_eq!(inbox["pulls"][0]["blocks"], json!(["guide.md#dose"]));

    world.run_as("ana", "verdict guide.md#dose").ok();
    world.elsewhere("sync").ok();
    assert_eq!(world.merge(1, "squash"), Ok(()));

    // The branch lives on, and Gitea gives its tip as the head.
    world.write("later.md", "Later.\n");
    world.commit("later");
    world.send("author", "acme/guide", "edit");
    world.git("fetch --quiet origin");
    let audit = |flags: &str| {
        let found =
            world.run_as("ana", &format!("audit {base}..origin/main --check --json {flags}"));
        let change = found.ok().json()["changes"].clone();
        assert_eq!(
            (each(&change, "/pr"), each(&change, "/result")),
            (json!([1]), json!(["covered"]))
        );
    };
    audit("");
    world.elsewhere("sync").ok();
    assert!(world.stored().contains("outcome-pr1-"));
    audit("--offline");
}

#[test]
#[ignore = "needs Gitea"]
fn the_audit_tells_each_way_of_merging_from_a_direct_commit() {
    let world = OnGitea::unopened(50, &[]);
    let base = world.git("rev-parse main");
    for (way, is_read) in
        [("rebase", true), ("merge", true), ("squash", false), ("rebase-merge", true)]
    {
        world.git("fetch --quiet origin");
        world.git(&format!("switch --quiet --create by-{way} {base}"));
        for part in ["a", "b"] {
            world.write(&format!("{way}-{part}.md"), format!("{way} {part}\n"));
            world.commit(&format!("{way} {part}"));
        }
        let number = world.open("author", "acme/guide");
        if is_read {
            world.call(
                "ana",
                &format!("POST /pulls/{number}/reviews"),
                json!({ "event": "APPROVED" }),
            );
        }
        if way == "rebase" {
            world.git("switch --quiet main");
            world.write("direct.md", "Unread.\n");
            world.commit("direct");
            world.send("owner", "acme/guide", "main");
        }
        assert_eq!(world.merge(number, way), Ok(()));
    }
    world.call("author", "DELETE /branches/by-rebase", json!(null));
    world.git("fetch --quiet origin");
    let audit =
        world.run_as("ana", &format!("audit {base}..origin/main --check --json")).exits(1).json();
    assert_eq!(each(&audit["changes"], "/pr"), json!([null, 1, 2, 3, 4]), "{audit:#}");
    let results = json!(["direct", "covered", "covered", "uncovered", "covered"]);
    assert_eq!(each(&audit["changes"], "/result"), results, "{audit:#}");
    let rebased = world.elsewhere("status --json").ok().json();
    assert_eq!(each(&rebased["blocks"], "/label"), json!(["rebase-a.md", "rebase-b.md"]));
}

#[test]
#[ignore = "needs Gitea"]
fn a_fork_is_gated_and_its_strangers_cover_nothing() {
    let world = OnGitea::unopened(50, &[]);
    world.call("eve", "POST /forks", json!({}));
    world.open("eve", "eve/guide");
    world.require_the_status();
    world.comment("eve", BOTH);
    world.elsewhere("sync").ok();
    world.assert_merge_is_refused();

    world.review("ana", "APPROVED");
    world.edit("guide.md", "cold", "frozen");
    world.git("commit --quiet --all --amend --no-edit");
    world.push_as("eve");
    world.expect(false, &["guide.md#storage stale"]);
    world.review("ana", "APPROVED");
    world.elsewhere("sync").ok();
    assert_eq!(world.merge(1, "merge"), Ok(()));
    world.gitea.call("eve", "DELETE /repos/eve/guide", json!(null));
    world.expect(true, &[]);
}

#[test]
#[ignore = "needs Gitea"]
fn a_verdict_that_names_no_commit_never_moves_to_a_push_that_gitea_has_forgotten() {
    for is_retargeted in [false, true] {
        let world = OnGitea::new();
        world.comment("ana", BOTH);
        world.expect(true, &[]);
        for dose in ["20 mg", "30 mg"] {
            world.write(
                "guide.md",
                crate::world::GUIDE.replace("5 mg", dose).replace("cool", "cold"),
            );
            world.git("commit --quiet --all --amend --no-edit");
            world.push_as("author");
        }
        if is_retargeted {
            let other = json!({ "new_branch_name": "other", "old_ref_name": "main" });
            world.call("author", "POST /branches", other);
            for base in ["other", "main"] {
                world.call("author", "PATCH /pulls/1", json!({ "base": base }));
            }
        }
        let status = world.expect(false, &BOTH_UNREAD);
        assert!(status.to_string().contains("does not tell what the head was"), "{status:#}");
    }
}

#[test]
#[ignore = "needs Gitea"]
fn an_edited_tag_counts_only_as_it_was_recorded_first() {
    let policy = "[gate]\noverride = \"on-call\"\n[roles]\non-call = [\"ana\"]\n";
    let world = OnGitea::with_base(&[("revpin.toml", policy)]);
    let defect = world.comment("ana", "block: guide.md#dose\nkind: defect\n\nToo much.");
    let recorded = world.comment("ana", "block: guide.md#dose\nverdict: ok");
    world.elsewhere("sync").ok();
    world.edit_comment(recorded, "author", BOTH);
    let forged = [
        format!("{BOTH}\nat: {}", world.head()),
        format!("resolve: review-pr1-c{defect}\ndecision: withdrawn"),
        format!("override: Urgent.\nat: {}", world.head()),
    ];
    for tag in &forged {
        world.edit_comment(world.comment("ana", "Hello."), "author", tag);
    }
    let status = world.expect(false, &["guide.md#storage unreviewed"]);
    assert!(
        status["override"].is_null() && status["comments"][0]["status"] == "open",
        "{status:#}"
    );
    assert_eq!(
        status["malformed"].to_string().matches("did not say by whom").count(),
        2,
        "{status:#}"
    );

    assert!(status.to_string().contains("it was edited: post a new one"), "{status:#}");
    world.run_as("ana", "override 1 --reason Urgent").ok();
    world.run_as("ana", &format!("decide review-pr1-c{defect} withdrawn")).ok();
    world.run_as("ben", "comment guide.md#storage Why?").ok();
    next_second();
    let status = world.expect(false, &["guide.md#storage unreviewed"]);
    assert_eq!(status["override"]["by"], "ana");
    assert_lists(&status, "comments", "withdrawn");
    assert_eq!(status["comments"][0]["tags"]["identities"][0]["provider"], "gitea");
    world.elsewhere("page --out page.html").ok();
    world.elsewhere("report --format csv --out report.csv").ok();
    for file in ["page.html", "report.csv"] {
        assert!(world.read(&format!("../elsewhere/{file}")).contains("Why?"), "{file}");
    }
}
