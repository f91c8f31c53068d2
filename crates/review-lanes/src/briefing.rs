//! What each worker is told. It holds no time and no local path, so that an answer can be cached.

use review_agent::{Prompt, Question};
use review_forge::Pull;
use review_triage::{Lane, LanePlan};

use crate::answer::task_of;
use crate::evidence::Evidence;
use crate::graph::Graph;
use crate::target::Pinned;
use crate::{Requirement, Requirements, ReviewOptions, TargetKind, TargetPacket};

/// All that is known before the first worker starts.
pub(crate) struct Briefing<'a> {
    pub(crate) options: &'a ReviewOptions,
    pub(crate) pull: Option<&'a Pull>,
    pub(crate) pinned: Pinned,
    pub(crate) requirements: Requirements,
    pub(crate) guardrails: Vec<(String, String)>,
    pub(crate) evidence: Evidence,
    pub(crate) graph: Graph,
    pub(crate) plan: LanePlan,
    pub(crate) parts: Vec<String>,
}

fn instructions(lane: Lane) -> &'static str {
    match lane {
        Lane::Approach => include_str!("../prompts/approach.md"),
        Lane::Correctness => include_str!("../prompts/correctness.md"),
        Lane::Guardrail => include_str!("../prompts/guardrail.md"),
        Lane::Contract => include_str!("../prompts/contract.md"),
        Lane::Database => include_str!("../prompts/database.md"),
        Lane::Security => include_str!("../prompts/security.md"),
        Lane::E2e => include_str!("../prompts/e2e.md"),
    }
}

impl Briefing<'_> {
    /// A question for each part of the diff, to the worker for `lanes`.
    pub(crate) fn questions(&self, lanes: &[Lane], graph_focus: &str) -> Vec<Question> {
        let mut prompt = Prompt::new(include_str!("../prompts/common.md"));
        for &lane in lanes {
            prompt = prompt.with(&format!("Your lane: {lane}"), instructions(lane));
        }
        for (file, text) in self.options.pack.lenses(lanes) {
            prompt = prompt.with(&format!("Lens: {file}"), text);
        }
        let prompt = self.with_context(prompt).with_fenced("Hints from the graph", graph_focus);
        let question = |(index, part): (usize, &String)| {
            let title = match self.parts.len() {
                1 => "The diff".to_owned(),
                all => format!(
                    "The diff, part {} of {all}: the other parts are reviewed separately",
                    index + 1
                ),
            };
            Question { task: task_of(lanes), prompt: prompt.clone().with_fenced(&title, part) }
        };
        self.parts.iter().enumerate().map(question).collect()
    }

    fn with_context(&self, prompt: Prompt) -> Prompt {
        let (grounding, evidence) = (&self.options.grounding, &self.evidence);
        let description = self.pull.map(|pull| format!("{}\n\n{}", pull.title, pull.body));
        let requirements =
            Vec::from_iter(self.requirements.sources.iter().map(Requirement::in_full));
        let rules = self.guardrails.iter().map(|(file, text)| format!("=== {file}\n{text}\n"));
        prompt
            .with_fenced("The target", &self.target())
            .with_fenced(
                "The pull request's title and description",
                &description.unwrap_or_default(),
            )
            .with_fenced("The commits", &evidence.commits.join("\n"))
            .with_fenced("The requirements", &requirements.join("\n\n"))
            .with_fenced(
                "The plan to review against",
                grounding.plan.as_ref().map_or("", |plan| &plan.text),
            )
            .with(
                "Acceptance criteria",
                &String::from_iter(grounding.criteria.iter().map(|it| format!("- {it}\n"))),
            )
            .with_fenced(
                "The repository's rules, from the base, to hold the change to",
                &String::from_iter(rules),
            )
            .with_fenced("Check results", &evidence.check_results())
            .with_fenced("Earlier comments", &evidence.remarks.join("\n"))
    }

    fn target(&self) -> String {
        let TargetPacket {
            kind,
            name,
            base_sha,
            head_sha,
            diff_checksum,
            included_files,
            excluded_scope,
            ..
        } = &self.pinned.packet;
        let whole = if *kind == TargetKind::FileList {
            "These files are reviewed whole, so every line is shown as added.\n"
        } else {
            ""
        };
        let files = included_files.iter().map(|file| {
            format!("- {}{}\n", file.path, if file.checksum.is_some() { "" } else { " (removed)" })
        });
        let excluded = excluded_scope.iter().map(|what| format!("Not under review: {what}\n"));
        let base = base_sha.as_deref().unwrap_or("none");
        let head = format!(
            "{name}\nBase: {base}\nHead: {head_sha}\nSHA-256 of the diff: {diff_checksum}\n{whole}"
        );
        [head].into_iter().chain(files).chain(excluded).collect()
    }
}
