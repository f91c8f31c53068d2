//! The code of a change, and where remarks are in it.

use std::sync::Arc;

use review_blocks::{Text, label_of, path_of};
use review_coverage::Policy;
use review_git::{ObjectId, Repository, Tree};
use review_model::{Blocks, Changeset, Commit, Label, Thread};

use crate::loading::policy;
use crate::reading::following::Following;
use crate::reading::memo::Memo;
use crate::reading::scope::{BlockReader, Detail};
use crate::reading::texts;
use crate::reading::workspace::{Version, to_commit};
use crate::{FlowError, Scope, Warnings, Workspace};

/// A head, the branch that it is to land on, and that branch's policy.
pub struct Code {
    pub(crate) workspace: Workspace,
    scope: Scope,
    policy: Policy,
    /// The tip of the base branch.
    pub(super) base: Version,
    pub(super) head: Version,
    pub(super) following: Following,
    files: Memo<(String, String), Arc<Blocks>>,
}

impl Code {
    pub(crate) fn new(
        workspace: Workspace,
        scope: Scope,
        policy: Policy,
        ends: [Version; 2],
    ) -> Self {
        let (workspace, [base, head]) = (workspace.keeping_splits(), ends);
        Self {
            workspace,
            scope,
            policy,
            base,
            head,
            following: Following::of([]),
            files: Memo::default(),
        }
    }

    /// Says which blocks will be followed, besides those that the pull request changes.
    pub(crate) fn naming<'a>(self, labels: impl IntoIterator<Item = &'a Label>) -> Self {
        Self { following: Following::of(labels), ..self }
    }

    /// The commit `head` of `repository`, as a change that is to land on the commit `base`.
    pub fn between(
        repository: &Repository,
        base: ObjectId,
        head: ObjectId,
    ) -> Result<Self, FlowError> {
        let workspace = Workspace::at(".").with_objects_in(repository.clone());
        let (base, head) =
            (workspace.commit(&base.short(), base)?, workspace.commit(&head.short(), head)?);
        let policy = policy::read(&base, None, &mut Warnings::default())?;
        Ok(Self::new(workspace, Scope::default(), policy, [base, head]))
    }

    pub(super) fn reader(&self) -> BlockReader<'_> {
        BlockReader { workspace: &self.workspace, scope: &self.scope, policy: &self.policy }
    }

    /// The repository that has its commits.
    pub fn repository(&self) -> Result<Repository, FlowError> {
        Ok(self.workspace.repository()?)
    }

    /// The policy.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// The head's files.
    pub fn tree(&self) -> &Tree {
        &self.head.tree
    }

    /// The files at the tip of the base branch, which the change's author does not control.
    pub fn base_tree(&self) -> &Tree {
        &self.base.tree
    }

    /// The merge base and the head.
    pub fn span(&self) -> Result<[ObjectId; 2], FlowError> {
        let commit = |version: &Version| {
            version.commit_id().ok_or_else(|| FlowError::NoCommit(version.name.clone()))
        };
        Ok([commit(&self.workspace.fork_point(&self.base, &self.head)?)?, commit(&self.head)?])
    }

    /// The blocks that differ between the merge base and the head.
    pub fn changeset(&self) -> Result<Changeset, FlowError> {
        self.changes(&self.workspace.fork_point(&self.base, &self.head)?, &self.head)
    }

    /// The blocks that differ between two of its commits.
    pub fn changes_between(
        &self,
        earlier: ObjectId,
        later: ObjectId,
    ) -> Result<Changeset, FlowError> {
        self.changes(&self.version(&to_commit(earlier))?, &self.version(&to_commit(later))?)
    }

    /// The text of the block `label` at the merge base and in the head, if there is such a block.
    pub fn texts_of(&self, label: &str) -> Result<Option<[Option<Text>; 2]>, FlowError> {
        let Ok(typed) = label.parse::<Label>() else { return Ok(None) };
        match self.texts_under(&typed)? {
            None if typed.respelled() != typed => self.texts_under(&typed.respelled()),
            found => Ok(found),
        }
    }

    fn texts_under(&self, label: &Label) -> Result<Option<[Option<Text>; 2]>, FlowError> {
        let base = self.workspace.fork_point(&self.base, &self.head)?;
        let changeset = self.changes(&base, &self.head)?;
        let Some(change) = changeset.changes().iter().find(|it| it.label() == label) else {
            let file = String::from_utf8_lossy(&path_of(label)).into_owned();
            let text = self.reader().texts(&self.head, [&*file])?.remove(label);
            return Ok(text.map(|text| [Some(text.clone()), Some(text)]));
        };
        let (mut texts, _) = texts::of_changes(
            self.reader(),
            [&base, &self.head],
            std::slice::from_ref(change),
            "",
            &[],
        )?;
        Ok(texts.pop().map(|changed| [changed.base, changed.head].map(|excerpt| excerpt?.text)))
    }

    fn changes(&self, earlier: &Version, later: &Version) -> Result<Changeset, FlowError> {
        Ok(self
            .reader()
            .compare(earlier, later, Detail::Changes, &mut Warnings::default())?
            .changeset)
    }

    /// The head's blocks of the file at `path`, other than the file's own, each with its lines.
    pub fn parts_of(&self, path: &str) -> Vec<(Label, [u32; 2])> {
        let blocks = self.blocks_in(&self.head, path);
        let parts =
            blocks.iter().filter(|(label, block)| !label.is_own() && block.file() == Some(path));
        parts.filter_map(|(label, block)| Some((label.clone(), block.lines()?))).collect()
    }

    /// The head's innermost block that holds `line` of the file at `path`, or else the file's own label.
    pub fn block_at(&self, path: &str, line: Option<u32>) -> Label {
        self.block_in(&self.head, path, line).unwrap_or_else(|| label_of(path))
    }

    /// The same for a line of the merge base, under the label that its block has in the head if it is still there.
    pub fn block_before(&self, path: &str, line: Option<u32>) -> Label {
        let follow = || {
            let then = self.workspace.fork_point(&self.base, &self.head).ok()?;
            let label = self.block_in(&then, path, line)?;
            Some(
                self.trail_for(&to_commit(then.commit_id()?), Some(path))?
                    .follow(&label)
                    .unwrap_or(&label)
                    .clone(),
            )
        };
        follow().unwrap_or_else(|| label_of(path))
    }

    /// A thread's block: by the commit that it was made at; failing that by its hunk's text; failing that its file.
    pub fn place(&self, thread: &Thread) -> Label {
        self.by_commit(thread).unwrap_or_else(|| self.block_at(&thread.path, self.line_of(thread)))
    }

    /// The line of the head that a thread is on, or for an outdated one seems to be on.
    pub fn line_of(&self, thread: &Thread) -> Option<u32> {
        thread
            .anchor
            .line
            .filter(|_| !thread.anchor.is_on_base)
            .or_else(|| line_of_hunk(&self.head, thread))
    }

    /// A block that is gone keeps the label that it had.
    fn by_commit(&self, thread: &Thread) -> Option<Label> {
        let mut then = self.version(thread.anchor.commit.as_ref()?).ok()?;
        if thread.anchor.is_on_base {
            then = self.workspace.fork_point(&self.base, &then).ok()?;
        }
        let label = self.block_in(&then, &thread.path, thread.anchor.original_line)?;
        let trail = self.trail_for(&to_commit(then.commit_id()?), Some(&thread.path))?;
        Some(trail.follow(&label).unwrap_or(&label).clone())
    }

    pub(crate) fn version(&self, commit: &Commit) -> Result<Version, FlowError> {
        self.workspace
            .commit(commit.as_str(), self.workspace.repository()?.resolve(commit.as_str())?)
    }

    /// The blocks of the file at `path`. One that cannot be read has none.
    pub(crate) fn blocks_in(&self, version: &Version, path: &str) -> Arc<Blocks> {
        let read = || Arc::new(self.reader().blocks_of(version, path).unwrap_or_default());
        self.files.get((version.identity(), path.to_owned()), read)
    }

    fn block_in(&self, version: &Version, path: &str, line: Option<u32>) -> Option<Label> {
        block_at(&self.blocks_in(version, path), path, line)
    }
}

