//! From bytes on disk to typed values.

use std::borrow::Cow;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::{FileError, Problem};

/// In bytes. Ten thousand comments, as GitHub's API gives them, take a fifth of it.
pub(crate) const LARGEST: u64 = 128 << 20;

/// The bytes of the file at `path`.
pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    let file = File::open(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => FileError::new(path.display(), Problem::Missing),
        _ => FileError::new(path.display(), Problem::Unreadable(error)),
    })?;
    match file.metadata().map_or(0, |metadata| metadata.len()) {
        size if size > LARGEST => Err(FileError::new(path.display(), Problem::TooLarge)),
        size => read_into(Vec::with_capacity(size as usize), &path.to_string_lossy(), file),
    }
}

/// The bytes of `stream`, which messages call `name`.
pub fn read_stream(name: &str, stream: impl Read) -> Result<Vec<u8>, FileError> {
    read_into(Vec::new(), name, stream)
}

/// A pipe or a device tells no size, and need never end.
fn read_into(mut bytes: Vec<u8>, name: &str, stream: impl Read) -> Result<Vec<u8>, FileError> {
    match stream.take(LARGEST + 1).read_to_end(&mut bytes) {
        Ok(size) if size as u64 > LARGEST => Err(FileError::new(name, Problem::TooLarge)),
        Ok(_) => Ok(bytes),
        Err(error) => Err(FileError::new(name, Problem::Unreadable(error))),
    }
}

/// The text of `file`: UTF-8, or the UTF-16 that a byte-order mark announces.
pub fn decode<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, FileError> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if let Some(at) = is_damaged.then(|| text.find('\u{fffd}')).flatten() {
        return Err(FileError::new(
            file,
            Problem::Encoding { line: text[..at].split('\n').count() },
        ));
    }
    Ok(text)
}

/// As [`decode`], with U+FFFD for what is damaged.
pub fn decode_lossily(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// As [`decode`], for JSON, which cannot be empty.
pub fn decode_json<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, FileError> {
    let text = decode(file, bytes)?;
    if text.trim_start().is_empty() { Err(FileError::new(file, Problem::Empty)) } else { Ok(text) }
}

/// The JSON value in `bytes`, which came from `file`.
pub fn parse_json<T: DeserializeOwned>(file: &str, bytes: &[u8]) -> Result<T, FileError> {
    review_model::json::from_str(&decode_json(file, bytes)?)
        .map_err(|error| FileError::json(file, &error))
}

/// The text of the file at `path`, if there is one.
pub fn read_text_if_present(path: &Path) -> Result<Option<String>, FileError> {
    match read(path) {
        Err(FileError { problem: Problem::Missing, .. }) => Ok(None),
        bytes => Ok(Some(decode(&path.to_string_lossy(), &bytes?)?.into_owned())),
    }
}

/// The JSON value in the file at `path`.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    parse_json(&path.to_string_lossy(), &read(path)?)
}

/// As [`read_json`], but a file that does not exist is no error.
pub fn read_json_if_present<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, FileError> {
    match read_json(path) {
        Err(FileError { problem: Problem::Missing, .. }) => Ok(None),
        result => result.map(Some),
    }
}
