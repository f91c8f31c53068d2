//! The commit status. It belongs to a commit, and every pull request with that head shows it.

use review_coverage::Report;
use review_github::{CommitState, CommitStatus, GitHubError, Pull, Subject};
use review_model::{Commit, PullNumber};

use super::{Action, Run, SyncJob};
use crate::{FlowError, Warnings};

/// The status's name says where the change lands, so that a review against another base cannot turn it green.
fn name_for(lands_on: &str, default_branch: Option<&str>) -> String {
    if default_branch == Some(lands_on) {
        "revpin".to_owned()
    } else {
        format!("revpin/{lands_on}")
    }
}

/// What one pull request makes of the status.
struct Answer {
    number: PullNumber,
    state: CommitState,
    why: String,
    url: Option<String>,
}

impl SyncJob<'_> {
    /// Sets `error` on the event's commit when not even its pull request can be had, and hands `cause` back.
    pub(super) async fn disown_event(
        &self,
        cause: FlowError,
        warnings: &mut Warnings,
    ) -> FlowError {
        if let Some(event) = self.event.as_ref().filter(|_| !self.dry_run)
            && let Some((commit, base)) = &event.commit
        {
            let name = name_for(base, event.default_branch.as_deref());
            let status =
                CommitStatus::new(name, CommitState::Error, &format!("Not judged: {cause}"));
            let set = self.source.client.set_status(&self.source.repo.repo, commit, &status).await;
            warnings
                .add_all(set.err().map(|error| format!("the commit status was not set: {error}")));
        }
        cause
    }

    /// The merge queue's own commit and branch, if that is what the event is about.
    fn queued(&self) -> Option<&(Commit, String)> {
        let event = self.event.as_ref()?;
        event.commit.as_ref().filter(|_| matches!(event.subject, Some(Subject::Queued(_))))
    }

    async fn status_name(&self, pull: &Pull) -> String {
        name_for(&self.source.lands_on(pull).await, pull.default_branch.as_deref())
    }

    fn answer_of(&self, pull: &Pull, judged: Result<&Report, &str>) -> Answer {
        let (state, why) = match judged {
            Err(cause) => (CommitState::Error, format!("Not judged: {cause}")),
            Ok(report) if report.is_covered() => {
                (CommitState::Success, self.wording.headline(report))
            }
            Ok(report) if report.limits().gaps.is_empty() => {
                (CommitState::Failure, self.wording.headline(report))
            }
            Ok(report) => (CommitState::Error, self.wording.headline(report)),
        };
        Answer { number: pull.id.number(), state, why, url: pull.url.clone() }
    }
}

impl Run<'_> {
    pub(super) async fn set_status(
        &mut self,
        pull: &Pull,
        judged: Result<&Report, &str>,
    ) -> Result<(), GitHubError> {
        let (job, mut own) = (self.job, self.job.answer_of(pull, judged));
        own.url = self.writes.summary_url.clone().or(own.url);
        let (commit, name, answers) = match job.queued() {
            Some((commit, base)) => {
                (commit, name_for(base, pull.default_branch.as_deref()), vec![own])
            }
            None => {
                let name = job.status_name(pull).await;
                let others = self.answers_of_others(pull, &name).await;
                (
                    &pull.head_commit,
                    name,
                    pull.ended.is_none().then_some(own).into_iter().chain(others).collect(),
                )
            }
        };
        let Some(status) = worst(name, answers) else { return Ok(()) };
        self.writes.status = Some(status.clone());

        let (client, repo) = (&job.source.client, pull.id.repo());
        let is_set = match client.has_status(repo, commit, &status).await {
            Ok(is_set) => is_set,
            Err(_) => self.last_set == Some((commit.clone(), status.clone())),
        };
        if !is_set {
            if !job.dry_run {
                client.set_status(repo, commit, &status).await?;
            }
            self.last_set = Some((commit.clone(), status));
            (self.has_news, self.writes.status_action) = (true, Action::Updated);
        }
        Ok(())
    }

    /// Judges the other open pull requests that show the status `name` on the same head.
    async fn answers_of_others(&mut self, pull: &Pull, name: &str) -> Vec<Answer> {
        let job = self.job;
        let open = match job.source.client.open_pulls(pull.id.repo()).await {
            Ok(open) => open,
            Err(error) => {
                let cause =
                    format!("whether other pull requests have this head is not known: {error}");
                self.writes.failures.push(cause.clone());
                return vec![job.answer_of(pull, Err(&cause))];
            }
        };
        let mut answers = Vec::new();
        for other in
            open.iter().filter(|other| other.head_commit == pull.head_commit && other.id != pull.id)
        {
            if job.status_name(other).await.eq_ignore_ascii_case(name) {
                let judge = async {
                    let whole = job.source.fetch(other.id.number()).await?;
                    job.judge(&whole, self.workspace, &mut Warnings::default()).await
                };
                let report =
                    judge.await.map(|judged| judged.report).map_err(|error| error.to_string());
                answers.push(job.answer_of(other, report.as_ref().map_err(String::as_str)));
            }
        }
        answers
    }
}

/// Of equally bad ones the oldest, so that every run arrives at the same.
fn worst(name: String, answers: Vec<Answer>) -> Option<CommitStatus> {
    let is_shared = answers.iter().any(|answer| answer.number != answers[0].number);
    let worst = answers
        .into_iter()
        .min_by_key(|answer| (std::cmp::Reverse(answer.state), answer.number))?;
    let why = if is_shared { format!("#{}: {}", worst.number, worst.why) } else { worst.why };
    let mut status = CommitStatus::new(name, worst.state, &why);
    status.target_url = worst.url;
    Some(status)
}
