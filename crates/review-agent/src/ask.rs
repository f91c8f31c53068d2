//! Asking: several questions at once, each in a context of its own, each answer checked.

use std::cell::Cell;
use std::path::Path;

use futures_util::{StreamExt, stream};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cache::Slot;
use crate::{Agent, AgentError, Backend, Meter, Prompt, Schema};

/// Before more calls than this, the user is told how many.
const MANY_CALLS: usize = 15;

/// One thing to ask.
#[derive(Clone, Debug)]
pub struct Question {
    /// What kind of thing, such as `triage`.
    pub task: String,
    /// All that the agent is told.
    pub prompt: Prompt,
}

/// Is told how asking goes.
#[derive(Clone, Copy)]
pub struct Watch {
    /// Gets a line for the user.
    pub note: fn(&str),
    /// Gets how many questions are done, and how many there are.
    pub progress: fn(usize, usize),
}

#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    task: &'a str,
    pub(crate) prompt: &'a str,
    pub(crate) schema: &'a Schema,
    pub(crate) directory: &'a Path,
    pub(crate) may_edit: bool,
}

impl Agent {
    /// The answer to each of `questions`, in their order, from an agent that reads `directory`.
    ///
    /// A kept answer is used again while `grounds` gives for it, and its question's position, what it gave then.
    pub async fn ask_all<T: JsonSchema + Serialize + DeserializeOwned>(
        &self,
        questions: &[Question],
        directory: &Path,
        grounds: impl Fn(usize, &T) -> String,
    ) -> Vec<Result<T, AgentError>> {
        let schema = &Schema::of::<T>();
        let slots: Vec<Slot> =
            questions.iter().map(|question| Slot::of(self, question, schema)).collect();
        let mut answers: Vec<_> = slots
            .iter()
            .enumerate()
            .map(|(index, slot)| slot.get(|kept| grounds(index, kept)).map(Ok))
            .collect();
        let open: Vec<usize> =
            (0..questions.len()).filter(|&index| answers[index].is_none()).collect();
        if questions.len() > MANY_CALLS {
            let (calls, all, jobs) = (open.len(), questions.len(), self.jobs);
            let noun = if calls == 1 { "call" } else { "calls" };
            let rest = if calls < all {
                format!("; the rest of the {all} answers are cached")
            } else {
                String::new()
            };
            (self.watch.note)(&format!(
                "this makes {calls} {noun} to the agent, up to {jobs} at a time{rest}"
            ));
        }

        let done = Cell::new(0);
        let ask = async |&index: &usize| {
            (self.watch.progress)(done.get(), open.len());
            let Question { task, prompt } = &questions[index];
            let answer = self
                .checked(Call { task, prompt: prompt.as_str(), schema, directory, may_edit: false })
                .await;
            answer.iter().for_each(|answer| slots[index].put(answer, grounds(index, answer)));
            done.update(|done| done + 1);
            (self.watch.progress)(done.get(), open.len());
            (index, answer)
        };
        let asked: Vec<_> =
            stream::iter(open.iter().map(ask)).buffer_unordered(self.jobs.max(1)).collect().await;
        asked.into_iter().for_each(|(index, answer)| answers[index] = Some(answer));
        answers.into_iter().flatten().collect()
    }

    /// Lets the agent edit the files in `directory`, and returns what it says of that.
    pub async fn edit<T: JsonSchema + DeserializeOwned>(
        &self,
        question: &Question,
        directory: &Path,
    ) -> Result<T, AgentError> {
        let (task, prompt) = (&question.task, question.prompt.as_str());
        self.checked(Call { task, prompt, schema: &Schema::of::<T>(), directory, may_edit: true })
            .await
    }

    /// An answer that does not fit gets one more try, with the reason.
    async fn checked<T: DeserializeOwned>(&self, call: Call<'_>) -> Result<T, AgentError> {
        let fault = match call.schema.read(&self.call(call).await?) {
            Ok(answer) => return Ok(answer),
            Err(fault) => Prompt::fence(&fault),
        };
        let prompt = format!(
            "{}\n## Answer again\n\nYour last answer did not fit the schema. Give only JSON that does.\n\n{fault}\n",
            call.prompt
        );
        call.schema
            .read(&self.call(Call { prompt: &prompt, ..call }).await?)
            .map_err(AgentError::Nonsense)
    }

    async fn call(&self, call: Call<'_>) -> Result<String, AgentError> {
        Meter::current().start_call()?;
        let answer = async {
            match &self.backend {
                Backend::Command(words) => {
                    let input = serde_json::json!({ "task": call.task, "prompt": call.prompt, "schema": call.schema.as_json() });
                    self.launcher
                        .output(words, call.directory, format!("{input}\n").as_bytes())
                        .await
                }
                Backend::Claude => self.ask_claude(call).await,
                Backend::Codex => self.ask_codex(call).await,
                Backend::OpenAi(server) => self.ask_openai(server, call).await,
                Backend::Anthropic(server) => self.ask_anthropic(server, call).await,
            }
        };
        tokio::time::timeout(self.timeout, answer)
            .await
            .unwrap_or(Err(AgentError::TimedOut(self.timeout)))
    }
}
