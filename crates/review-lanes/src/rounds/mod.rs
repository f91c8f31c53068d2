//! The files by which `review` and `fix` hand over in rounds that stay on this machine.

pub mod lenient;
mod rejection;
mod shapes;

use std::path::{Path, PathBuf};

pub use rejection::Rejection;
use review_files::{Staged, read_json, read_json_if_present};
use review_flow::{Pull, Workspace};
use review_model::PullNumber;
pub use shapes::{ContextEntry, DiffContext, LocalFinding, LocalFindings};

use crate::{LanesError, Reviewed};

const OF_REVIEW: &str = "review-pr";
const OF_FIX: &str = "resolve-review";

/// Where the files of one pull request, or one branch, are.
#[derive(Clone, Debug)]
pub struct Rounds {
    root: PathBuf,
    /// Whether the root is the one in the checkout, where git must not see it.
    is_in_checkout: bool,
    name: String,
}

impl Rounds {
    /// Under `temp`, or else `.autoskillit/temp` in the checkout; named by `number`, or else by `branch`.
    pub fn new(
        temp: Option<&Path>,
        workspace: &Workspace,
        number: Option<PullNumber>,
        branch: &str,
    ) -> Self {
        let branch = branch.replace(|it: char| !it.is_alphanumeric() && !"._-".contains(it), "-");
        Self {
            root: temp.map_or_else(
                || workspace.checkout().unwrap_or_default().join(".autoskillit/temp"),
                Path::to_owned,
            ),
            is_in_checkout: temp.is_none(),
            name: number.map_or(branch, |number| number.to_string()),
        }
    }

    /// Those of a pull request, and those of its branch from before it was opened.
    pub fn of(pull: &Pull, temp: Option<&Path>, workspace: &Workspace) -> [Self; 2] {
        [Some(pull.id.number()), None]
            .map(|number| Self::new(temp, workspace, number, &pull.head_branch))
    }

    /// The rejections of both.
    pub fn rejections_on(
        pull: &Pull,
        temp: Option<&Path>,
        workspace: &Workspace,
    ) -> Result<Vec<Rejection>, LanesError> {
        let [numbered, named] = Self::of(pull, temp, workspace);
        Ok([numbered.rejections()?, named.rejections()?].concat())
    }

    /// The number or the branch, as file names have it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The directory of the files that `fix` writes.
    pub fn fix_directory(&self) -> PathBuf {
        self.root.join(OF_FIX)
    }

    /// The file that holds the latest round's findings, or would.
    pub fn findings_file(&self) -> Result<PathBuf, LanesError> {
        Ok(self.file(
            &self.latest()?.map_or(self.root.join(OF_REVIEW), |(directory, _)| directory),
            "local_findings",
        ))
    }

    /// The latest round's findings.
    pub fn findings(&self) -> Result<Option<LocalFindings>, LanesError> {
        Ok(self.latest()?.map(|(_, findings)| findings))
    }

    /// The latest round's context.
    pub fn context(&self) -> Result<Option<DiffContext>, LanesError> {
        let directory =
            self.latest()?.map_or(self.root.join(OF_REVIEW), |(directory, _)| directory);
        Ok(read_json_if_present(&self.file(&directory, "diff_context"))?)
    }

    /// Every rejection so far: those of local rounds, and those of each run on GitHub.
    pub fn rejections(&self) -> Result<Vec<Rejection>, LanesError> {
        let is_time = |text: &str| {
            text.len() == "_20260301-080000".len()
                && text.chars().all(|it| it.is_ascii_digit() || "_-".contains(it))
        };
        let is_ours = |name: &str| {
            let rest = name
                .strip_prefix(&format!("reject_patterns_{}", self.name))
                .and_then(|rest| rest.strip_suffix(".json"));
            rest.is_some_and(|rest| rest.is_empty() || (rest.starts_with('_') && is_time(rest)))
        };
        let mut rejections = Vec::new();
        for (_, path) in
            entries(&self.fix_directory()).into_iter().filter(|(name, _)| is_ours(name))
        {
            rejections.extend(read_json::<Vec<Rejection>>(&path)?);
        }
        Ok(rejections)
    }

    /// Keeps what is written here out of `git status`. Call it before writing.
    pub fn hide_from_git(&self) -> Result<(), LanesError> {
        let ignore = self.root.join(".gitignore");
        if self.is_in_checkout && !ignore.exists() {
            Staged::bytes(&ignore, b"*\n")?.put_in_place()?;
        }
        Ok(())
    }

    /// Stores `reviewed` as the next round, and returns the file of its findings.
    pub fn record(&self, reviewed: &Reviewed) -> Result<PathBuf, LanesError> {
        // The same commit reviewed again is the same round, unless that would leave it behind another.
        let directory = self.root.join(OF_REVIEW);
        let iteration = self.latest()?.map_or(0, |(at, last)| {
            last.iteration
                + u64::from(at != directory || last.head.as_ref() != Some(&reviewed.head))
        });
        self.hide_from_git()?;
        let file = self.file(&directory, "local_findings");
        let context =
            Staged::record(&self.file(&directory, "diff_context"), &DiffContext::of(reviewed))?;
        let findings = Staged::record(&file, &LocalFindings::of(reviewed, iteration))?;
        context.put_in_place()?;
        findings.put_in_place()?;
        Ok(file)
    }

    fn file(&self, directory: &Path, stem: &str) -> PathBuf {
        directory.join(format!("{stem}_{}.json", self.name))
    }

    /// Other writers keep each round in a directory `iter_N`.
    fn latest(&self) -> Result<Option<(PathBuf, LocalFindings)>, LanesError> {
        let flat = self.root.join(OF_REVIEW);
        let numbered = entries(&flat)
            .into_iter()
            .filter_map(|(name, path)| Some((name.strip_prefix("iter_")?.parse().ok()?, path)));
        let mut rounds = Vec::new();
        for (number, directory) in [(0, flat.clone())].into_iter().chain(numbered) {
            if let Some(findings) =
                read_json_if_present::<LocalFindings>(&self.file(&directory, "local_findings"))?
            {
                rounds.push((
                    directory,
                    LocalFindings { iteration: findings.iteration.max(number), ..findings },
                ));
            }
        }
        Ok(rounds.into_iter().max_by_key(|(_, findings)| findings.iteration))
    }
}

/// The names and paths in `directory`, in order. One that is not there has none.
fn entries(directory: &Path) -> Vec<(String, PathBuf)> {
    let listed = std::fs::read_dir(directory).into_iter().flatten().flatten();
    let mut entries = Vec::from_iter(
        listed.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path())),
    );
    entries.sort();
    entries
}
