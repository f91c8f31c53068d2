//! Keeping review comments on their blocks when labels change.

use std::collections::HashMap;

use crate::{Blocks, Changeset, Label, ReviewComment, Trail};

/// Puts each comment on its block in `blocks`, following the blocks' own `renamedFrom`.
///
/// A comment with no block is orphaned, and is anchored again if its label returns. This holds
/// whatever the base is, and doing it twice changes nothing.
pub fn reanchor_to_blocks<'a>(
    comments: impl IntoIterator<Item = &'a mut ReviewComment>,
    blocks: &Blocks,
) {
    let successors: HashMap<&Label, &Label> = blocks
        .iter()
        .flat_map(|(label, block)| block.renamed_from().iter().map(move |old| (old, label)))
        .collect();
    for comment in comments {
        let own = Some(comment.label()).filter(|label| blocks.get(label.as_str()).is_some());
        comment.anchor(own.or(successors.get(comment.label()).copied()).cloned());
    }
}

/// Carries comments that were made on the base of `changeset` over to its head.
///
/// A renamed block takes its comments along, and a removed one orphans them, even where another
/// block has taken its label. Apply it once: afterwards the comments are on the head.
pub fn reanchor_through<'a>(
    comments: impl IntoIterator<Item = &'a mut ReviewComment>,
    changeset: &Changeset,
) {
    let trail = Trail::of(changeset);
    for comment in comments.into_iter().filter(|comment| !comment.is_orphaned()) {
        comment.anchor(trail.follow(comment.label()).cloned());
    }
}
