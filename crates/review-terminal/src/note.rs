//! Writing for a person.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Context;

/// A kind of line on stderr.
#[derive(Clone, Copy)]
pub enum Note {
    /// Something was done.
    Done,
    /// A detail.
    Detail,
    /// Something to look at.
    Warning,
    /// Something failed.
    Failure,
}

impl Note {
    /// Writes `text` as one line of this kind.
    pub fn say(self, text: impl Display) {
        let (mark, style) = match self {
            Self::Done => ('✓', AnsiColor::Green.on_default()),
            Self::Detail => ('·', Style::new()),
            Self::Warning => ('⚠', AnsiColor::Yellow.on_default()),
            Self::Failure => ('✗', AnsiColor::Red.on_default()),
        };
        let line = format!("{style}{mark}{style:#} {}\n", plain(text));
        // With stderr gone there is nobody left to tell.
        let _ = crate::progress::around(|| anstream::stderr().write_all(line.as_bytes()));
    }
}

/// Writes a result to stdout. A reader that stops early, as `head` does, is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> anyhow::Result<()> {
    let mut stdout = std::io::BufWriter::with_capacity(1 << 16, anstream::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("standard output cannot be written"),
    }
}

/// Other people's text, on one line and unable to steer a terminal.
pub fn plain(text: impl Display) -> String {
    let steers = |character| matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let safe = |character: char| match character {
        '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => ' ',
        _ if character.is_control() || steers(character) => '\u{fffd}',
        _ => character,
    };
    text.to_string().chars().map(safe).collect()
}
