//! Putting a prepared commit on the checked-out branch through `git`, so that filters, hooks and signing work.
//!
//! A ref holds the prepared commit meanwhile, so a run that is killed loses nothing.

use std::ffi::OsString;
use std::path::Path;

use crate::{FeatureBranch, GitError, ObjectId, Remote, program};

/// How an attempt to commit ended.
pub enum Landing {
    /// As this commit.
    Committed(ObjectId),
    /// For this reason there is no commit, and its files are as they were.
    Refused(String),
}

impl FeatureBranch {
    /// The branch's commit.
    pub fn head(&self) -> Result<ObjectId, GitError> {
        self.repository().resolve("HEAD")
    }

    /// Whether a merge, a rebase or the like is under way, which a commit would conclude.
    pub fn is_mid_operation(&self) -> bool {
        self.repository().lock().state() != git2::RepositoryState::Clean
    }

    /// The tracked files that have changes, staged or not.
    pub fn changed_files(&self) -> Result<Vec<String>, GitError> {
        let status = "--no-optional-locks status --porcelain -z --untracked-files=no --no-renames --ignore-submodules=dirty";
        Ok(self
            .names(status)?
            .iter()
            .filter_map(|entry| Some(entry.get(3..)?.to_owned()))
            .collect())
    }

    /// Commits what `prepared`, a child of the head, changes. Hooks do not get the variables `withheld`.
    pub fn land(&self, prepared: ObjectId, withheld: &[OsString]) -> Result<Landing, GitError> {
        let paths = self.differing(&format!("HEAD {prepared}"))?;
        if let Some(path) = self.in_the_way(&paths)? {
            return Ok(Landing::Refused(format!(
                "{path} has changes in the checkout that are not committed, or is hidden from git"
            )));
        }
        self.update_holder(&format!("{} {prepared}", self.holder()))?;
        self.restore(prepared, &paths)?;
        self.finish(prepared, &paths, withheld)
    }

    /// Finishes a landing that was cut short, if its files are still staged exactly as it left them.
    pub fn resume(&self, withheld: &[OsString]) -> Result<Option<Landing>, GitError> {
        let Ok(prepared) = self.repository().resolve(&self.holder()) else { return Ok(None) };
        let is_next = self.repository().resolve(&format!("{prepared}^"))? == self.head()?;
        if is_next
            && self.differing(&format!("--cached {prepared}"))?.is_empty()
            && self.differing("")?.is_empty()
        {
            return self.finish(prepared, &self.differing("--cached")?, withheld).map(Some);
        }
        self.release().map(|()| None)
    }

    /// Pushes the head to the branch `name` of `remote`, as the user would: with hooks, and without force.
    pub fn push(&self, remote: &Remote, name: &str, withheld: &[OsString]) -> Result<(), GitError> {
        let refspec = format!("HEAD:{}", crate::branch_ref(name)?);
        self.repository()
            .reach_without(remote, &["push", "--quiet", "--no-follow-tags"], &[refspec], withheld)
            .map(drop)
    }

    /// Something of the user's that writing `paths` would destroy, or that a commit would take along.
    fn in_the_way(&self, paths: &[String]) -> Result<Option<String>, GitError> {
        let (index, changed) = (self.names("ls-files -v -z")?, self.changed_files()?);
        let flag_of = |path: &str| index.iter().find(|entry| entry.get(2..) == Some(path));
        let is_users = |path: &&str| match flag_of(path) {
            Some(entry) => !entry.starts_with('H') || changed.iter().any(|it| it == path),
            None => self
                .workdir
                .join(path)
                .symlink_metadata()
                .is_ok_and(|it| !it.is_dir() || paths.iter().any(|own| own == path)),
        };
        let mut touched = paths
            .iter()
            .flat_map(|path| Path::new(path).ancestors())
            .filter_map(Path::to_str)
            .filter(|it| !it.is_empty());
        Ok(touched.find(is_users).map(str::to_owned).or(self.differing("--cached")?.pop()))
    }

