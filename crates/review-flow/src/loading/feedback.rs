//! The loader in two steps, for the commands that judge no gate: what was said, and the code.

use review_coverage::Limits;
use review_forge::{Forge, Pull};
use review_model::{Comment, Commit, Conversation, Review, Thread};

use super::OnForge;
use super::branches::Branches;
use super::objects::Objects;
use crate::loading::policy;
use crate::{Code, FlowError, Scope, Warnings, Workspace};

/// All that was said on a pull request.
pub struct Feedback {
    /// The conversation.
    pub conversation: Conversation,
    /// The submitted reviews.
    pub reviews: Vec<Review>,
    /// The inline threads.
    pub threads: Vec<Thread>,
    /// Where that falls short.
    pub limits: Limits,
}

impl Feedback {
    /// Leaves out what was hidden as spam or abuse, and says how much that was. It is for listings
    /// and models: hiding something does not settle it for the gate.
    #[must_use]
    pub fn without_abuse(mut self, warnings: &mut Warnings) -> Self {
        let reviews = self.reviews.iter().map(|review| &review.said);
        let inline = self.threads.iter().flat_map(Thread::comments);
        let all = self.conversation.comments().iter().chain(reviews).chain(inline);
        let hidden = all.filter(|said| said.is_abuse()).count();
        if hidden > 0 {
            warnings.add(format!(
                "left out, since they were hidden as spam or abuse: {hidden} of the comments"
            ));
            self.conversation =
                self.conversation.comments().iter().filter(|it| !it.is_abuse()).cloned().collect();
            self.reviews.retain(|review| !review.said.is_abuse());
            self.threads.iter_mut().for_each(|thread| thread.replies.retain(|it| !it.is_abuse()));
            self.threads.retain(|thread| !(thread.first.is_abuse() && thread.replies.is_empty()));
        }
        self
    }
}

/// A thread is also shown where the gate counts it, so its abusive words are dropped as it is loaded.
fn blank_abuse(thread: &mut Thread) {
    let all = [&mut thread.first].into_iter().chain(&mut thread.replies);
    for said in all.filter(|said: &&mut Comment| said.is_abuse()) {
        *said = said.clone().saying("(Hidden as spam or abuse.)");
    }
}

impl<F: AsRef<dyn Forge>> OnForge<F> {
    /// Lists it.
    pub async fn said(&self, pull: &Pull) -> Result<Feedback, FlowError> {
        (self.progress)("Reading the conversation");
        let conversation = self.forge().conversation_with_edits(pull).await?;
        (self.progress)("Reading the reviews and threads");
        let mut limits = Limits::default();
        let (reviews, mut threads) = match self.forge().reviews_and_threads(pull).await {
            Some(both) => both,
            None => (self.forge().reviews(&pull.id).await?, self.threads(pull, &mut limits).await),
        };
        threads.iter_mut().for_each(blank_abuse);
        Ok(Feedback { conversation, reviews, threads, limits })
    }

    /// Fetches the head, the base, and those of `commits` that GitHub still has.
    pub async fn code(
        &self,
        pull: &Pull,
        commits: impl IntoIterator<Item = &Commit>,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Code, FlowError> {
        (self.progress)("Fetching commits");
        let mut objects = Objects::for_pull(self, pull, workspace)?;
        let Branches { base, trunk, doubt, head, .. } =
            self.branches(pull, &mut objects, warnings).await?;
        warnings.add_all(doubt.map(|doubt| format!("not known: {doubt}")));
        objects.gather(commits.into_iter().map(Commit::as_str));
        let policy = policy::read(&trunk, None, warnings)?;
        Ok(Code::new(objects.workspace, Scope::default(), policy, [base, head]))
    }

    async fn threads(&self, pull: &Pull, limits: &mut Limits) -> Vec<Thread> {
        let partial = |error| format!("all of the inline threads ({error}): run this again");
        let cause = match self.forge().threads(&pull.id).await {
            Ok(threads) => {
                limits.gaps.extend(threads.errors.first().map(partial));
                return threads.found;
            }
            Err(cause) => cause,
        };
        limits.degraded = true;
        match self.forge().inline_comments(pull).await {
            Ok(threads) => {
                limits.gaps.extend(
                    (!threads.is_empty()).then(|| format!("which threads are resolved: {cause}")),
                );
                threads
            }
            Err(error) => {
                limits.gaps.push(format!("the inline threads: {error}"));
                Vec::new()
            }
        }
    }
}
