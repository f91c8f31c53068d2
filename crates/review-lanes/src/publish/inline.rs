//! The inline comments that are on the pull request, kept so that few need be compared with a finding.

use std::collections::HashMap;

use review_model::{Comment, CommentId, Commit, Thread, Timestamp};
use review_triage::{Finding, Remarks, marker};

#[derive(Default)]
pub(super) struct Inline {
    by_path: HashMap<String, OnFile>,
    bodies: HashMap<CommentId, String>,
    /// The id and the time of the latest.
    last: Option<(CommentId, Timestamp)>,
}

#[derive(Default)]
struct OnFile {
    /// Each as if it had started its thread.
    comments: Vec<Thread>,
    remarks: Remarks,
    by_marker: HashMap<String, Vec<usize>>,
}

impl Inline {
    /// Adds the comments of `threads` that are new, or read otherwise.
    pub(super) fn add(&mut self, threads: Vec<Thread>) {
        for mut thread in threads {
            let replies = std::mem::take(&mut thread.replies);
            for said in [thread.first.clone()].into_iter().chain(replies) {
                self.last = self.last.take().max(Some((said.id(), said.created_at().clone())));
                if self.bodies.insert(said.id(), said.body().to_owned()).as_deref()
                    != Some(said.body())
                {
                    self.by_path.entry(thread.path.clone()).or_default().add(thread.clone(), said);
                }
            }
        }
    }

    pub(super) fn last(&self) -> Option<&(CommentId, Timestamp)> {
        self.last.as_ref()
    }

    /// The commits that they were made at.
    pub(super) fn commits(&self) -> impl Iterator<Item = &Commit> {
        self.by_path
            .values()
            .flat_map(|file| &file.comments)
            .filter_map(|it| it.anchor.commit.as_ref())
    }

    pub(super) fn latest_with_marker(&self, finding: &Finding) -> Option<&Comment> {
        let file = self.by_path.get(&finding.path)?;
        let marked = file.by_marker.get(&finding.marker())?.iter();
        marked.map(|&position| &file.comments[position].first).max_by_key(|it| it.id())
    }

    /// Those on its file that have its marker, and then those that may say the same: with `all`, every other.
    pub(super) fn around(&self, finding: &Finding, all: bool) -> impl Iterator<Item = &Thread> {
        self.by_path.get(&finding.path).into_iter().flat_map(move |file| {
            let marked = file.by_marker.get(&finding.marker()).cloned().unwrap_or_default();
            let mut others =
                if all { (0..file.comments.len()).collect() } else { file.remarks.near(finding) };
            others.retain(|position| !marked.contains(position));
            marked.into_iter().chain(others).map(|position| &file.comments[position])
        })
    }
}

impl OnFile {
    fn add(&mut self, mut thread: Thread, said: Comment) {
        self.remarks.add(said.body());
        for mark in marker::all_in(said.body()) {
            self.by_marker.entry(mark.to_owned()).or_default().push(self.comments.len());
        }
        thread.first = said;
        self.comments.push(thread);
    }
}
