//! How far each reviewer has come.

use std::collections::BTreeMap;

use review_model::{Commit, Judgement, Login};
use serde::Serialize;

use crate::signoff::{self, Signoffs};
use crate::{BlockReport, VerdictOnBlock};

/// What one person who counts has read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ReviewerProgress {
    /// Who.
    pub reviewer: Login,
    /// Whether their last word was GitHub's Approve, and not a tag.
    pub approved: bool,
    /// The commit that it was at, as far as that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<Commit>,
    /// How many changed or reverted blocks they have read as they are now.
    pub current: usize,
    /// How many they have read or waived only in an earlier version.
    pub stale: usize,
    /// How many they have waived as they are now.
    #[cfg_attr(feature = "schemars", schemars(default))]
    pub waived: usize,
    /// How many of the stale ones are reverted.
    #[cfg_attr(feature = "schemars", schemars(default))]
    pub reverted: usize,
    /// How many more were reverted after they read them, and are not listed, since all that is left
    /// has been reviewed.
    #[cfg_attr(feature = "schemars", schemars(default))]
    pub dropped: usize,
    /// How many they have read in paths where they do not count.
    #[cfg_attr(feature = "schemars", schemars(default))]
    pub outside: usize,
}

pub(crate) fn of_reviewers(
    signoffs: &Signoffs<'_>,
    blocks: &[BlockReport],
    settled: &[BlockReport],
) -> Vec<ReviewerProgress> {
    let counted = signoffs.all.iter().filter(|signoff| signoff.counts).map(|signoff| {
        let commit = signoff.pin.as_ref().filter(|pin| !pin.is_assumed()).map(|pin| pin.commit());
        (signoff.when, signoff.reviewer, signoff.id.is_none(), commit)
    });
    // An approval of a pull request that changes nothing is on no block.
    let approving = signoffs.approving.iter();
    let approving =
        approving.map(|(said, it)| (signoff::when(said), said.author(), true, Some(it.commit())));
    let mut words: Vec<_> = counted.chain(approving).collect();
    words.sort_by_key(|word| word.0);
    let last_words: BTreeMap<Login, _> =
        words.into_iter().map(|word| (word.1.folded(), word)).collect();
    let progress = |(_, reviewer, approved, commit): (_, &Login, bool, Option<&Commit>)| {
        let (reviewer, commit) = (reviewer.clone(), commit.cloned());
        let [current, stale, waived, reverted, dropped, outside] = [0; 6];
        let mut progress = ReviewerProgress {
            reviewer,
            approved,
            commit,
            current,
            stale,
            waived,
            reverted,
            dropped,
            outside,
        };
        let mut of_settled = progress.clone();
        settled.iter().for_each(|block| of_settled.count(block));
        blocks.iter().for_each(|block| progress.count(block));
        ReviewerProgress { dropped: of_settled.reverted, ..progress }
    };
    last_words.into_values().map(progress).collect()
}

impl ReviewerProgress {
    fn count(&mut self, block: &BlockReport) {
        let is_theirs = |verdict: &&VerdictOnBlock| {
            verdict.counts && verdict.reviewer.is_same_person(&self.reviewer)
        };
        match block
            .verdicts()
            .iter()
            .filter(is_theirs)
            .max_by_key(|verdict| verdict.standing.stands())
        {
            None => {
                let mut said = block.verdicts().iter().filter(|it| it.standing.stands());
                self.outside +=
                    usize::from(said.any(|it| it.reviewer.is_same_person(&self.reviewer)));
            }
            Some(last) if !last.standing.stands() => {
                self.stale += 1;
                self.reverted += usize::from(block.is_reverted());
            }
            Some(last) if last.verdict == Judgement::Waived => self.waived += 1,
            Some(_) => self.current += 1,
        }
    }
}
