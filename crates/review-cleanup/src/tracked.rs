//! The list of what would be left over if the program ended now.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io, mem, thread};

use crate::processes;

/// For a write that was under way, or a process that was told to end, to be done.
const SETTLING: Duration = Duration::from_millis(50);

/// Something to clear away.
#[non_exhaustive]
pub enum Leftover {
    /// A file, or a directory with all that is in it.
    Path(PathBuf),
    /// A process. It and its descendants are asked to end, so that git can remove its locks.
    Process(u32),
    /// A process group, which is killed.
    ProcessGroup(u32),
}

static LIST: Mutex<BTreeMap<u64, Leftover>> = Mutex::new(BTreeMap::new());

fn list() -> MutexGuard<'static, BTreeMap<u64, Leftover>> {
    LIST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value that stands for a [`Leftover`], which is listed for as long as the value lives.
pub struct Tracked<T> {
    value: T,
    /// It is dropped second, so the thing is listed until it is gone.
    entry: Entry,
}

struct Entry(Option<u64>);

impl Drop for Entry {
    fn drop(&mut self) {
        self.0.and_then(|key| list().remove(&key));
    }
}

impl<T> Tracked<T> {
    /// Makes the value and lists what it stands for, in one step that no cleaning up comes between.
    pub fn new(
        make: impl FnOnce() -> io::Result<T>,
        leftover: impl FnOnce(&T) -> Option<Leftover>,
    ) -> io::Result<Self> {
        let mut list = list();
        let value = make()?;
        let key = list.last_key_value().map_or(0, |(last, _)| last + 1);
        let entry = leftover(&value).map(|leftover| list.insert(key, leftover)).map(|_| key);
        Ok(Self { value, entry: Entry(entry) })
    }

    /// Another value for the same thing.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Tracked<U> {
        Tracked { value: change(self.value), entry: self.entry }
    }

    /// Lets `last_use` have the value, and then takes it off the list.
    pub fn finish<R>(self, last_use: impl FnOnce(T) -> R) -> R {
        self.map(last_use).value
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Tracked<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

/// Never returns once [`clean_up`] has begun. It is for a loop that fills a listed directory.
pub fn halt_if_stopping() {
    drop(list());
}

/// Ends the listed processes and removes the listed paths. The caller must then end the program.
///
/// From now on any thread that makes or drops a [`Tracked`] halts, so none acts on what has vanished.
pub fn clean_up() {
    let (list, mut paths) = (list(), Vec::new());
    for leftover in list.values() {
        match leftover {
            Leftover::Path(path) => paths.push(path),
            Leftover::Process(id) => processes::end_with_descendants(*id),
            Leftover::ProcessGroup(id) => processes::kill_group(*id),
        }
    }
    if !paths.is_empty() {
        paths.iter().for_each(|path| remove(path));
        thread::sleep(SETTLING);
        paths.iter().for_each(|path| remove(path));
    }
    mem::forget(list);
}

fn remove(path: &Path) {
    // Nothing more can be done for what stays.
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}
