//! What the scenarios about threads share: a pull request, and an agent to judge it.

use std::ops::Deref;

use review_testkit::{Run, ScriptedAgent};
use serde_json::{Value, json};

use crate::support::{agent, each};
use crate::world::World;

/// It derefs to the world.
pub(crate) struct Court {
    world: World,
    pub(crate) agent: ScriptedAgent,
}

impl Deref for Court {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

/// An answer that cites the first `lines` lines of the guide that are not blank, and raises no severity.
pub(crate) fn answer(assessment: &str, confidence: f64, lines: u32) -> Value {
    let evidence =
        Vec::from_iter((1..=lines).map(|line| json!({ "path": "guide.md", "line": 2 * line - 1 })));
    json!({ "assessment": assessment, "confidence": confidence, "evidence": evidence, "explanation": "The guide says so.", "severity": "P3" })
}

/// `answer` with one more key.
pub(crate) fn with(mut answer: Value, key: &str, value: impl Into<Value>) -> Value {
    answer[key] = value.into();
    answer
}

impl Court {
    pub(crate) async fn new() -> Self {
        Self::with_base(&[]).await
    }

    pub(crate) async fn with_base(files: &[(&str, &str)]) -> Self {
        let world = World::with_base(files).await;
        world.github.state().token = Some("token-of-the-author".into());
        world.github.state().viewer = Some("author".into());
        world.git("remote add origin ../remote.git");
        Self { world, agent: agent() }
    }

    /// Lets ana start a thread on a line of the guide, and returns its id.
    pub(crate) fn thread(&self, line: u32, body: &str) -> String {
        self.thread_by("ana", "guide.md", line, body)
    }

    pub(crate) fn thread_by(&self, login: &str, path: &str, line: u32, body: &str) -> String {
        let mut state = self.github.state();
        let position = state.thread(Some(login), path, Some(line), body);
        state.thread_id(position)
    }

    /// The same, for a thread that the agent will give `answer` about.
    pub(crate) fn judged(&self, line: u32, body: &str, answer: Value) -> String {
        self.agent.answers(&format!("wrote:\n{body}"), answer);
        self.thread(line, body)
    }

    /// Runs a command on the pull request, with no agent.
    pub(crate) fn unaided(&self, arguments: &str) -> Run {
        self.here(arguments).env("GH_REPO", "acme/guide")
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        self.unaided(arguments).env("REVPIN_AGENT_COMMAND", self.agent.command())
    }

    pub(crate) fn triage(&self) -> Value {
        self.run("triage 7 --json").ok().json()
    }

    pub(crate) fn dispositions(&self) -> Value {
        each(&self.triage()["threads"], "/disposition")
    }

    /// The bodies of the replies in the thread at `position`.
    pub(crate) fn replies(&self, position: usize) -> Vec<String> {
        let replies = self.github.state().threads[position][1..].to_vec();
        replies.iter().map(|reply| reply["body"].as_str().unwrap().to_owned()).collect()
    }

    pub(crate) fn reply_counts(&self) -> Vec<usize> {
        self.github.state().threads.iter().map(|comments| comments.len() - 1).collect()
    }

    pub(crate) fn resolved(&self) -> Vec<bool> {
        self.github.state().threads.iter().map(|it| !it[0]["resolved_by"].is_null()).collect()
    }
}
