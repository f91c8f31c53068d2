//! The text of changed blocks, for people to read.

use std::collections::HashMap;

use review_blocks::Text;
use review_git::{Tree, path};
use review_model::{Change, Commit, Label, Place};

use crate::FlowError;
use crate::reading::scope::BlockReader;
use crate::reading::workspace::Version;

/// A changed block in each version that someone may want to compare.
pub struct ChangedText {
    /// How it changed.
    pub change: Change,
    /// It in the base, unless it was added.
    pub base: Option<Excerpt>,
    /// It in the head, unless it was removed.
    pub head: Option<Excerpt>,
    /// It at each earlier commit that is some reviewer's last word on it.
    pub earlier: Vec<(Commit, Excerpt)>,
}

/// One version of a block.
pub struct Excerpt {
    /// Its file, from the repository's root. A folio block's is its manifest.
    pub file: String,
    /// Its text, unless its file is not text or is too large.
    pub text: Option<Text>,
    tree: Tree,
}

impl Excerpt {
    /// Tells its file in this version from every other.
    pub fn place(&self) -> String {
        self.tree.describe(&self.file)
    }

    /// The path that `link` leads to from its file, unless that is outside the repository.
    pub fn resolve(&self, link: &str) -> Option<String> {
        path::resolve(if link.starts_with('/') { "" } else { path::split(&self.file).0 }, link)
    }

    /// The file at `path` in the same version, if it can be read.
    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.tree.read(path).ok()?
    }
}

/// The blocks of some files of one version.
pub(crate) struct Excerpts {
    texts: HashMap<Label, Text>,
    tree: Tree,
}

impl Excerpts {
    pub(crate) fn read<'p>(
        reader: BlockReader<'_>,
        version: &Version,
        paths: impl IntoIterator<Item = &'p str>,
    ) -> Result<Self, FlowError> {
        Ok(Self { texts: reader.texts(version, paths)?, tree: version.tree.clone() })
    }

    pub(crate) fn excerpt(&self, file: &str, label: &Label) -> Excerpt {
        Excerpt {
            file: file.to_owned(),
            text: self.texts.get(label).cloned(),
            tree: self.tree.clone(),
        }
    }
}

/// The texts of `changes`, whose files are given from `root`, in reading order.
///
/// With them comes that order, which also has every other block of their files and of `more_files`.
pub(crate) fn of_changes(
    reader: BlockReader<'_>,
    [base, head]: [&Version; 2],
    changes: &[Change],
    root: &str,
    more_files: &[&str],
) -> Result<(Vec<ChangedText>, Vec<Label>), FlowError> {
    let file = |place: &Place| path::resolve(root, &place.file).unwrap_or_default();
    let [old_files, new_files] = [Change::base, Change::head]
        .map(|side| Vec::from_iter(changes.iter().filter_map(side).map(file)));
    let old = Excerpts::read(reader, base, old_files.iter().map(String::as_str))?;
    let new = Excerpts::read(reader, head, new_files.iter().map(String::as_str))?;
    let in_head = reader.reading_order(
        head,
        new_files.iter().map(String::as_str).chain(more_files.iter().copied()),
    )?;

    // A block that the head lacks stays after the change that came before it.
    let positions: HashMap<&Label, usize> = in_head.iter().zip(1..).collect();
    let mut last = 0;
    let mut placed: Vec<((usize, bool), &Change)> = Vec::new();
    for change in changes {
        let own = change.head().and_then(|_| positions.get(change.label()).copied());
        last = own.unwrap_or(last);
        placed.push(((last, own.is_none()), change));
    }
    placed.sort_by_key(|(position, _)| *position);

    let strays = placed
        .iter()
        .filter(|((_, is_stray), _)| *is_stray)
        .map(|(position, change)| (*position, change.label()));
    let mut order: Vec<_> =
        (1..).map(|position| (position, false)).zip(&in_head).chain(strays).collect();
    order.sort_by_key(|(position, _)| *position);
    let text = |(_, change): &(_, &Change)| ChangedText {
        change: (*change).clone(),
        base: change.base().map(|place| {
            old.excerpt(&file(place), change.renamed_from().unwrap_or(change.label()))
        }),
        head: change.head().map(|place| new.excerpt(&file(place), change.label())),
        earlier: Vec::new(),
    };
    Ok((
        placed.iter().map(text).collect(),
        order.into_iter().map(|(_, label)| label.clone()).collect(),
    ))
}
