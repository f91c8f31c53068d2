//! The account of every change that reached a branch in a range of commits.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;

use review_model::{
    Commit, Judgement, Label, Login, MergeOutcome, MergeResult, MergedBlock, Outcomes, Override,
    PullNumber, Readership, Repo, Timestamp,
};
use serde::Serialize;

/// Directories deeper than this are counted with the one above.
const DEEPEST_DIRECTORY: usize = 2;

/// An audit of a range of commits.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Audit {
    #[serde(rename = "$schema")]
    format: &'static str,
    /// Whether every result is `covered`, `exempt` or `allowed`.
    pub covered: bool,
    /// The other results that were allowed to pass.
    pub allowed: Vec<MergeResult>,
    /// What was audited.
    #[serde(flatten)]
    pub range: Range,
    /// The pull requests, of which those count as read that merged covered.
    pub pulls: Portion,
    /// The changed lines, of which those count as read whose block had been read by its merge.
    pub lines: Portion,
    /// One for each pull request or direct commit, oldest first.
    pub changes: Vec<Entry>,
}

/// A stretch of a branch's first parents.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Range {
    /// The repository, if anything says.
    pub repo: Option<Repo>,
    /// The range, as it was given.
    #[serde(rename = "range")]
    pub name: String,
    /// The commit before its first, if there is one.
    pub from: Option<Commit>,
    /// Its last commit.
    pub to: Commit,
    /// When it was audited.
    pub audited_at: Timestamp,
}

impl Range {
    /// The commits after `from` up to `to`, of a repository that is not known yet.
    pub fn new(name: String, from: Option<Commit>, to: Commit, audited_at: Timestamp) -> Self {
        Self { repo: None, name, from, to, audited_at }
    }
}

/// How many of some things were read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Portion {
    /// Those that were.
    pub read: usize,
    /// All of them.
    pub all: usize,
}

impl Portion {
    fn of(all: usize, is_read: bool) -> Self {
        Self { read: if is_read { all } else { 0 }, all }
    }

    /// Rounded down, so that 100 means all. Of no things there is none.
    pub fn percent(self) -> Option<usize> {
        (100 * self.read).checked_div(self.all)
    }
}

impl AddAssign for Portion {
    fn add_assign(&mut self, other: Self) {
        (self.read, self.all) = (self.read + other.read, self.all + other.all);
    }
}

/// One pull request, or one commit that had none.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Entry {
    /// The last commit that it brought to the branch.
    pub commit: Commit,
    /// All the first parents that it accounts for, oldest first.
    pub commits: Vec<Commit>,
    /// The pull request.
    pub pr: Option<PullNumber>,
    /// How it came to be on the branch.
    pub result: MergeResult,
    /// Whether that is from an outcome on record. Otherwise it was worked out, with today's permissions where none were recorded.
    pub recorded: bool,
    /// The pull request's title, or the first line of the commit's message.
    pub title: String,
    /// Who opened the pull request.
    pub author: Option<Login>,
    /// Where to see it.
    pub url: Option<String>,
    /// When it merged, or the commit's date.
    pub at: Timestamp,
    /// The blocks that still lack a verdict.
    pub blocks: Vec<Label>,
    /// Those that got theirs only after the merge.
    pub late_blocks: Vec<Label>,
    /// Its changed lines, and those that had been read by the merge.
    pub lines: Portion,
    /// Who had read any of it by the merge.
    pub readers: BTreeSet<Login>,
    /// The waivers that stood in for a reading.
    pub waivers: Vec<Waiver>,
    /// What let it through.
    #[serde(rename = "override", skip_serializing_if = "Option::is_none")]
    pub overridden: Option<Override>,
    /// The addresses of the objections that held the gate, and are not known to be settled.
    pub objections: Vec<String>,
    /// What could not be had.
    pub unknown: Vec<String>,
    /// Its lines, by directory.
    #[serde(skip)]
    pub directories: BTreeMap<String, Portion>,
    /// What nobody had read by the merge, as far as it was looked up.
    #[serde(skip)]
    pub unread: Vec<UnreadDiff>,
}

/// A verdict that says that some blocks need no reading.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Waiver {
    /// Who gave it.
    pub by: Login,
    /// Why.
    pub reason: String,
    /// Where.
    pub url: String,
    /// The blocks.
    pub blocks: Vec<Label>,
}

/// A block that merged unread.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UnreadDiff {
    /// Its label.
    pub label: Label,
    /// Whether an earlier version had been read, so that `hunks` starts from there.
    pub is_since_verdict: bool,
    /// The hunks of a unified diff.
    pub hunks: Option<String>,
}

impl Entry {
    /// The commit `commit`, of which nothing more is known than `why` not.
    #[rustfmt::skip]
    pub fn unknown(commit: Commit, title: String, at: Timestamp, why: Vec<String>) -> Self {
        let (pr, author, url, overridden, lines, directories) = Default::default();
        let (blocks, late_blocks, readers, waivers, objections, unread) = Default::default();
        let (commits, result) = (vec![commit.clone()], MergeResult::Unknown);
        Self {
            commit, commits, pr, result, recorded: false, title, author, url, at, blocks, late_blocks, lines,
            readers, waivers, overridden, objections, unknown: why, directories, unread,
        }
    }

