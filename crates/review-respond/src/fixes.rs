//! The commits that `fix` made, known by their trailers, so that they are found again after a rebase or a crash.

use review_git::{GitError, Logged, ObjectId, Repository};
use review_model::{Comment, CommentId};
use review_triage::Stance;

use crate::topic::Topic;

/// Its value is the ids of a thread's first comment, and of its last when the fix was made.
const THREAD: &str = "Revpin-Thread: ";
/// A commit that mends the tests after a fix has this one.
pub(crate) const REPAIR: &str = "Revpin-Repair: ";

/// The trailer that says that a commit fixes `topic`.
pub(crate) fn trailer(topic: &Topic) -> String {
    format!("{THREAD}{} {}", topic.first().id(), topic.last().id())
}

pub(crate) fn is_ours(commit: &Logged) -> bool {
    commit.message.lines().any(|line| line.starts_with(THREAD) || line.starts_with(REPAIR))
}

/// The commits of a change, newest first.
pub(crate) struct History(Vec<Logged>);

impl History {
    pub(crate) fn between(
        repository: &Repository,
        base: ObjectId,
        head: ObjectId,
    ) -> Result<Self, GitError> {
        Ok(Self(repository.log(Some(base), head, None, usize::MAX)?))
    }

    pub(crate) fn commits(&self) -> &[Logged] {
        &self.0
    }

    /// The one whose id starts with `digits`.
    pub(crate) fn find(&self, digits: &str) -> Option<ObjectId> {
        self.0.iter().map(|commit| commit.id).find(|id| id.to_string().starts_with(digits))
    }

    /// The commit that fixes `topic`, unless it was reverted, or a reply that `is_believed` has announced it.
    pub(crate) fn fix_of(
        &self,
        topic: &Topic,
        is_believed: impl Fn(&Comment) -> bool,
    ) -> Option<ObjectId> {
        let announces = |reply: &&Comment| {
            is_believed(reply) && Stance::in_reply(reply.body()) == Stance::Fixed
        };
        let announced = topic.replies().iter().rfind(announces).map(Comment::id);
        let is_news = |line: &str| {
            read(line)
                .is_some_and(|[first, last]| first == topic.first().id() && Some(last) >= announced)
        };
        let fix = self.0.iter().find(|commit| commit.message.lines().any(is_news))?.id;
        let reverting = format!("This reverts commit {fix}");
        self.0.iter().all(|commit| !commit.message.contains(&reverting)).then_some(fix)
    }
}

fn read(line: &str) -> Option<[CommentId; 2]> {
    let (first, last) = line.strip_prefix(THREAD)?.trim().split_once(' ')?;
    Some([first.parse().ok()?, last.parse().ok()?])
}
