//! The samples in `fixtures/formats` are files that users have. Every later version must open them whole.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use review_lanes::{DiffContext, LocalFindings, Rejection};
use review_model::{Approval, Blocks, Changeset, Journal, Ledger, ReviewComment, Verdict};
use review_respond::Triage;
use review_testkit::Scratch;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::judging::{Court, answer};
use crate::merging::Way;
use crate::shop::Shop;
use crate::support::{Folio, Programs, assert_fits, each, project_root};
use crate::sync_faults::under_review;
use crate::world::{STATE, World};

/// Files by their paths among the samples.
type Files = BTreeMap<PathBuf, Vec<u8>>;

fn samples() -> PathBuf {
    project_root().join("fixtures/formats")
}

fn samples_in(directory: &str) -> Files {
    Scratch::empty().files(samples().join(directory).to_str().unwrap())
}

fn sample(path: &str) -> Value {
    serde_json::from_slice(&fs::read(samples().join(path)).unwrap()).unwrap()
}

fn copy(directory: &str, scratch: &Scratch, to: &str) {
    for (path, bytes) in samples_in(directory) {
        scratch.write(&format!("{to}/{}", path.display()), bytes);
    }
}

/// Expects `now` to hold all that `then` does. A later version may add keys.
#[track_caller]
fn assert_keeps(now: &Value, then: &Value, at: &str) {
    match then {
        Value::Object(keys) => keys
            .iter()
            .for_each(|(key, then)| assert_keeps(&now[key], then, &format!("{at}/{key}"))),
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{at}");
            items.iter().zip(0..).for_each(|(then, index)| {
                assert_keeps(&now[index], then, &format!("{at}/{index}"))
            });
        }
        _ => assert_eq!(now, then, "{at}"),
    }
}

type Reread = fn(&[u8]) -> Value;

fn reread<T: DeserializeOwned + Serialize>(bytes: &[u8]) -> Value {
    json!(serde_json::from_slice::<T>(bytes).unwrap())
}

#[test]
fn each_reader_keeps_every_value_of_its_samples() {
    let readers: [(&str, Reread); 11] = [
        ("folio/blocks.json", reread::<Blocks>),
        ("folio/changeset.json", reread::<Changeset>),
        ("folio/ledger.json", reread::<Ledger>),
        ("store/feedback/", reread::<ReviewComment>),
        ("store/verdicts/", reread::<Verdict>),
        ("store/approvals/", reread::<Approval>),
        ("store/journals/", reread::<Journal>),
        ("agents/triage.json", reread::<Triage>),
        ("rounds/review-pr/local_findings", reread::<LocalFindings>),
        ("rounds/review-pr/diff_context", reread::<DiffContext>),
        ("rounds/resolve-review/reject_patterns", reread::<Vec<Rejection>>),
    ];
    for (start, read) in readers {
        let mut files = samples_in("");
        files.retain(|path, _| path.to_string_lossy().starts_with(start));
        assert!(!files.is_empty(), "{start}");
        for (path, bytes) in files {
            let path = path.to_string_lossy();
            assert_keeps(&read(&bytes), &sample(&path), &path);
        }
    }
    assert_fits("changeset-text", &sample("folio/changeset-text.json"));
}

#[test]
fn the_folio_files_give_the_coverage_that_they_gave() {
    let scratch = Scratch::empty();
    copy("folio", &scratch, ".");
    let files = "--changeset changeset.json --blocks blocks.json --comments ledger.json";
    scratch.bin("folio-review-coverage", &format!("{files} --out again.json")).ok();
    assert_keeps(&scratch.json("again.json"), &sample("folio/coverage.json"), "coverage");
}

#[tokio::test]
async fn the_store_and_the_policy_are_read_with_no_conversation_left() {
    let policy = fs::read_to_string(samples().join("policy/revpin.toml")).unwrap();
    let world = World::with_base(&[("revpin.toml", &policy)]).await;
    world.git(&format!("switch --quiet --orphan {STATE}"));
    copy("store", &world, "todos");
    world.commit("records");
    world.git(&format!("push --quiet ../remote.git {STATE}"));

    let status = world.status();
    let record = samples_in("store/feedback").into_values().next().unwrap();
    let record: Value = serde_json::from_slice(&record).unwrap();
    assert_keeps(
        &status["comments"][0]["review"]["history"],
        &record["review"]["history"],
        "history",
    );
    assert_eq!(
        (each(&status["comments"], "/id"), &status["gaps"]),
        (json!([record["id"]]), &json!([]))
    );
}

