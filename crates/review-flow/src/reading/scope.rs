//! Reading versions as blocks: the whole repository, or one folio.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use review_blocks::{Builders, Comparison, Folio, FolioPlace, FolioReader, Reader, Text, path_of};
use review_coverage::Policy;
use review_git::{Difference, File, Tree, path};
use review_kg::Declaration;
use review_model::{Blocks, Change, Changeset, Label, Trail};

use crate::reading::workspace::Version;
use crate::{FlowError, Warnings, Workspace};

/// Which files are read as blocks.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// One folio, read as the folio platform reads it. Without it, the whole repository.
    pub folio: Option<PathBuf>,
    /// Builders of folio blocks, besides the usual ones.
    pub builders: Vec<String>,
}

/// A [`Scope`], with what the policy adds to it.
#[derive(Clone, Copy)]
pub(crate) struct BlockReader<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) scope: &'a Scope,
    pub(crate) policy: &'a Policy,
}

pub(crate) type Paths = BTreeSet<Vec<u8>>;

/// Two versions, compared.
pub(crate) struct Compared {
    pub(crate) changeset: Changeset,
    /// The head's blocks, as far as they were read.
    pub(crate) blocks: Blocks,
    unsettled: HashSet<Label>,
}

/// How much a comparison tells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// The changeset and the relabelled blocks. For a folio it is the platform's, for which unchanged prose need not be read.
    Changes,
    /// Also the head's blocks, and the hashes that verdicts are pinned to.
    Pins,
}

