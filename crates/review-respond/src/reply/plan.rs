//! What is to be said in each thread, as things stand now.

use review_model::Timestamp;
use review_triage::{Assessment, Disposition, Gate, Severity, Stance};

use super::pushes::Pushes;
use super::{Progress, Reply, wording};
use crate::discussion::Discussion;
use crate::fixes::History;
use crate::topic::Topic;
use crate::triage::confirmation;
use crate::{Judged, JudgedBy, Person, RespondError, Triage};

pub(crate) struct Planner<'a> {
    pub(super) discussion: &'a Discussion,
    pub(super) triage: &'a Triage,
    history: History,
    pushes: Pushes,
}

pub(crate) struct Plan<'a> {
    pub(super) planner: Planner<'a>,
    pub(crate) steps: Vec<Step<'a>>,
    pub(super) audit: Vec<String>,
    /// Whether the user named its threads.
    pub(super) is_named: bool,
}

pub(crate) struct Step<'a> {
    /// Nothing if the thread was deleted.
    pub(crate) topic: Option<&'a Topic>,
    pub(crate) reply: Reply,
    /// The judgement that a person could confirm.
    candidate: Option<&'a Judged>,
}

impl<'a> Planner<'a> {
    pub(crate) fn new(
        discussion: &'a Discussion,
        triage: &'a Triage,
    ) -> Result<Self, RespondError> {
        let [base, head] = discussion.code.span()?;
        let history = History::between(&discussion.code.repository()?, base, head)?;
        let pushes = Pushes::since(triage.head.as_ref(), &discussion.code)?;
        Ok(Self { discussion, triage, history, pushes })
    }

    /// The same as [`Self::plan`], where names that the triage lacks were reported already.
    pub(crate) fn plan_triaged(self, only: &[String]) -> Plan<'a> {
        let steps = self
            .discussion
            .topics
            .iter()
            .filter(|topic| topic.is_selected_by(only))
            .filter_map(|topic| self.step_if_any(topic))
            .collect();
        Plan { planner: self, steps, audit: Vec::new(), is_named: !only.is_empty() }
    }

    fn step_if_any(&self, topic: &'a Topic) -> Option<Step<'a>> {
        self.triage.of(topic).map(|judged| self.step(topic, judged)).or_else(|| {
            let stance = self.discussion.stance(topic).filter(|_| topic.is_open_thread())?;
            Some(self.without_words(topic, Progress::DoneBefore, Some(stance), None))
        })
    }

    /// A step for each thread of the triage, and for each that was answered before and may yet be resolved.
    pub(crate) fn plan(self, only: &[String]) -> Result<Plan<'a>, RespondError> {
        let mut steps = Vec::new();
        for topic in self.discussion.named(only)? {
            match self.step_if_any(topic) {
                None if !only.is_empty() => return Err(RespondError::NotTriaged(topic.id())),
                None if !topic.is_resolved() && self.discussion.stance(topic).is_none() => {
                    let why = "it has no judgement at this commit: judge it".to_owned();
                    steps.push(self.without_words(topic, Progress::Skipped, None, Some(why)));
                }
                step => steps.extend(step),
            }
        }
        let is_there =
            |judged: &&Judged| self.discussion.topics.iter().any(|topic| judged.is_of(topic));
        let gone = self.triage.threads.iter().filter(|judged| only.is_empty() && !is_there(judged));
        steps.extend(gone.map(|judged| {
            let reason = Some("it is no longer on the pull request".to_owned());
            let reply = Reply {
                spot: judged.spot.clone(),
                status: Progress::Stale,
                reason,
                ..Reply::default()
            };
            Step { topic: None, reply, candidate: None }
        }));
        Ok(Plan { planner: self, steps, audit: Vec::new(), is_named: !only.is_empty() })
    }

    fn step(&self, topic: &'a Topic, judged: &'a Judged) -> Step<'a> {
        let skip =
            |status, why: &str| self.without_words(topic, status, None, Some(why.to_owned()));
        let disposition = disposition(judged, topic);
        let is_for_fixing = matches!(disposition, Disposition::Fix | Disposition::Remove);
        let fix = self
            .history
            .fix_of(topic, |reply| self.discussion.believes(reply))
            .filter(|_| is_for_fixing);
        let stance = self.discussion.stance(topic);
        let named = self.history.named_fix(topic, judged);
        let named = named.filter(|_| is_for_fixing && stance != Some(Stance::Fixed));
        match (fix.or(named), stance) {
            (Some(commit), _) if !topic.is_resolved() => {
                let drafted = judged.reply.as_deref().filter(|_| fix.is_none());
                let what =
                    drafted.map_or_else(|| self.history.account_of(commit, topic), str::to_owned);
                let text = wording::fixed_in(commit, &self.history.repairs_of(commit), &what);
                return self.saying(topic, Stance::Fixed, &text);
            }
            (_, Some(stance)) => {
                return self.without_words(topic, Progress::DoneBefore, Some(stance), None);
            }
            _ if topic.is_resolved() => return skip(Progress::Skipped, "it is resolved"),
            _ => {}
        }
        if let Some(why) = self.why_stale(topic, judged) {
            return skip(Progress::Stale, &why);
        }
        match (Stance::of(disposition), disposition) {
            (Some(stance), _) => self.reasoned(topic, judged, stance),
            (None, Disposition::DismissCandidate) => Step {
                candidate: Some(judged),
                ..skip(
                    Progress::Skipped,
                    "only a person can confirm this dismissal: run `revpin reply --post` on a terminal",
                )
            },
            (None, Disposition::Fix) => {
                skip(Progress::Skipped, "it is answered once the commit that fixes it is pushed")
            }
            (None, _) => {
                let why = judged.reason.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
                let step = skip(Progress::Skipped, &format!("it needs a person{why}"));
                Step {
                    candidate: Some(judged).filter(|judged| judged.is_ready_to_accept()),
                    ..step
                }
            }
        }
    }

    /// Why `judged` no longer stands, if it does not.
    pub(crate) fn why_stale(&self, topic: &Topic, judged: &Judged) -> Option<String> {
        if let Some(why) = judged.overtaken_in(topic) {
            return Some(format!("{why} since the triage: judge it again"));
        }
        self.pushes
            .why_stale(&judged.spot)
            .or_else(|| self.pushes.why_stale(&topic.spot(&self.discussion.code)))
    }

    pub(crate) fn reasoned(&self, topic: &'a Topic, judged: &Judged, stance: Stance) -> Step<'a> {
        let files = self.discussion.pull.url.as_ref().zip(self.triage.head.as_ref());
        let files = files.and_then(|(url, commit)| review_model::FileLinks::new(url, commit));
        self.saying(topic, stance, &wording::reasoned(judged, stance, files.as_ref()))
    }

    fn saying(&self, topic: &'a Topic, stance: Stance, text: &str) -> Step<'a> {
        let mut step = self.without_words(topic, Progress::Planned, Some(stance), None);
        step.reply.body = Some(wording::signed(text, topic, stance));
        step
    }

    fn without_words(
        &self,
        topic: &'a Topic,
        status: Progress,
        stance: Option<Stance>,
        reason: Option<String>,
    ) -> Step<'a> {
        let reply = Reply {
            spot: topic.spot(&self.discussion.code),
            summary: topic.summary(),
            status,
            stance,
            reason,
            ..Reply::default()
        };
        Step { topic: Some(topic), reply, candidate: None }
    }
}

