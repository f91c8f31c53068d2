//! Recording review comments, and putting all of them on their blocks.

use super::{Run, Warning};
use crate::id::excerpt;
use crate::tag::CommentTag;
use crate::{Comment, ReviewComment, reanchor_to_blocks};

impl Run<'_> {
    pub(super) fn add_comments(&mut self, tags: &[(&Comment, CommentTag)]) {
        let comments = &mut self.records.comments;
        let known = comments.len();
        comments.extend(
            tags.iter()
                .map(|(comment, tag)| ReviewComment::open(self.pull, self.head, comment, tag)),
        );
        reanchor_to_blocks(comments, self.head.blocks());

        for ((comment, tag), _) in
            tags.iter().zip(&comments[known..]).filter(|(_, record)| record.is_orphaned())
        {
            let (label, hint) = (excerpt(tag.label().as_str()), self.nearest.hint(tag.label()));
            let message = format!(
                "no block is labelled `{label}`, so the comment is kept as an orphan{hint}"
            );
            self.warnings.push(Warning::new(comment, message));
        }
    }
}
