//! A line on stderr that says what is being waited for. Only a terminal gets it.

use std::io::IsTerminal;
use std::sync::OnceLock;
use std::time::Duration;

use indicatif::ProgressBar;

static SPINNER: OnceLock<ProgressBar> = OnceLock::new();

/// Shows that `step` has started.
pub fn progress(step: &str) {
    if std::io::stderr().is_terminal() {
        let spinner = SPINNER.get_or_init(ProgressBar::new_spinner);
        spinner.set_message(format!("{step}…"));
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
}

pub(crate) fn finish() {
    SPINNER.get().inspect(|spinner| spinner.finish_and_clear());
}

/// Runs `write` with the line out of its way.
pub(crate) fn around<T>(write: impl FnOnce() -> T) -> T {
    match SPINNER.get().filter(|spinner| !spinner.is_finished()) {
        Some(spinner) => spinner.suspend(write),
        None => write(),
    }
}
