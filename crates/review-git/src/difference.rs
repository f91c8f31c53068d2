//! Which files differ between two trees.

use std::collections::{BTreeMap, BTreeSet};

use git2::{ObjectType, Oid};

use crate::entries::{below, in_commit, is_tree};
use crate::tree::{Backing, Content};
use crate::{File, GitError, ObjectId, Tree, program};

/// A path at which two trees may differ. At least one has a file there.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The base's file.
    pub old: Option<File>,
    /// The head's.
    pub new: Option<File>,
}

impl Difference {
    /// The file, in the head if it is there.
    pub fn file(&self) -> &File {
        self.new.as_ref().or(self.old.as_ref()).expect("one side has the file")
    }

    fn of(old: Option<File>, new: Option<File>) -> Option<Self> {
        (old.is_some() || new.is_some()).then_some(Self { old, new })
    }
}

impl Tree {
    /// The files that differ in `head`, by path. Between two commits, no file is read to find them.
    pub fn differences(&self, head: &Self) -> Result<Vec<Difference>, GitError> {
        let mut differences = match (&self.0, &head.0) {
            (Backing::Commit { repository, root: old, .. }, Backing::Commit { root: new, .. }) => {
                self.between_commits(head, &repository.lock(), *old, *new)?
            }
            (Backing::Commit { commit, .. }, Backing::Directory(root, Some(_))) => {
                let tracked = [
                    "diff",
                    "--name-only",
                    "-z",
                    "--no-renames",
                    "--no-ext-diff",
                    &commit.to_string(),
                    "--",
                ];
                let untracked = ["ls-files", "-z", "--others", "--exclude-standard"];
                let listed =
                    [program::run(root, &tracked, b"")?, program::run(root, &untracked, b"")?]
                        .concat();
                let paths: BTreeSet<&[u8]> = listed.split(|&byte| byte == 0).collect();
                let at = |path| Ok(Difference::of(self.entry(path)?, head.entry(path)?));
                paths
                    .into_iter()
                    .map(at)
                    .filter_map(Result::transpose)
                    .collect::<Result<_, GitError>>()?
            }
            _ => self.by_content(head)?,
        };
        differences.sort_by(|left, right| left.file().path_bytes().cmp(right.file().path_bytes()));
        Ok(differences)
    }

    /// The same among `paths` alone. A file on disk is listed even if it is the same.
    pub fn differences_at<'a>(
        &self,
        head: &Self,
        paths: impl IntoIterator<Item = &'a [u8]>,
    ) -> Result<Vec<Difference>, GitError> {
        let mut differences = Vec::new();
        for path in paths {
            let (old, new) = (self.entry(path)?, head.entry(path)?);
            let identity =
                |file: &Option<File>| file.as_ref().and_then(|it| Some((it.mode, it.object()?)));
            if identity(&old).is_none() || identity(&old) != identity(&new) {
                differences.extend(Difference::of(old, new));
            }
        }
        Ok(differences)
    }

    /// Opens only the directories whose ids differ, which libgit2's own diff does not keep to.
    fn between_commits(
        &self,
        head: &Self,
        repository: &git2::Repository,
        old: Oid,
        new: Oid,
    ) -> Result<Vec<Difference>, GitError> {
        let mut differences = Vec::new();
        let mut pending = vec![(Vec::new(), [Some(old), Some(new)])];
        while let Some((directory, [old, new])) = pending.pop() {
            let old = old.map(|id| self.open(repository, &directory, id)).transpose()?;
            let new = new.map(|id| head.open(repository, &directory, id)).transpose()?;
            for (name, sides) in differing_entries(old.as_ref(), new.as_ref()) {
                let path = below(&directory, &name);
                let [old, new] =
                    sides.map(|side| side.and_then(|(mode, id)| in_commit(path.clone(), mode, id)));
                differences.extend(Difference::of(old, new));
                let directories =
                    sides.map(|side| side.filter(|(mode, _)| is_tree(*mode)).map(|(_, id)| id));
                pending.extend((directories != [None, None]).then_some((path, directories)));
            }
        }
        Ok(differences)
    }

    fn by_content(&self, head: &Self) -> Result<Vec<Difference>, GitError> {
        let mut by_path: BTreeMap<Vec<u8>, [Option<(File, ObjectId)>; 2]> = BTreeMap::new();
        for (side, tree) in [self, head].into_iter().enumerate() {
            let files = tree.entries()?;
            let unknown: Vec<&File> = files.iter().filter(|file| file.object().is_none()).collect();
            let hashed = tree.read_each(&unknown, object_id)?;
            let mut hashed = hashed.into_iter().collect::<Result<Vec<_>, GitError>>()?.into_iter();
            for file in files {
                let (path, id) =
                    (file.path_bytes().to_vec(), file.object().or_else(|| hashed.next()));
                by_path.entry(path).or_default()[side] = id.map(|id| (file, id));
            }
        }
        let identity =
            |side: &Option<(File, ObjectId)>| side.as_ref().map(|(file, id)| (file.mode, *id));
        let differing = by_path.into_values().filter(|[old, new]| identity(old) != identity(new));
        Ok(differing
            .filter_map(|[old, new]| Difference::of(old.map(|old| old.0), new.map(|new| new.0)))
            .collect())
    }
}

/// A file that is too large to read is hashed piece by piece: unchanged or ignored, it is in nobody's way.
fn object_id(file: &File, bytes: Result<&[u8], GitError>) -> Result<ObjectId, GitError> {
    Ok(ObjectId(match (bytes, &file.content) {
        (Err(GitError::TooLarge(_)), Content::Disk(path)) => {
            Oid::hash_file(ObjectType::Blob, path)?
        }
        (bytes, _) => Oid::hash_object(ObjectType::Blob, bytes?)?,
    }))
}

/// A mode and an object, in the base and in the head.
type Sides = [Option<(i32, Oid)>; 2];

fn differing_entries(
    old: Option<&git2::Tree<'_>>,
    new: Option<&git2::Tree<'_>>,
) -> BTreeMap<Vec<u8>, Sides> {
    let identity = |entry: &git2::TreeEntry<'_>| (entry.filemode(), entry.id());
    let mut differing: BTreeMap<Vec<u8>, Sides> = BTreeMap::new();
    let (mut old, mut new) =
        (old.into_iter().flatten().peekable(), new.into_iter().flatten().peekable());
    // Both are in git's order, so they are walked in step.
    loop {
        let order = match (old.peek(), new.peek()) {
            (None, None) => return differing,
            (Some(left), Some(right)) => left.cmp(right),
            (left, right) => right.is_some().cmp(&left.is_some()),
        };
        let entries = [old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge())];
        if entries[0].as_ref().map(identity) != entries[1].as_ref().map(identity) {
            for (side, entry) in
                entries.iter().enumerate().filter_map(|(side, entry)| Some((side, entry.as_ref()?)))
            {
                differing.entry(entry.name_bytes().to_vec()).or_default()[side] =
                    Some(identity(entry));
            }
        }
    }
}