/// The innermost block of the file at `path` that holds `line`, or else the block that stands for the file.
fn block_at(blocks: &Blocks, path: &str, line: Option<u32>) -> Option<Label> {
    let manifest = path.strip_suffix(".md").map(|stem| format!("{stem}.ts"));
    let own = || blocks.iter().filter(|(_, block)| block.file() == Some(path));
    let holds = |lines: &[u32; 2]| line.is_some_and(|line| (lines[0]..=lines[1]).contains(&line));
    let innermost = own()
        .filter_map(|(label, block)| Some((label, block.lines().filter(holds)?)))
        .max_by_key(|(_, lines)| lines[0]);
    let whole = || own().find(|(label, _)| label.is_own()).map(|(label, _)| label);
    let of_folio = || {
        blocks.iter().find(|(_, block)| block.file() == manifest.as_deref()).map(|(label, _)| label)
    };
    innermost.map(|(label, _)| label).or_else(whole).or_else(of_folio).cloned()
}

/// The line of `version` that has the last telling row of the hunk: one that the file has just once.
fn line_of_hunk(version: &Version, thread: &Thread) -> Option<u32> {
    const ROWS_TRIED: usize = 4;
    let bytes = version.tree.read(&thread.path).ok()??;
    let text = String::from_utf8_lossy(&bytes);
    let rows = thread
        .anchor
        .hunk
        .lines()
        .rev()
        .filter_map(|row| row.strip_prefix(['+', '-', ' ']))
        .map(str::trim);
    rows.filter(|row| !row.is_empty()).take(ROWS_TRIED).find_map(|row| {
        let mut found =
            text.lines().zip(1..).filter(|(line, _)| line.trim() == row).map(|(_, number)| number);
        found.next().filter(|_| found.next().is_none())
    })
}
