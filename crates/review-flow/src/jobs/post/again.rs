//! Telling a command that is run again from one that says the same thing anew.

use review_model::tag::{self, Reading, Tag, VerdictTag};
use review_model::{Comment, Judgement, ReviewCommentId};

use super::Check;

impl Check<'_> {
    /// The address of the viewer's comment with this very `body`, unless something has overtaken it.
    pub(super) fn still_in_effect(&self, tag: &Tag, body: &str) -> Option<String> {
        let (comments, viewer) = (self.loaded.conversation.comments(), self.viewer?);
        // A remark that is still open need not be made again after a push.
        let says_it = |comment: &Comment| match (tag, tag::read(comment.body())) {
            (Tag::Comment(ours), Reading::Tagged { tag: Tag::Comment(theirs), .. }) => {
                comment.body().contains(tag::MARKER) && theirs.with_at(ours.at().cloned()) == *ours
            }
            _ => comment.body() == body,
        };
        let is_it = |comment: &Comment| comment.author().is_same_person(viewer) && says_it(comment);
        let position = comments.iter().rposition(is_it)?;
        let said = &comments[position];
        let is_in_effect = match tag {
            Tag::Comment(_) => {
                let record = self
                    .report
                    .records()
                    .comment(ReviewCommentId::new(self.loaded.pull.number(), said.id()));
                record.is_some_and(|record| !record.status().is_final())
            }
            Tag::Verdict(verdict) => self.is_last_word(said, verdict, &comments[position + 1..]),
            Tag::Override(_) => self.report.overridden().is_some() && said.edit().is_none(),
            // A decision is checked against the comments' statuses instead.
            _ => false,
        };
        is_in_effect.then(|| said.url().to_owned())
    }

    fn is_last_word(&self, said: &Comment, ours: &VerdictTag, later: &[Comment]) -> bool {
        let is_own = |comment: &Comment| comment.author().is_same_person(said.author());
        let is_hold = ours.judgement() == Judgement::Changes;
        let overtakes = |comment: &Comment| match tag::read(comment.body()) {
            Reading::Tagged { tag: Tag::Verdict(theirs), .. } => {
                let is_batch = theirs.at() == ours.at() && theirs.judgement() == ours.judgement();
                (is_own(comment) && !is_batch)
                    || (is_hold && theirs.judgement() == Judgement::Waived)
            }
            _ => false,
        };
        let mut approvals = self
            .loaded
            .reviews
            .iter()
            .filter(|review| review.is_personal_approval())
            .map(|review| &review.said);
        let is_approved_since = approvals
            .any(|approval| is_own(approval) && approval.created_at() >= said.created_at());
        let is_recorded = self
            .report
            .records()
            .verdicts()
            .iter()
            .any(|verdict| verdict.comment_id() == said.id());
        let reverted = self.report.blocks().iter().filter(|block| block.is_reverted());
        let is_before_revert = reverted
            .flat_map(|block| block.verdicts())
            .any(|verdict| verdict.url == said.url() && !verdict.standing.stands());
        let is_overtaken = (is_hold && is_approved_since) || later.iter().any(overtakes);
        is_recorded && !is_before_revert && !is_overtaken
    }
}
