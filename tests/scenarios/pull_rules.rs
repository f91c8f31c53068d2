//! The rules that guard themselves, and the doubts that keep the gate shut.

use review_testkit::Pull;
use serde_json::json;

use crate::support::{Folio, Programs, comment, each};
use crate::world::{URL, World, assert_lists};

const GUARDED: [&str; 6] = [
    "revpin.toml",
    "CODEOWNERS",
    ".github/CODEOWNERS",
    "docs/CODEOWNERS",
    ".github/workflows/revpin.yml",
    ".github/workflows/revpin-review.yaml",
];

#[tokio::test]
async fn the_gates_own_files_are_never_ignored_and_need_a_person_with_write_permission() {
    let policy = "ignore = ['**']\n[roles]\nguests = ['approver[bot]', 'reader']\n";
    let world = World::with_base(&[("revpin.toml", policy)]).await;
    GUARDED.iter().for_each(|file| world.write(file, "# emptied\n"));
    world.write("sub/revpin.toml", "# not the policy\n");
    world.push();
    world.github.state().writers.push("approver[bot]".into());
    world.approve("approver[bot]");
    world.approve("reader");

    let status = world.status();
    assert_eq!(status["covered"], false);
    assert_eq!(each(&status["blocks"], "/needsWriter"), json!(GUARDED.map(|_| true)));
    world.elsewhere(&format!("status {URL}")).ok().prints(&["a person with write permission"]);

    world.approve("ana");
    world.expect(true, &[]);
}

#[cfg(unix)]
#[tokio::test]
async fn so_are_the_files_that_a_linked_policy_is_read_through() {
    let world = World::with_base(&[("real/rules.toml", "ignore = ['**']\n")]).await;
    world.on_branch("main", || {
        world.link("revpin.toml", "settings/rules.toml");
        world.link("settings", "real");
    });
    world.git("merge --quiet --no-edit main");
    world.push();
    world.expect(true, &[]);

    world.write("real/rules.toml", "[gate]\nverdicts = false\n");
    world.remove("settings");
    world.link("settings", "elsewhere");
    world.push();
    world.expect(false, &["real/rules.toml unreviewed", "settings unreviewed"]);
}

#[tokio::test]
async fn a_stack_that_is_too_deep_to_follow_keeps_the_gate_shut() {
    let world = World::new().await;
    world.write("revpin.toml", "[gate]\nverdicts = false\n");
    world.push();
    let rung = |number: u64| if number == 0 { "main".to_owned() } else { format!("rung-{number}") };
    let refs: Vec<_> = (1..=22).map(|number| format!("HEAD:refs/heads/{}", rung(number))).collect();
    world.git(&format!("push --quiet ../remote.git {}", refs.join(" ")));
    world.edit("guide.md", "10 mg", "100 mg");
    world.push();
    let top = world.github.state().pulls[0].clone();
    let lower = |it| Pull { number: 100 + it, base: rung(it - 1), branch: rung(it), ..top.clone() };
    world.github.state().pulls.extend((1..=22).map(lower));

    world.github.state().pulls[0].base = rung(20);
    assert_eq!(world.expect(false, &["guide.md#dose unreviewed"])["gaps"], json!([]));

    world.github.state().pulls[0].base = rung(22);
    world.approve("ana");
    assert_lists(&world.expect(false, &[]), "gaps", "at most 20 pull requests");
}

#[test]
fn a_requirement_on_either_file_of_a_folio_block_applies() {
    const WHOLE: &str = "status --base main --head edit --comments out/comments.json";
    for pattern in ["folio/**/*.md", "folio/**/*.ts"] {
        let folio = Folio::new();
        let require = format!("[[require]]\npaths = ['{pattern}']\nrole = 'potter'");
        let policy = "folios = ['folio']\n[roles]\npotter = ['ben']";
        folio.write("out/policy.toml", format!("{policy}\n{require}"));
        for (login, code) in [("ana", 1), ("ben", 0)] {
            let read = comment(1, login, "MEMBER", "block: prose:dose prose:storage\nverdict: ok");
            folio.write("out/comments.json", json!([read]).to_string());
            folio.status("--config out/policy.toml --check").exits(code);
            let whole =
                folio.revpin(&format!("{WHOLE} --config out/policy.toml --json")).ok().json();
            let blocks = whole["blocks"].as_array().unwrap();
            let dose = blocks.iter().find(|it| it["label"] == "prose:dose").unwrap();
            assert_eq!(dose["uncovered"], code == 1, "{pattern}, {login}");
        }
    }
}

/// Against one of the two merge bases the head changes nothing, and merging it would still change `main`.
#[tokio::test]
async fn several_merge_bases_that_disagree_keep_the_gate_shut() {
    let world = World::new().await;
    let own = world.git("rev-parse HEAD");
    world.on_branch("main", || world.write("faq.md", "# FAQ\n"));
    let mains = world.git("rev-parse main");
    world.on_branch("main", || _ = world.git(&format!("merge --quiet --no-commit {own}")));
    world.git(&format!("merge --quiet --strategy ours {mains} --message merge"));
    world.push();
    world.approve("ana");
    let status = world.status();
    assert!(status["covered"] == false || status.to_string().contains("faq.md#faq"), "{status:#}");

    world.git("checkout main~1 -- guide.md");
    world.push();
    world.approve("ana");
    let status = world.status();
    assert_eq!(status["covered"], false);
    assert_lists(&status, "gaps", "several merge bases");
}

#[tokio::test]
async fn a_review_with_no_time_is_an_error_and_is_not_passed_over() {
    let world = World::new().await;
    world.approve("ben");
    world.github.state().review("ana", "CHANGES_REQUESTED", "");
    world.github.state().reviews[1]["submitted_at"] = json!(null);
    world.elsewhere(&format!("status {URL} --check")).fails(2, &["time"]);
}
