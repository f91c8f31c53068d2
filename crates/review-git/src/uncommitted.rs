//! Freezing a working tree: it becomes a commit that only a snapshot has.

use std::path::Path;
use std::{fs, io};

use git2::{Delta, Oid, Signature, Time};

use crate::{GitError, ObjectId, Repository, Snapshot, program};

impl Snapshot {
    /// A snapshot of what `source` has checked out, with its staged, unstaged and untracked changes
    /// and the `ignored` files. Also returns the commits without and with those, which may be one,
    /// and the untracked repositories inside it, which are left out.
    ///
    /// The same files always give the same commit.
    pub fn of_worktree(
        source: &Repository,
        ignored: &[String],
        root: &Path,
        name: &str,
    ) -> Result<(Self, [ObjectId; 2], Vec<String>), GitError> {
        let snapshot = Self::empty(source, root, name)?;
        let (staged, on_disk, nested) = snapshot.write_trees(source, ignored)?;
        let span = {
            let repository = snapshot.repository().lock();
            let base = match source.resolve("HEAD") {
                Ok(head) => head.0,
                Err(_) => commit(&repository, repository.treebuilder(None)?.write()?, None)?,
            };
            let committed = repository.find_commit(base)?.tree_id();
            let tree = with_staged(&repository, [committed, staged.unwrap_or(committed), on_disk])?;
            [base, if tree == committed { base } else { commit(&repository, tree, Some(base))? }]
        };
        snapshot.check_out(ObjectId(span[1]))?;
        Ok((snapshot, span.map(ObjectId), nested))
    }

    /// The trees of the index, unless it has conflicts, and of the files on disk; and the nested repositories.
    ///
    /// Git works on a copy of the index, and puts its objects in the snapshot.
    fn write_trees(
        &self,
        source: &Repository,
        ignored: &[String],
    ) -> Result<(Option<Oid>, Oid, Vec<String>), GitError> {
        let workdir =
            source.workdir().ok_or_else(|| GitError::NotARepository(source.git_dir.clone()))?;
        let [index, objects] =
            ["frozen-index", "objects"].map(|name| self.repository().git_dir.join(name));
        copy_index(&source.git_dir.join("index"), &index)
            .map_err(|cause| GitError::NoSnapshot(index.clone(), cause.to_string()))?;
        let variables = [
            ("GIT_INDEX_FILE", &*index),
            ("GIT_OBJECT_DIRECTORY", &*objects),
            ("GIT_LITERAL_PATHSPECS", Path::new("0")),
            ("GIT_CONFIG_PARAMETERS", Path::new("'core.splitIndex=false' 'core.safecrlf=false'")),
        ];
        let git = |arguments: &[&str]| program::run_with(workdir, arguments, &variables);
        let write_tree = || -> Result<Oid, GitError> {
            Ok(String::from_utf8_lossy(&git(&["write-tree"])?).trim().parse()?)
        };
        let staged = write_tree().ok();
        let nested = repositories_in(&git(&["ls-files", "--others", "--exclude-standard", "-z"])?);
        let skipped = Vec::from_iter(nested.iter().map(|path| format!(":(exclude,literal){path}")));
        let all = ["add", "--all", "--", "."].into_iter();
        git(&Vec::from_iter(all.chain(skipped.iter().map(String::as_str))))?;
        for path in ignored {
            git(&["add", "--force", "--", &format!(":(literal){path}")])?;
        }
        Ok((staged, write_tree()?, nested))
    }
}

/// Among untracked files, git lists as a directory only what is a repository of its own.
fn repositories_in(listing: &[u8]) -> Vec<String> {
    let listing = String::from_utf8_lossy(listing);
    listing.split('\0').filter_map(|path| path.strip_suffix('/')).map(str::to_owned).collect()
}

/// By the index's own time, git tells a file that changed within the second in which it was staged.
fn copy_index(from: &Path, to: &Path) -> io::Result<()> {
    let Ok(time) = fs::metadata(from).and_then(|metadata| metadata.modified()) else {
        return Ok(());
    };
    fs::write(to, fs::read(from)?)?;
    fs::File::options().write(true).open(to)?.set_modified(time)
}

/// The files on disk; but an edit that is staged, and undone only on disk, would still be committed.
fn with_staged(repository: &git2::Repository, trees: [Oid; 3]) -> Result<Oid, git2::Error> {
    let [committed, staged, on_disk] = trees.map(|tree| repository.find_tree(tree));
    let (committed, staged, on_disk) = (committed?, staged?, on_disk?);
    let mut update = git2::build::TreeUpdateBuilder::new();
    for delta in repository.diff_tree_to_tree(Some(&committed), Some(&staged), None)?.deltas() {
        let (old, new) = (delta.old_file(), delta.new_file());
        if let (Delta::Modified, Some(path)) = (delta.status(), new.path())
            && on_disk.get_path(path).is_ok_and(|entry| entry.id() == old.id())
        {
            update.upsert(path, new.id(), new.mode());
        }
    }
    update.create_updated(repository, &on_disk)
}

fn commit(
    repository: &git2::Repository,
    tree: Oid,
    parent: Option<Oid>,
) -> Result<Oid, git2::Error> {
    let who = Signature::new("revpin", "revpin@example.invalid", &Time::new(0, 0))?;
    let parent = parent.map(|parent| repository.find_commit(parent)).transpose()?;
    let tree = repository.find_tree(tree)?;
    repository.commit(None, &who, &who, "Uncommitted changes", &tree, &Vec::from_iter(&parent))
}
