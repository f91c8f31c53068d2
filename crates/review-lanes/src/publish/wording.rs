//! The text of what is posted.

use review_agent::{Prompt, Question};
use review_forge::LONGEST_COMMENT;
use review_triage::{Anchor, Finding, code_span, cut, marker, quiet};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Run;
use crate::extent::names;

/// What a comment leaves for everything but the findings' own texts.
pub(super) const FRAME: usize = 2_000;

#[derive(Serialize, Deserialize, JsonSchema)]
struct Worded {
    /// The comment, in Markdown.
    body: String,
}

impl Run<'_> {
    /// Asks the agent, in a directory that holds nothing.
    pub(super) async fn ask<T: JsonSchema + Serialize + DeserializeOwned>(
        &mut self,
        question: Question,
    ) -> Result<T, String> {
        let (agent, empty) = (
            self.job.agent.ok_or("there is no agent")?,
            review_cleanup::temporary_directory().map_err(|error| error.to_string())?,
        );
        self.existing.expire();
        let mut answers = agent.ask_all(&[question], empty.path(), |_, _: &T| String::new()).await;
        answers.pop().ok_or("it gave no answer")?.map_err(|error| error.to_string())
    }

    /// `text` in the user's voice, if they have one and the agent manages it. A linter keeps its own.
    pub(super) async fn in_voice(&mut self, text: String) -> String {
        let is_worded = self.job.agent.is_some() && self.options.linter.is_none();
        let Some(voice) = self.job.voice.filter(|_| is_worded) else { return text };
        let prompt = Prompt::new(include_str!("../../prompts/wording.md"))
            .with("The profile", voice)
            .with_fenced("The comment", &text);
        let fault = match self.ask::<Worded>(Question { task: "wording".to_owned(), prompt }).await
        {
            Ok(Worded { body }) if body.trim().is_empty() => "its answer was empty".to_owned(),
            Ok(Worded { body }) if body.contains("SOUL.md") && !text.contains("SOUL.md") => {
                "its answer named the file".to_owned()
            }
            Ok(Worded { body }) => return self.paths.scrub(&body),
            Err(error) => error,
        };
        self.warnings.add(format!(
            "the agent could not word a comment after SOUL.md, so it is posted as it was: {fault}"
        ));
        text
    }

    pub(super) fn inline_body(&mut self, finding: &Finding, text: &str, anchor: Anchor) -> String {
        let stands_at = [anchor.start_line.unwrap_or(anchor.line), anchor.line];
        let is_moved = finding.lines() != Some(stands_at) || finding.side != anchor.side;
        // A suggestion would replace the lines that the comment stands on.
        let (place, text) = if is_moved {
            (format!(" at {}", place_of(finding)), text.replace("```suggestion", "```"))
        } else {
            (String::new(), text.to_owned())
        };
        self.inline_entry(finding, &place, &text)
    }

    pub(super) fn inline_entry(&mut self, finding: &Finding, place: &str, text: &str) -> String {
        let entry = self.entry(finding, place, text, LONGEST_COMMENT - FRAME);
        format!("{entry}\n\n{}", marker::line(&finding.marker()))
    }

    /// The finding's severity, `place`, `text` of at most `room` characters, and who found it.
    pub(super) fn entry(
        &mut self,
        finding: &Finding,
        place: &str,
        text: &str,
        room: usize,
    ) -> String {
        let (mut shown, mut kept) = (quiet(text), room);
        if shown.chars().count() > room {
            self.warnings.add(format!(
                "the finding at {} is too long for a comment, so it is cut short there",
                finding.place()
            ));
        }
        // Making it harmless can make it longer.
        while shown.chars().count() > room {
            kept = kept * 9 / 10;
            shown = quiet(&cut(text, kept, "")) + "\n\n(cut short)";
        }
        let lanes = names(finding.lanes());
        let by = if lanes.is_empty() {
            String::new()
        } else {
            format!("\n\n<sub>Found by {lanes}</sub>")
        };
        // A listing, a quote or a heading has to start its line.
        let is_sentence = shown
            .strip_prefix(['`', '"', '\''])
            .unwrap_or(&shown)
            .starts_with(|first: char| !"`#>-+*~|[<=".contains(first) && !first.is_ascii_digit());
        let gap = if is_sentence { " " } else { "\n\n" };
        format!("**{}**{place}:{gap}{shown}{by}", finding.severity)
    }
}

pub(super) fn place_of(finding: &Finding) -> String {
    code_span(&cut(&finding.place(), 300, "…"))
}
