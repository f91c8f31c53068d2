//! What the change was asked to do.

use review_agent::{Launcher, McpClient, McpServer};
use review_flow::OnGitHub;
use review_forge::Pull;
use review_triage::{Reference, Referent, Telling, plan_named_in, section_about};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::LanesError;

/// The most that ClosedLoop gives of one document, in characters.
const LONGEST_DOCUMENT: usize = 120_000;
const MOST_SUPPORTING: usize = 10;

/// Where requirements come from.
#[derive(Default)]
pub struct Grounding {
    /// The MCP server that has ClosedLoop's documents.
    pub server: Option<McpServer>,
    /// Whether the issues that the title and the description name are read too.
    pub linked_issues: bool,
    /// Whether the review goes on without a primary requirement.
    pub diff_only: bool,
    /// What the change is to follow.
    pub plan: Option<Plan>,
    /// Acceptance criteria.
    pub criteria: Vec<String>,
}

/// A plan or a decision table.
pub struct Plan {
    file: String,
    pub(crate) text: String,
}

impl Plan {
    /// The one in the `bytes` of `file`.
    pub fn read(file: String, bytes: &[u8]) -> Result<Self, LanesError> {
        Ok(Self { text: review_files::decode_json(&file, bytes)?.into_owned(), file })
    }
}

/// The requirements that the lanes were given.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Requirements {
    /// The documents and issues that the change names, and their plans.
    pub sources: Vec<Requirement>,
    /// The name of the plan that the user gave.
    pub plan: Option<String>,
    /// The criteria that the user gave.
    pub criteria: Vec<String>,
}

impl Requirements {
    /// A sentence for each source that the lanes did not get whole.
    pub(crate) fn unread(&self) -> impl Iterator<Item = String> {
        self.sources.iter().filter_map(|source| {
            let how = if source.fetched { " in full" } else { "" };
            Some(format!("{} was not read{how}: {}.", source.reference, source.problem.as_ref()?))
        })
    }
}

/// A document or an issue.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Requirement {
    /// Its slug, its id, or `#` and its number.
    pub reference: String,
    /// Whether the change cannot be judged without it.
    pub primary: bool,
    /// The requirement whose plan it is.
    pub plan_of: Option<String>,
    /// Whether it was read.
    pub fetched: bool,
    /// Its title.
    pub title: Option<String>,
    /// Why it was not read, or not in full.
    pub problem: Option<String>,
    #[serde(skip)]
    text: String,
    /// The plan that its metadata names.
    #[serde(skip)]
    plan: Option<String>,
}

impl Requirement {
    pub(crate) fn is_document(&self) -> bool {
        !self.reference.starts_with('#')
    }

    /// What it is to the change, in words.
    pub fn role(&self) -> String {
        match &self.plan_of {
            Some(owner) => format!("the plan of {owner}"),
            None => if self.primary { "primary" } else { "supporting" }.to_owned(),
        }
    }

    /// All that a lane is told of it.
    pub(crate) fn in_full(&self) -> String {
        let role = self.role();
        let part = |title: &str, topics: &[&str]| {
            section_about(&self.text, topics).map(|text| format!("{title}:\n{text}"))
        };
        let parts = [
            Some(format!(
                "{} ({role}): {}",
                self.reference,
                self.title.as_deref().unwrap_or("title unknown")
            )),
            self.problem.clone(),
            part("Its acceptance criteria", &["acceptance"]),
            part("What it rules out", &["out of scope", "non-goals"]),
            self.fetched.then(|| format!("Its text:\n{}", self.text)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
    }
}

/// The places where references are looked up.
struct Library<'a> {
    documents: Result<McpClient, String>,
    issues: Option<(&'a OnGitHub, &'a Pull)>,
}

impl Grounding {
    /// Reads what `pull`, or else the `branch` alone, names.
    pub(crate) async fn ground(
        &self,
        pull: Option<(&OnGitHub, &Pull)>,
        branch: &str,
        launcher: &Launcher,
    ) -> Result<Requirements, LanesError> {
        let (title, body) = pull.map_or(("", ""), |(_, pull)| (&pull.title, &pull.body));
        let issues_of =
            pull.filter(|_| self.linked_issues).map(|(_, pull)| pull.id.repo().as_str());
        let references = Telling { title, body, branch, issues_of }.references();
        let names_document =
            references.iter().any(|it| matches!(it.referent, Referent::Document(_)));
        let documents =
            match self.server.as_ref().filter(|_| names_document) {
                Some(server) => McpClient::connect(server, launcher)
                    .await
                    .map_err(|error| format!("the requirements server gave no answer: {error}")),
                None => Err("no requirements server is set up; `--requirements-server` names one"
                    .to_owned()),
            };
        let sources = Library { documents, issues: pull }.read_all(&references).await;

        let is_unread = |source: &&Requirement| !source.fetched;
        let all_failed = sources.first().filter(|_| sources.iter().all(|source| !source.fetched));
        let blocker = sources.iter().filter(is_unread).find(|source| source.primary).or(all_failed);
        if let Some(source) = blocker.filter(|_| !self.diff_only) {
            let mut cause = source.problem.clone().unwrap_or_default();
            let in_branch = Telling { branch, ..Telling::default() }.references();
            if in_branch.iter().any(|it| it.referent.to_string() == source.reference) {
                cause = format!(
                    "it is a ClosedLoop slug, taken from the branch name `{branch}`, and {cause}"
                );
            }
            return Err(LanesError::Ungrounded { reference: source.reference.clone(), cause });
        }
        Ok(Requirements {
            sources,
            plan: self.plan.as_ref().map(|plan| plan.file.clone()),
            criteria: self.criteria.clone(),
        })
    }
}

impl Library<'_> {
    async fn read_all(&self, references: &[Reference]) -> Vec<Requirement> {
        let most =
            references.iter().filter(|reference| reference.is_primary).count() + MOST_SUPPORTING;
        let mut sources = Vec::new();
        for (index, Reference { referent, is_primary }) in references.iter().enumerate() {
            let too_many = || Err(format!("only {MOST_SUPPORTING} supporting references are read"));
            let read = if index < most { self.read(referent).await } else { too_many() };
            sources.push(Requirement { primary: *is_primary, ..settle(referent, read) });
        }
        for index in 0..sources.len() {
            let Some(plan) = self.plan_of(&sources[index]).await else { continue };
            if !sources.iter().any(|source| source.reference == plan) {
                let (plan, plan_of) =
                    (Referent::Document(plan), Some(sources[index].reference.clone()));
                sources.push(Requirement { plan_of, ..settle(&plan, self.read(&plan).await) });
            }
        }
        sources
    }

