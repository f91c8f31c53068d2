//! The release build beside baselines. Times are only ever compared within one run.

mod agents;
mod audit;
mod folio;
mod loading;
mod owners;
mod page;
mod pull;
mod repository;
mod scale;
mod shapes;
mod status;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use crate::{dist, succeed};

const ROUNDS: usize = 15;

static MISSES: AtomicUsize = AtomicUsize::new(0);
static PROGRAMS: OnceLock<PathBuf> = OnceLock::new();

/// A program and its arguments.
type Line = Vec<OsString>;

struct Job {
    name: &'static str,
    ours: Line,
    baseline: Line,
    /// The highest ratio of our time to the baseline's that we aim for.
    target: f64,
}

/// Jobs on one set of generated files.
struct Suite {
    name: &'static str,
    run: fn(&Path) -> anyhow::Result<()>,
}

const SUITES: &[Suite] = &[
    Suite { name: "folio", run: |directory| measure_all(&folio::prepare(directory)?, directory) },
    Suite {
        name: "repository",
        run: |directory| measure_all(&repository::prepare(directory)?, directory),
    },
    Suite { name: "status", run: |_| status::run() },
    Suite { name: "owners", run: |directory| measure_all(&owners::prepare(directory)?, directory) },
    Suite { name: "audit", run: |_| audit::run() },
    Suite { name: "page", run: page::run },
    Suite { name: "agents", run: |_| agents::run() },
    Suite { name: "loading", run: |_| loading::run() },
    Suite { name: "scale", run: |_| scale::run().and_then(|()| shapes::run()) },
];

pub(crate) fn run(filter: &str) -> anyhow::Result<()> {
    let chosen = Vec::from_iter(SUITES.iter().filter(|suite| suite.name.contains(filter)));
    ensure!(!chosen.is_empty(), "no suite is called `{filter}`: `--help` lists them");
    let built = dist::build(&dist::host()?)?;
    PROGRAMS.get_or_init(|| built);
    println!(
        "| Job | revpin | Baseline | Ratio | Target | Peak memory |\n|---|---|---|---|---|---|"
    );
    for suite in chosen {
        (suite.run)(tempfile::tempdir()?.path())?;
    }
    let missed = MISSES.load(Ordering::Relaxed);
    ensure!(missed == 0, "targets missed: {missed}");
    Ok(())
}

/// A program, as it is released.
fn built(name: &str) -> PathBuf {
    let programs = PROGRAMS.get().expect("they are built before any suite runs");
    programs.join(name).with_extension(std::env::consts::EXE_EXTENSION)
}

/// `ratio` as a table has it. A miss is marked, and counted.
fn judged(ratio: f64, target: f64) -> String {
    if ratio <= target {
        return format!("{ratio:.2}");
    }
    MISSES.fetch_add(1, Ordering::Relaxed);
    format!("{ratio:.2} (missed)")
}

fn measure_all(jobs: &[Job], directory: &Path) -> anyhow::Result<()> {
    jobs.iter().try_for_each(|job| measure(job, directory))
}

/// The two take turns, so that a change in the machine's load falls on both.
fn measure(job: &Job, directory: &Path) -> anyhow::Result<()> {
    let memory = peak_memory(&job.ours, directory)?;
    let (mut ours, mut baseline) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        ours.push(time(&job.ours, directory)?);
        baseline.push(time(&job.baseline, directory)?);
    }
    print_row(job.name, median(ours), median(baseline), job.target, Some(memory));
    Ok(())
}

fn print_row(name: &str, ours: Duration, baseline: Duration, target: f64, memory: Option<u64>) {
    let ratio = judged(ours.div_duration_f64(baseline), target);
    let [ours, baseline] = [ours, baseline].map(|time| time.as_secs_f64() * 1e3);
    let memory = memory.map(|memory| format!("{memory} MiB")).unwrap_or_default();
    println!("| {name} | {ours:.1} ms | {baseline:.1} ms | {ratio} | {target} | {memory} |");
}

fn time(line: &[OsString], directory: &Path) -> anyhow::Result<Duration> {
    let mut command = Command::new(&line[0]);
    command.args(&line[1..]).current_dir(directory).stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    succeed(&mut command)?;
    Ok(start.elapsed())
}

/// In MiB.
fn peak_memory(line: &[OsString], directory: &Path) -> anyhow::Result<u64> {
    time(&[words("time", "--format %M --output memory.txt"), line.to_vec()].concat(), directory)
        .context("GNU time is needed")?;
    Ok(fs::read_to_string(directory.join("memory.txt"))?.trim().parse::<u64>()?.div_ceil(1024))
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn words(program: impl Into<OsString>, arguments: &str) -> Line {
    [program.into()].into_iter().chain(arguments.split_whitespace().map(OsString::from)).collect()
}

/// Runs git in `directory`, apart from the user's settings.
fn git(directory: &Path, arguments: &str) -> anyhow::Result<()> {
    let settings =
        "-c user.name=bench -c user.email=bench@example.org -c gc.auto=0 -c maintenance.auto=false";
    let mut command = Command::new("git");
    command.current_dir(directory).env("GIT_CONFIG_GLOBAL", "/dev/null");
    succeed(command.args(settings.split(' ')).args(arguments.split(' ')))
}

fn commit_all(directory: &Path) -> anyhow::Result<()> {
    git(directory, "add --all")?;
    git(directory, "commit --quiet --message version")
}

/// Made-up prose, the same for the same seed.
fn sentence(random: &mut fastrand::Rng) -> String {
    const WORDS: &str = "pump valve gauge filter tank meter crew shift log alarm check test open close drain \
        refill weekly daily before after during must may never always the a of and to on by";
    let all: Vec<&str> = WORDS.split_whitespace().collect();
    (0..random.usize(8..=20)).map(|_| all[random.usize(..all.len())]).collect::<Vec<_>>().join(" ")
        + "."
}
