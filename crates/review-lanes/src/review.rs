//! Running a review: pin, gather, ask, merge.

use std::path::PathBuf;

use review_agent::{Agent, AgentError, Question};
use review_flow::{Warnings, Workspace};
use review_model::Timestamp;
use review_triage::{Finding, Lane, LaneChoice, LanePlan, LocalPaths, Surface, is_flow_test};

use crate::answer::{LaneAnswer, task_of};
use crate::briefing::Briefing;
use crate::evidence::Evidence;
use crate::graph::Graph;
use crate::target::{Pinned, name_of};
use crate::{
    Coverage, GraphSources, Grounding, LaneReport, LaneState, LanesError, PromptPack, Requirements,
    Reviewed, RuleCheck, Synthesis, Target, TargetKind, diff, guardrails,
};

/// A review.
pub struct ReviewJob<'a> {
    /// What is reviewed.
    pub target: Target<'a>,
    /// Who reviews it.
    pub agent: &'a Agent,
    /// The directory under which the snapshot is made, and removed again.
    pub snapshots: PathBuf,
    /// The time.
    pub now: Timestamp,
    /// How it is reviewed.
    pub options: &'a ReviewOptions,
}

/// How a review is made. The default is a full one, from the repository alone.
#[derive(Default)]
pub struct ReviewOptions {
    /// Whether fewer workers do, if the change allows it.
    pub fast: bool,
    /// The lanes, where they are not to be chosen by rule.
    pub lanes: Vec<Lane>,
    /// How many bytes of the diff one call gets, if not [`Self::PART_SIZE`].
    pub part_size: Option<usize>,
    /// Where requirements come from.
    pub grounding: Grounding,
    /// Where hints come from.
    pub graph: GraphSources,
    /// The user's lenses.
    pub pack: PromptPack,
}

impl ReviewOptions {
    /// About 30,000 tokens.
    pub const PART_SIZE: usize = 120_000;

    /// A fast review of the diff alone, which no missing requirement stops.
    pub fn fast() -> Self {
        Self {
            fast: true,
            grounding: Grounding { diff_only: true, ..Grounding::default() },
            ..Self::default()
        }
    }
}

/// What the lanes have said so far.
#[derive(Default)]
struct Heard {
    lanes: Vec<LaneReport>,
    findings: Vec<Finding>,
    questions: Vec<String>,
    risks: Vec<String>,
    matrix: Vec<RuleCheck>,
}

impl ReviewJob<'_> {
    /// Makes the review. A lane that fails is named in the result; if all do, that is an error.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Reviewed, LanesError> {
        warnings.add_all(self.options.pack.fault());
        let pinned = self.pin(workspace, warnings).await?;
        let evidence = Evidence::gather(&pinned, self.pull()).await?;
        let requirements = self.requirements(&pinned).await?;
        let graph = self
            .options
            .graph
            .gather(&pinned, self.repo(workspace), &requirements, &self.agent.launcher)
            .await?;
        let plan = self.plan(&pinned, &graph, &evidence)?;
        let guardrails = guardrails::of(&pinned)?;
        let parts =
            diff::parts(&pinned.files, self.options.part_size.unwrap_or(ReviewOptions::PART_SIZE));
        let briefing = Briefing {
            options: self.options,
            target: &pinned.packet,
            pull: self.pull().map(|(_, pull)| pull),
            requirements: &requirements,
            guardrails: &guardrails,
            evidence: &evidence,
            parts: &parts,
        };
        let heard = self.ask(&plan, &briefing, &graph, &pinned).await?;

        let checkout = workspace.checkout().map(|root| root.display().to_string());
        let paths = LocalPaths { roots: checkout.into_iter().collect(), files: Vec::new() };
        let Synthesis { findings, dropped, disagreements } =
            Synthesis::of(heard.findings, &pinned.code, paths.roots.clone())?;
        let unread = requirements.sources.iter().filter_map(|source| {
            Some(format!(
                "{} was not read{}: {}.",
                source.reference,
                if source.fetched { " in full" } else { "" },
                source.problem.as_ref()?
            ))
        });
        let failed = heard.lanes.iter().filter(|report| report.state == LaneState::Failed);
        warnings.add_all(
            failed.clone().map(|report| {
                format!("the {} lane did not finish: {}", report.lane, report.reason)
            }),
        );
        Ok(Reviewed {
            head: pinned.packet.head_sha.clone(),
            regions: findings.iter().map(|finding| region(&pinned, finding)).collect(),
            findings,
            open_questions: tidy(
                heard.questions.into_iter().chain(disagreements).chain(unread),
                &paths,
            ),
            residual_risk: tidy(heard.risks.into_iter().chain(evidence.validation_gaps()), &paths),
            failed_lanes: failed.map(|report| report.lane.to_string()).collect(),
            publication: None,
            coverage: Coverage {
                target: pinned.packet.clone(),
                mode: if plan.is_fast { "fast" } else { "full" },
                not_fast_because: plan.not_fast_because,
                parts: parts.len(),
                lanes: heard.lanes,
                requirements,
                guardrails: guardrails.into_iter().map(|(file, _)| file).collect(),
                guardrail_matrix: heard.matrix,
                checks: evidence
                    .checks
                    .iter()
                    .map(|check| format!("{}: {}", check.name, check.state))
                    .collect(),
                graph: graph.packet,
                prompt_pack: self.options.pack.summary(),
                soul: self.options.pack.voice_file(),
                dropped,
            },
        })
    }

    /// A branch's name says nothing of files, or of edits that are not committed to it.
    async fn requirements(&self, pinned: &Pinned) -> Result<Requirements, LanesError> {
        let is_of_branch =
            matches!(pinned.packet.kind, TargetKind::PullRequest | TargetKind::BranchDiff);
        let branch = if is_of_branch { &pinned.packet.head_ref } else { "" };
        self.options.grounding.ground(self.pull(), branch, &self.agent.launcher).await
    }

    fn repo(&self, workspace: &Workspace) -> String {
        let on_github = self
            .pull()
            .map(|(_, pull)| pull.id.repo().clone())
            .or_else(|| Some(workspace.remote()?.repo));
        on_github.map_or_else(
            || workspace.repository().map(|clone| name_of(&clone)).unwrap_or_default(),
            |repo| repo.to_string(),
        )
    }

    fn plan(
        &self,
        pinned: &Pinned,
        graph: &Graph,
        evidence: &Evidence,
    ) -> Result<LanePlan, LanesError> {
        let surface = Surface {
            files: pinned.files.iter().map(|file| (file.path.as_str(), &file.patch)).collect(),
            neighbours: graph.neighbours(),
            has_flow_tests: pinned
                .code
                .tree()
                .entries()?
                .iter()
                .any(|file| is_flow_test(&file.path)),
            is_cross_repo: self
                .pull()
                .is_some_and(|(_, pull)| pull.head_repo.as_ref() != Some(pull.id.repo())),
            is_disputed: evidence.is_disputed,
        };
        Ok(LanePlan::new(&surface, self.options.fast, &self.options.lanes))
    }

    async fn ask(
        &self,
        plan: &LanePlan,
        briefing: &Briefing<'_>,
        graph: &Graph,
        pinned: &Pinned,
    ) -> Result<Heard, LanesError> {
        let mut heard = Heard::default();
        for choice in &plan.choices {
            heard.lanes.push(prepare(choice, graph).await);
        }
        let workers = plan.workers();
        let questions_for = |lanes: &Vec<Lane>| {
            let own = plan
                .choices
                .iter()
                .zip(&heard.lanes)
                .filter(|(choice, _)| lanes.contains(&choice.lane));
            let own = Vec::from_iter(own.map(|(choice, report)| (choice, &*report.graph_calls)));
            briefing.questions(lanes, &graph.focus(&own))
        };
        let questions: Vec<Question> = workers.iter().flat_map(questions_for).collect();
        // The prompt names the commit, so an answer rests on nothing else.
        let answers = self
            .agent
            .ask_all(&questions, pinned.snapshot.directory(), |_, _: &LaneAnswer| String::new())
            .await;
        if let Some(Err(error)) = answers.first().filter(|_| answers.iter().all(Result::is_err)) {
            return Err(LanesError::NoAnswer(format!(
                "the agent was asked for {}, and {error}",
                questions[0].task
            )));
        }
        let parts = briefing.parts.len();
        for (index, answer) in answers.into_iter().enumerate() {
            let lanes = &workers[index / parts];
            match answer {
                Ok(answer) => heard.add(lanes, answer),
                Err(error) => heard.fail(lanes, &error, (parts > 1).then_some(index % parts + 1)),
            }
        }
        Ok(heard)
    }
}

