//! Letting the head through unread, on the record.

use review_forge::Forge;
use review_model::Role;
use review_model::tag::{OverrideTag, Tag};

use super::{Check, Posted, Posting};
use crate::{Client, FlowError, OnForge, Settings, Warnings, Workspace};

/// Posts an override of the head, if it would count. Running it again posts nothing more.
pub struct OverrideJob<F = Client> {
    source: OnForge<F>,
    posting: Posting,
    reason: String,
}

impl<F: AsRef<dyn Forge>> OverrideJob<F> {
    /// `at` is the commit that the user means; by default the one that is checked out, or else the head.
    pub fn new(
        source: OnForge<F>,
        settings: Settings,
        reason: String,
        at: Option<String>,
        dry_run: bool,
    ) -> Self {
        Self { source, posting: Posting { settings, role: Role::default(), at, dry_run }, reason }
    }

    /// The one tag.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Vec<Posted>, FlowError> {
        let tags = |check: &Check<'_>, _: &mut Warnings| Ok(vec![check.overriding(&self.reason)?]);
        self.posting.run(&self.source, &[], tags, workspace, warnings).await
    }
}

impl Check<'_> {
    fn overriding(&self, reason: &str) -> Result<Tag, FlowError> {
        let (head, loaded) = (self.versions.head().commit(), self.loaded);
        let at = head.as_prefix().ok_or_else(|| FlowError::NoCommit(loaded.head.name.clone()))?;
        let tag = OverrideTag::new(reason, at)?;
        if loaded.has_ended {
            return Err(FlowError::Refusal(format!("{} is no longer open", loaded.pull)));
        }
        let outdated = self.earlier_commit()?.map(|earlier| {
            let (earlier, head) = (earlier.commit().short(), head.short());
            format!(
                "{earlier} is no longer the head: see what {head} brings, and pass `--at {head}`"
            )
        });
        let needless =
            self.report.is_covered().then(|| "the pull request is covered as it is".to_owned());
        let objection = self.viewer.and_then(|viewer| {
            loaded.people.objection_to_override(&loaded.policy, viewer, self.report.blocks())
        });
        objection
            .or(outdated)
            .or(needless)
            .map_or(Ok(Tag::Override(tag)), |why| Err(FlowError::Refusal(why)))
    }
}
