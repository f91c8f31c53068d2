//! Where the tool that wrote the findings ran: on another machine, or in a directory of the repository.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use review_triage::LocalPaths;

use super::Run;
use super::places::Places;

impl Run<'_> {
    /// Makes the findings' paths readable as the repository's. Whatever is inferred for that is a warning.
    pub(super) fn find_origin(&mut self, places: &Places) {
        let at_head = self.files_at_head();
        let files = places.paths().chain(at_head.iter().flatten().map(String::as_str));
        self.adopt_root(&Vec::from_iter(files));
        // The changed files alone cannot tell that a path is not the repository's as it stands.
        let Some(at_head) = at_head else { return };
        for tool in &self.job.file.extent.logs.tools {
            self.adopt_directory(tool, &at_head);
        }
    }

    fn files_at_head(&self) -> Option<BTreeSet<String>> {
        let clone = self.workspace.repository().ok()?;
        let tree = clone.tree(clone.resolve(&self.published.head).ok()?).ok()?;
        Some(tree.entries().ok()?.into_iter().map(|file| file.path).collect())
    }

    fn adopt_root(&mut self, files: &[&str]) {
        let written = Vec::from_iter(self.job.file.findings.iter().map(|finding| &*finding.path));
        let explains = |root: &&String| {
            let there = LocalPaths { roots: vec![(*root).clone()] };
            let is_gained =
                |path: &&str| self.paths.relative(path).is_none() && there.relative(path).is_some();
            written.iter().any(is_gained)
        };
        let declared = || self.job.file.extent.logs.roots.iter().find(explains).cloned();
        let Some(root) = self.paths.root_behind(&written, files).or_else(declared) else { return };
        self.warnings.add(format!(
            "the findings' paths under {root} are taken to be the repository's: if they are not, have the tool write relative ones"
        ));
        self.paths.roots.push(root);
    }

    fn adopt_directory(&mut self, tool: &str, files: &BTreeSet<String>) {
        let here = self.workspace.repository().ok().and_then(|clone| clone.locate(Path::new(".")));
        let findings = self.published.findings.iter_mut().map(|handled| &mut handled.finding);
        let own = Vec::from_iter(findings.filter(|it| it.lane == tool && is_relative(&it.path)));
        let written = BTreeSet::from_iter(own.iter().map(|finding| &*finding.path));
        let Some(directory) = directory_of(&written, files, &here.unwrap_or_default()) else {
            return;
        };
        self.warnings.add(format!(
            "the paths of {tool} are taken to start in {directory}: if they do not, run it and this in the repository's root"
        ));
        own.into_iter().for_each(|finding| finding.path = format!("{directory}/{}", finding.path));
    }
}

fn is_relative(path: &str) -> bool {
    !path.is_empty() && !path.starts_with(['/', '~']) && !path.contains(':')
}

fn under(directory: &str, path: &str) -> Option<String> {
    LocalPaths::default().relative(&format!("./{directory}/{path}"))
}

/// The directory in which most of the `written` paths are `files`, unless the root does as well. `here` wins a tie.
fn directory_of(written: &BTreeSet<&str>, files: &BTreeSet<String>, here: &str) -> Option<String> {
    let hits = |directory: &str| {
        written
            .iter()
            .filter_map(|path| under(directory, path))
            .filter(|path| files.contains(path))
            .count()
    };
    let endings = BTreeSet::from_iter(written.iter().filter_map(|path| under("", path)));
    let mut others = BTreeMap::<&str, usize>::new();
    for file in files {
        for (at, _) in file.match_indices('/').filter(|&(at, _)| endings.contains(&file[at + 1..]))
        {
            *others.entry(&file[..at]).or_default() += 1;
        }
    }
    let (at_root, most) = (hits(""), others.values().copied().max().unwrap_or(0));
    if !here.is_empty() && hits(here) >= at_root.max(most).max(1) {
        return Some(here.to_owned());
    }
    others.retain(|_, count| *count == most && most > at_root);
    others.keys().next().filter(|_| others.len() == 1).map(|&directory| directory.to_owned())
}
