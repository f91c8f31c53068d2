//! The checks of this machine: the clone and git.

use super::check::{Finding, ok, problem, problem_from, warning};
use crate::Workspace;

/// The first that takes settings from the environment, which is how it is given a token.
const OLDEST_GIT: [u32; 2] = [2, 31];

pub(super) fn clone(workspace: &Workspace) -> Finding {
    match workspace.repository_if_any() {
        Err(error) => problem_from(error, "clone the repository again"),
        Ok(None) => warning(
            "there is no clone here, so commits are fetched into a cache",
            "run this in a clone, which `init`, `audit` and `fix` need",
        ),
        Ok(Some(clone)) if !clone.is_whole() => warning(
            "the clone is shallow or partial, so commits are fetched into a cache",
            "run `git fetch --unshallow`, or clone again without `--depth` and `--filter`",
        ),
        Ok(Some(_)) => ok("it has its whole history"),
    }
}

pub(super) fn git() -> Finding {
    let remedy = format!("install git {}.{} or later", OLDEST_GIT[0], OLDEST_GIT[1]);
    let version = match review_git::program_version() {
        Ok(version) => version,
        Err(_) => return problem("git cannot be run", remedy),
    };
    let numbers = version.split('.').take(2).map(|number| number.parse().unwrap_or(0));
    match numbers.ge(OLDEST_GIT) {
        true => ok(format!("version {version}")),
        false => problem(format!("version {version} is too old to fetch with a token"), remedy),
    }
}
