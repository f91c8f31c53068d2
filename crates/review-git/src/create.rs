//! Making a repository with a given history.

use std::path::Path;

use git2::build::{CheckoutBuilder, TreeUpdateBuilder};
use git2::{RepositoryInitOptions, Signature, Time};

use crate::{GitError, ObjectId, Repository};

/// One commit of a made-up history.
pub struct Step<'a> {
    /// The branch that it goes on. A new one starts at the step before.
    pub branch: &'a str,
    /// Its author's name.
    pub author: &'a str,
    /// Its time, in seconds since 1970.
    pub time: i64,
    /// Its message.
    pub message: &'a str,
    /// The files that it writes, each as its path and content.
    pub files: &'a [(&'a str, &'a str)],
}

impl Repository {
    /// Makes a repository in `directory` with the last of `steps` checked out, and returns their commits.
    ///
    /// The same steps always give the same commits.
    pub fn create(directory: &Path, steps: &[Step<'_>]) -> Result<Vec<ObjectId>, GitError> {
        let repository = git2::Repository::init_opts(
            directory,
            RepositoryInitOptions::new().external_template(false),
        )?;
        let mut commits: Vec<git2::Commit<'_>> = Vec::new();
        let mut tree = repository.find_tree(repository.treebuilder(None)?.write()?)?;
        for step in steps {
            let mut update = TreeUpdateBuilder::new();
            for (path, content) in step.files {
                update.upsert(*path, repository.blob(content.as_bytes())?, git2::FileMode::Blob);
            }
            tree = repository.find_tree(update.create_updated(&repository, &tree)?)?;
            let who = Signature::new(
                step.author,
                &format!("{}@example.org", step.author),
                &Time::new(step.time, 0),
            )?;
            let branch = format!("refs/heads/{}", step.branch);
            let commit = repository.commit(
                Some(&branch),
                &who,
                &who,
                step.message,
                &tree,
                &Vec::from_iter(commits.last()),
            )?;
            commits.push(repository.find_commit(commit)?);
            repository.set_head(&branch)?;
        }
        repository.checkout_head(Some(CheckoutBuilder::new().force()))?;
        Ok(commits.iter().map(|commit| ObjectId(commit.id())).collect())
    }

    /// Makes the ref with this full `name`, which must be new.
    pub fn name_commit(&self, name: &str, commit: ObjectId) -> Result<(), GitError> {
        Ok(self.lock().reference(name, commit.0, false, "").map(drop)?)
    }
}
