//! The commits that fix threads, known by their trailers, so that they are found again after a rebase or a crash.

use review_git::{GitError, Logged, ObjectId, Repository};
use review_model::{Comment, CommentId, Commit, Timestamp};
use review_triage::{Citation, Stance, survives};

use crate::topic::Topic;
use crate::{Addressed, Judged};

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

    /// The commit that is said to have fixed this very thread. A like remark's fix has a reply's address instead.
    pub fn fixed_in(&self) -> Option<&Commit> {
        let Addressed { url, commit } = self.previously_addressed.as_ref()?;
        url.ends_with(commit.as_str()).then_some(commit)
    }

    /// Notes that `commit` has fixed it.
    pub(crate) fn set_fixed_in(&mut self, commit: ObjectId) {
        let pull = self.spot.url.split('#').next().unwrap_or_default();
        let (url, commit) = (format!("{pull}/commits/{commit}"), review_flow::to_commit(commit));
        self.previously_addressed = Some(Addressed { url, commit });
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

    /// The commit that `judged` names as its fix, if that holds up now.
    pub(crate) fn named_fix(&self, topic: &Topic, judged: &Judged) -> Option<ObjectId> {
        let named = judged.fixed_in().filter(|_| judged.overtaken_in(topic).is_none())?;
        self.check_fix(named.as_str(), topic, &judged.evidence).ok()
    }

    /// The commit that starts with `digits`, unless it cannot be what fixed `topic`. A remark outside
    /// a thread is about the files that are `cited`.
    pub(crate) fn check_fix(
        &self,
        digits: &str,
        topic: &Topic,
        cited: &[Citation],
    ) -> Result<ObjectId, String> {
        const SHORTEST: usize = 7;
        let digits = digits.trim().to_ascii_lowercase();
        let is_named =
            |it: &&Logged| digits.len() >= SHORTEST && it.id.to_string().starts_with(&digits);
        let commit = (self.commits.iter().find(is_named))
            .ok_or("the commit named as the fix is not on the pull request, or is not pushed")?;
        let is_about = |path: &String| match topic.thread() {
            Some(thread) => thread.path == *path,
            None => cited.iter().any(|it| it.path == *path),
        };
        let why = match () {
            () if !self.came_after(commit, topic) => "was there before the remark",
            () if !commit.paths.iter().any(is_about) => "does not touch the remark's file",
            () if !self.stands(commit.id) => "was taken back",
            () => return Ok(commit.id),
        };
        Err(format!("{}, named as the fix, {why}", commit.id.short()))
    }

    /// After a rebase every commit is new, so one with a message that the remark's commit had is not.
    pub(crate) fn came_after(&self, commit: &Logged, topic: &Topic) -> bool {
        let made_at = topic.thread().and_then(|thread| thread.anchor.commit.as_ref());
        match made_at.and_then(|it| self.repository.find_commit(it.as_str()).ok()?) {
            Some(then) if self.repository.reaches(self.head, then) => {
                !self.repository.reaches(then, commit.id)
            }
            Some(then) => {
                let rewritten = self.repository.log(Some(self.head), then, None, usize::MAX);
                !self.repository.reaches(then, commit.id)
                    && rewritten.is_ok_and(|old| old.iter().all(|it| it.message != commit.message))
            }
            None => self.repository.first_parents(commit.id).next().is_some_and(|read| {
                read.is_ok_and(|it| {
                    Timestamp::from_second(it.time).is_after(topic.first().created_at())
                })
            }),
        }
    }

    /// What `fix` says that it did.
    pub(crate) fn subject_of(&self, fix: ObjectId) -> &str {
        let commit = self.commits.iter().find(|it| it.id == fix);
        let subject = commit.and_then(|it| it.message.lines().next()).unwrap_or_default();
        subject.trim_start_matches("fix(review):").trim()
    }

    /// The repairs that `fix` needed, oldest first: those of its own run in its files, or in no other fix's.
    pub(crate) fn repairs_of(&self, fix: ObjectId) -> Vec<ObjectId> {
        let is_repair = |it: &Logged| it.message.lines().any(|line| line.starts_with(REPAIR));
        let share =
            |one: &Logged, other: &Logged| one.paths.iter().any(|it| other.paths.contains(it));
        let mut run =
            self.commits.iter().rev().skip_while(|it| it.id != fix).take_while(|it| is_ours(it));
        let Some(own) = run.next() else { return Vec::new() };
        let is_of_another = |repair: &Logged| {
            self.commits.iter().any(|it| is_ours(it) && !is_repair(it) && share(it, repair))
        };
        let repairs = run.skip_while(|it| !is_repair(it)).take_while(|it| is_repair(it));
        repairs.filter(|it| share(own, it) || !is_of_another(it)).map(|it| it.id).collect()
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
