//! `triage`: each thread judged alone, on evidence. It edits and posts nothing.

mod audit;
mod brief;
mod excerpt;
mod facts;
mod names;
mod result;
mod ruling;

use std::collections::HashMap;
use std::path::PathBuf;

pub(crate) use audit::confirmation;
use brief::Extent;
pub(crate) use brief::{
    LEFT_OUT, commits_since, diff_text, lines_around, transcript, with_background,
};
pub(crate) use facts::{Case, Facts};
pub use result::{Addressed, Bundle, Judged, JudgedBy, Triage};
use review_agent::{Agent, AgentError, Prompt, Question};
use review_flow::{Code, OnGitHub, Warnings, Workspace, to_commit};
use review_git::Snapshot;
use review_model::Timestamp;
use review_triage::{Assessed, Disposition, Stance};
pub use ruling::Answer;
use ruling::Opinion;

use crate::cache::TriageCache;
use crate::discussion::Discussion;
use crate::reply::Planner;
use crate::topic::Topic;
use crate::{RespondError, digest};

/// Who assesses the threads.
pub enum Judge {
    /// Nobody: code says what it can.
    Nobody,
    /// An agent, in a fresh context for each thread.
    Agent(Box<Agent>),
    /// The caller, who has these answers, by thread id.
    Caller(HashMap<String, Given>),
}

/// A caller's answer about one thread.
#[derive(Clone)]
pub struct Given {
    /// The answer.
    pub answer: Assessed,
    /// What an earlier triage made of it. If the thread has moved on since, it no longer counts.
    pub earlier: Option<Judged>,
}

/// How threads are judged.
pub struct Judging {
    /// By whom.
    pub judge: Judge,
    /// What the user wants the judge to know.
    pub context: String,
    /// Where a snapshot of the code may be made.
    pub snapshots: PathBuf,
    /// Where the files of local rounds are, if not in the checkout. Their rejections reach the judge.
    pub temp: Option<PathBuf>,
    /// The time, for the audit lines.
    pub now: Timestamp,
}

/// Judges a pull request's open threads.
pub struct TriageJob {
    /// The pull request.
    pub source: OnGitHub,
    /// The ids of threads, or the addresses of comments. With none, all are judged.
    pub only: Vec<String>,
    /// How.
    pub judging: Judging,
}

