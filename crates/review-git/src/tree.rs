//! The files of a commit or of a directory, read the same way.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use git2::{ErrorCode, Odb, OdbObject, Oid};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::links::Walk;
use crate::loose::Loose;
use crate::{GitError, ObjectId, Repository, path};

/// Up to this many are read on the caller's thread, which is quicker than starting others.
const FEW_FILES: usize = 4;
/// In bytes. GitHub refuses a push with a file of more than 100 MiB.
pub(crate) const LARGEST_FILE: usize = 128 << 20;

/// One version of a set of files.
#[derive(Clone)]
pub struct Tree(pub(crate) Backing);

#[derive(Clone)]
pub(crate) enum Backing {
    /// With the repository, if this is its working tree, of which only what git would commit counts.
    Directory(PathBuf, Option<Repository>),
    Commit {
        repository: Repository,
        commit: ObjectId,
        root: Oid,
    },
}

/// What a file is, as far as git tells them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// An ordinary file.
    Plain,
    /// One that may be run.
    Executable,
    /// A symbolic link. Its content is its target.
    Link,
    /// A submodule. Its content is its commit's id.
    Submodule,
}

/// A file of a [`Tree`].
#[derive(Clone, Debug)]
pub struct File {
    /// From the tree's root, or from the directory that [`Tree::list`] was given.
    pub path: String,
    /// What it is. [`Tree::list`] calls every file plain.
    pub mode: Mode,
    /// The path, where it is not UTF-8.
    exact_path: Option<Box<[u8]>>,
    pub(crate) content: Content,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Disk(PathBuf),
    Blob(Oid),
    Given(Box<[u8]>),
}

impl File {
    pub(crate) fn new(path: impl Into<Vec<u8>>, mode: Mode, content: Content) -> Self {
        let (path, exact_path) = match String::from_utf8(path.into()) {
            Ok(path) => (path, None),
            Err(error) => (
                String::from_utf8_lossy(error.as_bytes()).into_owned(),
                Some(error.into_bytes().into()),
            ),
        };
        Self { path, mode, exact_path, content }
    }

    /// Its path as git has it, which need not be UTF-8.
    pub fn path_bytes(&self) -> &[u8] {
        self.exact_path.as_deref().unwrap_or(self.path.as_bytes())
    }
    /// Git's id of the content, where it is known without reading it.
    pub fn object(&self) -> Option<ObjectId> {
        match self.content {
            Content::Disk(_) | Content::Given(_) => None,
            Content::Blob(id) => Some(ObjectId(id)),
        }
    }
}

/// What [`Tree::list`] found.
#[derive(Debug, Default)]
pub struct Listing {
    /// The files, depth first and by name.
    pub files: Vec<File>,
    /// Symbolic links that lead to nothing in the tree.
    pub dangling: Vec<String>,
}

impl Tree {
    /// The files on disk under `root`.
    pub fn of_directory(root: impl Into<PathBuf>) -> Self {
        Self(Backing::Directory(root.into(), None))
    }

    pub(crate) fn of_commit(repository: Repository, commit: ObjectId, root: Oid) -> Self {
        Self(Backing::Commit { repository, commit, root })
    }

    /// `path` as a message should name it.
    pub fn describe(&self, path: &str) -> String {
        match &self.0 {
            Backing::Directory(root, _) if path.is_empty() => root.display().to_string(),
            Backing::Directory(root, _) => root.join(path).display().to_string(),
            Backing::Commit { commit, .. } => format!("{}:{path}", commit.short()),
        }
    }

    /// The files under `directory`, following symbolic links. Nothing if there is no such directory.
    ///
    /// `keep` is asked about each path from `directory`, and whether it is a directory.
    pub fn list(
        &self,
        directory: &str,
        keep: &dyn Fn(&str, bool) -> bool,
    ) -> Result<Option<Listing>, GitError> {
        match &self.0 {
            Backing::Directory(root, _) => list_on_disk(&root.join(directory), keep),
            Backing::Commit { repository, root, .. } => {
                Walk::new(self, &repository.lock(), *root).list(directory, keep)
            }
        }
    }

    /// The symbolic links that reading `path` from a commit passes through, and then the file that
    /// they lead to. Files on disk have no route.
    pub fn route(&self, path: &str) -> Result<Vec<String>, GitError> {
        let Backing::Commit { repository, root, .. } = &self.0 else { return Ok(Vec::new()) };
        Walk::new(self, &repository.lock(), *root).route(path)
    }

    /// The files directly in `directory` whose name `keep` takes.
    pub fn files_in(
        &self,
        directory: &str,
        keep: impl Fn(&str) -> bool,
    ) -> Result<Vec<File>, GitError> {
        let listing = self.list(directory, &|name, is_directory| !is_directory && keep(name))?;
        Ok(listing.unwrap_or_default().files)
    }

