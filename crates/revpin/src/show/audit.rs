//! An audit: one sentence, the shares that were read, and then the exceptions.

use std::io::{self, Write};

use anstyle::AnsiColor;
use review_coverage::audit::{Audit, Entry};
use review_report::audit as words;
use review_terminal::plain;

use super::status::more;
use super::{BOLD, DIM};

/// How many changes of each list are shown, and how many blocks of each change, unless all are asked for.
const SHOWN: [usize; 2] = [15, 3];

pub(crate) fn audit(out: &mut dyn Write, audit: &Audit, all: bool) -> io::Result<()> {
    let [shown, named] = if all { [usize::MAX - 1; 2] } else { SHOWN };
    let style = if audit.covered { AnsiColor::Green } else { AnsiColor::Red }.on_default().bold();
    writeln!(out, "{style}{}{style:#}: {}.", words::answer(audit), plain(words::why(audit)))?;
    words::shares(audit).iter().try_for_each(|shares| writeln!(out, "{shares}"))?;
    for (result, title) in words::EXCEPTIONS {
        list(out, title, &Vec::from_iter(audit.with(result)), shown, |out, it| {
            exception(out, it, named)
        })?;
    }
    list(out, "Waived, not read", &words::waivers(audit), shown, |out, (change, waiver)| {
        writeln!(out, "  {} {}", words::name(change), plain(words::about_waiver(waiver, named)))?;
        writeln!(out, "    {DIM}{}{DIM:#}", plain(&waiver.url))
    })?;
    match words::grounds(audit).join("\n") {
        none if none.is_empty() => Ok(()),
        grounds => writeln!(out, "\n{DIM}{grounds}{DIM:#}"),
    }
}

fn list<T>(
    out: &mut dyn Write,
    title: &str,
    things: &[T],
    shown: usize,
    write: impl Fn(&mut dyn Write, &T) -> io::Result<()>,
) -> io::Result<()> {
    if !things.is_empty() {
        writeln!(out, "\n{BOLD}{title} ({}){BOLD:#}", things.len())?;
    }
    things.iter().take(shown).try_for_each(|thing| write(out, thing))?;
    more(out, things.len().saturating_sub(shown))
}

fn exception(out: &mut dyn Write, change: &Entry, named: usize) -> io::Result<()> {
    writeln!(out, "  {} {}", words::name(change), plain(words::about(change)))?;
    words::details(change, named)
        .iter()
        .try_for_each(|line| writeln!(out, "    {}", plain(line)))?;
    change.url.iter().try_for_each(|url| writeln!(out, "    {DIM}{}{DIM:#}", plain(url)))?;
    let Some([read, sign]) = words::commands(change) else { return Ok(()) };
    writeln!(out, "    {DIM}Read it:{DIM:#}  {read}\n    {DIM}Clear it:{DIM:#} {sign}")
}
