//! The status of a review: the gate's answer, what holds it, and what to do next.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use review_coverage::{
    BlockReport, BlockState, ChangeRequest, Report, Standing, ThreadReport, ThreadState,
    VerdictOnBlock,
};
use review_model::{Judgement, Label, ReviewComment};
use review_terminal::{count, plain};

use super::{BOLD, DIM, answer, column_width, columns, in_words, next};
use crate::arguments::Showing;

/// How many items of each list are shown, unless all are asked for.
const SHOWN: usize = 25;

pub(crate) fn status(out: &mut dyn Write, report: &Report, showing: Showing) -> io::Result<()> {
    answer::write(out, report)?;
    let shown = if showing.all { usize::MAX } else { SHOWN };
    let mut page = Page { out, report, shown, diff: showing.diff };
    page.items("GitHub did not tell", &report.limits().gaps, |gap| vec![gap.clone()], |_| None)?;
    page.blocks("Changes requested", BlockState::ChangesRequested)?;
    page.items(
        "Requests for changes",
        report.change_requests(),
        |request| vec![about_request(request)],
        |request| Some(&request.url),
    )?;
    page.blocks("Stale: changed since the verdict", BlockState::Stale)?;
    page.blocks("Unread", BlockState::Unreviewed)?;
    for (title, paths) in [
        ("Unread pages", report.unreviewed_pages()),
        ("Unread pages that the build did not predict", report.missed_pages()),
        ("Unread inputs, which may change any page", report.undetermined_inputs()),
    ] {
        page.items(title, paths, |path: &Label| vec![path.to_string()], |_| None)?;
    }
    page.remarks()?;
    next::write(out, report, shown)
}

struct Page<'a> {
    out: &'a mut dyn Write,
    report: &'a Report,
    shown: usize,
    diff: bool,
}

impl Page<'_> {
    fn remarks(&mut self) -> io::Result<()> {
        let report = self.report;
        let (comments, other_comments) = report.open_comments();
        let unsettled =
            report.threads().iter().filter(|thread| thread.state != ThreadState::Resolved);
        let (threads, other_threads): (Vec<_>, Vec<_>) = unsettled.partition(|thread| thread.holds);
        let title = if report.more_facts().other_open_comments == 0 {
            "Open defects"
        } else {
            "Open comments"
        };
        self.items(
            title,
            &comments,
            |comment| about_comment(comment),
            |comment| Some(comment.url()),
        )?;
        self.items(
            "Unresolved threads",
            &threads,
            |thread| about_thread(thread),
            |thread| Some(&thread.url),
        )?;
        self.items(
            "Open comments that do not hold the gate",
            &other_comments,
            |comment| about_comment(comment),
            |comment| Some(comment.url()),
        )?;
        self.items(
            "Threads that do not hold the gate",
            &other_threads,
            |thread| about_thread(thread),
            |thread| Some(&thread.url),
        )?;
        self.items(
            "Not counted",
            report.discounted(),
            |said| vec![format!("{}'s {}", said.by, said.what), said.reason.clone()],
            |said| Some(&said.url),
        )?;
        self.items(
            "Tags that could not be read or applied",
            report.malformed(),
            |entry| vec![entry.error().to_owned()],
            |entry| Some(entry.url()),
        )
    }

    /// Writes a titled list, cut short if it is long, or nothing if it is empty.
    fn list<T>(
        &mut self,
        title: &str,
        items: &[T],
        write: impl FnOnce(&mut dyn Write, &[T], &[T]) -> io::Result<()>,
    ) -> io::Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        writeln!(self.out, "\n{BOLD}{title} ({}){BOLD:#}", items.len())?;
        let (shown, rest) = items.split_at(items.len().min(self.shown));
        write(self.out, shown, rest)
    }

    /// Each item is a line, any further lines, and an address.
    fn items<T>(
        &mut self,
        title: &str,
        items: &[T],
        lines: impl Fn(&T) -> Vec<String>,
        url: impl Fn(&T) -> Option<&str>,
    ) -> io::Result<()> {
        self.list(title, items, |out, shown, rest| {
            for item in shown {
                for (index, line) in lines(item).iter().enumerate() {
                    writeln!(out, "{}{}", if index == 0 { "  " } else { "    " }, plain(line))?;
                }
                url(item)
                    .filter(|url| !url.is_empty())
                    .map_or(Ok(()), |url| writeln!(out, "    {DIM}{}{DIM:#}", plain(url)))?;
            }
            more(out, rest.len())
        })
    }

    fn blocks(&mut self, title: &str, state: BlockState) -> io::Result<()> {
        let holds = |block: &&BlockReport| {
            block.state() == state
                && (block.is_uncovered() || state == BlockState::ChangesRequested)
        };
        let (blocks, diff): (Vec<_>, _) =
            (self.report.blocks().iter().filter(holds).collect(), self.diff);
        self.list(title, &blocks, |out, shown, rest| {
            let width = column_width(shown.iter().map(|block| block.label()));
            for block in shown {
                writeln!(out, "  {:width$}  {}", plain(block.label()), plain(about_block(block)))?;
                if let Some(since) =
                    last_word(block).and_then(|verdict| verdict.since.as_ref()).filter(|_| diff)
                {
                    write_diff(out, since)?;
                }
            }
            more(out, rest.len())?;
            by_file(out, rest)
        })
    }
}

