//! Which file is which.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use review_git::path;
use review_model::Hash;

use super::{Pairing, Side, groups, unique};

impl Pairing<'_> {
    pub(super) fn pair_files_by_path(&mut self) {
        let by_label = |side: &Side<'_>| {
            side.files.iter().map(|file| file.label()).zip(0..).collect::<Vec<_>>()
        };
        let same = groups(by_label(&self.old).into_iter(), by_label(&self.new).into_iter());
        let new_contents: HashSet<&Hash> =
            self.new.files.iter().map(|file| &file.parts[0].content).collect();
        for (old, new) in unique(&same) {
            let (before, after) = (&self.old.files[old], &self.new.files[new]);
            let content = &before.parts[0].content;
            // It was renamed and its path reused, or else copied and edited. Weighing tells which.
            if before.is_whole()
                && after.is_whole()
                && *content != after.parts[0].content
                && new_contents.contains(content)
            {
                self.note_namesakes(self.old.own(old), self.new.own(new));
            } else {
                self.join_files(old, new);
            }
        }
    }

    /// Files that were only renamed. Copies are told apart by their names, and empty files need one.
    pub(super) fn pair_equal_files(&mut self) {
        for by_name in [true, false] {
            let old = keyed(&self.old, by_name, |own| {
                self.new_of[own].is_none() && self.namesakes[own].is_none()
            });
            let new = keyed(&self.new, by_name, |own| {
                self.old_of[own].is_none() && self.namesakes_back[own].is_none()
            });
            for (old, new) in groups(old.into_iter(), new.into_iter()) {
                if old.len() == new.len() && (by_name || old.len() == 1) {
                    old.into_iter().zip(new).for_each(|(old, new)| self.join_files(old, new));
                }
            }
        }
    }

    /// A file that is gone became the new file that has at least half of its text. Says whether any did.
    pub(super) fn pair_files_by_parts(&mut self) -> bool {
        let mut shared: HashMap<(usize, usize), usize> = HashMap::new();
        for (old, new) in
            self.new_of.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)))
        {
            let (from, to) = (self.old.file_of[old], self.new.file_of[new]);
            if self.are_free(self.old.own(from), self.new.own(to)) {
                *shared.entry((from, to)).or_default() += self.old.parts[old].text.len();
            }
        }
        let mut shared: Vec<_> = shared.into_iter().collect();
        shared.sort_unstable_by_key(|&(files, size)| (Reverse(size), files));
        let sizes: Vec<usize> = self
            .old
            .files
            .iter()
            .map(|file| file.parts.iter().map(|part| part.text.len()).sum())
            .collect();
        let mut found = false;
        for ((old, new), size) in shared {
            if self.are_free(self.old.own(old), self.new.own(new)) && 2 * size >= sizes[old] {
                self.join_files(old, new);
                found = true;
            }
        }
        found
    }

    fn join_files(&mut self, old: usize, new: usize) {
        self.join(self.old.own(old), self.new.own(new));
        self.pair_within_files(old, new);
    }
}

/// The hashes of a file's parts, and its name if that is to tell copies apart.
type Identity<'a> = (Vec<&'a Hash>, Option<&'a str>);

/// The files whose own part `is_free`.
fn keyed<'a>(
    side: &Side<'a>,
    by_name: bool,
    is_free: impl Fn(usize) -> bool,
) -> Vec<(Identity<'a>, usize)> {
    let empty = crate::sha256("");
    let free = side.files.iter().zip(0..).filter(|(_, file)| is_free(side.own(*file)));
    let keyed = free.map(|(split, file)| {
        let content: Vec<&Hash> = split.parts.iter().map(|part| &part.content).collect();
        ((content, by_name.then(|| path::split(&split.path).1)), file)
    });
    keyed.filter(|((content, name), _)| name.is_some() || *content != [&empty]).collect()
}
