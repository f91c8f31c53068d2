//! The checked-out branch, as it is after the fixes so far.

use review_agent::Launcher;
use review_flow::{Code, Warnings};
use review_git::{FeatureBranch, GitError, Landing, ObjectId, Repository};
use review_model::Thread;
use review_triage::Patch;

use crate::RespondError;
use crate::fixes::History;

pub(super) struct Checkout {
    pub(super) branch: FeatureBranch,
    fork_point: ObjectId,
    /// The head of the change as it was judged.
    pub(super) judged_at: ObjectId,
}

impl Checkout {
    pub(super) fn new(branch: FeatureBranch, judged: &Code) -> Result<Self, RespondError> {
        let [fork_point, judged_at] = judged.span()?;
        Ok(Self { branch, fork_point, judged_at })
    }

    pub(super) fn repository(&self) -> &Repository {
        self.branch.repository()
    }

    pub(super) fn has_new_commits(&self) -> Result<bool, GitError> {
        Ok(self.branch.head()? != self.judged_at)
    }

    /// Its commits, pushed or not.
    pub(super) fn history(&self) -> Result<History, GitError> {
        History::between(self.repository(), self.fork_point, self.branch.head()?)
    }

    pub(super) fn read(&self, path: &str) -> Result<Option<Vec<u8>>, GitError> {
        self.repository().tree(self.branch.head()?)?.read(path)
    }

    /// Where a thread's lines are now, if they are what its author read.
    pub(super) fn lines_now(&self, thread: &Thread) -> Result<Option<[u32; 2]>, GitError> {
        let Thread { path, anchor, .. } = thread;
        let read_at = anchor
            .commit
            .as_ref()
            .and_then(|commit| self.repository().find_commit(commit.as_str()).ok()?);
        let start =
            read_at.zip(anchor.original_line).or(anchor.line.map(|line| (self.judged_at, line)));
        let Some((commit, last)) = start.filter(|_| !anchor.is_on_base) else { return Ok(None) };
        self.follow(commit, path, [last.saturating_sub(anchor.lines_before), last])
    }

    /// Where `lines` of `path` at `commit` are now, unless they were changed.
    pub(super) fn follow(
        &self,
        commit: ObjectId,
        path: &str,
        lines: [u32; 2],
    ) -> Result<Option<[u32; 2]>, GitError> {
        let repository = self.repository();
        if repository.tree(commit)?.read(path)?.is_none() {
            return Ok(None);
        }
        let diffs = repository.diff(Some(commit), self.branch.head()?, &[path.to_owned()], 1)?;
        Ok(diffs.first().map_or(Some(lines), |diff| {
            Patch::read(&diff.hunks).follow(lines).filter(|_| !diff.hunks.is_empty())
        }))
    }
}

/// Commits what an interrupted run had prepared, and refuses a branch on which anything else is changed.
pub(super) fn prepare(
    branch: &FeatureBranch,
    launcher: &Launcher,
    warnings: &mut Warnings,
) -> Result<(), RespondError> {
    if branch.is_mid_operation() {
        return Err(RespondError::MidOperation);
    }
    warnings.add_all(branch.resume(&launcher.withheld)?.map(|landing| match landing {
        Landing::Committed(commit) => format!(
            "the fix that an interrupted run had staged is now committed, as {}",
            commit.short()
        ),
        Landing::Refused(why) => {
            format!("the fix that an interrupted run had staged was undone: {why}")
        }
    }));
    check_clean(branch)
}

pub(super) fn check_clean(branch: &FeatureBranch) -> Result<(), RespondError> {
    branch.changed_files()?.pop().map_or(Ok(()), |path| Err(RespondError::Uncommitted(path)))
}
