//! A full disk, a read-only store and a stale lock leave the old records whole, and the next run goes on.

use review_testkit::Run;

use crate::judging::{Court, answer};
use crate::support::{ADDRESS, Folio};
use crate::sync_faults::under_review;
use crate::world::{STATE, World};

/// A write past so many blocks of 512 bytes fails, as it does on a full disk.
fn with_room_for(blocks: u32, run: Run) -> Run {
    run.through(&format!(r#"trap '' XFSZ; ulimit -f {blocks}; exec "$@""#))
}

/// Root gives up its right to write anywhere.
fn bound_by_permissions(run: Run) -> Run {
    run.through(r#"[ "$(id -u)" != 0 ] || set -- setpriv --bounding-set -dac_override --inh-caps -all "$@"; exec "$@""#)
}

/// A committed record, and news that a run would write to it and to the ledger.
fn with_a_record() -> Folio {
    let folio = Folio::new();
    let said = [
        "block: prose:dose\nkind: defect\n\nToo much.",
        "resolve: review-pr7-c1\ndecision: addressed",
        "resolve: review-pr7-c1\ndecision: reopened",
        "block: prose:storage\nverdict: ok",
    ];
    folio.say(&said[..3]);
    folio.ingest("--todos todos --write-decided").ok();
    folio.commit("records");
    folio.say(&[&said[..], &said[1..2]].concat());
    folio
}

const WRITERS: [fn(&Folio) -> Run; 2] = [
    |folio| folio.ingest("--todos todos --write-decided"),
    |folio| folio.move_comment(1, &format!("{ADDRESS} --commit")),
];

#[track_caller]
fn changes_nothing(folio: &Folio, run: Run, parts: &[&str]) {
    let state = || (folio.files(""), folio.git("rev-parse HEAD"), folio.git("status --short"));
    let before = state();
    run.exits(1).says(parts);
    assert_eq!(state(), before);
}

#[track_caller]
fn goes_on(folio: &Folio, run: Run) {
    run.ok();
    assert_eq!(folio.json("todos/feedback/review-pr7-c1.json")["status"], "addressed");
}

#[test]
fn a_full_disk_leaves_the_store_and_the_ledger_as_they_were() {
    for write in WRITERS {
        let folio = with_a_record();
        for blocks in [0, 1] {
            changes_nothing(
                &folio,
                with_room_for(blocks, write(&folio)),
                &["cannot be written", "free space"],
            );
        }
        goes_on(&folio, write(&folio));
    }
}

#[test]
fn a_read_only_store_is_named() {
    for write in WRITERS {
        let folio = with_a_record();
        folio.program("chmod").words("-R a-w todos").ok();
        changes_nothing(
            &folio,
            bound_by_permissions(write(&folio)),
            &["review-pr7-c1.json cannot be written", "permissions"],
        );
        folio.program("chmod").words("-R u+w todos").ok();
        goes_on(&folio, write(&folio));
    }
}

#[test]
fn a_lock_that_git_left_behind_is_named_and_the_record_is_put_back() {
    for lock in [".git/index.lock", ".git/refs/heads/edit.lock"] {
        let (folio, commit) = (with_a_record(), WRITERS[1]);
        folio.write(lock, "");
        changes_nothing(&folio, commit(&folio), &[lock]);
        folio.remove(lock);
        goes_on(&folio, commit(&folio));
    }
}

/// A state branch with records, and a new comment that is not on it. Also the path of revpin's bare copy.
async fn with_news() -> (World, String) {
    let world = under_review().await;
    world.sync().ok();
    world.sync().ok();
    world.github.comment("ana", "block: #dose\n\nWhy?");
    let copy = world.program("find").words("../home/.cache -name guide.git").ok().stdout;
    (world, copy.trim().to_owned())
}

#[track_caller]
fn stores_one_more(world: &World, before: &str) {
    world.sync().ok();
    let after = world.stored(STATE);
    assert!(before.lines().all(|file| after.contains(file)), "{before}\n\n{after}");
    assert_eq!(after.lines().count(), before.lines().count() + 1);
}

#[tokio::test]
async fn sync_names_what_keeps_it_from_storing_and_the_branch_stays_whole() {
    let (world, copy) = with_news().await;
    let before = world.stored(STATE);
    let fails = |run: Run, parts: &[&str]| {
        run.exits(1).says(parts);
        assert_eq!(world.stored(STATE), before);
    };
    fails(with_room_for(0, world.sync()), &["guide.git", "cannot be written", "free space"]);

    world.program("chmod").words("-R a-w").arg(&copy).ok();
    fails(bound_by_permissions(world.sync()), &["guide.git", "cannot be written", "permissions"]);
    world.program("chmod").words("-R u+w").arg(&copy).ok();

    let lock = format!("../remote.git/refs/heads/{STATE}.lock");
    world.write(&lock, "");
    fails(world.sync(), &[STATE, "lock"]);
    world.remove(&lock);
    stores_one_more(&world, &before);
}

#[tokio::test]
async fn locks_that_a_killed_run_left_in_the_cache_stop_nothing() {
    let (world, copy) = with_news().await;
    world.on_branch("main", || world.write("other.md", "More.\n"));
    for name in ["refs/revpin/heads/main", "packed-refs", "config", "shallow"] {
        world.write(&format!("{copy}/{name}.lock"), "");
    }
    stores_one_more(&world, &world.stored(STATE));
}

#[tokio::test]
async fn a_saved_triage_outlives_a_full_disk_and_a_lock_file_stops_no_reply() {
    let court = Court::new().await;
    court.judged(7, "Too much.", answer("invalid", 0.9, 2));
    court.run("triage 7 --out ../triage.json").ok();
    let saved = || (court.read("../triage.json"), court.files("../home/.cache/revpin/triage"));
    let before = saved();
    with_room_for(0, court.unaided("triage 7 --out ../triage.json"))
        .exits(2)
        .says(&["triage.json cannot be written"]);
    assert_eq!(saved(), before);

    let lock = before.1.keys().next().unwrap().with_extension("lock");
    court.write(&format!("../home/.cache/revpin/triage/{}", lock.display()), "");
    court.unaided("reply 7 --post").ok();
    assert_eq!(court.reply_counts(), [1]);
}