impl Judged {
    /// Whether a person's yes would be enough to answer it: the judge leans against a change, or has a draft.
    pub fn is_ready_to_accept(&self) -> bool {
        let has_answer = match self.assessment {
            Assessment::Valid | Assessment::Yagni => false,
            Assessment::Uncertain => self.reply.is_some(),
            Assessment::Invalid | Assessment::Question | Assessment::OutOfScope => true,
        };
        self.disposition == Disposition::NeedsHuman
            && self.judged_by == JudgedBy::Agent
            && has_answer
    }
}

/// A saved triage can be edited, also by an agent, so it cannot itself confirm that a serious remark is set aside.
fn disposition(judged: &Judged, topic: &Topic) -> Disposition {
    let severity = judged.severity.min(Severity::of_comment(topic.first().body()));
    Gate::recheck(severity, judged.disposition)
}

impl Plan<'_> {
    /// Asks about each dismissal candidate, and each lean that the gate did not act on, by itself.
    pub(crate) fn confirm_candidates(
        &mut self,
        person: Person,
        now: &Timestamp,
    ) -> Result<(), RespondError> {
        for step in &mut self.steps {
            let (Some(topic), Some(judged)) = (step.topic, step.candidate) else { continue };
            let Judged { severity, reviewer, summary, spot, .. } = judged;
            let stance = match judged.assessment {
                Assessment::Question | Assessment::Uncertain => Stance::Answered,
                Assessment::OutOfScope => Stance::Deferred,
                _ => Stance::Dismissed,
            };
            let question = format!(
                "{severity} {spot} ({}), by {reviewer}: \"{summary}\"\nIt was judged {}: {}.\nThe reply: {}\nSet it aside?",
                spot.url,
                judged.assessment,
                judged.grounds(),
                wording::reasoned(&Judged { evidence: Vec::new(), ..judged.clone() }, stance, None),
            );
            if (person.confirm)(&question).ok_or(RespondError::BrokenOff)? {
                *step = self.planner.reasoned(topic, judged, stance);
                self.audit.push(confirmation(judged, &question, now));
            } else {
                step.reply.reason = Some("its dismissal was not confirmed".to_owned());
            }
        }
        Ok(())
    }

    /// Lets `person` untick replies.
    pub(super) fn pick(&mut self, person: Person) -> Result<(), RespondError> {
        let planned = self
            .steps
            .iter_mut()
            .map(|step| &mut step.reply)
            .filter(|it| it.status == Progress::Planned);
        let planned: Vec<&mut Reply> = planned.collect();
        if planned.is_empty() {
            return Ok(());
        }
        let choice = |reply: &&mut Reply| {
            (
                format!(
                    "{}  {}",
                    reply.spot,
                    review_triage::summary_of(reply.body.as_deref().unwrap_or_default(), 60)
                ),
                true,
            )
        };
        let picked =
            (person.pick)("Post which replies?", &planned.iter().map(choice).collect::<Vec<_>>());
        let picked = picked.ok_or(RespondError::BrokenOff)?;
        for (_, reply) in
            planned.into_iter().enumerate().filter(|(index, _)| !picked.contains(index))
        {
            *reply = Reply {
                spot: reply.spot.clone(),
                reason: Some("it was not picked".to_owned()),
                ..Reply::default()
            };
        }
        Ok(())
    }
}
