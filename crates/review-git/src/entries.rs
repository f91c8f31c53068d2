//! A tree's files as git records them: links are files of their own, and are not followed.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use git2::{FileMode, Oid, TreeEntry};
use walkdir::WalkDir;

use crate::tree::{Backing, Content, unreadable};
use crate::{File, GitError, Mode, Repository, Tree, program};

/// An entry of a commit's tree: its path, its mode and its object.
pub(crate) type Entry = (Vec<u8>, i32, Oid);

/// A directory's modes and objects, by name.
type Index = HashMap<Vec<u8>, (i32, Oid)>;

/// libgit2 keeps no directory of more than 4 KiB, and would read it again for every path in it.
#[derive(Default)]
pub(crate) struct LargeDirectories {
    seen: HashSet<Oid>,
    by_id: HashMap<Oid, Index>,
    entries: usize,
}

impl LargeDirectories {
    const SMALLEST: usize = 50;
    const MOST_ENTRIES: usize = 250_000;

    fn add(&mut self, id: Oid, index: Index) {
        if self.entries > Self::MOST_ENTRIES {
            *self = Self::default();
        }
        self.entries += index.len();
        self.by_id.insert(id, index);
    }
}

impl Tree {
    /// Every file, by path.
    pub fn entries(&self) -> Result<Vec<File>, GitError> {
        self.entries_under("", usize::MAX)
    }

    /// The file at `path`, or the files down to `depth` levels below the directory there.
    pub fn entries_under(&self, path: &str, depth: usize) -> Result<Vec<File>, GitError> {
        let mut files = match &self.0 {
            Backing::Directory(root, None) => walk_disk(root, path, depth)?,
            Backing::Directory(root, Some(_)) => {
                let pathspec = format!(":(top,literal){path}");
                let listed = [
                    "ls-files",
                    "-z",
                    "--cached",
                    "--others",
                    "--exclude-standard",
                    "--",
                    &pathspec,
                ];
                let listed = program::run(root, &listed, b"")?;
                let is_shallow = |file: &&[u8]| {
                    file.iter().skip(path.len() + 1).filter(|&&byte| byte == b'/').count() < depth
                };
                self.entries_at(listed.split(|&byte| byte == 0).filter(is_shallow))?
            }
            Backing::Commit { repository, root, .. } => {
                self.walk_commit(&repository.lock(), *root, path, depth)?
            }
        };
        files.sort_by(|left, right| left.path_bytes().cmp(right.path_bytes()));
        files.dedup_by(|left, right| left.path_bytes() == right.path_bytes());
        Ok(files)
    }

    /// The files at those of `paths` that name one.
    pub fn entries_at<'a>(
        &self,
        paths: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Vec<File>, GitError> {
        let found = paths.map(|path| self.entry(path));
        found.filter_map(Result::transpose).collect()
    }

    /// The content of the file at `path`, if there is one. A link's is its target.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>, GitError> {
        let Some(file) = self.entry(path.as_bytes())? else { return Ok(None) };
        self.read_each(&[&file], |_, bytes| bytes.map(<[u8]>::to_vec))?.pop().transpose()
    }

    pub(crate) fn entry(&self, path: &[u8]) -> Result<Option<File>, GitError> {
        let path = path.strip_suffix(b"/").unwrap_or(path);
        if path
            .split(|&byte| byte == b'/')
            .any(|name| matches!(name, b"" | b"." | b".." | b".git") || name.contains(&0))
        {
            return Ok(None);
        }
        match &self.0 {
            Backing::Directory(root, repository) => {
                on_disk(root.join(native(path)), path, repository.is_some())
            }
            Backing::Commit { repository, root, .. } => Ok(self
                .find(&repository.lock(), *root, path)?
                .and_then(|(path, mode, id)| in_commit(path, mode, id))),
        }
    }

    fn find(
        &self,
        repository: &git2::Repository,
        root: Oid,
        path: &[u8],
    ) -> Result<Option<Entry>, GitError> {
        let (mut mode, mut id) = (i32::from(FileMode::Tree), root);
        for name in path.split(|&byte| byte == b'/').filter(|name| !name.is_empty()) {
            let found =
                is_tree(mode).then(|| self.look_up(repository, path, id, name)).transpose()?;
            let Some(entry) = found.flatten() else { return Ok(None) };
            (mode, id) = entry;
        }
        Ok(Some((path.to_vec(), mode, id)))
    }

    /// The mode and the object of `name` in the directory `id`, which is on the way to `path`.
    fn look_up(
        &self,
        repository: &git2::Repository,
        path: &[u8],
        id: Oid,
        name: &[u8],
    ) -> Result<Option<(i32, Oid)>, GitError> {
        let Some(mut large) = self.repository().map(Repository::large_directories) else {
            return Ok(None);
        };
        if let Some(entries) = large.by_id.get(&id) {
            return Ok(entries.get(name).copied());
        }
        let (tree, identity) =
            (self.open(repository, path, id)?, |it: &TreeEntry<'_>| (it.filemode(), it.id()));
        // Only one that is asked about twice is worth an index.
        if tree.len() > LargeDirectories::SMALLEST && !large.seen.insert(id) {
            large
                .add(id, tree.iter().map(|it| (it.name_bytes().to_vec(), identity(&it))).collect());
        }
        Ok(tree.get_name_bytes(name).as_ref().map(identity))
    }

    pub(crate) fn open<'r>(
        &self,
        repository: &'r git2::Repository,
        path: &[u8],
        id: Oid,
    ) -> Result<git2::Tree<'r>, GitError> {
        repository
            .find_tree(id)
            .map_err(|error| self.object_error(&String::from_utf8_lossy(path), error))
    }

    fn walk_commit(
        &self,
        repository: &git2::Repository,
        root: Oid,
        path: &str,
        depth: usize,
    ) -> Result<Vec<File>, GitError> {
        let mut files = Vec::new();
        let mut pending =
            Vec::from_iter(self.find(repository, root, path.as_bytes())?.map(|entry| (entry, 0)));
        while let Some(((path, mode, id), level)) = pending.pop() {
            if !is_tree(mode) {
                files.extend(in_commit(path, mode, id));
            } else if level < depth {
                let tree = self.open(repository, &path, id)?;
                pending.extend(tree.iter().map(|entry| {
                    ((below(&path, entry.name_bytes()), entry.filemode(), entry.id()), level + 1)
                }));
            }
        }
        Ok(files)
    }
}

