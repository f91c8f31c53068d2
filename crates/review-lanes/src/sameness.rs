//! Asking the agent whether two remarks are about one problem.

use std::fmt::Display;
use std::path::Path;

use review_agent::{Agent, Prompt, Question};
use review_flow::Warnings;
use review_model::Comment;
use review_triage::{Finding, Merged};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Synthesis;

const TASK: &str = "duplicate";

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Judgement {
    /// Whether the one makes the other needless.
    duplicate: bool,
}

fn shown(finding: &Finding) -> String {
    format!("{}\n\n{}", finding.place(), finding.text())
}

pub(crate) fn of_comment(finding: &Finding, comment: &Comment) -> Question {
    let prompt = Prompt::new(include_str!("../prompts/duplicate.md"))
        .with_fenced("The finding", &shown(finding))
        .with_fenced("The comment", comment.body());
    Question { task: TASK.to_owned(), prompt }
}

pub(crate) fn of_findings(first: &Finding, second: &Finding) -> Question {
    let prompt = Prompt::new(include_str!("../prompts/same.md"))
        .with_fenced("The first finding", &shown(first))
        .with_fenced("The second finding", &shown(second));
    Question { task: TASK.to_owned(), prompt }
}

/// A failure is a no, with a warning that names the two.
pub(crate) fn is_same(
    judged: Result<Judgement, impl Display>,
    [new, old]: [&str; 2],
    warnings: &mut Warnings,
) -> bool {
    let note = |error| {
        warnings.add(format!(
            "the agent could not tell if {new} repeats {old}, so it is taken as new: {error}"
        ))
    };
    judged.map_err(note).is_ok_and(|judged| judged.duplicate)
}

impl Synthesis {
    /// Also merges what several lanes put in different words, where `agent` takes it for one problem.
    pub(crate) async fn settled_by(
        self,
        agent: &Agent,
        directory: &Path,
        warnings: &mut Warnings,
    ) -> Self {
        let merged = Merged { findings: self.findings, disagreements: self.disagreements };
        let (pairs, all) = (merged.doubts(), &merged.findings);
        let questions = Vec::from_iter(
            pairs.iter().map(|&[first, second]| of_findings(&all[first], &all[second])),
        );
        let answers = agent.ask_all(&questions, directory, |_, _: &Judgement| String::new()).await;
        let mut same = Vec::new();
        for ([first, second], answer) in pairs.into_iter().zip(answers) {
            if is_same(answer, [&all[second].place(), &all[first].place()], warnings) {
                same.push([first, second]);
            }
        }
        let Merged { findings, disagreements } = merged.joining(&same);
        Self { findings, disagreements, dropped: self.dropped }
    }
}
