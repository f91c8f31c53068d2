//! A signal stops a program whatever it is doing, and what a kill leaves is cleared by the next run.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use review_testkit::{Run, Scratch};

use crate::judging::Court;
use crate::shop::Shop;
use crate::support::{ADDRESS, Folio, Programs};
use crate::world::{URL, World};

const SIGTERM: i32 = 15;

/// A shell line that leaves a grandchild running, with its id in `../child`.
pub(crate) fn lingering(place: &Scratch) -> String {
    let file = place.path("../child").display().to_string();
    format!("sleep 60 & echo $! > {file}.new; mv {file}.new {file}; wait")
}

/// A process that was told to end takes a moment to.
#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let pause = |_: &u32| std::thread::sleep(std::time::Duration::from_millis(10));
    assert!((0..1000).inspect(pause).any(|_| holds()));
}

#[track_caller]
pub(crate) fn assert_child_ends(place: &Scratch) {
    eventually(|| {
        let state =
            std::fs::read_to_string(format!("/proc/{}/stat", place.read("../child").trim()));
        !state.is_ok_and(|state| !state.contains(") Z"))
    });
}

/// Writes a program that lingers, and notes in `../waited` if it was let come to its end.
fn write_lingering(place: &Scratch, path: &str) -> String {
    let waited = place.path("../waited");
    place.write(path, format!("#!/bin/sh\n{}\n: > {}\n", lingering(place), waited.display()));
    place.make_executable(path);
    place.path(path).display().to_string()
}

/// Signals `run` alone while that program keeps it from yielding, and expects that it did not wait.
#[track_caller]
fn stop(place: &Scratch, run: Run, signal: &str) -> ExitStatus {
    let status = run.signal_alone_when(signal, || place.path("../child").exists()).unwrap();
    assert_child_ends(place);
    assert!(!place.path("../waited").exists());
    place.remove("../child");
    status
}

fn temporary_files(place: &Scratch) -> usize {
    std::fs::read_dir(place.path("../tmp")).unwrap().count()
}

/// Git runs a filter while the snapshot of uncommitted changes is being made.
async fn with_a_slow_snapshot() -> Shop {
    let shop = Shop::new().await;
    shop.write(".gitattributes", "*.txt filter=slow\n");
    shop.write("new.txt", "New.\n");
    shop.git(&format!("config filter.slow.clean {}", write_lingering(&shop, "../filter")));
    shop
}

#[tokio::test]
async fn a_job_that_does_not_yield_is_stopped_and_leaves_no_snapshot_or_process() {
    let shop = with_a_slow_snapshot().await;
    for signal in ["INT", "TERM", "HUP"] {
        assert_eq!(stop(&shop, shop.review("--uncommitted"), signal).code(), Some(130));
        assert_eq!(temporary_files(&shop), 0);
    }
}

#[tokio::test]
async fn a_fetch_ends_with_the_command_that_started_it() {
    let world = World::new().await;
    world.git(&format!("remote add origin {}", world.path("../remote.git").display()));
    world.git(&format!("config remote.origin.uploadpack {}", write_lingering(&world, "../server")));
    assert_eq!(stop(&world, world.here(&format!("status {URL}")), "TERM").signal(), Some(SIGTERM));
}

#[test]
fn a_hang_up_that_was_to_be_ignored_stops_nothing() {
    let folio = with_remarks();
    folio.write(".git/hooks/pre-commit", "#!/bin/sh\n: > ../started; sleep 1\n");
    folio.make_executable(".git/hooks/pre-commit");
    let run = folio.move_comment(1, &format!("{ADDRESS} --commit")).through(r#"exec nohup "$@""#);
    assert!(run.signal_alone_when("HUP", || folio.path("../started").exists()).unwrap().success());
}

fn with_remarks() -> Folio {
    let folio = Folio::new();
    folio.say(&[
        "block: prose:dose\nkind: defect\n\nToo much.",
        "block: prose:storage\nverdict: ok",
    ]);
    folio.ingest("").ok();
    folio
}

fn litter(place: &Scratch) -> Vec<String> {
    let paths = place.files("").into_keys().map(|path| path.display().to_string());
    paths.filter(|path| path.contains(".revpin-")).collect()
}

#[test]
fn a_folio_program_that_is_stopped_in_a_commit_leaves_nothing_in_the_next_runs_way() {
    let commands: [fn(&Folio) -> Run; 2] = [
        |folio| folio.move_comment(1, &format!("{ADDRESS} --commit")),
        |folio| folio.coverage("--todos todos --commit --out out/coverage.json"),
    ];
    for command in commands {
        let folio = with_remarks();
        write_lingering(&folio, ".git/hooks/pre-commit");

        assert_eq!(stop(&folio, command(&folio), "TERM").signal(), Some(SIGTERM));

        assert_eq!(litter(&folio), [""; 0]);
        folio.remove(".git/hooks");
        eventually(|| !folio.path(".git/index.lock").exists());
        command(&folio).ok();
        assert_eq!(
            (&*folio.git("rev-list --count main.."), &*folio.git("status --short")),
            ("2", "")
        );
    }
}

#[test]
fn files_that_a_killed_run_was_writing_are_cleared_and_no_others() {
    let folio = with_remarks();
    let coverage = || folio.coverage("--todos todos --commit --out out/coverage.json");
    write_lingering(&folio, ".git/hooks/pre-commit");
    let is_committing = || {
        let has_started = folio.path("../child").exists();
        if has_started {
            // Another run writes beside the first one's file, which is still in use.
            folio.revpin("blocks --out out/other.json").ok();
        }
        has_started
    };
    assert!(coverage().kill_when(is_committing));
    assert_eq!(litter(&folio).len(), 1);
    [".git/hooks", ".git/index.lock"].iter().for_each(|path| folio.remove(path));
    for path in
        ["todos/verdicts/.revpin-Ab3dE9", "todos/feedback/.revpin-x7Yq2Z", "out/.revpin-backup"]
    {
        folio.write(path, "{");
    }

    coverage().ok();

    assert_eq!(litter(&folio), ["out/.revpin-backup"]);
    assert_eq!(folio.git("status --short"), "");
}

#[tokio::test]
async fn the_snapshot_of_a_killed_run_is_cleared_and_that_of_a_live_one_is_not() {
    let shop = with_a_slow_snapshot().await;
    let review_meanwhile = || {
        let has_started = shop.path("../child").exists();
        if has_started {
            shop.review("--base main").ok();
        }
        has_started
    };
    assert!(shop.review("--uncommitted").kill_when(review_meanwhile));
    assert_eq!(temporary_files(&shop), 1);
    shop.program("sh").arg("-c").arg("cp -R ../tmp/* ../tmp/kept").ok();

    shop.review("--base main").ok();

    assert!(temporary_files(&shop) == 1 && shop.path("../tmp/kept").exists());
}

#[tokio::test]
async fn the_lock_of_a_killed_fix_does_not_stop_the_next() {
    let court = Court::for_fixing(&[]).await;
    court.fixable(7, "Lower it.", "10 mg", "6 mg");
    court.write(".git/refs/revpin/landing/edit.lock", "");

    court.fix("").ok();

    assert!(court.subjects().len() == 1 && court.read("guide.md").contains("6 mg"));
}
