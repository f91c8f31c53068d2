//! What lies around the change: its symbols' users, its tests, its history, and related work.
//!
//! All of it is advice. It never adds a file to the target, and is never a finding by itself.

mod focus;
mod own;
mod ready;
mod routes;
mod sequence;

use std::collections::BTreeMap;
use std::path::PathBuf;

use review_agent::{Launcher, McpServer};
use review_flow::Warnings;
use review_model::Repo;
use routes::Routes;
use schemars::JsonSchema;
use serde::Serialize;

use crate::target::Pinned;
use crate::{LanesError, Requirements};

/// Where hints come from, besides git.
#[derive(Default)]
pub struct GraphSources {
    /// A graph's MCP server.
    pub server: Option<McpServer>,
    /// A packet that is ready, which takes the place of the server's shared one.
    pub packet: Option<PathBuf>,
    /// The repository, as the server may know it, where no pull request or remote tells.
    pub repo: Option<Repo>,
    /// Whether the review stops without one of the two.
    pub is_required: bool,
}

/// The hints that all lanes share.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GraphPacket {
    /// Where they came from: `git`, then `server` or a file's path.
    pub sources: Vec<String>,
    /// How many hints each route gave, or failed to for each reason, as `route:ok` or `route:reason`.
    pub route_status_counts: BTreeMap<String, usize>,
    /// The hints and the gaps.
    pub hints: Vec<Hint>,
}

/// What a hint is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    /// How the server says it is to be asked.
    RoutingProtocol,
    /// Which commit the graph describes.
    RepoGraph,
    /// The requirements' history.
    RequirementContext,
    /// Other work on the same subject.
    ScopeOverlap,
    /// Symbols, their users, and what changes with them.
    BlastRadius,
    /// Existing tests.
    TestImpact,
    /// Owners, boundaries and entry points.
    ArchitectureContext,
    /// Whatever else a ready packet holds.
    Other,
}

/// Why a route gave nothing, or not all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    /// There is no graph, or it does not have this repository.
    GraphUnavailable,
    /// The server lacks the route, or the call failed.
    RouteUnavailable,
    /// The route cannot be narrowed to this target.
    RouteUnscopedForTarget,
    /// The change names no document.
    NoDocumentSeeds,
    /// Nothing in the target concerns the lane.
    NoLaneSeed,
    /// The answer was empty.
    NoMaterialGraphEvidence,
    /// There was more than is shown.
    Truncated,
}

impl std::fmt::Display for Gap {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// What one route said of one seed.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Hint {
    /// What it is about.
    pub section: Section,
    /// The server's tool, or one of our own: `changed_symbols`, `users`, `tests` or `changes_with`.
    pub route: String,
    /// The file, symbol or document that was asked about.
    pub seed: String,
    /// The answer; for a gap, any detail.
    pub evidence: String,
    /// Why there is none, or not all.
    pub gap: Option<Gap>,
}

impl Hint {
    fn new(section: Section, route: &str, seed: &str, evidence: impl Into<String>) -> Self {
        Self {
            section,
            route: route.to_owned(),
            seed: seed.to_owned(),
            evidence: evidence.into(),
            gap: None,
        }
    }

    fn gap(section: Section, route: &str, gap: Gap, detail: impl Into<String>) -> Self {
        Self { gap: Some(gap), ..Self::new(section, route, "", detail) }
    }

    /// Whether it has something to tell.
    pub fn is_material(&self) -> bool {
        matches!(self.gap, None | Some(Gap::Truncated))
    }

    /// `route(seed)`, and the reason for a gap.
    pub fn title(&self) -> String {
        let seed = if self.seed.is_empty() { String::new() } else { format!("({})", self.seed) };
        format!(
            "{}{seed}{}",
            self.route,
            self.gap.map(|gap| format!(": {gap}")).unwrap_or_default()
        )
    }
}

/// What routes may be asked about. It comes from the pinned target alone.
struct Seeds {
    repo: String,
    /// Each with its title.
    documents: Vec<(String, String)>,
    files: Vec<String>,
    /// Each with its file.
    symbols: Vec<(String, String)>,
}

/// The packet, and the session in which each lane's own calls are made.
pub(crate) struct Graph {
    pub(crate) packet: GraphPacket,
    seeds: Seeds,
    routes: Option<Routes>,
}

impl GraphSources {
    pub(crate) async fn gather(
        &self,
        pinned: &Pinned,
        repo: String,
        requirements: &Requirements,
        launcher: &Launcher,
        warnings: &mut Warnings,
    ) -> Result<Graph, LanesError> {
        let documents = requirements
            .sources
            .iter()
            .filter(|source| source.is_document() && source.plan_of.is_none());
        let seeds = Seeds {
            repo,
            documents: documents
                .map(|it| (it.reference.clone(), it.title.clone().unwrap_or_default()))
                .collect(),
            files: pinned.files.iter().map(|file| file.path.clone()).collect(),
            symbols: own::symbols(pinned)?,
        };
        let ready = self.packet.as_deref().map(ready::read).transpose()?;
        let opened = match &self.server {
            Some(server) => Routes::open(server, launcher, &seeds.repo).await,
            None => Err("no graph server is set up".to_owned()),
        };
        let (source, foreign) = match (ready, &opened) {
            (Some(hints), _) => {
                (self.packet.as_ref().map(|path| path.display().to_string()), hints)
            }
            (None, Ok(routes)) => (Some("server".to_owned()), routes.shared_hints(&seeds).await),
            (None, Err(cause)) => (None, sequence::unavailable(cause)),
        };
        if self.is_required
            && !foreign.iter().any(|hint| hint.is_material() && !hint.section.is_metadata())
        {
            let cause =
                foreign.iter().find(|hint| !hint.is_material() && !hint.evidence.is_empty());
            let cause = cause
                .map_or("it has nothing on this change".to_owned(), |hint| hint.evidence.clone());
            return Err(LanesError::NoGraph(cause));
        }
        if self.server.is_some() {
            warnings.add_all(failure(&opened, &foreign).map(|cause| {
                format!(
                    "the review goes on without some or all of the graph server's hints: {cause}"
                )
            }));
        }
        let mut packet = GraphPacket { hints: foreign, ..GraphPacket::default() };
        packet.hints.extend(own::hints(pinned, &seeds)?);
        packet.sources = ["git".to_owned()].into_iter().chain(source).collect();
        for hint in &packet.hints {
            let status = hint.gap.map_or("ok".to_owned(), |gap| gap.to_string());
            *packet.route_status_counts.entry(format!("{}:{status}", hint.route)).or_default() += 1;
        }
        Ok(Graph { packet, seeds, routes: opened.ok() })
    }
}

/// Why the server could not be used, or the first call that it failed.
fn failure(opened: &Result<Routes, String>, hints: &[Hint]) -> Option<String> {
    let has_failed = |hint: &&Hint| {
        matches!(hint.gap, Some(Gap::GraphUnavailable | Gap::RouteUnavailable))
            && !hint.evidence.is_empty()
    };
    let of_call = |hint: &Hint| format!("`{}`: {}", hint.route, hint.evidence);
    opened.as_ref().err().cloned().or_else(|| hints.iter().find(has_failed).map(of_call))
}

impl Section {
    /// Whether it is about the graph, and not about the change.
    fn is_metadata(self) -> bool {
        matches!(self, Self::RoutingProtocol | Self::RepoGraph)
    }
}
