//! Running a review: pin, gather, ask, merge.

use std::path::PathBuf;

use review_agent::Agent;
use review_flow::{Warnings, Workspace};
use review_model::Timestamp;
use review_triage::{Finding, Lane, LanePlan, LocalPaths, Surface, is_flow_test};

use crate::briefing::Briefing;
use crate::evidence::Evidence;
use crate::graph::Graph;
use crate::hearing::Heard;
use crate::target::{Pinned, name_of};
use crate::{
    Coverage, Extent, GraphSources, Grounding, LaneState, LanesError, PromptPack, Requirements,
    Reviewed, Synthesis, Target, TargetKind, diff, guardrails,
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
    /// How many bytes of the diff one call gets, if not 120,000.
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
    const PART_SIZE: usize = 120_000;

    /// A fast review of the diff alone, which no missing requirement stops.
    pub fn fast() -> Self {
        Self {
            fast: true,
            grounding: Grounding { diff_only: true, ..Grounding::default() },
            ..Self::default()
        }
    }
}

impl ReviewJob<'_> {
    /// Makes the review. A lane that fails is named in the result; if all do, that is an error.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Reviewed, LanesError> {
        warnings.add_all(self.options.pack.fault());
        let briefing = self.brief(workspace, warnings).await?;
        let mut heard = briefing.ask(self.agent).await?;
        let failed = heard.lanes.iter().filter(|report| report.state == LaneState::Failed);
        warnings.add_all(
            failed.map(|report| {
                format!("the {} lane did not finish: {}", report.lane, report.reason)
            }),
        );
        let roots = [briefing.pinned.snapshot.directory().to_owned()]
            .into_iter()
            .chain(workspace.checkout());
        let paths = LocalPaths { roots: roots.map(|root| root.display().to_string()).collect() };
        let (reported, pinned) = (std::mem::take(&mut heard.findings), &briefing.pinned);
        let synthesis = Synthesis::of(reported, &pinned.code, paths.roots.clone())?;
        let synthesis =
            synthesis.settled_by(self.agent, pinned.snapshot.directory(), warnings).await;
        Ok(conclude(briefing, heard, synthesis, &paths))
    }

    async fn brief(
        &self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Briefing<'_>, LanesError> {
        let pinned = self.pin(workspace, warnings).await?;
        let evidence = Evidence::gather(&pinned, self.pull()).await?;
        if self.options.grounding.linked_issues && self.pull().is_none() {
            warnings.add("`--linked-issues` reads a pull request's description, and the target is none: give its number, or pass the issue's text as `--plan FILE`");
        }
        let requirements = self.requirements(&pinned).await?;
        let graph = self
            .options
            .graph
            .gather(&pinned, self.repo(workspace), &requirements, &self.agent.launcher, warnings)
            .await?;
        Ok(Briefing {
            options: self.options,
            pull: self.pull().map(|(_, pull)| pull),
            plan: self.plan(&pinned, &graph, &evidence)?,
            guardrails: guardrails::of(&pinned)?,
            parts: diff::parts(
                &pinned.files,
                self.options.part_size.unwrap_or(ReviewOptions::PART_SIZE),
            ),
            pinned,
            requirements,
            evidence,
            graph,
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
            .or(self.options.graph.repo.clone())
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
}

fn conclude(
    briefing: Briefing<'_>,
    heard: Heard,
    Synthesis { findings, dropped, disagreements }: Synthesis,
    paths: &LocalPaths,
) -> Reviewed {
    let Briefing {
        options, pinned, requirements, guardrails, evidence, graph, plan, parts, ..
    } = briefing;
    let failed = heard.lanes.iter().filter(|report| report.state == LaneState::Failed);
    let unlisted = unlisted(&pinned, &findings);
    Reviewed {
        extent: Extent {
            only_lanes: only_lanes(options, &plan),
            dropped: dropped.len(),
            is_merged: true,
            ..pinned.extent.clone()
        },
        head: pinned.packet.head_sha.clone(),
        regions: findings.iter().map(|finding| region(&pinned, finding)).collect(),
        findings,
        open_questions: tidy(
            heard
                .questions
                .into_iter()
                .chain(disagreements)
                .chain(unlisted)
                .chain(requirements.unread()),
            paths,
        ),
        residual_risks: tidy(heard.risks.into_iter().chain(evidence.validation_gaps()), paths),
        failed_lanes: failed.map(|report| report.lane.to_string()).collect(),
        publication: None,
        coverage: Coverage {
            target: pinned.packet,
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
            prompt_pack: options.pack.summary(),
            soul: options.pack.voice_file(),
            dropped,
        },
    }
}

fn only_lanes(options: &ReviewOptions, plan: &LanePlan) -> Vec<String> {
    let leaves_out = plan.choices.iter().any(|choice| !choice.runs);
    options.lanes.iter().filter(|_| leaves_out).map(Lane::to_string).collect()
}

/// A change can break a file that it does not touch. A list of files has no such reach.
fn unlisted(pinned: &Pinned, findings: &[Finding]) -> Vec<String> {
    let is_unlisted = |finding: &&Finding| {
        pinned.extent.only_files && pinned.files.iter().all(|file| file.path != finding.path)
    };
    let question = |finding: &Finding| {
        format!("Does the finding at {} belong here? Its file was not listed.", finding.place())
    };
    findings.iter().filter(is_unlisted).map(question).collect()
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
