//! What this machine keeps of a pull request between runs: its latest triage, and a lock.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use review_files::{Staged, read_json_if_present};
use review_flow::{OnGitHub, Warnings};
use review_model::PullRequest;

use crate::{Judged, JudgedBy, RespondError, Triage};

pub(crate) struct TriageCache {
    pull: PullRequest,
    /// Nothing without a cache.
    file: Option<PathBuf>,
}

impl TriageCache {
    pub(crate) fn of(source: &OnGitHub, pull: &PullRequest) -> Self {
        let name = crate::digest(format!("{} {pull}", source.forge().site()).as_bytes());
        Self {
            pull: pull.clone(),
            file: source.cache.as_ref().map(|cache| cache.join(format!("triage/{name}.json"))),
        }
    }

    pub(crate) fn load(&self) -> Result<Triage, RespondError> {
        let saved = self.file.as_deref().map(read_json_if_present).transpose()?;
        saved.flatten().ok_or_else(|| RespondError::NoTriage(self.pull.clone()))
    }

    /// Saves `triage`, with what an earlier one of the same commit knew and it does not.
    pub(crate) fn save(&self, triage: &Triage, warnings: &mut Warnings) {
        let (Some(file), mut merged) = (&self.file, triage.clone()) else { return };
        let earlier = self.load().ok().filter(|earlier| earlier.head == triage.head);
        let is_blank =
            |judged: &Judged| matches!(judged.judged_by, JudgedBy::Nobody | JudgedBy::Failure);
        let ids = triage.threads.iter().map(|judged| judged.spot.reply_target_id);
        let positions: HashMap<_, usize> = ids.zip(0..).collect();
        for known in earlier.into_iter().flat_map(|earlier| earlier.threads) {
            match positions.get(&known.spot.reply_target_id).map(|&at| &mut merged.threads[at]) {
                Some(new) if is_blank(new) && !is_blank(&known) => *new = known,
                Some(_) => {}
                None => merged.threads.push(known),
            }
        }
        let saved = Staged::output(file, &merged).and_then(Staged::put_in_place);
        warnings.add_all(saved.err().map(|error| format!("`reply` will need `--from`: {error}")));
    }

    /// Two runs at once would each find no marker, and both post. The lock ends with the file, or the process.
    pub(crate) fn lock(&self) -> Result<Option<File>, RespondError> {
        let open = |path: &PathBuf| {
            fs::create_dir_all(path.parent()?).ok()?;
            File::create(path.with_extension("lock")).ok()
        };
        match self.file.as_ref().and_then(open) {
            Some(file) if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) => {
                Err(RespondError::Busy(self.pull.clone()))
            }
            held => Ok(held),
        }
    }
}
