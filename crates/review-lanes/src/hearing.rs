//! Asking the workers, all at once, and collecting what they say.

use review_agent::{Agent, AgentError, Question};
use review_triage::{Finding, Lane, LaneChoice, LocalPaths};

use crate::answer::{LaneAnswer, task_of};
use crate::briefing::Briefing;
use crate::graph::Graph;
use crate::{LaneReport, LaneState, LanesError, RuleCheck};

/// What the lanes have said so far.
#[derive(Default)]
pub(crate) struct Heard {
    pub(crate) lanes: Vec<LaneReport>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) questions: Vec<String>,
    pub(crate) risks: Vec<String>,
    pub(crate) matrix: Vec<RuleCheck>,
}

impl Briefing<'_> {
    pub(crate) async fn ask(&self, agent: &Agent) -> Result<Heard, LanesError> {
        let mut heard = Heard::default();
        for choice in &self.plan.choices {
            heard.lanes.push(prepare(choice, &self.graph).await);
        }
        let workers = self.plan.workers();
        let questions_for = |lanes: &Vec<Lane>| {
            let own = self
                .plan
                .choices
                .iter()
                .zip(&heard.lanes)
                .filter(|(choice, _)| lanes.contains(&choice.lane));
            let own = Vec::from_iter(own.map(|(choice, report)| (choice, &*report.graph_calls)));
            self.questions(lanes, &self.graph.focus(&own))
        };
        let questions: Vec<Question> = workers.iter().flat_map(questions_for).collect();
        // The prompt names the commit, so an answer rests on nothing else.
        let grounds = |_, _: &LaneAnswer| String::new();
        let answers = agent.ask_all(&questions, self.pinned.snapshot.directory(), grounds).await;
        if let Some(Err(error)) = answers.first().filter(|_| answers.iter().all(Result::is_err)) {
            return Err(LanesError::NoAnswer(format!(
                "the agent was asked for {}, and {error}",
                questions[0].task
            )));
        }
        let parts = self.parts.len();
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
