//! Some directories of the folios inside a repository.
//!
//! Blocks keep their labels and hashes, but here nothing may escape review: a pin covers prose and
//! manifest together, and every file that is not part of a block is left to be an ordinary one.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;
use review_git::{File, GitError, Mode, Tree, path};
use review_model::tag::VerdictTag;
use review_model::{Aspect, Block, Change, Hash, Label, Location, Place};

use super::compare::{Pair, moved, pair};
use super::manifest::{Manifest, without_names};
use super::{Builders, Entry, is_manifest_or_prose, is_read, may_be_block, sections, stem};
use crate::format::markdown::{self, Markdown};
use crate::{Comparison, Remark, Text, read_each, sha256, sha256_of_all};

#[derive(Default)]
pub(crate) struct Embedded {
    /// In reading order. Their files are given from the tree's root.
    entries: IndexMap<Label, Entry>,
    contents: HashMap<Label, Content>,
    files: HashSet<String>,
    pub(crate) remarks: Vec<Remark>,
}

/// What a block's two files say.
struct Content {
    /// The hash that the folio platform gives it.
    hash: Hash,
    written: String,
    /// Unwrapped.
    prose: Option<String>,
    /// With every line break read as a space, where that is other text.
    former_prose: Option<String>,
    /// Without the block's names, so that a verdict can follow a rename.
    manifest: String,
    exact_manifest: Hash,
}

impl Content {
    fn pin(&self) -> Hash {
        self.pin_with(self.prose.as_ref())
    }

    fn former_pin(&self) -> Option<Hash> {
        self.former_prose.as_ref().map(|prose| self.pin_with(Some(prose)))
    }

    fn pin_with(&self, prose: Option<&String>) -> Hash {
        let things: Vec<&[u8]> =
            [&self.manifest].into_iter().chain(prose).map(String::as_bytes).collect();
        sha256_of_all(&things)
    }
}

