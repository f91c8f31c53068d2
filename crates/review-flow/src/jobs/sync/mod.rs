//! Judging a pull request, and then keeping its record, its summary comment and its commit status.
//!
//! Every step compares before it writes, so a run can be killed anywhere and run again. A run that
//! wrote anything reads it all once more: of two runs at once, the last to write sees the latest state.

mod commit_status;
mod overdue;
mod page;
mod record;
mod requests;
mod summary;

use std::collections::HashMap;
use std::num::NonZeroUsize;

use overdue::Need;
pub use page::page_directory;
pub use requests::SyncedAndAsked;
use review_coverage::{Policy, Report};
use review_forge::{CommitStatus, Event, Forge, ForgeError, Pull};
use review_model::{Commit, Login, PullNumber};
use serde::Serialize;
pub(crate) use summary::MARKER;

use crate::loading::{Loaded, OpenPulls, policy};
use crate::{Client, Dossier, FlowError, OnForge, Settings, Warnings, Workspace};

/// How often one run goes round before it leaves a pull request that keeps changing to the next.
const MOST_ROUNDS: usize = 6;

/// Puts a result into words. What it says must depend on the result alone, or every run would have news.
pub trait Wording {
    /// The gate's answer in one line of plain text.
    fn headline(&self, report: &Report) -> String;

    /// The summary comment of a report, or of why there is none, and `cautions`, in at most `room` characters.
    fn summary(&self, judged: Result<&Report, &str>, cautions: &[String], room: usize) -> String;

    /// A last line for the summary that may differ from run to run. It is never a reason to write.
    fn footer(&self, pull: PullNumber) -> Option<String>;

    /// The review page, as one file.
    fn page(&self, dossier: &Dossier) -> Vec<u8>;
}

/// Brings GitHub and the state branch up to date with a pull request's review.
pub struct SyncJob<'a, F = Client> {
    /// The pull request.
    pub source: OnForge<F>,
    /// How to read it.
    pub settings: Settings,
    /// The event that named it, if one did.
    pub event: Option<Event>,
    /// What to write.
    pub wording: &'a dyn Wording,
    /// Whether each result is to have its dossier.
    pub with_dossier: bool,
    /// A branch to publish the review page on, under the pull request's number.
    pub publish_on: Option<String>,
    /// Whether only to work out what would be written.
    pub dry_run: bool,
}

/// What a [`SyncJob`] does besides, or otherwise.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SyncOptions {
    /// Whether it asks the fewest people who could open the gate for a review.
    pub requests_reviews: bool,
    /// Whether the commit status is green whatever the gate says.
    pub is_advisory: bool,
    /// Whether it takes on every open pull request that needs it, in place of the one that is named.
    pub is_for_all: bool,
    /// How many of those at most.
    pub limit: Option<NonZeroUsize>,
}

/// A pull request's status, and what was written about it.
#[derive(Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Synced {
    /// The status, unless the pull request could not be judged.
    #[serde(flatten)]
    pub report: Option<Report>,
    /// Why it could not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// What was written, or in a dry run would be.
    pub sync: Writes,
    /// All that the review page shows, if that was asked for.
    #[serde(skip)]
    pub dossier: Option<Dossier>,
}

/// What one run wrote about one pull request.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Writes {
    /// The state branch, if it could be read.
    pub branch: Option<String>,
    /// How many files were written there.
    pub files: usize,
    /// The text of the summary comment.
    pub summary: String,
    /// Its address.
    pub summary_url: Option<String>,
    /// What was done about it.
    pub summary_action: Action,
    /// The commit status. A closed pull request has none of its own.
    pub status: Option<CommitStatus>,
    /// What was done about that.
    pub status_action: Action,
    /// Where the review page was published, as `BRANCH:PATH`, if it was new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub published: Option<String>,
    /// What could not be found out or written, each with its remedy.
    pub failures: Vec<String>,
}

/// What became of one thing on GitHub.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Nothing: it was up to date, or could not be written.
    #[default]
    None,
    /// It was brought up to date.
    Updated,
    /// It was made.
    Created,
}

