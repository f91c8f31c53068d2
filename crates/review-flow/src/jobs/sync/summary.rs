//! Keeping exactly one summary comment up to date.

use review_coverage::{Claim, Report};
use review_forge::{Forge, ForgeError, LONGEST_COMMENT};
use review_model::{Comment, Conversation, Login, PullRequest};

use super::{Action, Run};

/// The first line of a summary. The workflow knows it too, so that a summary starts no run.
pub(crate) const MARKER: &str = "<!-- revpin:summary -->";
/// What follows this is the footer.
const FOOTER: &str = "<!-- revpin:footer -->";

pub(super) fn has_marker(comment: &Comment) -> bool {
    comment.body().starts_with(MARKER)
}

/// A summary without its footer, whatever its line endings.
fn substance(body: &str) -> impl Iterator<Item = &str> {
    body.lines().take_while(|line| *line != FOOTER).filter(|line| !line.is_empty())
}

/// The last line of a person's summary. A copy of one names someone else than its author.
fn signature(author: &Login) -> String {
    format!("<!-- revpin:by {author} -->")
}

/// The footer's marker comes first in any case, so that the signature is no part of the substance.
fn signed(body: &str, author: Option<&Login>, forge: &dyn Forge) -> String {
    match author.filter(|author| !author.is_same_person(&forge.workflow_login())) {
        Some(author) if body.lines().any(|line| line == FOOTER) => {
            format!("{body}\n\n{}", signature(author))
        }
        Some(author) => format!("{body}\n\n{FOOTER}\n{}", signature(author)),
        None => body.to_owned(),
    }
}

impl<F: AsRef<dyn Forge>> Run<'_, F> {
    pub(super) fn body(
        &self,
        pull: &PullRequest,
        judged: Result<&Report, &str>,
        cautions: &[String],
    ) -> String {
        const FOR_HIDDEN_LINES: usize = 300;
        let footer =
            self.job.wording.footer(pull.number()).map(|footer| format!("\n\n{FOOTER}\n{footer}"));
        let footer = footer.unwrap_or_default();
        let room = LONGEST_COMMENT.saturating_sub(FOR_HIDDEN_LINES + footer.len());
        format!("{MARKER}\n{}{footer}", self.job.wording.summary(judged, cautions, room).trim_end())
    }

    /// A comment that is created here is listed in the next round, which deletes any twin of it.
    pub(super) async fn summarise(
        &mut self,
        pull: &PullRequest,
        body: String,
        listed: Option<&Conversation>,
    ) -> Result<(), ForgeError> {
        let forge = self.job.source.forge();
        self.writes.summary = body;
        let conversation = match listed {
            Some(listed) => listed,
            None => &forge.conversation(pull).await?,
        };
        let ours = self.ours(conversation).await;
        self.writes.summary_url = ours.first().map(|oldest| oldest.url().to_owned());
        let action = match ours.first() {
            Some(oldest) if substance(oldest.body()).eq(substance(&self.writes.summary)) => {
                Action::None
            }
            Some(oldest) => self.update(pull, oldest, conversation).await?,
            None => self.create(pull, conversation).await?,
        };
        self.has_news |= action != Action::None;
        self.writes.summary_action = self.writes.summary_action.max(action);
        for twin in ours.iter().skip(1).filter(|_| !self.job.dry_run) {
            forge.delete(pull.repo(), twin.id()).await?;
        }
        Ok(())
    }

    async fn update(
        &mut self,
        pull: &PullRequest,
        ours: &Comment,
        before: &Conversation,
    ) -> Result<Action, ForgeError> {
        if self.job.dry_run {
            return Ok(Action::Updated);
        }
        let forge = self.job.source.forge();
        let body = signed(&self.writes.summary, Some(ours.author()), forge);
        if forge.rewrite(pull.repo(), ours.id(), &body).await? {
            return Ok(Action::Updated);
        }
        // Someone deleted it just now.
        self.create(pull, before).await
    }

    async fn create(
        &mut self,
        pull: &PullRequest,
        before: &Conversation,
    ) -> Result<Action, ForgeError> {
        if !self.job.dry_run {
            let forge = self.job.source.forge();
            let body = signed(&self.writes.summary, forge.viewer().await.as_ref(), forge);
            let posted = forge.post_once(pull, &body, &before.ids()).await?;
            self.writes.summary_url = Some(posted.url().to_owned());
            self.poster = Some(posted.author().clone());
        }
        Ok(Action::Created)
    }

    /// Oldest first.
    async fn ours<'c>(&mut self, conversation: &'c Conversation) -> Vec<&'c Comment> {
        let (source, mut ours) = (&self.job.source, Vec::new());
        let workflow = &source.forge().workflow_login();
        for comment in conversation.comments().iter().filter(|comment| has_marker(comment)) {
            let author = comment.author();
            let is_signed = comment.body().trim_end().ends_with(&signature(author));
            if self.poster.as_ref() == Some(author)
                || source
                    .trusts(Claim::Summary { workflow, is_signed }, author)
                    .await
                    .unwrap_or(false)
            {
                ours.push(comment);
            }
        }
        ours.sort_by_key(|comment| comment.id());
        ours
    }
}
