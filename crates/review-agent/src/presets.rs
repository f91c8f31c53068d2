//! The Claude Code and Codex programs, which only read unless they are to fix something.

use std::path::Path;

use serde_json::Value;

use crate::ask::Call;
use crate::{Agent, AgentError, Meter, excerpt};

impl Agent {
    pub(crate) async fn ask_claude(&self, call: Call<'_>) -> Result<String, AgentError> {
        let (tools, mode) = if call.may_edit {
            ("Read,Grep,Glob,Edit,Write", "acceptEdits")
        } else {
            ("Read,Grep,Glob", "dontAsk")
        };
        let fixed = format!(
            "claude -p --output-format json --tools {tools} --permission-mode {mode} \
             --restricted --strict-mcp-config --safe-mode --no-session-persistence"
        );
        let words = self
            .with_model(&fixed, ["--json-schema".to_owned(), call.schema.as_json().to_string()]);
        let printed = self.launcher.output(&words, call.directory, call.prompt.as_bytes()).await?;
        let envelope: Value =
            serde_json::from_str(&printed).map_err(|_| AgentError::Failed(excerpt(&printed)))?;
        Meter::current().add(&envelope);
        match &envelope["structured_output"] {
            answer
                if envelope["subtype"] == "success"
                    && envelope["is_error"] != true
                    && !answer.is_null() =>
            {
                Ok(answer.to_string())
            }
            _ => Err(AgentError::Failed(excerpt(&format!(
                "{}: {}",
                envelope["subtype"], envelope["result"]
            )))),
        }
    }

    pub(crate) async fn ask_codex(&self, call: Call<'_>) -> Result<String, AgentError> {
        let failed = |error: std::io::Error| AgentError::Failed(format!("its files: {error}"));
        let aside = review_cleanup::temporary_directory().map_err(failed)?;
        let [schema, answer] = ["schema.json", "answer.json"].map(|name| aside.path().join(name));
        std::fs::write(&schema, call.schema.strict(true).to_string()).map_err(failed)?;

        let sandbox = if call.may_edit { "workspace-write" } else { "read-only" };
        // Codex would obey the AGENTS.md of the very change in hand. The prompt has the base's.
        let fixed = format!(
            "codex exec --sandbox {sandbox} -c project_doc_max_bytes=0 --skip-git-repo-check --ephemeral \
             --color never --ignore-rules -c web_search=disabled"
        );
        let named = [("-C", call.directory), ("--output-schema", &schema), ("-o", &answer)];
        let named =
            named.map(|(flag, path): (_, &Path)| [flag.to_owned(), path.display().to_string()]);
        let words = self.with_model(&fixed, named.concat().into_iter().chain(["-".to_owned()]));
        self.launcher.output(&words, call.directory, call.prompt.as_bytes()).await?;
        std::fs::read_to_string(answer).map_err(failed)
    }

    fn with_model(&self, fixed: &str, last: impl IntoIterator<Item = String>) -> Vec<String> {
        let model = self.model.iter().flat_map(|model| ["--model", model]);
        fixed.split(' ').chain(model).map(str::to_owned).chain(last).collect()
    }
}
