//! How far each reviewer has come, and whose turn it is.

use std::collections::{BTreeMap, BTreeSet};

use review_model::{Commit, Login, ReviewComment, Role, Status};
use serde::Serialize;

use crate::holds::Holds;
use crate::people::Rights;
use crate::signoff::Signoff;
use crate::{BlockReport, BlockState, VerdictOnBlock};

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
    /// How many changed blocks they have read as they are now.
    pub current: usize,
    /// How many they have read only in an earlier version.
    pub stale: usize,
}

/// Who can move the pull request on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Turn {
    /// Whether the author has something to answer or to change.
    pub author: bool,
    /// Those who have something to read, or an answer to confirm.
    pub reviewers: BTreeSet<Login>,
    /// Whether something waits for anyone who counts.
    pub any_reviewer: bool,
    /// Where nobody can: why, and the setting that would help.
    pub nobody: BTreeSet<String>,
}

/// `signoffs` is oldest first.
pub(crate) fn of_reviewers(
    signoffs: &[Signoff<'_>],
    blocks: &[BlockReport],
) -> Vec<ReviewerProgress> {
    let counted = signoffs.iter().filter(|signoff| signoff.counts);
    let last_words: BTreeMap<&Login, &Signoff<'_>> =
        counted.map(|signoff| (signoff.reviewer, signoff)).collect();
    let progress = |(reviewer, last): (&Login, &Signoff<'_>)| {
        let is_theirs = |verdict: &&VerdictOnBlock| verdict.counts && verdict.reviewer == *reviewer;
        let stands = |block: &BlockReport| {
            block.verdicts().iter().filter(is_theirs).map(|verdict| verdict.standing.stands()).max()
        };
        let count = |wanted| blocks.iter().filter(|block| stands(block) == Some(wanted)).count();
        let commit =
            last.pin.as_ref().filter(|pin| !pin.is_assumed()).map(|pin| pin.commit().clone());
        ReviewerProgress {
            reviewer: reviewer.clone(),
            approved: last.id.is_none(),
            commit,
            current: count(true),
            stale: count(false),
        }
    };
    last_words.into_iter().map(progress).collect()
}

impl Turn {
    pub(crate) fn of(
        rights: Rights<'_>,
        blocks: &[BlockReport],
        holds: &Holds,
        holding: &[&ReviewComment],
    ) -> Self {
        let mut turn = Self::default();
        blocks
            .iter()
            .filter(|block| block.is_uncovered())
            .for_each(|block| turn.add_readers(block, rights));
        turn.author = !holds.requests.is_empty()
            || blocks.iter().any(|block| block.state() == BlockState::ChangesRequested);

        let comments = holding
            .iter()
            .map(|comment| (comment.reviewer(), comment.status() == Status::Addressed));
        let threads = holds
            .threads
            .iter()
            .filter(|thread| thread.holds)
            .map(|thread| (&thread.author, thread.answered));
        for (raiser, is_answered) in comments.chain(threads) {
            if is_answered && !rights.people.is_author(raiser) {
                turn.reviewers.insert(raiser.clone());
            } else {
                turn.author = true;
            }
        }
        turn
    }

    fn add_readers(&mut self, block: &BlockReport, Rights { policy, people }: Rights<'_>) {
        let may_review =
            |login: &&Login| people.objection_to_verdict(policy, login, &Role::default()).is_none();
        for need in block.needs() {
            let members: Vec<&Login> = need.members.iter().filter(may_review).collect();
            if members.len() < need.missing {
                let role = &need.role;
                self.nobody.insert(format!(
                    "the role `{role}` has too few members who may review this: add one to `{role}` under `[roles]`, or lower `count` in its `[[require]]`"
                ));
            }
            self.reviewers.extend(members.into_iter().cloned());
        }
        if !block.needs().is_empty() {
            return;
        }
        let earlier: Vec<&Login> = block
            .verdicts()
            .iter()
            .filter(|verdict| verdict.counts)
            .map(|verdict| &verdict.reviewer)
            .collect();
        if !earlier.is_empty() {
            self.reviewers.extend(earlier.into_iter().cloned());
        } else if people.is_author_alone
            && !policy.gate.self_review
            && !policy.roles.values().flatten().any(|member| may_review(&member))
        {
            let advice = "nobody but the author has write permission or a role: set `verdicts = false` or `self_review = true` under `[gate]`";
            self.nobody.insert(advice.to_owned());
        } else {
            self.any_reviewer = true;
        }
    }
}
