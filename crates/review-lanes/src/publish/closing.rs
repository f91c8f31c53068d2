//! The end of a publication: the general comment, the notice of duplicates, or the clean bill.

use review_github::{GitHubError, LONGEST_COMMENT};
use review_model::Review;
use review_triage::{marker, quiet};

use super::duplicates::Cover;
use super::wording::{FRAME, place_of};
use super::{Blocker, Fate, Handled, Outcome, Run};

/// A finding in the general comment gets at least this many characters. Only then does a second comment start.
const LEAST_ROOM: usize = 400;
/// About what a finding's place, lanes and marker take.
const AROUND_ENTRY: usize = 250;

impl Run<'_> {
    pub(super) async fn close(&mut self) -> Result<Outcome, Blocker> {
        self.post_deferred().await?;
        let failed = self.job.file.failed_lanes.join(", ");
        if self.published.findings.iter().any(Handled::is_new) {
            self.warnings.add_all(
                (!failed.is_empty())
                    .then(|| format!("{failed} did not finish, so there may be more findings")),
            );
            Ok(Outcome::Findings)
        } else if !failed.is_empty() {
            Err(Blocker::Incomplete(failed))
        } else if self.published.findings.is_empty() {
            self.post_clean_bill().await.map(|()| Outcome::Approval)
        } else {
            self.post_notice().await.map(|()| Outcome::DuplicateComment)
        }
    }

    pub(super) fn general_marker(&self) -> String {
        format!("general {}", self.published.head)
    }

    async fn post_deferred(&mut self) -> Result<(), Blocker> {
        let deferred = std::mem::take(&mut self.deferred);
        if !self.job.post {
            deferred.iter().for_each(|&index| self.published.findings[index].fate = Fate::General);
            return Ok(());
        }
        let whole = LONGEST_COMMENT - FRAME;
        let mut texts = Vec::new();
        for &index in &deferred {
            texts.push(self.in_voice(self.published.findings[index].finding.text()).await);
        }
        let room =
            fair_share(texts.iter().map(|text| quiet(text).chars().count()).collect(), whole);
        let (mut entries, mut size) = (Vec::new(), 0);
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
                self.post_entries(&std::mem::take(&mut entries)).await?;
                size = 0;
            }
            entries.push((index, entry, mark));
            size += length;
        }
        if entries.is_empty() { Ok(()) } else { self.post_entries(&entries).await }
    }

    /// Each is a finding's position, its text and its marker.
    async fn post_entries(&mut self, entries: &[(usize, String, String)]) -> Result<(), Blocker> {
        let (texts, marks): (String, String) =
            entries.iter().map(|(_, text, mark)| (&**text, &**mark)).unzip();
        let (head, mark) = (self.pull.head_commit.short(), marker::line(&self.general_marker()));
        let url = self
            .post_general(&format!(
                "### Findings with no line in the diff of {head}\n\n{texts}{marks}{mark}"
            ))
            .await?;
        for &(index, ..) in entries {
            let handled = &mut self.published.findings[index];
            (handled.fate, handled.url) = (Fate::General, Some(url.clone()));
        }
        Ok(())
    }

    /// Where an earlier publication has spoken at this head, or said it all, there is nothing to explain.
    async fn post_notice(&mut self) -> Result<(), Blocker> {
        if self.covers.contains(&Cover::OursNow) || !self.covers.contains(&Cover::Theirs) {
            return Ok(());
        }
        let has_rejected =
            self.published.findings.iter().any(|handled| handled.fate == Fate::Rejected);
        let text = format!(
            "The review of {} is complete. It does not approve, because {} already cover what it found.",
            self.pull.head_commit.short(),
            if has_rejected { "earlier comments or decisions" } else { "existing inline comments" }
        );
        self.post_once("duplicates", text).await
    }

    async fn post_clean_bill(&mut self) -> Result<(), Blocker> {
        let text = format!(
            "The automated review of {} found nothing that needs to change.",
            self.pull.head_commit.short()
        );
        self.post_once("clean", text).await?;
        if self.job.post && self.job.approve { self.approve().await } else { Ok(()) }
    }

    async fn approve(&mut self) -> Result<(), Blocker> {
        let (client, what) = (&self.job.source.client, format!("approval {}", self.published.head));
        for review in client.reviews(&self.pull.id).await? {
            // One that a person has dismissed is not given again.
            if marker::is_in(review.said.body(), &what)
                && client.is_viewer(review.said.author()).await
            {
                self.published.approval = Some(review.said.url().to_owned());
                return Ok(());
            }
        }
        let body = format!(
            "Approved by an automated review, not by a person.\n\n{}\n{}",
            Review::BY_MODEL,
            marker::line(&what)
        );
        self.check_head().await?;
        match client.approve(&self.pull.id, &self.pull.head_commit, &body).await {
            Ok(url) => self.published.approval = Some(url),
            Err(GitHubError::Invalid { message, .. }) if message.contains("own pull request") => {
                self.warnings.add("GitHub lets nobody approve their own pull request, so only the comment was posted");
            }
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// Posts `text`, unless a comment of this `kind` is there for this head.
    async fn post_once(&mut self, kind: &str, text: String) -> Result<(), Blocker> {
        let what = format!("{kind} {}", self.published.head);
        if self.job.post && self.in_general_comment(&what).await?.is_none() {
            let text = review_triage::cut(&self.in_voice(text).await, FRAME, "…");
            self.post_general(&format!("{}\n\n{}", quiet(&text), marker::line(&what))).await?;
        }
        Ok(())
    }

    async fn post_general(&mut self, body: &str) -> Result<String, Blocker> {
        self.check_head().await?;
        let known = |comment: &review_model::Comment| self.existing.in_conversation(comment.id());
        let url =
            self.job.source.client.post_comment(&self.pull.id, body, known).await?.url().to_owned();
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
