//! The layers, as the table in the architecture page gives them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::Value;

use crate::{cargo, root};

/// A crate's tier, from 0, and the crates of that same tier that it uses.
type Row = (usize, BTreeSet<String>);

fn table() -> BTreeMap<String, Row> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("|---")).skip(1);
    let names =
        |cell: &str| BTreeSet::from_iter(cell.split('`').skip(1).step_by(2).map(str::to_owned));
    let (mut table, mut tier) = (BTreeMap::new(), 0);
    for row in rows.take_while(|line| line.starts_with('|')) {
        let cells = Vec::from_iter(row.split('|'));
        tier += usize::from(!cells[1].trim().is_empty());
        table.extend(names(cells[2]).into_iter().map(|name| (name, (tier - 1, names(cells[4])))));
    }
    table
}

fn printed(arguments: &str) -> String {
    let output = cargo(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn each_crate_uses_only_earlier_tiers_and_what_its_row_names() {
    let (table, metadata) = (table(), printed("metadata --offline --no-deps --format-version 1"));
    let metadata: Value = serde_json::from_str(&metadata).unwrap();
    let published =
        metadata["packages"].as_array().unwrap().iter().filter(|it| it["publish"].is_null());
    let row_of = |package: &Value| {
        let name = package["name"].as_str().unwrap().to_owned();
        let tier = table.get(&name).unwrap_or_else(|| panic!("{name} is not in the table")).0;
        let all = package["dependencies"].as_array().unwrap().iter();
        let ours = all.filter(|it| it["path"].is_string() && it["kind"].is_null());
        let ours = ours.map(|it| it["name"].as_str().unwrap().to_owned());
        (name, (tier, BTreeSet::from_iter(ours.filter(|used| table[used].0 >= tier))))
    };
    assert_eq!(BTreeMap::from_iter(published.map(row_of)), table);
    for (name, (tier, used)) in &table {
        assert!(used.iter().all(|used| table[used].0 == *tier), "{name} uses a later tier");
    }
}

#[test]
fn the_use_cases_reach_github_only_as_a_forge() {
    let mut naming = Vec::new();
    for name in ["review-flow", "review-lanes", "review-respond"] {
        let sources = root().join("crates").join(name).join("src");
        for (path, text) in review_testkit::Scratch::empty().files(sources.to_str().unwrap()) {
            let text = String::from_utf8_lossy(&text).split_whitespace().collect::<String>();
            if text.contains("review_github") || text.contains("source.client") {
                naming.push(format!("{name}/{}", path.display()));
            }
        }
    }
    assert_eq!(naming, ["review-flow/github.rs"]);
}

#[test]
fn the_rules_pull_in_no_runtime_git_network_or_clock() {
    for rules in ["review-model", "review-coverage", "review-triage"] {
        let tree = printed(&format!(
            "tree --offline --all-features --edges normal --prefix none --format {{p}},{{f}} --package {rules}"
        ));
        let names: Vec<&str> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
        assert!(names.contains(&"serde"), "{tree}");
        assert!(["tokio", "git2", "reqwest"].iter().all(|heavy| !names.contains(heavy)), "{tree}");
        // Without `std`, jiff can read a time and cannot tell the time.
        let has_clock = |line: &str| line.starts_with("jiff ") && line.contains(",std");
        assert!(!tree.lines().any(has_clock), "{tree}");
    }
}
