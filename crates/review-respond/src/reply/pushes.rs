//! What was pushed since a triage, other than by `fix`.

use std::collections::HashSet;

use review_flow::Code;
use review_git::ObjectId;
use review_model::{Commit, Label};

use crate::fixes::{History, is_ours};
use crate::{RespondError, Spot, SpotKind};

/// The blocks that are no longer what the judge read.
pub(crate) enum Pushes {
    Changed {
        blocks: HashSet<Label>,
        files: HashSet<String>,
    },
    /// The judged commit is gone, so any may have changed.
    Unknown,
}

impl Pushes {
    pub(crate) fn since(judged: Option<&Commit>, code: &Code) -> Result<Self, RespondError> {
        let (repository, head) = (code.repository()?, code.span()?[1]);
        let Some(then) = judged.map_or(Ok(Some(head)), |it| repository.find_commit(it.as_str()))?
        else {
            return Ok(Self::Unknown);
        };
        let history = History::between(&repository, then, head)?;
        let mut spans = vec![(then, head)];
        if history.commits().iter().any(is_ours) {
            let others = history.commits().iter().filter(|commit| !is_ours(commit));
            let span = |id: ObjectId| Some((repository.resolve(&format!("{id}^")).ok()?, id));
            spans = others.filter_map(|commit| span(commit.id)).collect();
            // History was rewritten, and what the old commits did may be undone.
            if !repository.reaches(head, then) {
                spans.push((repository.merge_base(then, head)?, then));
            }
        }
        let (mut blocks, mut files) = (HashSet::new(), HashSet::new());
        for (earlier, later) in spans.into_iter().filter(|(earlier, later)| earlier != later) {
            for change in code.changes_between(earlier, later)?.changes() {
                blocks.extend([change.label()].into_iter().chain(change.renamed_from()).cloned());
            }
            let changed = repository.diff(Some(earlier), later, &[], 0)?.into_iter();
            files.extend(changed.flat_map(|file| [file.path].into_iter().chain(file.renamed_from)));
        }
        Ok(Self::Changed { blocks, files })
    }

    /// Why what was judged at `spot` no longer stands, if it does not.
    pub(crate) fn why_stale(&self, spot: &Spot) -> Option<String> {
        let (path, block) = (spot.path.as_ref()?, spot.block.as_ref()?);
        let why = match self {
            Self::Unknown => "the commit that was judged is gone".to_owned(),
            Self::Changed { blocks, .. } if blocks.contains(block) => {
                format!("{block} has changed since the triage")
            }
            Self::Changed { files, .. } if spot.kind == SpotKind::File && files.contains(path) => {
                format!("{path} has changed since the triage")
            }
            Self::Changed { .. } => return None,
        };
        Some(format!("{why}: judge it again"))
    }
}
