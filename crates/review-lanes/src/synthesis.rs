//! From what lanes, or anyone else, reported to the findings that stand.

use review_flow::Code;
use review_git::Tree;
use review_triage::{Finding, LocalPaths, Merged, Side, merge};
use schemars::JsonSchema;
use serde::Serialize;

use crate::LanesError;

/// Findings whose places exist, with no duplicate among them, the most severe first.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Synthesis {
    /// The findings.
    pub findings: Vec<Finding>,
    /// Those that did not pass.
    pub dropped: Vec<Dropped>,
    /// Where lanes disagree, as questions.
    pub disagreements: Vec<String>,
}

/// A finding that did not pass.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Dropped {
    /// The finding.
    pub finding: Finding,
    /// Why.
    pub reason: String,
}

/// The two versions that findings may be about.
struct Versions<'a> {
    code: &'a Code,
    before: Tree,
    /// Each as its new path and its old.
    renames: Vec<(String, String)>,
    paths: LocalPaths,
}

impl Synthesis {
    /// Checks each of `reported` against `code`, and merges those that pass. `roots` are directories that held its files.
    pub fn of(reported: Vec<Finding>, code: &Code, roots: Vec<String>) -> Result<Self, LanesError> {
        let (repository, [base, head]) = (code.repository()?, code.span()?);
        let has_old_lines = reported.iter().any(|finding| finding.side == Side::Left);
        let diffs =
            if has_old_lines { repository.diff(Some(base), head, &[], 0)? } else { Vec::new() };
        let versions = Versions {
            code,
            before: repository.tree(base)?,
            renames: diffs
                .into_iter()
                .filter_map(|file| Some((file.path, file.renamed_from?)))
                .collect(),
            paths: LocalPaths { roots },
        };
        let (mut kept, mut dropped) = (Vec::new(), Vec::new());
        for mut finding in reported {
            scrub(&mut finding, &versions.paths);
            match versions.settle(&mut finding)? {
                None => kept.push(finding),
                Some(_) if dropped.iter().any(|known: &Dropped| known.finding == finding) => {}
                Some(reason) => dropped.push(Dropped { finding, reason }),
            }
        }
        let Merged { findings, disagreements } = merge(kept);
        Ok(Self { findings, dropped, disagreements })
    }
}

impl Versions<'_> {
    /// Takes `path:line`, and the `a/` and `b/` of a diff, as they are meant, unless a file is really called so.
    fn read_as_meant(&self, finding: &mut Finding) {
        let exists = |path: &str| {
            let has = |tree: &Tree, path: &str| matches!(tree.read(path), Ok(Some(_)));
            let path = self.paths.relative(path);
            path.is_some_and(|path| has(self.code.tree(), &path) || has(&self.before, &path))
        };
        if exists(&finding.path) {
            return;
        }
        let written = finding.path.clone();
        let (path, [first, last]) = split_place(&written);
        let readings = [Some(path), path.strip_prefix("a/"), path.strip_prefix("b/")];
        if let Some(path) = readings.into_iter().flatten().find(|path| exists(path)) {
            finding.path = path.to_owned();
            if finding.line.is_none() {
                (finding.start_line, finding.line) = (first, last.or(first));
            }
        }
    }

    /// Gives `finding` its path from the root and its block, or says why it has none.
    fn settle(&self, finding: &mut Finding) -> Result<Option<String>, LanesError> {
        finding.line = finding.line.filter(|&line| line > 0);
        self.read_as_meant(finding);
        let Some(path) = self.paths.relative(&finding.path) else {
            return Ok(Some("its path is outside the repository".to_owned()));
        };
        let is_old = finding.side == Side::Left;
        let renamed =
            self.renames.iter().find(|(new, old)| is_old && (*new == path || *old == path));
        let (path, old_path) = renamed.cloned().unwrap_or((path.clone(), path));
        finding.path = path;
        let (tree, version) =
            if is_old { (&self.before, "base") } else { (self.code.tree(), "head") };
        let content = match tree.read(&old_path)? {
            None if finding.line.is_none() => {
                self.before.read(&old_path)?.or(self.code.tree().read(&old_path)?)
            }
            content => content,
        };
        let Some(content) = content else {
            return Ok(Some(format!("the {version} has no such file")));
        };
        let count = content.split_inclusive(|&byte| byte == b'\n').count();
        let exists = |line: &u32| (1..=count).contains(&(*line as usize));
        if let Some(line) = finding.line.filter(|line| !exists(line)) {
            return Ok(Some(format!("the {version} has no line {line} there, only {count}")));
        }
        finding.other_lines.retain(exists);
        finding.start_line =
            finding.start_line.filter(|start| exists(start) && Some(*start) < finding.line);
        let block = if is_old {
            self.code.block_before(&old_path, finding.line)
        } else {
            self.code.block_at(&old_path, finding.line)
        };
        finding.block = Some(block.to_string());
        Ok(finding.body.trim().is_empty().then(|| "it says nothing".to_owned()))
    }
}

/// The path and the lines of `path:3`, `path:3-5` or `path:3:14`.
fn split_place(place: &str) -> (&str, [Option<u32>; 2]) {
    let is_numbers = |rest: &str| rest.chars().all(|it| it.is_ascii_digit() || ":-".contains(it));
    let Some((at, _)) = place.match_indices(':').find(|&(at, _)| is_numbers(&place[at..])) else {
        return (place, [None; 2]);
    };
    let range = place[at + 1..].split(':').next().unwrap_or_default();
    let mut lines = range.split('-').map(|line| line.parse().ok().filter(|&line| line > 0));
    (&place[..at], [lines.next().flatten(), lines.next().flatten()])
}

/// Takes this machine's paths out of what `finding` says.
pub(crate) fn scrub(finding: &mut Finding, paths: &LocalPaths) {
    for text in [&mut finding.body]
        .into_iter()
        .chain(&mut finding.why)
        .chain(&mut finding.fix)
        .chain(&mut finding.also_said)
    {
        *text = paths.scrub(text);
    }
}
