//! The file that a result is about.

use percent_encoding::percent_decode_str;
use serde_json::Value;

/// Bases can name each other in a circle.
const DEEPEST_BASE: usize = 8;

/// The path of `location`, under its bases or else the tool's working directory, as far as `run` tells them.
pub(super) fn path(location: &Value, run: &Value) -> String {
    let listed =
        location["index"].as_u64().map(|index| &run["artifacts"][index as usize]["location"]);
    let location = listed.filter(|_| location["uri"].is_null()).unwrap_or(location);
    let mut path = decoded(location);
    let mut base = match location["uriBaseId"].as_str() {
        Some(id) => &run["originalUriBaseIds"][id],
        None => working_directory(run),
    };
    for _ in 0..DEEPEST_BASE {
        if path.is_empty() || path.starts_with('/') || path.get(1..3) == Some(":/") {
            break;
        }
        let directory = decoded(base);
        if !directory.is_empty() && !directory.contains("://") {
            path = format!("{}/{path}", directory.trim_end_matches('/'));
        }
        base = &run["originalUriBaseIds"][base["uriBaseId"].as_str().unwrap_or_default()];
    }
    path
}

/// The directories that `run` calls a root, as in `%SRCROOT%`, and the one that it ran in.
pub(super) fn roots(run: &Value) -> impl Iterator<Item = String> {
    let bases = run["originalUriBaseIds"].as_object().into_iter().flatten();
    let roots = bases.filter(|(id, _)| id.to_uppercase().contains("ROOT")).map(|(_, base)| base);
    roots.chain([working_directory(run)]).map(decoded).filter(|root| !root.is_empty())
}

fn working_directory(run: &Value) -> &Value {
    &run["invocations"][0]["workingDirectory"]
}

fn decoded(location: &Value) -> String {
    let uri = location["uri"].as_str().unwrap_or_default();
    let uri = uri.strip_prefix("file://").or(uri.strip_prefix("file:")).unwrap_or(uri);
    let path = percent_decode_str(uri).decode_utf8_lossy().into_owned();
    // As in `file:///C:/src`.
    if path.starts_with('/') && path.get(2..4) == Some(":/") { path[1..].to_owned() } else { path }
}
