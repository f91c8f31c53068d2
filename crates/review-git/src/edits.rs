//! What another program did to a snapshot, as edits that can become a commit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use git2::build::TreeUpdateBuilder;
use git2::{FileMode, ObjectType, Oid};

use crate::entries::is_executable;
use crate::{GitError, ObjectId, Repository, Snapshot, path};

/// A file's new state.
#[derive(Clone, Debug)]
pub struct Edit {
    /// From the repository's root.
    pub path: String,
    /// Nothing if it is removed.
    pub content: Option<Vec<u8>>,
    /// Whether it is executable, if that changes.
    pub is_executable: Option<bool>,
}

/// The state of every file in and around a snapshot.
pub struct Fingerprint(BTreeMap<PathBuf, State>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    File {
        content: Oid,
        is_executable: bool,
    },
    /// A link, a pipe or a socket, which is never read.
    Special,
}

impl Snapshot {
    /// Notes how its files are now.
    pub fn fingerprint(&self) -> Result<Fingerprint, GitError> {
        let mut files = BTreeMap::new();
        for entry in walkdir::WalkDir::new(self.surroundings()) {
            let entry = entry.map_err(|error| self.unreadable(error.into()))?;
            let state =
                match entry.path().symlink_metadata().map_err(|error| self.unreadable(error))? {
                    directory if directory.is_dir() => continue,
                    file if file.is_file() => State::File {
                        content: Oid::hash_file(ObjectType::Blob, entry.path())?,
                        is_executable: is_executable(&file),
                    },
                    _ => State::Special,
                };
            files.insert(entry.into_path(), state);
        }
        // Merely looking, as `git status` does, rewrites it.
        files.remove(&self.directory().join(".git/index"));
        Ok(Fingerprint(files))
    }

    /// The edits since `before`, without new files that `checkout` ignores or that are binary, as by-products are.
    ///
    /// A write anywhere else is [`GitError::Trespass`].
    pub fn edits_since(
        &self,
        Fingerprint(before): &Fingerprint,
        checkout: &Repository,
    ) -> Result<Vec<Edit>, GitError> {
        let Fingerprint(after) = self.fingerprint()?;
        let files: BTreeSet<&PathBuf> = before.keys().chain(after.keys()).collect();
        let changed = files.into_iter().filter(|file| before.get(*file) != after.get(*file));
        let changed: Vec<_> =
            changed.map(|file| Ok((file, self.path_of(file)?))).collect::<Result<_, GitError>>()?;

        let mut edits = Vec::new();
        for (file, path) in changed {
            let (old, new) = (before.get(file), after.get(file));
            if old.is_none() && checkout.lock().is_path_ignored(&path)? {
                continue;
            }
            let was_executable = matches!(old, Some(State::File { is_executable: true, .. }));
            let edit = match new {
                None => Edit { path, content: None, is_executable: None },
                Some(State::Special) => {
                    return Err(GitError::Trespass(format!("a link or a special file at {path}")));
                }
                Some(&State::File { is_executable, .. }) => Edit {
                    path,
                    content: Some(fs::read(file).map_err(|error| self.unreadable(error))?),
                    is_executable: (is_executable != was_executable).then_some(is_executable),
                },
            };
            let is_by_product =
                old.is_none() && edit.content.as_ref().is_some_and(|it| it.contains(&0));
            edits.extend((!is_by_product).then_some(edit));
        }
        Ok(edits)
    }

    /// One of the commit's files that no longer has its content, if there is any. Untouched files are not read.
    pub fn first_edited(&self) -> Result<Option<String>, GitError> {
        let touched = self
            .repository()
            .lock()
            .diff_index_to_workdir(None, None)?
            .deltas()
            .filter_map(|it| path::from_native(it.old_file().path()?))
            .collect::<Vec<_>>();
        let tree = self.repository().tree(self.repository().resolve("HEAD")?)?;
        Ok(touched.into_iter().find(|path| {
            tree.read(path).ok().flatten() != fs::read(self.directory().join(path)).ok()
        }))
    }

    fn path_of(&self, file: &Path) -> Result<String, GitError> {
        let Some(path) = file.strip_prefix(self.directory()).ok().and_then(path::from_native)
        else {
            return Err(GitError::Trespass(format!(
                "{} outside the repository",
                file.file_name().unwrap_or_default().display()
            )));
        };
        if path.split('/').any(|part| part.eq_ignore_ascii_case(".git")) {
            return Err(GitError::Trespass(format!("into `.git` ({path})")));
        }
        Ok(path)
    }

    fn unreadable(&self, cause: io::Error) -> GitError {
        GitError::Unreadable { path: self.directory().display().to_string(), cause }
    }
}

impl Repository {
    /// Makes a commit of `edits` on `parent`. No ref is moved. Only plain files can be edited.
    pub fn commit_edits(
        &self,
        parent: ObjectId,
        edits: &[Edit],
        message: &str,
    ) -> Result<ObjectId, GitError> {
        let repository = self.lock();
        let parent = repository.find_commit(parent.0)?;
        let (before, mut update) = (parent.tree()?, TreeUpdateBuilder::new());
        for Edit { path, content, is_executable } in edits {
            let modes = Path::new(path)
                .ancestors()
                .map(|path| before.get_path(path).map(|entry| entry.filemode()).ok());
            let modes: Vec<Option<i32>> = modes.collect();
            if [FileMode::Link, FileMode::Commit]
                .iter()
                .any(|&mode| modes.contains(&Some(mode.into())))
            {
                return Err(GitError::Trespass(format!(
                    "through a link or into a submodule, at {path}"
                )));
            }
            let is_executable =
                is_executable.unwrap_or(modes[0] == Some(FileMode::BlobExecutable.into()));
            let mode = if is_executable { FileMode::BlobExecutable } else { FileMode::Blob };
            match content {
                Some(content) => update.upsert(path, repository.blob(content)?, mode),
                None => update.remove(path),
            };
        }
        let tree = repository.find_tree(update.create_updated(&repository, &before)?)?;
        let who = crate::publish::committer(&repository)?;
        Ok(ObjectId(repository.commit(None, &who, &who, message, &tree, &[&parent])?))
    }
}
