//! A packet that someone else gathered.

use std::path::Path;

use serde_json::Value;

use super::{Gap, Hint, Section};
use crate::LanesError;

/// The hints in the file at `path`: one for each key of a JSON object, or else one of the whole text.
pub(super) fn read(path: &Path) -> Result<Vec<Hint>, LanesError> {
    let bytes = review_files::read(path)?;
    let name = path.to_string_lossy();
    let text = review_files::decode_json(&name, &bytes)?;
    if !text.trim_start().starts_with('{') {
        return Ok(vec![Hint::new(Section::Other, "packet", "", text)]);
    }
    let whole: Value = review_files::parse_json(&name, &bytes)?;
    let packet = whole.get("closedloop_graph_packet").unwrap_or(&whole);
    Ok(match packet.as_object() {
        Some(sections) => sections.iter().map(|(key, value)| hint(key, value)).collect(),
        None => vec![hint("packet", packet)],
    })
}

fn hint(key: &str, value: &Value) -> Hint {
    let section = match key {
        "routing_protocol" => Section::RoutingProtocol,
        "repo_graph" | "gaps_and_caveats" => Section::RepoGraph,
        "requirement_context" => Section::RequirementContext,
        "scope_overlap" => Section::ScopeOverlap,
        "blast_radius" => Section::BlastRadius,
        "test_impact" => Section::TestImpact,
        "architecture_context" => Section::ArchitectureContext,
        _ => Section::Other,
    };
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let reason = text.trim_start_matches("skipped:").trim();
    let named = [
        Gap::GraphUnavailable,
        Gap::RouteUnavailable,
        Gap::RouteUnscopedForTarget,
        Gap::NoDocumentSeeds,
    ];
    let gap = match reason {
        "unavailable" | "not_applicable" => Some(Gap::GraphUnavailable),
        _ if super::routes::is_empty(reason) => Some(Gap::NoMaterialGraphEvidence),
        _ => named.into_iter().find(|gap| gap.to_string() == reason),
    };
    gap.map_or_else(|| Hint::new(section, key, "", &*text), |gap| Hint::gap(section, key, gap, ""))
}
