//! A line on stderr that says what is being waited for. Only a terminal gets it.

use std::io::IsTerminal;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

static LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn line() -> std::sync::MutexGuard<'static, Option<ProgressBar>> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn show(template: &str, change: impl FnOnce(&ProgressBar)) {
    if std::io::stderr().is_terminal() {
        let bar = line().get_or_insert_with(ProgressBar::new_spinner).clone();
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are ours"));
        change(&bar);
        bar.enable_steady_tick(Duration::from_millis(100));
    }
}

/// Shows that `step` has started.
pub fn progress(step: &str) {
    show("{spinner} {msg}…", |bar| bar.set_message(crate::plain(step)));
}

/// Shows that `done` of `all` calls to the agent have ended.
pub(crate) fn calls(done: usize, all: usize) {
    progress_bar("Asking the agent", done, all);
}

/// Shows that `step` has come to `done` of `all`.
pub fn progress_bar(step: &str, done: usize, all: usize) {
    show("{spinner} {msg} {bar:30} {pos}/{len} {elapsed}", |bar| {
        bar.set_message(step.to_owned());
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    });
}

pub(crate) fn finish() {
    line().take().inspect(ProgressBar::finish_and_clear);
}

/// Runs `write` with the line out of its way.
pub(crate) fn around<T>(write: impl FnOnce() -> T) -> T {
    let bar = line().clone();
    match bar {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}
