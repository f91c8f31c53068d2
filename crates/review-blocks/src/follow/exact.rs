//! Pairs that need no weighing.

use std::ops::Range;

use super::{Pairing, Side, groups, unique};

impl Pairing<'_> {
    /// Pairs the sections or symbols of two files that are one.
    pub(super) fn pair_within_files(&mut self, old_file: usize, new_file: usize) {
        let (old, new) = (self.old.inner(old_file), self.new.inner(new_file));
        let namesakes = match self.old.files[old_file].has_names_of(&self.new.files[new_file]) {
            true => old.clone().zip(new.clone()).collect(),
            false => self.find_namesakes(old.clone(), new.clone()),
        };
        for (old, new) in namesakes {
            self.note_namesakes(old, new);
            if self.are_equal(old, new)
                || (self.old.parts[old].has_id && self.new.parts[new].has_id)
            {
                self.join(old, new);
            }
        }
        let equal = self.equal_groups(old.clone(), new.clone());
        unique(&equal).for_each(|(old, new)| self.join(old, new));

        // Copies of one text are told apart by what they stand next to, and failing that by their order.
        for anchor in old.start - 1..old.end {
            self.join_if_equal(
                self.old.after(anchor),
                self.new_of[anchor].and_then(|new| self.new.after(new)),
            );
        }
        self.join_if_equal(old.clone().last(), new.last());
        for anchor in old.rev() {
            self.join_if_equal(
                self.old.before(anchor),
                self.new_of[anchor].and_then(|new| self.new.before(new)),
            );
        }
        for (mut old, mut new) in equal {
            old.retain(|&old| self.new_of[old].is_none());
            new.retain(|&new| self.old_of[new].is_none());
            old.into_iter().zip(new).for_each(|(old, new)| self.join(old, new));
        }
    }

    /// Sections and symbols that moved to another file unchanged. A bare heading could be anyone's.
    pub(super) fn pair_equal_parts_across_files(&mut self) {
        let equal = self.equal_groups(0..self.old.parts.len(), 0..self.new.parts.len());
        for (old, new) in unique(&equal) {
            if self.old.parts[old].body < self.old.parts[old].text.len() {
                self.join(old, new);
            }
        }
    }

    /// A repeated name says nothing, since its number shifts, unless its parent's name makes it unique.
    fn find_namesakes(&self, old: Range<usize>, new: Range<usize>) -> Vec<(usize, usize)> {
        fn named<'a>(side: &Side<'a>, part: usize) -> (&'a str, usize) {
            (&side.parts[part].piece.name, part)
        }
        fn by_parent<'a>(side: &Side<'a>, part: usize) -> (&'a str, usize) {
            (&side.parts[side.parent(part)].piece.name, part)
        }

        let mut namesakes = Vec::new();
        for (old, new) in
            groups(old.map(|part| named(&self.old, part)), new.map(|part| named(&self.new, part)))
        {
            if let ([old], [new]) = (&old[..], &new[..]) {
                namesakes.push((*old, *new));
            } else {
                let (old, new) = (
                    old.iter().map(|&part| by_parent(&self.old, part)),
                    new.iter().map(|&part| by_parent(&self.new, part)),
                );
                namesakes.extend(unique(&groups(old, new)));
            }
        }
        namesakes
    }

    /// Free parts with equal content. One with a namesake is left for weighing: it may have been copied.
    fn equal_groups(&self, old: Range<usize>, new: Range<usize>) -> Vec<(Vec<usize>, Vec<usize>)> {
        let old =
            old.filter(|part| self.new_of[*part].is_none() && self.namesakes[*part].is_none());
        let new =
            new.filter(|part| self.old_of[*part].is_none() && self.namesakes_back[*part].is_none());
        let (old_parts, new_parts) = (&self.old.parts, &self.new.parts);
        groups(
            old.filter(|&part| !old_parts[part].kind.is_file())
                .map(|part| (&old_parts[part].content, part)),
            new.filter(|&part| !new_parts[part].kind.is_file())
                .map(|part| (&new_parts[part].content, part)),
        )
    }

    fn are_equal(&self, old: usize, new: usize) -> bool {
        self.old.parts[old].content == self.new.parts[new].content
    }

    fn join_if_equal(&mut self, old: Option<usize>, new: Option<usize>) {
        let is_inner = |(old, new): &(usize, usize)| {
            !self.old.parts[*old].kind.is_file() && !self.new.parts[*new].kind.is_file()
        };
        let is_unclaimed = |(old, new): &(usize, usize)| {
            self.namesakes[*old].is_none() && self.namesakes_back[*new].is_none()
        };
        if let Some((old, new)) = old
            .zip(new)
            .filter(is_inner)
            .filter(is_unclaimed)
            .filter(|&(old, new)| self.are_equal(old, new))
        {
            self.join(old, new);
        }
    }
}