impl Embedded {
    /// Reads the directories of those of `near` that are in a folio at one of `roots`.
    pub(crate) fn read<'a>(
        tree: &Tree,
        near: impl Iterator<Item = &'a File>,
        roots: &[String],
        builders: &Builders,
    ) -> Result<Self, GitError> {
        let mut files: Vec<(&str, File)> = Vec::new();
        for (root, directory) in BTreeSet::from_iter(near.filter_map(|file| home_of(file, roots))) {
            let entries = tree.entries_under(directory, 1)?;
            files.extend(entries.into_iter().map(|file| (root, file)).filter(is_wanted));
        }
        let texts = read_each(tree, files.iter().map(|(_, file)| file), |_, bytes| {
            std::str::from_utf8(bytes).ok().map(str::to_owned)
        })?;
        let readable: Vec<(&str, &File, String)> = files
            .iter()
            .zip(texts)
            .filter_map(|((root, file), text)| Some((*root, file, text?)))
            .collect();

        let mut embedded = Self::default();
        for folio in readable.chunk_by(|left, right| left.0 == right.0) {
            embedded.add_folio(
                folio[0].0,
                folio.iter().map(|(_, file, text)| (&*file.path, &**text)).collect(),
                builders,
            );
        }
        embedded.entries.sort_by_cached_key(|_, entry| {
            (
                path::split(&entry.file).0.to_owned(),
                entry.section.as_ref().map_or(usize::MAX, |section| section.rank),
            )
        });
        Ok(embedded)
    }

    fn add_folio(&mut self, root: &str, texts: IndexMap<&str, &str>, builders: &Builders) {
        let sources = texts.iter().filter(|(file, _)| file.ends_with(".ts"));
        let manifests: Vec<_> =
            sources.map(|(file, text)| (*file, Manifest::parse(text, builders))).collect();
        let in_folio = |file| path::within(root, file).unwrap_or(file);
        let mut sections =
            sections::place(manifests.iter().map(|(file, manifest)| (in_folio(file), manifest)));
        for (file, manifest) in &manifests {
            let remark = |message| Remark { file: (*file).to_owned(), message };
            self.remarks.extend(manifest.doubts.iter().cloned().map(remark));
            let Some(block) = manifest.block.clone() else { continue };
            let entry = Entry {
                manifest: block,
                file: (*file).to_owned(),
                prose: None,
                section: sections.remove(in_folio(file)),
            };
            let prose_file = format!("{}.md", stem(file));
            let prose = texts.get(&*prose_file);
            let (unwrapped, former_prose) = prose.map(|prose| markdown::unwrapped(prose)).unzip();
            let content = Content {
                hash: prose.map_or_else(|| entry.manifest.hash.clone(), sha256),
                written: prose.copied().unwrap_or_default().to_owned(),
                prose: unwrapped,
                former_prose: former_prose.flatten(),
                manifest: without_names(texts[file]),
                exact_manifest: sha256(texts[file]),
            };
            match self.add(entry, content) {
                Ok(()) => self
                    .files
                    .extend([(*file).to_owned()].into_iter().chain(prose.map(|_| prose_file))),
                Err(why) => {
                    self.remarks.push(remark(format!("{why}, so its files are ordinary blocks")))
                }
            }
        }
    }

    fn add(&mut self, entry: Entry, content: Content) -> Result<(), String> {
        let label =
            entry.label().filter(VerdictTag::can_name).ok_or("no verdict could name its label")?;
        if let Some(first) = self.entries.get(&label) {
            return Err(format!("{} is labelled `{label}` too", first.file));
        }
        self.contents.insert(label.clone(), content);
        self.entries.insert(label, entry);
        Ok(())
    }

    /// Whether `file` is part of a block.
    pub(crate) fn holds(&self, file: &File) -> bool {
        self.files.contains(&file.path) && file.path.as_bytes() == file.path_bytes()
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = (Label, Block)> {
        self.entries.iter().map(|(label, entry)| {
            let content = &self.contents[label];
            let location = Location::new(&entry.file, [1, entry.manifest.lines]);
            (
                label.clone(),
                entry
                    .block(content.hash.clone())
                    .with_pin(content.pin())
                    .with_former_pin(content.former_pin())
                    .with_location(location),
            )
        })
    }

    /// Each block's label, its manifest, and its rank among those that its directory lists.
    pub(crate) fn ranks(&self) -> impl Iterator<Item = (&Label, &str, Option<usize>)> {
        self.entries.iter().map(|(label, entry)| {
            (label, &*entry.file, entry.section.as_ref().map(|section| section.rank))
        })
    }

    pub(crate) fn into_texts(self) -> impl Iterator<Item = (Label, Text)> {
        let text = |content: Content| Text::new(content.manifest, content.written, Some(&Markdown));
        self.contents.into_iter().map(move |(label, content)| (label, text(content)))
    }

    pub(crate) fn compare(&self, head: &Self) -> Comparison {
        let paired = pair(&self.entries, &head.entries);
        let mut comparison =
            Comparison { blocks: head.blocks().collect(), ..Comparison::default() };
        comparison.changes.extend(
            paired.added.iter().map(|label| Change::added((*label).clone(), head.place(label))),
        );
        for (&Pair { base: (old_label, old), head: (label, new) }, moved) in
            paired.pairs.iter().zip(moved(&paired.pairs))
        {
            let (before, after) = (&self.contents[old_label], &head.contents[label]);
            let is_edited = before.manifest != after.manifest
                || (old_label == label && before.exact_manifest != after.exact_manifest);
            let aspects = [
                (Aspect::Prose, before.prose != after.prose),
                (Aspect::Manifest, is_edited),
                (Aspect::Moved, moved || old.file != new.file),
            ];
            if old_label == label && aspects.iter().all(|(_, holds)| !holds) {
                comparison.unchanged += 1;
                continue;
            }
            let aspects = aspects.into_iter().filter_map(|(aspect, holds)| holds.then_some(aspect));
            comparison.changes.push(Change::changed(
                (old_label.clone(), self.place(old_label)),
                (label.clone(), head.place(label)),
                aspects,
            ));
        }
        comparison.changes.sort_by_key(|change| head.entries.get_index_of(change.label()));
        comparison.changes.extend(
            paired.removed.iter().map(|label| Change::removed((*label).clone(), self.place(label))),
        );
        comparison.changes.sort_by_cached_key(|change| {
            change.place().map(|place| path::split(&place.file).0.to_owned())
        });
        comparison
    }

    fn place(&self, label: &Label) -> Place {
        let (mut place, content) = (self.entries[label].place(), &self.contents[label]);
        (place.pin, place.former_pin) = (Some(content.pin()), content.former_pin());
        place.prose_file = content.prose.as_ref().map(|_| format!("{}.md", stem(&place.file)));
        place
    }
}

/// The root of the innermost folio that `file` could be part of, and its directory.
fn home_of<'a>(file: &'a File, roots: &'a [String]) -> Option<(&'a str, &'a str)> {
    let around = roots.iter().filter(|root| path::within(root, &file.path).is_some());
    let root = around.max_by_key(|root| root.len()).filter(|_| is_manifest_or_prose(&file.path))?;
    Some((root, path::split(&file.path).0))
}

/// A link, or a file that may be run, is an ordinary block, so that its mode is reviewed.
fn is_wanted((root, file): &(&str, File)) -> bool {
    let inside = path::within(root, &file.path).unwrap_or_default();
    let are_directories_read = inside.split('/').rev().skip(1).all(|name| is_read(name, true));
    file.mode == Mode::Plain
        && are_directories_read
        && is_read(inside, false)
        && may_be_block(inside, &[])
}
