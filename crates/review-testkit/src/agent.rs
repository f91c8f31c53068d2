//! An agent program that answers from a script, and notes what it was asked.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use serde_json::{Value, json};
use tempfile::TempDir;

/// The script of one test. Of the rules whose text is in a call's `task: NAME` or its prompt, the last applies.
pub struct ScriptedAgent {
    program: PathBuf,
    directory: TempDir,
}

/// What the agent was asked once.
pub struct Call {
    /// The task.
    pub task: String,
    /// The prompt.
    pub prompt: String,
    /// Where it ran.
    pub directory: PathBuf,
    /// The names and values of its environment, a line each.
    pub environment: String,
}

impl ScriptedAgent {
    /// An empty script for `program`, whose `main` is [`Self::serve`].
    pub fn new(program: impl Into<PathBuf>) -> Self {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("rules"), "").unwrap();
        fs::write(directory.path().join("calls"), "").unwrap();
        Self { program: program.into(), directory }
    }

    /// The value for `--agent-command`.
    pub fn command(&self) -> String {
        format!("'{}' '{}'", self.program.display(), self.directory.path().display())
    }

    /// Gives `answer` to calls that hold `text`.
    pub fn answers(&self, text: &str, answer: Value) -> &Self {
        self.acts(text, "", answer)
    }

    /// Runs `shell` where it was started, and then gives `answer`, unless that is null or the shell failed.
    pub fn acts(&self, text: &str, shell: &str, answer: Value) -> &Self {
        self.acts_on("", text, shell, answer)
    }

    /// The same, only for calls whose task starts with `task`.
    pub fn acts_on(&self, task: &str, text: &str, shell: &str, answer: Value) -> &Self {
        append(
            &self.directory.path().join("rules"),
            &json!({ "task": task, "text": text, "shell": shell, "answer": answer }),
        );
        self
    }

    /// The calls so far.
    pub fn calls(&self) -> Vec<Call> {
        let call = |call: Value| {
            let text = |key: &str| call[key].as_str().unwrap().to_owned();
            let (task, prompt, environment) = (text("task"), text("prompt"), text("environment"));
            Call { task, prompt, environment, directory: text("directory").into() }
        };
        read(&self.directory.path().join("calls")).into_iter().map(call).collect()
    }

    /// Answers the call on standard input, from the script that the first argument names.
    pub fn serve() -> ExitCode {
        let script = PathBuf::from(std::env::args_os().nth(1).unwrap());
        let mut call: Value = serde_json::from_reader(io::stdin().lock()).unwrap();
        call["directory"] = json!(std::env::current_dir().unwrap());
        call["environment"] =
            String::from_iter(std::env::vars().map(|(name, value)| format!("{name}={value}\n")))
                .into();
        append(&script.join("calls"), &call);

        let asked = format!(
            "task: {}\n{}",
            call["task"].as_str().unwrap(),
            call["prompt"].as_str().unwrap()
        );
        let mut rules = read(&script.join("rules")).into_iter();
        let rule = rules
            .rfind(|rule| {
                asked["task: ".len()..].starts_with(rule["task"].as_str().unwrap())
                    && asked.contains(rule["text"].as_str().unwrap())
            })
            .expect("a rule applies");
        let shell = rule["shell"].as_str().unwrap();
        if !shell.is_empty() && !Command::new("sh").args(["-c", shell]).status().unwrap().success()
        {
            return ExitCode::FAILURE;
        }
        if !rule["answer"].is_null() {
            serde_json::to_writer(io::stdout(), &rule["answer"]).unwrap();
        }
        ExitCode::SUCCESS
    }
}

/// In one write, since several calls run at once.
fn append(path: &Path, value: &Value) {
    let mut file = fs::OpenOptions::new().append(true).open(path).unwrap();
    file.write_all(format!("{value}\n").as_bytes()).unwrap();
}

/// A line that is still being written is left for later.
fn read(path: &Path) -> Vec<Value> {
    let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}
