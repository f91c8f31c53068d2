//! The file that a result is about.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::region::Region;
use super::{items, number};

/// Bases can name each other in a circle.
const DEEPEST_BASE: usize = 8;

/// The first file among the locations of `result`, or else the one that was analysed (§3.27.13), and its regions there.
pub(super) fn place(result: &Value, run: &Value) -> (String, Vec<Region>) {
    let places = items(&result["locations"]).iter().map(|it| &it["physicalLocation"]);
    let places = Vec::from_iter(places.map(|it| (path(&it["artifactLocation"], run), it)));
    let Some((first, _)) = places.iter().find(|(path, _)| !path.is_empty()) else {
        return (path(&result["analysisTarget"], run), Vec::new());
    };
    let own = places.iter().filter(|(path, _)| path == first);
    let region = |it: &Value| Region::read(&it["region"]).or(Region::read(&it["contextRegion"]));
    (first.clone(), own.filter_map(|(_, it)| region(it)).collect())
}

/// The path of `location`, under its bases or else the tool's working directory, as far as `run` tells them.
pub(super) fn path(location: &Value, run: &Value) -> String {
    let listed = number(&location["index"]).map(|index| &run["artifacts"][index]["location"]);
    let is_short = |listed: &&Value| {
        location["uri"].is_null()
            || (location["uriBaseId"].is_null() && listed["uri"] == location["uri"])
    };
    let location = listed.filter(is_short).unwrap_or(location);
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
    let local = uri.strip_prefix("file://localhost").filter(|rest| rest.starts_with('/'));
    let uri = local.or(uri.strip_prefix("file://")).or(uri.strip_prefix("file:")).unwrap_or(uri);
    let path = percent_decode_str(uri).decode_utf8_lossy().into_owned();
    // As in `file:///C:/src`.
    if path.starts_with('/') && path.get(2..4) == Some(":/") { path[1..].to_owned() } else { path }
}
