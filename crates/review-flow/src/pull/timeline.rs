//! What the head was at an earlier time, by GitHub's clock. Commit dates are their authors' to choose.

use review_forge::{Course, Push};
use review_model::{Commit, Timestamp};

use super::former_bases::FormerBase;

/// The moves of the head branch, and the changes of base.
#[derive(Debug)]
pub(crate) struct Timeline {
    /// Oldest first. Empty if GitHub does not tell.
    pub(super) pushes: Vec<Push>,
    pub(super) events: Course,
    pub(super) former_bases: Vec<FormerBase>,
    /// Whether nothing is missing that asking again might bring.
    pub(crate) is_complete: bool,
    pub(super) head: Commit,
}

impl Timeline {
    /// How often the pull request was given another base.
    pub(crate) fn retargetings(&self) -> usize {
        self.events.retargetings.len()
    }

    /// How often that was before `time`.
    pub(crate) fn retargetings_before(&self, time: &Timestamp) -> usize {
        self.events.retargetings.iter().filter(|(retargeted, _)| retargeted < time).count()
    }

    /// A commit that the base at `time` is or is an ancestor of, if it was a former base and that is certain.
    pub(crate) fn former_base_at(&self, time: &Timestamp) -> Option<&Commit> {
        let turn = self.retargetings_before(time);
        self.former_bases.iter().find(|base| base.was_base_at(turn, time))?.highest_at(time)
    }

    /// The first force-push since `time` to the branch that was the base then.
    pub(crate) fn base_forced_since(&self, time: &Timestamp) -> Option<&Push> {
        let next = around(&self.events.base_force_pushes, time).1?;
        (self.retargetings_before(&next.at) == self.retargetings_before(time)).then_some(next)
    }

    /// The commits that were a base's tip, and that today's base may not reach.
    pub(crate) fn former_tips(&self) -> impl Iterator<Item = &Commit> {
        let replaced = self.events.base_force_pushes.iter().filter_map(|push| push.before.as_ref());
        self.former_bases.iter().flat_map(FormerBase::tips).chain(replaced)
    }

    /// The last force-push before `time`.
    pub(crate) fn last_forced_before(&self, time: &Timestamp) -> Option<&Push> {
        around(&self.events.force_pushes, time).0
    }

    /// Whether GitHub tells of any push at or after `time`, and so of all of them.
    pub(crate) fn lists_pushes_since(&self, time: &Timestamp) -> bool {
        around(&self.pushes, time).1.is_some()
    }

    /// The heads that pushes at or after `time` are known to have brought.
    pub(crate) fn heads_since(&self, time: &Timestamp) -> impl Iterator<Item = &Commit> {
        let pushes = self.pushes.iter().chain(&self.events.force_pushes);
        pushes.filter(move |push| push.at >= *time).filter_map(|push| push.after.as_ref())
    }

    /// The head at `time`, if that is certain. Nobody has read a push of the same second.
    pub(crate) fn head_at(&self, time: &Timestamp) -> Option<&Commit> {
        let (last, next) = around(&self.pushes, time);
        match (last.map(|push| push.after.as_ref()), next.and_then(|push| push.before.as_ref())) {
            (Some(Some(after)), Some(before)) => (after == before).then_some(after),
            (Some(after), _) => after,
            (None, Some(before)) => Some(before),
            (None, None) => self.between_force_pushes(time),
        }
    }

    /// Where one force-push led to the very commit that the next one replaced, nothing came between.
    fn between_force_pushes(&self, time: &Timestamp) -> Option<&Commit> {
        let lowest = self.last_forced_before(time)?.after.as_ref();
        lowest.filter(|&lowest| Some(lowest) == self.highest_at(time))
    }

    /// A commit that the head at `time` is, or is an ancestor of.
    pub(crate) fn highest_at(&self, time: &Timestamp) -> Option<&Commit> {
        around(&self.events.force_pushes, time)
            .1
            .map_or(Some(&self.head), |next| next.before.as_ref())
    }

    /// Whether it is known that no force-push ever happened.
    pub(crate) fn was_never_forced(&self) -> bool {
        self.events.force_pushes.is_empty()
    }

    /// The heads that the pull request is known to have had up to `time`.
    pub(crate) fn heads_until(&self, time: &Timestamp) -> impl Iterator<Item = &Commit> {
        let earlier =
            self.pushes.iter().chain(&self.events.force_pushes).filter(move |push| push.at < *time);
        earlier.flat_map(|push| [&push.before, &push.after]).flatten().chain(self.head_at(time))
    }

    /// Every head that it is known to have had.
    pub(crate) fn heads(&self) -> impl Iterator<Item = &Commit> {
        let pushes = self.pushes.iter().chain(&self.events.force_pushes);
        [&self.head]
            .into_iter()
            .chain(pushes.flat_map(|push| [&push.before, &push.after]).flatten())
    }
}

/// The last push before `time`, and the one after that.
pub(super) fn around<'a>(
    pushes: &'a [Push],
    time: &Timestamp,
) -> (Option<&'a Push>, Option<&'a Push>) {
    let (earlier, later) = pushes.split_at(pushes.partition_point(|push| push.at < *time));
    (earlier.last(), later.first())
}
