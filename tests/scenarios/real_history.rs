//! Runs of real commits, taken as pull requests with an approval on an earlier commit: `status` agrees with git.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::project_root;
use crate::world::World;

/// What the author pushes last.
#[derive(Clone, Copy, Debug)]
enum Ending {
    Nothing,
    UndoOneFile,
    /// The approved tree again, in a new commit.
    UndoAllSince,
}

/// The files that differ between two commits in more than where the lines of Markdown break.
fn differing(world: &World, approved: &str, head: &str) -> BTreeSet<String> {
    let files = |filter: &str| {
        world.git(&format!("diff --name-only --no-renames {filter} {approved} {head}"))
    };
    let words = |commit, file| {
        world.git(&format!("show {commit}:{file}")).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let (all, edited) = (files(""), files("--diff-filter=M"));
    let is_rewrapped =
        |file| str::ends_with(file, ".md") && words(approved, file) == words(head, file);
    let rewrapped: BTreeSet<&str> = edited.lines().filter(|file| is_rewrapped(*file)).collect();
    all.lines().filter(|file| !rewrapped.contains(file)).map(str::to_owned).collect()
}

fn files_waited_for(status: &Value) -> BTreeSet<String> {
    let waiting = status["blocks"].as_array().unwrap().iter().filter(|it| it["uncovered"] == true);
    let files = waiting.flat_map(|block| [&block["base"]["file"], &block["head"]["file"]]);
    files.filter_map(Value::as_str).map(str::to_owned).collect()
}

/// Whether the pull request stays covered.
fn judge(world: &World, [base, approved, later]: [&str; 3], ending: Ending) -> bool {
    world.git(&format!("push --quiet --force ../remote.git {base}:refs/heads/main"));
    world.git(&format!("reset --quiet --hard {approved}"));
    world.push();
    world.github.state().reviews.clear();
    world.approve("ana");
    world.git(&format!("reset --quiet --hard {later}"));
    match ending {
        Ending::Nothing => {}
        Ending::UndoOneFile => {
            let files = Vec::from_iter(differing(world, base, approved));
            let file = &files[files.len() / 2];
            world.git(&format!("rm --quiet --ignore-unmatch {file}"));
            if !world.git(&format!("ls-tree {base} {file}")).is_empty() {
                world.git(&format!("checkout {base} -- {file}"));
            }
        }
        Ending::UndoAllSince => _ = world.git(&format!("read-tree --reset -u {approved}")),
    }
    let (head, status) = (world.push(), world.status());

    let (edited, waited_for) = (differing(world, approved, &head), files_waited_for(&status));
    let run = format!("{base}, approved at {approved}, then {later} and {ending:?}");
    assert_eq!(status["covered"], edited.is_empty(), "{run}");
    assert_eq!(Vec::from_iter(edited.difference(&waited_for)), [""; 0], "{run}");
    edited.is_empty()
}

/// Every fifth of the `commits`, oldest first, is the base of four pull requests. With
/// `REVPIN_EVERY_RUN` set, each is.
#[expect(clippy::print_stdout, reason = "`--nocapture` shows how much was tried")]
fn judge_runs(world: &World, commits: &[&str]) {
    let mut answers = Vec::new();
    let step = if std::env::var_os("REVPIN_EVERY_RUN").is_some() { 1 } else { 5 };
    let runs = commits.windows(4).step_by(step);
    for run in runs.filter(|run| !differing(world, run[0], run[2]).is_empty()) {
        let [base, _, approved, later] = *run else { unreachable!() };
        answers.extend(
            [
                (later, Ending::Nothing),
                (later, Ending::UndoOneFile),
                (approved, Ending::UndoOneFile),
                (later, Ending::UndoAllSince),
            ]
            .map(|(later, ending)| judge(world, [base, approved, later], ending)),
        );
    }
    let covered = answers.iter().filter(|is_covered| **is_covered).count();
    println!("{covered} of {} pull requests stay covered", answers.len());
    assert!(0 < covered && covered < answers.len());
}

#[tokio::test]
#[ignore = "needs this repository's history"]
async fn on_its_own_commits() {
    let world = World::new().await;
    world.git(&format!("fetch --quiet {} HEAD", project_root().display()));
    let released = std::fs::read_to_string(project_root().join(".ci/released")).unwrap();
    let commits = world.git(&format!("rev-list --first-parent --reverse {}", released.trim()));
    judge_runs(&world, &Vec::from_iter(commits.lines()));
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn on_the_drafts_of_a_standard() {
    let world = World::new().await;
    let archive = project_root().join("../shared/data/quic-drafts/drafts.tar.xz");
    world.write("../drafts/.keep", "");
    world.program("tar").words("-C ../drafts -xJf").arg(archive).ok();
    // One commit for each revision's number, with every draft that has it.
    let mut drafts =
        Vec::from_iter(world.files("../drafts").into_iter().filter_map(|(path, text)| {
            let (tag, file) = path.to_str()?.split_once('/')?;
            Some((tag.rsplit('-').next()?.to_owned(), file.to_owned(), text))
        }));
    drafts.sort();
    let commit = |revision: &[(String, String, Vec<u8>)]| {
        revision.iter().for_each(|(_, file, text)| world.write(file, text));
        world.commit(&revision[0].0)
    };
    let commits = Vec::from_iter(drafts.chunk_by(|left, right| left.0 == right.0).map(commit));
    judge_runs(&world, &Vec::from_iter(commits.iter().map(String::as_str)));
}
