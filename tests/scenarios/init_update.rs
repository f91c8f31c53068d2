//! What `init` pins, and how `init --update` treats the files that are there.

use review_model::Hash;
use review_testkit::Scratch;
use serde_json::json;

use crate::releasing::{ARM64, TAG, X64, released};
use crate::support::{Folio, Programs, assert_fits, each};
use crate::world::World;

const SYNC: &str = ".github/workflows/revpin.yml";
const SCHEDULE: &str = ".github/workflows/revpin-schedule.yml";
const RULESET: &str = ".github/rulesets/revpin.json";

#[tokio::test]
async fn the_archives_of_a_public_or_private_release_or_of_a_mirror_are_pinned() {
    let world = World::new().await;
    let (downloads, digest) =
        (format!("{}/acme/revpin/releases/download/{TAG}", world.origin()), Hash::of("one"));
    world.release(b"one", None);
    let done = world.init("--json").ok().json();
    assert_fits("init", &done);
    assert_eq!(
        each(&done["archives"], "/url"),
        json!([format!("{downloads}/{X64}"), format!("{downloads}/{ARM64}")])
    );
    assert!([SYNC, SCHEDULE].iter().all(|it| world.read(it).matches(digest.as_str()).count() == 2));

    world.release(b"two", Some("source-token"));
    world.init("--update").ok().prints(&["/releases/assets/", "gh secret set REVPIN_SOURCE_TOKEN"]);
    let pinned = world.read(SYNC);
    assert!(pinned.contains(Hash::of("two").as_str()) && !pinned.contains("source-token"));
    world.here("init --update").ok().says(&["cannot be read from here"]);
    assert_eq!(world.read(SYNC), pinned);

    world.release(b"three", None);
    world.init("--update --advisory --json").ok();
    world.release(b"four", None);
    world.here("init --update --enforce").ok().prints(&[Hash::of("three").as_str()]);
    world
        .here(&format!("init --update --release {downloads}/"))
        .ok()
        .prints(&[Hash::of("four").as_str()]);
}

#[tokio::test]
async fn what_is_no_release_is_named_and_nothing_of_it_reaches_a_workflow() {
    let world = World::new().await;
    let mirror = format!("init --release {}/acme/revpin/releases/download/{TAG}", world.origin());
    world.here(&mirror).fails(2, &["SHA256SUMS cannot be downloaded", "404"]);
    world.here("init --release target/dist").fails(2, &["not the address of a directory"]);
    for sums in ["<html>".to_owned(), format!("'}}}}  {X64}"), format!("{}  '{X64}", Hash::of(""))]
    {
        world.github.state().release.files.insert("SHA256SUMS".into(), sums.into());
        world.here(&mirror).fails(2, &["lists no archive for Linux"]);
    }
    assert!(!world.path(".github").exists());
    world.init("").ok().says(&["no release archive", "the workflows build revpin"]);
}

#[test]
fn the_released_workflows_are_brought_up_to_date_however_they_were_checked_out() {
    for ending in ["\n", "\r\n"] {
        let folio = Folio::new();
        let source = format!("file://{}", folio.path("../gone").display());
        for name in ["revpin.yml", "revpin-wake.yml", "revpin-folio.yml"] {
            let text = released(name).replace("https://example.org/acme/revpin.git", &source);
            folio.write(&format!(".github/workflows/{name}"), text.replace('\n', ending));
        }
        folio.write("revpin.toml", "# Mine.\n");
        let ran = folio.revpin("init --update").ok();
        ran.prints(&[
            "updated .github/workflows/revpin.yml",
            "-  push:",
            "wrote .github/workflows/revpin-schedule.yml",
        ]);
        assert!(
            folio.read(SCHEDULE).contains(&format!("'{source}'"))
                && folio.read(SYNC).contains("'316f752'")
        );
        assert_eq!(folio.read("revpin.toml"), "# Mine.\n");

        let before = folio.files("");
        assert_eq!(folio.revpin("init --update --force --json").ok().json()["updated"], json!([]));
        assert_eq!(folio.files(""), before);
    }
}

#[test]
fn an_edited_file_is_overwritten_only_by_force() {
    let edits = [
        (SYNC, "revpin sync", "revpin sync --request-reviews"),
        (RULESET, "count\": 0", "count\": 1"),
    ];
    for (path, old, new) in edits {
        let scratch = Scratch::repository();
        scratch.revpin("init").ok();
        let written = scratch.read(path);
        scratch.edit(path, old, new);
        let edited = scratch.read(path);
        scratch.revpin("init --update").exits(1).prints(&[new]).says(&[
            path,
            "was edited",
            "--force",
        ]);
        assert_eq!(scratch.read(path), edited);
        scratch.revpin("init --update --force").ok();
        assert_eq!(scratch.read(path), written);
    }
    let scratch = Scratch::repository();
    scratch.write(
        SYNC,
        released("revpin.yml")
            .replace("https://example.org/acme/revpin.git", "")
            .replace("minutes: 30", "minutes: 9"),
    );
    scratch.revpin("init --update").exits(1);
}

#[test]
fn a_switch_is_thrown_in_every_workflow_or_in_none() {
    let scratch = Scratch::repository();
    scratch.revpin("init --advisory").ok();
    scratch.edit(SCHEDULE, "23 * * * *", "0 6 * * *");
    let before = scratch.files("");
    scratch.revpin("init --update --enforce").exits(1).says(&["no file was updated"]);
    assert_eq!(scratch.files(""), before);
}

#[tokio::test]
async fn an_update_looks_at_a_mirror_again_and_never_gives_its_archive_up() {
    let (world, source) = (World::new().await, Scratch::repository());
    let (first, mirror) =
        (source.commit("first"), format!("{}/acme/revpin/releases/download/{TAG}", world.origin()));
    world.release(b"one", None);
    world
        .here(&format!("init --source file://{} --release {mirror}", source.path("").display()))
        .ok();
    source.commit("later");
    world.release(b"two", None);
    world.here("init --update").ok();
    world.github.state().release.files.clear();
    world.here("init --update").ok().says(&["stay as they were pinned"]);
    assert!([Hash::of("two").as_str(), &first].iter().all(|it| world.read(SYNC).contains(it)));
}

#[test]
fn a_choice_lasts_until_it_is_taken_back() {
    let scratch = Scratch::repository();
    let chosen = || {
        let both = |part: &str| [SYNC, SCHEDULE].map(|it| scratch.read(it).contains(part));
        let app = &scratch.json(RULESET)["rules"][3]["parameters"]["required_status_checks"][0]["integration_id"];
        (both("revpin sync --advisory"), both("REVPIN_APP_ID: '42'"), app.as_u64())
    };
    scratch.revpin("init --advisory").ok().prints(&["--enforce", "Three steps are left"]);
    scratch.revpin("init --update --app 42").ok().prints(&["gh secret set REVPIN_APP_KEY"]);
    scratch.remove(SCHEDULE);
    scratch.revpin("init --enforce").ok().says(&["without `--update`"]);
    assert_eq!(chosen(), ([true; 2], [true; 2], Some(42)));
    scratch.revpin("init --update --enforce").ok();
    assert_eq!(chosen(), ([false; 2], [true; 2], Some(42)));
    scratch.revpin("init --update --no-app").ok();
    assert_eq!(chosen(), ([false; 2], [false; 2], None));
}
