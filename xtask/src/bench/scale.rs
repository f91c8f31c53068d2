//! Ten times the input, beside the input. Time is processor time, so that the fake GitHub's does not count.

use std::time::Duration;

use anyhow::ensure;
use review_testkit::Ran;
use serde_json::{Value, json};

use super::pull::Pull;
use super::{built, judged, median, print_row, sentence};

/// How many changed sections, comments, threads and findings.
const SIZES: [u32; 2] = [1_000, 10_000];
const SECTIONS_PER_FILE: u32 = 20;
pub(super) const TARGET: f64 = 12.0;
pub(super) const ROUNDS: usize = 9;
/// Bash tells the time to the millisecond, and GNU time the memory.
const MEASURE: &str = r#"exec time --format %M --output ../memory bash -c 'TIMEFORMAT="%3U %3S"; { time "$@" 2>&3; } 3>&2 2>../time' bash "$@""#;

/// Its name, its arguments, and the list in its result that has every item.
const JOBS: [(&str, &str, &str); 4] = [
    ("`status`, offline", "status --base main --head edit --comments ../comments.json", "blocks"),
    ("`threads`", "threads 7 --repo acme/guide --budget 10000", "threads"),
    ("`triage` with no agent", "triage 7 --repo acme/guide", "threads"),
    ("`publish` as a dry run", "publish 7 --repo acme/guide --from ../findings.json", "findings"),
];

pub(super) fn run() -> anyhow::Result<()> {
    let pulls = [pull_with(SIZES[0])?, pull_with(SIZES[1])?];
    for (name, arguments, list) in JOBS {
        let (mut times, mut memory) = ([Vec::new(), Vec::new()], [0; 2]);
        for size in [0, 1].repeat(ROUNDS) {
            let (result, time, peak) = measure(&pulls[size], arguments)?;
            let listed = result[list].as_array().map_or(0, Vec::len);
            ensure!(listed == SIZES[size] as usize, "`{arguments}` gave {listed} {list}");
            times[size].push(time);
            memory[size] = memory[size].max(peak);
        }
        let name = format!("{name}, on {} items beside {}", SIZES[1], SIZES[0]);
        let [small, large] = times.map(median);
        print_row(&format!("{name}: processor time"), large, small, TARGET, None);
        print_memory(&name, memory);
    }
    Ok(())
}

fn print_memory(name: &str, kibibytes: [u32; 2]) {
    let [small, large] = kibibytes.map(|size| f64::from(size) / 1024.0);
    let ratio = large / small;
    let ratio = judged(ratio, TARGET);
    println!("| {name}: peak memory | {large:.0} MiB | {small:.0} MiB | {ratio} | {TARGET} | |");
}

/// A pull request that edits `items` sections. Each has a tag, a thread and a finding.
fn pull_with(items: u32) -> anyhow::Result<Pull> {
    let pull = Pull::with_texts(items / SECTIONS_PER_FILE, |file, word| {
        let mut random = fastrand::Rng::with_seed(file.into());
        let section = |rule| {
            format!("# Rule {rule}\n\n{word} rule_{file}_{rule}: {}\n\n", sentence(&mut random))
        };
        (0..SECTIONS_PER_FILE).map(section).collect()
    })?;
    discuss(&pull, items);
    Ok(pull)
}

fn discuss(pull: &Pull, items: u32) {
    let (mut state, mut random, mut findings) =
        (pull.github.state(), fastrand::Rng::with_seed(u64::MAX), Vec::new());
    for item in 0..items {
        let (file, rule) = (item / SECTIONS_PER_FILE, item % SECTIONS_PER_FILE);
        let (path, line) = (format!("{file}.md"), 4 * rule + 3);
        let kind = ["kind: defect", "kind: question", "verdict: ok"][item as usize % 3];
        let tag = format!("block: {path}#rule-{rule}\n{kind}\n\n{}", sentence(&mut random));
        state.comment(Some("ana"), "MEMBER", &tag);
        state.thread(Some("ben"), &path, Some(line), &format!("Why drop `rule_{file}_{rule}`?"));
        findings.push(json!({ "path": path, "line": line, "severity": "P2", "side": "RIGHT", "lane": "correctness", "body": sentence(&mut random) }));
    }
    let findings = json!({ "head": state.pulls[0].head, "findings": findings });
    pull.clone.write("../comments.json", json!(state.comments).to_string());
    pull.clone.write("../findings.json", findings.to_string());
}

/// The result, the processor time, and the peak memory in KiB.
fn measure(pull: &Pull, arguments: &str) -> anyhow::Result<(Value, Duration, u32)> {
    let (ran, time, memory) = cost(pull, &format!("{arguments} --json"))?;
    Ok((ran.json(), time, memory))
}

/// The same for any run that succeeds.
pub(super) fn cost(pull: &Pull, arguments: &str) -> anyhow::Result<(Ran, Duration, u32)> {
    let ran = pull.run(built("revpin")).words(arguments).through(MEASURE).ok();
    let seconds: Result<f64, _> =
        pull.clone.read("../time").split_whitespace().map(str::parse::<f64>).sum();
    Ok((ran, Duration::from_secs_f64(seconds?), pull.clone.read("../memory").trim().parse()?))
}
