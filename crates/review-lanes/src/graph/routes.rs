//! Calling a graph server, whose tools are known only by what they are for.

use review_agent::{Launcher, McpClient, McpServer, McpTool};
use review_triage::cut;
use serde_json::{Map, Value, json};

use super::{Gap, Hint, Section};

pub(super) const PROTOCOL: &str = "get_routing_protocol";
const LONGEST_EVIDENCE: usize = 2_000;
const MOST_RESULTS: usize = 10;

const REPO_ARGUMENTS: [&str; 5] = ["repo", "repository", "project", "repo_name", "project_name"];

/// What a route is asked about.
#[derive(Clone, Copy)]
pub(super) enum Seed<'a> {
    Repo,
    Document(&'a str),
    File(&'a str),
    Symbol(&'a str),
    Text(&'a str),
}

impl<'a> Seed<'a> {
    pub(super) fn text(self) -> &'a str {
        match self {
            Self::Repo => "",
            Self::Document(text) | Self::File(text) | Self::Symbol(text) | Self::Text(text) => text,
        }
    }

    /// The names that an argument for it may have, the likeliest first.
    fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::Repo => &[],
            Self::Document(_) => {
                &["slug_or_uuid", "slug", "document_slug", "documentId", "ticket", "id", "query"]
            }
            Self::File(_) => &["path", "file", "file_path", "paths", "files", "target", "query"],
            Self::Symbol(_) => &[
                "symbol",
                "qualified_name",
                "name",
                "function_name",
                "target",
                "query",
                "pattern",
                "regex",
            ],
            Self::Text(_) => &["query", "text"],
        }
    }
}

/// A session with a server that has given its protocol.
pub(super) struct Routes {
    client: McpClient,
    pub(super) protocol: String,
    pub(super) repo: String,
}

impl Routes {
    pub(super) async fn open(
        server: &McpServer,
        launcher: &Launcher,
        repo: &str,
    ) -> Result<Self, String> {
        let failed = |error| format!("the graph server gave no answer ({error})");
        let client = McpClient::connect(server, launcher).await.map_err(failed)?;
        let tool = client.tool(PROTOCOL).ok_or(format!("the graph server has no `{PROTOCOL}`"))?;
        let protocol = client.call(tool, Map::new()).await.map_err(failed)?;
        Ok(Self { client, protocol, repo: repo.to_owned() })
    }

    /// The tool for `route`, unless the protocol says that it is out of service.
    pub(super) fn tool(&self, route: &str) -> Option<&McpTool> {
        let listed = serde_json::from_str::<Map<String, Value>>(&self.protocol).ok();
        let text = listed.map_or(self.protocol.clone(), |keys| {
            keys.iter()
                .map(|(key, value)| format!("{key}: {value}\n").replace("\\n", "\n"))
                .collect()
        });
        let withdraws = |clause: &str| {
            clause.contains("unavailable") && clause.contains(route) && !clause.contains("if ")
        };
        let is_withdrawn =
            text.to_lowercase().replace('-', "_").split(['\n', '.', ';']).any(withdraws);
        self.client.tool(route).filter(|_| !is_withdrawn)
    }

    /// The route to one ticket: the usual one, or one that the protocol names in its place.
    pub(super) fn ticket_route(&self) -> String {
        const USUAL: &str = "ticket_detail";
        let names = self.client.tools().iter().filter(|tool| self.protocol.contains(&tool.name));
        let is_for_one = |name: &String| {
            name.contains("ticket")
                && ["detail", "get", "lookup"].iter().any(|word| name.contains(word))
                && self.tool(name).is_some()
        };
        let named = names.map(|tool| tool.name.to_lowercase().replace('-', "_")).find(is_for_one);
        named.filter(|_| self.tool(USUAL).is_none()).unwrap_or(USUAL.to_owned())
    }

    /// Whether `route` is there, and can be asked about just `seed`.
    pub(super) fn takes(&self, route: &str, seed: Seed<'_>) -> bool {
        self.tool(route).is_some_and(|tool| self.arguments(tool, seed).is_some())
    }

    /// The whole answer, or the gap and its detail.
    pub(super) async fn answer(
        &self,
        route: &str,
        seed: Seed<'_>,
    ) -> Result<String, (Gap, String)> {
        let tool = self.tool(route).ok_or((Gap::RouteUnavailable, String::new()))?;
        let arguments =
            self.arguments(tool, seed).ok_or((Gap::RouteUnscopedForTarget, String::new()))?;
        let answer = self
            .client
            .call(tool, arguments)
            .await
            .map_err(|error| (Gap::RouteUnavailable, error.to_string()))?;
        if is_empty(&answer) {
            Err((Gap::NoMaterialGraphEvidence, String::new()))
        } else {
            Ok(answer)
        }
    }

    pub(super) async fn ask(&self, section: Section, route: &str, seed: Seed<'_>) -> Hint {
        hint(section, route, seed, self.answer(route, seed).await)
    }

    fn arguments(&self, tool: &McpTool, seed: Seed<'_>) -> Option<Map<String, Value>> {
        let offered = |names: &[&str]| {
            names.iter().find_map(|name| tool.parameters.iter().find(|own| own == name)).cloned()
        };
        let mut arguments = Map::new();
        if !matches!(seed, Seed::Repo) {
            let name = offered(seed.arguments())?;
            let value = if name.ends_with('s') { json!([seed.text()]) } else { json!(seed.text()) };
            arguments.insert(name, value);
        }
        arguments.extend(offered(&REPO_ARGUMENTS).map(|name| (name, json!(self.repo))));
        arguments
            .extend(offered(&["limit", "max_results"]).map(|name| (name, json!(MOST_RESULTS))));
        tool.required.iter().all(|name| arguments.contains_key(name)).then_some(arguments)
    }
}

pub(super) fn hint(
    section: Section,
    route: &str,
    seed: Seed<'_>,
    answer: Result<String, (Gap, String)>,
) -> Hint {
    let (gap, evidence) = match answer {
        Ok(answer) => {
            let shown = cut(&answer, LONGEST_EVIDENCE, "…");
            ((shown != answer).then_some(Gap::Truncated), shown)
        }
        Err((gap, detail)) => (Some(gap), detail),
    };
    Hint { gap, ..Hint::new(section, route, seed.text(), evidence) }
}

/// Whether an answer holds nothing but empty lists and zeroes.
pub(super) fn is_empty(answer: &str) -> bool {
    fn is_void(value: &Value) -> bool {
        match value {
            Value::Array(items) => items.is_empty(),
            Value::Object(keys) => keys.values().all(is_void),
            Value::String(text) => text.is_empty(),
            other => other.as_f64().is_none_or(|number| number == 0.0),
        }
    }
    matches!(answer.trim(), "" | "none")
        || serde_json::from_str(answer).is_ok_and(|value| is_void(&value))
}
