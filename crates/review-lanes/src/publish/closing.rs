//! The end of a publication: the general comment, the notice of duplicates, or the clean bill.

use review_forge::LONGEST_COMMENT;
use review_triage::{marker, quiet};

use super::duplicates::Cover;
use super::wording::{FRAME, place_of};
use super::{Blocker, Fate, PublishOutcome, PublishedFinding, Run};
use crate::extent::names;
use crate::target::checksum;

/// A finding in the general comment gets at least this many characters. Only then does a second comment start.
const LEAST_ROOM: usize = 400;
/// About what a finding's place, lanes and marker take.
const AROUND_ENTRY: usize = 250;

/// As many of the findings that have no line as fit one comment.
pub(super) struct Page {
    positions: Vec<usize>,
    /// It ends with their markers.
    pub(super) text: String,
}

impl Run<'_> {
    pub(super) async fn close(&mut self) -> Result<PublishOutcome, Blocker> {
        self.post_deferred().await?;
        let (failed, logs) = (self.job.file.failed_lanes.join(", "), &self.job.file.extent.logs);
        let why = logs.shortfall(true).map(|why| format!(", as {why}")).unwrap_or_default();
        self.warnings.add_all(
            logs.shortfall(false).map(|why| format!("{why}, so there may be more findings")),
        );
        if self.published.findings.iter().any(PublishedFinding::is_new) {
            if !failed.is_empty() {
                self.warnings
                    .add(format!("{failed} did not finish{why}, so there may be more findings"));
                self.post_incomplete().await?;
            }
            Ok(PublishOutcome::Findings)
        } else if !failed.is_empty() {
            Err(Blocker::Incomplete { failed, why })
        } else if self.published.findings.is_empty() && self.job.file.extent.dropped > 0 {
            Err(Blocker::AllDropped)
        } else if self.published.findings.is_empty() {
            self.post_clean_bill().await.map(|()| PublishOutcome::Approval)
        } else {
            self.post_notice().await.map(|()| PublishOutcome::DuplicateComment)
        }
    }

    async fn post_deferred(&mut self) -> Result<(), Blocker> {
        if !self.job.post {
            self.deferred
                .iter()
                .for_each(|&index| self.published.findings[index].fate = Fate::General);
            self.published.would_comment |=
                self.published.findings.iter().any(PublishedFinding::is_new);
            return Ok(());
        }
        for page in self.pages().await {
            let url = self.post_general(&page.text).await?;
            self.note_posted(&page, &url);
        }
        Ok(())
    }

    /// Those of the deferred findings that are not posted yet.
    pub(super) async fn pages(&mut self) -> Vec<Page> {
        let is_left = |index: &usize| self.published.findings[*index].fate == Fate::Unposted;
        let deferred = Vec::from_iter(self.deferred.iter().copied().filter(is_left));
        let whole = LONGEST_COMMENT - FRAME;
        let mut texts = Vec::new();
        for &index in &deferred {
            texts.push(self.in_voice(self.published.findings[index].finding.text()).await);
        }
        let room =
            fair_share(texts.iter().map(|text| quiet(text).chars().count()).collect(), whole);
        let (mut pages, mut entries, mut size) = (Vec::new(), Vec::new(), 0);
        for (&index, text) in deferred.iter().zip(&texts) {
            let finding = self.published.findings[index].finding.clone();
            let place = if finding.path.is_empty() {
                String::new()
            } else {
                format!(" at {}", place_of(&finding))
            };
            let entry = format!("{}\n\n", self.entry(&finding, &place, text, room));
            let mark = format!("{}\n", marker::line(&finding.marker()));
            let length = entry.chars().count() + mark.len();
            if size + length > whole && !entries.is_empty() {
                self.warnings.add("the findings that have no line in the diff do not fit one comment, so they take several");
                pages.push(self.page(&std::mem::take(&mut entries)));
                size = 0;
            }
            entries.push((index, entry, mark));
            size += length;
        }
        pages.extend((!entries.is_empty()).then(|| self.page(&entries)));
        pages
    }

    /// Each is a finding's position, its text and its marker.
    fn page(&self, entries: &[(usize, String, String)]) -> Page {
        let (texts, marks): (String, String) =
            entries.iter().map(|(_, text, mark)| (&**text, &**mark)).unzip();
        let (head, mark) = (self.pull.head_commit.short(), marker::line(&self.general_marker()));
        Page {
            positions: entries.iter().map(|(index, ..)| *index).collect(),
            text: format!(
                "### Findings with no line in the diff of {head}\n\n{texts}{marks}{mark}"
            ),
        }
    }

    pub(super) fn note_posted(&mut self, page: &Page, url: &str) {
        for &index in &page.positions {
            let handled = &mut self.published.findings[index];
            (handled.fate, handled.url) = (Fate::General, Some(url.to_owned()));
        }
    }

    /// Where an earlier publication has spoken at this head, or said it all, there is nothing to explain.
    async fn post_notice(&mut self) -> Result<(), Blocker> {
        if self.covers.contains(&Cover::OursNow) || !self.covers.contains(&Cover::Theirs) {
            return Ok(());
        }
        let has_rejected =
            self.published.findings.iter().any(|handled| handled.fate == Fate::Rejected);
        let text = format!(
            "{} is complete. It does not approve, because {} already cover what it found.",
            self.subject(),
            if has_rejected { "earlier comments or decisions" } else { "existing inline comments" }
        );
        self.post_once("duplicates", text, "").await
    }

    async fn post_incomplete(&mut self) -> Result<(), Blocker> {
        let failed = format!("{} did not finish.", names(&self.job.file.failed_lanes));
        let text = format!("{} is not complete, so there may be more findings.", self.subject());
        self.post_once("incomplete", text, &failed).await
    }

    async fn post_clean_bill(&mut self) -> Result<(), Blocker> {
        let text = format!("{} found nothing that needs to change.", self.subject());
        // One tool's word, or a partial review's, does not stand for another's.
        let kind = match (&self.job.file.extent.logs.tools[..], self.limits()) {
            ([], None) => "clean".to_owned(),
            (tools, limits) => {
                format!("clean-{}", &checksum(tools.join(",") + &limits.unwrap_or_default())[..8])
            }
        };
        self.post_once(&kind, text, "").await?;
        if self.job.approve { self.approve().await } else { Ok(()) }
    }

    pub(super) fn subject(&self) -> String {
        let head = self.pull.head_commit.short();
        match &self.job.file.extent.logs.tools[..] {
            [] => format!("The automated review of {head}"),
            tools => format!("The run of {} on {head}", names(tools)),
        }
    }

    /// Posts `text`, unless a comment of this `kind` is there for this head. No voice rewords the `fact` or the limits.
    async fn post_once(&mut self, kind: &str, text: String, fact: &str) -> Result<(), Blocker> {
        let what = format!("{kind} {}", self.published.head);
        // A linter speaks only through its findings.
        if self.options.linter.is_some() || self.in_general_comment(&what).await?.is_some() {
            return Ok(());
        }
        if !self.job.post {
            self.published.would_comment = true;
            return Ok(());
        }
        let text = review_triage::cut(&self.in_voice(text).await, FRAME, "…");
        let limits = self.limits().map(|limits| format!("It {limits}.")).unwrap_or_default();
        let parts = [quiet(&text), quiet(fact), quiet(&limits), marker::line(&what)];
        let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
        self.post_general(&parts.join("\n\n")).await.map(drop)
    }

    async fn post_general(&mut self, body: &str) -> Result<String, Blocker> {
        self.check_head().await?;
        let (forge, known) =
            (self.job.source.forge(), self.general.as_ref().map_or(&[][..], |it| &it.ids));
        let url = forge.post_once(&self.pull.id, body, known).await?.url().to_owned();
        self.published.comments.push(url.clone());
        Ok(url)
    }
}

/// The most that one text may take of `whole`, if the short ones stay as they are.
fn fair_share(mut lengths: Vec<usize>, whole: usize) -> usize {
    lengths.sort_unstable();
    let mut left = whole.saturating_sub(lengths.len() * AROUND_ENTRY);
    for (done, &length) in lengths.iter().enumerate() {
        let share = left / (lengths.len() - done);
        if length > share {
            return share.max(LEAST_ROOM);
        }
        left -= length;
    }
    whole
}
