//! A listing of threads.

use std::io::{self, Write};

use review_report::markdown::{escaped, table};
use review_respond::{Listed, Listing, SpotKind};
use review_terminal::plain;
use review_triage::cut;

use super::{BOLD, DIM};

const NONE: &str = "No review comments found on this PR.";
const DEGRADED: &str =
    "REST fallback active: thread resolution status unknown, showing all comments.";

pub(crate) fn threads(out: &mut dyn Write, listing: &Listing) -> io::Result<()> {
    let Listing { pr, summary, threads, .. } = listing;
    writeln!(out, "{BOLD}#{} {}{BOLD:#}", pr.number, plain(&pr.title))?;
    if summary.total == 0 {
        return writeln!(out, "{NONE}");
    }
    writeln!(
        out,
        "{} unresolved of {} threads and remarks, {} outdated",
        summary.unresolved, summary.total, summary.outdated
    )?;
    for thread in threads {
        let block = thread.spot.block.iter().map(ToString::to_string);
        let notes: Vec<String> =
            block.chain(state(thread)).chain([thread.spot.id.clone()]).collect();
        writeln!(
            out,
            "\n{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}",
            plain(&thread.spot),
            plain(notes.join("  "))
        )?;
        for comment in &thread.comments {
            writeln!(out, "  {}: {}", plain(&comment.author), plain(&comment.summary))?;
        }
    }
    notices(listing).try_for_each(|notice| writeln!(out, "\n{notice}"))
}

pub(crate) fn threads_in_markdown(out: &mut dyn Write, listing: &Listing) -> io::Result<()> {
    let Listing { pr, summary, threads, .. } = listing;
    writeln!(out, "## PR #{}: {}", pr.number, escaped(&pr.title))?;
    writeln!(
        out,
        "**Review Status**: {} unresolved / {} total threads\n",
        summary.unresolved, summary.total
    )?;
    if summary.total == 0 {
        return writeln!(out, "{NONE}");
    }
    let row = |(thread, number): (&Listed, usize)| {
        let Listed { spot, comments, .. } = thread;
        let line = match (spot.kind, spot.line, spot.original_line) {
            (_, Some(line), _) => line.to_string(),
            (SpotKind::Line, None, Some(then)) => format!("- (outdated, was {then})"),
            (SpotKind::File, ..) => "- (whole file)".to_owned(),
            _ => "-".to_owned(),
        };
        let state = state(thread).map(|state| format!("({state}) ")).unwrap_or_default();
        let file = spot.path.clone().unwrap_or_else(|| spot.to_string());
        let block = spot.block.as_ref().map_or("-".to_owned(), ToString::to_string);
        [
            number.to_string(),
            file,
            line,
            comments[0].author.clone(),
            state + &cut(&comments[0].summary, 80, "…"),
            block,
        ]
    };
    let titles = ["#", "File", "Line", "Reviewer", "Comment (truncated)", "Block"];
    write!(out, "{}", table(titles, threads.iter().zip(1..).map(row)))?;
    notices(listing).try_for_each(|notice| writeln!(out, "\n> {notice}"))
}

fn state(thread: &Listed) -> Option<String> {
    match thread.answered {
        _ if thread.is_resolved => Some("resolved".to_owned()),
        stance => stance.map(|stance| format!("replied: {stance}").replace('_', " ")),
    }
}

fn notices(listing: &Listing) -> impl Iterator<Item = String> {
    let summary = &listing.summary;
    let resolved = summary.total - summary.loaded - summary.truncated;
    let resolved = (resolved > 0).then(|| format!("{resolved} resolved left out: pass `--all`."));
    left_out(listing)
        .into_iter()
        .chain(resolved)
        .chain(summary.degraded.then(|| DEGRADED.to_owned()))
}

/// What the budget cut, if anything.
pub(crate) fn left_out(listing: &Listing) -> Option<String> {
    let (loaded, truncated) = (listing.summary.loaded, listing.summary.truncated);
    (truncated > 0).then(|| {
        format!("{truncated} more left out for the budget: pass `--budget {}`.", loaded + truncated)
    })
}
