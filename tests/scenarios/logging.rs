//! What `-v` and `REVPIN_LOG` show, and what they never do.

use crate::world::{URL, World};

const TOKEN: &str = "ghp_notForTheLog";
const REMARK: &str = "Unfit-for-the-log";

#[tokio::test]
async fn the_log_has_requests_git_commands_and_verdicts_and_no_secret() {
    let world = World::new().await;
    world.github.state().token = Some(TOKEN.into());
    world.approve("ana");
    world.github.comment("ben", &format!("block: #dose\nkind: defect\n\n{REMARK}"));
    world.edit("guide.md", "10 mg", "20 mg");
    world.push();

    let ran = world.elsewhere(&format!("sync {URL} -v")).ok();
    ran.says(&[
        "GET /api/v3/repos/acme/guide/pulls/7 status=200",
        "git ls-remote",
        "a verdict falls block=\"guide.md#dose\" by=\"ana\"",
        "why=Edited",
        "a verdict stands block=\"guide.md#storage\"",
    ]);
    let everything = world.sync().env("REVPIN_LOG", "trace").ok();
    for log in [&ran.stderr, &everything.stderr] {
        assert!(!log.contains(TOKEN) && !log.contains(REMARK), "{log}");
        assert!(!log.contains("hyper") && log.contains("review_github"), "{log}");
    }
}

#[tokio::test]
async fn the_variable_chooses_parts_and_the_result_stays_the_same() {
    let world = World::new().await;
    let status = || world.elsewhere(&format!("status {URL} --json"));
    let (quiet, of_git) = (status().ok(), status().env("REVPIN_LOG", "review-git::program").ok());
    assert_eq!((&*quiet.stderr, &quiet.stdout), ("", &of_git.stdout));
    assert!(of_git.stderr.contains("git ") && !of_git.stderr.contains("GET"), "{}", of_git.stderr);

    status().env("REVPIN_LOG", "review_coverage, review_github").ok().says(&["GET"]);
    for unknown in ["review_git=loud", "true", "hyper"] {
        status().env("REVPIN_LOG", unknown).fails(2, &["REVPIN_LOG", "`debug`"]);
    }
}
