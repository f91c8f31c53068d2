//! Following a place from one commit of the pull request to another.

use std::collections::HashMap;
use std::sync::Arc;

use review_flow::{Code, Warnings};
use review_model::Commit;
use review_triage::{Finding, Patch};

use super::Run;

/// What differs between two commits.
#[derive(Default)]
pub(super) struct Moves {
    /// By their later paths.
    patches: HashMap<String, Patch>,
    /// The later path of each earlier one.
    renames: HashMap<String, String>,
}

impl Moves {
    fn between(code: &Code, ends: &[String; 2]) -> Option<Self> {
        let repository = code.repository().ok()?;
        let [from, to] = ends.each_ref().map(|commit| repository.resolve(commit).ok());
        let mut moves = Self::default();
        for file in repository.diff(Some(from?), to?, &[], 1).ok()? {
            moves.renames.extend(file.renamed_from.map(|old| (old, file.path.clone())));
            moves.patches.insert(file.path, Patch::read(&file.hunks));
        }
        Some(moves)
    }

    pub(super) fn path<'a>(&'a self, earlier: &'a str) -> &'a str {
        self.renames.get(earlier).map_or(earlier, String::as_str)
    }

    /// Where `lines` of the `earlier` path are later, unless they were edited.
    pub(super) fn lines(&self, earlier: &str, lines: [u32; 2]) -> Option<[u32; 2]> {
        self.patches.get(self.path(earlier)).map_or(Some(lines), |patch| patch.follow(lines))
    }

    /// Whether `finding` is on what an edit has made of these earlier `lines` of its file.
    pub(super) fn turn_into(&self, lines: [u32; 2], finding: &Finding) -> bool {
        self.patches.get(&finding.path).is_some_and(|patch| patch.turns_into(lines, finding))
    }

    pub(super) fn has_file(&self, later: &str) -> bool {
        self.patches.contains_key(later)
    }

    /// Whether they change a line of `finding`, which is about the later commit.
    pub(super) fn touch(&self, finding: &Finding) -> bool {
        self.patches.get(&finding.path).is_some_and(|patch| patch.changes(finding))
    }
}

impl Run<'_> {
    /// Nothing if either commit cannot be had.
    pub(super) async fn moves(&mut self, from: &str, to: &str) -> Option<Arc<Moves>> {
        let ends = [from, to].map(str::to_owned);
        if !self.moves.contains_key(&ends) {
            let found = if from == to { Some(Moves::default()) } else { self.compare(&ends).await };
            self.moves.insert(ends.clone(), found.map(Arc::new));
        }
        self.moves[&ends].clone()
    }

    async fn compare(&mut self, ends: &[String; 2]) -> Option<Moves> {
        if let Some(moves) = Moves::between(self.code().await?, ends) {
            return Some(moves);
        }
        // It may have been force-pushed away.
        let commits = Vec::from_iter(ends.iter().filter_map(|it| it.parse::<Commit>().ok()));
        let known = &mut Warnings::default();
        let code = self.job.source.code(&self.pull, &commits, self.workspace, known).await;
        Moves::between(&code.ok()?, ends)
    }
}
