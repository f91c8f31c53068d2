//! The answers that an audit has worked out, each kept until its pull request changes.

use std::path::PathBuf;

use review_files::{FileError, Staged};
use review_forge::Pull;
use review_git::ObjectId;
use review_model::{Hash, MergeResult, Outcomes};

/// Where one answer is kept, and what it is good for.
pub(super) struct Slot {
    file: PathBuf,
    key: String,
}

pub(super) struct Cache {
    pub(super) directory: Option<PathBuf>,
    /// Of the policy that stands in where a base has none.
    pub(super) config: Option<Hash>,
}

impl Cache {
    /// A pull request that does not say when it last changed has none.
    pub(super) fn slot(
        &self,
        pull: &Pull,
        base: Option<ObjectId>,
        commit: ObjectId,
    ) -> Option<Slot> {
        let (version, updated) = (env!("CARGO_PKG_VERSION"), pull.updated_at.as_ref()?);
        Some(Slot {
            file: self.directory.as_ref()?.join(format!("{commit}.json")),
            key: Hash::of(format!("{version} {} {updated} {base:?} {:?}", pull.id, self.config))
                .to_string(),
        })
    }
}

impl Slot {
    /// A file that cannot be read is as good as none.
    pub(super) fn read(&self) -> Option<Outcomes> {
        let (key, outcomes): (String, Outcomes) = review_files::read_json(&self.file).ok()?;
        (key == self.key).then_some(outcomes)
    }

    /// What is unknown is no finished answer.
    pub(super) fn keep(&self, outcomes: &Outcomes) -> Result<(), FileError> {
        if outcomes.result() == MergeResult::Unknown {
            return Ok(());
        }
        Staged::bytes(&self.file, &review_files::to_json(&(&self.key, outcomes)))?.put_in_place()
    }
}
