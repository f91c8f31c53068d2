//! Gathering a round from a pull request's threads.

use std::collections::HashSet;

use review_flow::{OnGitHub, Warnings, Workspace, to_commit};
use review_forge::Pull;
use review_git::{FeatureBranch, ObjectId};
use review_lanes::Rounds;
use review_model::Login;
use review_triage::Resolve;

use super::checkout::{self, Checkout};
use super::delivery::Recipient;
use super::round::{Destination, Item, Round, check_judge, is_accepted};
use super::{Choosing, FixJob, FixOutcome, FixedThread};
use crate::cache::TriageCache;
use crate::discussion::Discussion;
use crate::fixes::{History, is_ours};
use crate::reply::Planner;
use crate::topic::Topic;
use crate::triage::{Case, Facts};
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

/// Loads the open threads that this run may act on, and has them judged.
pub(super) async fn gather<'a>(
    job: &FixJob,
    upstream: &'a Upstream,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> Result<(Round, Destination<'a>), RespondError> {
    let (source, saved, only) = (&upstream.source, upstream.triage.as_ref(), &job.choosing.only);
    let pull = source.find_onto(job.base.as_deref(), workspace).await?;
    saved.iter().try_for_each(|triage| triage.check_is_of(&pull.id))?;
    let cache = TriageCache::of(source, &pull.id);
    let lock = cache.lock()?;
    let branch = branch_of(&pull, workspace)?;
    checkout::prepare(&branch, &job.launcher, warnings)?;
    let judged_at = saved.and_then(|triage| triage.head.as_ref());
    let discussion = Discussion::load(source, pull, judged_at, workspace, warnings).await?;
    let open = discussion.open(only, warnings)?;
    let distrusted = distrusted(&open, &job.choosing, source).await?;
    let suite = job.tests.suite(&discussion.code, branch.workdir())?;
    let checkout = Checkout::new(branch, &discussion.code)?;

    let history = checkout.history()?;
    let fix_of = |topic: &Topic| history.fix_of(topic, |reply| discussion.believes(reply));
    let (topics, left_out) = admit(open, &discussion, saved, &distrusted, only, fix_of)?;
    let (accepted, to_judge): (Vec<&Topic>, Vec<&Topic>) =
        topics.iter().partition(|topic| is_accepted(topic, fix_of(topic), only));
    let mut triage = match saved {
        Some(saved) => saved.only(&to_judge),
        None => {
            check_judge(job, to_judge.len())?;
            let case = Case {
                distrusted: distrusted.clone(),
                ..discussion.case(&job.judging, workspace)?
            };
            discussion.triage(source, &to_judge, &job.judging, &case, warnings).await?
        }
    };
    accepted.iter().for_each(|topic| triage.accept(&discussion.code, &Facts::of(topic)));
    triage.head = Some(to_commit(checkout.judged_at));
    cache.save(&triage, warnings);

    let items = Item::all(topics.into_iter(), &triage, &history, fix_of);
    let goal = discussion.goal();
    let Discussion { pull, code, .. } = discussion;
    let [files, _] = Rounds::of(&pull, job.judging.temp.as_deref(), workspace);
    let (number, base_branch) = (Some(pull.id.number()), pull.base_branch.clone());
    Ok((
        Round {
            number,
            base_branch,
            checkout,
            code,
            goal,
            triage,
            items,
            distrusted,
            suite,
            files,
        },
        Destination::Pull(Box::new(Recipient { upstream, pull, left_out, _lock: lock })),
    ))
}

/// With nobody watching, a stranger's comment must not steer an agent that edits code which then runs.
async fn distrusted(
    topics: &[&Topic],
    choosing: &Choosing,
    source: &OnGitHub,
) -> Result<HashSet<Login>, RespondError> {
    // A bot may be named with or without its suffix.
    let named =
        || choosing.trusted.iter().filter_map(|name| name.parse().ok()).map(Login::into_bot);
    let is_named = |login: &Login| named().any(|it| it.is_same_person(&login.clone().into_bot()));
    let authors: HashSet<&Login> =
        topics.iter().flat_map(|topic| topic.comments()).map(|it| it.author()).collect();
    let mut distrusted = HashSet::new();
    for login in authors.into_iter().filter(|login| choosing.person.is_none() && !is_named(login)) {
        if !source.is_us_or_writer(login).await? {
            distrusted.insert(login.clone());
        }
    }
    Ok(distrusted)
}

/// The checked-out branch. It is at the pull request's head, or beyond that by work which starts with a fix.
fn branch_of(pull: &Pull, workspace: &Workspace) -> Result<FeatureBranch, RespondError> {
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

/// The topics that this run may act on, and the others with the reason.
fn admit<'a>(
    open: Vec<&'a Topic>,
    discussion: &Discussion,
    saved: Option<&Triage>,
    distrusted: &HashSet<Login>,
    named: &[String],
    fix_of: impl Fn(&Topic) -> Option<ObjectId>,
) -> Result<(Vec<&'a Topic>, Vec<FixedThread>), RespondError> {
    let planner = saved.map(|triage| Planner::new(discussion, triage)).transpose()?;
    let objection = |topic: &Topic| {
        let (author, fix) = (topic.first().author(), fix_of(topic));
        if fix.is_none() && distrusted.contains(author) {
            return Some(format!(
                "{author} is not known to have write permission: run this on a terminal, or pass `--trust '{author}'`"
            ));
        }
        let (planner, saved) =
            planner.as_ref().zip(saved).filter(|_| !is_accepted(topic, fix, named))?;
        saved.of(topic).map_or(Some("it is not in the triage".to_owned()), |judged| {
            planner.why_stale(topic, judged)
        })
    };
    let (mut topics, mut left_out) = (Vec::new(), Vec::new());
    for topic in open {
        match objection(topic) {
            Some(why) => {
                let unjudged = Judged::unjudged(&discussion.code, &Facts::of(topic));
                left_out.push(FixedThread::new(&unjudged, FixOutcome::LeftForPerson, Some(why)));
            }
            None => topics.push(topic),
        }
    }
    Ok((topics, left_out))
}
