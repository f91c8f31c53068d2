//! Makes what a crate re-exports from another of ours part of its own API.
//!
//! The checker sees one crate at a time. Left alone, it would take an item that was moved and
//! re-exported for removed, and would miss a re-export that was dropped.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Context;
use serde_json::Value;

/// More ids than any one crate has.
const IDS: u64 = 10_000_000;
/// The keys under which rustdoc has ids, alone or in a list or a map.
const ID_KEYS: [&str; 9] =
    ["id", "parent", "items", "impls", "implementations", "fields", "variants", "tuple", "links"];

/// For each JSON file in the directory `from`, writes one of the same name into `to`.
pub(super) fn inline_all(from: &Path, to: &Path) -> anyhow::Result<()> {
    let mut crates = BTreeMap::new();
    for file in fs::read_dir(from)? {
        let path = file?.path();
        if path.extension().is_some_and(|extension| extension == "json") {
            let name = path.file_stem().context("a file has a name")?.to_string_lossy();
            let mut api: Value = serde_json::from_slice(&fs::read(&path)?)?;
            renumber(&mut api, IDS * crates.len() as u64);
            crates.insert(name.into_owned(), api);
        }
    }
    fs::create_dir_all(to)?;
    for (name, api) in &crates {
        fs::write(to.join(format!("{name}.json")), inlined(api, &crates).to_string())?;
    }
    Ok(())
}

fn inlined(api: &Value, crates: &BTreeMap<String, Value>) -> Value {
    let (mut whole, mut homes) = (api.clone(), BTreeSet::new());
    for item in whole["index"].as_object_mut().into_iter().flat_map(|all| all.values_mut()) {
        let is_public = item["visibility"] == "public";
        let Some(id) = item.pointer_mut("/inner/use/id").filter(|_| is_public) else { continue };
        let named = &api["paths"][id.to_string()];
        let home = named["path"][0].as_str().filter(|_| named["crate_id"] != 0);
        let Some((home, other)) = home.and_then(|home| crates.get_key_value(home)) else {
            continue;
        };
        let is_it = |own: &Value| own["path"] == named["path"] && own["kind"] == named["kind"];
        let mut own = other["paths"].as_object().into_iter().flatten();
        if let Some(own_id) =
            own.find(|(_, own)| is_it(own)).and_then(|(id, _)| id.parse::<u64>().ok())
        {
            *id = own_id.into();
            homes.insert(home);
        }
    }
    for (home, table) in homes.into_iter().flat_map(|home| [(home, "index"), (home, "paths")]) {
        for (id, entry) in crates[home][table].as_object().into_iter().flatten() {
            whole[table][id] = entry.clone();
        }
    }
    whole
}

/// Adds `offset` to every id, so that no two crates share one.
fn renumber(api: &mut Value, offset: u64) {
    shift(&mut api["root"], offset, true);
    for table in ["index", "paths"] {
        let Value::Object(entries) = api[table].take() else { continue };
        let shifted = entries.into_iter().filter_map(|(id, mut entry)| {
            shift(&mut entry, offset, false);
            Some(((id.parse::<u64>().ok()? + offset).to_string(), entry))
        });
        api[table] = Value::Object(shifted.collect());
    }
}

fn shift(value: &mut Value, offset: u64, is_id: bool) {
    match value {
        Value::Number(id) if is_id => *id = (id.as_u64().unwrap_or_default() + offset).into(),
        Value::Array(items) => items.iter_mut().for_each(|item| shift(item, offset, is_id)),
        Value::Object(keys) => keys.iter_mut().for_each(|(key, value)| {
            let is_id = ID_KEYS.contains(&key.as_str()) || (is_id && value.is_number());
            shift(value, offset, is_id);
        }),
        _ => {}
    }
}
