//! The last lines of a status: whose turn it is, and tags ready to paste.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use review_coverage::{BlockState, Report};
use review_flow::example::{BASE, CONVERSATION, HEAD};
use review_model::tag::{DecisionTag, VerdictTag};
use review_model::{Commit, Label, Move, Status, Target};
use review_terminal::plain;

use super::{BOLD, DIM, tags};

/// `shown` is how many items of each list were shown: nobody should sign what they were not.
pub(super) fn write(out: &mut dyn Write, report: &Report, shown: usize) -> io::Result<()> {
    turn(out, report)?;
    if let Some(tag) = verdict_tag(report, shown) {
        offer(out, "Once you have read what is listed above, post", &tag)?;
        if tag.targets().len() < report.facts().uncovered_blocks {
            writeln!(
                out,
                "\n{DIM}With --all the tag names every block; `revpin verdict --all` posts that.{DIM:#}"
            )?;
        }
    }
    let holding = report.open_comments().0;
    for (status, action, title) in [
        (Status::Open, Move::Address, "Once the open comments are answered, post"),
        (Status::Addressed, Move::Resolve, "If the answers to the addressed comments stand, post"),
    ] {
        let ids = holding
            .iter()
            .take(shown)
            .filter(|comment| comment.status() == status)
            .map(|comment| comment.id());
        DecisionTag::new(ids, action).map_or(Ok(()), |tag| offer(out, title, &tag))?;
    }
    match &report.limits().skipped[..] {
        [] => Ok(()),
        skipped => writeln!(out, "\n{DIM}Not checked offline: {}.{DIM:#}", skipped.join("; ")),
    }
}

fn turn(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let turn = report.turn();
    let author = report.author().map_or("the author".to_owned(), ToString::to_string);
    let named: Vec<String> = turn.reviewers.iter().map(ToString::to_string).collect();
    let readers = match (named.join(", "), turn.any_reviewer) {
        (named, true) if named.is_empty() => "any reviewer".to_owned(),
        (named, true) => format!("{named} or any other reviewer"),
        (named, false) => named,
    };
    let waiting = [
        turn.author.then(|| format!("{author} to answer")),
        (!readers.is_empty()).then(|| format!("{readers} to read")),
    ];
    let waiting: Vec<String> = waiting.into_iter().flatten().collect();
    if !waiting.is_empty() {
        writeln!(out, "\n{BOLD}Waiting for{BOLD:#} {}.", plain(waiting.join(", and for ")))?;
    }
    turn.nobody.iter().try_for_each(|why| {
        writeln!(
            out,
            "\n{BOLD}Nobody can open the gate{BOLD:#}, since {} in revpin.toml.",
            plain(why)
        )
    })
}

fn verdict_tag(report: &Report, shown: usize) -> Option<VerdictTag> {
    let in_state = |state| {
        report
            .blocks()
            .iter()
            .filter(move |block| block.is_uncovered() && block.state() == state)
            .take(shown)
    };
    let blocks = in_state(BlockState::Stale)
        .chain(in_state(BlockState::Unreviewed))
        .map(|block| (Target::Block, block.label().clone()));
    let lists = [
        (Target::Page, report.unreviewed_pages()),
        (Target::Page, report.missed_pages()),
        (Target::Input, report.undetermined_inputs()),
    ];
    let others = lists.into_iter().flat_map(|(target, paths): (_, &[Label])| {
        paths.iter().take(shown).map(move |path| (target, path.clone()))
    });
    let tag = VerdictTag::ok(blocks.chain(others).filter(|(_, label)| VerdictTag::can_name(label)))
        .ok()?;
    Some(tag.with_at(report.head().commit().and_then(Commit::as_prefix)))
}

fn offer(out: &mut dyn Write, title: &str, tag: &impl Display) -> io::Result<()> {
    writeln!(out, "\n{BOLD}{title}:{BOLD:#}\n")?;
    tags(out, [tag].into_iter())
}

pub(crate) fn things_to_try(out: &mut dyn Write, example: &Path) -> io::Result<()> {
    let place = plain(example.display());
    let place = if place.contains([' ', '\'', '$']) {
        format!("'{}'", place.replace('\'', r"'\''"))
    } else {
        place
    };
    writeln!(out, "\n{BOLD}The example is a git repository. Try:{BOLD:#}\n")?;
    writeln!(
        out,
        "revpin -C {place} status --base {BASE} --head {HEAD} --comments {CONVERSATION} --diff"
    )?;
    writeln!(out, "revpin -C {place} changes --base {BASE} --head {HEAD}")?;
    writeln!(out, "revpin -C {place} blocks")
}
