//! The calls that make the shared packet, always in the same order.

use serde_json::Value;

use super::Section::{
    ArchitectureContext, BlastRadius, RepoGraph, RequirementContext, RoutingProtocol, ScopeOverlap,
    TestImpact,
};
use super::routes::{PROTOCOL, Routes, Seed, hint};
use super::{Gap, Hint, Section, Seeds};

/// Of files, and of symbols.
const MOST_SEEDS: usize = 40;

const ABOUT_CODE: [(Section, &str); 3] = [
    (BlastRadius, "blast_radius"),
    (TestImpact, "test_impact"),
    (ArchitectureContext, "architecture_context"),
];

/// The packet when there is no server to ask.
pub(super) fn unavailable(cause: &str) -> Vec<Hint> {
    let rest = [
        (RepoGraph, "repo_graph"),
        (RequirementContext, "requirement_context"),
        (ScopeOverlap, "scope_overlap"),
    ];
    let first = Hint::gap(RoutingProtocol, PROTOCOL, Gap::GraphUnavailable, cause);
    [first].into_iter().chain(rest.into_iter().chain(ABOUT_CODE).map(skipped)).collect()
}

fn skipped((section, name): (Section, &str)) -> Hint {
    Hint::gap(section, name, Gap::GraphUnavailable, "")
}

impl Routes {
    pub(super) async fn shared_hints(&self, seeds: &Seeds) -> Vec<Hint> {
        let mut hints =
            vec![hint(RoutingProtocol, PROTOCOL, Seed::Repo, Ok(self.protocol.clone()))];
        hints.extend(self.about_documents(seeds).await);
        let index = self.index().await;
        let is_indexed = index.is_material();
        hints.push(index);
        if is_indexed {
            hints.extend(self.about_code(seeds).await);
        } else {
            hints.extend(ABOUT_CODE.map(skipped));
        }
        // A route that is missing is missing for every seed.
        let mut seen = Vec::new();
        hints.retain_mut(|hint| {
            if !matches!(hint.gap, Some(Gap::RouteUnavailable | Gap::RouteUnscopedForTarget))
                || !hint.evidence.is_empty()
            {
                return true;
            }
            hint.seed.clear();
            let is_new = !seen.contains(&hint.title());
            seen.push(hint.title());
            is_new
        });
        hints
    }

    async fn about_documents(&self, seeds: &Seeds) -> Vec<Hint> {
        let (mut hints, ticket_route) = (Vec::new(), self.ticket_route());
        if seeds.documents.is_empty() {
            hints.push(Hint::gap(ScopeOverlap, "scope_overlap", Gap::NoDocumentSeeds, ""));
        }
        for (slug, _) in &seeds.documents {
            hints.push(self.ask(RequirementContext, &ticket_route, Seed::Document(slug)).await);
        }
        for (slug, title) in &seeds.documents {
            if self.takes("query_collisions", Seed::Document(slug)) {
                hints.push(self.ask(ScopeOverlap, "query_collisions", Seed::Document(slug)).await);
            } else {
                hints.push(Hint::gap(
                    ScopeOverlap,
                    "query_collisions",
                    Gap::RouteUnscopedForTarget,
                    "",
                ));
                hints.push(
                    self.ask(
                        ScopeOverlap,
                        "search_nodes",
                        Seed::Text(format!("{slug} {title}").trim()),
                    )
                    .await,
                );
            }
            // Only an overlap needs a fact to quote.
            if hints.last().is_some_and(Hint::is_material) {
                hints.push(self.ask(ScopeOverlap, "search_memory_facts", Seed::Text(slug)).await);
            }
        }
        hints
    }

    /// What the graph has of this repository.
    async fn index(&self) -> Hint {
        const ROUTE: &str = "code_projects";
        let name = self.repo.rsplit('/').next().unwrap_or_default().to_lowercase();
        let answer = match self.answer(ROUTE, Seed::Repo).await {
            Ok(answer) if answer.to_lowercase().contains(&name) => Ok(answer),
            Ok(_) | Err((Gap::NoMaterialGraphEvidence, _)) => {
                Err((Gap::GraphUnavailable, format!("the graph does not have {}", self.repo)))
            }
            Err((gap, detail)) => Err((
                gap,
                format!("the graph does not say which repositories it has. {detail}")
                    .trim_end_matches(['.', ' '])
                    .to_owned(),
            )),
        };
        hint(RepoGraph, ROUTE, Seed::Repo, answer)
    }

    async fn about_code(&self, seeds: &Seeds) -> Vec<Hint> {
        let mut hints = Vec::new();
        if seeds.files.len().max(seeds.symbols.len()) > MOST_SEEDS {
            let detail = format!("only the first {MOST_SEEDS} files and symbols were asked about");
            hints.push(Hint::gap(RepoGraph, "seeds", Gap::Truncated, detail));
        }
        let files = || seeds.files.iter().take(MOST_SEEDS).map(|file| Seed::File(file));
        for file in files() {
            hints.push(self.ask(BlastRadius, "code_symbols", file).await);
            let users =
                if self.takes("code_importers", file) { "code_importers" } else { "code_callers" };
            hints.push(self.ask(BlastRadius, users, file).await);
        }
        for (name, _) in
            seeds.symbols.iter().take(MOST_SEEDS).filter(|_| self.tool("code_symbols").is_some())
        {
            hints.extend(self.about_symbol(name).await);
        }
        for (section, route) in
            [(BlastRadius, "blast_radius_tickets"), (TestImpact, "code_tests_for")]
        {
            for file in files() {
                hints.push(self.ask(section, route, file).await);
            }
        }
        hints.push(self.ask(ArchitectureContext, "code_architecture", Seed::Repo).await);
        hints
    }

    /// Its callers are asked for under the graph's own name for it. Its source only tells two of a name apart.
    async fn about_symbol(&self, name: &str) -> Vec<Hint> {
        let answer = self.answer("code_symbols", Seed::Symbol(name)).await;
        let found = answer.as_ref().ok().and_then(|answer| serde_json::from_str(answer).ok());
        let identities = found.as_ref().map(identities).unwrap_or_default();
        let identity = Seed::Symbol(identities.first().unwrap_or(&name));
        let mut hints = vec![hint(BlastRadius, "code_symbols", Seed::Symbol(name), answer)];
        if hints[0].is_material() {
            hints.push(self.ask(BlastRadius, "code_callers", identity).await);
        }
        if identities.len() > 1 {
            hints.push(self.ask(BlastRadius, "code_snippet", identity).await);
        }
        hints
    }
}

fn identities(answer: &Value) -> Vec<&str> {
    let own = ["qualified_name", "qualifiedName"].iter().find_map(|key| answer[key].as_str());
    match (own, answer) {
        (Some(own), _) => vec![own],
        (_, Value::Array(items)) => items.iter().flat_map(identities).collect(),
        (_, Value::Object(keys)) => keys.values().flat_map(identities).collect(),
        _ => Vec::new(),
    }
}
