//! What a reviewer could see at one commit, and what a typed label names there.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use crate::id::alternatives;
use crate::{Blocks, Change, Changeset, Comment, Commit, CommitPrefix, Label, Trail};

/// The blocks of one commit and, where it is known, how they differ from its merge base.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    commit: Commit,
    blocks: Blocks,
    changes: Option<Changes>,
}

#[derive(Clone, Debug)]
struct Changes {
    changeset: Changeset,
    /// A label has two when one block was removed and another took its label.
    by_label: HashMap<Label, Vec<usize>>,
    /// The labels of the changed files' blocks, by what follows their `#`. Most snapshots are never asked.
    by_fragment: OnceLock<HashMap<String, Vec<Label>>>,
    /// The changes that a bare path names together.
    by_whole: HashMap<Label, Vec<usize>>,
}

/// The rest follows from it.
impl PartialEq for Changes {
    fn eq(&self, other: &Self) -> bool {
        self.changeset == other.changeset
    }
}

impl Eq for Changes {}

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
        let mut by_whole: HashMap<Label, Vec<usize>> = HashMap::new();
        for (index, change) in changeset.changes().iter().enumerate() {
            change
                .part_of
                .iter()
                .for_each(|it| by_whole.entry(it.label.clone()).or_default().push(index));
            by_label.entry(change.label().clone()).or_default().push(index);
        }
        let by_fragment = OnceLock::new();
        Self { changes: Some(Changes { changeset, by_label, by_fragment, by_whole }), ..self }
    }

    fn labels_by_fragment(
        &self,
        Changes { changeset, by_label, .. }: &Changes,
    ) -> HashMap<String, Vec<Label>> {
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
            let fragment = label.split().1;
            // A method may be named without the types that tell it from its overloads.
            let unsigned = fragment.and_then(|it| Some(it.split_once('(')?.0));
            fragment.into_iter().chain(unsigned).for_each(|fragment| {
                by_fragment.entry(fragment.to_owned()).or_default().push(label.clone())
            });
        }
        by_fragment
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

    /// The changes that are [part of](Change::with_part_of) the wider block `label`.
    pub(crate) fn parts_of(&self, label: &Label) -> Vec<&Change> {
        let Some(Changes { changeset, by_whole, .. }) = &self.changes else { return Vec::new() };
        by_whole
            .get(label)
            .into_iter()
            .flatten()
            .map(|&index| &changeset.changes()[index])
            .collect()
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
        let (path, fragment) = spelled.split();
        let short = fragment.zip(self.changes.as_ref()).and_then(|(fragment, changes)| {
            changes.by_fragment.get_or_init(|| self.labels_by_fragment(changes)).get(fragment)
        });
        let mut short = BTreeSet::from_iter(short.into_iter().flatten());
        short.retain(|label| path.is_empty() || label.path() == path);
        match Vec::from_iter(short.into_iter().cloned()) {
            labels if labels.len() > 1 => Err(LabelError::Ambiguous(labels)),
            mut labels => labels.pop().ok_or(LabelError::Unknown),
        }
    }

    /// As [`resolve`](Self::resolve), and `path#*` names all the changed blocks of that file. So does
    /// its bare path, if that was one block before revpin learned to split it.
    ///
    /// # Errors
    ///
    /// If it names none, or is short for several.
    pub fn resolve_all(&self, typed: &Label) -> Result<Vec<Label>, LabelError> {
        let spelled = typed.respelled();
        let parts = self.parts_of(&spelled).into_iter().map(|change| change.label().clone());
        let parts: indexmap::IndexSet<Label> = parts.collect();
        if !parts.is_empty() {
            return Ok(parts.into_iter().collect());
        }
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
