//! Whose turn it was on each open pull request, kept until that pull request changes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use review_coverage::{Left, Report};
use review_files::Staged;
use review_forge::Pull;
use review_model::{Login, PullNumber};
use serde::{Deserialize, Serialize};

use crate::Warnings;

/// What one pull request waits for. It is the same whoever asks.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Standing {
    pub(super) left: Vec<Left>,
    /// How many remarks and requests for changes hold the gate, if the author is to answer any.
    pub(super) to_answer: Option<usize>,
    pub(super) confirming: BTreeSet<Login>,
}

impl Standing {
    pub(super) fn of(report: &Report) -> Self {
        let (turn, more) = (report.turn(), report.more_facts());
        let remarks = report.facts().open_defects
            + more.other_open_comments
            + more.unresolved_threads
            + more.changes_requested;
        let (left, confirming) = (turn.left.clone(), turn.confirming.clone());
        Self { left, to_answer: turn.author.then_some(remarks), confirming }
    }
}

/// One repository's. A file that cannot be read is as good as none.
pub(super) struct Cache {
    file: Option<PathBuf>,
    entries: BTreeMap<PullNumber, (String, Standing)>,
}

/// What an answer is good for. A pull request that does not say when it last changed has none.
fn key(pull: &Pull) -> Option<String> {
    let Pull { head_commit, base_branch, base_commit, .. } = pull;
    let (version, updated) = (env!("CARGO_PKG_VERSION"), pull.updated_at.as_ref()?);
    Some(format!("{version} {head_commit} {updated} {base_branch} {base_commit}"))
}

impl Cache {
    /// What `file` still says truly of `pulls`.
    pub(super) fn open(file: Option<PathBuf>, pulls: &[Pull]) -> Self {
        let mut stored: BTreeMap<PullNumber, (String, Standing)> =
            file.as_deref().and_then(|file| review_files::read_json(file).ok()).unwrap_or_default();
        let current = pulls.iter().filter_map(|pull| {
            let (number, entry) = stored.remove_entry(&pull.id.number())?;
            (key(pull).as_ref() == Some(&entry.0)).then_some((number, entry))
        });
        Self { entries: current.collect(), file }
    }

    pub(super) fn get(&self, pull: &Pull) -> Option<Standing> {
        self.entries.get(&pull.id.number()).map(|(_, standing)| standing.clone())
    }

    /// Writes at once, so that a run which is interrupted has not been in vain.
    pub(super) fn keep(&mut self, pull: &Pull, standing: &Standing, warnings: &mut Warnings) {
        let Some((file, key)) = self.file.as_ref().zip(key(pull)) else { return };
        self.entries.insert(pull.id.number(), (key, standing.clone()));
        let written = Staged::bytes(file, &review_files::to_json(&self.entries));
        let failure = written.and_then(Staged::put_in_place).err();
        warnings.add_all(failure.map(|error| format!("the inbox is not cached: {error}")));
    }
}
