//! One person's inbox, and the owners of files.

use std::io::{self, Write};

use review_coverage::Ownership;
use review_flow::{Inbox, Owned, Reason, Waiting};
use review_report::words::{count, size};
use review_terminal::plain;

use super::{BOLD, DIM, columns};

pub(crate) fn inbox(out: &mut dyn Write, inbox: &Inbox) -> io::Result<()> {
    let Inbox { repo, login, pulls, anyone, unjudged, .. } = inbox;
    let waiting = match pulls.len() {
        0 if unjudged.is_empty() => "Nothing waits".to_owned(),
        0 => "Nothing is known to wait".to_owned(),
        1 => "1 pull request waits".to_owned(),
        several => format!("{several} pull requests wait"),
    };
    writeln!(out, "{BOLD}{waiting}{BOLD:#} for {} in {repo}.", plain(login))?;
    for pull in pulls {
        writeln!(
            out,
            "\n{BOLD}#{}{BOLD:#} {}, by {}",
            pull.pr,
            plain(&pull.title),
            plain(&pull.author)
        )?;
        pull.reasons.iter().try_for_each(|reason| writeln!(out, "  {}", task(*reason, pull)))?;
        writeln!(out, "  {DIM}{}{DIM:#}", plain(&pull.command))?;
    }
    match Vec::from_iter(anyone.iter().map(|number| format!("#{number}"))).join(", ") {
        none if none.is_empty() => Ok(()),
        others => writeln!(out, "\n{DIM}Open to any reviewer: {others}.{DIM:#}"),
    }
}

fn task(reason: Reason, pull: &Waiting) -> String {
    match reason {
        Reason::Read => format!("To read: {}", size(pull.blocks.len(), pull.lines)),
        Reason::Answer => format!("To answer: {}", count(pull.remarks, "remark")),
        _ => "To confirm: the author has answered".to_owned(),
    }
}

pub(crate) fn owners(out: &mut dyn Write, owned: &Owned) -> io::Result<()> {
    owned.source.iter().try_for_each(|source| writeln!(out, "{BOLD}{}{BOLD:#}", plain(source)))?;
    let row = |(path, Ownership { owners, line, earlier_lines, .. }): (&String, &Ownership)| {
        let names = if owners.is_empty() { "no owner".to_owned() } else { owners.join(" ") };
        let lines = Vec::from_iter(earlier_lines.iter().chain(line).map(usize::to_string));
        let source = match &lines[..] {
            [] => String::new(),
            [only] => format!("  (line {only})"),
            all => format!("  (one from each of lines {})", all.join(", ")),
        };
        (path.clone(), names + &source)
    };
    columns(out, &Vec::from_iter(owned.files.iter().map(row)))
}
