//! What an edited comment is worth. An edit may never open the gate, and never hides what holds it.

use super::Run;
use crate::tag::{self, Reading, Tag};
use crate::{Comment, Edit, Judgement, Label, ReviewComment, ReviewCommentId};

impl Run<'_> {
    /// Whether `comment`, which has a record, was edited into a `reading` that the record does not bear out.
    pub(super) fn was_rewritten(&self, comment: &Comment, reading: &Reading) -> bool {
        match reading {
            // The folio platform, which has no changeset here, counts it as conversation.
            Reading::Conversation => self.head.changeset().is_some(),
            _ if comment.edit().is_none() => false,
            Reading::Tagged { tag: Tag::Comment(tag), .. } => self
                .records
                .comment(ReviewCommentId::new(self.pull.number(), comment.id()))
                .is_some_and(|record| {
                    (record.kind(), record.text()) != (tag.kind(), tag.text())
                        || !was_ever_on(record, tag.label())
                }),
            Reading::Tagged { tag: Tag::Decision(tag), .. } => !tag.ids().iter().all(|&id| {
                self.records
                    .comment(id)
                    .is_some_and(|record| record.has_judged(comment.id(), tag.action()))
            }),
            // Verdicts are compared target by target, and a malformed tag is reported as such.
            _ => false,
        }
    }

    /// The tag to record for `comment`, which has no record yet and now says `tag`.
    pub(super) fn despite_edits(&mut self, comment: &Comment, tag: Tag) -> Option<Tag> {
        let author = comment.author();
        let only_holds = match &tag {
            Tag::Comment(_) => true,
            Tag::Verdict(verdict) => verdict.judgement() == Judgement::Changes,
            Tag::Decision(_) | Tag::Override(_) => false,
        };
        let (doubt, kept) = match comment.edit() {
            Some(Edit::ByOther(editor)) if only_holds => (
                format!(
                    "{editor} edited this comment; it holds as it reads now, and {author} should check it"
                ),
                Some(tag),
            ),
            Some(Edit::ByOther(editor)) => (
                format!(
                    "{editor} edited this comment, so it is not {author}'s word: {author} can post it again"
                ),
                None,
            ),
            Some(Edit::ByUnknown) if !only_holds => (
                format!(
                    "this comment was edited, and the forge did not say by whom: {author} can post it again"
                ),
                None,
            ),
            Some(Edit::ByAuthor(Some(first))) if !only_holds && matches!(tag, Tag::Verdict(_)) => {
                let doubt = "a verdict counts as it was first posted, and not as it was edited: post a new comment".to_owned();
                match tag::read(first) {
                    Reading::Malformed(_) => return Some(tag),
                    Reading::Tagged { tag: first, .. } if first == tag => return Some(tag),
                    Reading::Tagged { tag: first @ Tag::Verdict(_), .. } => (doubt, Some(first)),
                    Reading::Tagged { .. } | Reading::Conversation => (doubt, None),
                }
            }
            _ => return Some(tag),
        };
        self.report(comment, doubt);
        kept
    }
}

/// Whether `typed` is a label that `record` has or had, or the fragment of one.
fn was_ever_on(record: &ReviewComment, typed: &Label) -> bool {
    [record.label()].into_iter().chain(record.anchored_from()).any(|label| typed.could_name(label))
}
