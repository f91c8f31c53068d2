//! A seeded mutation fuzzer for the parsers that are our own. The debug build also traps overflows.

mod mutate;
mod splitting;
mod targets;

use std::panic;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::bail;
use fastrand::Rng;
use targets::{TARGETS, Target};

/// An input of a few kilobytes that takes this long has hung its parser.
const HUNG: Duration = Duration::from_secs(20);

pub(crate) fn run(seconds: u64, seed: u64) -> anyhow::Result<()> {
    let targets: Vec<_> = TARGETS.iter().chain(splitting::TARGETS).collect();
    let share = Duration::from_secs(seconds).div_f64(targets.len() as f64);
    for target in targets {
        let directory = tempfile::tempdir()?;
        let tried = fuzz(target, directory.path(), Rng::with_seed(seed), share)?;
        println!("{}: {tried} inputs, and none broke it", target.name);
    }
    Ok(())
}

/// The parser runs on a thread of its own, so that this one can tell which input hung it.
fn fuzz(
    target: &'static Target,
    directory: &Path,
    mut random: Rng,
    time: Duration,
) -> anyhow::Result<usize> {
    let (start, directory) = (Instant::now(), directory.to_owned());
    let (announce, announced) = mpsc::channel();
    let parser = std::thread::spawn(move || {
        let breaks = |input: &str| {
            let _ = announce.send(input.to_owned());
            panic::catch_unwind(|| (target.check)(input, &directory)).is_err()
        };
        let inputs = std::iter::repeat_with(|| mutate::input(target, &mut random));
        let found = inputs.take_while(|_| start.elapsed() < time).find(|input| breaks(input))?;
        // The first panic has said why.
        panic::set_hook(Box::new(|_| {}));
        Some(mutate::shrink(found, breaks))
    });
    let (mut tried, mut last) = (0, String::new());
    loop {
        match announced.recv_timeout(HUNG) {
            Ok(input) => (tried, last) = (tried + 1, input),
            Err(RecvTimeoutError::Timeout) => bail!("{}: it hangs on {last:?}", target.name),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    match parser.join().unwrap_or(Some(last)) {
        Some(input) => bail!("{}: it breaks on {input:?}", target.name),
        None => Ok(tried),
    }
}
