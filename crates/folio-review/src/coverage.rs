//! Prints the facts of a folio's coverage gate.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use review_coverage::{Measured, Prediction, Report};
use review_flow::Workspace;
use review_flow::folio::{CoverageJob, Covered, Todos};
use review_model::Label;
use review_report::words::count;
use review_terminal::{Note, print};

use crate::manners::{RenderedFlags, with_warnings};

/// How many labels or paths of each kind are listed.
const LISTED: usize = 20;

/// Print the seven facts of the coverage gate, as one line of JSON
#[derive(Parser)]
#[command(name = "folio-review-coverage", version)]
pub(crate) struct Flags {
    /// The pull request's changeset.json
    #[arg(long, value_name = "FILE")]
    changeset: PathBuf,
    /// The head's blocks.json
    #[arg(long, value_name = "FILE")]
    blocks: PathBuf,
    /// The review-comments.json that folio-review-comments wrote
    #[arg(long, value_name = "FILE")]
    comments: PathBuf,
    #[command(flatten)]
    rendered: RenderedFlags,
    /// Also write the whole result to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The directory that holds todos.json; its comments and verdicts are read too
    #[arg(long, value_name = "DIR")]
    todos: Option<PathBuf>,
    /// Commit the new verdicts, and nothing else, to the current branch
    #[arg(long, requires = "todos")]
    commit: bool,
    /// The branch on which --commit is refused
    #[arg(long, value_name = "BRANCH", default_value = "main")]
    base: String,
    /// Exit 1 if the change is not covered
    #[arg(long)]
    check: bool,
}

/// Runs `folio-review-coverage`.
pub fn coverage() -> ExitCode {
    crate::manners::run(|flags: Flags| {
        let job = CoverageJob {
            changeset: flags.changeset,
            blocks: flags.blocks,
            ledger: flags.comments,
            rendered: flags.rendered.into(),
            todos: flags
                .todos
                .map(|root| Todos { root, commit_unless_on: flags.commit.then_some(flags.base) }),
            out: flags.out,
        };
        let Covered { report, committed } =
            with_warnings(|warnings| job.run(&Workspace::at("."), warnings))?;
        if let Some((verdicts, branch)) = committed {
            Note::Done
                .say(format_args!("{} committed to {branch}", count(verdicts, "new verdict")));
        }
        explain(&report);
        print(|stdout| writeln!(stdout, "{}", serde_json::to_string(&report.facts())?))?;
        Ok(if flags.check && !report.is_covered() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    })
}

fn explain(report: &Report) {
    let (facts, changed) = (report.facts(), report.blocks().len());
    let (note, answer) =
        if report.is_covered() { (Note::Done, "covered") } else { (Note::Warning, "not covered") };
    note.say(format_args!(
        "{answer}: {} of {} reviewed, {}, {}",
        changed - facts.uncovered_blocks,
        count(changed, "changed block"),
        count(facts.open_defects, "open defect"),
        count(report.stale().len(), "stale verdict"),
    ));
    let uncovered = report
        .blocks()
        .iter()
        .filter(|block| block.is_uncovered())
        .map(|block| block.label().clone());
    list("no verdict on block", &uncovered.collect::<Vec<_>>());
    list("no verdict on page", report.unreviewed_pages());
    list("no verdict on unplaced input", report.undetermined_inputs());
    list("no verdict on unpredicted page", report.missed_pages());
    match (facts.rendered, facts.measured) {
        (Prediction::Absent, _) => {
            Note::Detail.say("no rendered impact, so pages and inputs are not counted")
        }
        (_, Measured::Absent) => {
            Note::Detail.say("no measured build, so unpredicted pages are not counted")
        }
        (_, Measured::NotBase) => Note::Detail.say(
            "the build was not measured against the base, so unpredicted pages are not counted",
        ),
        _ => {}
    }
}

fn list(what: &str, labels: &[Label]) {
    labels.iter().take(LISTED).for_each(|label| Note::Detail.say(format_args!("{what} {label}")));
    if labels.len() > LISTED {
        Note::Detail.say(format_args!("and {} more, which `--out` lists", labels.len() - LISTED));
    }
}
