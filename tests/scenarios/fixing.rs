//! What the scenarios about `fix` share.

use review_testkit::Run;
use serde_json::{Value, json};

use crate::judging::{Court, answer};
use crate::support::each;

impl Court {
    /// A court whose pull request follows its branch, and whose test is `check.sh`.
    pub(crate) async fn for_fixing(files: &[(&str, &str)]) -> Self {
        let own = [
            ("revpin.toml", "[fix]\ntest = [[\"sh\", \"check.sh\"]]\n"),
            ("check.sh", "! grep BROKEN guide.md\n"),
        ];
        let court = Self::with_base(&[&own, files].concat()).await;
        court.git("push --quiet origin edit");
        court.github.state().follows_branch = true;
        court.agent.answers("task: triage", answer("valid", 0.9, 1));
        court
    }

    /// Lets the agent fix the remark that holds `text` by running `shell`.
    pub(crate) fn fixes(&self, text: &str, shell: &str) {
        self.agent.acts_on("fix", text, shell, json!({}));
    }

    /// Starts a thread that the agent fixes by replacing `old` in the guide.
    pub(crate) fn fixable(&self, line: u32, body: &str, old: &str, new: &str) -> String {
        self.fixes(body, &replace(old, new));
        self.thread(line, body)
    }

    pub(crate) fn fix(&self, flags: &str) -> Run {
        self.run(&format!("fix --yes {flags}"))
    }

    /// The subjects of the commits after the pull request's first, oldest first.
    pub(crate) fn subjects(&self) -> Vec<String> {
        self.git("log --reverse --format=%s main..").lines().skip(1).map(str::to_owned).collect()
    }

    pub(crate) fn is_clean(&self) -> bool {
        self.git("status --short").is_empty()
    }

    pub(crate) fn calls_for(&self, task: &str) -> usize {
        self.agent.calls().iter().filter(|call| call.task == task).count()
    }

    pub(crate) fn hook(&self, name: &str, script: &str) {
        self.write(&format!(".git/hooks/{name}"), format!("#!/bin/sh\n{script}\n"));
        self.make_executable(&format!(".git/hooks/{name}"));
    }
}

/// A shell line that edits the guide.
pub(crate) fn replace(old: &str, new: &str) -> String {
    format!("sed 's/{old}/{new}/' guide.md > edited && mv edited guide.md")
}

pub(crate) fn outcomes(fixed: &Value) -> Value {
    each(&fixed["findings"], "/outcome")
}
