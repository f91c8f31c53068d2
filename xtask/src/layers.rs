//! The direction of the layers, as the table in the architecture page gives it.

use std::fs;

use serde_json::Value;

use crate::{cargo, root};

/// The crates of that table, from the first row to the last.
fn table() -> Vec<String> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with('|'))
        .take_while(|line| line.starts_with('|'));
    let cells = rows.filter_map(|row| row.split('|').nth(2));
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

fn printed(arguments: &str) -> String {
    let output = cargo(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_crate_is_in_the_table_and_depends_only_on_those_above_it() {
    let (table, metadata) = (table(), printed("metadata --offline --no-deps --format-version 1"));
    let metadata: Value = serde_json::from_str(&metadata).unwrap();
    let row = |name: &Value| {
        table
            .iter()
            .position(|listed| name == listed)
            .unwrap_or_else(|| panic!("{name} is not in the table"))
    };
    let published =
        metadata["packages"].as_array().unwrap().iter().filter(|it| it["publish"].is_null());
    assert_eq!(published.clone().count(), table.len());
    for package in published {
        let own = package["dependencies"].as_array().unwrap().iter();
        for dependency in own.filter(|it| it["path"].is_string() && it["kind"].is_null()) {
            assert!(
                row(&dependency["name"]) < row(&package["name"]),
                "{} may not use {}",
                package["name"],
                dependency["name"]
            );
        }
    }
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
