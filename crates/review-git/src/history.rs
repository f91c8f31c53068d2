//! Commits, and the lines that they changed.

use git2::{DiffFindOptions, DiffOptions, Patch};

use crate::{GitError, ObjectId, Repository};

/// A commit, as a log shows it.
#[derive(Clone, Debug)]
pub struct Logged {
    /// Its id.
    pub id: ObjectId,
    /// Its whole message.
    pub message: String,
    /// The files that it changed, of those that were asked about.
    pub paths: Vec<String>,
}

/// How one file differs between two commits.
#[derive(Clone, Debug)]
pub struct FileDiff {
    /// Its path in the later one; if it was removed, in the earlier.
    pub path: String,
    /// Its path in the earlier one, if it was renamed.
    pub renamed_from: Option<String>,
    /// The hunks of a unified diff. A binary file has none.
    pub hunks: String,
}

/// A commit on a line of first parents.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mainline {
    /// Its id.
    pub id: ObjectId,
    /// Its first parent.
    pub parent: Option<ObjectId>,
    /// Whether it has others.
    pub is_merge: bool,
    /// Its committer's date, in seconds since 1970.
    pub time: i64,
    /// The first line of its message.
    pub summary: String,
}

impl Repository {
    /// `tip`, its first parent, that one's, and so on.
    pub fn first_parents(&self, tip: ObjectId) -> impl Iterator<Item = Result<Mainline, GitError>> {
        let read = |id: ObjectId| {
            let repository = self.lock();
            let commit = repository.find_commit(id.0)?;
            Ok(Mainline {
                id,
                parent: commit.parent_ids().next().map(ObjectId),
                is_merge: commit.parent_count() > 1,
                time: commit.time().seconds(),
                summary: String::from_utf8_lossy(commit.summary_bytes().unwrap_or_default()).into(),
            })
        };
        std::iter::successors(Some(read(tip)), move |last: &Result<Mainline, _>| {
            last.as_ref().ok()?.parent.map(read)
        })
    }

    /// Every best common ancestor. There are several where two branches have merged each other.
    pub fn merge_bases(&self, base: ObjectId, head: ObjectId) -> Result<Vec<ObjectId>, GitError> {
        Ok(self.lock().merge_bases(base.0, head.0)?.iter().copied().map(ObjectId).collect())
    }

    /// Up to `most` commits that `head` has and `base` has not, newest first; with `path`, those that changed it.
    pub fn log(
        &self,
        base: Option<ObjectId>,
        head: ObjectId,
        path: Option<&str>,
        most: usize,
    ) -> Result<Vec<Logged>, GitError> {
        let range = base.map_or(head.to_string(), |base| format!("{base}..{head}"));
        let (most, pathspec) = (
            format!("--max-count={}", most.min(i32::MAX as usize)),
            path.map(|path| format!(":(top,literal){path}")),
        );
        let mut arguments = vec![
            "log",
            "--no-show-signature",
            "--no-renames",
            "--name-only",
            "-z",
            "--format=%x00%x00%H%x00%B",
            &most,
            &range,
            "--",
        ];
        arguments.extend(pathspec.as_deref());
        let listed = self.run(&arguments)?;

        let mut commits: Vec<Logged> = Vec::new();
        let listed = String::from_utf8_lossy(&listed);
        let (mut fields, mut is_start) = (listed.split('\0'), false);
        while let Some(field) = fields.next() {
            if let (true, Ok(id)) = (is_start, field.parse()) {
                let message = fields.next().unwrap_or_default().to_owned();
                commits.push(Logged { id: ObjectId(id), message, paths: Vec::new() });
            } else if let Some(commit) = commits.last_mut().filter(|_| !field.is_empty()) {
                commit.paths.push(field.trim_start_matches('\n').to_owned());
            }
            is_start = field.is_empty();
        }
        Ok(commits)
    }

    /// The files that differ in `head`, with `context` lines around each change. With no `base`, all are new.
    pub fn diff(
        &self,
        base: Option<ObjectId>,
        head: ObjectId,
        only: &[String],
        context: u32,
    ) -> Result<Vec<FileDiff>, GitError> {
        let repository = self.lock();
        let tree = |commit: ObjectId| repository.find_commit(commit.0)?.tree();
        let mut options = DiffOptions::new();
        // A change's own attributes could otherwise declare its text binary, and hide it.
        options.context_lines(context).disable_pathspec_match(true).force_text(true);
        only.iter().for_each(|path| _ = options.pathspec(path));
        let mut diff = repository.diff_tree_to_tree(
            base.map(tree).transpose()?.as_ref(),
            Some(&tree(head)?),
            Some(&mut options),
        )?;
        diff.find_similar(Some(DiffFindOptions::new().renames(true)))?;

        let mut files = Vec::new();
        for (index, delta) in diff.deltas().enumerate() {
            let [old, new] = [delta.old_file(), delta.new_file()].map(|file| {
                String::from_utf8_lossy(file.path_bytes().unwrap_or_default()).into_owned()
            });
            let text = Patch::from_diff(&diff, index)?
                .map(|mut patch| patch.to_buf().map(|text| text.to_vec()))
                .transpose()?
                .unwrap_or_default();
            let text =
                if text.contains(&0) { Default::default() } else { String::from_utf8_lossy(&text) };
            let hunks =
                text.split_inclusive('\n').skip_while(|line| !line.starts_with("@@")).collect();
            files.push(FileDiff { renamed_from: (old != new).then_some(old), path: new, hunks });
        }
        Ok(files)
    }
}
