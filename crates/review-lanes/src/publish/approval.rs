//! Approving, which only a whole review may, and only while none of our findings is open.

use review_coverage::Claim;
use review_model::{Review, Thread};
use review_triage::{Finding, marker};

use super::{Blocker, Run};
use crate::extent::names;

impl Run<'_> {
    pub(super) async fn approve(&mut self) -> Result<(), Blocker> {
        self.published.not_approved = self.objection().await?;
        if self.published.not_approved.is_some() {
            return Ok(());
        }
        let (forge, what) = (self.job.source.forge(), format!("approval {}", self.published.head));
        for review in forge.reviews(&self.pull.id).await? {
            // One that a person has dismissed is not given again.
            if marker::is_in(review.said.body(), &what)
                && self.job.source.trusts(Claim::OwnApproval, review.said.author()).await?
            {
                self.published.approval = Some(review.said.url().to_owned());
                return Ok(());
            }
        }
        self.published.would_approve = !self.job.post;
        if self.job.post { self.send_approval(&what).await } else { Ok(()) }
    }

    async fn send_approval(&mut self, what: &str) -> Result<(), Blocker> {
        let by = match &self.job.file.extent.logs.tools[..] {
            [] => "an automated review".to_owned(),
            tools => format!("a run of {}", names(tools)),
        };
        let body = format!(
            "Approved by {by}, not by a person.\n\n{}\n{}",
            Review::BY_MODEL,
            marker::line(what)
        );
        self.check_head().await?;
        match self.job.source.forge().approve(&self.pull, &body).await? {
            Ok(url) => self.published.approval = Some(url),
            Err(why) => self.warnings.add(format!("{why}, so only the comment was posted")),
        }
        Ok(())
    }

    async fn objection(&mut self) -> Result<Option<String>, Blocker> {
        if let Some(limits) = self.limits() {
            return Ok(Some(format!("the review {limits}: review the whole pull request")));
        }
        if let Some(why) = self.job.file.extent.logs.shortfall(false) {
            return Ok(Some(format!("the analysis may be incomplete, as {why}")));
        }
        if let Some(comment) = self.in_general_comment(&self.general_marker()).await? {
            return Ok(Some(format!(
                "earlier findings at this head stand in {}: push a fix, or delete that comment",
                comment.url()
            )));
        }
        Ok(self.open_finding().await?.map(|thread| {
            let url = thread.first.url();
            format!("an earlier finding is unresolved: mend or resolve {url}")
        }))
    }

    async fn open_finding(&mut self) -> Result<Option<Thread>, Blocker> {
        let (forge, mut ours) = (self.job.source.forge(), Vec::new());
        for thread in forge.inline_comments(&self.pull).await? {
            // A linter's thread lasts through pushes, until its own tool no longer reports it.
            if (self.options.linter.is_some()
                || thread
                    .anchor
                    .commit
                    .as_ref()
                    .is_none_or(|commit| *commit == self.pull.head_commit))
                && marker::has_kind(thread.first.body(), Finding::MARKER_KIND)
                && self.believes(&thread.first).await?
            {
                ours.push(thread);
            }
        }
        if ours.is_empty() {
            return Ok(None);
        }
        // A thread that the forge leaves out here counts as open.
        let known = forge.threads(&self.pull.id).await?.found;
        let is_resolved = |own: &Thread| {
            known.iter().any(|thread| thread.first.id() == own.first.id() && thread.is_resolved())
        };
        Ok(ours.into_iter().find(|thread| !is_resolved(thread)))
    }
}
