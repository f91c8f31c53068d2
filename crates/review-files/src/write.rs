//! Writing aside, then renaming.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use review_cleanup::Tracked;
use serde::Serialize;
use tempfile::{NamedTempFile, TempPath};

use crate::{FileError, Problem, aside};

/// New content for a file, written beside it. Dropping this leaves the file as it was.
///
/// Stage every file of a job before putting any in place, and a failure changes none of them.
#[must_use]
pub struct Staged {
    path: PathBuf,
    /// Absent for a pipe or a device, which was written directly.
    aside: Option<Tracked<TempPath>>,
}

impl Staged {
    /// Stages `value` for a path that the user named, which may be a link, a pipe or a device.
    pub fn output(path: &Path, value: &impl Serialize) -> Result<Self, FileError> {
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            let written = File::create(path).and_then(|file| write_json(&file, value));
            return written
                .map(|()| Self { path: path.to_owned(), aside: None })
                .map_err(unwritable(path));
        }
        let target = if path.is_symlink() {
            fs::canonicalize(path).map_err(unwritable(path))?
        } else {
            path.to_owned()
        };
        Self::write(&target, |file| write_json(file, value))
    }

    /// Stages `value` as a record: a link at `path` is replaced, and the bytes survive a power cut.
    pub fn record(path: &Path, value: &impl Serialize) -> Result<Self, FileError> {
        Self::write(path, |file| write_json(file, value).and_then(|()| file.sync_data()))
    }

    /// Stages `bytes` for `path`.
    pub fn bytes(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        Self::write(path, |mut file| file.write_all(bytes))
    }

    fn write(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> Result<Self, FileError> {
        let stage = || {
            let directory = path
                .parent()
                .filter(|parent| !parent.as_os_str().is_empty())
                .unwrap_or(Path::new("."));
            fs::create_dir_all(directory)?;
            let aside = aside::create(directory)?;
            if let Some(old) = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file) {
                aside.as_file().set_permissions(old.permissions())?;
            }
            fill(aside.as_file())?;
            Ok(aside.map(NamedTempFile::into_temp_path))
        };
        stage()
            .map(|aside| Self { path: path.to_owned(), aside: Some(aside) })
            .map_err(unwritable(path))
    }

    /// Puts the new content in place, in one step.
    pub fn put_in_place(self) -> Result<(), FileError> {
        let Some(aside) = self.aside else { return Ok(()) };
        aside
            .finish(|aside| aside.persist(&self.path))
            .map_err(|error| unwritable(&self.path)(error.error))
    }
}

/// Replaces the file at `path` with what `change` makes of its bytes. Runs that do so at once take turns.
pub fn rewrite<T>(
    path: &Path,
    change: impl FnOnce(&[u8]) -> Result<(String, T), FileError>,
) -> Result<T, FileError> {
    let path = &fs::canonicalize(path).map_err(unwritable(path))?;
    let (_lock, bytes) = loop {
        let file = File::options().read(true).append(true).open(path).map_err(unwritable(path))?;
        file.lock().map_err(unwritable(path))?;
        let bytes = crate::read_stream(&path.display().to_string(), &file)?;
        // Whoever had the lock before may have put another file in its place.
        if cfg!(not(unix)) || bytes == crate::read(path)? {
            break (file, bytes);
        }
    };
    let (text, result) = change(&bytes)?;
    let fill = |mut file: &File| file.write_all(text.as_bytes()).and_then(|()| file.sync_data());
    Staged::write(path, fill)?.put_in_place().map(|()| result)
}

/// The bytes of a JSON file that holds `value`.
pub fn to_json(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_json(&mut bytes, value)
        .expect("our formats have only text for keys, and memory takes any write");
    bytes
}

/// Two-space indent and one final newline, as the folio formats have it.
fn write_json(file: impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(1 << 16, file);
    serde_json::to_writer_pretty(&mut buffered, value)?;
    buffered.write_all(b"\n")?;
    buffered.flush()
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> FileError {
    move |error| FileError::new(path.display(), Problem::Unwritable(error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_changes_until_the_file_is_put_in_place() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("out.json");
        fs::write(&path, "old").unwrap();

        drop(Staged::output(&path, &[1]).unwrap());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);

        Staged::output(&path, &[1]).unwrap().put_in_place().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "[\n  1\n]\n");
    }

    #[cfg(unix)]
    #[test]
    fn an_output_follows_a_link_and_a_record_does_not() {
        let directory = tempfile::tempdir().unwrap();
        let (link, target) = (directory.path().join("link"), directory.path().join("target"));
        fs::write(&target, "old").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();

        Staged::output(&link, &1).unwrap().put_in_place().unwrap();
        Staged::record(&link, &2).unwrap().put_in_place().unwrap();

        assert_eq!(fs::read_to_string(&target).unwrap(), "1\n");
        assert_eq!(fs::read_to_string(&link).unwrap(), "2\n");
    }

    #[cfg(unix)]
    #[test]
    fn a_new_file_has_the_usual_mode() {
        let directory = tempfile::tempdir().unwrap();
        let (ours, usual) = (directory.path().join("ours"), directory.path().join("usual"));
        fs::write(&usual, "").unwrap();
        Staged::record(&ours, &1).unwrap().put_in_place().unwrap();
        assert_eq!(
            fs::metadata(ours).unwrap().permissions(),
            fs::metadata(usual).unwrap().permissions()
        );
    }
}