    fn finish(
        &self,
        prepared: ObjectId,
        paths: &[String],
        withheld: &[OsString],
    ) -> Result<Landing, GitError> {
        let (parent, message) = (self.head()?, self.message_of(prepared)?);
        let commit = || {
            program::run_without(
                &self.workdir,
                &["commit", "--quiet", "--file", "-"],
                message.as_bytes(),
                withheld,
            )
        };
        let mut committed = commit();
        // A formatting hook mends the files and fails, to be run again.
        let mended =
            Vec::from_iter(self.differing("")?.into_iter().filter(|path| paths.contains(path)));
        if matches!(committed, Err(GitError::Program { .. })) && !mended.is_empty() {
            committed = self.git("add", &mended).and_then(|_| commit());
        }
        let refusal = match committed {
            Ok(_) => self.fault_of_hooks(parent, paths, &message)?,
            Err(refusal @ GitError::Program { .. }) => Some(refusal.to_string()),
            Err(other) => return Err(other),
        };
        let landing = match refusal {
            None => Landing::Committed(self.head()?),
            Some(why) => Landing::Refused(why + &self.undo(parent, prepared, paths)?),
        };
        self.release().map(|()| landing)
    }

    /// What hooks have done to the new commit, such that it is no longer the prepared one.
    fn fault_of_hooks(
        &self,
        parent: ObjectId,
        paths: &[String],
        message: &str,
    ) -> Result<Option<String>, GitError> {
        let added = self.differing(&format!("--diff-filter=A {parent} HEAD"))?;
        let (landed, trailers) = (
            self.message_of(self.head()?)?,
            message.trim_end().rsplit("\n\n").next().unwrap_or_default(),
        );
        Ok(if !self.differing(&format!("{parent} HEAD"))?.iter().any(|path| paths.contains(path)) {
            Some("a hook took the change back".to_owned())
        } else if let Some(path) = added.iter().find(|path| !paths.contains(path)) {
            Some(format!("a hook added {path} to the commit"))
        } else {
            trailers
                .lines()
                .find(|line| !landed.contains(line))
                .map(|line| format!("a hook removed `{line}` from the message"))
        })
    }

    /// Returns to `parent`. If `paths` were edited meanwhile, it says where that state is kept.
    fn undo(
        &self,
        parent: ObjectId,
        prepared: ObjectId,
        paths: &[String],
    ) -> Result<String, GitError> {
        self.git(&format!("reset --quiet --soft {parent}"), &[])?;
        let is_edited =
            self.differing(&prepared.to_string())?.iter().any(|path| paths.contains(path));
        let kept =
            if is_edited { self.git("stash create", &[]).unwrap_or_default() } else { Vec::new() };
        // A file that is not in the index cannot be restored, or removed.
        self.git(&format!("read-tree --reset {prepared}"), &[])?;
        self.restore(parent, paths)?;
        let kept = String::from_utf8_lossy(&kept);
        Ok(if kept.is_empty() {
            String::new()
        } else {
            format!(
                "; `git stash apply {}` brings back its files as the hooks left them",
                kept.trim()
            )
        })
    }

    fn holder(&self) -> String {
        format!("refs/revpin/landing/{}", self.name())
    }

    fn release(&self) -> Result<(), GitError> {
        self.update_holder(&format!("-d {}", self.holder()))
    }

    /// Git holds a ref's lock for an instant, so one on our own ref that outlasts the wait is a killed run's.
    fn update_holder(&self, arguments: &str) -> Result<(), GitError> {
        let update =
            || self.git(&format!("-c core.filesRefLockTimeout=1000 update-ref {arguments}"), &[]);
        let lock = self.repository().lock().commondir().join(self.holder() + ".lock");
        match update() {
            Err(GitError::Program { .. }) if std::fs::remove_file(lock).is_ok() => update(),
            updated => updated,
        }
        .map(drop)
    }

    fn restore(&self, source: ObjectId, paths: &[String]) -> Result<(), GitError> {
        self.git(&format!("restore --quiet --staged --worktree --source {source}"), paths).map(drop)
    }

    fn message_of(&self, commit: ObjectId) -> Result<String, GitError> {
        Ok(String::from_utf8_lossy(self.repository().lock().find_commit(commit.0)?.message_bytes())
            .into_owned())
    }

    /// The files that `git diff` finds between `versions`.
    fn differing(&self, versions: &str) -> Result<Vec<String>, GitError> {
        self.names(&format!(
            "diff --name-only -z --no-renames --ignore-submodules=dirty {versions} --"
        ))
    }

    fn names(&self, command: &str) -> Result<Vec<String>, GitError> {
        Ok(String::from_utf8_lossy(&self.git(command, &[])?)
            .split_terminator('\0')
            .map(str::to_owned)
            .collect())
    }

    /// Only the commit itself runs hooks.
    fn git(&self, command: &str, paths: &[String]) -> Result<Vec<u8>, GitError> {
        let words =
            ["-c", "core.hooksPath=/dev/null"].into_iter().chain(command.split_ascii_whitespace());
        program::run_on(&self.workdir, &Vec::from_iter(words), paths)
    }
}
