//! Ten times the input again, in the lopsided shapes that an even spread hides.

use anyhow::ensure;
use serde_json::{Value, json};

use super::pull::{OFFLINE, Pull};
use super::scale::{ROUNDS, TARGET, cost};
use super::status::approved_often;
use super::{judged, median, print_row, sentence};

/// For what does not concern the pull request.
const NO_GROWTH: f64 = 1.5;
const ONLINE: &str = "7 --repo acme/guide";
const PAGE: &str = "page --out ../page.html";
const PUBLISH: &str = "publish --from ../findings.json";

struct Shape {
    /// With `N` for its size.
    name: &'static str,
    /// The smaller one. The other is ten times that.
    size: u32,
    make: fn(u32) -> anyhow::Result<Pull>,
    arguments: [&'static str; 2],
    target: f64,
}

#[rustfmt::skip]
const SHAPES: &[Shape] = &[
    Shape { name: "`status` on N approved commits", size: 20, make: |size| Ok(approved_often(size)?.0), arguments: ["status --check", OFFLINE], target: TARGET },
    Shape { name: "`status` after five rebases over N other files", size: 100, make: rebased, arguments: ["status --check", OFFLINE], target: NO_GROWTH },
    Shape { name: "`status` on an approved table of N rows that was made anew", size: 3_000, make: regenerated, arguments: ["status", OFFLINE], target: TARGET },
    Shape { name: "`report` on N files in one directory", size: 400, make: Pull::with_files, arguments: ["report --out ../report.md", OFFLINE], target: TARGET },
    Shape { name: "`page` on N files in one directory", size: 400, make: Pull::with_files, arguments: [PAGE, OFFLINE], target: TARGET },
    Shape { name: "`publish` with N findings on one line", size: 1_000, make: |size| with_findings(size, 0), arguments: [PUBLISH, ONLINE], target: TARGET },
    Shape { name: "`publish` with N findings beside as many comments", size: 500, make: |size| with_findings(size, size), arguments: [PUBLISH, ONLINE], target: TARGET },
    Shape { name: "`page` on a list that is nested N deep", size: 2_000, make: nested, arguments: [PAGE, OFFLINE], target: TARGET },
    Shape { name: "`page` on two distant edits in N lines", size: 15_000, make: far_apart, arguments: [PAGE, OFFLINE], target: TARGET },
    Shape { name: "`status` on a C array of N values", size: 80_000, make: array, arguments: ["status", OFFLINE], target: TARGET },
    Shape { name: "`page` on a C array of N values", size: 80_000, make: array, arguments: [PAGE, OFFLINE], target: TARGET },
];

pub(super) fn run() -> anyhow::Result<()> {
    for Shape { name, size, make, arguments, target } in SHAPES {
        let (pulls, mut times, mut memory) =
            ([make(*size)?, make(10 * size)?], [Vec::new(), Vec::new()], 0);
        pulls.iter().for_each(Pull::save);
        for index in [0, 1].repeat(ROUNDS) {
            let (_, time, peak) = cost(&pulls[index], &arguments.join(" "))?;
            times[index].push(time);
            memory = memory.max(u64::from(peak).div_ceil(1024));
        }
        let [small, large] = times.map(median);
        print_row(
            &name.replace('N', &format!("{} and {size}", 10 * size)),
            large,
            small,
            *target,
            Some(memory),
        );
    }
    print_count(
        "Objects fetched when a record of 2,000 and 200 pull requests moves",
        [fetched(2_000)?, fetched(200)?],
        NO_GROWTH,
    );
    print_count(
        "Requests of `publish --post` from its first write on, for 20 findings beside 1,000 and 100 comments",
        [posting(1_000)?, posting(100)?],
        NO_GROWTH,
    );
    print_count(
        "Requests of `threads` on 1,000 threads that were each posted alone, beside 15",
        [listing()?, 15],
        1.0,
    );
    Ok(())
}

fn print_count(name: &str, [ours, baseline]: [usize; 2], target: f64) {
    println!(
        "| {name} | {ours} | {baseline} | {} | {target} | |",
        judged(ours as f64 / baseline as f64, target)
    );
}

fn rebased(others: u32) -> anyhow::Result<Pull> {
    let pull = Pull::with_files(1)?;
    for round in 0..5 {
        pull.github.comment(
            "ben",
            &format!("block: #rule\nat: {}\n\nWhy?", pull.clone.git("rev-parse HEAD")),
        );
        pull.github.state().review("ana", "APPROVED", "");
        let write = |file| {
            pull.clone.write(
                &format!("others/{}/{file}.md", file % 10),
                format!("# {file}\n\nRound {round}.\n"),
            )
        };
        pull.rebase_over(|| (0..others).for_each(write));
    }
    Ok(pull)
}

fn regenerated(rows: u32) -> anyhow::Result<Pull> {
    let table = |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        String::from_iter((0..rows).map(|row| format!("{row},{}\n", random.u32(..))))
    };
    let pull =
        Pull::writing(|clone, word| clone.write("rows.csv", table(word.as_bytes()[0].into())))?;
    pull.github.state().review("ana", "APPROVED", "");
    pull.clone.git("switch --quiet main");
    pull.clone.write("rows.csv", table(1));
    pull.clone.commit("made anew");
    pull.clone.git("switch --quiet --force-create edit");
    pull.clone.write("rows.csv", table(2));
    pull.push();
    Ok(pull)
}