impl TriageJob {
    /// Runs it, and keeps the result in the cache for `reply`.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Triage, RespondError> {
        self.run_naming(HashMap::new(), workspace, warnings).await
    }

    /// The same for a caller who judges, and says by thread id which commits have fixed some already.
    pub async fn run_naming(
        self,
        fixed_in: HashMap<String, String>,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Triage, RespondError> {
        let pull = self.source.find(workspace).await?;
        let cache = TriageCache::of(&self.source, &pull.id);
        let earlier = cache.load().unwrap_or_default();
        let discussion =
            Discussion::load(&self.source, pull, earlier.head.as_ref(), workspace, warnings)
                .await?;
        let topics = discussion.open(&self.only, warnings)?;
        let case = Case { fixed_in, ..discussion.case(&self.judging, workspace)? };
        let triage =
            discussion.triage(&self.source, &topics, &self.judging, &case, warnings).await?;
        cache.save(&discussion.with_undecided(triage.clone(), &earlier)?, warnings);
        Ok(triage)
    }

    /// What a judge is told of each thread, for a caller who judges.
    pub async fn briefs(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Vec<Prompt>, RespondError> {
        self.brief(Extent::Whole(&self.judging.context), workspace, warnings).await
    }

    /// The same, without what [`background`](Self::background) and [`rules`](Self::rules) give.
    pub async fn short_briefs(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Vec<Prompt>, RespondError> {
        self.brief(Extent::Own, workspace, warnings).await
    }

    /// How a thread is to be judged.
    pub fn rules() -> String {
        brief::rules()
    }

    /// The `goal` of a change, and the base's `AGENTS.md` files for what it touches.
    pub fn background(code: &Code, goal: &str) -> Result<Prompt, RespondError> {
        let [base, head] = code.span()?;
        let changed = code.repository()?.diff(Some(base), head, &[], 0)?;
        let rules = review_lanes::rules_for(code, changed.iter().map(|file| &*file.path))?;
        let rules: String =
            rules.iter().map(|(path, text)| format!("--- {path}\n{text}\n")).collect();
        Ok(Prompt::new("")
            .with_fenced("The goal of the change", goal)
            .with_fenced("The repository's rules", &rules))
    }

    async fn brief(
        &self,
        extent: Extent<'_>,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Vec<Prompt>, RespondError> {
        let pull = self.source.find(workspace).await?;
        let discussion = Discussion::load(&self.source, pull, None, workspace, warnings).await?;
        let facts =
            discussion.facts(&self.source, &discussion.named(&self.only)?, warnings).await?;
        brief::briefs(&discussion.case(&self.judging, workspace)?, &Vec::from_iter(&facts), extent)
    }
}

impl Discussion {
    /// Those of `names`, or of all topics, that still want an answer. A promise to remove is none.
    pub(crate) fn open(
        &self,
        names: &[String],
        warnings: &mut Warnings,
    ) -> Result<Vec<&Topic>, RespondError> {
        let mut topics = self.named(names)?;
        topics.retain(|topic| {
            let why = match self.stance(topic) {
                _ if topic.is_resolved() => "resolved",
                None | Some(Stance::ToRemove) => return true,
                // It was left to a person, who now names it.
                Some(Stance::Flagged) if !names.is_empty() => return true,
                Some(_) => "answered",
            };
            warnings.add_all(
                names.first().map(|_| format!("skipped {}: it is already {why}", topic.id())),
            );
            false
        });
        Ok(topics)
    }

    /// `triage`, with what a triage of an `earlier` commit left for a person or for a fix, so that a push loses none of it.
    fn with_undecided(&self, mut triage: Triage, earlier: &Triage) -> Result<Triage, RespondError> {
        if earlier.head.is_none() || earlier.head == triage.head {
            return Ok(triage);
        }
        let planner = Planner::new(self, earlier)?;
        for topic in self.topics.iter().filter(|it| !it.is_resolved() && self.stance(it).is_none())
        {
            let Some(judged) = earlier.of(topic).filter(|_| triage.of(topic).is_none()) else {
                continue;
            };
            let stale =
                planner.why_stale(topic, judged).filter(|_| judged.disposition != Disposition::Fix);
            triage.threads.push(match stale {
                None => judged.clone(),
                Some(why) => Judged {
                    disposition: Disposition::NeedsHuman,
                    judged_by: JudgedBy::Nobody,
                    reason: Some(format!("its judgement is out of date, since {why}")),
                    ..judged.clone()
                },
            });
        }
        Ok(triage)
    }

    pub(crate) async fn triage(
        &self,
        source: &OnGitHub,
        topics: &[&Topic],
        judging: &Judging,
        case: &Case<'_>,
        warnings: &mut Warnings,
    ) -> Result<Triage, RespondError> {
        let facts = self.facts(source, topics, warnings).await?;
        let triage = judging.judge(case, &facts).await?;
        Ok(Triage {
            repo: Some(self.pull.id.repo().clone()),
            pr: Some(self.heading()),
            degraded: self.is_degraded,
            answered: self
                .topics
                .iter()
                .filter(|it| !it.is_resolved() && self.stance(it).is_some())
                .count(),
            ..triage
        })
    }
}

impl Judging {
    pub(crate) async fn judge(
        &self,
        case: &Case<'_>,
        facts: &[Facts<'_>],
    ) -> Result<Triage, RespondError> {
        let opinions = match &self.judge {
            Judge::Nobody => facts.iter().map(|_| Opinion::None).collect(),
            Judge::Agent(agent) => self.ask(agent, case, facts).await?,
            Judge::Caller(answers) => {
                let given = |facts: &Facts<'_>| {
                    let (name, given) =
                        answers.iter().find(|(name, _)| facts.topic.is_named(name))?;
                    given.earlier.iter().all(|it| it.overtaken_in(facts.topic).is_none()).then(
                        || Answer {
                            assessed: given.answer.clone(),
                            fixed_in: case.fixed_in.get(name).cloned(),
                        },
                    )
                };
                facts
                    .iter()
                    .map(|facts| given(facts).map_or(Opinion::None, Opinion::Given))
                    .collect()
            }
        };
        let triage = ruling::rule(case.code, &case.history()?, facts, opinions, &self.now);
        Ok(Triage { head: Some(to_commit(case.code.span()?[1])), ..triage })
    }

    async fn ask(
        &self,
        agent: &Agent,
        case: &Case<'_>,
        facts: &[Facts<'_>],
    ) -> Result<Vec<Opinion>, RespondError> {
        let asked: Vec<&Facts<'_>> =
            facts.iter().filter(|facts| !facts.has_only_a_lean()).collect();
        let answers =
            if asked.is_empty() { Vec::new() } else { self.answers(agent, case, &asked).await? };
        let mut answers = answers.into_iter();
        let opinion = |facts: &Facts<'_>| match (!facts.has_only_a_lean())
            .then(|| answers.next())
            .flatten()
        {
            Some(Ok(answer)) => Ok(Opinion::Given(answer)),
            Some(Err(missing @ AgentError::NoProgram { .. })) => {
                Err(RespondError::NoAgentProgram(missing))
            }
            Some(Err(error)) => Ok(Opinion::Failed(error.to_string())),
            None => Ok(Opinion::None),
        };
        facts.iter().map(opinion).collect()
    }

    async fn answers(
        &self,
        agent: &Agent,
        case: &Case<'_>,
        asked: &[&Facts<'_>],
    ) -> Result<Vec<Result<Answer, AgentError>>, RespondError> {
        let ask = |prompt| Question { task: "triage".to_owned(), prompt };
        let questions: Vec<_> = brief::briefs(case, asked, Extent::Whole(&self.context))?
            .into_iter()
            .map(ask)
            .collect();
        let snapshot = Snapshot::new(
            &case.code.repository()?,
            case.code.span()?[1],
            &self.snapshots,
            "triage",
        )?;
        let grounds =
            |index: usize, answer: &Answer| grounds(case, asked[index].topic, &answer.assessed);
        let answers = agent.ask_all(&questions, snapshot.directory(), grounds).await;
        if let Some(path) = snapshot.first_edited()? {
            (agent.watch.note)(&format!(
                "the agent edited {path} in the snapshot that all judges read: make it read only, and run this again with `--no-cache`"
            ));
        }
        Ok(answers)
    }
}

/// A kept answer stands while the thread's file, and each file that it cites, is as it was.
fn grounds(case: &Case<'_>, topic: &Topic, answer: &Assessed) -> String {
    let cited = answer.evidence.iter().filter_map(|citation| ruling::path_in_tree(&citation.path));
    let paths = topic.thread().map(|thread| thread.path.clone()).into_iter().chain(cited);
    paths
        .map(|path| digest(&case.code.tree().read(&path).ok().flatten().unwrap_or_default()))
        .collect()
}
