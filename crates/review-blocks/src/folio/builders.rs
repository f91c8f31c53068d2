//! The functions whose default export makes a manifest a block.

use std::collections::HashMap;
use std::sync::Arc;

const BUILT_IN: &[&str] = &[
    "algorithm",
    "conjecture",
    "corollary",
    "definition",
    "diagram",
    "equation",
    "example",
    "figure",
    "lemma",
    "proof",
    "proposition",
    "prose",
    "recommendation",
    "remark",
    "simulator",
    "table",
    "theorem",
];

/// The kinds that the layers of WHO guideline folios add.
const GUIDELINE: &[&str] = &[
    "actor-definition",
    "business-process",
    "cql-library",
    "data-element",
    "decision-table",
    "functional-requirement",
    "health-intervention",
    "indicator",
    "logical-model",
    "measure",
    "non-functional-requirement",
    "persona",
    "plan-definition",
    "profile",
    "questionnaire",
    "scheduling-logic",
    "structure-map",
    "test-case",
    "test-scenario",
    "user-scenario",
    "value-set",
];

/// They hold blocks, and are none.
const CONTAINERS: &[&str] = &["chapter", "paper", "folio"];

/// The known builders, each with the kind of block that it makes.
#[derive(Clone, Debug)]
pub struct Builders(HashMap<String, Arc<str>>);

impl Builders {
    /// The usual builders and `extra` ones, each spelt as the builder (`valueSet`) or as its kind (`value-set`).
    pub fn with(extra: &[String]) -> Self {
        let names =
            BUILT_IN.iter().chain(GUIDELINE).copied().chain(extra.iter().map(String::as_str));
        Self(
            names
                .filter(|name| !is_container(name))
                .map(|name| (camel_case(name), kebab_case(name).into()))
                .collect(),
        )
    }

    pub(super) fn kind_of(&self, builder: &str) -> Option<&Arc<str>> {
        self.0.get(builder)
    }
}

pub(super) fn is_container(builder: &str) -> bool {
    CONTAINERS.contains(&builder)
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |mut name, word| {
        let mut letters = word.chars();
        name.extend(letters.next().map(|initial| initial.to_ascii_uppercase()));
        name + letters.as_str()
    })
}

fn kebab_case(name: &str) -> String {
    let mut kind = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !kind.is_empty() {
            kind.push('-');
        }
        kind.push(letter.to_ascii_lowercase());
    }
    kind
}
