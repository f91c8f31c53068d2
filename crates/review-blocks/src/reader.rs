//! The blocks of any repository.

use std::collections::{HashMap, HashSet};

use review_git::{Difference, File, GitError, Tree, path};
use review_model::{Blocks, Change, Label};

use crate::folio::{Embedded, Positions, UNLISTED};
use crate::part::Split;
use crate::{Builders, Comparison, Remark, Text, changes, read_each};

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
        let (folio, read) =
            self.read(tree, files, |split, _| (Vec::from_iter(split.blocks()), split.remark))?;
        let mut blocks: Vec<_> = folio.blocks().collect();
        for (found, remark) in read {
            blocks.extend(found);
            self.remarks.extend(remark);
        }
        self.remarks.extend(folio.remarks);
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
        let near = differences.iter().map(Difference::file);
        let folio_in = |tree| Embedded::read(tree, near.clone(), &self.folios, &self.builders);
        let (old_folio, new_folio) = (folio_in(base)?, folio_in(head)?);
        let old = differences.iter().filter_map(|differing| differing.old.as_ref());
        let new = differences.iter().filter_map(|differing| differing.new.as_ref());

        let new_splits = read_each(head, new.filter(|file| !new_folio.holds(file)), Split::of)?;
        // A file that can no longer be split has changed as a whole; its symbols were not removed.
        let unsplit: HashSet<&str> =
            new_splits.iter().filter(|split| split.is_whole()).map(|split| &*split.path).collect();
        let old_splits =
            read_each(base, old.filter(|file| !old_folio.holds(file)), |file, bytes| {
                let split = if unsplit.contains(&*file.path) { Split::whole } else { Split::of };
                split(file, bytes)
            })?;

        let files = changes::between(&old_splits, &new_splits, &self.renames);
        let comparison = join(old_folio.compare(&new_folio), files);
        self.remarks.extend(new_splits.into_iter().filter_map(|split| split.remark));
        self.remarks.extend(new_folio.remarks);
        Ok(comparison)
    }

    /// The text of each block of `files`. A file that is not text has none.
    pub fn texts(&self, tree: &Tree, files: &[File]) -> Result<HashMap<Label, Text>, GitError> {
        let (folio, texts) = self.read(tree, files, |split, bytes| split.texts(bytes))?;
        Ok(folio.into_texts().chain(texts.into_iter().flatten()).collect())
    }

    /// The labels of the blocks of `files`, in the order in which a reader of the documents meets them.
    pub fn reading_order(&self, tree: &Tree, files: &[File]) -> Result<Vec<Label>, GitError> {
        let (folio, splits) = self.read(tree, files, |split, _| split)?;
        let (mut positions, mut placed) = (Positions::new(tree, &self.folios), Vec::new());
        for (label, file, rank) in folio.ranks() {
            placed.push((positions.of(file, rank.unwrap_or(UNLISTED), 0)?, label.clone()));
        }
        for split in &splits {
            for part in &split.parts {
                let position = positions.of(&split.path, UNLISTED, part.lines[0])?;
                placed.push((position, part.label.clone()));
            }
        }
        placed.sort_by(|left, right| left.0.cmp(&right.0));
        Ok(placed.into_iter().map(|(_, label)| label).collect())
    }

    /// The folios' blocks that `files` bring in, and what `digest` makes of each other file.
    fn read<T: Send>(
        &self,
        tree: &Tree,
        files: &[File],
        digest: impl Fn(Split, &[u8]) -> T + Sync,
    ) -> Result<(Embedded, Vec<T>), GitError> {
        let folio = Embedded::read(tree, files.iter(), &self.folios, &self.builders)?;
        let others = files.iter().filter(|file| !folio.holds(file));
        let read = read_each(tree, others, |file, bytes| digest(Split::of(file, bytes), bytes))?;
        Ok((folio, read))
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