/// Makes a chosen lane's own calls to the graph.
async fn prepare(choice: &LaneChoice, graph: &Graph) -> LaneReport {
    let skipped = LaneReport {
        lane: choice.lane,
        state: LaneState::Skipped,
        reason: choice.reason.clone(),
        packet_routes_used: Vec::new(),
        graph_calls: Vec::new(),
        verified_paths: Vec::new(),
    };
    if !choice.runs {
        return skipped;
    }
    let graph_calls = graph.own_calls(choice).await;
    LaneReport {
        state: LaneState::Done,
        packet_routes_used: graph.routes_for(choice.lane),
        graph_calls,
        ..skipped
    }
}

impl Heard {
    fn add(&mut self, lanes: &[Lane], answer: LaneAnswer) {
        self.findings
            .extend(answer.findings.into_iter().map(|reported| reported.into_finding(lanes)));
        self.questions.extend(answer.open_questions);
        self.risks.extend(answer.residual_risks);
        self.risks.extend(
            answer
                .graph_risks
                .iter()
                .map(|risk| format!("From the graph, and not confirmed: {risk}")),
        );
        self.matrix.extend(answer.guardrails);
        let paths =
            answer.verified_paths.iter().filter_map(|path| LocalPaths::default().relative(path));
        for report in self.lanes.iter_mut().filter(|report| lanes.contains(&report.lane)) {
            report.verified_paths.extend(paths.clone());
        }
    }

    fn fail(&mut self, lanes: &[Lane], error: &AgentError, part: Option<usize>) {
        let part = part.map(|part| format!("on part {part} of the diff, ")).unwrap_or_default();
        self.risks.push(format!("The {} lane did not review all of the change.", task_of(lanes)));
        for report in self.lanes.iter_mut().filter(|report| lanes.contains(&report.lane)) {
            (report.state, report.reason) = (LaneState::Failed, format!("{part}{error}"));
        }
    }
}

/// Each once, without local paths.
fn tidy(remarks: impl Iterator<Item = String>, paths: &LocalPaths) -> Vec<String> {
    let mut kept = Vec::new();
    for remark in remarks.map(|remark| paths.scrub(remark.trim())) {
        if !remark.is_empty() && !kept.contains(&remark) {
            kept.push(remark);
        }
    }
    kept
}

fn region(pinned: &Pinned, finding: &Finding) -> String {
    let file = pinned.files.iter().find(|file| file.path == finding.path);
    file.and_then(|file| file.region(finding)).unwrap_or_default()
}
