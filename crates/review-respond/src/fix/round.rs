//! The part of a round that is the same wherever the remarks came from: choose, fix, test, review.

use std::collections::HashSet;

use review_agent::Agent;
use review_flow::{Code, Warnings, Workspace, to_commit};
use review_git::{FeatureBranch, Landing, ObjectId};
use review_lanes::{ReviewJob, ReviewOptions, Reviewed, Rounds, Target};
use review_model::Login;
use review_triage::{Disposition, suggestion_in};

use super::choice::Work;
use super::testing::Suite;
use super::{FixJob, FixOutcome, Fixed, FixedThread};
use crate::fixes::History;
use crate::topic::Topic;
use crate::{Judge, Judged, JudgedBy, RespondError, Triage};

pub(super) struct Round<'a> {
    pub(super) job: &'a FixJob,
    pub(super) branch: &'a FeatureBranch,
    /// The change as it was judged.
    pub(super) code: &'a Code,
    pub(super) rounds: &'a Rounds,
    pub(super) suite: Suite,
    /// Whose words no agent gets.
    pub(super) distrusted: HashSet<Login>,
}

/// A judged topic.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub(super) topic: &'a Topic,
    pub(super) judged: &'a Judged,
    /// The commit of an earlier run that fixes it.
    pub(super) fix: Option<ObjectId>,
}

impl<'a> Item<'a> {
    pub(super) fn all(
        topics: impl Iterator<Item = &'a Topic>,
        triage: &'a Triage,
        fix_of: impl Fn(&Topic) -> Option<ObjectId>,
    ) -> Vec<Self> {
        topics
            .filter_map(|topic| Some(Self { topic, judged: triage.of(topic)?, fix: fix_of(topic) }))
            .collect()
    }
}

/// Why there is no commit.
pub(super) struct Setback(pub(super) FixOutcome, pub(super) String);

impl FixJob {
    /// The checked-out branch, once what an interrupted run had prepared is committed and nothing else is changed.
    pub(super) fn ready(
        &self,
        branch: FeatureBranch,
        warnings: &mut Warnings,
    ) -> Result<FeatureBranch, RespondError> {
        if branch.is_mid_operation() {
            return Err(RespondError::MidOperation);
        }
        warnings.add_all(branch.resume(&self.launcher.withheld)?.map(|landing| match landing {
            Landing::Committed(commit) => format!(
                "the fix that an interrupted run had staged is now committed, as {}",
                commit.short()
            ),
            Landing::Refused(why) => {
                format!("the fix that an interrupted run had staged was undone: {why}")
            }
        }));
        check_clean(&branch).map(|()| branch)
    }

    pub(super) fn agent(&self) -> Option<&Agent> {
        match &self.judging.judge {
            Judge::Agent(agent) => Some(agent),
            Judge::Nobody | Judge::Caller(_) => None,
        }
    }

    /// Whether `topic` needs no judge: it is fixed already, or it is a suggestion that the user names.
    pub(super) fn is_accepted(&self, topic: &Topic, fix: Option<ObjectId>) -> bool {
        let is_named = self.choosing.only.iter().any(|name| topic.is_named(name));
        fix.is_some()
            || (is_named
                && topic.thread().is_some()
                && suggestion_in(topic.first().body()).is_some())
    }

    /// Refuses to call a round green in which nobody could judge.
    pub(super) fn check_judge(&self, topics: &[&Topic]) -> Result<(), RespondError> {
        if self.agent().is_none() && !topics.is_empty() {
            Err(RespondError::NoJudge)
        } else {
            Ok(())
        }
    }
}

