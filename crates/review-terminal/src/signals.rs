//! Ctrl-C, SIGTERM and a hang-up: stopping at once, whatever the program is doing, and leaving nothing behind.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, process, thread};

use signal_hook::consts::SIGINT;

use crate::{Note, block_on};

/// How long a job that listens for the signal gets to end by itself, and so to give its warnings.
const GRACE: Duration = Duration::from_millis(250);
/// A shell adds this to the number of the signal that ended a program.
const SIGNALLED: c_int = 128;

static IS_JOB_LISTENING: AtomicBool = AtomicBool::new(false);

/// The user, or the system, stopped the job.
#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("interrupted: run this again to go on")
    }
}

impl std::error::Error for Interrupted {}

/// As [`block_on`], for a job that has something to clean up: Ctrl-C drops it, and gives [`Interrupted`].
pub fn block_on_interruptibly<T, E>(job: impl Future<Output = Result<T, E>>) -> anyhow::Result<T>
where
    anyhow::Error: From<E>,
{
    IS_JOB_LISTENING.store(true, Ordering::SeqCst);
    let result = block_on::<T, anyhow::Error>(async {
        tokio::select! {
            biased;
            Ok(_) = stop_signal() => Err(anyhow::Error::new(Interrupted)),
            result = job => Ok(result?),
        }
    });
    // If it was interrupted, the program is on its way out as such.
    let is_interrupted = result.as_ref().is_err_and(|error| error.is::<Interrupted>());
    IS_JOB_LISTENING.store(is_interrupted, Ordering::SeqCst);
    result
}

/// From now on a signal ends the program, after its temporary files and child processes are cleared away.
///
/// A thread of its own waits for that, since a job that computes or waits for git sees no signal.
pub fn stop_on_signals() {
    let watch = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build();
        if let Ok(signal) = runtime.and_then(|runtime| runtime.block_on(stop_signal())) {
            stop(signal);
        }
    };
    // Without the thread, a signal does what it does to any program.
    let _ = thread::Builder::new().spawn(watch);
}

fn stop(signal: c_int) -> ! {
    let is_job_listening = IS_JOB_LISTENING.load(Ordering::SeqCst);
    if is_job_listening {
        thread::sleep(GRACE);
    }
    review_cleanup::clean_up();
    crate::progress::finish();
    if is_job_listening {
        Note::Failure.say(Interrupted);
        process::exit(SIGNALLED + SIGINT);
    }
    // A shell's loop stops only if the program dies of the signal, which a container's first process cannot.
    if process::id() != 1 {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    process::exit(SIGNALLED + signal)
}

#[cfg(unix)]
async fn stop_signal() -> io::Result<c_int> {
    use signal_hook::consts::{SIGHUP, SIGTERM};
    use tokio::signal::unix::signal;

    let hung_up = async {
        if is_ignored(SIGHUP) {
            std::future::pending::<()>().await;
        }
        signal(SIGHUP.into())?.recv().await;
        Ok(SIGHUP)
    };
    let (mut pressed, mut ended) = (signal(SIGINT.into())?, signal(SIGTERM.into())?);
    tokio::select! {
        _ = pressed.recv() => Ok(SIGINT),
        _ = ended.recv() => Ok(SIGTERM),
        signal = hung_up => signal,
    }
}

/// Whether the program was started to ignore `signal`, as by `nohup`. Only a system with `/proc` tells.
#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    mask.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

#[cfg(not(unix))]
async fn stop_signal() -> io::Result<c_int> {
    tokio::signal::ctrl_c().await.map(|()| SIGINT)
}
