//! How far each reviewer has come, and whose turn it is.

use std::collections::{BTreeMap, BTreeSet};

use review_model::{Commit, Judgement, Login, ReviewComment, Role, Status};
use serde::Serialize;

use crate::holds::Holds;
use crate::people::Rights;
use crate::signoff::{self, Signoffs};
use crate::{BlockReport, BlockState, LastSeen, Permission, VerdictOnBlock};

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
        let [current, stale, waived, reverted, dropped] = [0; 5];
        let mut progress = ReviewerProgress {
            reviewer,
            approved,
            commit,
            current,
            stale,
            waived,
            reverted,
            dropped,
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
            None => {}
            Some(last) if !last.standing.stands() => {
                self.stale += 1;
                self.reverted += usize::from(block.is_reverted());
            }
            Some(last) if last.verdict == Judgement::Waived => self.waived += 1,
            Some(_) => self.current += 1,
        }
    }
}

impl Turn {
    pub(crate) fn of(
        rights: Rights<'_>,
        blocks: &[BlockReport],
        last_seen: &[LastSeen],
        holds: &Holds,
        holding: &[&ReviewComment],
    ) -> Self {
        let mut turn = Self::default();
        let with_news: Vec<&Login> =
            last_seen.iter().filter(|seen| seen.has_news()).map(|seen| &seen.reviewer).collect();
        blocks
            .iter()
            .filter(|block| block.is_uncovered())
            .for_each(|block| turn.add_readers(block, &with_news, rights));
        turn.author = blocks.iter().any(|block| block.state() == BlockState::ChangesRequested);

        // A push is the answer to Request changes.
        let requests = holds.requests.iter().map(|request| {
            let has_news = with_news.iter().any(|who| who.is_same_person(&request.reviewer));
            (&request.reviewer, request.label.is_none() && has_news)
        });
        let comments = holding
            .iter()
            .map(|comment| (comment.reviewer(), comment.status() == Status::Addressed));
        let threads = holds
            .threads
            .iter()
            .filter(|thread| thread.holds)
            .map(|thread| (&thread.author, thread.answered));
        for (raiser, is_answered) in requests.chain(comments).chain(threads) {
            if is_answered && !rights.people.is_author(raiser) {
                turn.wait_for(raiser);
            } else {
                turn.author = true;
            }
        }
        turn
    }

    fn wait_for(&mut self, reviewer: &Login) {
        if !self.reviewers.iter().any(|known| known.is_same_person(reviewer)) {
            self.reviewers.insert(reviewer.clone());
        }
    }

    /// Those `with_news` have seen an earlier version of the pull request.
    fn add_readers(&mut self, block: &BlockReport, with_news: &[&Login], rights: Rights<'_>) {
        let Rights { policy, people } = rights;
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
            members.into_iter().for_each(|member| self.wait_for(member));
        }
        if !block.needs().is_empty() {
            return;
        }
        let would_do =
            |login: &&Login| !block.needs_writer() || people.permission(login) == Permission::Write;
        let counted = block.verdicts().iter().filter(|verdict| verdict.counts);
        let earlier: Vec<&Login> = counted
            .map(|verdict| &verdict.reviewer)
            .chain(with_news.iter().copied())
            .filter(would_do)
            .collect();
        let has_role_reader = || policy.roles.values().flatten().any(|member| may_review(&member));
        if !earlier.is_empty() {
            earlier.into_iter().for_each(|reader| self.wait_for(reader));
        } else if !people.is_author_alone || policy.gate.self_review {
            self.any_reviewer = true;
        } else if block.needs_writer() && has_role_reader() {
            let advice = "nobody but the author has write permission, which a change to the gate's own rules needs: give it to a reviewer, or set `self_review = true` under `[gate]`";
            self.nobody.insert(advice.to_owned());
        } else if has_role_reader() {
            self.any_reviewer = true;
        } else {
            let advice = "nobody but the author has write permission or a role: set `verdicts = false` or `self_review = true` under `[gate]`";
            self.nobody.insert(advice.to_owned());
        }
    }
}
