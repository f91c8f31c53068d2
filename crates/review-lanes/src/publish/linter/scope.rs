//! Which findings are about the change.

use std::collections::HashSet;

use review_triage::Finding;

use crate::publish::places::Places;
use crate::publish::{LinterScope, Run};

#[derive(Default)]
pub(super) struct Sorted {
    /// For each finding.
    pub(super) is_inside: Vec<bool>,
    /// The changed files of which the findings may not tell all.
    pub(super) unread: HashSet<String>,
}

impl Run<'_> {
    /// A finding stays wherever leaving it out could make a change look clean that is not.
    pub(super) async fn sort_by_scope(&mut self, scope: LinterScope, places: &Places) -> Sorted {
        let mut sorted = Sorted::default();
        for index in 0..self.published.findings.len() {
            let finding = self.published.findings[index].finding.clone();
            let unread = if !places.has(&finding.path) {
                self.files_meant_by(&finding.path, places).await
            } else if self.details[index]
                .is_some_and(|it| it.is_unread || (it.has_offsets() && finding.line.is_none()))
            {
                vec![finding.path.clone()]
            } else {
                Vec::new()
            };
            sorted
                .is_inside
                .push(!unread.is_empty() || self.is_inside(&finding, scope, places).await);
            sorted.unread.extend(unread);
        }
        sorted
    }

    /// The changed files with the name of `path`, if that is no path of the repository.
    async fn files_meant_by(&mut self, path: &str, places: &Places) -> Vec<String> {
        let is_namesake = |other: &&str| other.rsplit('/').next() == path.rsplit('/').next();
        let namesakes = Vec::from_iter(places.paths().filter(is_namesake).map(str::to_owned));
        if namesakes.is_empty() || self.read_at_head(path).await.is_some() {
            Vec::new()
        } else {
            namesakes
        }
    }

    /// By GitHub's patch, and by git's where that is missing.
    async fn is_inside(&mut self, finding: &Finding, scope: LinterScope, places: &Places) -> bool {
        let is_listed = places.has(&finding.path);
        if !is_listed && places.is_whole() {
            return false;
        } else if is_listed && scope == LinterScope::Files {
            return true;
        } else if let Some(patch) = places.whole_patch(&finding.path) {
            return patch.changes(finding);
        }
        let Some([base, head]) = self.code().await.and_then(|code| code.span().ok()) else {
            return true;
        };
        self.moves(&base.to_string(), &head.to_string()).await.is_none_or(|change| match scope {
            LinterScope::Lines => change.touch(finding),
            LinterScope::Files => change.has_file(&finding.path),
        })
    }
}
