//! Which file is which.

use std::cmp::Reverse;
use std::collections::HashMap;

use review_git::path;
use review_model::Hash;

use super::{Pairing, Side, groups, unique};
use crate::part::Split;

impl Pairing<'_> {
    pub(super) fn pair_files_by_path(&mut self) {
        let by_label = |side: &Side<'_>| {
            side.files.iter().map(|file| file.parts[0].label.clone()).zip(0..).collect::<Vec<_>>()
        };
        let same = groups(by_label(&self.old).into_iter(), by_label(&self.new).into_iter());
        unique(&same).for_each(|(old, new)| self.join_files(old, new));
    }

    /// Files that were only renamed. Copies are told apart by their names, and empty files need one.
    pub(super) fn pair_equal_files(&mut self) {
        fn content(file: &Split) -> Vec<&Hash> {
            file.parts.iter().map(|part| &part.content).collect()
        }

        let (old_files, new_files, empty) = (self.old.files, self.new.files, crate::sha256(""));
        for by_name in [true, false] {
            let keyed = |files: &'_ [Split],
                         side: &Side<'_>,
                         partners: &[Option<usize>]|
             -> Vec<_> {
                let free =
                    files.iter().zip(0..).filter(|(_, file)| partners[side.own(*file)].is_none());
                let telling = free.filter(|(file, _)| by_name || content(file) != [&empty]);
                let key = |file: &Split| {
                    (
                        content(file).into_iter().cloned().collect::<Vec<_>>(),
                        by_name.then(|| path::split(&file.path).1.to_owned()),
                    )
                };
                telling.map(|(file, number)| (key(file), number)).collect()
            };
            let (old, new) = (
                keyed(old_files, &self.old, &self.new_of),
                keyed(new_files, &self.new, &self.old_of),
            );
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
            *shared.entry((self.old.file_of[old], self.new.file_of[new])).or_default() +=
                self.old.parts[old].text.len();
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