impl BlockReader<'_> {
    /// The blocks of `version` at or under `paths`, or all of them.
    pub(crate) fn blocks(
        &self,
        version: &Version,
        paths: &[String],
        warnings: &mut Warnings,
    ) -> Result<Blocks, FlowError> {
        if let Some(root) = self.folio_root(version)? {
            let folio = FolioReader::new(self.builders()).read(&folio_at(&version.tree, &root)?)?;
            let folio = folio.ok_or_else(|| FlowError::NoFolio(version.tree.describe(&root)))?;
            note_doubts(&folio, &version.tree.describe(&root), warnings);
            return Ok(folio.located_blocks()?);
        }
        let mut files = if paths.is_empty() { version.tree.entries()? } else { Vec::new() };
        for path in paths {
            let found = version.tree.entries_under(path, usize::MAX)?;
            if found.is_empty() {
                return Err(FlowError::NoFiles(version.tree.describe(path)));
            }
            files.extend(found);
        }
        let mut reader = self.splitter(&[&version.tree], files.iter())?;
        let blocks = reader.blocks(&version.tree, &files)?;
        warnings.add_all(reader.remarks());
        Ok(blocks)
    }

    pub(crate) fn compare(
        &self,
        base: &Version,
        head: &Version,
        detail: Detail,
        warnings: &mut Warnings,
    ) -> Result<Compared, FlowError> {
        self.compare_among(base, head, None, detail, warnings)
    }

    /// The same for the files at `paths` alone, if any are given.
    pub(crate) fn compare_among(
        &self,
        base: &Version,
        head: &Version,
        paths: Option<&Paths>,
        detail: Detail,
        warnings: &mut Warnings,
    ) -> Result<Compared, FlowError> {
        let root = self.folio_root(head)?;
        let (comparison, ignored) = match &root {
            Some(root) => (self.compare_folio(base, head, root, detail, warnings)?, 0),
            None => self.compare_files(
                [&base.tree, &head.tree],
                paths,
                HashMap::new(),
                detail,
                warnings,
            )?,
        };
        let Comparison { changes, unchanged, blocks, unsettled } = comparison;
        let folio = root.filter(|root| !root.is_empty()).unwrap_or_else(|| ".".to_owned());
        let changeset = Changeset::new(folio, base.revision(), head.revision(), changes, unchanged)
            .with_ignored(ignored);
        Ok(Compared { changeset, blocks, unsettled })
    }

    /// Where the blocks of `earlier` are in `later`, by a comparison of some paths. Verdicts go along through the `harmless` renames of files.
    pub(crate) fn trail(
        &self,
        earlier: &Version,
        later: &Version,
        (compared, paths): (Compared, Option<&Paths>),
        harmless: impl FnOnce() -> HashMap<String, String>,
    ) -> Result<Trail, FlowError> {
        let unheard = &mut Warnings::default();
        let Compared { changeset, mut unsettled, blocks } = compared;
        let is_renamed =
            |change: &Change| change.renamed_from().is_some_and(|old| unsettled.contains(old));
        let renames = changeset.changes().iter().any(is_renamed).then(harmless);
        if let Some(renames) = renames.filter(|renames| !renames.is_empty()) {
            unsettled = self
                .compare_files(
                    [&earlier.tree, &later.tree],
                    paths,
                    renames,
                    Detail::Changes,
                    unheard,
                )?
                .0
                .unsettled;
        }
        Ok(Trail::of(&changeset).relabelling(&blocks).unsettling(unsettled))
    }

    /// Also counts the files that need no review.
    fn compare_files(
        &self,
        [base, head]: [&Tree; 2],
        paths: Option<&Paths>,
        harmless_renames: HashMap<String, String>,
        detail: Detail,
        warnings: &mut Warnings,
    ) -> Result<(Comparison, usize), FlowError> {
        let mut differences = match paths {
            Some(paths) => base.differences_at(head, paths.iter().map(Vec::as_slice))?,
            None => base.differences(head)?,
        };
        let all = differences.len();
        let ignored = self.ignored_among(&differences, [base, head])?;
        differences.retain(|difference| !ignored.contains(&difference.file().path));
        let records = review_kg::records_among(base, head, &differences)?;
        differences.retain(|difference| !records.contains(&difference.file().path));

        let reader = self.splitter(&[base, head], differences.iter().map(Difference::file))?;
        let mut reader = reader.excusing(harmless_renames);
        if detail == Detail::Changes {
            reader = reader.listing_relabelled();
        }
        let comparison = reader.compare(base, head, &differences)?;
        warnings.add_all(reader.remarks());
        Ok((comparison, all - differences.len()))
    }

    /// A requirement on either file of a folio block outweighs `ignore` for both.
    fn ignored_among(
        &self,
        differences: &[Difference],
        trees: [&Tree; 2],
    ) -> Result<HashSet<String>, FlowError> {
        let ignored =
            differences.iter().map(Difference::file).filter(|file| self.policy.ignores(&file.path));
        let has_required_twin = |file: &&File| {
            let stem = file.path.strip_suffix(".md").or(file.path.strip_suffix(".ts"));
            stem.is_some_and(|stem| {
                ["md", "ts"]
                    .iter()
                    .any(|end| self.policy.has_requirement_on(&format!("{stem}.{end}")))
            })
        };
        let (doubtful, mut ignored): (Vec<&File>, Vec<_>) = ignored.partition(has_required_twin);
        let folios = self.folios(&trees, doubtful.iter().copied())?;
        let is_in_folio =
            |file: &File| folios.iter().any(|root| path::within(root, &file.path).is_some());
        ignored.extend(doubtful.into_iter().filter(|file| !is_in_folio(file)));
        Ok(ignored.into_iter().map(|file| file.path.clone()).collect())
    }

    fn compare_folio(
        &self,
        base: &Version,
        head: &Version,
        root: &str,
        detail: Detail,
        warnings: &mut Warnings,
    ) -> Result<Comparison, FlowError> {
        let mut reader = FolioReader::new(self.builders());
        let base_root = self.folio_root(base)?.unwrap_or_default();
        let [new, old] =
            reader.read_both([&folio_at(&head.tree, root)?, &folio_at(&base.tree, &base_root)?])?;
        // A commit may have removed the folio. Files on disk that lack it are the wrong ones.
        if new.is_none() && (old.is_none() || head.commit_id().is_none()) {
            return Err(FlowError::NoFolio(head.tree.describe(root)));
        }
        let [old, new] = [(old, base), (new, head)]
            .map(|(folio, version)| folio.unwrap_or_else(|| Folio::empty(version.tree.clone())));
        if detail == Detail::Pins && old.is_empty() && new.is_empty() {
            return Err(FlowError::NoFolio(head.tree.describe(root)));
        }
        note_doubts(&new, &head.tree.describe(root), warnings);
        let comparison =
            if detail == Detail::Pins { old.compare_pinned(&new, root) } else { old.compare(&new) };
        // Freeing tens of thousands of entries need not hold up the answer.
        rayon::spawn(move || drop((old, new, reader)));
        Ok(comparison?)
    }

    /// Adds to `known` those of `labels` that `version` has in files that were not read.
    pub(crate) fn with_named(
        &self,
        known: Blocks,
        version: &Version,
        labels: &BTreeSet<Label>,
    ) -> Result<Blocks, FlowError> {
        let unknown: Vec<&Label> =
            labels.iter().filter(|label| known.get(label.as_str()).is_none()).collect();
        if unknown.is_empty() || self.scope.folio.is_some() {
            return Ok(known);
        }
        let tree = &version.tree;
        let paths: BTreeSet<Vec<u8>> = unknown.iter().map(|label| path_of(label)).collect();
        let mut files = tree.entries_at(paths.iter().map(Vec::as_slice))?;
        // A folio's label says nothing of its file.
        if unknown.iter().any(|label| label.fragment().is_none() && !label.path().contains('/')) {
            let declared = Declaration::nearest(tree, "")?;
            let near: BTreeSet<&str> = known
                .iter()
                .filter_map(|(_, block)| block.file())
                .map(|file| path::split(file).0)
                .collect();
            let near = review_kg::folios_around(tree, near.into_iter())?;
            for root in declared
                .directories_of("folio")
                .chain(self.policy.folios())
                .chain(near.iter().map(String::as_str))
            {
                files.extend(
                    tree.entries_under(root, usize::MAX)?
                        .into_iter()
                        .filter(|file| file.path.ends_with(".ts")),
                );
            }
        }
        let found = self
            .splitter(&[tree], files.iter())?
            .blocks_with(tree, &files, |label| labels.contains(label))?;
        Ok(found.into_iter().chain(known).collect())
    }

    /// The blocks of the file at `path`; in a folio, those of its directory.
    pub(crate) fn blocks_of(&self, version: &Version, path: &str) -> Result<Blocks, FlowError> {
        let files = files_at(version, [path])?;
        Ok(self.splitter_of(version, &files)?.blocks(&version.tree, &files)?)
    }

    /// The text of each block of the files at `paths`.
    pub(crate) fn texts<'p>(
        &self,
        version: &Version,
        paths: impl IntoIterator<Item = &'p str>,
    ) -> Result<HashMap<Label, Text>, FlowError> {
        let files = files_at(version, paths)?;
        Ok(self.splitter_of(version, &files)?.texts(&version.tree, &files)?)
    }

    /// The labels of their blocks, in reading order.
    pub(crate) fn reading_order<'p>(
        &self,
        version: &Version,
        paths: impl IntoIterator<Item = &'p str>,
    ) -> Result<Vec<Label>, FlowError> {
        let files = files_at(version, paths)?;
        Ok(self.splitter_of(version, &files)?.reading_order(&version.tree, &files)?)
    }

    pub(crate) fn folio_root(&self, version: &Version) -> Result<Option<String>, FlowError> {
        let Some(folio) = &self.scope.folio else { return Ok(None) };
        let outside = || FlowError::Outside { path: folio.clone(), version: version.name.clone() };
        self.workspace.path_in(version, folio).ok_or_else(outside).map(Some)
    }

    fn builders(&self) -> Builders {
        Builders::with(&self.scope.builders)
    }

    fn splitter_of(&self, version: &Version, files: &[File]) -> Result<Reader, FlowError> {
        match self.folio_root(version)? {
            Some(root) => Ok(Reader::new(self.builders(), vec![root])),
            None => self.splitter(&[&version.tree], files.iter()),
        }
    }

    fn splitter<'f>(
        &self,
        trees: &[&Tree],
        files: impl Iterator<Item = &'f File>,
    ) -> Result<Reader, FlowError> {
        Ok(Reader::new(self.builders(), self.folios(trees, files)?)
            .sharing(self.workspace.splits.clone()))
    }

    /// The policy's folios, and those that any of `trees` declares around `files`.
    fn folios<'f>(
        &self,
        trees: &[&Tree],
        files: impl Iterator<Item = &'f File>,
    ) -> Result<Vec<String>, FlowError> {
        let candidates =
            files.filter(|file| file.path.ends_with(".ts") || file.path.ends_with(".md"));
        let directories: BTreeSet<&str> =
            candidates.map(|file| path::split(&file.path).0).collect();
        let mut folios: Vec<String> = self.policy.folios().map(str::to_owned).collect();
        for tree in trees {
            folios.extend(review_kg::folios_around(tree, directories.iter().copied())?);
        }
        Ok(folios)
    }
}

fn files_at<'p>(
    version: &Version,
    paths: impl IntoIterator<Item = &'p str>,
) -> Result<Vec<File>, FlowError> {
    Ok(version.tree.entries_at(BTreeSet::from_iter(paths).into_iter().map(str::as_bytes))?)
}

pub(crate) fn folio_at<'a>(tree: &'a Tree, root: &'a str) -> Result<FolioPlace<'a>, FlowError> {
    let without_content =
        Declaration::nearest(tree, root)?.without_content().map(str::to_owned).collect();
    Ok(FolioPlace { tree, root, without_content })
}

pub(crate) fn note_doubts(folio: &Folio, name: &str, warnings: &mut Warnings) {
    warnings.add_all(folio.remarks());
    if folio.is_empty() {
        warnings.add(format!(
            "{name} holds no blocks: check that `--folio` names the directory with the manifests"
        ));
    }
}
