//! Auditing 100 and 1,000 merged pull requests: with nothing on record, and with outcomes.

use std::fmt::Write;
use std::fs;
use std::time::{Duration, Instant};

use anyhow::ensure;
use fastrand::Rng;
use review_testkit::{FakeGitHub, Run, Scratch};
use serde_json::Value;

use super::{ROUNDS, built, judged, median, print_row, sentence};

const FEW: usize = 100;
const MANY: usize = 1_000;
const FILES: usize = 200;
const SECTIONS: usize = 8;
const FILES_IN_EACH: usize = 3;
const COLD_ROUNDS: usize = 3;
const MOST_MEMORY: f64 = 300.0;

struct History {
    github: FakeGitHub,
    /// `remote.git` is GitHub's, and `clone` the auditor's.
    scratch: Scratch,
}

pub(super) fn run() -> anyhow::Result<()> {
    let history = History::new()?;
    let (mut few, mut many, mut memory) = (Vec::new(), Vec::new(), 0);
    for _ in 0..COLD_ROUNDS {
        few.push(history.audit_cold(FEW)?.0);
        let (time, peak) = history.audit_cold(MANY)?;
        many.push(time);
        memory = memory.max(peak);
    }
    print_row(
        "`audit` of 1,000 pull requests with no record, beside 100",
        median(many),
        median(few),
        12.0,
        Some(memory),
    );
    println!(
        "| The same: its peak memory, beside 300 MiB | | | {} | 1 | |",
        judged(memory as f64 / MOST_MEMORY, 1.0)
    );

    history.record_outcomes()?;
    let range = format!("main~{MANY}..main");
    let (mut ours, mut baseline) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let (time, printed) = timed(
            history.in_clone(built("revpin")).words(&format!("audit --repo acme/guide {range}")),
        );
        ensure!(printed.contains("on record: 1000 answers"), "the outcomes were not used");
        ours.push(time);
        baseline.push(
            timed(history.in_clone("git").words(&format!("log --first-parent --stat {range}"))).0,
        );
    }
    print_row(
        "`audit` of 1,000 pull requests with outcomes",
        median(ours),
        median(baseline),
        3.0,
        None,
    );
    Ok(())
}

fn timed(run: Run) -> (Duration, String) {
    let start = Instant::now();
    let printed = run.ok().stdout;
    (start.elapsed(), printed)
}

impl History {
    /// Each pull request has two commits, and is squashed. In every tenth, only the first was approved.
    fn new() -> anyhow::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (github, scratch) = (runtime.block_on(FakeGitHub::start()), Scratch::empty());
        scratch.git("init --quiet --bare --initial-branch main remote.git");
        scratch.program("git").words("-C remote.git fast-import --quiet").input(commits()?).ok();
        let landed = scratch.git("-C remote.git rev-list --reverse main");
        let mut state = github.state();
        state.remote = scratch.path("remote.git");
        for (commit, number) in landed.lines().skip(1).zip(10..) {
            let own = scratch.git(&format!("-C remote.git rev-list -2 refs/pull/{number}/head"));
            let own = Vec::from_iter(own.lines());
            state.open(number, own[0]);
            state.approve_on(number, "ana", own[usize::from(number % 10 == 0)]);
            state.merge(number, &[commit]);
        }
        drop(state);
        Ok(Self { github, scratch })
    }

    fn in_clone(&self, program: impl AsRef<std::ffi::OsStr>) -> Run {
        let run = self.scratch.program(program).within(self.scratch.path("clone"));
        run.env("GITHUB_API_URL", self.github.api_url())
            .env("GH_TOKEN", "bench")
            .env("XDG_CACHE_HOME", self.scratch.path("clone/.git/cache"))
    }

    /// The time, and the peak memory in MiB, in a new clone with no cache.
    fn audit_cold(&self, pulls: usize) -> anyhow::Result<(Duration, u64)> {
        _ = fs::remove_dir_all(self.scratch.path("clone"));
        self.scratch.git("clone --quiet --no-local remote.git clone");
        let before = self.github.state().requests.len();
        let audit =
            self.in_clone("time").words("--format %M --output ../memory.txt").arg(built("revpin"));
        let (time, printed) =
            timed(audit.words(&format!("audit --repo acme/guide main~{pulls}..main")));
        ensure!(
            printed.contains(&format!("{} of the {pulls} pull requests", pulls / 10)),
            "the answer is wrong: {printed}"
        );
        let requests = self.github.state().requests.len() - before;
        ensure!(
            requests <= 10 + 3 * pulls,
            "{requests} requests were made for {pulls} pull requests"
        );
        Ok((time, self.scratch.read("memory.txt").trim().parse::<u64>()?.div_ceil(1024)))
    }

    /// The cache holds the very outcomes that a thousand runs of `sync` would write.
    fn record_outcomes(&self) -> anyhow::Result<()> {
        let scratch = &self.scratch;
        scratch.git("init --quiet --initial-branch revpin/todos state");
        for bytes in scratch.files("clone/.git/cache").values() {
            let outcome = serde_json::from_slice::<Value>(bytes)?[1]["then"].take();
            let commit = outcome["merge"]["commit"].as_str().unwrap_or_default();
            let path = format!("state/todos/outcomes/outcome-pr{}-{commit}.json", outcome["pr"]);
            scratch.write(&path, serde_json::to_vec_pretty(&outcome)?);
        }
        scratch.git("-C state add --all");
        scratch.git("-C state -c user.name=bench -c user.email=bench@example.org commit --quiet --message outcomes");
        scratch.git("-C state push --quiet ../remote.git revpin/todos");
        scratch.git("-C clone fetch --quiet");
        Ok(())
    }
}

/// The history, as `git fast-import` reads it.
fn commits() -> anyhow::Result<String> {
    let (random, mut script) = (&mut Rng::with_seed(1), String::new());
    let section = |random: &mut Rng, number| {
        format!("## Part {number}\n\n{}\n{}\n\n", sentence(random), sentence(random))
    };
    let mut files = Vec::from_iter(
        (0..FILES).map(|_| Vec::from_iter((0..SECTIONS).map(|it| section(random, it)))),
    );
    let mut commit = |name: &str, from: &str, changed: &[usize], files: &[Vec<String>]| {
        write!(
            script,
            "commit {name}\ncommitter bench <bench@example.org> 1772323200 +0000\ndata 0\n{from}"
        )?;
        changed.iter().try_for_each(|&file| {
            let text = files[file].concat();
            writeln!(
                script,
                "M 644 inline part{}/page{file}.md\ndata {}\n{text}",
                file % 10,
                text.len()
            )
        })
    };
    commit("refs/heads/main", "", &Vec::from_iter(0..FILES), &files)?;
    for number in (10..).take(MANY) {
        let (own, first) =
            (format!("refs/pull/{number}/head"), random.usize(..FILES - FILES_IN_EACH));
        let changed = Vec::from_iter(first..first + FILES_IN_EACH);
        for from in ["from refs/heads/main\n", ""] {
            let edited = random.usize(..SECTIONS);
            changed.iter().for_each(|&file| files[file][edited] = section(random, edited));
            commit(&own, from, &changed, &files)?;
        }
        commit("refs/heads/main", "", &changed, &files)?;
    }
    Ok(script)
}
