//! What local rounds leave for people, in a file where it waits until there is a pull request.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use review_files::{Staged, read_json_if_present};
use review_lanes::Rounds;
use review_lanes::lenient::{count, number, text};
use review_triage::{Disposition, Severity, cut, marker, quiet};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::records::{Entry, accumulate, file, without_known};
use super::round::{Item, Round};
use super::{FixOutcome, Fixed};
use crate::RespondError;
use crate::topic::OBSERVATION;

/// What a local round's files say besides its findings.
pub(super) struct LocalRound {
    pub(super) iteration: u64,
    /// By the findings' ids.
    pub(super) dimensions: HashMap<String, String>,
}

/// One item of `deferred_observations_NAME.json`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Observation {
    #[serde(deserialize_with = "count")]
    pub(super) round: u64,
    #[serde(deserialize_with = "text")]
    pub(super) path: String,
    #[serde(deserialize_with = "number")]
    pub(super) line: Option<u32>,
    #[serde(deserialize_with = "text")]
    body: String,
    #[serde(deserialize_with = "text")]
    evidence: String,
    #[serde(deserialize_with = "text")]
    severity: String,
    #[serde(deserialize_with = "text")]
    dimension: String,
    #[serde(deserialize_with = "text")]
    verdict: String,
    #[serde(deserialize_with = "text")]
    category: String,
    /// The commit that `line` counts in. Only revpin writes it.
    pub(super) head: Option<String>,
    #[serde(flatten)]
    more: Map<String, Value>,
}

impl Observation {
    /// What its marker says.
    pub(super) fn key(&self) -> String {
        let said = format!("{}\0{:?}\0{}", self.path, self.line, self.body);
        format!("{OBSERVATION}{}", &crate::digest(said.as_bytes())[..16])
    }

    pub(super) fn text(&self) -> String {
        const LONGEST: usize = 20_000;
        let [body, evidence] =
            [&self.body, &self.evidence].map(|text| quiet(&cut(text, LONGEST, "…")));
        let (flag, mark) =
            (marker::review_flag(&self.severity, &self.dimension), marker::line(&self.key()));
        format!(
            "**Observation from local review round {}:**\n\n{body}\n\n**Evidence:** {evidence}\n\n{flag}\n{mark}",
            self.round
        )
    }
}

impl Entry for Observation {
    fn point(&self) -> [&str; 2] {
        [&self.path, &self.body]
    }

    fn line(&self) -> Option<u32> {
        self.line
    }
}

/// Adds what is left for people to the waiting observations, unless it was posted before.
pub(super) fn defer(
    fixed: Fixed,
    local: &LocalRound,
    round: &Round,
) -> Result<Fixed, RespondError> {
    let left = round.items.iter().filter_map(|item| observation(item, &fixed, local, round));
    let [waiting, posted] = files(&round.files);
    accumulate(&waiting, without_known(left.collect(), &read(&posted)?))?;
    Ok(Fixed { deferred_observations_path: Some(waiting), ..fixed })
}

/// What is left for people to discuss. A point of style is not worth their time.
fn observation(
    item: &Item,
    fixed: &Fixed,
    local: &LocalRound,
    round: &Round,
) -> Option<Observation> {
    let (judged, handled) = (&item.judged, fixed.of(&item.judged)?);
    let is_open = match handled.outcome {
        FixOutcome::NotChosen => {
            !matches!(judged.disposition, Disposition::Fix | Disposition::Dismiss)
        }
        outcome => outcome == FixOutcome::LeftForPerson,
    };
    (is_open && judged.severity != Severity::P3).then(|| Observation {
        round: local.iteration,
        path: judged.spot.path.clone().unwrap_or_default(),
        line: judged
            .spot
            .line
            .filter(|_| item.topic.thread().is_some_and(|it| !it.anchor.is_on_base)),
        body: item.topic.first().body().to_owned(),
        evidence: handled
            .reason
            .clone()
            .filter(|_| judged.disposition == Disposition::Fix)
            .unwrap_or_else(|| judged.grounds()),
        severity: judged.severity.tier().to_owned(),
        dimension: local.dimensions[&item.topic.id()].clone(),
        verdict: "DISCUSS".to_owned(),
        category: "design_decision".to_owned(),
        head: round.triage.head.as_ref().map(ToString::to_string),
        ..Observation::default()
    })
}

pub(super) fn waiting(rounds: &Rounds) -> Result<Vec<Observation>, RespondError> {
    read(&files(rounds)[0])
}

/// Moves `all` that were waiting to the file of those that are posted.
pub(super) fn mark_posted(rounds: &Rounds, all: Vec<Observation>) -> Result<(), RespondError> {
    let [waiting, posted] = files(rounds);
    let before = read(&posted)?;
    let is_new = |it: &Observation| before.iter().all(|known| known.key() != it.key());
    let new: Vec<Observation> = all.into_iter().filter(is_new).collect();
    Staged::record(&posted, &[before, new].concat())?.put_in_place()?;
    std::fs::remove_file(&waiting).map_err(|cause| RespondError::NotRemoved(waiting, cause))
}

fn files(rounds: &Rounds) -> [PathBuf; 2] {
    [".json", "_posted.json"].map(|ending| file(rounds, "deferred_observations", ending))
}

fn read(file: &Path) -> Result<Vec<Observation>, RespondError> {
    Ok(read_json_if_present(file)?.unwrap_or_default())
}
