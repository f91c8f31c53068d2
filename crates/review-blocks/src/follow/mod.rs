//! Following: which part of the head each part of the base became.
//!
//! Sure things go first: equal paths, the authors' own ids, equal content. What is left is paired by
//! likeness, and only where one candidate clearly leads: a wrong pair is worse than none.

mod exact;
mod files;
mod likeness;
mod terms;

pub(crate) use terms::Terms;

use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use crate::part::{Part, Split};

/// The files of one version, with their parts numbered in reading order.
pub(crate) struct Side<'a> {
    pub(crate) files: &'a [Arc<Split>],
    pub(crate) parts: Vec<&'a Part>,
    /// The file of each part.
    pub(crate) file_of: Vec<usize>,
    /// The first part of each file, and then the number of parts.
    starts: Vec<usize>,
}

impl<'a> Side<'a> {
    fn new(files: &'a [Arc<Split>]) -> Self {
        let mut side = Self { files, parts: Vec::new(), file_of: Vec::new(), starts: vec![0] };
        for (file, split) in files.iter().enumerate() {
            side.parts.extend(&split.parts);
            side.file_of.resize(side.parts.len(), file);
            side.starts.push(side.parts.len());
        }
        side
    }

    /// The part that stands for `file`.
    pub(crate) fn own(&self, file: usize) -> usize {
        self.starts[file]
    }

    /// The sections or symbols of `file`.
    pub(crate) fn inner(&self, file: usize) -> Range<usize> {
        self.starts[file] + 1..self.starts[file + 1]
    }

    pub(crate) fn parent(&self, part: usize) -> usize {
        self.own(self.file_of[part]) + self.parts[part].parent
    }

    pub(crate) fn before(&self, part: usize) -> Option<usize> {
        part.checked_sub(1).filter(|&before| self.file_of[before] == self.file_of[part])
    }

    pub(crate) fn after(&self, part: usize) -> Option<usize> {
        Some(part + 1).filter(|&after| self.file_of.get(after) == Some(&self.file_of[part]))
    }
}

/// Which part of the base is which part of the head. Two files are paired when their own parts are.
pub(crate) struct Pairing<'a> {
    pub(crate) old: Side<'a>,
    pub(crate) new: Side<'a>,
    pub(crate) new_of: Vec<Option<usize>>,
    pub(crate) old_of: Vec<Option<usize>>,
    /// For an old part, the one part of the paired file that has its name; and the reverse.
    namesakes: Vec<Option<usize>>,
    namesakes_back: Vec<Option<usize>>,
}

impl<'a> Pairing<'a> {
    pub(crate) fn of(old: &'a [Arc<Split>], new: &'a [Arc<Split>]) -> Self {
        let (old, new) = (Side::new(old), Side::new(new));
        let (new_of, old_of) = (vec![None; old.parts.len()], vec![None; new.parts.len()]);
        let (namesakes, namesakes_back) = (new_of.clone(), old_of.clone());
        let mut pairing = Self { old, new, new_of, old_of, namesakes, namesakes_back };
        pairing.pair_files_by_path();
        pairing.pair_equal_files();
        pairing.pair_equal_parts_across_files();
        pairing.pair_files_by_parts();
        pairing.pair_by_likeness();
        // A file whose every part was edited is known to be renamed only now.
        if pairing.pair_files_by_parts() {
            pairing.pair_by_likeness();
        }
        pairing
    }

    fn join(&mut self, old: usize, new: usize) {
        if self.are_free(old, new) {
            (self.new_of[old], self.old_of[new]) = (Some(new), Some(old));
        }
    }

    fn note_namesakes(&mut self, old: usize, new: usize) {
        (self.namesakes[old], self.namesakes_back[new]) = (Some(new), Some(old));
    }

    fn are_free(&self, old: usize, new: usize) -> bool {
        self.new_of[old].is_none() && self.old_of[new].is_none()
    }

    /// Whether both are there and are paired, or both are missing, as at the end of a file.
    pub(crate) fn agree(&self, old: Option<usize>, new: Option<usize>) -> bool {
        old.map(|old| self.new_of[old]) == new.map(Some)
    }

    /// The file of the base that the head's `file` was.
    pub(crate) fn old_file(&self, file: usize) -> Option<usize> {
        self.old_of[self.new.own(file)].map(|own| self.old.file_of[own])
    }

    /// Whether the two parts are in one file, or in a file and what it was renamed to.
    pub(crate) fn share_file(&self, old: usize, new: usize) -> bool {
        self.new_of[self.old.own(self.old.file_of[old])]
            == Some(self.new.own(self.new.file_of[new]))
    }
}

/// The items of the two sides that have one key, for each key that both have, in the old side's order.
fn groups<Key: Eq + Hash>(
    old: impl Iterator<Item = (Key, usize)>,
    new: impl Iterator<Item = (Key, usize)>,
) -> Vec<(Vec<usize>, Vec<usize>)> {
    let mut groups: indexmap::IndexMap<Key, (Vec<usize>, Vec<usize>)> = indexmap::IndexMap::new();
    old.for_each(|(key, item)| groups.entry(key).or_default().0.push(item));
    new.for_each(|(key, item)| {
        groups.get_mut(&key).into_iter().for_each(|group| group.1.push(item))
    });
    groups.into_values().filter(|(_, new)| !new.is_empty()).collect()
}

/// The groups with one item on each side.
fn unique(groups: &[(Vec<usize>, Vec<usize>)]) -> impl Iterator<Item = (usize, usize)> {
    groups
        .iter()
        .filter(|(old, new)| old.len() == 1 && new.len() == 1)
        .map(|(old, new)| (old[0], new[0]))
}
