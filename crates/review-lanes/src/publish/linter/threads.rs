//! A linter's own threads, and the finding that each stands for.
//!
//! A linter says the same words about many lines, so a thread stands for one finding only.

use std::collections::HashMap;
use std::sync::Arc;

use review_model::{Resolution, Thread};
use review_triage::{Finding, marker};

use crate::publish::moves::Moves;
use crate::publish::{Blocker, Run};
use crate::sarif::Detail;

const KIND: &str = "linter ";

/// A thread that an earlier run of one of the tools in hand started.
pub(super) struct Own {
    pub(super) thread: Thread,
    pub(super) tool: String,
    /// Its file in the head.
    pub(super) path: String,
    mark: String,
    /// From its commit to the head, if that commit can be had.
    moves: Option<Arc<Moves>>,
}

/// What the marker says by which a later run knows its thread for `finding`.
pub(super) fn mark(finding: &Finding, detail: &Detail) -> String {
    format!("{KIND}{} {}", detail.series, finding.gist())
}

impl Own {
    fn ending_at(&self, last: Option<u32>) -> Option<[u32; 2]> {
        last.map(|last| [last.saturating_sub(self.thread.anchor.lines_before), last])
    }

    /// Whether its lines are as they were, and `finding` is on them.
    fn is_on(&self, finding: &Finding) -> bool {
        let Thread { anchor, path, .. } = &self.thread;
        let now = match &self.moves {
            Some(moves) => {
                self.ending_at(anchor.original_line).and_then(|it| moves.lines(path, it))
            }
            None => self.ending_at(anchor.line),
        };
        now.is_some_and(|lines| finding.is_on(lines))
    }

    /// Whether `finding` may be on what an edit has made of its lines. Without its commit, any may.
    fn may_have_become(&self, finding: &Finding) -> bool {
        let known = self.moves.as_ref().zip(self.ending_at(self.thread.anchor.original_line));
        known.is_none_or(|(moves, lines)| moves.turn_into(lines, finding))
    }
}

impl Run<'_> {
    /// Those that can stand for a finding, the open ones first.
    pub(super) async fn own_threads(&mut self) -> Result<Vec<Own>, Blocker> {
        let (mut own, head) = (Vec::new(), self.published.head.clone());
        for thread in self.threads_with_resolution().await? {
            let Some((mark, tool)) = self.mark_in(&thread) else { continue };
            if !self.believes(&thread.first).await? {
                continue;
            }
            self.existing.passed_over.insert(thread.first.id());
            if self.was_mended(&thread).await {
                continue;
            }
            let moves = match &thread.anchor.commit {
                Some(commit) => self.moves(commit.as_str(), &head).await,
                None => None,
            };
            let path = moves.as_ref().map_or(&*thread.path, |it| it.path(&thread.path)).to_owned();
            own.push(Own { thread, tool, path, mark, moves });
        }
        own.sort_by_key(|own| own.thread.is_resolved());
        Ok(own)
    }

    async fn threads_with_resolution(&mut self) -> Result<Vec<Thread>, Blocker> {
        let forge = self.job.source.forge();
        let cause = match forge.threads(&self.pull.id).await {
            Ok(threads) if threads.errors.is_empty() => return Ok(threads.found),
            Ok(threads) => threads.errors.join("; "),
            Err(error) => error.to_string(),
        };
        self.warnings.add(format!("the threads cannot all be read, so none is resolved: {cause}"));
        Ok(forge.inline_comments(&self.pull).await?)
    }

    /// Its marker and its tool, if the findings have a run of that series.
    fn mark_in(&self, thread: &Thread) -> Option<(String, String)> {
        marker::all_in(thread.first.body()).find_map(|mark| {
            let (series, _) = mark.strip_prefix(KIND)?.split_once(' ')?;
            Some((mark.to_owned(), self.job.file.extent.logs.series.get(series)?.clone()))
        })
    }

    /// Whether we resolved it, so that its finding is new if it comes back. A person may lend us their token, and resolve it by hand.
    async fn was_mended(&self, thread: &Thread) -> bool {
        let Resolution::Resolved(by) = &thread.resolution else { return false };
        let is_older = thread.anchor.commit.as_ref() != Some(&self.pull.head_commit);
        let forge = self.job.source.forge();
        // GitHub's schema has only users resolve, so an app may come without its suffix, or as nobody.
        let is_by_app = by.is_ghost() || forge.is_viewer(&by.clone().into_bot()).await;
        is_by_app || (is_older && forge.is_viewer(by).await)
    }

    /// The thread of each finding that has one, by its position, and the threads that are left.
    pub(super) fn pair(&self, mut own: Vec<Own>) -> (HashMap<usize, Thread>, Vec<Own>) {
        let findings = self.published.findings.iter().map(|handled| &handled.finding);
        let marked = findings.zip(&self.details).enumerate();
        let marked = Vec::from_iter(
            marked.filter_map(|(at, (it, detail))| Some((at, it, mark(it, (*detail)?)))),
        );
        let mut paired = HashMap::new();
        // Those that stand where they stood choose first.
        for is_exact in [true, false] {
            for (index, finding, mark) in &marked {
                let fits = |own: &Own| {
                    (&own.mark, &own.path) == (mark, &finding.path)
                        && if is_exact { own.is_on(finding) } else { own.may_have_become(finding) }
                };
                if let Some(at) = own.iter().position(fits).filter(|_| !paired.contains_key(index))
                {
                    paired.insert(*index, own.remove(at).thread);
                }
            }
        }
        (paired, own)
    }
}