    /// Hands the content of each of `files` to `digest`, on all cores, and returns the results in order.
    pub fn read_each<T: Send>(
        &self,
        files: &[&File],
        digest: impl Fn(&File, Result<&[u8], GitError>) -> T + Sync,
    ) -> Result<Vec<T>, GitError> {
        if files.len() <= FEW_FILES {
            return self.read_share(files, &digest, None);
        }
        let share = files.len().div_ceil(4 * rayon::current_num_threads());
        let shares = files.par_chunks(share).map(|files| {
            let own = self.repository().map(Repository::reopen).transpose()?;
            self.read_share(files, &digest, own.as_ref())
        });
        Ok(shares.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// The repository that holds this commit's objects.
    pub(crate) fn repository(&self) -> Option<&Repository> {
        match &self.0 {
            Backing::Commit { repository, .. } => Some(repository),
            Backing::Directory(..) => None,
        }
    }

    fn read_share<T>(
        &self,
        files: &[&File],
        digest: &impl Fn(&File, Result<&[u8], GitError>) -> T,
        own: Option<&git2::Repository>,
    ) -> Result<Vec<T>, GitError> {
        let (mut buffer, mut loose) = (Vec::new(), Loose::default());
        let objects = own.map(git2::Repository::odb).transpose()?;
        let read = |file: &&File| match (&file.content, &objects) {
            (Content::Disk(path), _) => digest(file, read_into(path, &mut buffer)),
            (Content::Given(bytes), _) => digest(file, Ok(bytes)),
            (Content::Blob(id), _) if let Some(bytes) = self.loose(*id, &mut loose) => {
                digest(file, Ok(bytes))
            }
            (Content::Blob(id), Some(objects)) => match self.blob(objects, &file.path, *id) {
                Ok(object) => digest(file, Ok(object.data())),
                Err(error) => digest(file, Err(error)),
            },
            (Content::Blob(id), None) => match self.copy_blob(&file.path, *id) {
                Ok(bytes) => digest(file, Ok(&bytes)),
                Err(error) => digest(file, Err(error)),
            },
        };
        Ok(files.iter().map(read).collect())
    }

    /// Through the shared handle, which is let go before the content is worked on.
    fn copy_blob(&self, path: &str, id: Oid) -> Result<Vec<u8>, GitError> {
        let repository =
            self.repository().ok_or_else(|| GitError::MissingObject(path.to_owned()))?.lock();
        Ok(self.blob(&repository.odb()?, path, id)?.data().to_vec())
    }

    /// Its size is asked for first, since a few kilobytes of a pack can unfold to gigabytes.
    fn blob<'a>(
        &self,
        objects: &'a Odb<'_>,
        path: &str,
        id: Oid,
    ) -> Result<OdbObject<'a>, GitError> {
        let failed = |error| self.object_error(path, error);
        if objects.read_header(id).map_err(failed)?.0 > LARGEST_FILE {
            return Err(GitError::TooLarge(self.describe(path)));
        }
        objects.read(id).map_err(failed)
    }

    fn loose<'a>(&self, id: Oid, reader: &'a mut Loose) -> Option<&'a [u8]> {
        reader.blob(&self.repository()?.git_dir, id)
    }

    pub(crate) fn object_error(&self, path: &str, error: git2::Error) -> GitError {
        if error.code() == ErrorCode::NotFound {
            GitError::MissingObject(self.describe(path))
        } else {
            error.into()
        }
    }
}

fn read_into<'a>(path: &Path, buffer: &'a mut Vec<u8>) -> Result<&'a [u8], GitError> {
    buffer.clear();
    // `take` also spares the two system calls that ask for the file's size.
    let mut file =
        std::fs::File::open(path).map_err(unreadable(path))?.take(LARGEST_FILE as u64 + 1);
    if file.read_to_end(buffer).map_err(unreadable(path))? > LARGEST_FILE {
        return Err(GitError::TooLarge(path.display().to_string()));
    }
    Ok(buffer)
}

pub(crate) fn unreadable(path: &Path) -> impl Fn(io::Error) -> GitError {
    move |cause| GitError::Unreadable { path: path.display().to_string(), cause }
}

fn list_on_disk(
    root: &Path,
    keep: &dyn Fn(&str, bool) -> bool,
) -> Result<Option<Listing>, GitError> {
    if !root.is_dir() {
        return Ok(None);
    }
    let relative =
        |path: &Path| path.strip_prefix(root).ok().and_then(path::from_native).unwrap_or_default();
    let mut listing = Listing::default();
    let mut entries =
        WalkDir::new(root).follow_links(true).min_depth(1).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        match entry {
            Ok(entry) => {
                let (path, kind) = (relative(entry.path()), entry.file_type());
                if kind.is_dir() && !keep(&path, true) {
                    entries.skip_current_dir();
                } else if kind.is_file() && keep(&path, false) {
                    listing.files.push(File::new(
                        path,
                        Mode::Plain,
                        Content::Disk(entry.into_path()),
                    ));
                }
            }
            Err(error) => {
                note_failure(&relative(error.path().unwrap_or(root)), error, keep, &mut listing)?
            }
        }
    }
    Ok(Some(listing))
}

/// Fails on an entry that cannot be followed, unless it is unwanted or merely dangles.
fn note_failure(
    path: &str,
    error: walkdir::Error,
    keep: &dyn Fn(&str, bool) -> bool,
    listing: &mut Listing,
) -> Result<(), GitError> {
    let full = error.path().unwrap_or(Path::new(path)).to_owned();
    match error.into_io_error() {
        Some(cause) if cause.kind() == ErrorKind::NotFound => {
            listing.dangling.extend(keep(path, false).then(|| path.to_owned()));
            Ok(())
        }
        Some(cause) if path.is_empty() || keep(path, true) || keep(path, false) => {
            Err(unreadable(&full)(cause))
        }
        None if keep(path, true) => Err(GitError::LinkLoop(full.display().to_string())),
        _ => Ok(()),
    }
}
