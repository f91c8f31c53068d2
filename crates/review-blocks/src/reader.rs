//! The blocks of any repository.

use std::collections::{BTreeSet, HashMap, HashSet};

use review_git::{Difference, File, GitError, Tree, path};
use review_model::{Blocks, Change, Label};

use crate::folio::Embedded;
use crate::part::Split;
use crate::reading_order::{Positions, UNLISTED};
use crate::{Builders, Comparison, Remark, Text, changes};

/// Reads files as blocks. Every byte of every file belongs to one.
pub struct Reader {
    builders: Builders,
    /// The directories that are folios.
    folios: Vec<String>,
    renames: changes::Renames,
    remarks: Vec<Remark>,
}

impl Reader {
    /// A reader that takes the directories `folios` for folios, whose manifests are made with `builders`.
    pub fn new(builders: Builders, folios: Vec<String>) -> Self {
        Self { builders, folios, renames: HashMap::new(), remarks: Vec::new() }
    }

    /// Names files, by old path and new, whose renaming [unsettles](Comparison::unsettled) nothing.
    #[must_use]
    pub fn excusing(self, renames: HashMap<String, String>) -> Self {
        Self { renames, ..self }
    }

    /// What was doubtful about the files read so far, apart from those of a comparison's base.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    /// The blocks of `files`, in reading order. A folio's file brings in the blocks of its directory.
    pub fn blocks(&mut self, tree: &Tree, files: &[File]) -> Result<Blocks, GitError> {
        let folio = self.embedded(tree, &self.folio_directories(files.iter()))?;
        let ordinary: Vec<&File> = files.iter().filter(|file| !folio.holds(file)).collect();
        let read = tree.read_each(&ordinary, |file, bytes| {
            let split = Split::of(file, bytes?);
            Ok::<_, GitError>((split.blocks().collect::<Vec<_>>(), split.remark))
        })?;
        let mut blocks: Vec<_> = folio.blocks().collect();
        for read in read {
            let (found, remark) = read?;
            blocks.extend(found);
            self.remarks.extend(remark);
        }
        self.remarks.extend(folio.into_remarks());
        blocks.sort_by(|left, right| left.1.file().cmp(&right.1.file()));
        Ok(blocks.into_iter().collect())
    }

    /// How `head` differs from `base`. Only `differences` are read, and in a folio their directories.
    pub fn compare(
        &mut self,
        base: &Tree,
        head: &Tree,
        differences: &[Difference],
    ) -> Result<Comparison, GitError> {
        let directories = self.folio_directories(differences.iter().map(Difference::file));
        let (old_folio, new_folio) =
            (self.embedded(base, &directories)?, self.embedded(head, &directories)?);
        let old: Vec<&File> = differences
            .iter()
            .filter_map(|differing| differing.old.as_ref())
            .filter(|file| !old_folio.holds(file))
            .collect();
        let new: Vec<&File> = differences
            .iter()
            .filter_map(|differing| differing.new.as_ref())
            .filter(|file| !new_folio.holds(file))
            .collect();

        let new_splits: Vec<Split> = head
            .read_each(&new, |file, bytes| Ok(Split::of(file, bytes?)))?
            .into_iter()
            .collect::<Result<_, GitError>>()?;
        // A file that can no longer be split has changed as a whole; its symbols were not removed.
        let unsplit: HashSet<&str> =
            new_splits.iter().filter(|split| split.is_whole()).map(|split| &*split.path).collect();
        let old_splits = base.read_each(&old, |file, bytes| {
            Ok(if unsplit.contains(&*file.path) {
                Split::whole(file, bytes?)
            } else {
                Split::of(file, bytes?)
            })
        })?;
        let old_splits: Vec<Split> = old_splits.into_iter().collect::<Result<_, GitError>>()?;

        let comparison = join(
            old_folio.compare(&new_folio),
            changes::between(&old_splits, &new_splits, &self.renames),
        );
        self.remarks.extend(
            new_splits.into_iter().filter_map(|split| split.remark).chain(new_folio.into_remarks()),
        );
        Ok(comparison)
    }

    /// The text of each block of `files`. A file that is not text has none.
    pub fn texts(&self, tree: &Tree, files: &[File]) -> Result<HashMap<Label, Text>, GitError> {
        let folio = self.embedded(tree, &self.folio_directories(files.iter()))?;
        let ordinary: Vec<&File> = files.iter().filter(|file| !folio.holds(file)).collect();
        let mut texts: HashMap<Label, Text> = folio.into_texts().collect();
        for found in tree.read_each(&ordinary, |file, bytes| {
            bytes.map(|bytes| Split::of(file, bytes).texts(bytes))
        })? {
            texts.extend(found?);
        }
        Ok(texts)
    }

    /// The labels of the blocks of `files`, in the order in which a reader of the documents meets them.
    pub fn reading_order(&self, tree: &Tree, files: &[File]) -> Result<Vec<Label>, GitError> {
        let folio = self.embedded(tree, &self.folio_directories(files.iter()))?;
        let ordinary: Vec<&File> = files.iter().filter(|file| !folio.holds(file)).collect();
        let (mut positions, mut placed) = (Positions::new(tree, &self.folios), Vec::new());
        for (label, file, rank) in folio.ranks() {
            placed.push((positions.of(file, rank.unwrap_or(UNLISTED), 0)?, label.clone()));
        }
        for split in
            tree.read_each(&ordinary, |file, bytes| bytes.map(|bytes| Split::of(file, bytes)))?
        {
            let split = split?;
            for part in &split.parts {
                placed.push((
                    positions.of(&split.path, UNLISTED, part.lines[0])?,
                    part.label.clone(),
                ));
            }
        }
        placed.sort_by(|left, right| left.0.cmp(&right.0));
        Ok(placed.into_iter().map(|(_, label)| label).collect())
    }

    /// The directories of those of `files` that are in a folio, each with that folio's root.
    fn folio_directories<'a>(
        &self,
        files: impl Iterator<Item = &'a File>,
    ) -> BTreeSet<(String, String)> {
        let in_folio = |file: &File| {
            let root = self
                .folios
                .iter()
                .filter(|root| path::within(root, &file.path).is_some())
                .max_by_key(|root| root.len())?;
            Some((root.clone(), path::split(&file.path).0.to_owned()))
        };
        files
            .filter(|file| file.path.ends_with(".ts") || file.path.ends_with(".md"))
            .filter_map(in_folio)
            .collect()
    }

    fn embedded(
        &self,
        tree: &Tree,
        directories: &BTreeSet<(String, String)>,
    ) -> Result<Embedded, GitError> {
        Embedded::read(tree, directories, &self.builders)
    }
}

/// Both are in reading order. A folio's blocks go where their directory comes.
fn join(folio: Comparison, mut files: Comparison) -> Comparison {
    let directory =
        |change: &Change| change.place().map(|place| format!("{}/", path::split(&place.file).0));
    let (mut changes, mut rest) =
        (Vec::new(), std::mem::take(&mut files.changes).into_iter().peekable());
    for change in folio.changes {
        let directory = directory(&change);
        let is_earlier =
            |other: &Change| other.place().map(|place| &place.file) < directory.as_ref();
        changes.extend(std::iter::from_fn(|| rest.next_if(is_earlier)));
        changes.push(change);
    }
    changes.extend(rest);
    Comparison {
        changes,
        unchanged: folio.unchanged + files.unchanged,
        blocks: folio.blocks.into_iter().chain(files.blocks).collect(),
        unsettled: &folio.unsettled | &files.unsettled,
    }
}