/// One run on one pull request.
struct Run<'a, F> {
    job: &'a SyncJob<'a, F>,
    options: &'a SyncOptions,
    workspace: &'a Workspace,
    open: &'a mut OpenPulls,
    writes: Writes,
    /// Whether the round under way wrote anything, or found that another run had.
    has_news: bool,
    /// Who this run's own comment is by. GitHub does not tell every token whose it is.
    poster: Option<Login>,
    /// Stands in where the token may set a status and not read it back.
    last_set: HashMap<Commit, CommitStatus>,
    /// Whether the status is set even if it says the same, so that its time shows what it has seen.
    renews_status: bool,
    /// Who this run has asked for a review.
    requested: Vec<Login>,
    /// Who need not be asked again, each with the head.
    asked: Vec<(Commit, Login)>,
}

/// A pull request, and what the gate makes of it.
struct Judged {
    loaded: Loaded,
    report: Report,
}

impl<F: AsRef<dyn Forge>> SyncJob<'_, F> {
    /// One result for each pull request that is meant. One that ended with no record is left alone.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Vec<Synced>, FlowError> {
        let results = self.run_with(&SyncOptions::default(), workspace, warnings).await?;
        Ok(results.into_iter().map(|result| result.synced).collect())
    }

    /// The same, with `options`.
    pub async fn run_with(
        self,
        options: &SyncOptions,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Vec<SyncedAndAsked>, FlowError> {
        (self.source.progress)("Finding the pull request");
        let open = &mut OpenPulls::default();
        if options.is_for_all {
            return self.run_for_all(options, open, workspace, warnings).await;
        }
        let numbers = match self.source.numbers(open, workspace).await {
            Ok(numbers) => numbers,
            Err(error) => return Err(self.give_up(None, error, options, open, warnings).await),
        };
        let mut results = Vec::new();
        for number in numbers {
            let run = Run::new(&self, options, open, workspace);
            results.extend(run.until_settled(number, warnings).await?);
        }
        Ok(results)
    }

    /// One that fails does not stop the others, unless the forge will answer no more.
    async fn run_for_all(
        &self,
        options: &SyncOptions,
        open: &mut OpenPulls,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Vec<SyncedAndAsked>, FlowError> {
        let (listed, mut results) = (open.of(&self.source).await?, Vec::new());
        for (number, need) in self.overdue(&listed, options, workspace, warnings).await? {
            tracing::debug!(?need, "pull request {number} is due");
            let run = Run {
                renews_status: need == Need::Activity,
                ..Run::new(self, options, open, workspace)
            };
            let about_it = &mut Warnings::default();
            let outcome = run.until_settled(number, about_it).await;
            warnings.add_all(about_it.iter().map(|warning| format!("#{number}: {warning}")));
            let is_limited =
                matches!(outcome, Err(FlowError::GitHub(ForgeError::RateLimited { .. })));
            results.extend(outcome.unwrap_or_else(|error| {
                let (error, sync) = (Some(error.to_string()), Writes::default());
                let synced = Synced { report: None, error, sync, dossier: None };
                Some(SyncedAndAsked { synced, requested: Vec::new(), number })
            }));
            if is_limited {
                break;
            }
        }
        Ok(results)
    }

    async fn judge(
        &self,
        pull: &Pull,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Judged, FlowError> {
        let (settings, rendered) = (&self.settings, self.settings.rendered.read()?);
        let loaded = self.source.load_found(pull, workspace, settings, warnings).await?;
        let report = settings.report(&loaded, rendered, warnings)?;
        // A comment on something that merged before revpin came must not bring a summary there.
        let is_bygone =
            report.merged().is_some_and(|it| !it.recorded && it.outcomes.then.policy.is_none());
        if is_bygone && self.event.is_some() && loaded.stored.journal.heads().is_empty() {
            let (ended, base) = ("merged".to_owned(), pull.base_commit.clone());
            return Err(FlowError::Ended { pull: pull.id.clone(), ended, base });
        }
        Ok(Judged { loaded, report })
    }
}

impl<'a, F: AsRef<dyn Forge>> Run<'a, F> {
    #[rustfmt::skip]
    fn new(job: &'a SyncJob<'a, F>, options: &'a SyncOptions, open: &'a mut OpenPulls, workspace: &'a Workspace) -> Self {
        let (writes, has_news, poster, last_set, renews_status, requested, asked) = Default::default();
        Self { job, options, open, workspace, writes, has_news, poster, last_set, renews_status, requested, asked }
    }

    async fn until_settled(
        mut self,
        number: PullNumber,
        warnings: &mut Warnings,
    ) -> Result<Option<SyncedAndAsked>, FlowError> {
        let job = self.job;
        let mut round = 0;
        loop {
            round += 1;
            let pull = match job.source.fetch(number).await {
                Ok(pull) => pull,
                Err(error) => {
                    return Err(job
                        .give_up(Some(number), error, self.options, self.open, warnings)
                        .await);
                }
            };
            let judged = match job.judge(&pull, self.workspace, warnings).await {
                Err(unrecorded @ FlowError::Ended { .. }) => {
                    warnings.add(unrecorded);
                    // It may have been the worst of those that share its head.
                    self.set_statuses(&pull, Err("it has ended"), None).await?;
                    return Ok(None);
                }
                judged => judged.map_err(|error| error.to_string()),
            };
            self.write(&pull, judged.as_ref().map_err(String::as_str), warnings).await;
            if self.has_news && !job.dry_run {
                if round < MOST_ROUNDS {
                    continue;
                }
                self.writes.failures.push(FlowError::Restless.to_string());
            }
            let dossier = judged.as_ref().ok().and_then(|judged| self.show(&pull, &judged.loaded));
            let error = judged.as_ref().err().cloned();
            let report = judged.ok().map(|judged| judged.report);
            let synced = Synced { report, error, sync: self.writes, dossier };
            return Ok(Some(SyncedAndAsked { synced, requested: self.requested, number }));
        }
    }

    /// One round. A step that fails does not stop the others.
    async fn write(&mut self, pull: &Pull, judged: Result<&Judged, &str>, warnings: &mut Warnings) {
        (self.job.source.progress)("Writing");
        self.has_news = false;
        let (report, loaded) =
            (judged.map(|judged| &judged.report), judged.ok().map(|judged| &judged.loaded));
        let gaps = report.iter().flat_map(|report| &report.limits().gaps);
        self.writes.failures = gaps.map(|gap| format!("not known: {gap}")).collect();

        let mut cautions = judged.map_or(Vec::new(), |judged| self.cautions(judged));
        match judged.map(|judged| (self.record(pull, judged), judged)) {
            Ok((Ok(record::Outcome::Overtaken), _)) => return,
            Ok((Ok(record::Outcome::Stored), judged)) if self.options.requests_reviews => {
                self.request_reviews(pull, judged, warnings).await;
            }
            Ok((Err(error), _)) => {
                self.writes.failures.push(error.to_string());
                cautions.push("the record could not be stored, so a comment that is deleted now is lost; the run's log says why".to_owned());
            }
            Ok((Ok(record::Outcome::Stored), _)) | Err(_) => {}
        }
        let body = self.body(&pull.id, report, &cautions);
        if let Err(error) =
            self.summarise(&pull.id, body, loaded.map(|loaded| &loaded.conversation)).await
        {
            self.writes.failures.push(format!("the summary comment was not written: {error}"));
        }
        let seen = loaded
            .iter()
            .flat_map(|loaded| loaded.stored.journal.heads())
            .map(|sighting| &sighting.commit);
        let former_head = seen.rev().find(|commit| **commit != pull.head_commit);
        if let Err(error) = self.set_statuses(pull, report, former_head).await {
            self.writes.failures.push(format!("the commit status was not set: {error}"));
        }
    }

    /// What a reader of the summary should know besides the gate's answer.
    fn cautions(&self, Judged { loaded, report }: &Judged) -> Vec<String> {
        let narrowed = self
            .job
            .settings
            .scope
            .folio
            .as_ref()
            .map(|folio| format!("only the folio `{}` was judged", folio.display()));
        let others = [policy::fault_in_change(&loaded.head, report), changed_workflow(loaded)];
        narrowed.into_iter().chain(others.into_iter().flatten()).collect()
    }
}

/// The forge runs a pull request's own workflows, and a job of theirs can bear the required check's name.
fn changed_workflow(loaded: &Loaded) -> Option<String> {
    let files = if loaded.has_ended { Vec::new() } else { loaded.files_changed_at(&loaded.head) };
    let file = files.iter().find(|file| Policy::workflow_name(file).is_some())?;
    Some(format!(
        "this pull request changes `{file}`, and a workflow can keep revpin from running or pass a check of the same name: before you merge, see that this comment names the latest commit"
    ))
}