    async fn read(&self, referent: &Referent) -> Result<Requirement, String> {
        match referent {
            Referent::Document(id) => self.document(id).await,
            Referent::Issue(number) => {
                let (source, pull) = self.issues.ok_or("there is no pull request")?;
                let issue = source
                    .forge()
                    .issue(pull.id.repo(), *number)
                    .await
                    .map_err(|error| error.to_string())?;
                Ok(Requirement {
                    title: Some(issue.title),
                    text: issue.body.unwrap_or_default(),
                    ..Requirement::default()
                })
            }
        }
    }

    async fn document(&self, id: &str) -> Result<Requirement, String> {
        let client = self.documents.as_ref()?;
        let tool = client
            .tool("get_document")
            .ok_or("the requirements server has no tool `get_document`")?;
        let mut arguments = Map::from_iter([
            ("documentId".into(), json!(id)),
            ("includeContent".into(), json!(true)),
        ]);
        if tool.parameters.iter().any(|name| name == "contentMaxChars") {
            arguments.insert("contentMaxChars".into(), json!(LONGEST_DOCUMENT));
        }
        read_document(&client.call(tool, arguments).await.map_err(|error| error.to_string())?)
    }

    /// By a feature's or a PRD's metadata, or else by its links.
    async fn plan_of(&self, source: &Requirement) -> Option<String> {
        if !source.fetched || !source.is_document() || source.reference.starts_with("PLN-") {
            return None;
        }
        let by_links = async {
            let client = self.documents.as_ref().ok()?;
            let tool =
                client.tool("list_artifact_links").or_else(|| client.tool("get_artifact_links"))?;
            let name = tool
                .parameters
                .iter()
                .find(|name| ["documentId", "artifactId"].contains(&name.as_str()))?;
            let links = client
                .call(tool, Map::from_iter([(name.clone(), json!(source.reference))]))
                .await
                .ok()?;
            plan_named_in(&links).map(str::to_owned)
        };
        if source.plan.is_some() { source.plan.clone() } else { by_links.await }
    }
}

fn settle(referent: &Referent, read: Result<Requirement, String>) -> Requirement {
    let reference = referent.to_string();
    match read {
        Ok(read) => Requirement { reference, fetched: true, ..read },
        Err(problem) => Requirement { reference, problem: Some(problem), ..Requirement::default() },
    }
}

/// ClosedLoop answers with JSON that has the text under `version`. Any other answer is the text itself.
fn read_document(answer: &str) -> Result<Requirement, String> {
    let Ok(mut document @ Value::Object(_)) = serde_json::from_str(answer) else {
        let text = Some(answer.to_owned())
            .filter(|text| !text.trim().is_empty())
            .ok_or("the server's answer is empty")?;
        return Ok(Requirement { text, ..Requirement::default() });
    };
    let content = ["/version/content", "/content"]
        .iter()
        .find_map(|at| document.pointer_mut(at).map(Value::take));
    let text = match content {
        Some(Value::String(text)) => text,
        // A feature may be no more than its title.
        _ if document["title"].is_string() => String::new(),
        _ => {
            return Err(document["error"]
                .as_str()
                .unwrap_or("the server's answer has no content")
                .to_owned());
        }
    };
    let (given, whole) =
        (text.encode_utf16().count() as u64, document["version"]["contentLength"].as_u64());
    Ok(Requirement {
        title: document["title"].as_str().map(str::to_owned),
        problem: whole
            .filter(|&whole| whole > given)
            .map(|whole| format!("the server gave only {given} of its {whole} characters")),
        plan: plan_named_in(&document.to_string()).map(str::to_owned),
        text,
        ..Requirement::default()
    })
}
