//! One of revpin's own parts: the temporary files and child processes that must not outlive a run.
//!
//! Dropping them clears them away, but a thread that is busy drops nothing. So they are also listed
//! here, where another thread can [`clean_up`] before it ends the program.

mod processes;
mod tracked;

use std::io;
use std::process::{Child, Command};

use tempfile::TempDir;
pub use tracked::{Leftover, Tracked, clean_up, halt_if_stopping};

/// A new directory in the system's temporary one.
pub fn temporary_directory() -> io::Result<Tracked<TempDir>> {
    directory(tempfile::tempdir)
}

/// The temporary directory that `make` makes.
pub fn directory(make: impl FnOnce() -> io::Result<TempDir>) -> io::Result<Tracked<TempDir>> {
    Tracked::new(make, |made| Some(Leftover::Path(made.path().to_owned())))
}

/// Starts `command`, in this program's own process group.
pub fn spawn(command: &mut Command) -> io::Result<Tracked<Child>> {
    Tracked::new(|| command.spawn(), |child| Some(Leftover::Process(child.id())))
}
