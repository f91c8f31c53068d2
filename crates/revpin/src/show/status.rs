//! The status of a review: the gate's answer, what holds it, and what to post next.

use std::io::{self, Write};

use anstyle::AnsiColor;
use review_coverage::{BlockReport, BlockState, Report};
use review_model::tag::{DecisionTag, VerdictTag};
use review_model::{Commit, Judgement, Move, ReviewComment, Status, Target};
use review_terminal::{count, plain};

use super::{BOLD, DIM, columns, in_words, span};

/// How many items of each list are shown, unless all are asked for.
const SHOWN: usize = 25;

pub(crate) fn status(out: &mut dyn Write, report: &Report, all: bool) -> io::Result<()> {
    let mut page = Page { out, report, shown: if all { usize::MAX } else { SHOWN } };
    page.answer()?;
    page.blocks("Changes requested", BlockState::ChangesRequested)?;
    page.blocks("Stale: changed since the verdict", BlockState::Stale)?;
    page.blocks("Unread", BlockState::Unreviewed)?;
    let (holding, others) = report.open_comments();
    page.comments("Open defects", &holding)?;
    page.comments("Other open comments, which do not hold the gate", &others)?;
    page.malformed()?;
    page.verdict_tag()?;
    page.decision_tags(&holding)
}

struct Page<'a> {
    out: &'a mut dyn Write,
    report: &'a Report,
    shown: usize,
}

impl Page<'_> {
    fn answer(&mut self) -> io::Result<()> {
        let (report, facts) = (self.report, self.report.facts());
        let holds =
            [(facts.uncovered_blocks, "block", "to read"), (facts.open_defects, "defect", "open")];
        let holds = holds
            .iter()
            .filter(|hold| hold.0 > 0)
            .map(|(number, noun, state)| format!("{} {state}", count(*number, noun)));
        let (answer, colour, why) = match (report.is_covered(), report.blocks().is_empty()) {
            (true, true) => (
                "Covered",
                AnsiColor::Green,
                "no block needs a verdict, and no defect is open".to_owned(),
            ),
            (true, false) => (
                "Covered",
                AnsiColor::Green,
                "every changed block is read, and no defect is open".to_owned(),
            ),
            (false, _) => ("Not covered", AnsiColor::Red, holds.collect::<Vec<_>>().join(", ")),
        };
        let (style, changed) = (colour.on_default().bold(), report.blocks().len());
        writeln!(self.out, "{style}{answer}{style:#}: {why}.")?;
        let progress = format!(
            "{} of {} read",
            changed - facts.uncovered_blocks,
            count(changed, "changed block")
        );
        writeln!(self.out, "{DIM}{}: {progress}.{DIM:#}", span(report.base(), report.head()))
    }

    /// Writes a titled list, cut short if it is long, or nothing if it is empty.
    fn list<T>(
        &mut self,
        title: &str,
        items: &[T],
        write: impl FnOnce(&mut dyn Write, &[T]) -> io::Result<()>,
    ) -> io::Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        writeln!(self.out, "\n{BOLD}{title} ({}){BOLD:#}", items.len())?;
        let (shown, rest) = items.split_at(items.len().min(self.shown));
        write(self.out, shown)?;
        if rest.is_empty() {
            Ok(())
        } else {
            writeln!(self.out, "  … and {} more, which --all lists", rest.len())
        }
    }

    fn blocks(&mut self, title: &str, state: BlockState) -> io::Result<()> {
        let blocks: Vec<_> =
            self.report.blocks().iter().filter(|block| block.state() == state).collect();
        self.list(title, &blocks, |out, blocks| {
            columns(
                out,
                &blocks
                    .iter()
                    .map(|block| (block.label().to_string(), describe(block)))
                    .collect::<Vec<_>>(),
            )
        })
    }

    fn comments(&mut self, title: &str, comments: &[&ReviewComment]) -> io::Result<()> {
        self.list(title, comments, |out, comments| {
            comments.iter().try_for_each(|comment| {
                let place = match comment.anchored_from().first() {
                    _ if comment.is_orphaned() => " (no such block now)".to_owned(),
                    Some(first) => format!(" (was {first})"),
                    None => String::new(),
                };
                let (id, status, kind, label) =
                    (comment.id(), comment.status(), comment.kind(), comment.label());
                writeln!(
                    out,
                    "  {}",
                    plain(format_args!("{id}  {status} {kind} on {label}{place}"))
                )?;
                writeln!(out, "    {}: {}", plain(comment.reviewer()), plain(comment.summary()))?;
                writeln!(out, "    {DIM}{}{DIM:#}", plain(comment.url()))
            })
        })
    }

    fn malformed(&mut self) -> io::Result<()> {
        self.list(
            "Tags that could not be read or applied",
            self.report.malformed(),
            |out, entries| {
                let write = |entry: &review_model::Malformed| {
                    writeln!(
                        out,
                        "  {}\n    {DIM}{}{DIM:#}",
                        plain(entry.error()),
                        plain(entry.url())
                    )
                };
                entries.iter().try_for_each(write)
            },
        )
    }

    /// Only blocks that were listed above go into it: nobody should sign what they were not shown.
    fn verdict_tag(&mut self) -> io::Result<()> {
        let in_state = |state| {
            self.report.blocks().iter().filter(move |block| block.state() == state).take(self.shown)
        };
        let labels = in_state(BlockState::Stale)
            .chain(in_state(BlockState::Unreviewed))
            .map(BlockReport::label);
        let targets = labels
            .filter(|label| VerdictTag::can_name(label))
            .map(|label| (Target::Block, label.clone()));
        let Ok(tag) = VerdictTag::ok(targets) else { return Ok(()) };
        let at = self.report.head().commit().and_then(Commit::as_prefix);
        self.tag("Once you have read the blocks above, post", &tag.with_at(at))
    }

    fn decision_tags(&mut self, defects: &[&ReviewComment]) -> io::Result<()> {
        for (status, action, title) in [
            (Status::Open, Move::Address, "Once the open defects are answered, post"),
            (
                Status::Addressed,
                Move::Resolve,
                "If the answers to the addressed defects stand, post",
            ),
        ] {
            let ids = defects
                .iter()
                .take(self.shown)
                .filter(|defect| defect.status() == status)
                .map(|defect| defect.id());
            if let Ok(tag) = DecisionTag::new(ids, action) {
                self.tag(title, &tag)?;
            }
        }
        Ok(())
    }

    /// Not indented, so that it can be pasted as it is.
    fn tag(&mut self, title: &str, tag: &impl ToString) -> io::Result<()> {
        writeln!(self.out, "\n{BOLD}{title}:{BOLD:#}\n")?;
        tag.to_string().lines().try_for_each(|line| writeln!(self.out, "{}", plain(line)))
    }
}

/// How the block changed, and the verdict that explains its state.
fn describe(block: &BlockReport) -> String {
    let mut verdicts = block.verdicts().iter().rev();
    let telling = match block.state() {
        BlockState::ChangesRequested => {
            verdicts.find(|verdict| verdict.current && verdict.verdict == Judgement::Changes)
        }
        _ => verdicts.next(),
    };
    let said = telling.map(|verdict| {
        let at = verdict
            .commit
            .as_ref()
            .map(|commit| format!(" at {}", commit.short()))
            .unwrap_or_default();
        format!("; {} said {}{at}", verdict.reviewer, verdict.verdict)
    });
    format!("{}{}", in_words(block.change()), said.unwrap_or_default())
}
