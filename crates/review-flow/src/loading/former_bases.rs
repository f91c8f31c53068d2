//! Where a base branch was before the pull request got another, as that branch's own pull request proves it.

use review_forge::{Forge, ForgeError, Listing, Pull};
use review_model::{Course, FormerBase, Timestamp};

use super::OnForge;

impl<F: AsRef<dyn Forge>> OnForge<F> {
    /// Those from each base that `pull` had at or after `since`, the first to end first.
    pub(super) async fn former_bases(
        &self,
        pull: &Pull,
        course: &Course,
        since: &Timestamp,
    ) -> Result<Vec<FormerBase>, ForgeError> {
        let mut bases = Vec::new();
        for (turn, (until, branch)) in course.retargetings.iter().enumerate() {
            let Some(branch) = branch.as_ref().filter(|_| until >= since) else { continue };
            let is_current =
                |lower: &Pull| lower.ended_at.as_ref().is_none_or(|ended| ended >= since);
            let mut lowers = self.forge().pulls(pull.id.repo(), Listing::EverFrom(branch)).await?;
            lowers.retain(is_current);
            lowers.sort_by_key(|lower| (lower.ended_at.is_none(), lower.ended_at.clone()));
            for lower in lowers {
                let own = self.forge().course(&lower.id, false).await?;
                // Part of a history proves nothing.
                if own.degraded {
                    return Ok(Vec::new());
                }
                bases.push(FormerBase::new(
                    turn,
                    lower.head_commit,
                    own.force_pushes,
                    lower.ended_at,
                ));
            }
        }
        Ok(bases)
    }
}
