//! What the base has done while the pull request was open.

use std::collections::HashSet;

use review_coverage::Past;
use review_git::{Tree, path};
use review_model::{Aspect, Change, ChangeKind, Label, Pin};

use super::Versions;
use super::past::Stage;
use crate::FlowError;
use crate::reading::workspace::{Version, to_commit};

impl Versions<'_> {
    /// Whether `pin`, as stored by a run on the whole repository, is on a file that this run leaves out.
    pub(super) fn is_outside_scope(&self, pin: &Pin) -> bool {
        let root = self.reader.folio_root(&self.now.version).ok().flatten();
        root.zip(pin.file()).is_some_and(|(root, file)| path::within(&root, file).is_none())
    }

    /// Whether the merge base or the base's tip has the change that `pin` is on.
    pub(super) fn has_base_made(&self, pin: &Pin, then: &Label) -> bool {
        let tip = self.loaded.base.commit_id().map(to_commit);
        if tip.is_some_and(|tip| tip == *pin.commit() || self.descends(&tip, pin.commit())) {
            return true;
        }
        let Some((stage, read)) = self.change_read(pin, then) else {
            // The pin has to do. The head has the merge base's text, since it does not change the block.
            let now = self.block(then, pin.file().unwrap_or_default());
            let [before, after] = pin.sides();
            return before != after && now.as_ref().map(review_model::Block::pin) == after;
        };
        let has_moved = |base: &&Version| base.identity() != stage.merge_base.identity();
        let mut bases = [&self.now.merge_base, &self.loaded.base].into_iter().filter(has_moved);
        bases.any(|base| self.has_change(base, &stage, &read) == Some(true))
    }

    /// Whether `base` has what `read` changed at `stage`, perhaps among changes of its own.
    fn has_change(&self, base: &Version, stage: &Stage, read: &Change) -> Option<bool> {
        let Some(place) = read.head() else {
            let fates =
                self.code.fates(&stage.merge_base, base, read.base().map(|it| &*it.file))?;
            return Some(fates.get(read.label())?.kind() == ChangeKind::Removed);
        };
        let fates = self.code.fates(&stage.version, base, Some(&place.file))?;
        // A block has no fate if it is unchanged, and none either if its file no longer parses.
        let is_there =
            || self.code.blocks_in(base, &place.file).get(read.label().as_str()).is_some();
        if read.base().is_some_and(|before| before.pin == place.pin) {
            // Of two blocks that changed places, either may be the one that is said to have moved.
            let is_in_place = |fate: &Change| fate.aspects() == [Aspect::Prose];
            let is_near = |fate: &&Change| fate.base().is_some_and(|it| it.file == place.file);
            return Some(is_there() && fates.values().filter(is_near).all(is_in_place));
        }
        let Some(fate) = fates.get(read.label()) else { return Some(is_there()) };
        let there = fate.head()?;
        // The same text in another file is another change, unless the base moved the block there.
        let was_moved_there = || {
            let own = self.code.fates(&stage.merge_base, base, read.base().map(|it| &*it.file))?;
            Some(own.get(read.renamed_from().unwrap_or(read.label()))?.head()?.file == there.file)
        };
        if there.file != place.file && (read.base().is_none() || !was_moved_there()?) {
            return Some(false);
        }
        if there.pin == place.pin {
            return Some(true);
        }
        let [before, after] = self.texts_of(stage, read);
        let text = self.text(base, &there.file, fate.label())?;
        Some(before?.replays(&after?, &text, &text))
    }

    /// Where the base and the head have merged each other, there are several merge bases, and the
    /// changes since one of them need not be all that merging would bring.
    pub(super) fn doubt_about_merge_base(&self) -> Result<Option<String>, FlowError> {
        let (Some(tip), Some(head)) = (self.loaded.base.commit_id(), self.loaded.head.commit_id())
        else {
            return Ok(None);
        };
        let (repository, chosen) = (self.reader.workspace.repository()?, &self.now.merge_base);
        let differing = |one: &Tree, other: &Tree| -> Result<HashSet<String>, FlowError> {
            Ok(one.differences(other)?.iter().map(|it| it.file().path.clone()).collect())
        };
        for other in repository
            .merge_bases(tip, head)?
            .into_iter()
            .filter(|it| Some(*it) != chosen.commit_id())
        {
            let other = repository.tree(other)?;
            let at_stake =
                &differing(&chosen.tree, &other)? & &differing(&other, &self.loaded.head.tree)?;
            let at_stake = &at_stake & &differing(&self.loaded.base.tree, &self.loaded.head.tree)?;
            if let Some(file) =
                at_stake.iter().filter(|file| !self.reader.policy.ignores(file)).min()
            {
                let base = &self.loaded.base.name;
                return Ok(Some(format!(
                    "what merging would do to `{file}`, since this branch and `{base}` have several merge bases: merge `{base}` into it, or rebase it"
                )));
            }
        }
        Ok(None)
    }
}