pub(crate) fn below(directory: &[u8], name: &[u8]) -> Vec<u8> {
    if directory.is_empty() { name.to_vec() } else { [directory, name].join(&b'/') }
}

pub(crate) fn is_tree(mode: i32) -> bool {
    mode == i32::from(FileMode::Tree)
}

/// Nothing for a directory.
pub(crate) fn in_commit(path: Vec<u8>, mode: i32, id: Oid) -> Option<File> {
    let is = |wanted: FileMode| mode == i32::from(wanted);
    Some(match () {
        () if is(FileMode::Tree) => return None,
        () if is(FileMode::Commit) => submodule(path, id),
        () if is(FileMode::Link) => File::new(path, Mode::Link, Content::Blob(id)),
        () if is(FileMode::BlobExecutable) => File::new(path, Mode::Executable, Content::Blob(id)),
        () => File::new(path, Mode::Plain, Content::Blob(id)),
    })
}

fn submodule(path: impl Into<Vec<u8>>, commit: Oid) -> File {
    File::new(path, Mode::Submodule, Content::Given(commit.to_string().into_bytes().into()))
}

fn walk_disk(root: &Path, path: &str, depth: usize) -> Result<Vec<File>, GitError> {
    let start = root.join(path);
    if fs::symlink_metadata(&start).is_err() {
        return Ok(Vec::new());
    }
    let mut files = Vec::new();
    let walk = WalkDir::new(&start).follow_root_links(path.is_empty()).max_depth(depth).into_iter();
    for entry in walk.filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(&start).to_owned();
            unreadable(&path)(error.into())
        })?;
        let names: Vec<_> = entry
            .path()
            .strip_prefix(root)
            .iter()
            .flat_map(|path| path.iter())
            .map(OsStr::as_encoded_bytes)
            .collect();
        if !entry.file_type().is_dir() && !names.is_empty() {
            files.extend(on_disk(entry.path().to_owned(), &names.join(&b'/'), false)?);
        }
    }
    Ok(files)
}

/// Nothing for a directory, a device or a pipe.
fn on_disk(whole: PathBuf, path: &[u8], may_be_submodule: bool) -> Result<Option<File>, GitError> {
    let metadata = match fs::symlink_metadata(&whole) {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
            ) =>
        {
            return Ok(None);
        }
        metadata => metadata.map_err(unreadable(&whole))?,
    };
    Ok(if metadata.is_symlink() {
        let target = fs::read_link(&whole)
            .map_err(unreadable(&whole))?
            .into_os_string()
            .into_encoded_bytes();
        Some(File::new(path, Mode::Link, Content::Given(target.into())))
    } else if metadata.is_file() {
        Some(File::new(
            path,
            if is_executable(&metadata) { Mode::Executable } else { Mode::Plain },
            Content::Disk(whole),
        ))
    } else {
        let head = || git2::Repository::open(&whole).ok()?.refname_to_id("HEAD").ok();
        may_be_submodule.then(head).flatten().map(|commit| submodule(path, commit))
    })
}

#[cfg(unix)]
pub(crate) fn is_executable(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
pub(crate) fn is_executable(_: &fs::Metadata) -> bool {
    false
}

#[cfg(unix)]
fn native(path: &[u8]) -> PathBuf {
    <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path).into()
}

/// A drive or a backslash would lead out of the tree.
#[cfg(not(unix))]
fn native(path: &[u8]) -> PathBuf {
    String::from_utf8_lossy(path).replace([':', '\\'], "_").into()
}
