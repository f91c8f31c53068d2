//! The facts of a folio's coverage gate, from the files that its build wrote.

use std::path::PathBuf;

use review_coverage::{Evidence, Policy, Report};
use review_files::{Staged, read_json};
use review_git::{FeatureBranch, Tree};
use review_kg::{Graph, Shelf, Store};
use review_model::{Blocks, Changeset, Ledger};

use super::load_records;
use crate::{FlowError, RenderedFiles, Warnings, Workspace};

/// How a [`CoverageJob`] uses the todos graph.
pub struct Todos {
    /// The directory that holds `todos.json`.
    pub root: PathBuf,
    /// To commit the verdicts there: the base branch, on which that is refused.
    pub commit_unless_on: Option<String>,
}

/// Judges a folio's review.
pub struct CoverageJob {
    /// `changeset.json`.
    pub changeset: PathBuf,
    /// The head's `blocks.json`.
    pub blocks: PathBuf,
    /// `review-comments.json`.
    pub ledger: PathBuf,
    /// The head's pages and inputs.
    pub rendered: RenderedFiles,
    /// The todos graph.
    pub todos: Option<Todos>,
    /// Where to write `coverage.json`.
    pub out: Option<PathBuf>,
}

/// What a [`CoverageJob`] found and did.
pub struct Covered {
    /// The result.
    pub report: Report,
    /// How many verdicts were committed, and to which branch.
    pub committed: Option<(usize, String)>,
}

impl CoverageJob {
    /// Reads everything, then commits and writes.
    pub fn run(self, workspace: &Workspace, warnings: &mut Warnings) -> Result<Covered, FlowError> {
        let to_commit = self
            .todos
            .as_ref()
            .and_then(|todos| Some((&todos.root, todos.commit_unless_on.as_ref()?)));
        let target = to_commit
            .map(|(root, base)| {
                Ok::<_, FlowError>((
                    FeatureBranch::current(workspace.directory(), base)?,
                    Store::lock(root)?,
                ))
            })
            .transpose()?;

        let (changeset, blocks): (Changeset, Blocks) =
            (read_json(&self.changeset)?, read_json(&self.blocks)?);
        let rendered = self.rendered.read_present(warnings)?;
        let ledger = self.read_ledger(warnings)?;
        let pull = ledger.pull().number();
        let report = Evidence::new(&changeset, &blocks, ledger)
            .rendered(rendered.as_ref())
            .judge(&Policy::folio());

        let out = self
            .out
            .as_deref()
            .map(|out| Staged::output(out, &report.folio_coverage()))
            .transpose()?;
        let commit = |(branch, store): (FeatureBranch, Store)| {
            let message = |count| {
                format!("review: record {count} verdict(s)\n\non feature branch {}", branch.name())
            };
            let count = store.commit_verdicts(pull, report.records().verdicts(), &branch, message);
            count.map(|count| (count, branch.name().to_owned()))
        };
        let committed = target.map(commit).transpose()?;
        out.map(Staged::put_in_place).transpose()?;
        Ok(Covered { report, committed })
    }

    /// The published ledger, with the moves and verdicts that were committed since.
    fn read_ledger(&self, warnings: &mut Warnings) -> Result<Ledger, FlowError> {
        let mut ledger: Ledger = read_json(&self.ledger)?;
        let mut stored = Default::default();
        if let Some(todos) = &self.todos {
            let graph = Graph::open(Tree::of_directory(&todos.root), "")?;
            graph.directory(Shelf::Verdicts)?;
            stored = load_records(&graph, ledger.pull().number(), warnings)?;
        }
        ledger.catch_up(stored);
        Ok(ledger)
    }
}
