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
    base: ObjectId,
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
            base,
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

    /// After an amend, a squash or a rebase every commit is new. Then it counts only if the change now
    /// does to the remark's file what it did at no commit that was rewritten.
    pub(crate) fn came_after(&self, commit: &Logged, topic: &Topic) -> bool {
        const MOST_REWRITTEN: usize = 50;
        let made_at = topic.thread().and_then(|thread| {
            let then = self.repository.find_commit(thread.anchor.commit.as_ref()?.as_str());
            Some((then.ok()??, &thread.path))
        });
        match made_at {
            Some((then, _)) if self.repository.reaches(then, commit.id) => false,
            Some((then, _)) if self.repository.reaches(self.head, then) => true,
            Some((then, path)) => {
                let rewritten =
                    self.repository.log(Some(self.head), then, Some(path), MOST_REWRITTEN);
                let old = rewritten.into_iter().flatten().map(|it| it.id).chain([then]);
                let old = Vec::from_iter(old.map(|it| self.edits_to(path, it)));
                let is_new = |at| {
                    self.edits_to(path, at).is_some_and(|new| {
                        old.iter().all(|it| it.as_ref().is_some_and(|it| *it != new))
                    })
                };
                is_new(commit.id) && is_new(self.head)
            }
            None => self.repository.first_parents(commit.id).next().is_some_and(|read| {
                read.is_ok_and(|it| {
                    Timestamp::from_second(it.time).is_after(topic.first().created_at())
                })
            }),
        }
    }

    /// The lines that the change added to `path` and removed from it, as of `commit`.
    fn edits_to(&self, path: &str, commit: ObjectId) -> Option<String> {
        let base = self.repository.merge_base(self.base, commit).ok()?;
        let diffs = self.repository.diff(Some(base), commit, &[path.to_owned()], 0).ok()?;
        let rows = diffs.iter().flat_map(|diff| diff.hunks.split_inclusive('\n'));
        Some(rows.filter(|row| row.starts_with(['+', '-'])).collect())
    }

    /// What `fix` did for `topic`: its subject, unless that only repeats the remark.
    pub(crate) fn account_of(&self, fix: ObjectId, topic: &Topic) -> String {
        let Some(commit) = self.commits.iter().find(|it| it.id == fix) else {
            return String::new();
        };
        let subject = commit.message.lines().next().unwrap_or_default();
        let subject = subject.trim_start_matches("fix(review):").trim();
        let letters = |text: &str| text.replace(|it: char| !it.is_alphanumeric(), "");
        match letters(&topic.summary()).starts_with(&letters(subject)) {
            true => format!("It changes {}.", commit.paths.join(", ")),
            false => format!("The change: {subject}"),
        }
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