fn with_findings(findings: u32, comments: u32) -> anyhow::Result<Pull> {
    let (pull, mut random) = (Pull::with_files(1)?, fastrand::Rng::with_seed(1));
    let mut remark = || {
        format!(
            "`rule_{}` and `step_{}`: {}",
            random.u32(..),
            random.u32(..),
            sentence(&mut random)
        )
    };
    (0..comments)
        .for_each(|_| _ = pull.github.state().thread(Some("ben"), "0.md", Some(3), &remark()));
    let finding = |_| json!({ "path": "0.md", "line": 3, "severity": "P2", "side": "RIGHT", "lane": "correctness", "body": remark() });
    let file = json!({ "head": pull.clone.git("rev-parse HEAD"), "findings": Value::from_iter((0..findings).map(finding)) });
    pull.clone.write("../findings.json", file.to_string());
    Ok(pull)
}

fn nested(depth: u32) -> anyhow::Result<Pull> {
    Pull::with_texts(1, |_, word| "- ".repeat(depth as usize) + word)
}

fn far_apart(lines: u32) -> anyhow::Result<Pull> {
    let line = |line, word: &str| {
        format!("{} {line}\n", if [7, lines - 7].contains(&line) { word } else { "Same" })
    };
    Pull::writing(|clone, word| {
        clone.write("long.txt", String::from_iter((0..lines).map(|it| line(it, word))))
    })
}

fn array(values: u32) -> anyhow::Result<Pull> {
    let rows = String::from_iter(
        (0..values / 10).map(|row| format!("0x{:02x}, ", row % 256).repeat(10) + "\n"),
    );
    Pull::writing(|clone, word| {
        clone.write("table.c", format!("int table[] = {{\n{word},\n{rows}}};\n"))
    })
}

/// By a clone's second run, after one more pull request was recorded.
fn fetched(recorded: u32) -> anyhow::Result<usize> {
    let (pull, record) = (Pull::with_files(1)?, review_testkit::Scratch::repository());
    let remote = record.path("").display().to_string();
    pull.clone.git(&format!("remote add origin {remote}"));
    pull.clone.git("push --quiet origin main:base refs/pull/7/head");
    pull.clone.git("config fetch.unpackLimit 1");
    pull.github.state().remote = remote.into();
    pull.github.state().pulls[0].base = "base".into();
    record.git("switch --quiet --orphan revpin/todos");
    let packed_after = |numbers: std::ops::Range<u32>| {
        numbers.for_each(|it| {
            record.write(&format!("todos/journals/journal-pr{it}.json"), it.to_string())
        });
        record.commit("record");
        cost(&pull, &format!("status {ONLINE}"))?;
        let counts = pull.clone.git("count-objects --verbose");
        anyhow::Ok(
            counts
                .lines()
                .find_map(|line| line.strip_prefix("in-pack: "))
                .unwrap_or_default()
                .parse::<usize>()?,
        )
    };
    let before = packed_after(100..100 + recorded)?;
    ensure!(before > recorded as usize, "the record was not fetched into the clone");
    Ok(packed_after(8..9)? - before)
}

fn posting(comments: u32) -> anyhow::Result<usize> {
    let pull = with_findings(20, comments)?;
    let run = pull.run(super::built("revpin")).env("REVPIN_WRITE_PAUSE_MS", "0");
    run.words(&format!("{PUBLISH} {ONLINE} --post")).ok();
    // They must be listed once, to know what has been said.
    Ok(pull.github.requests().iter().skip_while(|request| !request.is_write()).count())
}

fn listing() -> anyhow::Result<usize> {
    let pull = with_findings(0, 1_000)?;
    (0..1_000).for_each(|_| pull.github.state().review("ben", "COMMENTED", ""));
    cost(&pull, &format!("threads {ONLINE} --all --budget 2000"))?;
    Ok(pull.github.requests().len())
}
