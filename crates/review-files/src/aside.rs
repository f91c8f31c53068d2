//! The files that new content is written to first, and clearing those that a killed run left.
//!
//! A run shares a lock on each directory that it writes in. Whoever can have that lock alone knows
//! that no file aside there is still in use.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{io, thread};

use review_cleanup::{Leftover, Tracked};
use tempfile::NamedTempFile;

const PREFIX: &str = ".revpin-";
const RANDOM_CHARACTERS: usize = 6;
/// Without it, a file of the user's such as `.revpin-backup` would look like ours.
const SUFFIX: &str = ".staged";

/// The directories that this run has written in. Their locks last until it ends.
static SHARED: Mutex<BTreeMap<PathBuf, Option<File>>> = Mutex::new(BTreeMap::new());

/// A new file in `directory`. It is created like any other, so that the umask decides its mode.
pub(crate) fn create(directory: &Path) -> io::Result<Tracked<NamedTempFile>> {
    let whole = std::path::absolute(directory)?;
    SHARED.lock().unwrap_or_else(PoisonError::into_inner).entry(whole).or_insert_with(|| {
        remove_unused(directory, &[SUFFIX]);
        share(directory)
    });
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).rand_bytes(RANDOM_CHARACTERS).suffix(SUFFIX);
    let create = || builder.make_in(directory, |path| File::create_new(path));
    Tracked::new(create, |file| Some(Leftover::Path(file.path().to_owned())))
}

/// Removes what killed runs left in `directory`, which is revpin's own. Earlier versions wrote no suffix.
pub fn clear_litter(directory: &Path) {
    remove_unused(directory, &[SUFFIX, ""]);
}

fn remove_unused(directory: &Path, suffixes: &[&str]) {
    let is_aside = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let rest =
            name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.get(RANDOM_CHARACTERS..));
        rest.is_some_and(|rest| suffixes.contains(&rest))
    };
    // They are listed first, so that none is of a run that starts after the lock was tried.
    let found =
        Vec::from_iter(fs::read_dir(directory).into_iter().flatten().flatten().filter(is_aside));
    if !found.is_empty() && File::open(directory).is_ok_and(|opened| opened.try_lock().is_ok()) {
        // One that stays is in nobody's way.
        found.iter().for_each(|entry| _ = fs::remove_file(entry.path()));
    }
}

/// Another run has the lock alone only for an instant. Any other program may keep it, and is not waited for.
fn share(directory: &Path) -> Option<File> {
    const TRIES: usize = 20;
    let opened = File::open(directory).ok()?;
    for _ in 0..TRIES {
        match opened.try_lock_shared() {
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(5)),
            locked => return locked.ok().map(|()| opened),
        }
    }
    None
}
