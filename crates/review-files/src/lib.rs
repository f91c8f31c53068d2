//! One of revpin's own parts: JSON files as people save them, and writes that are whole or absent.
//!
//! Every error names the file, and the position where there is one.

mod aside;
mod read;
mod write;

use std::io;

pub use aside::clear_litter;
pub use read::{
    decode, decode_json, decode_lossily, parse_json, read, read_json, read_json_if_present,
    read_stream, read_text_if_present,
};
pub use write::{Staged, rewrite, to_json};

/// A file that could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{file}{problem}")]
pub struct FileError {
    file: String,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error(" does not exist: check the path")]
    Missing,
    #[error(" cannot be read: {0}; check the path and its permissions")]
    Unreadable(io::Error),
    #[error(" is larger than {} MiB, the most that is read: check that it is the right input, or pass a part of it", read::LARGEST >> 20)]
    TooLarge,
    #[error(" is empty: check the command that should have written it")]
    Empty,
    #[error(":{line}: not UTF-8, nor UTF-16 with a byte-order mark: save it as UTF-8")]
    Encoding { line: usize },
    #[error("{}: {message}", if *line == 0 { String::new() } else { format!(":{line}:{column}") })]
    At { line: usize, column: usize, message: String },
    #[error(" cannot be written: {0}; check the path, its permissions and the free space")]
    Unwritable(io::Error),
}

impl FileError {
    fn new(file: impl ToString, problem: Problem) -> Self {
        Self { file: file.to_string(), problem }
    }

    /// What is wrong at this position of `file`, whose `text` a person typed or pasted.
    pub fn typed(file: &str, text: &str, line: usize, column: usize, message: &str) -> Self {
        let row = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let hint = row.chars().find_map(|character| Some((character, mistaken_for(character)?)));
        let hint = hint.map(|(character, plain)| {
            format!("; this line has U+{:04X}, which is not {plain}", u32::from(character))
        });
        Self::at(file, line, column, &(in_plain_words(message) + &hint.unwrap_or_default()))
    }

    fn at(file: &str, line: usize, column: usize, message: &str) -> Self {
        Self::new(file, Problem::At { line, column, message: message.to_owned() })
    }

    /// What is wrong with the JSON in `file`.
    pub fn json(file: &str, error: &serde_json::Error) -> Self {
        let (line, column) = (error.line(), error.column());
        let whole = error.to_string();
        let cause =
            whole.strip_suffix(&format!(" at line {line} column {column}")).unwrap_or(&whole);
        let message = match error.classify() {
            serde_json::error::Category::Data => in_plain_words(cause),
            serde_json::error::Category::Eof => {
                format!("the JSON is cut short ({cause}): write the file again")
            }
            _ if cause == "recursion limit exceeded" => {
                "the JSON is nested 128 levels deep, past the recursion limit: check that this is the right file".to_owned()
            }
            _ if ["expected value", "key must be a string"].contains(&cause) => format!(
                "not valid JSON ({cause}): take out any comment, code fence or other text there, and use straight double quotes"
            ),
            _ => format!("not valid JSON ({cause}): mend it there, or write the file again"),
        };
        Self::at(file, line, column.max(1), &message)
    }

    /// Names the format that the file claims, which may be why it could not be read.
    #[must_use]
    pub fn in_format(mut self, format: &str) -> Self {
        if let Problem::At { message, .. } = &mut self.problem
            && !message.contains(format)
        {
            message.push_str(&format!(" (its format is `{format}`): restore the file from git, or upgrade if the format is newer"));
        }
        self
    }
}

/// Serde calls a number by its type in Rust, and the TOML parser calls nesting recursion.
fn in_plain_words(cause: &str) -> String {
    if cause == "recursion limit" || cause.starts_with("cannot recurse further") {
        return "lists, tables or dotted keys are nested more than 80 levels deep, past the recursion limit: flatten them, or check that this is the right file".to_owned();
    }
    let Some((found, expected)) = cause.rsplit_once(", expected ") else { return cause.to_owned() };
    let expected = match expected {
        "a nonzero u32" | "a nonzero u64" | "a nonzero usize" => "a whole number from 1",
        "u32" | "u64" | "usize" => "a whole number",
        "f64" => "a number",
        "a sequence" => "a list",
        other => other,
    };
    format!("{found}, expected {expected}")
}

/// Word processors and web pages put these in, and an editor does not show the difference.
fn mistaken_for(character: char) -> Option<&'static str> {
    match character {
        '‘' | '’' | '“' | '”' | '„' => Some("a straight quote"),
        '\u{200b}' | '\u{feff}' => Some("visible"),
        _ => (character.is_whitespace() && !character.is_ascii()).then_some("an ordinary space"),
    }
}
