//! Writing and committing records.

use std::collections::{HashMap, HashSet};
use std::fs::{self, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use review_files::Staged;
use review_git::{FeatureBranch, Tree, path};
use review_model::{PullNumber, ReviewComment, Timestamp, Verdict};

use crate::file_name::FileNames;
use crate::graph::DECLARATION;
use crate::{Graph, KgError, Shelf};

const LOCK_PATIENCE: Duration = Duration::from_secs(60);
const LOCK_POLL: Duration = Duration::from_millis(20);

/// A todos graph on disk that no other run can write while this value lives.
pub struct Store {
    root: PathBuf,
    graph: Graph,
    /// On `todos.json` itself: we never replace that file, and so no lock file is left behind.
    _lock: fs::File,
}

/// A file that was put in place, and what it held before.
struct Written {
    path: String,
    before: Option<Vec<u8>>,
}

impl Store {
    /// Locks the graph whose `todos.json` is in `root`, waiting for other runs to finish.
    pub fn lock(root: &Path) -> Result<Self, KgError> {
        let graph = Graph::open(Tree::of_directory(root), "")?;
        let path = root.join(DECLARATION);
        let file =
            fs::File::open(&path).map_err(|error| KgError::Unlockable(path.clone(), error))?;
        for _ in 0..LOCK_PATIENCE.as_millis() / LOCK_POLL.as_millis() {
            match file.try_lock() {
                Ok(()) => return Ok(Self { root: root.to_owned(), graph, _lock: file }.tidied()),
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_POLL),
                Err(TryLockError::Error(error)) => return Err(KgError::Unlockable(path, error)),
            }
        }
        Err(KgError::Locked(path, LOCK_PATIENCE.as_secs()))
    }

    /// Without the files that a killed run was writing, which git would show as untracked for good.
    fn tidied(self) -> Self {
        let shelves = [Shelf::Feedback, Shelf::Verdicts].map(|shelf| self.writable(shelf));
        shelves.iter().flatten().for_each(|it| review_files::clear_litter(&self.root.join(it)));
        self
    }

    /// The graph, for reading.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Writes `comments`, each stamped `now`, and returns their directory.
    pub fn write_comments(
        &self,
        comments: Vec<ReviewComment>,
        now: &Timestamp,
    ) -> Result<PathBuf, KgError> {
        self.put(self.stage_comments(comments, now)?)?;
        Ok(self.root.join(self.graph.directory(Shelf::Feedback)?))
    }

    /// Writes `comment` and commits that one file. If git refuses, the file is as it was.
    pub fn commit_comment(
        &self,
        comment: ReviewComment,
        now: &Timestamp,
        branch: &FeatureBranch,
        message: &str,
    ) -> Result<(), KgError> {
        let written = self.put(self.stage_comments(vec![comment], now)?)?;
        let paths: Vec<&str> = written.iter().map(|file| file.path.as_str()).collect();
        self.commit(&paths, branch, message).inspect_err(|_| self.undo(&written))
    }

    /// Whether `branch` has every move of `comment`. It has not if a run was killed before it committed.
    pub fn has_committed(
        &self,
        comment: &ReviewComment,
        branch: &FeatureBranch,
    ) -> Result<bool, KgError> {
        let Ok(head) = branch.repository().resolve("HEAD") else { return Ok(false) };
        let directory =
            path::join(&self.in_repository(branch)?, &self.graph.directory(Shelf::Feedback)?);
        let path = path::join(&directory, &format!("{}.json", comment.id()));
        let bytes = branch.repository().tree(head)?.read(&path)?;
        let committed: Option<ReviewComment> =
            bytes.and_then(|bytes| review_files::parse_json(&path, &bytes).ok());
        Ok(committed.is_some_and(|committed| committed.history() == comment.history()))
    }

    /// Commits those of `verdicts`, all of `pull`, that `branch` does not have yet, and counts them.
    ///
    /// That includes any that an interrupted run wrote and did not commit.
    pub fn commit_verdicts(
        &self,
        pull: PullNumber,
        verdicts: &[Verdict],
        branch: &FeatureBranch,
        message: impl FnOnce(usize) -> String,
    ) -> Result<usize, KgError> {
        let directory = self.writable(Shelf::Verdicts)?;
        let stored = self.graph.read_shelf::<Verdict>(Shelf::Verdicts, pull, &mut Vec::new())?;
        let stored: HashMap<_, _> =
            stored.iter().map(|(name, verdict)| (verdict.id(), name)).collect();
        let committed = self.committed_names(&directory, branch)?;
        let mut names = FileNames::new(
            self.graph.files(Shelf::Verdicts)?.iter().map(|file| file.path.as_str()),
        );

        let (mut staged, mut paths) = (Vec::new(), Vec::new());
        for verdict in verdicts {
            match stored.get(verdict.id()) {
                Some(&name) if committed.contains(name) => {}
                Some(name) => paths.push(path::join(&directory, name)),
                None => {
                    let path = path::join(&directory, &names.claim(verdict.id()));
                    staged.push((path.clone(), Staged::record(&self.root.join(&path), verdict)?));
                    paths.push(path);
                }
            }
        }
        if !paths.is_empty() {
            let written = self.put(staged)?;
            self.commit(&paths, branch, &message(paths.len()))
                .inspect_err(|_| self.undo(&written))?;
        }
        Ok(paths.len())
    }

    fn stage_comments(
        &self,
        comments: Vec<ReviewComment>,
        now: &Timestamp,
    ) -> Result<Vec<(String, Staged)>, KgError> {
        let directory = self.writable(Shelf::Feedback)?;
        let stage = |mut comment: ReviewComment| {
            comment.set_updated_at(now.clone());
            let path = path::join(&directory, &format!("{}.json", comment.id()));
            let staged = Staged::record(&self.root.join(&path), &comment)?;
            Ok((path, staged))
        };
        comments.into_iter().map(stage).collect()
    }

    /// The shelf's directory. A pull request could have made it a link to anywhere.
    fn writable(&self, shelf: Shelf) -> Result<String, KgError> {
        let directory = self.graph.directory(shelf)?;
        let whole = self.root.join(&directory);
        let nearest_existing = whole.ancestors().find_map(|ancestor| ancestor.canonicalize().ok());
        match (nearest_existing, self.root.canonicalize()) {
            (Some(real), Ok(root)) if real.starts_with(&root) => Ok(directory),
            _ => Err(KgError::Escapes(whole)),
        }
    }

    /// Puts all of the files in place, or none.
    fn put(&self, staged: Vec<(String, Staged)>) -> Result<Vec<Written>, KgError> {
        let mut written = Vec::new();
        for (path, file) in staged {
            let before = fs::read(self.root.join(&path)).ok();
            file.put_in_place().inspect_err(|_| self.undo(&written))?;
            written.push(Written { path, before });
        }
        Ok(written)
    }

    /// As far as it can: the failure that led here is the one to report.
    fn undo(&self, written: &[Written]) {
        for file in written {
            let path = self.root.join(&file.path);
            match &file.before {
                Some(bytes) => drop(Staged::bytes(&path, bytes).and_then(Staged::put_in_place)),
                None => drop(fs::remove_file(path)),
            }
        }
    }

    fn in_repository(&self, branch: &FeatureBranch) -> Result<String, KgError> {
        branch
            .repository()
            .locate(&self.root)
            .ok_or_else(|| KgError::OutsideRepository(self.root.clone()))
    }

    fn committed_names(
        &self,
        directory: &str,
        branch: &FeatureBranch,
    ) -> Result<HashSet<String>, KgError> {
        let Ok(head) = branch.repository().resolve("HEAD") else { return Ok(HashSet::new()) };
        let directory = path::join(&self.in_repository(branch)?, directory);
        Ok(branch
            .repository()
            .tree(head)?
            .files_in(&directory, |_| true)?
            .into_iter()
            .map(|file| file.path)
            .collect())
    }

    fn commit(
        &self,
        paths: &[impl AsRef<str>],
        branch: &FeatureBranch,
        message: &str,
    ) -> Result<(), KgError> {
        let root = self.in_repository(branch)?;
        let paths: Vec<String> =
            paths.iter().map(|path| path::join(&root, path.as_ref())).collect();
        Ok(branch.commit(&paths, message)?)
    }
}
