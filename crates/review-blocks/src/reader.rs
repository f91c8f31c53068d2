//! The blocks of any repository.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use review_git::{Difference, File, GitError, Tree, path};
use review_model::{Blocks, Change, Label};

use crate::folio::{Embedded, Positions, UNLISTED};
use crate::part::Split;
use crate::{Builders, Comparison, Remark, Splits, Text, changes, read_each};

/// Reads files as blocks. Every byte of every file belongs to one.
pub struct Reader {
    builders: Builders,
    /// The directories that are folios.
    folios: Vec<String>,
    renames: changes::Renames,
    listed: changes::Listed,
    remarks: Vec<Remark>,
    splits: Splits,
}

impl Reader {
    /// A reader that takes the directories `folios` for folios, whose manifests are made with `builders`.
    pub fn new(builders: Builders, folios: Vec<String>) -> Self {
        Self {
            builders,
            folios,
            renames: HashMap::new(),
            listed: changes::Listed::All,
            remarks: Vec::new(),
            splits: Splits::default(),
        }
    }

    /// Shares what it splits with the other readers that have `splits`.
    #[must_use]
    pub fn sharing(self, splits: Splits) -> Self {
        Self { splits, ..self }
    }

    /// Names files, by old path and new, whose renaming [unsettles](Comparison::unsettled) nothing.
    #[must_use]
    pub fn excusing(self, renames: HashMap<String, String>) -> Self {
        Self { renames, ..self }
    }

    /// Lets a comparison leave out of its [`blocks`](Comparison::blocks) those that have kept their labels, which is quicker.
    #[must_use]
    pub fn listing_relabelled(self) -> Self {
        Self { listed: changes::Listed::Relabelled, ..self }
    }

    /// What was doubtful about the files read so far, apart from those of a comparison's base.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    /// The blocks of `files`, in reading order. A folio's file brings in the blocks of its directory.
    pub fn blocks(&mut self, tree: &Tree, files: &[File]) -> Result<Blocks, GitError> {
        self.blocks_with(tree, files, |_| false)
    }

    /// The same, and for each bare path that `is_named` and that stands for several blocks, one more for all of those.
    pub fn blocks_with(
        &mut self,
        tree: &Tree,
        files: &[File],
        is_named: impl Fn(&Label) -> bool,
    ) -> Result<Blocks, GitError> {
        let (folio, others) = self.apart(tree, files)?;
        let mut blocks: Vec<_> = folio.blocks().collect();
        // A whole repository's text need not be in memory at once.
        for some in others.chunks(2_000) {
            for split in self.splits.of(tree, some)? {
                blocks.extend(split.wider_block().filter(|(label, _)| is_named(label)));
                blocks.extend(split.blocks());
                self.remarks.extend(split.remark.clone());
            }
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

        let new_splits =
            self.splits.of(head, &Vec::from_iter(new.filter(|file| !new_folio.holds(file))))?;
        // A file that can no longer be split has changed as a whole; its symbols were not removed.
        let unsplit: HashSet<&str> =
            new_splits.iter().filter(|split| split.is_whole()).map(|split| &*split.path).collect();
        let (whole, split): (Vec<_>, Vec<_>) = old
            .filter(|file| !old_folio.holds(file))
            .partition(|file| unsplit.contains(&*file.path));
        let mut old_splits = self.splits.of(base, &split)?;
        old_splits.extend(read_each(base, whole.into_iter(), |file, bytes| {
            Arc::new(Split::whole(file, bytes))
        })?);
        old_splits.sort_by(|left, right| left.path.cmp(&right.path));

        let files = changes::between(&old_splits, &new_splits, &self.renames, self.listed);
        let comparison = join(old_folio.compare(&new_folio), files);
        self.remarks.extend(new_splits.iter().filter_map(|split| split.remark.clone()));
        self.remarks.extend(new_folio.remarks);
        Ok(comparison)
    }

    /// The text of each block of `files`. A file that is not text has none.
    pub fn texts(&self, tree: &Tree, files: &[File]) -> Result<HashMap<Label, Text>, GitError> {
        let (folio, others) = self.apart(tree, files)?;
        let texts = read_each(tree, others.into_iter(), |file, bytes| {
            self.splits.split(file, bytes).texts(bytes)
        })?;
        Ok(folio.into_texts().chain(texts.into_iter().flatten()).collect())
    }

    /// The labels of the blocks of `files`, in the order in which a reader of the documents meets them.
    pub fn reading_order(&self, tree: &Tree, files: &[File]) -> Result<Vec<Label>, GitError> {
        let (folio, others) = self.apart(tree, files)?;
        let splits = self.splits.of(tree, &others)?;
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

    /// The folios' blocks that `files` bring in, and the other files.
    fn apart<'f>(
        &self,
        tree: &Tree,
        files: &'f [File],
    ) -> Result<(Embedded, Vec<&'f File>), GitError> {
        let folio = Embedded::read(tree, files.iter(), &self.folios, &self.builders)?;
        let others = files.iter().filter(|file| !folio.holds(file)).collect();
        Ok((folio, others))
    }
}

/// Both are in reading order. A folio's blocks go where their directory comes.
fn join(folio: Comparison, mut files: Comparison) -> Comparison {
    if folio.changes.is_empty() && folio.blocks.is_empty() && folio.unsettled.is_empty() {
        return Comparison { unchanged: folio.unchanged + files.unchanged, ..files };
    }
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
