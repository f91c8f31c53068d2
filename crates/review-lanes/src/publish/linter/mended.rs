//! Resolving a linter's threads that it no longer reports. In doubt they stay open.

use std::collections::HashSet;

use review_model::{Comment, Resolution};

use super::KeptOpen;
use super::threads::Own;
use crate::publish::{Blocker, Run};

impl Run<'_> {
    pub(super) async fn resolve_mended(
        &mut self,
        unreported: Vec<Own>,
        unread: &HashSet<String>,
    ) -> Result<(), Blocker> {
        let mut mended = Vec::new();
        for own in unreported.iter().filter(|own| !own.thread.is_resolved()) {
            match self.reason_to_keep(own, unread).await {
                Some(reason) => self.keep_open(own, reason),
                None => mended.push(own),
            }
        }
        let results = if self.job.post && !mended.is_empty() {
            self.check_head().await?;
            let ids = Vec::from_iter(mended.iter().map(|own| &*own.thread.id));
            self.job.source.forge().resolve(&ids).await
        } else {
            vec![Ok(()); mended.len()]
        };
        for (own, result) in mended.into_iter().zip(&results) {
            match result {
                Ok(()) => self.linted.resolved.push(own.thread.first.url().to_owned()),
                Err(_) => self.keep_open(own, "GitHub did not resolve it".to_owned()),
            }
        }
        results.into_iter().collect::<Result<(), _>>().map_err(Blocker::Unresolved)
    }

    async fn reason_to_keep(&self, own: &Own, unread: &HashSet<String>) -> Option<String> {
        let (Own { thread, tool, path, .. }, file) = (own, &self.job.file);
        let is_remark = |reply: &&Comment| {
            !reply.is_by_bot() && !reply.author().is_same_person(&self.pull.author)
        };
        if file.failed_lanes.contains(tool)
            || file.extent.logs.shortfalls.iter().any(|it| it.tool == *tool)
        {
            Some(format!("the run of {tool} may not be complete"))
        } else if unread.contains(path) {
            Some(format!("the findings may not tell all of {path}"))
        } else if let Err(why) = self.job.source.forge().answers_threads() {
            Some(why.to_string())
        } else if thread.resolution != Resolution::Unresolved {
            Some("GitHub does not say whether it is resolved".to_owned())
        } else if !self.job.source.forge().is_viewer(thread.first.author()).await {
            Some(format!("{} posted it", thread.first.author()))
        } else {
            thread
                .replies
                .iter()
                .find(is_remark)
                .map(|it| format!("{} has replied in it", it.author()))
        }
    }

    fn keep_open(&mut self, own: &Own, reason: String) {
        self.linted.kept_open.push(KeptOpen { url: own.thread.first.url().to_owned(), reason });
    }
}
