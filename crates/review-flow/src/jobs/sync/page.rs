//! The review page of a pull request that `sync` has settled.

use review_forge::{Forge, Pull};
use review_git::branch_ref;

use super::Run;
use super::record::check_apart;
use crate::loading::Loaded;
use crate::{Dossier, FlowError, Warnings};

impl<F: AsRef<dyn Forge>> Run<'_, F> {
    /// Gathers the dossier if anything needs it, and publishes its page if that is asked for.
    pub(super) fn show(&mut self, pull: &Pull, loaded: &Loaded) -> Option<Dossier> {
        let job = self.job;
        if !job.with_dossier && job.publish_on.is_none() {
            return None;
        }
        let dossier = Dossier::gather(loaded, &job.settings, &mut Warnings::default());
        let dossier = dossier
            .map_err(|error| self.writes.failures.push(format!("there is no page: {error}")))
            .ok()?;
        if let Some(branch) = &job.publish_on
            && let Err(error) = self.publish(branch, pull, loaded, &dossier)
        {
            self.writes.failures.push(format!("the page was not published: {error}"));
        }
        Some(dossier)
    }

    /// By number, since branches of one name can come from any fork.
    fn publish(
        &mut self,
        branch: &String,
        pull: &Pull,
        loaded: &Loaded,
        dossier: &Dossier,
    ) -> Result<(), FlowError> {
        check_apart(branch, pull)?;
        branch_ref(branch)?;
        let path = format!("{}index.html", page_directory(pull.id.number()));
        let (store, page) =
            (loaded.store.as_ref().ok_or(FlowError::Unsure)?, self.job.wording.page(dossier));
        if self.job.dry_run || store.publish(branch, &path, &page)? {
            self.writes.published = Some(format!("{branch}:{path}"));
        }
        Ok(())
    }
}

/// Where a pull request's page is, on the branch of pages and so on their site.
pub fn page_directory(pull: review_model::PullNumber) -> String {
    format!("review/pr-{pull}/")
}
