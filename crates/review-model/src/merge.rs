//! The outcome: the gate's answer at the moment of a merge, with its grounds.

use serde::{Deserialize, Serialize};

use crate::{
    Change, Commit, Hash, Judgement, Label, Login, OtherKeys, Override, PullNumber, PullRequest,
    Repo, Timestamp,
};

format_name!(OutcomeFormat, "revpin-outcome/v1");

words! {
    /// How a change came to be on a branch.
    #[non_exhaustive]
    pub MergeResult, "a result", {
        /// The gate was open when it merged.
        Covered = "covered",
        /// The same, where some block was exempt.
        Exempt = "exempt",
        /// It was let through unread, on the record.
        Overridden = "overridden",
        /// It was read, but only after the merge.
        Late = "late",
        /// The gate was shut, and that has not been made good.
        Uncovered = "uncovered",
        /// It had no pull request.
        Direct = "direct",
        /// Something that the answer depends on could not be had.
        Unknown = "unknown",
    }
}

words! {
    /// How a block stood with its readers.
    #[non_exhaustive]
    pub Readership, "a block's state", {
        /// The verdicts that it needed covered it.
        Read = "read",
        /// They did, but only thanks to a waiver.
        Waived = "waived",
        /// It was read, and changes were asked for.
        Objected = "objected",
        /// It lacked a verdict, and the policy asked for none: it was a robot's.
        Exempt = "exempt",
        /// It lacked a verdict.
        Unread = "unread",
    }
}

/// What a merge brought to a branch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Merge {
    /// When, by the forge's clock.
    pub at: Timestamp,
    /// Where the branch was before. The first commit of a repository has no such place.
    pub base: Option<Commit>,
    /// Where it was afterwards.
    pub commit: Commit,
    /// The pull request's own last commit.
    pub head: Commit,
}

impl Merge {
    /// The pull request whose last commit was `head` took the branch from `base` to `commit`.
    pub fn new(at: Timestamp, base: Option<Commit>, commit: Commit, head: Commit) -> Self {
        Self { at, base, commit, head }
    }
}

/// What the gate said of a merge, in the format `revpin-outcome/v1`.
///
/// The one for the moment of the merge never changes. What is read later goes into a second one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", expecting = "an outcome")]
#[non_exhaustive]
pub struct MergeOutcome {
    #[serde(rename = "$schema")]
    format: OutcomeFormat,
    /// The repository.
    pub repo: Repo,
    /// The pull request's number.
    pub pr: PullNumber,
    /// Its title.
    pub title: String,
    /// Who opened it.
    pub author: Option<Login>,
    /// Its web address.
    pub url: Option<String>,
    /// What it brought.
    pub merge: Merge,
    /// The answer.
    pub result: MergeResult,
    /// The SHA-256 of the policy's text. Null where there was none, and the defaults applied.
    pub policy: Option<Hash>,
    /// The version of revpin that judged.
    pub revpin: String,
    /// When it did.
    pub judged_at: Timestamp,
    /// What let it through, if anything had to.
    #[serde(default, rename = "override", skip_serializing_if = "Option::is_none")]
    pub overridden: Option<Override>,
    /// The addresses of the remarks, threads and requests for changes that held the gate.
    pub objections: Vec<String>,
    /// The changed and the reverted blocks.
    pub blocks: Vec<MergedBlock>,
    #[serde(flatten)]
    other: OtherKeys,
}

/// One block of an outcome.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MergedBlock {
    /// Its label.
    pub label: Label,
    /// Its file.
    pub file: String,
    /// Its pin before the merge. An added block has none.
    pub base: Option<Hash>,
    /// Its pin afterwards. A removed block has none.
    pub head: Option<Hash>,
    /// How many lines were added and removed. A change that has no lines counts as one.
    pub lines: usize,
    /// How it stood.
    pub state: Readership,
    /// The verdicts that stood on it and counted.
    pub verdicts: Vec<MergedVerdict>,
    /// Where an earlier version had been read: what changed since, as the hunks of a unified diff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
}

/// One verdict or approval of an outcome.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MergedVerdict {
    /// Who gave it.
    pub by: Login,
    /// What they said.
    pub verdict: Judgement,
    /// Why, for a waiver.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// When.
    pub at: Timestamp,
    /// Where.
    pub url: String,
}

impl MergedVerdict {
    /// What `by` said `at` that time and `url`.
    pub fn new(
        by: Login,
        verdict: Judgement,
        reason: Option<String>,
        at: Timestamp,
        url: String,
    ) -> Self {
        Self { by, verdict, reason, at, url }
    }
}

impl MergedBlock {
    /// The block of `change`, with no verdicts yet.
    pub fn new(change: &Change, lines: usize, state: Readership) -> Self {
        let [base, head] = [change.base(), change.head()].map(|place| place?.pin.clone());
        let file = change.place().map(|place| place.file.clone()).unwrap_or_default();
        let (label, lines) = (change.label().clone(), lines.max(1));
        Self { label, file, base, head, lines, state, verdicts: Vec::new(), since: None }
    }
}

impl MergeOutcome {
    /// One of which nothing is known yet, to be filled in by revpin's `version` at the time `now`.
    pub fn new(pull: &PullRequest, merge: Merge, version: &str, now: Timestamp) -> Self {
        Self {
            format: OutcomeFormat,
            repo: pull.repo().clone(),
            pr: pull.number(),
            title: String::new(),
            author: None,
            url: None,
            merge,
            result: MergeResult::Unknown,
            policy: None,
            revpin: version.to_owned(),
            judged_at: now,
            overridden: None,
            objections: Vec::new(),
            blocks: Vec::new(),
            other: OtherKeys::new(),
        }
    }

    /// The blocks that lack a verdict, and are not exempt.
    pub fn unread(&self) -> impl Iterator<Item = &MergedBlock> {
        self.blocks.iter().filter(|block| block.state == Readership::Unread)
    }
}

/// What is on record of one merge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcomes {
    /// As of the merge.
    pub then: MergeOutcome,
    /// As of the last time that some of what was left then had been made good.
    pub late: Option<MergeOutcome>,
}

impl Outcomes {
    /// A late outcome of another merge is no part of them.
    pub fn new(then: MergeOutcome, late: Option<MergeOutcome>) -> Self {
        Self { late: late.filter(|late| late.merge == then.merge), then }
    }

    /// The later of the two.
    pub fn latest(&self) -> &MergeOutcome {
        self.late.as_ref().unwrap_or(&self.then)
    }

    /// The answer, with what has been read since.
    pub fn result(&self) -> MergeResult {
        let late = self.late.as_ref().map(|late| late.result);
        late.filter(|result| *result == MergeResult::Late).unwrap_or(self.then.result)
    }
}
