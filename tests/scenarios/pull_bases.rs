//! What becomes of a verdict when the base is renamed, squashed or replaced.

use review_testkit::Pull;

use crate::world::{BOTH_UNREAD, World, assert_lists};

/// Pull request 7 edits `#intro` on top of 6, which edits the other two sections. ana approves 7.
async fn approved_on_a_stack() -> World {
    let world = World::new().await;
    world.git("branch lower");
    world.git("push --quiet ../remote.git lower lower:refs/pull/6/head");
    let top = world.github.state().pulls[0].clone();
    world.github.state().pulls.push(Pull { number: 6, branch: "lower".into(), ..top });
    world.github.state().pulls[0].base = "lower".into();
    world.edit("guide.md", "Read this", "Read all this");
    world.push();
    world.approve("ana");
    world.github.comment("ben", "block: #intro\nverdict: ok");
    world
}

fn end_the_lower_one(world: &World) {
    world.github.state().end(6);
    world.on_remote("branch --delete --force lower");
    world.github.state().retarget("main");
}

#[tokio::test]
async fn an_approval_stands_when_the_pull_request_below_it_lands() {
    let world = approved_on_a_stack().await;
    world.on_branch("main", || _ = world.git("merge --quiet --squash lower"));
    end_the_lower_one(&world);
    world.git("rebase --quiet --onto main lower");
    world.push();
    let status = world.expect(true, &[]);
    assert_eq!(status["blocks"][0]["verdicts"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn the_edits_of_an_abandoned_pull_request_below_it_are_unread() {
    let world = approved_on_a_stack().await;
    end_the_lower_one(&world);
    world.expect(false, &BOTH_UNREAD);
}

#[tokio::test]
async fn a_lower_branch_that_was_rewound_after_the_approval_proves_no_more_than_it_had() {
    let world = approved_on_a_stack().await;
    world.github.state().force_pushed(6, &world.git("rev-parse main"));
    end_the_lower_one(&world);
    world.expect(false, &BOTH_UNREAD);
}

/// Replaces what `lower` has on GitHub, and returns what that was.
fn force_push_the_lower_one(world: &World, source: &str) -> String {
    let (before, after) =
        (world.on_remote("rev-parse lower"), world.git(&format!("rev-parse {source}")));
    world.git(&format!(
        "push --quiet --force ../remote.git {after}:refs/heads/lower {after}:refs/pull/6/head"
    ));
    world.github.state().force_pushed(6, &after);
    world.github.state().base_force_pushed(Some(&before), &after);
    before
}

#[tokio::test]
async fn a_force_push_to_the_base_does_not_widen_a_verdict() {
    let world = approved_on_a_stack().await;
    force_push_the_lower_one(&world, "main");
    world.expect(false, &BOTH_UNREAD);

    world.sync().ok();
    end_the_lower_one(&world);
    world.expect(false, &BOTH_UNREAD);
}

#[tokio::test]
async fn a_verdict_does_not_count_if_the_base_that_was_forced_away_is_not_known() {
    let world = approved_on_a_stack().await;
    world.git("push --quiet --force ../remote.git main:lower");
    world.github.state().base_force_pushed(None, &world.git("rev-parse main"));
    let status = world.status();
    assert_eq!(status["facts"]["uncoveredBlocks"], 3);
    assert_lists(&status, "malformed", "its base was force-pushed after it");
}

#[tokio::test]
async fn an_approval_stands_when_the_pull_request_below_it_is_amended() {
    let world = approved_on_a_stack().await;
    world.git("switch --quiet lower");
    world.edit("guide.md", "10 mg", "7 mg");
    world.git("commit --quiet --all --amend --message again");
    let before = force_push_the_lower_one(&world, "lower");
    world.git(&format!("rebase --quiet --onto lower {before} edit"));
    world.push();
    world.expect(true, &[]);
}

#[tokio::test]
async fn a_former_base_with_no_pull_request_proves_nothing() {
    let world = approved_on_a_stack().await;
    end_the_lower_one(&world);
    world.github.state().pulls.truncate(1);
    let status = world.status();
    assert_eq!(status["facts"]["uncoveredBlocks"], 3);
    assert_lists(&status, "malformed", "got another base after it");
}

#[tokio::test]
async fn a_rename_by_the_base_reopens_nothing_unless_other_rules_apply() {
    const POLICY: &str =
        "[roles]\nsme = ['ben']\n[[require]]\npaths = ['strict/*']\nrole = 'sme'\n";
    let lines = "one = 1\ntwo = 2\nthree = 3\nfour = 4\nfive = 5\n";
    let code = "def sale():\n    return 5\n\n\ndef weigh(sack):\n    return sack.kilograms\n";
    for (file, text) in [("mill.py", code), ("mill.cfg", lines)] {
        for (by_base, folder, is_covered) in
            [(true, "grain", true), (true, "strict", false), (false, "grain", false)]
        {
            let world = World::with_base(&[(file, text), ("revpin.toml", POLICY)]).await;
            world.edit(file, "5", "6");
            world.push();
            world.approve("ana");
            let rename = || {
                world.write(&format!("{folder}/{file}"), world.read(file));
                world.remove(file);
            };
            if by_base {
                world.on_branch("main", rename);
                world.git("rebase --quiet main");
            } else {
                rename();
            }
            world.push();
            let status = world.status();
            assert_eq!(status["covered"], is_covered, "{file} in {folder}: {status:#}");
        }
    }
}

/// The file is one block, so no other shows that it has a new path.
#[tokio::test]
async fn a_rename_that_becomes_the_pull_requests_own_reopens_code() {
    let lines: String = ('a'..='z').map(|name| format!("sacks in bin {name} = full\n")).collect();
    for is_recorded in [false, true] {
        for does_a_merge_undo_it in [false, true] {
            let world = World::with_base(&[("old.cfg", &lines)]).await;
            let first = world.git("rev-parse main");
            let rename = || world.on_branch("main", || _ = world.git("mv old.cfg new.cfg"));
            if !does_a_merge_undo_it {
                rename();
                world.git("rebase --quiet main");
            }
            let file = if does_a_merge_undo_it { "old.cfg" } else { "new.cfg" };
            world.edit(file, "m = full", "m = empty");
            world.push();
            world.approve("ana");
            if is_recorded {
                world.sync().ok();
            }
            if does_a_merge_undo_it {
                rename();
                world.git("merge --quiet --no-edit --strategy ours main");
                world.push();
            } else {
                world.git(&format!("push --quiet --force ../remote.git {first}:refs/heads/main"));
                world.github.state().base_force_pushed(Some(&world.git("rev-parse main")), &first);
            }
            world.expect(false, &[&format!("{file} stale")]);

            world.approve("ana");
            world.expect(true, &[]);
        }
    }
}
