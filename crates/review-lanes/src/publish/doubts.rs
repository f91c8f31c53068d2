//! Pairs that only a reader can tell apart. The agent settles them, or else the caller.

use review_model::Comment;
use review_triage::{Finding, cut};

use super::Run;
use crate::sameness::{self, Judgement};

/// A finding, and a comment that may say the same.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Doubt {
    /// It names the pair in every publication of this finding.
    pub id: String,
    /// The finding's place.
    pub place: String,
    /// The start of what the finding says.
    pub finding: String,
    /// The start of what the comment says.
    pub comment: String,
    /// The comment's address.
    pub url: String,
}

const LONGEST_TEXT: usize = 1_000;

impl Run<'_> {
    pub(super) fn has_judge(&self) -> bool {
        self.job.agent.is_some() || self.options.duplicates.is_some()
    }

    /// If nobody can tell, the finding is posted: a repeated remark costs less than a lost one.
    pub(super) async fn is_judged_same(
        &mut self,
        index: usize,
        finding: &Finding,
        comment: &Comment,
    ) -> bool {
        let id = format!("{}-{}", &finding.marker()[Finding::MARKER_KIND.len()..], comment.id());
        if let Some(duplicates) = &self.options.duplicates {
            let [own, said] =
                [&*finding.text(), comment.body()].map(|it| cut(it, LONGEST_TEXT, "…"));
            let (place, url) = (finding.place(), comment.url().to_owned());
            let doubt = Doubt { id: id.clone(), place, finding: own, comment: said, url };
            self.doubts.insert((index, comment.id()), doubt);
            return duplicates.contains(&id);
        }
        let question = sameness::of_comment(finding, comment);
        self.agent_says_same(id, question, [&finding.place(), comment.url()]).await
    }

    /// The position of an earlier finding, of another lane, that the agent takes for the same.
    pub(super) async fn other_lanes_word(&mut self, index: usize, own: &Finding) -> Option<usize> {
        if self.job.agent.is_none() || self.job.file.extent.is_merged {
            return None;
        }
        for at in 0..index {
            let other = &self.published.findings[at];
            if other.fate != super::Fate::Rejected && own.may_repeat(&other.finding) {
                let (question, place) =
                    (sameness::of_findings(&other.finding, own), other.finding.place());
                if self
                    .agent_says_same(format!("{at} {index}"), question, [&own.place(), &place])
                    .await
                {
                    return Some(at);
                }
            }
        }
        None
    }

    async fn agent_says_same(
        &mut self,
        id: String,
        question: review_agent::Question,
        [new, old]: [&str; 2],
    ) -> bool {
        if let Some(&known) = self.judged.get(&id) {
            return known;
        }
        let judged = self.ask::<Judgement>(question).await;
        let is_same = sameness::is_same(judged, [new, old], self.warnings);
        self.judged.insert(id, is_same);
        is_same
    }
}
