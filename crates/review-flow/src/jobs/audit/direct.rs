//! What git alone tells of a step of the branch: the blocks of a commit that had no pull request, and diffs.

use std::collections::HashMap;

use review_coverage::Landing;
use review_coverage::audit::Entry;
use review_git::{Mainline, ObjectId};
use review_model::{Merge, PullRequest, Timestamp};

use crate::loading::{Loaded, policy};
use crate::reading::scope::{BlockReader, Detail};
use crate::reading::texts;
use crate::reading::workspace::to_commit;
use crate::{Excerpt, FlowError, Settings, Warnings, Workspace};

/// Of one change, so many unread blocks get their diffs.
const MOST_DIFFS: usize = 50;

/// `commit`, judged as a pull request on which nothing was said. `pull` only fills that place.
pub(super) fn unread(
    commit: &Mainline,
    pull: &PullRequest,
    workspace: &Workspace,
    settings: &Settings,
) -> Result<Option<Entry>, FlowError> {
    let (workspace, quiet) = (workspace.apart()?, &mut Warnings::default());
    let versions = workspace.step(commit.parent, commit.id)?;
    let policy = policy::read(&versions[0], settings.config.as_deref(), quiet)?;
    let (at, id) = (Timestamp::from_second(commit.time), to_commit(commit.id));
    let mut blank =
        settings.blank_outcome(pull, Merge::new(at, commit.parent.map(to_commit), id.clone(), id));
    blank.title.clone_from(&commit.summary);
    let mut loaded = Loaded::new(pull.clone(), workspace, versions, policy);
    loaded.landing = Some(Landing::new(blank, None));
    Ok(settings.report(&loaded, None, quiet)?.merged().map(|merged| Entry::of(&merged.outcomes)))
}

/// Gives the unread blocks of `entry`, which took the branch from `base` to `commit`, the diffs that they lack.
pub(super) fn add_diffs(
    entry: &mut Entry,
    (base, commit): (Option<ObjectId>, ObjectId),
    workspace: &Workspace,
    settings: &Settings,
) -> Result<(), FlowError> {
    let lacking = entry.unread.iter_mut().take(MOST_DIFFS).filter(|block| block.hunks.is_none());
    let mut lacking: HashMap<_, _> = lacking.map(|block| (block.label.clone(), block)).collect();
    if lacking.is_empty() {
        return Ok(());
    }
    let (workspace, quiet) = (&workspace.apart()?, &mut Warnings::default());
    let [base, head] = &workspace.step(base, commit)?;
    let policy = &policy::read(base, settings.config.as_deref(), quiet)?;
    let reader = BlockReader { workspace, scope: &settings.scope, policy };
    let mut changes = reader.compare(base, head, Detail::Pins, quiet)?.changeset.changes().to_vec();
    changes.retain(|change| lacking.contains_key(change.label()));
    for changed in texts::of_changes(reader, [base, head], &changes, "", &[])?.0 {
        let text = |side: Option<Excerpt>| side.and_then(|side| side.text).unwrap_or_default();
        if let Some(block) = lacking.get_mut(changed.change.label()) {
            block
                .hunks
                .get_or_insert_default()
                .push_str(&text(changed.base).diff(&text(changed.head)));
        }
    }
    Ok(())
}
