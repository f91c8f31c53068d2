//! A folio: a tree of TypeScript manifests, each naming one block, with its prose beside it.

mod builders;
mod compare;
mod embedded;
mod manifest;
mod mask;
mod reading_order;
mod sections;

use std::collections::HashMap;
use std::sync::Arc;

pub use builders::Builders;
pub(crate) use embedded::Embedded;
use indexmap::IndexMap;
use manifest::{BlockManifest, Manifest};
pub(crate) use reading_order::{Positions, UNLISTED};
use review_git::{File, GitError, Listing, ObjectId, Tree, path};
use review_model::tag::VerdictTag;
use review_model::{Block, Blocks, Hash, Label, Location, Place};

use crate::{Remark, read_each, sha256, sha256_of_all};

/// One version of a folio. Its manifests are read; its prose is read when a hash is needed.
pub struct Folio {
    tree: Tree,
    entries: IndexMap<Label, Entry>,
    remarks: Vec<Remark>,
}

struct Entry {
    manifest: Arc<BlockManifest>,
    /// The manifest's path from the folio's root.
    file: String,
    prose: Option<File>,
    section: Option<sections::Placement>,
}

/// Where one version of a folio is.
pub struct FolioPlace<'a> {
    /// The version.
    pub tree: &'a Tree,
    /// The folio's directory in it.
    pub root: &'a str,
    /// Directories in which no block is looked for, from the tree's root.
    pub without_content: Vec<String>,
}

/// A folio's files, with its manifests parsed.
struct Scan {
    sources: Vec<File>,
    manifests: Vec<Manifest>,
    prose: Vec<File>,
    dangling: Vec<String>,
}

/// Reads versions of a folio. A manifest that several commits share is parsed once.
pub struct FolioReader {
    builders: Builders,
    parsed: HashMap<ObjectId, Manifest>,
}

impl FolioReader {
    /// A reader that takes the manifests made with `builders` for blocks.
    pub fn new(builders: Builders) -> Self {
        Self { builders, parsed: HashMap::new() }
    }

    /// The folio at `place`, or nothing if there is no such directory.
    pub fn read(&mut self, place: &FolioPlace<'_>) -> Result<Option<Folio>, GitError> {
        Ok(self.scan(place, place.list()?)?.map(|scan| scan.assemble(place)))
    }

    /// Two versions. Listing and assembling take one core, so each goes beside the other version's parsing.
    pub fn read_both(
        &mut self,
        [first, second]: [&FolioPlace<'_>; 2],
    ) -> Result<[Option<Folio>; 2], GitError> {
        let listing = first.list()?;
        let (scan, listing) = rayon::join(|| self.scan(first, listing), || second.list());
        let (scan, listing) = (scan?, listing?);
        let (first, second) = rayon::join(
            || scan.map(|scan| scan.assemble(first)),
            || self.scan(second, listing).map(|scan| scan.map(|scan| scan.assemble(second))),
        );
        Ok([first, second?])
    }

    fn scan(
        &mut self,
        place: &FolioPlace<'_>,
        listing: Option<Listing>,
    ) -> Result<Option<Scan>, GitError> {
        let Some(Listing { files, dangling }) = listing else { return Ok(None) };
        let (sources, prose): (Vec<File>, Vec<File>) =
            files.into_iter().partition(|file| file.path.ends_with(".ts"));
        Ok(Some(Scan { manifests: self.parse(place.tree, &sources)?, sources, prose, dangling }))
    }

    fn parse(&mut self, tree: &Tree, sources: &[File]) -> Result<Vec<Manifest>, GitError> {
        let known: Vec<Option<Manifest>> =
            sources.iter().map(|file| self.parsed.get(&file.object()?).cloned()).collect();
        let new: Vec<&File> = sources
            .iter()
            .zip(&known)
            .filter(|(_, known)| known.is_none())
            .map(|(file, _)| file)
            .collect();
        let builders = &self.builders;
        let parsed = tree.read_each(&new, |_, bytes| match bytes {
            Ok(bytes) => Ok(Manifest::parse(&String::from_utf8_lossy(bytes), builders)),
            Err(GitError::Unreadable { cause, .. }) => Ok(Manifest::unreadable(&cause)),
            Err(error) => Err(error),
        })?;
        let parsed: Vec<Manifest> = parsed.into_iter().collect::<Result<_, _>>()?;
        self.parsed.extend(
            new.iter()
                .zip(&parsed)
                .filter_map(|(file, manifest)| Some((file.object()?, manifest.clone()))),
        );
        let mut parsed = parsed.into_iter();
        Ok(known.into_iter().filter_map(|known| known.or_else(|| parsed.next())).collect())
    }
}

impl FolioPlace<'_> {
    fn list(&self) -> Result<Option<Listing>, GitError> {
        self.tree.list(self.root, &is_read)
    }

    fn remark(&self, file: &str, message: String) -> Remark {
        Remark { file: self.tree.describe(&path::join(self.root, file)), message }
    }
}