impl Round<'_> {
    /// The commits of the checked-out branch, pushed or not.
    pub(super) fn history(&self) -> Result<History, RespondError> {
        Ok(History::between(self.branch.repository(), self.code.span()?[0], self.branch.head()?)?)
    }

    pub(super) async fn run(
        &self,
        triage: &Triage,
        items: &[Item<'_>],
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Fixed, RespondError> {
        let (repository, start) = (self.branch.repository(), self.code.span()?[1]);
        let analysis_path = self.write_analysis(triage)?;
        let mut findings: Vec<FixedThread> = items
            .iter()
            .map(|item| unchosen(item, |fix| !repository.reaches(start, fix)))
            .collect();
        for (work, setback) in self.choose(triage, items)? {
            let made = match setback {
                Some(setback) => Err(setback),
                None => self.make(&work).await?,
            };
            note(&mut findings, &work, &made);
        }
        let is_new = self.branch.head()? != start;
        let needs_tests = is_new || findings.iter().any(|handled| handled.commit.is_some());
        let tests = if needs_tests { self.test(warnings).await? } else { None };
        strike_undone(&mut findings, &self.history()?);
        let mut fixed = Fixed {
            head_branch: self.branch.name().to_owned(),
            findings,
            tests,
            analysis_path,
            ..Fixed::default()
        };
        if self.job.review && is_new && !fixed.tests_fail() {
            match self.review(start, workspace, warnings).await {
                Ok(reviewed) => fixed.review = Some(reviewed),
                Err(why) => fixed.shortfalls.push(format!("the review of the new commits: {why}")),
            }
        }
        Ok(fixed)
    }

    async fn review(
        &self,
        start: ObjectId,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Reviewed, RespondError> {
        let job = ReviewJob {
            target: Target::Branch {
                base: start.to_string(),
                head: "HEAD".to_owned(),
                include_uncommitted: false,
            },
            agent: self.job.agent().ok_or(RespondError::NoJudge)?,
            snapshots: self.job.judging.snapshots.clone(),
            now: self.job.judging.now.clone(),
            options: &ReviewOptions::fast(),
        };
        Ok(job.run(workspace, warnings).await?)
    }
}

pub(super) fn check_clean(branch: &FeatureBranch) -> Result<(), RespondError> {
    branch.changed_files()?.pop().map_or(Ok(()), |path| Err(RespondError::Uncommitted(path)))
}

/// A repair, or a later fix, can take a fix back.
fn strike_undone(findings: &mut [FixedThread], history: &History) {
    for handled in findings {
        if let Some(commit) = handled
            .commit
            .take_if(|it| history.find(it.as_str()).is_none_or(|id| !history.stands(id)))
        {
            (handled.outcome, handled.reason) = (
                FixOutcome::LeftForPerson,
                Some(format!("a later commit took its fix, {}, back", commit.short())),
            );
        }
    }
}

/// How an item stands before anything is chosen. An earlier run's fix still counts as new until it is pushed.
fn unchosen(item: &Item<'_>, is_new: impl Fn(ObjectId) -> bool) -> FixedThread {
    let Judged { disposition, reason, judged_by, .. } = item.judged;
    let why = match (disposition, reason) {
        (Disposition::Fix, _) => "it was not picked".to_owned(),
        (Disposition::Remove, _) => {
            "a removal needs confirming: pick it, or name its threads with `--threads`".to_owned()
        }
        (_, Some(reason)) => format!("{disposition}: {reason}"),
        (_, None) => format!("{disposition}: {}", item.judged.explanation),
    };
    let handled = FixedThread::not_chosen(item.judged, why);
    match item.fix {
        Some(fix) => {
            let outcome = if is_new(fix) { FixOutcome::Fixed } else { FixOutcome::FixedBefore };
            FixedThread { outcome, commit: Some(to_commit(fix)), reason: None, ..handled }
        }
        None if *judged_by == JudgedBy::Failure => {
            FixedThread { outcome: FixOutcome::LeftForPerson, ..handled }
        }
        None => handled,
    }
}

fn note(findings: &mut [FixedThread], work: &Work<'_>, made: &Result<ObjectId, Setback>) {
    for handled in findings
        .iter_mut()
        .filter(|it| work.items.iter().any(|item| item.judged.spot.id == it.spot.id))
    {
        (handled.outcome, handled.commit, handled.reason) = match made {
            Ok(commit) => (FixOutcome::Fixed, Some(to_commit(*commit)), None),
            Err(Setback(outcome, why)) => (*outcome, None, Some(why.clone())),
        };
    }
}
