//! What a pull request was at an earlier time, by the forge's clock. Commit dates are their authors' to choose.

mod bases;
mod course;
mod reading;

pub use bases::FormerBase;
pub use course::{Course, Push, Pushed};
pub use reading::{Commits, Statement};

use crate::{Commit, Journal, Timestamp};

/// The moves of a pull request's branch, and the changes of its base.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timeline {
    /// The head now.
    pub head: Commit,
    /// The force-pushes, and the changes of base.
    pub course: Course,
    /// Every push, oldest first. Empty if the forge does not tell.
    pub pushes: Vec<Push>,
    /// The pull requests from its former bases. Of those from one branch, the first to end comes first.
    pub former_bases: Vec<FormerBase>,
    /// What `sync` has seen.
    pub journal: Journal,
    /// Whether it is known that the head is just one commit ahead of the base.
    pub has_one_commit: bool,
}

impl Timeline {
    /// What is known from `course` alone.
    pub fn new(head: Commit, course: Course) -> Self {
        let (pushes, former_bases, journal, has_one_commit) = Default::default();
        Self { head, course, pushes, former_bases, journal, has_one_commit }
    }

    /// The last force-push before `time`.
    fn last_forced_before(&self, time: &Timestamp) -> Option<&Push> {
        around(&self.course.force_pushes, time).0
    }

    /// Whether the forge tells of any push at or after `time`, and so of all of them.
    fn lists_pushes_since(&self, time: &Timestamp) -> bool {
        around(&self.pushes, time).1.is_some()
    }

    /// The heads that pushes at or after `time` are known to have brought.
    fn heads_since(&self, time: &Timestamp) -> impl Iterator<Item = &Commit> {
        let pushes = self.pushes.iter().chain(&self.course.force_pushes);
        pushes.filter(move |push| push.at >= *time).filter_map(|push| push.after.as_ref())
    }

    /// The head at `time`, if that is certain. Nobody has read a push of the same second.
    fn head_at(&self, time: &Timestamp) -> Option<&Commit> {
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
    fn highest_at(&self, time: &Timestamp) -> Option<&Commit> {
        highest_of(&self.head, &self.course.force_pushes, time)
    }

    /// The heads that the pull request is known to have had up to `time`.
    fn heads_until(&self, time: &Timestamp) -> impl Iterator<Item = &Commit> {
        let earlier =
            self.pushes.iter().chain(&self.course.force_pushes).filter(move |push| push.at < *time);
        earlier.flat_map(|push| [&push.before, &push.after]).flatten().chain(self.head_at(time))
    }

    /// Every head that it is known to have had.
    pub fn heads(&self) -> impl Iterator<Item = &Commit> {
        let pushes = self.pushes.iter().chain(&self.course.force_pushes);
        [&self.head]
            .into_iter()
            .chain(pushes.flat_map(|push| [&push.before, &push.after]).flatten())
    }
}

/// A commit that a branch at `time` is, or is an ancestor of. The branch is now at `head`.
fn highest_of<'a>(
    head: &'a Commit,
    force_pushes: &'a [Push],
    time: &Timestamp,
) -> Option<&'a Commit> {
    around(force_pushes, time).1.map_or(Some(head), |next| next.before.as_ref())
}

/// The last push before `time`, and the one after that.
fn around<'a>(pushes: &'a [Push], time: &Timestamp) -> (Option<&'a Push>, Option<&'a Push>) {
    let (earlier, later) = pushes.split_at(pushes.partition_point(|push| push.at < *time));
    (earlier.last(), later.first())
}
