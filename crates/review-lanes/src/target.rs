//! Resolving what is reviewed, once. Everything after this reads commits, which cannot change.

use std::path::{Path, PathBuf};

use review_flow::{Code, OnGitHub, Warnings, Workspace};
use review_forge::Pull;
use review_git::{ObjectId, Repository, Snapshot, path};
use review_model::Hash;
use review_triage::Patch;
use schemars::JsonSchema;
use serde::Serialize;

use crate::diff::FileChange;
use crate::{Extent, LanesError, ReviewJob};

/// What to review.
pub enum Target<'a> {
    /// A pull request.
    Pull(&'a OnGitHub, &'a Pull),
    /// What a revision adds since its merge base with another.
    Branch {
        /// The revision that it is to land on.
        base: String,
        /// The revision under review.
        head: String,
        /// Whether what is not committed on top of it counts too.
        include_uncommitted: bool,
    },
    /// The staged, unstaged and untracked changes.
    Uncommitted,
    /// These files and directories, whole and as they are on disk.
    Files(Vec<PathBuf>),
}

/// The kind of a [`Target`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "as in `Target`")]
pub enum TargetKind {
    PullRequest,
    BranchDiff,
    Uncommitted,
    FileList,
}

/// What was reviewed, exactly.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TargetPacket {
    /// Its kind.
    pub kind: TargetKind,
    /// What it is, in a few words.
    pub name: String,
    /// The pull request's number.
    pub pr: Option<u64>,
    /// The name of the base.
    pub base_ref: String,
    /// The merge base. A list of files is compared with nothing.
    pub base_sha: Option<String>,
    /// The name of the head.
    pub head_ref: String,
    /// The commit that the lanes read. With uncommitted changes, only the snapshot had it.
    pub head_sha: String,
    /// The SHA-256 of the diff.
    pub diff_checksum: String,
    /// The files under review.
    pub included_files: Vec<IncludedFile>,
    /// What was left out, and why.
    pub excluded_scope: Vec<String>,
    /// When it was resolved.
    pub snapshot_time: String,
}

/// A file under review.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct IncludedFile {
    /// Its path.
    pub path: String,
    /// The SHA-256 of its content. A removed file has none.
    pub checksum: Option<String>,
}

/// A target that can no longer move. Dropping it removes its snapshot.
pub(crate) struct Pinned {
    pub(crate) code: Code,
    pub(crate) snapshot: Snapshot,
    /// The merge base and the head.
    pub(crate) span: [ObjectId; 2],
    pub(crate) files: Vec<FileChange>,
    pub(crate) packet: TargetPacket,
    pub(crate) extent: Extent,
}

/// A target's commits, before its files are listed.
struct Frozen {
    code: Code,
    snapshot: Snapshot,
    kind: TargetKind,
    name: String,
    /// The names of the base and the head.
    refs: [String; 2],
    /// For a list of files, their paths.
    only: Vec<String>,
    on_disk: OnDisk,
}

/// What a working tree brought along.
#[derive(Default)]
struct OnDisk {
    has_changes: bool,
    /// The repositories inside it, which are left out.
    nested: Vec<String>,
}

