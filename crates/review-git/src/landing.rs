//! Putting a prepared commit on the checked-out branch through `git`, so that filters, hooks and signing work.
//!
//! A ref holds the prepared commit meanwhile, so a run that is killed loses nothing.

use std::ffi::OsString;

use crate::{FeatureBranch, GitError, ObjectId, Remote, program};

/// Each worktree has its own.
const PREPARED: &str = "refs/worktree/revpin-fix";

/// How an attempt to commit ended.
pub enum Landing {
    /// As this commit.
    Committed(ObjectId),
    /// A hook, or git itself, said this. The checkout is as it was.
    Refused(String),
}

impl FeatureBranch {
    /// The branch's commit.
    pub fn head(&self) -> Result<ObjectId, GitError> {
        self.repository().resolve("HEAD")
    }

    /// The tracked files that have changes, staged or not.
    pub fn changed_files(&self) -> Result<Vec<String>, GitError> {
        let listed = self.git(
            &[
                "--no-optional-locks",
                "status",
                "--porcelain",
                "-z",
                "--untracked-files=no",
                "--no-renames",
                "--ignore-submodules=dirty",
            ],
            &[],
        )?;
        Ok(names(&listed).iter().filter_map(|entry| Some(entry.get(3..)?.to_owned())).collect())
    }

    /// Commits what `prepared`, a child of the head, changes. Hooks do not get the variables `withheld`.
    pub fn land(&self, prepared: ObjectId, withheld: &[OsString]) -> Result<Landing, GitError> {
        let paths = self.differing(&["HEAD", &prepared.to_string()], &[])?;
        let (head, changed) = (self.repository().tree(self.head()?)?, self.changed_files()?);
        let is_untracked = |path: &String| {
            matches!(head.read(path), Ok(None))
                && self.workdir.join(path).symlink_metadata().is_ok()
        };
        let mut in_the_way = self.differing(&["--cached"], &[])?;
        in_the_way.extend(
            paths.iter().filter(|path| changed.contains(path) || is_untracked(path)).cloned(),
        );
        if let Some(path) = in_the_way.first() {
            return Ok(Landing::Refused(format!(
                "{path} has changes in the checkout that are not committed"
            )));
        }
        self.git(&["update-ref", PREPARED, &prepared.to_string()], &[])?;
        self.finish(prepared, &paths, withheld)
    }

    /// Finishes a landing that was cut short, unless the checkout has moved on or was edited since.
    pub fn resume(&self, withheld: &[OsString]) -> Result<Option<Landing>, GitError> {
        let Ok(id) = self.git(&["rev-parse", "--verify", "--quiet", PREPARED], &[]) else {
            return Ok(None);
        };
        let prepared = self.repository().resolve(String::from_utf8_lossy(&id).trim())?;
        if self.repository().resolve(&format!("{prepared}^"))? != self.head()? {
            return self.git(&["update-ref", "-d", PREPARED], &[]).map(|_| None);
        }
        let paths = self.differing(&["HEAD", &prepared.to_string()], &[])?;
        let unlike = self.differing(&[&prepared.to_string()], &[])?;
        if self.changed_files()?.iter().any(|path| unlike.contains(path)) {
            return Ok(None);
        }
        self.finish(prepared, &paths, withheld).map(Some)
    }

    fn finish(
        &self,
        prepared: ObjectId,
        paths: &[String],
        withheld: &[OsString],
    ) -> Result<Landing, GitError> {
        let restore = |source: &str| {
            self.git(&["restore", "--quiet", "--staged", "--worktree", "--source", source], paths)
        };
        restore(&prepared.to_string())?;
        let message = self.repository().lock().find_commit(prepared.0)?.message_bytes().to_vec();
        let commit = || {
            program::run_without(
                &self.workdir,
                &["commit", "--quiet", "--file", "-"],
                &message,
                withheld,
            )
        };
        let mut committed = commit();
        // A formatting hook mends the files and fails, to be run again.
        let mended = self.differing(&[], paths)?;
        if matches!(committed, Err(GitError::Program { .. })) && !mended.is_empty() {
            committed = self.git(&["add"], &mended).and_then(|_| commit());
        }
        let landing = match committed {
            Ok(_) => Landing::Committed(self.head()?),
            Err(refusal @ GitError::Program { .. }) => {
                restore("HEAD").map(|_| Landing::Refused(refusal.to_string()))?
            }
            Err(other) => return Err(other),
        };
        self.git(&["update-ref", "-d", PREPARED], &[])?;
        Ok(landing)
    }

    /// Pushes the head to the branch `name` of `remote`, as the user would: with hooks, and without force.
    pub fn push(&self, remote: &Remote, name: &str, withheld: &[OsString]) -> Result<(), GitError> {
        let refspec = format!("HEAD:{}", crate::branch_ref(name)?);
        self.repository()
            .reach_without(remote, &["push", "--quiet", "--no-follow-tags"], &[refspec], withheld)
            .map(drop)
    }

    /// The files that `git diff` finds between `versions`; if `among` names any, only those.
    fn differing(&self, versions: &[&str], among: &[String]) -> Result<Vec<String>, GitError> {
        let listed = self.git(
            &[&["diff", "--name-only", "-z", "--no-renames", "--no-relative"], versions, &["--"]]
                .concat(),
            &[],
        )?;
        Ok(names(&listed)
            .into_iter()
            .filter(|path| among.is_empty() || among.contains(path))
            .collect())
    }

    fn git(&self, arguments: &[&str], paths: &[String]) -> Result<Vec<u8>, GitError> {
        let pathspecs: String = paths.iter().map(|path| format!(":(literal){path}\0")).collect();
        let from_input: &[&str] =
            if paths.is_empty() { &[] } else { &["--pathspec-from-file=-", "--pathspec-file-nul"] };
        program::run(&self.workdir, &[arguments, from_input].concat(), pathspecs.as_bytes())
    }
}

fn names(listed: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(listed).split_terminator('\0').map(str::to_owned).collect()
}
