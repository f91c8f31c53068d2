//! Which lanes review a change, and which of them share a worker.

pub(crate) mod references;
mod signals;

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use signals::{Hit, Weight};
pub use signals::{is_flow_test, is_test};

use crate::Patch;

/// Beyond either of these, a change is too large for the fast mode.
const MOST_FAST_FILES: usize = 30;
const MOST_FAST_LINES: usize = 1_000;

/// One way of looking at a change.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Lane {
    /// Whether it is the right change, in the right place.
    Approach,
    /// Whether it works.
    Correctness,
    /// Whether it keeps the repository's rules.
    Guardrail,
    /// Whether those who depend on it still work.
    Contract,
    /// Whether stored data survives it.
    Database,
    /// Whether it can be abused.
    Security,
    /// Whether the tests of whole flows keep up with it.
    E2e,
}

impl Lane {
    /// All of them.
    pub const ALL: [Self; 7] = [
        Self::Approach,
        Self::Correctness,
        Self::Guardrail,
        Self::Contract,
        Self::Database,
        Self::Security,
        Self::E2e,
    ];
}

impl FromStr for Lane {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = Self::ALL.map(|lane| lane.to_string());
        let position = names.iter().position(|known| known.eq_ignore_ascii_case(name.trim()));
        position
            .map(|position| Self::ALL[position])
            .ok_or_else(|| format!("the lanes are {}", names.join(", ")))
    }
}

/// What is known of a change when its lanes are chosen.
#[derive(Clone, Debug, Default)]
pub struct Surface<'a> {
    /// Its files.
    pub files: Vec<(&'a str, &'a Patch)>,
    /// Other files that the graph says use or test them.
    pub neighbours: Vec<&'a str>,
    /// Whether the repository has tests of whole flows.
    pub has_flow_tests: bool,
    /// Whether it comes from another repository.
    pub is_cross_repo: bool,
    /// Whether a person objects to it already.
    pub is_disputed: bool,
}

/// Whether one lane runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaneChoice {
    /// The lane.
    pub lane: Lane,
    /// Whether it runs.
    pub runs: bool,
    /// Why, or why not.
    pub reason: String,
    /// The changed files that call for it. For a lane that always runs, all of them.
    pub paths: Vec<String>,
}

/// The lanes of one review.
#[derive(Clone, Debug)]
pub struct LanePlan {
    /// A choice for each of the seven.
    pub choices: Vec<LaneChoice>,
    /// Whether the fast mode holds.
    pub is_fast: bool,
    /// Why it does not, though it was asked for.
    pub not_fast_because: Option<String>,
}

impl LanePlan {
    /// The plan for `surface`. Lanes that are `named` run, and then no other does.
    pub fn new(surface: &Surface<'_>, wants_fast: bool, named: &[Lane]) -> Self {
        let hits = signals::hits(&surface.files);
        let not_fast_because = against_fast(surface, &hits).filter(|_| wants_fast);
        let is_fast = wants_fast && not_fast_because.is_none();
        let choose = |lane: Lane| {
            let own: Vec<&Hit<'_>> = hits.iter().filter(|hit| hit.lane == lane).collect();
            let (runs, reason) = match named {
                [] => by_rule(lane, &own, surface, is_fast),
                _ if named.contains(&lane) => (true, "asked for".to_owned()),
                _ => (false, "not asked for".to_owned()),
            };
            let concerns = |path: &&str| {
                matches!(lane, Lane::Approach | Lane::Correctness | Lane::Guardrail | Lane::E2e)
                    || own.iter().any(|hit| hit.path == *path)
            };
            let paths = surface.files.iter().map(|(path, _)| *path).filter(concerns);
            LaneChoice { lane, runs, reason, paths: paths.map(str::to_owned).collect() }
        };
        Self { choices: Lane::ALL.map(choose).into(), is_fast, not_fast_because }
    }

    /// The lanes of each worker.
    pub fn workers(&self) -> Vec<Vec<Lane>> {
        let mut workers: Vec<Vec<Lane>> = Vec::new();
        for choice in self.choices.iter().filter(|choice| choice.runs) {
            match workers.last_mut() {
                Some(last) if self.is_fast && choice.lane == Lane::Correctness => {
                    last.push(choice.lane)
                }
                _ => workers.push(vec![choice.lane]),
            }
        }
        workers
    }
}

