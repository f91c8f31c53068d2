//! What a pull request was compared with, before its base was replaced.

use super::{Push, Timeline, around, highest_of};
use crate::{Commit, Timestamp};

/// A pull request from a branch that was this one's base. It proves where that branch was.
#[derive(Clone, Debug)]
pub struct FormerBase {
    turn: usize,
    head: Commit,
    force_pushes: Vec<Push>,
    /// After this, the branch may have moved with nothing to show for it.
    ended_at: Option<Timestamp>,
}

impl FormerBase {
    /// One that was the base until retargeting number `turn`, from 0. Its `force_pushes` are oldest first.
    pub fn new(
        turn: usize,
        head: Commit,
        force_pushes: Vec<Push>,
        ended_at: Option<Timestamp>,
    ) -> Self {
        Self { turn, head, force_pushes, ended_at }
    }

    fn was_base_at(&self, turn: usize, time: &Timestamp) -> bool {
        self.turn == turn && self.ended_at.as_ref().is_none_or(|ended| ended >= time)
    }
}

impl Timeline {
    /// What to compare `commit` with, to see it as someone did at `time`. Nothing if today's base will do.
    ///
    /// # Errors
    ///
    /// If the base has been replaced since, and what it was is not known.
    pub fn base_at(&self, time: &Timestamp, commit: &Commit) -> Result<Option<&Commit>, String> {
        let turn = self.retargetings_before(time);
        let forced = around(&self.course.base_force_pushes, time).1;
        let base = match forced.filter(|push| self.retargetings_before(&push.at) == turn) {
            Some(push) => push.before.as_ref().ok_or("its base was force-pushed after it"),
            None if turn == self.course.retargetings.len() => return Ok(None),
            None => {
                let mut seen = self.journal.heads().iter();
                let seen = seen.rfind(|seen| seen.commit == *commit && seen.retargetings == turn);
                let lower = self.former_bases.iter().find(|base| base.was_base_at(turn, time));
                let proven = lower.and_then(|it| highest_of(&it.head, &it.force_pushes, time));
                let base = seen.map(|seen| &seen.merge_base).or(proven);
                base.ok_or("the pull request got another base after it")
            }
        };
        base.map(Some).map_err(|why| format!("{why}, and what was compared then is not known"))
    }

    /// The commits that were a base's tip, and that today's base may not reach.
    pub fn former_tips(&self) -> impl Iterator<Item = &Commit> {
        fn replaced(pushes: &[Push]) -> impl Iterator<Item = &Commit> {
            pushes.iter().filter_map(|push| push.before.as_ref())
        }
        let lower = self.former_bases.iter();
        let lower = lower.flat_map(|base| replaced(&base.force_pushes).chain([&base.head]));
        lower.chain(replaced(&self.course.base_force_pushes))
    }

    fn retargetings_before(&self, time: &Timestamp) -> usize {
        self.course.retargetings.iter().filter(|(retargeted, _)| retargeted < time).count()
    }
}
