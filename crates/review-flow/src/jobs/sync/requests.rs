//! Asking those whose turn it is for a review, once for each head.

use review_forge::{Forge, Pull};
use review_model::Login;
use serde::Serialize;

use super::{Judged, Run, Synced};
use crate::Warnings;

/// What `sync` did about one pull request, when it may also ask for reviews.
#[derive(Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "Synced"))]
#[non_exhaustive]
pub struct SyncedAndAsked {
    /// The status, and what was written.
    #[serde(flatten)]
    pub synced: Synced,
    /// Who was asked for a review, or in a dry run would be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schemars", schemars(default))]
    pub requested: Vec<Login>,
    /// The pull request, which a result with no report does not name.
    #[serde(skip)]
    pub number: review_model::PullNumber,
}

impl<F: AsRef<dyn Forge>> Run<'_, F> {
    /// The next round records who was asked. Until then, the forge's own list of requests does.
    pub(super) async fn request_reviews(
        &mut self,
        pull: &Pull,
        judged: &Judged,
        warnings: &mut Warnings,
    ) {
        let Judged { loaded, report } = judged;
        if pull.is_draft || pull.ended.is_some() || !report.limits().gaps.is_empty() {
            return;
        }
        let head = &pull.head_commit;
        for login in report.turn().readers.iter().filter_map(|share| share.login.as_ref()) {
            let asked = (head.clone(), login.clone());
            let is_done =
                loaded.stored.journal.was_asked(head, login) || self.asked.contains(&asked);
            let mut awaiting = report.last_seen().iter().filter(|seen| seen.awaits_answer());
            let has_read_all = awaiting.any(|seen| seen.reviewer.is_same_person(login));
            if is_done || has_read_all || login.is_bot() || login.is_same_person(&pull.author) {
                continue;
            }
            let is_pending = pull.requested.iter().any(|it| it.is_same_person(login));
            if is_pending || self.request_review(pull, login, warnings).await {
                self.asked.push(asked);
                self.has_news = true;
            }
        }
    }

    /// Whether that is settled, so that it need not be tried again.
    async fn request_review(
        &mut self,
        pull: &Pull,
        login: &Login,
        warnings: &mut Warnings,
    ) -> bool {
        let told = match self.job.dry_run {
            true => Ok(Ok(())),
            false => self.job.source.forge().request_review(&pull.id, login).await,
        };
        match &told {
            Ok(Ok(())) => self.requested.push(login.clone()),
            Ok(Err(why)) => warnings.add(format!("{login} cannot be asked for a review: {why}")),
            Err(error) => {
                self.writes.failures.push(format!("{login} was not asked for a review: {error}"));
            }
        }
        told.is_ok()
    }
}
