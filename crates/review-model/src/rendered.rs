//! What a change does to the rendered site: the pages and inputs that no block accounts for.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{Commit, Hash, Label, Target};

format_name!(ImpactFormat, "rendered-impact/v1");
format_name!(MeasurementFormat, "rendered-measured/v1");

words! {
    /// What a rendered file is for.
    #[non_exhaustive]
    pub PageRole, "a page's role", {
        /// People read it.
        Content = "content",
        /// A page uses it.
        Data = "data",
        /// It lists other pages, and needs no review.
        Index = "index",
    }
}

words! {
    /// What a build was measured against.
    MeasuredAgainst, "a measurement's status", {
        /// The pull request's base.
        Base = "known",
        /// Some other commit.
        Other = "not-base",
    }
}

/// A rendered file that the change reaches.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Page {
    path: Label,
    role: PageRole,
    #[serde(default)]
    anchors: Vec<Label>,
    hash: Option<Hash>,
}

impl Page {
    /// Its path in the site.
    pub fn path(&self) -> &Label {
        &self.path
    }

    /// What it is for.
    pub fn role(&self) -> PageRole {
        self.role
    }

    /// The blocks that account for its whole change.
    pub fn anchors(&self) -> &[Label] {
        &self.anchors
    }
}

/// A changed input that no renderer could place, and that may have changed any page.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Input {
    input: Label,
    hash: Option<Hash>,
}

impl Input {
    /// Its path in the repository.
    pub fn path(&self) -> &Label {
        &self.input
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(expecting = "a rendered impact")]
struct RendererImpact {
    #[serde(rename = "$schema", default)]
    format: ImpactFormat,
    files: Vec<Page>,
    #[serde(default)]
    undetermined: Vec<Input>,
}

/// The renderers' prediction: `rendered-impact.json`, which holds one object or a list of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Impact(Vec<RendererImpact>);

// Not an untagged enum, which would lose the position and the cause of an error.
impl<'de> Deserialize<'de> for Impact {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMany;

        impl<'de> Visitor<'de> for OneOrMany {
            type Value = Impact;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a rendered impact, or a list of them")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Impact, A::Error> {
                Ok(Impact(vec![RendererImpact::deserialize(MapAccessDeserializer::new(map))?]))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Impact, A::Error> {
                std::iter::from_fn(|| list.next_element().transpose())
                    .collect::<Result<_, _>>()
                    .map(Impact)
            }
        }

        deserializer.deserialize_any(OneOrMany)
    }
}

/// What a real build changed, beside the prediction: `rendered-measured.json`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(expecting = "the object of a rendered-measured.json")]
pub struct Measurement {
    #[serde(rename = "$schema", default)]
    format: MeasurementFormat,
    status: MeasuredAgainst,
    measured: RendererImpact,
    check: Check,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
struct Check {
    missed: HashSet<Label>,
}

impl Measurement {
    /// Whether the build was compared with the pull request's base. If not, its misses prove nothing.
    pub fn is_against_base(&self) -> bool {
        self.status == MeasuredAgainst::Base
    }

    /// The files that changed though no renderer predicted it.
    pub fn missed(&self) -> impl Iterator<Item = &Page> {
        self.measured.files.iter().filter(|page| self.check.missed.contains(&page.path))
    }
}

/// A prediction, with its measurement if there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rendered {
    impact: Impact,
    measurement: Option<Measurement>,
    pins: HashMap<(Target, Label), Option<Hash>>,
}

impl Rendered {
    /// Joins the two files.
    pub fn new(impact: Impact, measurement: Option<Measurement>) -> Self {
        let mut rendered = Self { impact, measurement, pins: HashMap::new() };
        let pages =
            rendered.pages().chain(rendered.measurement.iter().flat_map(Measurement::missed));
        let pages = pages.map(|page| (Target::Page, &page.path, &page.hash));
        let inputs = rendered.inputs().map(|input| (Target::Input, &input.input, &input.hash));
        let mut hashes: HashMap<(Target, Label), Vec<&str>> = HashMap::new();
        for (target, path, hash) in pages.chain(inputs) {
            let known = hashes.entry((target, path.clone())).or_default();
            known.extend(hash.as_ref().map(Hash::as_str).filter(|hash| !known.contains(hash)));
        }
        // Where renderers pin one path differently, a verdict is on all of their pins.
        rendered.pins =
            hashes.into_iter().map(|(key, hashes)| (key, hashes.join("+").parse().ok())).collect();
        rendered
    }

    /// Pins whatever has no hash to `commit`, so that it can be signed off until the next push.
    #[must_use]
    pub fn pinning_the_rest_to(mut self, commit: &Commit) -> Self {
        self.pins
            .values_mut()
            .for_each(|pin| _ = pin.get_or_insert_with(|| Hash(commit.0.clone())));
        self
    }

    /// The files that the renderers expect to change.
    pub fn pages(&self) -> impl Iterator<Item = &Page> {
        self.impact.0.iter().flat_map(|impact| &impact.files)
    }

    /// The inputs that no renderer could place.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.impact.0.iter().flat_map(|impact| &impact.undetermined)
    }

    /// What a real build changed.
    pub fn measurement(&self) -> Option<&Measurement> {
        self.measurement.as_ref()
    }

    /// The hash that a verdict on this page or input is pinned to, if it has one.
    pub fn pin(&self, target: Target, path: &Label) -> Option<&Hash> {
        self.pins.get(&(target, path.clone()))?.as_ref()
    }

    pub(crate) fn lists(&self, target: Target, path: &Label) -> bool {
        self.pins.contains_key(&(target, path.clone()))
    }
}
