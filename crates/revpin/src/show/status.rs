//! The status of a review: the gate's answer, what holds it, and what to do next.

use std::io::{self, Write};

use anstyle::AnsiColor;
use review_coverage::{BlockReport, Report};
use review_report::lists::{self, Item, Items};
use review_report::words::{self, count};
use review_terminal::plain;

use super::{BOLD, DIM, column_width, columns, tags, write_diff};
use crate::arguments::Showing;

/// How many items of each list are shown, unless all are asked for.
const SHOWN: usize = 25;

pub(crate) fn status(out: &mut dyn Write, report: &Report, showing: Showing) -> io::Result<()> {
    answer(out, report)?;
    let shown = if showing.all { usize::MAX } else { SHOWN };
    for list in lists::of(report) {
        writeln!(out, "\n{BOLD}{} ({}){BOLD:#}", list.title, list.items.count())?;
        match &list.items {
            Items::Blocks(all) => blocks(out, all, shown, showing.diff)?,
            Items::Others(all) => items(out, all, shown)?,
        }
    }
    turn(out, report, shown)?;
    offers(out, report, shown)?;
    match &report.limits().skipped[..] {
        [] => Ok(()),
        skipped => writeln!(out, "\n{DIM}Not checked offline: {}.{DIM:#}", skipped.join("; ")),
    }
}

fn answer(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let colour = match report.overridden() {
        Some(_) => AnsiColor::Yellow,
        None if words::is_late(report) => AnsiColor::Yellow,
        None if report.is_covered() => AnsiColor::Green,
        None => AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    writeln!(out, "{style}{}{style:#}: {}.", words::answer(report), plain(words::why(report)))?;
    let span = plain(words::span(report.base(), report.head()));
    writeln!(out, "{DIM}{span}: {}.{DIM:#}", words::progress(report))?;
    words::reviewers(report).iter().try_for_each(|sentence| writeln!(out, "{}.", plain(sentence)))
}

fn items(out: &mut dyn Write, items: &[Item<'_>], shown: usize) -> io::Result<()> {
    for item in items.iter().take(shown) {
        writeln!(out, "  {}", plain(&item.line))?;
        item.detail.iter().try_for_each(|detail| writeln!(out, "    {}", plain(detail)))?;
        item.url.iter().try_for_each(|url| writeln!(out, "    {DIM}{}{DIM:#}", plain(url)))?;
    }
    more(out, items.len().saturating_sub(shown))
}

fn blocks(
    out: &mut dyn Write,
    blocks: &[&BlockReport],
    shown: usize,
    diff: bool,
) -> io::Result<()> {
    let (shown, rest) = blocks.split_at(blocks.len().min(shown));
    let width = column_width(shown.iter().map(|block| block.label()));
    for block in shown {
        writeln!(out, "  {:width$}  {}", plain(block.label()), plain(lists::about_block(block)))?;
        lists::news(block).filter(|_| diff).map_or(Ok(()), |since| write_diff(out, since))?;
    }
    more(out, rest.len())?;
    by_file(out, rest)
}

pub(super) fn more(out: &mut dyn Write, rest: usize) -> io::Result<()> {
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

fn turn(out: &mut dyn Write, report: &Report, shown: usize) -> io::Result<()> {
    if let Some(who) = words::waiting_for(report) {
        writeln!(out, "\n{BOLD}Waiting for{BOLD:#} {}.", plain(who))?;
    }
    let (shares, nobody) = (words::shares(report), &report.turn().nobody);
    shares.iter().take(shown).try_for_each(|share| writeln!(out, "  {}", plain(share)))?;
    more(out, shares.len().saturating_sub(shown))?;
    nobody.iter().take(shown).try_for_each(|why| {
        writeln!(out, "\n{BOLD}Nobody can open the gate{BOLD:#}, since {}.", plain(why))
    })?;
    more(out, nobody.len().saturating_sub(shown))
}

fn offers(out: &mut dyn Write, report: &Report, shown: usize) -> io::Result<()> {
    for offer in lists::offers(report, shown) {
        writeln!(out, "\n{BOLD}{}:{BOLD:#}\n", offer.title)?;
        tags(out, [offer.tag].into_iter())?;
        if offer.is_partial {
            writeln!(
                out,
                "\n{DIM}With --all the tag names every block; `revpin verdict --all` posts that.{DIM:#}"
            )?;
        }
    }
    Ok(())
}