impl Scan {
    fn assemble(self, place: &FolioPlace<'_>) -> Folio {
        let mut folio = Folio::empty(place.tree.clone());
        let dangling = self.dangling.iter().map(|file| {
            place.remark(file, "this link leads to no file here, so it is passed over".to_owned())
        });
        folio.remarks.extend(dangling);
        let mut sections = sections::place(
            self.sources.iter().map(|file| file.path.as_str()).zip(&self.manifests),
        );
        let prose: HashMap<&str, &File> =
            self.prose.iter().map(|file| (stem(&file.path), file)).collect();
        let skipped: Vec<&str> = place
            .without_content
            .iter()
            .filter_map(|directory| path::within(place.root, directory))
            .collect();

        folio.entries.reserve(self.sources.len());
        for (source, manifest) in self
            .sources
            .iter()
            .zip(self.manifests)
            .filter(|(file, _)| may_be_block(&file.path, &skipped))
        {
            let mut doubts = manifest.doubts;
            if let Some(manifest) = manifest.block {
                let (prose, section) = (
                    prose.get(stem(&source.path)).copied().cloned(),
                    sections.remove(&source.path),
                );
                doubts.extend(folio.add(Entry {
                    manifest,
                    file: source.path.clone(),
                    prose,
                    section,
                }));
            }
            folio
                .remarks
                .extend(doubts.into_iter().map(|message| place.remark(&source.path, message)));
        }
        folio
    }
}

fn is_read(path: &str, is_directory: bool) -> bool {
    let name = path::split(path).1;
    !name.starts_with('.') && name != "node_modules" && (is_directory || is_manifest_or_prose(name))
}

fn is_manifest_or_prose(path: &str) -> bool {
    path.ends_with(".ts") || path.ends_with(".md")
}

fn may_be_block(path: &str, skipped: &[&str]) -> bool {
    !path.split('/').any(|name| name == "lean")
        && !skipped
            .iter()
            .any(|directory| !directory.is_empty() && path::within(directory, path).is_some())
}

/// A `.ts` or `.md` path without that ending.
fn stem(path: &str) -> &str {
    &path[..path.len() - ".ts".len()]
}

impl Folio {
    /// A folio with no blocks, as in a version from before it was started.
    pub fn empty(tree: Tree) -> Self {
        Self { tree, entries: IndexMap::new(), remarks: Vec::new() }
    }

    /// Adds a block, and says what is doubtful about its label.
    fn add(&mut self, entry: Entry) -> Option<String> {
        let label = entry.label()?;
        match self.entries.insert(label.clone(), entry) {
            Some(hidden) => Some(format!(
                "{} is labelled `{label}` too, and is hidden by this block: give each its own label",
                hidden.file
            )),
            None if VerdictTag::can_name(&label) => None,
            None => Some(format!(
                "no verdict can name the label `{label}`: take out its spaces and commas"
            )),
        }
    }

    /// What was doubtful about its files.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    /// Whether it has no blocks.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Its blocks, with just the keys of the folio platform's `blocks.json`.
    pub fn blocks(&self) -> Result<Blocks, GitError> {
        self.blocks_with(|block, _, _| block)
    }

    /// Its blocks, each with its manifest's file and lines.
    pub fn located_blocks(&self) -> Result<Blocks, GitError> {
        self.blocks_with(|block, entry, _| block.with_location(entry.location("")))
    }

    /// Its blocks, each with a pin that covers prose and manifest, and its file from the tree's `root`.
    fn pinned_blocks(&self, root: &str) -> Result<Blocks, GitError> {
        self.blocks_with(|block, entry, prose| {
            let hashes: Vec<&[u8]> = [&entry.manifest.hash]
                .into_iter()
                .chain(prose)
                .map(|hash| hash.as_str().as_bytes())
                .collect();
            block.with_pin(sha256_of_all(&hashes)).with_location(entry.location(root))
        })
    }

    fn blocks_with(
        &self,
        finish: impl Fn(Block, &Entry, Option<&Hash>) -> Block,
    ) -> Result<Blocks, GitError> {
        let prose = self.prose_hashes(self.entries.values())?;
        let blocks = self.entries.iter().zip(prose).map(|((label, entry), prose)| {
            (
                label.clone(),
                finish(
                    entry.block(prose.as_ref().unwrap_or(&entry.manifest.hash).clone()),
                    entry,
                    prose.as_ref(),
                ),
            )
        });
        Ok(blocks.collect())
    }

    /// The hash of each entry's prose, if it has any.
    fn prose_hashes<'a>(
        &self,
        entries: impl Iterator<Item = &'a Entry> + Clone,
    ) -> Result<Vec<Option<Hash>>, GitError> {
        let files = entries.clone().filter_map(|entry| entry.prose.as_ref());
        let hash = |_: &File, bytes: &[u8]| sha256(String::from_utf8_lossy(bytes).as_bytes());
        let mut hashes = read_each(&self.tree, files, hash)?.into_iter();
        Ok(entries.map(|entry| entry.prose.as_ref().and_then(|_| hashes.next())).collect())
    }
}

impl Entry {
    fn label(&self) -> Option<Label> {
        self.manifest.label.clone().or_else(|| stem(path::split(&self.file).1).parse().ok())
    }

    fn block(&self, hash: Hash) -> Block {
        let block = Block::new(hash).with_renamed_from(self.manifest.renamed_from.clone());
        block.with_section(self.section_key().map(str::to_owned))
    }

    fn location(&self, root: &str) -> Location {
        Location::new(path::join(root, &self.file), [1, self.manifest.lines])
    }

    fn section_key(&self) -> Option<&str> {
        self.section.as_ref().map(|section| &*section.key)
    }

    fn index(&self) -> Option<usize> {
        self.section.as_ref().map(|section| section.index)
    }

    fn place(&self) -> Place {
        let mut place = Place::new(&self.file, &*self.manifest.kind);
        (place.section, place.index) = (self.section_key().map(str::to_owned), self.index());
        place
    }
}
