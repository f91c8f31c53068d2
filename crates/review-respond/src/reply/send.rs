//! Carrying a plan out: the replies one by one, and only then the resolving.

use review_flow::OnGitHub;
use review_forge::Forge;
use review_model::{Comment, PullRequest};
use review_triage::Resolve;

use super::plan::{Plan, Step};
use super::{Progress, Replies, Reply};
use crate::RespondError;
use crate::topic::Topic;

impl Plan<'_> {
    /// Without `post`, it only says what would happen.
    pub(crate) async fn carry_out(
        mut self,
        source: &OnGitHub,
        post: bool,
        resolve: Resolve,
    ) -> Result<Replies, RespondError> {
        let discussion = self.planner.discussion;
        if discussion.is_degraded && !self.is_named {
            self.leave_threads_alone(if post { Progress::Failed } else { Progress::Skipped });
        }
        if let Err(why) = source.forge().answers_threads() {
            self.leave_threads_to_a_person(&why.to_string());
        }
        if post {
            // An earlier reply could be in the part that is missing.
            discussion.gap.clone().map_or(Ok(()), |gap| Err(RespondError::Unlisted(gap)))?;
            self.post(source, &discussion.pull.id).await;
        }
        let needs = |step: &Step<'_>| {
            let is_answered = matches!(
                step.reply.status,
                Progress::Planned | Progress::Done | Progress::DoneBefore
            );
            step.topic.filter(|it| is_answered && it.is_open_thread())?;
            Resolve::needed_for(step.reply.stance?)
        };
        let wider: Vec<Resolve> =
            self.steps.iter().filter_map(needs).filter(|needed| *needed > resolve).collect();
        let due = self
            .steps
            .iter_mut()
            .filter(|step| needs(step).is_some_and(|needed| needed <= resolve));
        let mut due: Vec<&mut Reply> = due.map(|step| &mut step.reply).collect();
        let results = match (discussion.is_degraded, post) {
            (true, _) => {
                vec![Err("only the GraphQL API can, and it did not answer".to_owned()); due.len()]
            }
            (false, false) => vec![Ok(()); due.len()],
            (false, true) => {
                source.forge().resolve(&Vec::from_iter(due.iter().map(|it| &*it.spot.id))).await
            }
        };
        let resolved = results.iter().filter(|result| result.is_ok()).count();
        for (reply, result) in due.iter_mut().zip(results) {
            let reached = if post { Progress::Done } else { Progress::Planned };
            reply.resolution = Some(if result.is_ok() { reached } else { Progress::Failed });
            reply.reason = result.err().map(|why| format!("it was not resolved: {why}"));
        }
        let open = discussion.topics.iter().filter(|it| it.is_open_thread()).count();
        Ok(Replies {
            pr: discussion.heading(),
            posted: post,
            threads: self.steps.into_iter().map(|step| step.reply).collect(),
            unresolved: open - resolved,
            resolvable: wider.len(),
            resolve_with: wider.into_iter().max(),
            audit: self.audit,
        })
    }

    /// Where it is not known which threads are resolved, a reply could reopen a settled matter.
    fn leave_threads_alone(&mut self, status: Progress) {
        for Step { topic, reply, .. } in &mut self.steps {
            if topic.is_some_and(|it| it.thread().is_some()) && reply.body.take().is_some() {
                let why = "it may be resolved, which cannot be seen now: name it with `--threads`, or try later";
                (reply.status, reply.stance, reply.reason) = (status, None, Some(why.to_owned()));
            }
        }
    }

    /// Each keeps its reply, for someone to paste.
    fn leave_threads_to_a_person(&mut self, why: &str) {
        for Step { topic, reply, .. } in &mut self.steps {
            let is_due = reply.status == Progress::Planned;
            if is_due && topic.is_some_and(|it| it.thread().is_some()) {
                (reply.status, reply.reason) = (Progress::Skipped, Some(why.to_owned()));
            }
        }
    }

    async fn post(&mut self, source: &OnGitHub, pull: &PullRequest) {
        for Step { topic, reply, .. } in &mut self.steps {
            let body = reply.body.as_ref().filter(|_| reply.status != Progress::Skipped);
            let (Some(topic), Some(body)) = (topic, body) else { continue };
            (source.progress)(&format!("Replying to {}", reply.spot));
            match send(source.forge(), pull, topic, body).await {
                Ok(posted) => {
                    (reply.status, reply.reply_url) =
                        (Progress::Done, Some(posted.url().to_owned()))
                }
                Err(error) => (reply.status, reply.reason) = (Progress::Failed, Some(error)),
            }
        }
    }
}

/// An error says why it was not posted.
async fn send(
    forge: &dyn Forge,
    pull: &PullRequest,
    topic: &Topic,
    body: &str,
) -> Result<Comment, String> {
    let sent = match topic {
        Topic::Thread(thread) => forge.reply(pull, thread, body).await,
        Topic::Remark { replies, .. } => forge
            .post_once(pull, body, &Vec::from_iter(replies.iter().map(Comment::id)))
            .await
            .map(Ok),
    };
    sent.map_err(|error| error.to_string())?.map_err(|why| why.to_string())
}
