//! What the scenarios about findings share: a pull request that changes code, and an agent to review it.

use std::ops::Deref;

use review_testkit::{Call, Run, ScriptedAgent};
use serde_json::{Value, json};

use crate::support::agent;
use crate::world::World;

pub(crate) const CART: &str = "src/cart.py";
pub(crate) const BY_ZERO: &str = "An empty cart makes `mean` divide by zero.";
pub(crate) const POST_INLINE: &str = "POST /api/v3/repos/acme/guide/pulls/7/comments";

/// It derefs to the world.
pub(crate) struct Shop {
    world: World,
    pub(crate) agent: ScriptedAgent,
}

impl Deref for Shop {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

/// `mean` is on lines 1 to 5, and `ship` on 38 to 45.
fn cart() -> String {
    let mean = "def mean(prices):\n    total = sum(prices)\n    count = max(len(prices), 1)\n    share = total / count\n    return share\n";
    let ship = "def ship(weight):\n    a = 1\n    b = 2\n    c = 3\n    d = 4\n    rate = 5\n    e = 6\n    return weight * rate\n";
    format!("{mean}{}{ship}", String::from_iter((6..38).map(|line| format!("N{line} = {line}\n"))))
}

pub(crate) fn finding(line: u32, severity: &str, body: &str) -> Value {
    json!({ "path": CART, "line": line, "side": "RIGHT", "severity": severity, "lane": "correctness", "body": body })
}

/// A SARIF result on a line of `path`.
pub(crate) fn result(path: &str, line: u32, text: &str) -> Value {
    let place = json!({ "artifactLocation": { "uri": path }, "region": { "startLine": line } });
    json!({ "message": { "text": text }, "locations": [{ "physicalLocation": place }] })
}

pub(crate) fn run_of(tool: &str, results: &[Value]) -> Value {
    json!({ "tool": { "driver": { "name": tool } }, "results": results })
}

impl Shop {
    /// GitHub's hunks of the cart are lines 1 to 6, and 40 to 45. The agent finds nothing.
    pub(crate) async fn new() -> Self {
        Self::with_base(&[]).await
    }

    pub(crate) async fn with_base(files: &[(&str, &str)]) -> Self {
        let world = World::with_base(&[&[(CART, &*cart())], files].concat()).await;
        world.git("checkout main -- guide.md");
        world.edit(CART, "max(len(prices), 1)", "len(prices)");
        world.edit(CART, "rate = 5", "rate = 50");
        world.push();
        let shop = Self { world, agent: agent() };
        shop.agent.answers("", json!({ "findings": [] }));
        shop
    }

    pub(crate) fn head(&self) -> String {
        self.github.state().pulls[0].head.clone()
    }

    pub(crate) fn finds(&self, task: &str, findings: &[Value]) {
        self.agent.answers(&format!("task: {task}\n"), json!({ "findings": findings }));
    }

    pub(crate) fn with_agent(&self, run: Run) -> Run {
        run.env("REVPIN_AGENT_COMMAND", self.agent.command()).arg("--no-cache")
    }

    pub(crate) fn review(&self, arguments: &str) -> Run {
        self.with_agent(self.here(&format!("review {arguments}")).env("GH_REPO", "acme/guide"))
    }

    /// Publishes `findings` about the head, with no agent.
    pub(crate) fn publish(&self, findings: &[Value], more: &str) -> Run {
        self.write(
            "../findings.json",
            json!({ "head": self.head(), "findings": findings }).to_string(),
        );
        self.publish_file(more)
    }

    /// Publishes a SARIF log of these `runs`.
    pub(crate) fn publish_runs(&self, runs: &[Value], more: &str) -> Run {
        self.write("../findings.json", json!({ "version": "2.1.0", "runs": runs }).to_string());
        self.publish_file(more)
    }

    pub(crate) fn publish_file(&self, more: &str) -> Run {
        self.here(&format!("publish 7 --repo acme/guide --from ../findings.json {more}"))
    }

    /// The last call for `task`.
    pub(crate) fn call(&self, task: &str) -> Call {
        self.agent.calls().into_iter().rfind(|call| call.task == task).unwrap()
    }

    /// The first comment of each thread.
    pub(crate) fn inline(&self) -> Value {
        self.github.state().threads.iter().map(|thread| thread[0].clone()).collect()
    }

    /// The bodies of the conversation.
    pub(crate) fn general(&self) -> Vec<String> {
        self.github
            .state()
            .comments
            .iter()
            .map(|comment| comment["body"].as_str().unwrap().to_owned())
            .collect()
    }
}

/// Expects the three keys that scripts rely on.
#[track_caller]
pub(crate) fn assert_ends(published: &Value, outcome: &str, total: usize, commented: usize) {
    let keys = ["outcome", "totalFindings", "commentedFindings"].map(|key| published[key].clone());
    assert_eq!(keys, [json!(outcome), json!(total), json!(commented)], "{published:#}");
}

#[track_caller]
pub(crate) fn assert_holds(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

#[track_caller]
pub(crate) fn assert_lacks(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(!text.contains(part), "{part:?} is in:\n{text}"));
}
