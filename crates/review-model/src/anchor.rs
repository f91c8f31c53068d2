//! Keeping review comments on their blocks when labels change.

use std::collections::HashMap;

use crate::{Blocks, Change, ChangeKind, Changeset, Label, ReviewComment};

/// Puts each comment on its block in `blocks`, following the blocks' own `renamedFrom`.
///
/// A comment with no block is orphaned, and is anchored again if its label returns. This holds
/// whatever the base is, and doing it twice changes nothing.
pub fn reanchor_to_blocks(comments: &mut [ReviewComment], blocks: &Blocks) {
    let successors: HashMap<&Label, &Label> = blocks
        .iter()
        .flat_map(|(label, block)| block.renamed_from().iter().map(move |old| (old, label)))
        .collect();
    for comment in comments {
        if blocks.get(comment.label().as_str()).is_some() {
            comment.set_orphaned(false);
        } else if let Some(&label) = successors.get(comment.label()) {
            comment.move_to(label.clone());
        } else {
            comment.set_orphaned(true);
        }
    }
}

/// Carries comments that were made on the base of `changeset` over to its head.
///
/// A renamed block takes its comments along, and a removed one orphans them, even where another
/// block has taken its label. Apply it once: afterwards the comments are on the head.
pub fn reanchor_through(comments: &mut [ReviewComment], changeset: &Changeset) {
    let in_base = changeset.changes().iter().filter(|change| change.kind() != ChangeKind::Added);
    let by_base_label: HashMap<&Label, &Change> =
        in_base.map(|change| (change.renamed_from().unwrap_or(change.label()), change)).collect();
    for comment in comments {
        match by_base_label.get(comment.label()) {
            Some(change) if change.kind() == ChangeKind::Removed => comment.set_orphaned(true),
            Some(change) if change.renamed_from().is_some() => {
                comment.move_to(change.label().clone())
            }
            _ => {}
        }
    }
}