    /// The merge that `outcomes` tell of.
    pub fn of(outcomes: &Outcomes) -> Self {
        let (then, latest) = (&outcomes.then, outcomes.latest());
        let still: BTreeSet<&Label> = latest.unread().map(|block| &block.label).collect();
        let label = |block: &MergedBlock| block.label.clone();
        let verdicts = then.blocks.iter().flat_map(|block| &block.verdicts);
        let diff = |block: &MergedBlock| UnreadDiff {
            label: label(block),
            is_since_verdict: block.since.is_some(),
            hunks: block.since.clone(),
        };
        let (commit, at) = (then.merge.commit.clone(), then.merge.at.clone());
        let mut entry = Self {
            pr: Some(then.pr),
            result: outcomes.result(),
            author: then.author.clone(),
            url: then.url.clone(),
            blocks: latest.unread().map(label).collect(),
            late_blocks: then.unread().filter(|it| !still.contains(&it.label)).map(label).collect(),
            readers: verdicts
                .filter(|it| it.verdict != Judgement::Waived)
                .map(|it| it.by.clone())
                .collect(),
            waivers: waivers([then, latest]),
            overridden: then.overridden.clone(),
            objections: latest.objections.clone(),
            unread: then.unread().map(diff).collect(),
            ..Self::unknown(commit, then.title.clone(), at, Vec::new())
        };
        then.blocks.iter().for_each(|block| entry.count(block));
        entry
    }

    fn count(&mut self, block: &MergedBlock) {
        let lines = Portion::of(
            block.lines,
            matches!(block.state, Readership::Read | Readership::Objected),
        );
        let ends = block.file.match_indices('/').take(DEEPEST_DIRECTORY);
        let directory = ends.last().map_or(".", |(end, _)| &block.file[..end]);
        *self.directories.entry(directory.to_owned()).or_default() += lines;
        self.lines += lines;
    }

    /// Reading an overridden change afterwards never makes it pass less.
    fn passes(&self, allowed: &[MergeResult]) -> bool {
        let was_overridden =
            self.overridden.is_some() && allowed.contains(&MergeResult::Overridden);
        match self.result {
            MergeResult::Covered | MergeResult::Exempt => true,
            MergeResult::Overridden => was_overridden,
            MergeResult::Late => was_overridden || allowed.contains(&MergeResult::Late),
            _ => false,
        }
    }
}

fn waivers(outcomes: [&MergeOutcome; 2]) -> Vec<Waiver> {
    let mut by_url: BTreeMap<&str, Waiver> = BTreeMap::new();
    let waived =
        outcomes.into_iter().flat_map(|it| &it.blocks).filter(|it| it.state == Readership::Waived);
    for block in waived {
        for verdict in block.verdicts.iter().filter(|it| it.verdict == Judgement::Waived) {
            let waiver = by_url.entry(&verdict.url).or_insert_with(|| Waiver {
                by: verdict.by.clone(),
                reason: verdict.reason.clone().unwrap_or_default(),
                url: verdict.url.clone(),
                blocks: Vec::new(),
            });
            waiver
                .blocks
                .extend(Some(block.label.clone()).filter(|it| !waiver.blocks.contains(it)));
        }
    }
    by_url.into_values().collect()
}

impl Audit {
    /// The results that can be allowed to pass. The others never do.
    pub const ALLOWABLE: [MergeResult; 2] = [MergeResult::Overridden, MergeResult::Late];

    /// The audit of `range`, whose `changes` are oldest first.
    pub fn new(range: Range, changes: Vec<Entry>, allowed: &[MergeResult]) -> Self {
        let allowed = Vec::from_iter(Self::ALLOWABLE.into_iter().filter(|it| allowed.contains(it)));
        let (mut pulls, mut lines) = <(Portion, Portion)>::default();
        for change in &changes {
            pulls += Portion::of(
                usize::from(change.pr.is_some()),
                change.result == MergeResult::Covered && change.lines.read == change.lines.all,
            );
            lines += change.lines;
        }
        let covered = changes.iter().all(|change| change.passes(&allowed));
        Self { format: "revpin-audit/v1", covered, allowed, range, pulls, lines, changes }
    }

    /// The changes that have this `result`.
    pub fn with(&self, result: MergeResult) -> impl Iterator<Item = &Entry> {
        self.changes.iter().filter(move |change| change.result == result)
    }

    /// The changed lines of each directory.
    pub fn by_directory(&self) -> BTreeMap<&str, Portion> {
        let mut all: BTreeMap<&str, Portion> = BTreeMap::new();
        for (directory, lines) in self.changes.iter().flat_map(|change| &change.directories) {
            *all.entry(directory).or_default() += *lines;
        }
        all
    }
}
