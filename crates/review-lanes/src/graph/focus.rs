//! What each lane is to take from the graph, and the calls that are made for it alone.

use std::collections::BTreeSet;

use review_triage::{Lane, LaneChoice};

use super::Section::{
    ArchitectureContext, BlastRadius, Other, RepoGraph, RequirementContext, ScopeOverlap,
    TestImpact,
};
use super::routes::{Routes, Seed};
use super::{Gap, Graph, Hint, Section};

const MOST_OWN_CALLS: usize = 3;
/// In bytes, for the hints that we gathered. A ready packet is always given whole.
const LONGEST_FOCUS: usize = 40_000;

struct Interest {
    question: &'static str,
    sections: &'static [Section],
    /// The best first.
    routes: &'static [&'static str],
}

fn interest(lane: Lane) -> Interest {
    let (question, sections, routes): (_, &[_], &[_]) = match lane {
        Lane::Approach => (
            "Which module owns SEED, and does other work decide the same thing?",
            &[RequirementContext, ScopeOverlap, ArchitectureContext, BlastRadius],
            &["code_architecture", "code_symbols", "search_memory_facts"],
        ),
        Lane::Correctness => (
            "Which callers still rely on what SEED did before?",
            &[BlastRadius, RequirementContext],
            &["code_symbols", "code_callers", "code_snippet"],
        ),
        Lane::Guardrail => (
            "Which tests cover SEED, and which files should have changed with it?",
            &[TestImpact, BlastRadius],
            &["code_tests_for", "code_symbols"],
        ),
        Lane::Contract => (
            "Who consumes SEED outside the diff?",
            &[BlastRadius, ArchitectureContext],
            &["code_symbols", "code_callers", "code_snippet", "blast_radius_tickets"],
        ),
        Lane::Database => (
            "Who reads or writes the data behind SEED?",
            &[BlastRadius, TestImpact],
            &["code_symbols", "code_callers", "blast_radius_tickets", "code_tests_for"],
        ),
        Lane::Security => (
            "From which entry points can SEED be reached?",
            &[ArchitectureContext, BlastRadius, ScopeOverlap],
            &["code_architecture", "code_symbols", "code_callers", "code_grep"],
        ),
        Lane::E2e => (
            "Which flow tests go through SEED?",
            &[TestImpact],
            &["code_tests_for", "code_symbols", "code_grep"],
        ),
    };
    Interest { question, sections, routes }
}

impl Graph {
    /// The words in the hints on users and tests that could be paths.
    pub(crate) fn neighbours(&self) -> Vec<&str> {
        let is_near = |hint: &&Hint| {
            hint.is_material() && matches!(hint.section, BlastRadius | TestImpact | Other)
        };
        let words = self.packet.hints.iter().filter(is_near).flat_map(|hint| {
            // After a mention's place comes its code.
            let is_mention = matches!(&*hint.route, "users" | "tests");
            let places = hint.evidence.lines().filter_map(move |line| {
                if is_mention { line.split(':').next() } else { Some(line) }
            });
            places.flat_map(|line| {
                line.split(|it: char| !it.is_alphanumeric() && !"/._-".contains(it))
            })
        });
        words
            .filter(|word| word.contains('.') && (word.contains('/') || word.ends_with(".sql")))
            .collect()
    }

    /// The lane's own calls, or the one reason why it has none.
    pub(crate) async fn own_calls(&self, choice: &LaneChoice) -> Vec<Hint> {
        let none = |gap| vec![Hint::gap(Other, "none", gap, "")];
        let is_unindexed = |hint: &Hint| hint.route == "code_projects" && !hint.is_material();
        let Some(routes) =
            self.routes.as_ref().filter(|_| !self.packet.hints.iter().any(is_unindexed))
        else {
            return none(Gap::GraphUnavailable);
        };
        let seeds = self.seeds_of(choice);
        if seeds.is_empty() {
            return none(Gap::NoLaneSeed);
        }
        let planned = interest(choice.lane)
            .routes
            .iter()
            .filter_map(|route| Some((route, self.seed_for(routes, route, &seeds)?)));
        let mut calls = Vec::new();
        for (route, seed) in planned.take(MOST_OWN_CALLS) {
            calls.push(routes.ask(Other, route, seed).await);
        }
        if calls.is_empty() { none(Gap::RouteUnavailable) } else { calls }
    }

    fn seeds_of<'a>(&'a self, choice: &'a LaneChoice) -> Vec<Seed<'a>> {
        let symbols = self.seeds.symbols.iter().filter(|(_, file)| choice.paths.contains(file));
        symbols
            .map(|(name, _)| Seed::Symbol(name))
            .chain(choice.paths.iter().map(|path| Seed::File(path)))
            .collect()
    }

    /// One that the shared packet has not asked this route about, if there is one.
    fn seed_for<'a>(&self, routes: &Routes, route: &str, seeds: &[Seed<'a>]) -> Option<Seed<'a>> {
        let suits = |seed: &Seed<'_>| match route {
            "code_tests_for" | "blast_radius_tickets" | "code_architecture" => {
                matches!(seed, Seed::File(_))
            }
            _ => true,
        };
        let is_asked = |seed: &Seed<'_>| {
            self.packet.hints.iter().any(|hint| hint.route == route && hint.seed == seed.text())
        };
        seeds
            .iter()
            .copied()
            .filter(|seed| suits(seed) && routes.takes(route, *seed))
            .min_by_key(is_asked)
    }

    fn hints_for(&self, lanes: &[Lane]) -> impl Iterator<Item = &Hint> {
        let sections = Vec::from_iter(
            lanes.iter().flat_map(|&lane| interest(lane).sections).chain(&[RepoGraph, Other]),
        );
        self.packet
            .hints
            .iter()
            .filter(move |hint| hint.is_material() && sections.contains(&&hint.section))
    }

    /// The routes of the packet whose hints `lane` is given.
    pub(crate) fn routes_for(&self, lane: Lane) -> Vec<String> {
        BTreeSet::from_iter(self.hints_for(&[lane]).map(|hint| hint.route.clone()))
            .into_iter()
            .collect()
    }

    /// What the worker for these lanes, each with its own calls, is told.
    pub(crate) fn focus(&self, lanes: &[(&LaneChoice, &[Hint])]) -> String {
        let show = |hint: &Hint| format!("{}\n{}\n\n", hint.title(), hint.evidence.trim_end());
        let mut focus = String::new();
        for (choice, own) in lanes {
            let seeds =
                Vec::from_iter(self.seeds_of(choice).iter().take(3).map(|seed| seed.text()));
            let seeds =
                if seeds.is_empty() { "the changed code".to_owned() } else { seeds.join(" or ") };
            focus.push_str(&format!(
                "To settle: {}\n\n",
                interest(choice.lane).question.replace("SEED", &seeds)
            ));
            focus.extend(own.iter().filter(|hint| hint.is_material()).map(show));
        }
        let (mut shared, mut gathered, mut left_out) = (String::new(), 0, 0);
        for hint in self.hints_for(&Vec::from_iter(lanes.iter().map(|(choice, _)| choice.lane))) {
            if hint.seed.is_empty() || gathered < LONGEST_FOCUS {
                gathered += if hint.seed.is_empty() { 0 } else { hint.evidence.len() };
                shared.push_str(&show(hint));
            } else {
                left_out += 1;
            }
        }
        let caveat = match (shared.is_empty(), left_out) {
            (true, _) => "The shared packet has nothing for this lane.".to_owned(),
            (_, 0) => String::new(),
            _ => format!("truncated: {left_out} more hints did not fit."),
        };
        focus + &shared + &caveat
    }
}
