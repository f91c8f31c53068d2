//! Publishing as a linter: only what is about the change, in one review, and resolving what is mended.

mod mended;
mod review;
mod scope;
mod suggestion;
mod threads;

use std::mem::take;

use schemars::JsonSchema;
use serde::Serialize;

use super::places::Places;
use super::{Blocker, LinterScope, Run};

/// What `--linter` left out, and what it resolved.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Linted {
    /// How many findings are not about the change. They are in no other list or count.
    pub outside_change: usize,
    /// How many new findings have a fix that cannot be a suggestion.
    pub fixes_left_out: usize,
    /// The addresses of the threads that this run resolved, or without `--post` would.
    pub resolved: Vec<String>,
    /// The tool's threads that it no longer reports, and that stay open all the same.
    pub kept_open: Vec<KeptOpen>,
}

/// A thread that stays open.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct KeptOpen {
    /// Its address.
    pub url: String,
    /// Why.
    pub reason: String,
}

impl Run<'_> {
    pub(super) async fn lint(
        &mut self,
        scope: LinterScope,
        places: &Places,
    ) -> Result<(), Blocker> {
        self.list_inline().await?;
        let sorted = self.sort_by_scope(scope, places).await;
        let own = self.own_threads().await?;
        let (mut threads, unreported) = self.pair(own);

        let all = take(&mut self.published.findings).into_iter().zip(take(&mut self.details));
        for (index, (handled, detail)) in all.enumerate().filter(|(at, _)| sorted.is_inside[*at]) {
            let position = self.published.findings.len();
            self.existing.paired.extend(threads.remove(&index).map(|thread| (position, thread)));
            self.published.findings.push(handled);
            self.details.push(detail);
        }
        self.published.total_findings = self.published.findings.len();
        self.linted.outside_change = sorted.is_inside.len() - self.published.total_findings;

        self.post_reviews(places).await?;
        self.resolve_mended(unreported, &sorted.unread).await
    }
}
