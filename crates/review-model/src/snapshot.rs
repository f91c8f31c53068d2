//! What a reviewer could see at one commit, and what a typed label names there.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use crate::id::alternatives;
use crate::{Blocks, Change, Changeset, Comment, Commit, CommitPrefix, Label, Trail};

/// The blocks of one commit and, where it is known, how they differ from its merge base.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    commit: Commit,
    blocks: Blocks,
    changes: Option<Changes>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Changes {
    changeset: Changeset,
    /// A label has two when one block was removed and another took its label.
    by_label: HashMap<Label, Vec<usize>>,
    /// The labels of the changed files' blocks, by what follows their `#`.
    by_fragment: HashMap<String, Vec<Label>>,
}

/// Why a typed label names no block.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LabelError {
    /// No block has it.
    #[error("no block has that label")]
    Unknown,
    /// It is short for several.
    #[error("it could be {}: write the whole label", alternatives(&.0[..(.0.len()).min(5)]))]
    Ambiguous(Vec<Label>),
    /// It names the changed blocks of a file that has none.
    #[error("that file has no changed block")]
    NoChanges,
}

impl Snapshot {
    /// `blocks`, as they are at `commit`. A verdict here is on a block's hash.
    pub fn new(commit: Commit, blocks: Blocks) -> Self {
        Self { commit, blocks, changes: None }
    }

    /// Gives the changes since the merge base. A verdict here is then on a change: both of its sides.
    #[must_use]
    pub fn with_changeset(self, changeset: Changeset) -> Self {
        let mut by_label: HashMap<Label, Vec<usize>> = HashMap::new();
        for (index, change) in changeset.changes().iter().enumerate() {
            by_label.entry(change.label().clone()).or_default().push(index);
        }
        let files: HashSet<&str> = by_label.keys().map(|label| label.split().0).collect();
        let in_files = self
            .blocks
            .iter()
            .map(|(label, _)| label)
            .filter(|label| files.contains(label.split().0));
        let removed = changeset
            .changes()
            .iter()
            .map(Change::label)
            .filter(|label| self.blocks.get(label.as_str()).is_none());
        let mut by_fragment: HashMap<String, Vec<Label>> = HashMap::new();
        for label in in_files.chain(removed) {
            label.split().1.into_iter().for_each(|fragment| {
                by_fragment.entry(fragment.to_owned()).or_default().push(label.clone())
            });
        }
        Self { changes: Some(Changes { changeset, by_label, by_fragment }), ..self }
    }

    /// The commit.
    pub fn commit(&self) -> &Commit {
        &self.commit
    }

    /// Its blocks. Those of unchanged files may be missing.
    pub fn blocks(&self) -> &Blocks {
        &self.blocks
    }

    /// Its changes since the merge base, if they were given.
    pub fn changeset(&self) -> Option<&Changeset> {
        self.changes.as_ref().map(|changes| &changes.changeset)
    }

    /// The changes under `label`: none, one, or a removal and the block that took its label.
    pub fn changes_of(&self, label: &Label) -> impl Iterator<Item = &Change> {
        let of = |changes: &'_ Changes| changes.by_label.get(label).cloned().unwrap_or_default();
        self.changes.iter().flat_map(move |changes| {
            of(changes).into_iter().map(|index| &changes.changeset.changes()[index])
        })
    }

    /// The block that `typed` names: by its label, or by its `#fragment` if that is unique in the changed files.
    /// Either may be percent-encoded.
    ///
    /// # Errors
    ///
    /// If it names none, or several.
    pub fn resolve(&self, typed: &Label) -> Result<Label, LabelError> {
        let spelled = typed.respelled();
        let is_known = |label: &&Label| {
            self.blocks.get(label.as_str()).is_some() || self.changes_of(label).next().is_some()
        };
        if let Some(label) = [typed, &spelled].into_iter().find(is_known) {
            return Ok(label.clone());
        }
        let short = spelled
            .as_str()
            .strip_prefix('#')
            .and_then(|fragment| self.changes.as_ref()?.by_fragment.get(fragment));
        match short.map(Vec::as_slice) {
            Some([label]) => Ok(label.clone()),
            Some(labels) => Err(LabelError::Ambiguous(
                BTreeSet::from_iter(labels).into_iter().cloned().collect(),
            )),
            None => Err(LabelError::Unknown),
        }
    }

    /// As [`resolve`](Self::resolve), and `path#*` names all the changed blocks of that file.
    ///
    /// # Errors
    ///
    /// If it names none, or is short for several.
    pub fn resolve_all(&self, typed: &Label) -> Result<Vec<Label>, LabelError> {
        let spelled = typed.respelled();
        let (Some(changeset), (path, Some("*"))) = (self.changeset(), spelled.split()) else {
            return self.resolve(typed).map(|label| vec![label]);
        };
        let in_file =
            changeset.changes().iter().map(Change::label).filter(|label| label.split().0 == path);
        let labels: Vec<Label> =
            in_file.cloned().collect::<indexmap::IndexSet<_>>().into_iter().collect();
        if labels.is_empty() { Err(LabelError::NoChanges) } else { Ok(labels) }
    }

    /// The label that an unknown one was probably meant to be.
    pub fn nearest(&self, typed: &Label) -> Option<&Label> {
        crate::nearest::Nearest::new(&self.blocks).to(typed.as_str())
    }
}

/// What a pull request was at earlier times.
///
/// Each error is a clause for the reviewer that says why not, such as "this clone does not have it".
pub trait History {
    /// The commit that the author of `comment` was reading, given the tag's `at:`. Nothing if
    /// there is no telling, and `head` is to be assumed.
    ///
    /// # Errors
    ///
    /// If no verdict may rest on that commit, or on a guess.
    fn commit_read(
        &self,
        comment: &Comment,
        at: Option<&CommitPrefix>,
        head: &Commit,
    ) -> Result<Option<Commit>, String>;

    /// The pull request at an earlier `commit`.
    ///
    /// # Errors
    ///
    /// If it cannot be read.
    fn snapshot(&self, commit: &Commit) -> Result<Arc<Snapshot>, String>;

    /// The pull request at `commit` as the author of `comment` saw it, if its base has since been
    /// replaced: by another branch, or by a force-push.
    ///
    /// # Errors
    ///
    /// If it had, and what it was compared with is not known.
    fn before_retargeting(
        &self,
        _comment: &Comment,
        _commit: &Commit,
    ) -> Result<Option<Arc<Snapshot>>, String> {
        Ok(None)
    }

    /// Where the blocks of an earlier `commit` are in the head, if that can be told.
    fn trail(&self, _commit: &Commit) -> Option<Arc<Trail>> {
        None
    }
}

/// Knows no commit but the head.
pub(crate) struct HeadOnly;

impl History for HeadOnly {
    fn commit_read(
        &self,
        _: &Comment,
        at: Option<&CommitPrefix>,
        head: &Commit,
    ) -> Result<Option<Commit>, String> {
        match at {
            Some(at) if !at.names(head) => {
                Err(format!("`at: {at}` is not the head, and only the head's blocks are at hand"))
            }
            _ => Ok(at.map(|_| head.clone())),
        }
    }

    fn snapshot(&self, _: &Commit) -> Result<Arc<Snapshot>, String> {
        Err("only the head's blocks are at hand".to_owned())
    }
}