fn by_rule(lane: Lane, hits: &[&Hit<'_>], surface: &Surface<'_>, is_fast: bool) -> (bool, String) {
    let by_graph = surface.neighbours.iter().find(|path| match lane {
        Lane::Database => signals::is_persistent(path),
        Lane::E2e => is_flow_test(path),
        _ => false,
    });
    let changes_behaviour = surface.files.iter().any(|(path, _)| !signals::is_prose(path));
    match (lane, hits.iter().max_by_key(|hit| hit.weight), by_graph) {
        (Lane::Approach | Lane::Correctness | Lane::Guardrail, ..) => {
            (true, "it always runs".to_owned())
        }
        (_, Some(hit), _) if hit.weight > Weight::Doubt => (true, hit.to_string()),
        (_, _, Some(path)) => (true, format!("the graph leads to {path}")),
        (_, Some(hit), _) if !is_fast => (true, format!("in doubt: {hit}")),
        (Lane::E2e, ..) if !surface.has_flow_tests => {
            (false, "the repository has no flow tests".to_owned())
        }
        (Lane::E2e, ..) if changes_behaviour && !is_fast => {
            (true, "the repository has flow tests".to_owned())
        }
        _ => (false, "the change does not touch its subject".to_owned()),
    }
}

fn against_fast(surface: &Surface<'_>, hits: &[Hit<'_>]) -> Option<String> {
    let rows = surface.files.iter().flat_map(|(_, patch)| patch.rows());
    let is_large = surface.files.len() > MOST_FAST_FILES
        || rows.filter(|row| row.is_changed()).count() > MOST_FAST_LINES;
    let reasons = [
        (is_large, "the change is large"),
        (surface.is_cross_repo, "it comes from another repository"),
        (surface.is_disputed, "a person already objects to it"),
    ];
    let general = reasons.iter().find(|(holds, _)| *holds).map(|(_, reason)| (*reason).to_owned());
    general.or_else(|| hits.iter().find(|hit| hit.weight == Weight::Grave).map(Hit::to_string))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn workers(path: &str, added: &str, surface: Surface<'_>, fast: bool) -> String {
        let patch = Patch::read(&format!("@@ -0,0 +1 @@\n+{added}"));
        let plan = LanePlan::new(&Surface { files: vec![(path, &patch)], ..surface }, fast, &[]);
        let name = |lanes: &Vec<Lane>| Vec::from_iter(lanes.iter().map(Lane::to_string)).join("+");
        Vec::from_iter(plan.workers().iter().map(name)).join(" ")
    }

    #[test]
    fn what_is_touched_adds_its_lane() {
        for (path, added, more) in [
            ("docs/auth.md", "Keep the password safe.", ""),
            ("src/sum.rs", "let author = tokenizer + 1;", ""),
            ("db/migrations/1.sql", "x", " database"),
            ("src/a.py", "run('ALTER TABLE users ADD age int')", " database"),
            ("proto/shop.proto", "x", " contract"),
            ("src/a.rs", "pub fn total() {}", " contract"),
            ("src/userAuth.ts", "x", " security"),
            ("src/a.py", "subprocess.run(line)", " security"),
            ("web/e2e/pay.spec.ts", "x", " e2e"),
        ] {
            let expected = format!("approach correctness guardrail{more}");
            assert_eq!(workers(path, added, Surface::default(), false), expected, "{path}");
        }
    }

    #[test]
    fn the_graph_and_existing_flow_tests_add_lanes() {
        let near = Surface {
            neighbours: vec!["db/schema.sql"],
            has_flow_tests: true,
            ..Surface::default()
        };
        assert!(workers("a.rs", "x", near.clone(), false).ends_with("guardrail database e2e"));
        assert!(workers("a.rs", "x", near, true).ends_with("guardrail database"));
    }

    #[test]
    fn the_fast_mode_drops_doubts_and_gives_way_to_risk() {
        let fast = |path, added, surface| workers(path, added, surface, true);
        assert_eq!(
            fast("a.rs", "log(input)", Surface::default()),
            "approach+correctness guardrail"
        );
        assert_eq!(
            fast("a.rs", "pub fn f() {}", Surface::default()),
            "approach+correctness guardrail contract"
        );
        for path in ["auth/a.rs", "api/a.rs", "migrations/a.rb", "install.sh"] {
            assert!(
                fast(path, "x", Surface::default()).starts_with("approach correctness"),
                "{path}"
            );
        }
        for surface in [
            Surface { is_disputed: true, ..Surface::default() },
            Surface { is_cross_repo: true, ..Surface::default() },
        ] {
            assert_eq!(fast("a.rs", "x", surface), "approach correctness guardrail");
        }
        let long = Patch::read(&format!("@@ -0,0 +1,1001 @@\n{}", "+x\n".repeat(1001)));
        let plan = LanePlan::new(
            &Surface { files: vec![("a.rs", &long)], ..Surface::default() },
            true,
            &[],
        );
        assert_eq!(plan.not_fast_because.unwrap(), "the change is large");
    }
}