impl ReviewJob<'_> {
    pub(crate) async fn pin(
        &self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Pinned, LanesError> {
        let Frozen { code, snapshot, kind, name, refs: [base_ref, head_ref], only, on_disk } =
            self.freeze(workspace, warnings).await?;
        let span @ [merge_base, head] = code.span()?;
        let base = (kind != TargetKind::FileList).then_some(merge_base);
        // An agent that cannot open files needs more of them in the diff.
        let context = if self.agent.has_files() { 10 } else { 40 };
        let (ignored, diffs): (Vec<_>, Vec<_>) =
            (snapshot.repository().diff(base, head, &only, context)?.into_iter())
                .partition(|file| base.is_some() && code.policy().ignores(&file.path));
        if diffs.is_empty() {
            let why = if ignored.is_empty() {
                "no file has changed"
            } else {
                "the policy ignores every changed file"
            };
            return Err(LanesError::NothingToReview(format!("{why} ({name})")));
        }
        let included = |path: &String| -> Result<IncludedFile, LanesError> {
            Ok(IncludedFile { path: path.clone(), checksum: code.tree().read(path)?.map(checksum) })
        };
        let packet = TargetPacket {
            kind,
            name,
            pr: self.pull().map(|(_, pull)| pull.id.number().get()),
            base_ref,
            base_sha: base.map(|base| base.to_string()),
            head_ref,
            head_sha: head.to_string(),
            diff_checksum: checksum(String::from_iter(
                diffs.iter().flat_map(|file| [&*file.path, "\n", &*file.hunks]),
            )),
            included_files: diffs
                .iter()
                .map(|file| included(&file.path))
                .collect::<Result<_, _>>()?,
            excluded_scope: ignored
                .iter()
                .map(|file| format!("{}, which the policy ignores", file.path))
                .chain(
                    on_disk
                        .nested
                        .iter()
                        .map(|path| format!("{path}, which is a repository of its own")),
                )
                .collect(),
            snapshot_time: self.now.to_string(),
        };
        let files = diffs.into_iter().map(|file| FileChange {
            patch: Patch::read(&file.hunks),
            path: file.path,
            renamed_from: file.renamed_from,
        });
        let has_own_base = kind == TargetKind::BranchDiff
            || self.pull().is_some_and(|(source, _)| source.base.is_some());
        let extent = Extent {
            base: has_own_base.then(|| merge_base.to_string()),
            only_files: kind == TargetKind::FileList,
            uncommitted: on_disk.has_changes,
            ..Extent::default()
        };
        Ok(Pinned { code, snapshot, span, files: files.collect(), packet, extent })
    }

    pub(crate) fn pull(&self) -> Option<(&OnGitHub, &Pull)> {
        match self.target {
            Target::Pull(source, pull) => Some((source, pull)),
            _ => None,
        }
    }

    async fn freeze(
        &self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Frozen, LanesError> {
        match &self.target {
            Target::Pull(source, pull) => {
                let code = source.code(pull, &[], workspace, warnings).await?;
                let name = format!("{}-review-{}", pull.id.repo().name(), pull.id.number());
                let snapshot =
                    Snapshot::new(&code.repository()?, code.span()?[1], &self.snapshots, &name)?;
                let refs = [
                    source.base.as_ref().unwrap_or(&pull.base_branch).clone(),
                    pull.head_branch.clone(),
                ];
                Ok(Frozen {
                    code,
                    snapshot,
                    kind: TargetKind::PullRequest,
                    name: pull.id.to_string(),
                    refs,
                    on_disk: OnDisk::default(),
                    only: Vec::new(),
                })
            }
            Target::Branch { base, head, include_uncommitted } => {
                self.freeze_branch(&workspace.repository()?, base, head, *include_uncommitted)
            }
            Target::Uncommitted => self.freeze_worktree(&workspace.repository()?, &[]),
            Target::Files(paths) => self.freeze_files(&workspace.repository()?, paths),
        }
    }

    fn freeze_branch(
        &self,
        clone: &Repository,
        base: &str,
        head: &str,
        with_uncommitted: bool,
    ) -> Result<Frozen, LanesError> {
        let base = &clone.here_or_on_origin(base);
        let (tip, commit) = (clone.resolve(base)?, clone.resolve(head)?);
        let head = clone.branch().filter(|_| head == "HEAD").unwrap_or(head.to_owned());
        let (snapshot, commit, more, on_disk) = if !with_uncommitted {
            (
                Snapshot::new(clone, commit, &self.snapshots, &snapshot_name(clone, "branch"))?,
                commit,
                "",
                OnDisk::default(),
            )
        } else if clone.resolve("HEAD")? == commit {
            let (snapshot, [_, frozen], nested) = Snapshot::of_worktree(
                clone,
                &[],
                &self.snapshots,
                &snapshot_name(clone, "branch"),
            )?;
            (
                snapshot,
                frozen,
                " with its uncommitted changes",
                OnDisk { has_changes: frozen != commit, nested },
            )
        } else {
            return Err(LanesError::NotCheckedOut(head));
        };
        Ok(Frozen {
            code: Code::between(snapshot.repository(), tip, commit)?,
            snapshot,
            kind: TargetKind::BranchDiff,
            name: format!("{head}{more} against {base}"),
            refs: [base.to_owned(), head],
            on_disk,
            only: Vec::new(),
        })
    }

    fn freeze_worktree(
        &self,
        clone: &Repository,
        ignored: &[String],
    ) -> Result<Frozen, LanesError> {
        let name = snapshot_name(clone, "worktree");
        let (snapshot, [base, head], nested) =
            Snapshot::of_worktree(clone, ignored, &self.snapshots, &name)?;
        Ok(Frozen {
            code: Code::between(snapshot.repository(), base, head)?,
            snapshot,
            kind: TargetKind::Uncommitted,
            on_disk: OnDisk { has_changes: base != head, nested },
            name: "the uncommitted changes".to_owned(),
            refs: ["HEAD".to_owned(), clone.branch().unwrap_or("HEAD".to_owned())],
            only: Vec::new(),
        })
    }

    fn freeze_files(&self, clone: &Repository, typed: &[PathBuf]) -> Result<Frozen, LanesError> {
        let locate = |typed: &PathBuf| {
            locate(clone, typed).ok_or_else(|| LanesError::NotAFile(typed.clone()))
        };
        let paths: Vec<String> = typed.iter().map(locate).collect::<Result<_, _>>()?;
        // A file that is named is wanted even if git ignores it. What is ignored in a directory is not.
        let named = paths.iter().zip(typed).filter(|(_, typed)| !typed.is_dir());
        let mut frozen =
            self.freeze_worktree(clone, &Vec::from_iter(named.map(|(path, _)| path.clone())))?;
        frozen
            .on_disk
            .nested
            .retain(|nested| paths.iter().any(|path| Path::new(nested).starts_with(path)));
        let mut only = Vec::new();
        for (path, typed) in paths.iter().zip(typed) {
            let files = frozen.code.tree().entries_under(path, usize::MAX)?;
            if files.is_empty() {
                return Err(LanesError::NotAFile(typed.clone()));
            }
            only.extend(files.into_iter().map(|file| file.path));
        }
        Ok(Frozen {
            kind: TargetKind::FileList,
            name: "the listed files".to_owned(),
            only,
            ..frozen
        })
    }
}

/// Where `typed` is in the checkout. A link is itself the file.
fn locate(clone: &Repository, typed: &Path) -> Option<String> {
    if typed.symlink_metadata().ok()?.is_dir() {
        return clone.locate(typed);
    }
    let directory = clone.locate(&Path::new(".").join(typed.parent()?))?;
    Some(path::join(&directory, &typed.file_name()?.to_string_lossy()))
}

/// The name of the checkout's directory.
pub(crate) fn name_of(clone: &Repository) -> String {
    clone.workdir().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned()
}

fn snapshot_name(clone: &Repository, target: &str) -> String {
    format!("{}-review-{target}", name_of(clone))
}

pub(crate) fn checksum(bytes: impl AsRef<[u8]>) -> String {
    Hash::of(bytes).to_string()
}
