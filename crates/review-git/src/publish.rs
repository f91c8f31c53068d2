//! Committing to a branch of another repository, with no checkout, index or local ref.

use git2::build::TreeUpdateBuilder;
use git2::{ErrorClass, FileMode, Reference, Signature};

use crate::{GitError, ObjectId, Remote, Repository};

/// Who commits where git has no `user.name` and `user.email`.
const FALLBACK_IDENTITY: (&str, &str) = ("revpin", "revpin@invalid");

/// The full name of the branch `name`, if git allows such a branch.
pub fn branch_ref(name: &str) -> Result<String, GitError> {
    let full = format!("refs/heads/{name}");
    if !name.contains('\0') && Reference::is_valid_name(&full) {
        Ok(full)
    } else {
        Err(GitError::BadBranch(name.to_owned()))
    }
}

pub(crate) fn committer(repository: &git2::Repository) -> Result<Signature<'static>, git2::Error> {
    let (name, email) = FALLBACK_IDENTITY;
    repository.signature().or_else(|_| Signature::now(name, email))
}

impl Repository {
    /// Makes a commit on `parent` that writes `files`, each a path and its content. No ref is moved.
    pub fn commit_files(
        &self,
        parent: Option<ObjectId>,
        files: &[(String, Vec<u8>)],
        message: &str,
    ) -> Result<ObjectId, GitError> {
        self.write_commit(parent, files, message).map_err(|error| match error.class() {
            ErrorClass::Os => {
                GitError::Unwritable(self.git_dir.clone(), error.message().to_owned())
            }
            _ => error.into(),
        })
    }

    fn write_commit(
        &self,
        parent: Option<ObjectId>,
        files: &[(String, Vec<u8>)],
        message: &str,
    ) -> Result<ObjectId, git2::Error> {
        let repository = self.lock();
        let parent = parent.map(|parent| repository.find_commit(parent.0)).transpose()?;
        let before = match &parent {
            Some(parent) => parent.tree()?,
            None => repository.find_tree(repository.treebuilder(None)?.write()?)?,
        };
        let mut update = TreeUpdateBuilder::new();
        for (path, content) in files {
            update.upsert(path, repository.blob(content)?, FileMode::Blob);
        }
        let tree = repository.find_tree(update.create_updated(&repository, &before)?)?;
        let who = committer(&repository)?;
        let parents = Vec::from_iter(&parent);
        Ok(ObjectId(repository.commit(None, &who, &who, message, &tree, &parents)?))
    }

    /// Moves `remote`'s ref `name` forward to `commit`. Hooks are for the user's own branches, and do not run.
    pub fn push(&self, remote: &Remote, commit: ObjectId, name: &str) -> Result<(), GitError> {
        let only_this =
            ["push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"];
        self.reach(remote, &only_this, &[format!("{commit}:{name}")]).map(drop)
    }
}