#[tokio::test]
async fn the_store_has_no_outcome_and_is_audited_by_the_permissions_that_it_holds() {
    let world = under_review().await;
    world.git("tag v1 main");
    world.git(&format!("switch --quiet --orphan {STATE}"));
    copy("store", &world, "todos");
    world.commit("records");
    world.git(&format!("push --quiet ../remote.git {STATE}"));
    let defect = sample("store/feedback/review-pr7-c5747985990.json")["id"].take();
    world
        .github
        .comment("ben", &format!("resolve: {}\ndecision: resolved", defect.as_str().unwrap()));
    world.merge(Way::Squash);
    world.github.state().writers.clear();
    world.github.state().serves_git = false;
    world.github.state().token = None;

    let found = ["/result", "/recorded", "/readers"].map(|key| each(&world.changes(""), key));
    assert_eq!(found, [json!(["covered"]), json!([false]), json!([["ana", "ben"]])]);
}

#[tokio::test]
async fn the_findings_file_is_published_with_all_that_it_says() {
    let (shop, mut file) = (Shop::new().await, sample("agents/findings.json"));
    file["head"] = shop.head().into();
    shop.write("../findings.json", file.to_string());
    let published = shop.publish_file("--json").ok().json();
    assert_keeps(&published["findings"], &file["findings"], "findings");
}

#[tokio::test]
async fn the_deferred_observations_are_posted_and_kept_whole() {
    let court = Court::for_fixing(&[]).await;
    copy("rounds", &court, "../temp");
    court
        .fix("--post")
        .env("AUTOSKILLIT_TEMP", court.path("../temp"))
        .ok()
        .prints(&["Observations posted: 1"]);
    assert_keeps(
        &court.json("../temp/resolve-review/deferred_observations_edit_posted.json"),
        &sample("rounds/resolve-review/deferred_observations_edit.json"),
        "observations",
    );
}

fn write_folio_files() -> Files {
    let folio = Folio::new();
    folio.say(&[
        "block: prose:dose\nkind: defect\n\nToo much.",
        "resolve: review-pr7-c1\ndecision: addressed",
        "block: prose:storage\nverdict: ok",
        "block: prose:dose\nverdict: maybe",
    ]);
    folio.ingest("").ok();
    folio.coverage("--out out/coverage.json").ok();
    folio.revpin("changes --folio folio --base main --out out/changeset.json --text-out out/changeset-text.json").ok();
    folio.remove("out/comments.json");
    folio.files("out")
}

async fn write_store_and_policy() -> [Files; 2] {
    let world = under_review().await;
    world.sync().ok();
    world.revpin("init").ok();
    let policy = [("revpin.toml".into(), world.read("revpin.toml").into())].into();
    world.git(&format!("clone --quiet --branch {STATE} ../remote.git ../state"));
    [world.files("../state/todos"), policy]
}

async fn write_agents_files_and_rounds() -> [Files; 2] {
    let court = Court::for_fixing(&[]).await;
    let finding = |line, body| json!({ "path": "guide.md", "line": line, "side": "RIGHT", "severity": "P2", "body": body });
    let findings =
        [finding(7, "The dose is unsafe for children."), finding(13, "Is a fridge at hand?")];
    court.agent.answers("", json!({ "findings": [] }));
    court.agent.answers("task: correctness", json!({ "findings": findings }));
    court.agent.acts_on("triage", "", "", answer("invalid", 0.9, 2));
    court.agent.acts_on("triage", "fridge", "", answer("question", 0.9, 1));
    court.write("../out/findings.json", court.run("review 7 --json").ok().stdout);
    court.unaided("publish 7 --from ../out/findings.json --post").ok();
    court.run("triage 7 --out ../out/triage.json").ok();
    court.run("review --base main --mode local").ok();
    court.fix("--mode local").ok();
    let mut rounds = court.files(".autoskillit/temp");
    rounds.retain(|path, _| path.extension().is_some_and(|extension| extension == "json"));
    [court.files("../out"), rounds]
}

/// With `REVPIN_ADD_SAMPLES` set, it adds those that are missing. None is ever replaced.
#[tokio::test]
async fn every_file_that_the_programs_store_has_a_sample_in_its_format() {
    let [store, policy] = write_store_and_policy().await;
    let [agents, rounds] = write_agents_files_and_rounds().await;
    let format = |bytes: &[u8]| {
        let file: Value = serde_json::from_slice(bytes).unwrap_or_default();
        ["$schema", "format", "schema_version"].map(|key| file[key].clone())
    };
    for (directory, files) in [
        ("folio", write_folio_files()),
        ("store", store),
        ("policy", policy),
        ("agents", agents),
        ("rounds", rounds),
    ] {
        for (name, bytes) in files {
            let path = samples().join(directory).join(name);
            if !path.exists() && std::env::var_os("REVPIN_ADD_SAMPLES").is_some() {
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(&path, &bytes).unwrap();
            }
            let kept = fs::read(&path).ok().map(|kept| format(&kept));
            assert_eq!(
                kept,
                Some(format(&bytes)),
                "{}: set REVPIN_ADD_SAMPLES to add it",
                path.display()
            );
        }
    }
}
