//! Splitting each version of a file once, however many commits have it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use review_git::{File, GitError, Mode, ObjectId, Tree};

use crate::part::Split;
use crate::read_each;

/// The files that readers have split. Clones share them, and the default keeps none.
#[derive(Clone, Default)]
pub struct Splits(Option<Arc<Mutex<Known>>>);

type Known = HashMap<(ObjectId, Vec<u8>, Mode), Arc<Split>>;

impl Splits {
    /// These, or if these keep none, ones that keep every file until the last clone is dropped.
    #[must_use]
    pub fn kept(self) -> Self {
        Self(Some(self.0.unwrap_or_default()))
    }

    /// Each of `files`. Only those that are not known yet are read.
    pub(crate) fn of(&self, tree: &Tree, files: &[&File]) -> Result<Vec<Arc<Split>>, GitError> {
        let known = Vec::from_iter(files.iter().map(|file| self.get(file)));
        let unknown = files.iter().zip(&known).filter(|(_, known)| known.is_none());
        let mut read =
            read_each(tree, unknown.map(|(file, _)| *file), |file, bytes| self.split(file, bytes))?
                .into_iter();
        Ok(known.into_iter().filter_map(|known| known.or_else(|| read.next())).collect())
    }

    /// `file`, whose content is `bytes`.
    pub(crate) fn split(&self, file: &File, bytes: &[u8]) -> Arc<Split> {
        self.get(file).unwrap_or_else(|| {
            let split = Arc::new(Split::of(file, bytes));
            if let Some((mut known, key)) = self.lock().zip(key(file)) {
                known.insert(key, split.clone());
            }
            split
        })
    }

    fn get(&self, file: &File) -> Option<Arc<Split>> {
        self.lock()?.get(&key(file)?).cloned()
    }

    fn lock(&self) -> Option<MutexGuard<'_, Known>> {
        Some(self.0.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// A file on disk has none.
fn key(file: &File) -> Option<(ObjectId, Vec<u8>, Mode)> {
    Some((file.object()?, file.path_bytes().to_vec(), file.mode))
}
