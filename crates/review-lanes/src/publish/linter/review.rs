//! Posting a linter's findings together, so that they make one notification.

use std::collections::VecDeque;

use review_forge::InlineDraft;
use review_triage::{Anchor, marker};

use super::threads::mark;
use crate::extent::names;
use crate::publish::closing::Page;
use crate::publish::places::Places;
use crate::publish::{Blocker, Run, draft};
use crate::target::checksum;

/// GitHub has been seen to fail on reviews with a few comments more.
const MOST_IN_REVIEW: usize = 30;

/// The inline comment of the finding at `index`.
struct Planned {
    index: usize,
    anchor: Anchor,
    draft: InlineDraft,
}

impl Run<'_> {
    pub(super) async fn post_reviews(&mut self, places: &Places) -> Result<(), Blocker> {
        let mut planned = Vec::new();
        for index in 0..self.published.findings.len() {
            planned.extend(self.plan(index, places).await?);
        }
        if !self.job.post {
            planned
                .iter()
                .for_each(|it| self.published.findings[it.index].place_at(it.anchor, None));
            return Ok(());
        }
        let mut batches = VecDeque::from_iter(planned.chunks(MOST_IN_REVIEW));
        while let Some(batch) = batches.pop_front() {
            // The last takes along what has no line.
            let page =
                if batches.is_empty() { self.pages().await.into_iter().next() } else { None };
            match (self.post_review(batch, page).await, batch) {
                (Ok(()), _) => {}
                (Err(Blocker::GitHub(error)), [only]) if error.refuses_place() => {
                    self.defer(only.index, "GitHub refused its line".to_owned());
                }
                // GitHub does not say which place it refuses.
                (Err(Blocker::GitHub(error)), _) if error.refuses_place() => {
                    let (first, second) = batch.split_at(batch.len() / 2);
                    batches.push_front(second);
                    batches.push_front(first);
                }
                (Err(blocker), _) => return Err(blocker),
            }
        }
        for page in self.pages().await {
            self.post_review(&[], Some(page)).await?;
        }
        Ok(())
    }

    /// Nothing if the finding has been said, or has no line in the diff.
    async fn plan(&mut self, index: usize, places: &Places) -> Result<Option<Planned>, Blocker> {
        if self.leave_out_if_said(index).await? {
            return Ok(None);
        }
        let (finding, detail) =
            (self.published.findings[index].finding.clone(), self.details[index]);
        let (anchors, fix) = (self.anchors_or_defer(index, places), detail.filter(|it| it.has_fix));
        let suggested = match fix.filter(|_| anchors.is_some()) {
            Some(detail) => self.suggesting(&finding, detail, places).await,
            None => None,
        };
        self.linted.fixes_left_out += usize::from(fix.is_some() && suggested.is_none());
        let Some(anchors) = anchors else { return Ok(None) };
        let (anchor, mut body) = suggested.unwrap_or_else(|| {
            (anchors[0], self.inline_body(&finding, &finding.text(), anchors[0]))
        });
        body.extend(detail.map(|detail| format!("\n{}", marker::line(&mark(&finding, detail)))));
        Ok(Some(Planned { index, anchor, draft: draft(&finding, anchor, body) }))
    }

    async fn post_review(&mut self, batch: &[Planned], page: Option<Page>) -> Result<(), Blocker> {
        let drafts = Vec::from_iter(batch.iter().map(|it| it.draft.clone()));
        let bodies = String::from_iter(drafts.iter().map(|draft| &*draft.body));
        let listed = page.as_ref().map(|page| format!("{}\n", page.text)).unwrap_or_default();
        // After a failure, a review is looked for by its text, so no two may read alike.
        let what = format!("linted {}", &checksum(bodies + &listed)[..16]);
        let body = format!("{}\n\n{listed}{}", self.opening(), marker::line(&what));
        self.check_head().await?;
        let forge = self.job.source.forge();
        forge.start_threads(&self.pull, &body, &drafts).await?;

        // Until their own addresses are known, the pull request's stands in.
        let url = self.pull.url.clone().unwrap_or_default();
        batch.iter().for_each(|it| {
            self.published.findings[it.index].place_at(it.anchor, Some(url.clone()))
        });
        if let Some(page) = &page {
            self.note_posted(page, &url);
            let reviews = forge.reviews(&self.pull.id).await?;
            let own = reviews.iter().rfind(|review| marker::is_in(review.said.body(), &what));
            own.into_iter().for_each(|review| self.note_posted(page, review.said.url()));
        }
        self.find_addresses(batch).await
    }

    async fn find_addresses(&mut self, batch: &[Planned]) -> Result<(), Blocker> {
        self.existing.expire();
        self.list_inline().await?;
        for planned in batch {
            let handled = &mut self.published.findings[planned.index];
            let own = self.existing.inline.latest_with_marker(&handled.finding);
            handled.url = own.map(|comment| comment.url().to_owned()).or(handled.url.take());
        }
        Ok(())
    }

    fn opening(&self) -> String {
        let failed = &self.job.file.failed_lanes;
        let caveat = (!failed.is_empty())
            .then(|| format!(" {} did not finish, so there may be more.", names(failed)));
        format!("{} has new findings.{}", self.subject(), caveat.unwrap_or_default())
    }
}
