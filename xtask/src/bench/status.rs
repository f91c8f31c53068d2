//! The main job, beside what a careful reviewer would run: `git diff` for each commit that was approved.

use std::time::Instant;

use anyhow::ensure;

use super::pull::{OFFLINE, Pull};
use super::{ROUNDS, built, median, print_row, sentence};

const FILES: u32 = 100;
const APPROVED: u32 = 20;

/// Half of its files are documents and half are code. Each commit after the first edits one, and is approved.
pub(super) fn approved_often(commits: u32) -> anyhow::Result<(Pull, Vec<String>)> {
    let name = |file: u32| format!("part{}/{file}.{}", file % 10, ["md", "rs"][file as usize % 2]);
    let text = |file: u32, word: &str| {
        let mut random = fastrand::Rng::with_seed(file.into());
        let part = |part| {
            let (word, says) = (if part % 10 == 3 { word } else { "Same" }, sentence(&mut random));
            match file % 2 {
                0 => format!("# Rule {part}\n\n{word} {says}\n\n"),
                _ => format!(
                    "/// {says}\nfn step{part}(level: u32) -> u32 {{\n    {word}::of(level) + {file}\n}}\n\n"
                ),
            }
        };
        String::from_iter((0..20).map(part))
    };
    let pull = Pull::writing(|clone, word| {
        (0..FILES).for_each(|file| clone.write(&name(file), text(file, word)))
    })?;
    let approve = |commit: u32| {
        pull.clone.write(&name(commit % FILES), text(commit % FILES, &format!("Edit{commit}")));
        let head = pull.push();
        pull.github.state().review("ana", "APPROVED", "");
        head
    };
    let approved = (0..commits).map(approve).collect();
    pull.save();
    Ok((pull, approved))
}

pub(super) fn run() -> anyhow::Result<()> {
    let (pull, approved) = approved_often(APPROVED)?;
    pull.clone.git("gc --quiet");
    let (mut ours, mut baseline) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let ran = pull.run(built("revpin")).words(&format!("status {OFFLINE}")).ok();
        ours.push(start.elapsed());
        ensure!(ran.stdout.starts_with("Covered"), "{ran}");
        let start = Instant::now();
        approved.iter().for_each(|commit| _ = pull.clone.git(&format!("diff main {commit}")));
        baseline.push(start.elapsed());
    }
    let name =
        format!("`status`, offline, on {FILES} changed files with {APPROVED} approved commits");
    print_row(&name, median(ours), median(baseline), 2.0, None);
    Ok(())
}
