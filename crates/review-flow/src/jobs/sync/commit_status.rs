//! The commit status. It belongs to a commit, and every pull request with that head shows it.

use review_coverage::Report;
use review_forge::{CommitState, CommitStatus, Event, Forge, ForgeError, Pull, Subject};
use review_model::{Commit, PullNumber};

use super::{Action, Run, SyncJob, SyncOptions};
use crate::loading::OpenPulls;
use crate::{FlowError, Warnings};

/// How the description of a status starts that is green whatever the gate says.
pub(super) const ADVISORY: &str = "Advisory only. ";

impl SyncOptions {
    /// Every status is made here.
    fn status(&self, name: String, state: CommitState, why: &str) -> CommitStatus {
        match self.is_advisory {
            true => CommitStatus::new(name, CommitState::Success, &format!("{ADVISORY}{why}")),
            false => CommitStatus::new(name, state, why),
        }
    }

    /// Of equally bad ones the oldest, so that every run arrives at the same.
    fn worst(&self, name: String, answers: Vec<Answer>) -> Option<CommitStatus> {
        let is_shared = answers.iter().any(|answer| answer.number != answers[0].number);
        let worst = answers
            .into_iter()
            .min_by_key(|answer| (std::cmp::Reverse(answer.state), answer.number))?;
        let why = if is_shared { format!("#{}: {}", worst.number, worst.why) } else { worst.why };
        let mut status = self.status(name, worst.state, &why);
        status.target_url = worst.url;
        Some(status)
    }
}

/// What one pull request makes of the status.
struct Answer {
    number: PullNumber,
    state: CommitState,
    why: String,
    url: Option<String>,
}

impl<F: AsRef<dyn Forge>> SyncJob<'_, F> {
    /// Sets `error` when not even the pull request can be had, and hands `cause` back.
    pub(super) async fn give_up(
        &self,
        number: Option<PullNumber>,
        cause: FlowError,
        options: &SyncOptions,
        open: &mut OpenPulls,
        warnings: &mut Warnings,
    ) -> FlowError {
        if let Some((commit, name)) = self.last_resort(number, open).await.filter(|_| !self.dry_run)
        {
            let status = options.status(name, CommitState::Error, &format!("Not judged: {cause}"));
            let set =
                self.source.forge().set_status(&self.source.repo.repo, &commit, &status).await;
            warnings
                .add_all(set.err().map(|error| format!("the commit status was not set: {error}")));
        }
        cause
    }

    /// A commit and a status's name: the event's, or else those that the list of pull requests gives.
    async fn last_resort(
        &self,
        number: Option<PullNumber>,
        open: &mut OpenPulls,
    ) -> Option<(Commit, String)> {
        if let Some(Event { commit: Some((commit, base)), default_branch, .. }) = &self.event {
            return Some((commit.clone(), self.name_for(base, default_branch.as_deref())));
        }
        let number = number?;
        let open = open.of(&self.source).await.ok()?;
        let pull = open.iter().find(|pull| pull.id.number() == number)?;
        Some((pull.head_commit.clone(), self.status_name(pull).await))
    }

    /// The merge queue's own commit and branch, if that is what the event is about.
    fn queued(&self) -> Option<&(Commit, String)> {
        let event = self.event.as_ref()?;
        event.commit.as_ref().filter(|_| matches!(event.subject, Some(Subject::Queued(_))))
    }

    /// The name says where the change lands and what was judged, so that no lesser review can turn it green.
    fn name_for(&self, lands_on: &str, default_branch: Option<&str>) -> String {
        let branch = (default_branch != Some(lands_on)).then(|| format!("/{lands_on}"));
        let folio =
            self.settings.scope.folio.as_ref().map(|folio| format!(" ({})", folio.display()));
        format!("revpin{}{}", branch.unwrap_or_default(), folio.unwrap_or_default())
    }

    pub(super) async fn status_name(&self, pull: &Pull) -> String {
        self.name_for(&self.source.lands_on(pull).await, pull.default_branch.as_deref())
    }

    fn answer_of(&self, pull: &Pull, judged: Result<&Report, &str>) -> Answer {
        let (state, why) = match judged {
            Err(cause) => (CommitState::Error, format!("Not judged: {cause}")),
            Ok(report) if report.may_merge() => {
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

impl<F: AsRef<dyn Forge>> Run<'_, F> {
    /// On the head; and on `former_head`, where this pull request may have been the worst of several.
    pub(super) async fn set_statuses(
        &mut self,
        pull: &Pull,
        judged: Result<&Report, &str>,
        former_head: Option<&Commit>,
    ) -> Result<(), ForgeError> {
        let (job, mut own) = (self.job, self.job.answer_of(pull, judged));
        own.url = self.writes.summary_url.clone().or(own.url);
        if let Some((commit, base)) = job.queued() {
            self.writes.status =
                self.options.worst(job.name_for(base, pull.default_branch.as_deref()), vec![own]);
            return self.set(commit, self.writes.status.clone()).await;
        }

        let (name, mut answers) =
            (job.status_name(pull).await, Vec::from_iter(pull.ended.is_none().then_some(own)));
        let open = self.open.of(&job.source).await.unwrap_or_else(|error| {
            let cause = format!("whether other pull requests have this head is not known: {error}");
            answers.push(job.answer_of(pull, Err(&cause)));
            self.writes.failures.push(cause);
            [].into()
        });
        let others = Vec::from_iter(open.iter().filter(|other| other.id != pull.id));
        answers.extend(self.answers_of(&others, &pull.head_commit, &name).await);
        self.writes.status = self.options.worst(name.clone(), answers);
        self.set(&pull.head_commit, self.writes.status.clone()).await?;

        let Some(former_head) = former_head else { return Ok(()) };
        let left_there = self.answers_of(&others, former_head, &name).await;
        self.set(former_head, self.options.worst(name, left_there)).await
    }

    async fn set(
        &mut self,
        commit: &Commit,
        status: Option<CommitStatus>,
    ) -> Result<(), ForgeError> {
        let (forge, repo) = (self.job.source.forge(), &self.job.source.repo.repo);
        let Some(status) = status else { return Ok(()) };
        let was_set_just_now = self.last_set.get(commit) == Some(&status);
        let is_due = std::mem::take(&mut self.renews_status);
        if !is_due && forge.has_status(repo, commit, &status).await.unwrap_or(was_set_just_now) {
            return Ok(());
        }
        if !self.job.dry_run {
            forge.set_status(repo, commit, &status).await?;
        }
        self.last_set.insert(commit.clone(), status);
        self.has_news = true;
        self.writes.status_action = Action::Updated;
        Ok(())
    }

    /// Judges those of `pulls` that show the status `name` on `head`.
    async fn answers_of(&self, pulls: &[&Pull], head: &Commit, name: &str) -> Vec<Answer> {
        let (job, mut answers) = (self.job, Vec::new());
        for pull in pulls.iter().filter(|pull| pull.head_commit == *head) {
            if job.status_name(pull).await.eq_ignore_ascii_case(name) {
                let report = match job.source.fetch(pull.id.number()).await {
                    // The listing is as old as the run.
                    Ok(now) if now.ended.is_some() || now.head_commit != *head => continue,
                    Ok(now) => job.judge(&now, self.workspace, &mut Warnings::default()).await,
                    Err(error) => Err(error),
                };
                let report = report.map(|judged| judged.report).map_err(|error| error.to_string());
                answers.push(job.answer_of(pull, report.as_ref().map_err(String::as_str)));
            }
        }
        answers
    }
}
