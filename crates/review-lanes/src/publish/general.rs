//! What earlier publications have said outside the inline threads.

use std::collections::HashSet;

use review_model::{Comment, CommentId};
use review_triage::{Finding, Side, marker};

use super::{Blocker, Run};

/// How the marker starts that names the head of a comment's findings.
const GENERAL: &str = "general ";

#[derive(Default)]
pub(super) struct General {
    /// Of the whole conversation.
    pub(super) ids: Vec<CommentId>,
    marked: Vec<Marked>,
}

/// A comment or a review that ends with markers.
struct Marked {
    comment: Comment,
    marks: HashSet<String>,
    /// The head that its findings are about.
    head: Option<String>,
    is_believed: Option<bool>,
}

impl Marked {
    fn of(comment: &Comment) -> Option<Self> {
        let marks: HashSet<_> = marker::all_in(comment.body()).map(str::to_owned).collect();
        let head = marks.iter().find_map(|mark| mark.strip_prefix(GENERAL)).map(str::to_owned);
        (!marks.is_empty()).then(|| Self {
            comment: comment.clone(),
            marks,
            head,
            is_believed: None,
        })
    }
}

impl Run<'_> {
    pub(super) fn general_marker(&self) -> String {
        format!("{GENERAL}{}", self.published.head)
    }

    /// The one that ends with this marker, from someone who is believed.
    pub(super) async fn in_general_comment(
        &mut self,
        what: &str,
    ) -> Result<Option<Comment>, Blocker> {
        for at in 0..self.list_general().await? {
            if self.marked(at).marks.contains(what) && self.believes_marked(at).await? {
                return Ok(Some(self.marked(at).comment.clone()));
            }
        }
        Ok(None)
    }

    /// The one that has `finding`, at the place where its code was then.
    pub(super) async fn general_comment_with(
        &mut self,
        finding: &Finding,
    ) -> Result<Option<Comment>, Blocker> {
        for at in 0..self.list_general().await? {
            let what = match self.marked(at).head.clone() {
                Some(_) if !self.believes_marked(at).await? => None,
                Some(head) => self.marker_at(&head, finding).await,
                None => Some(finding.marker()),
            };
            if what.is_some_and(|what| self.marked(at).marks.contains(&what))
                && self.believes_marked(at).await?
            {
                return Ok(Some(self.marked(at).comment.clone()));
            }
        }
        Ok(None)
    }

    /// The marker that `finding` would have had at the `earlier` head, if its code was there.
    async fn marker_at(&mut self, earlier: &str, finding: &Finding) -> Option<String> {
        let head = self.published.head.clone();
        let Some(back) = self.moves(&head, earlier).await.filter(|_| finding.side == Side::Right)
        else {
            return Some(finding.marker());
        };
        let mut then = Finding { path: back.path(&finding.path).to_owned(), ..finding.clone() };
        if let Some(lines) = finding.lines() {
            [then.start_line, then.line] = back.lines(&finding.path, lines)?.map(Some);
        }
        Some(then.marker())
    }

    /// Lists them once, and says how many have markers. Only a linter puts findings into a review.
    async fn list_general(&mut self) -> Result<usize, Blocker> {
        if self.general.is_none() {
            let forge = self.job.source.forge();
            let conversation = forge.conversation(&self.pull.id).await?;
            let needs_reviews = self.options.linter.is_some() || self.job.approve;
            let reviews =
                if needs_reviews { forge.reviews(&self.pull.id).await? } else { Vec::new() };
            let all = reviews.iter().map(|review| &review.said).chain(conversation.comments());
            let marked = all.filter_map(Marked::of).collect();
            self.general = Some(General { ids: conversation.ids(), marked });
        }
        Ok(self.general.get_or_insert_default().marked.len())
    }

    fn marked(&mut self, at: usize) -> &mut Marked {
        &mut self.general.get_or_insert_default().marked[at]
    }

    async fn believes_marked(&mut self, at: usize) -> Result<bool, Blocker> {
        if self.marked(at).is_believed.is_none() {
            let comment = self.marked(at).comment.clone();
            self.marked(at).is_believed = Some(self.believes(&comment).await?);
        }
        Ok(self.marked(at).is_believed == Some(true))
    }
}
