//! Keeping exactly one summary comment up to date.

use review_coverage::Report;
use review_github::{GitHubError, LONGEST_COMMENT};
use review_model::{Comment, Conversation, PullRequest};

use super::{Action, Run};

/// The first line of a summary. The workflow knows it too, so that a summary starts no run.
pub(crate) const MARKER: &str = "<!-- revpin:summary -->";
/// What follows this is the footer.
const FOOTER: &str = "<!-- revpin:footer -->";
/// Who a workflow's own token posts as.
const ACTIONS: &str = "github-actions[bot]";

pub(super) fn has_marker(comment: &Comment) -> bool {
    comment.body().starts_with(MARKER)
}

/// A summary without its footer, whatever its line endings.
fn substance(body: &str) -> impl Iterator<Item = &str> {
    body.lines().take_while(|line| *line != FOOTER).filter(|line| !line.is_empty())
}

impl Run<'_> {
    /// A comment that is created here is listed in the next round, which deletes any twin of it.
    pub(super) async fn summarise(
        &mut self,
        pull: &PullRequest,
        judged: Result<&Report, &str>,
        listed: Option<&Conversation>,
    ) -> Result<(), GitHubError> {
        let (client, body) = (&self.job.source.client, self.body(judged));
        self.writes.summary.clone_from(&body);
        let conversation = match listed {
            Some(listed) => listed,
            None => &client.conversation(pull).await?,
        };
        let ours = self.ours(conversation).await;
        let oldest = ours.first();
        self.writes.summary_url = oldest.map(|oldest| oldest.url().to_owned());
        let action = match oldest {
            None => Action::Created,
            Some(oldest) if substance(oldest.body()).eq(substance(&body)) => Action::None,
            Some(_) => Action::Updated,
        };
        if !self.job.dry_run {
            let written = match oldest {
                Some(_) if action == Action::None => Ok(()),
                Some(oldest) => client.edit_comment(pull.repo(), oldest.id(), &body).await,
                None => self.create(pull, &body, conversation).await,
            };
            match written {
                // Someone deleted it just now.
                Err(GitHubError::NotFound { .. }) if oldest.is_some() => {
                    self.create(pull, &body, conversation).await?
                }
                written => written?,
            }
            self.has_news |= action != Action::None;
            for twin in ours.iter().skip(1) {
                client.delete_comment(pull.repo(), twin.id()).await?;
            }
        }
        self.writes.summary_action = self.writes.summary_action.max(action);
        Ok(())
    }

    fn body(&self, judged: Result<&Report, &str>) -> String {
        let footer = self.job.wording.footer().map(|footer| format!("\n\n{FOOTER}\n{footer}"));
        let footer = footer.unwrap_or_default();
        let room = LONGEST_COMMENT.saturating_sub(MARKER.len() + 1 + footer.len());
        format!("{MARKER}\n{}{footer}", self.job.wording.summary(judged, room).trim_end())
    }

    async fn create(
        &mut self,
        pull: &PullRequest,
        body: &str,
        before: &Conversation,
    ) -> Result<(), GitHubError> {
        let known = |comment: &Comment| before.get(comment.id()).is_some();
        let posted = self.job.source.client.post_comment(pull, body, known).await?;
        (self.writes.summary_url, self.writes.summary_action) =
            (Some(posted.url().to_owned()), Action::Created);
        self.poster = Some(posted.author().clone());
        Ok(())
    }

    /// Oldest first. Anyone can copy the marker, so the author counts too. The workflow's summary is
    /// ours whoever runs this, or a run by hand would add a second.
    async fn ours<'c>(&mut self, conversation: &'c Conversation) -> Vec<&'c Comment> {
        let mut marked: Vec<&Comment> =
            conversation.comments().iter().filter(|comment| has_marker(comment)).collect();
        let is_by_actions = |comment: &Comment| comment.author().as_str() == ACTIONS;
        if self.poster.is_none() && !marked.iter().all(|comment| is_by_actions(comment)) {
            self.poster = self.job.source.client.viewer().await;
        }
        marked.retain(|comment| {
            is_by_actions(comment)
                || self
                    .poster
                    .as_ref()
                    .is_some_and(|poster| poster.is_same_person(comment.author()))
        });
        marked.sort_by_key(|comment| comment.id());
        marked
    }
}
