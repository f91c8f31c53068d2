//! Files that usually change together.

use std::collections::{BTreeMap, HashSet};

use crate::{GitError, ObjectId, Repository};

const COMMITS_READ: usize = 1_000;
/// A commit of more files is a reformatting or an import, and says nothing.
const WIDEST_COMMIT: usize = 30;
const MOST_PER_FILE: usize = 5;

impl Repository {
    /// For each of `paths`: the other files that were in at least two, and a third, of its recent
    /// commits up to `tip`. Each comes with that number of commits, the highest first.
    pub fn companions(
        &self,
        tip: ObjectId,
        paths: &HashSet<&str>,
    ) -> Result<BTreeMap<String, Vec<(String, usize)>>, GitError> {
        let commits = self.log(None, tip, None, COMMITS_READ)?;
        let mut together: BTreeMap<&str, BTreeMap<&str, usize>> = BTreeMap::new();
        for commit in commits.iter().filter(|commit| commit.paths.len() <= WIDEST_COMMIT) {
            for path in commit.paths.iter().filter(|path| paths.contains(path.as_str())) {
                let counts = together.entry(path).or_default();
                commit.paths.iter().for_each(|other| *counts.entry(other).or_default() += 1);
            }
        }
        let usual = |(path, counts): (&str, BTreeMap<&str, usize>)| {
            let least = counts[path].div_ceil(3).max(2);
            let others = counts
                .into_iter()
                .filter(|(other, count)| *count >= least && !paths.contains(other));
            let mut others: Vec<_> =
                others.map(|(other, count)| (other.to_owned(), count)).collect();
            others.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
            others.truncate(MOST_PER_FILE);
            (!others.is_empty()).then(|| (path.to_owned(), others))
        };
        Ok(together.into_iter().filter_map(usual).collect())
    }
}
