//! Recording review comments, and putting all of them on their blocks.

use std::sync::Arc;

use super::{Run, Warning};
use crate::comment::Origin;
use crate::id::excerpt;
use crate::tag::CommentTag;
use crate::{Comment, Label, LabelError, ReviewComment, Snapshot, reanchor_to_blocks};

impl Run<'_> {
    pub(super) fn add_comments(&mut self, tags: &[(&Comment, CommentTag)]) {
        let known = self.records.comments.len();
        let (opened, faults): (Vec<_>, Vec<_>) =
            tags.iter().map(|(comment, tag)| self.open(comment, tag)).unzip();
        self.records.comments.extend(opened);
        self.anchor_all();

        for (((comment, tag), fault), record) in
            tags.iter().zip(faults).zip(&self.records.comments[known..])
        {
            let label = excerpt(tag.label().as_str());
            let message = match fault.filter(|_| record.is_orphaned()) {
                Some(LabelError::Unknown) => {
                    format!(
                        "no block is labelled `{label}`, so the comment is kept as an orphan{}",
                        self.nearest.hint(tag.label())
                    )
                }
                Some(fault) => {
                    format!("the comment on `{label}` is kept as an orphan, since {fault}")
                }
                None => continue,
            };
            self.warnings.push(Warning::new(comment, message));
        }
    }

    /// The record, and what is wrong with its label. A comment is never refused for that.
    fn open(&self, comment: &Comment, tag: &CommentTag) -> (ReviewComment, Option<LabelError>) {
        let earlier =
            self.snapshot_read(comment, tag).filter(|earlier| earlier.resolve(tag.label()).is_ok());
        let read = earlier.as_deref().unwrap_or(self.head);
        let resolved = read.resolve(tag.label());
        let label = resolved.as_ref().unwrap_or(tag.label());
        let block = read.blocks().get(label.as_str());
        let origin =
            read.changeset().and(block).map(|_| Origin::new(read.commit().clone(), label.clone()));
        let record = ReviewComment::open(self.pull, self.head.commit(), comment, tag);
        (record.on(label.clone(), block.map(|block| block.hash().clone()), origin), resolved.err())
    }

    /// The earlier commit that the comment was made at. Without changesets, `renamedFrom` says it all.
    fn snapshot_read(&self, comment: &Comment, tag: &CommentTag) -> Option<Arc<Snapshot>> {
        self.head.changeset()?;
        let commit = self.history.commit_read(comment, tag.at(), self.head.commit()).ok()??;
        (commit != *self.head.commit()).then(|| self.history.snapshot(&commit).ok())?
    }

    fn anchor_all(&mut self) {
        let mut by_label = Vec::new();
        for comment in &mut self.records.comments {
            match comment.origin().and_then(|origin| follow(origin, self.head, self.history)) {
                Some(label) => comment.anchor(label),
                None => by_label.push(comment),
            }
        }
        reanchor_to_blocks(by_label, self.head.blocks());
    }
}

/// Where the block is now, or that it is gone. Nothing if the trail does not tell.
fn follow(origin: &Origin, head: &Snapshot, history: &dyn crate::History) -> Option<Option<Label>> {
    let trail = (origin.commit != *head.commit()).then(|| history.trail(&origin.commit))??;
    match trail.follow(&origin.label) {
        Some(label) if *label == origin.label => {
            Some(head.blocks().get(label.as_str()).map(|_| label.clone()))
        }
        moved_or_gone => Some(moved_or_gone.cloned()),
    }
}
