//! The commits that fix threads, known by their trailers, so that they are found again after a rebase or a crash.

use review_git::{GitError, Logged, ObjectId, Repository};
use review_model::{Comment, CommentId};
use review_triage::{Stance, survives};

use crate::Judged;
use crate::topic::Topic;

/// Its value is the ids of a thread's first comment, and of its last when the fix was made.
const THREAD: &str = "Revpin-Thread: ";
/// A commit that mends the tests after a fix has this one.
pub(crate) const REPAIR: &str = "Revpin-Repair: ";

/// The trailer that says that a commit fixes the thread which runs from `first` to `last`.
pub(crate) fn trailer(first: CommentId, last: CommentId) -> String {
    format!("{THREAD}{first} {last}")
}

impl Judged {
    /// The line by which a commit's message says that it fixes this thread.
    pub fn trailer(&self) -> Option<String> {
        Some(trailer(self.spot.reply_target_id?, self.last_comment_id?))
    }
}

pub(crate) fn is_ours(commit: &Logged) -> bool {
    commit.message.lines().any(|line| line.starts_with(THREAD) || line.starts_with(REPAIR))
}

/// The commits of a change.
pub(crate) struct History {
    repository: Repository,
    head: ObjectId,
    /// Newest first.
    commits: Vec<Logged>,
}

impl History {
    pub(crate) fn between(
        repository: &Repository,
        base: ObjectId,
        head: ObjectId,
    ) -> Result<Self, GitError> {
        Ok(Self {
            repository: repository.clone(),
            head,
            commits: repository.log(Some(base), head, None, usize::MAX)?,
        })
    }

    pub(crate) fn commits(&self) -> &[Logged] {
        &self.commits
    }

    /// The one whose id starts with `digits`.
    pub(crate) fn find(&self, digits: &str) -> Option<ObjectId> {
        self.commits.iter().map(|commit| commit.id).find(|id| id.to_string().starts_with(digits))
    }

    /// The oldest commit that was made for any of the threads that start with `roots`.
    pub(crate) fn first_for(&self, roots: &[CommentId]) -> Option<ObjectId> {
        let is_for = |commit: &&Logged| {
            commit.message.lines().filter_map(read).any(|[first, _]| roots.contains(&first))
        };
        self.commits.iter().rfind(is_for).map(|commit| commit.id)
    }

    /// The commit that fixes `topic`, unless it was undone, a person has written since, or a reply that `is_believed` has announced it.
    pub(crate) fn fix_of(
        &self,
        topic: &Topic,
        is_believed: impl Fn(&Comment) -> bool,
    ) -> Option<ObjectId> {
        let announces =
            |reply: &Comment| is_believed(reply) && Stance::in_reply(reply.body()) == Stance::Fixed;
        let latest = topic
            .replies()
            .iter()
            .rfind(|reply| announces(reply) || topic.is_news(reply))
            .map(Comment::id);
        let is_for_it =
            |[first, last]: [CommentId; 2]| first == topic.first().id() && Some(last) >= latest;
        let fix = self
            .commits
            .iter()
            .find(|commit| commit.message.lines().filter_map(read).any(is_for_it))?
            .id;
        self.stands(fix).then_some(fix)
    }

    /// Whether the head still has anything of what `commit` did.
    pub(crate) fn stands(&self, commit: ObjectId) -> bool {
        let parent = self.repository.resolve(&format!("{commit}^")).ok();
        let read = |at: ObjectId, path: &str| self.repository.tree(at).ok()?.read(path).ok()?;
        let mut paths = self.commits.iter().filter(|it| it.id == commit).flat_map(|it| &it.paths);
        paths.any(|path| {
            let [before, after, now] =
                [parent, Some(commit), Some(self.head)].map(|at| read(at?, path));
            after == now
                || (now != before
                    && survives(
                        [before, after, now].each_ref().map(|it| it.as_deref().unwrap_or_default()),
                    ))
        })
    }
}

fn read(line: &str) -> Option<[CommentId; 2]> {
    let (first, last) = line.strip_prefix(THREAD)?.trim().split_once(' ')?;
    Some([first.parse().ok()?, last.parse().ok()?])
}