fn more(out: &mut dyn Write, rest: usize) -> io::Result<()> {
    if rest == 0 { Ok(()) } else { writeln!(out, "  … and {rest} more, which --all lists") }
}

/// Where most of the blocks that are not shown are.
fn by_file(out: &mut dyn Write, blocks: &[&BlockReport]) -> io::Result<()> {
    const FILES: usize = 5;
    let file = |block: &BlockReport| {
        block.change().place().map(|place| place.file.clone()).unwrap_or_default()
    };
    let mut files: Vec<_> = blocks.chunk_by(|left, right| file(left) == file(right)).collect();
    files.sort_by_key(|blocks| std::cmp::Reverse(blocks.len()));
    let (most, others) = files.split_at(files.len().min(FILES));
    let others =
        (!others.is_empty()).then(|| (others.concat().len(), count(others.len(), "other file")));
    let rows = most.iter().map(|blocks| (blocks.len(), file(blocks[0]))).chain(others);
    columns(
        out,
        &rows
            .map(|(blocks, place)| (format!("  {blocks}"), format!("in {place}")))
            .collect::<Vec<_>>(),
    )
}

/// The verdict that explains a block's state.
fn last_word(block: &BlockReport) -> Option<&VerdictOnBlock> {
    block.verdicts().iter().rev().filter(|verdict| verdict.counts).find(|verdict| {
        match block.state() {
            BlockState::ChangesRequested => {
                verdict.standing.stands() && verdict.verdict == Judgement::Changes
            }
            BlockState::Stale => !verdict.standing.stands(),
            _ => false,
        }
    })
}

fn about_block(block: &BlockReport) -> String {
    let mut parts = vec![last_word(block).map_or_else(|| in_words(block.change()), about_verdict)];
    parts.extend(
        block.needs().iter().map(|need| format!("needs {} more of {}", need.missing, need.role)),
    );
    parts.join("; ")
}

fn about_verdict(verdict: &VerdictOnBlock) -> String {
    let said = if verdict.id.is_none() {
        "approved".to_owned()
    } else {
        format!("said {}", verdict.verdict)
    };
    let at = verdict
        .commit
        .as_ref()
        .filter(|commit| commit.as_prefix().is_some())
        .map(|commit| format!(" at {}", commit.short()));
    let count = |since: &str, sign| since.lines().filter(|line| line.starts_with(sign)).count();
    let since = match (verdict.standing, verdict.since.as_deref()) {
        (Standing::Deleted, _) => ", and deleted that comment".to_owned(),
        (_, Some("")) => "; its place or its base has changed since".to_owned(),
        (_, Some(since)) => {
            format!("; since then +{} -{} lines", count(since, '+'), count(since, '-'))
        }
        (Standing::Earlier, None) => ", of another version".to_owned(),
        _ => String::new(),
    };
    format!("{} {said}{}{since}", verdict.reviewer, at.unwrap_or_default())
}

fn write_diff(out: &mut dyn Write, hunks: &str) -> io::Result<()> {
    for line in hunks.lines() {
        let style: Style = match line.chars().next() {
            Some('+') => AnsiColor::Green.on_default(),
            Some('-') => AnsiColor::Red.on_default(),
            _ => DIM,
        };
        let line = if line.starts_with("@@") {
            "…".to_owned()
        } else {
            plain(line.replace('\t', "    "))
        };
        writeln!(out, "{style}{}{style:#}", format!("    {line}").trim_end())?;
    }
    Ok(())
}

fn about_comment(comment: &ReviewComment) -> Vec<String> {
    let place = match comment.anchored_from().first() {
        _ if comment.is_orphaned() => " (no such block now)".to_owned(),
        Some(first) => format!(" (was {first})"),
        None => String::new(),
    };
    let (id, status, kind, label) =
        (comment.id(), comment.status(), comment.kind(), comment.label());
    vec![
        format!("{id}  {status} {kind} on {label}{place}"),
        format!("{}: {}", comment.reviewer(), comment.summary()),
    ]
}

fn about_thread(thread: &ThreadReport) -> Vec<String> {
    let remark = match thread.state {
        ThreadState::Unanswered => " (resolved by the author with no reply or edit)",
        ThreadState::Unknown => " (perhaps resolved)",
        _ if thread.outdated => " (outdated)",
        _ => "",
    };
    vec![format!("{}{remark}", thread.label), format!("{}: {}", thread.author, thread.summary)]
}

fn about_request(request: &ChangeRequest) -> String {
    let on = request
        .label
        .as_ref()
        .map(|label| format!(", on {label}, which the pull request leaves alone"));
    format!("by {}{}", request.reviewer, on.unwrap_or_default())
}
