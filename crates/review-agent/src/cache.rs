//! Answers that were paid for already. A cache that cannot be read or written only costs a call.

use std::path::PathBuf;

use review_files::Staged;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Agent, Backend, Question, Schema};

#[derive(Serialize, Deserialize)]
struct Cached<T> {
    answer: T,
    /// What the answer rested on, besides the prompt.
    grounds: String,
}

/// The file for one question to one back end.
pub(crate) struct Slot(Option<PathBuf>);

impl Slot {
    pub(crate) fn of(agent: &Agent, question: &Question, schema: &Schema) -> Self {
        let backend = match &agent.backend {
            Backend::OpenAi(server) | Backend::Anthropic(server) => server.url.clone(),
            Backend::Command(words) => format!("{words:?} {:?}", version_of(words)),
            program => format!("{program:?}"),
        };
        let key = serde_json::json!([
            backend,
            agent.model,
            question.task,
            question.prompt.as_str(),
            schema.as_json()
        ]);
        let name = review_model::Hash::of(key.to_string()).to_string();
        Self(agent.cache.as_ref().map(|cache| cache.join(name + ".json")))
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, grounds: impl Fn(&T) -> String) -> Option<T> {
        let cached: Cached<T> = review_files::read_json(self.0.as_ref()?).ok()?;
        (cached.grounds == grounds(&cached.answer)).then_some(cached.answer)
    }

    pub(crate) fn put(&self, answer: &impl Serialize, grounds: String) {
        if let Some(path) = &self.0 {
            let _ =
                Staged::output(path, &Cached { answer, grounds }).and_then(Staged::put_in_place);
        }
    }
}

/// When the program and its scripts were last changed. Its other files may be logs, which always change.
fn version_of(words: &[String]) -> Vec<std::time::SystemTime> {
    let is_script = |word: &&String| {
        [".py", ".sh", ".js", ".mjs", ".ts", ".rb"].iter().any(|end| word.ends_with(end))
    };
    let files = words.iter().take(1).chain(words.iter().filter(is_script));
    files.filter_map(|file| std::fs::metadata(file).ok()?.modified().ok()).collect()
}
