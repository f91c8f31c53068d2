//! The first parents that a range names.

use review_git::{GitError, Mainline, ObjectId, Repository};
use review_model::Timestamp;

use super::AuditError;

/// A stretch of first parents. It is never empty.
pub(super) struct Line {
    /// As the user gave it.
    pub(super) name: String,
    /// Oldest first.
    pub(super) commits: Vec<Mainline>,
}

impl Line {
    /// `range` is `FROM..TO`, where `TO` may be left out for `HEAD`. With `since`, `TO` alone will do, or nothing.
    pub(super) fn of(
        repository: &Repository,
        range: Option<&str>,
        since: Option<&Timestamp>,
        trunk: Option<String>,
    ) -> Result<Self, AuditError> {
        if !repository.is_whole() {
            return Err(AuditError::Shallow);
        }
        let given = range.map(str::to_owned).or(trunk).unwrap_or_else(|| "HEAD".to_owned());
        let (from, to) = match given.split_once("..") {
            Some((from, to)) if !from.is_empty() && !to.starts_with('.') => (Some(from), to),
            None if since.is_some() => (None, &*given),
            _ => return Err(AuditError::NoRange),
        };
        let to = if to.is_empty() { "HEAD" } else { to };
        let mut commits = walk(repository, from, to)?;
        // Dates need not rise, so the line starts at the first commit that is late enough.
        let is_early = |commit: &Mainline| {
            since.is_some_and(|since| Timestamp::from_second(commit.time).moment() < since.moment())
        };
        while commits.pop_if(|oldest| is_early(oldest)).is_some() {}
        commits.reverse();

        let since =
            since.map(|since| format!(" since {}", since.as_str().trim_end_matches("T00:00:00Z")));
        let name = given.clone() + &since.unwrap_or_default();
        if commits.is_empty() { Err(AuditError::Empty(name)) } else { Ok(Self { name, commits }) }
    }

    pub(super) fn last(&self) -> &Mainline {
        &self.commits[self.commits.len() - 1]
    }
}

/// Newest first.
fn walk(
    repository: &Repository,
    from: Option<&str>,
    to: &str,
) -> Result<Vec<Mainline>, AuditError> {
    let resolve = |name: &str| match repository.resolve(name) {
        Err(GitError::UnknownRevision(_)) => Err(AuditError::Unknown(name.to_owned())),
        found => Ok(found.map_err(crate::FlowError::from)?),
    };
    let (start, end) = (from.map(resolve).transpose()?, resolve(to)?);
    let commits = repository
        .first_parents(end)
        .take_while(|it| it.as_ref().map_or(true, |it| Some(it.id) != start));
    let commits: Vec<Mainline> =
        commits.collect::<Result<_, _>>().map_err(crate::FlowError::from)?;
    let Some((from, start)) =
        from.zip(start).filter(|_| commits.last().is_some_and(|it| it.parent.is_none()))
    else {
        return Ok(commits);
    };
    let (from, to) = (from.to_owned(), to.to_owned());
    if repository.reaches(start, end) {
        return Err(AuditError::Reversed { from, to });
    }
    Err(AuditError::OffLine {
        fork: fork(repository, start, &commits).map(ObjectId::short),
        from,
        to,
    })
}

/// The newest of `commits` that `start` has too.
fn fork(repository: &Repository, start: ObjectId, commits: &[Mainline]) -> Option<ObjectId> {
    commits
        .get(commits.partition_point(|commit| !repository.reaches(start, commit.id)))
        .map(|it| it.id)
}
