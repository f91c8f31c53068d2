//! Where a base branch was before the pull request got another, as that branch's own pull request proves it.

use review_forge::Forge;
use review_forge::{Course, ForgeError, Listing, Pull, Push};
use review_model::{Commit, Timestamp};

use super::OnForge;
use super::timeline::around;

/// A pull request from a branch that was this one's base.
#[derive(Debug)]
pub(super) struct FormerBase {
    /// How many retargetings came before the one that ended that.
    turn: usize,
    /// After this, the branch may have moved with nothing to show for it.
    ended_at: Option<Timestamp>,
    head: Commit,
    /// Oldest first.
    force_pushes: Vec<Push>,
}

impl FormerBase {
    pub(super) fn was_base_at(&self, turn: usize, time: &Timestamp) -> bool {
        self.turn == turn && self.ended_at.as_ref().is_none_or(|ended| ended >= time)
    }

    /// A commit that the branch at `time` is, or is an ancestor of.
    pub(super) fn highest_at(&self, time: &Timestamp) -> Option<&Commit> {
        around(&self.force_pushes, time).1.map_or(Some(&self.head), |next| next.before.as_ref())
    }

    pub(super) fn tips(&self) -> impl Iterator<Item = &Commit> {
        self.force_pushes.iter().filter_map(|push| push.before.as_ref()).chain([&self.head])
    }
}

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
            let lowers = self.forge().pulls(pull.id.repo(), Listing::EverFrom(branch)).await?;
            for lower in lowers.into_iter().filter(is_current) {
                let own = self.forge().course(&lower.id, false).await?;
                bases.push(FormerBase {
                    turn,
                    ended_at: lower.ended_at,
                    head: lower.head_commit,
                    force_pushes: own.force_pushes,
                });
            }
        }
        bases.sort_by_key(|base| (base.ended_at.is_none(), base.ended_at.clone()));
        Ok(bases)
    }
}
