//! A round on a pull request: its threads in, and commits and replies out.

use std::collections::HashSet;

use review_flow::{OnGitHub, Warnings, Workspace};
use review_git::{FeatureBranch, ObjectId};
use review_github::Pull;
use review_lanes::Rounds;
use review_model::Login;
use review_triage::Resolve;

use super::round::{Item, Round};
use super::{FixJob, Fixed, FixedThread};
use crate::cache::TriageCache;
use crate::discussion::Discussion;
use crate::fixes::{History, is_ours};
use crate::reply::Planner;
use crate::topic::Topic;
use crate::triage::Facts;
use crate::{Judged, RespondError, Triage};

/// A pull request, and what may be written to it.
pub struct Upstream {
    /// Which.
    pub source: OnGitHub,
    /// A saved triage, to be used in place of a new one.
    pub triage: Option<Triage>,
    /// Whether the commits are pushed, once the tests pass.
    pub push: bool,
    /// Whether each finding gets its reply.
    pub post: bool,
    /// Which threads may be resolved.
    pub resolve: Resolve,
}

impl FixJob {
    pub(super) async fn on_github(
        &self,
        upstream: &Upstream,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Fixed, RespondError> {
        let source = &upstream.source;
        let pull = source.find_onto(self.base.as_deref(), workspace).await?;
        upstream.triage.iter().try_for_each(|triage| triage.check_is_of(&pull.id))?;
        let cache = TriageCache::of(source, &pull.id);
        let _lock = cache.lock()?;
        let branch = self.ready(checkout(&pull, workspace)?, warnings)?;
        let judged_at = upstream.triage.as_ref().and_then(|triage| triage.head.as_ref());
        let discussion = Discussion::load(source, pull, judged_at, workspace, warnings).await?;
        let Discussion { pull, code, .. } = &discussion;

        let rounds = Rounds::of(pull, self.judging.temp.as_deref(), workspace);
        let open = discussion.open(&self.choosing.only, warnings)?;
        let distrusted = self.distrusted(&open, source).await?;
        let suite = self.tests.suite(code, branch.workdir())?;
        let round =
            Round { job: self, branch: &branch, code, rounds: &rounds[0], suite, distrusted };

        let history = round.history()?;
        let fix_of = |topic: &Topic| history.fix_of(topic, |reply| discussion.believes(reply));
        let (topics, mut left_out) =
            round.admitted(open, &discussion, upstream.triage.as_ref(), fix_of)?;
        let (accepted, to_judge): (Vec<&Topic>, Vec<&Topic>) =
            topics.iter().partition(|topic| self.is_accepted(topic, fix_of(topic)));
        let mut triage = match &upstream.triage {
            Some(saved) => saved.only(&to_judge),
            None => {
                self.check_judge(&to_judge)?;
                discussion
                    .triage(
                        source,
                        &to_judge,
                        &self.judging,
                        &round.distrusted,
                        workspace,
                        warnings,
                    )
                    .await?
            }
        };
        accepted.iter().for_each(|topic| triage.accept(code, &Facts::of(topic)));
        triage.head = Some(review_flow::to_commit(code.span()?[1]));
        cache.save(&triage, warnings);

        let items = Item::all(topics.into_iter(), &triage, fix_of);
        let mut fixed = round.run(&triage, &items, workspace, warnings).await?;
        fixed.findings.append(&mut left_out);
        fixed.has_unpushed = branch.head()? != code.span()?[1];
        if !fixed.tests_fail()
            && let Err(error) = round
                .deliver(upstream, pull, &triage, &rounds, &mut fixed, (workspace, warnings))
                .await
        {
            fixed.shortfalls.push(error.to_string());
        }
        round.close(
            Fixed { pr: Some(pull.id.number()), base_branch: pull.base_branch.clone(), ..fixed },
            &items,
        )
    }

    /// With nobody watching, a stranger's comment must not steer an agent that edits code which then runs.
    async fn distrusted(
        &self,
        topics: &[&Topic],
        source: &OnGitHub,
    ) -> Result<HashSet<Login>, RespondError> {
        let bare = |login: &str| login.trim_end_matches("[bot]").to_ascii_lowercase();
        let is_named = |login: &Login| {
            self.choosing.trusted.iter().any(|name| bare(name) == bare(login.as_str()))
        };
        let authors: HashSet<&Login> =
            topics.iter().flat_map(|topic| topic.comments()).map(|it| it.author()).collect();
        let mut distrusted = HashSet::new();
        for login in
            authors.into_iter().filter(|login| self.choosing.person.is_none() && !is_named(login))
        {
            if !source.is_us_or_writer(login).await? {
                distrusted.insert(login.clone());
            }
        }
        Ok(distrusted)
    }
}

/// It is at the pull request's head, or beyond that by work which starts with a fix.
fn checkout(pull: &Pull, workspace: &Workspace) -> Result<FeatureBranch, RespondError> {
    if let Some(ended) = &pull.ended {
        return Err(RespondError::Ended { pull: pull.id.clone(), ended: ended.clone() });
    }
    let repository = workspace.repository()?;
    let elsewhere =
        || RespondError::NotAtHead { pull: pull.id.clone(), head: pull.head_commit.clone() };
    let (head, tip) = (
        repository.find_commit(pull.head_commit.as_str())?.ok_or_else(elsewhere)?,
        repository.resolve("HEAD")?,
    );
    if !repository.reaches(tip, head) {
        return Err(elsewhere());
    }
    // A fork's branch may have the base's name.
    let base = Some(&*pull.base_branch).filter(|_| pull.head_repo.as_ref() == Some(pull.id.repo()));
    let (branch, beyond) =
        (FeatureBranch::of(&repository, base)?, History::between(&repository, head, tip)?);
    let tracked = repository.setting(&format!("branch.{}.merge", branch.name()));
    let is_its_branch = branch.name() == pull.head_branch
        || tracked == Some(format!("refs/heads/{}", pull.head_branch));
    let is_repair_by_hand = is_its_branch && beyond.commits().last().is_some_and(is_ours);
    if is_repair_by_hand || beyond.commits().iter().all(is_ours) {
        Ok(branch)
    } else {
        Err(RespondError::Ahead(pull.id.clone()))
    }
}

impl Round<'_> {
    /// The topics that this run may act on, and the others with the reason.
    fn admitted<'a>(
        &self,
        open: Vec<&'a Topic>,
        discussion: &Discussion,
        saved: Option<&Triage>,
        fix_of: impl Fn(&Topic) -> Option<ObjectId>,
    ) -> Result<(Vec<&'a Topic>, Vec<FixedThread>), RespondError> {
        let planner = saved.map(|triage| Planner::new(discussion, triage)).transpose()?;
        let objection = |topic: &Topic| {
            let (author, fix) = (topic.first().author(), fix_of(topic));
            if fix.is_none() && self.distrusted.contains(author) {
                return Some(format!(
                    "{author} is not known to have write permission: run this on a terminal, or pass `--trust '{author}'`"
                ));
            }
            let (planner, saved) =
                planner.as_ref().zip(saved).filter(|_| !self.job.is_accepted(topic, fix))?;
            saved.of(topic).map_or(Some("it is not in the triage".to_owned()), |judged| {
                planner.why_stale(topic, judged)
            })
        };
        let (mut topics, mut left_out) = (Vec::new(), Vec::new());
        for topic in open {
            match objection(topic) {
                Some(why) => left_out.push(FixedThread {
                    outcome: super::FixOutcome::LeftForPerson,
                    ..FixedThread::not_chosen(&Judged::unjudged(self.code, &Facts::of(topic)), why)
                }),
                None => topics.push(topic),
            }
        }
        Ok((topics, left_out))
    }

    /// Pushes and posts, as far as that is asked for. Replies go by what GitHub has after the push.
    async fn deliver(
        &self,
        upstream: &Upstream,
        pull: &Pull,
        triage: &Triage,
        rounds: &[Rounds],
        fixed: &mut Fixed,
        (workspace, warnings): (&Workspace, &mut Warnings),
    ) -> Result<(), RespondError> {
        let source = &upstream.source;
        if upstream.push && fixed.has_unpushed {
            source.push(self.branch, pull, &self.job.launcher.withheld).await?;
            (fixed.pushed, fixed.has_unpushed) = (true, false);
        }
        if !upstream.post {
            return Ok(());
        }
        let discussion = Discussion::load(
            source,
            source.fetch(pull.id.number()).await?,
            None,
            workspace,
            warnings,
        )
        .await?;
        let mut plan = Planner::new(&discussion, triage)?.plan_triaged(&self.job.choosing.only);
        if let Some(person) = self.job.choosing.person {
            plan.confirm_candidates(person, &self.job.judging.now)?;
        }
        let context = self.rounds.context().ok().flatten().unwrap_or_default();
        plan.account_for(fixed, &context);
        fixed.replies = Some(plan.carry_out(source, true, upstream.resolve).await?);
        // Their lines are followed to the checkout's head, so that must be the pull request's.
        for rounds in rounds.iter().filter(|_| !fixed.has_unpushed) {
            fixed.observations_posted +=
                self.post_deferred(rounds, source, &discussion.pull).await?;
        }
        Ok(())
    }
}
