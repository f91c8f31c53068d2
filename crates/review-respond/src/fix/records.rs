//! The files that a round leaves, named and shaped as the autoskillit workflow has them.

use std::path::{Path, PathBuf};

use review_files::{Staged, read_json_if_present};
use review_lanes::{Rejection, Rounds};
use review_model::Timestamp;
use review_triage::Disposition;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::round::{Item, Round};
use super::{FixJob, FixOutcome, Fixed, Origin, summary};
use crate::RespondError;

pub(super) fn file(rounds: &Rounds, stem: &str, ending: &str) -> PathBuf {
    rounds.fix_directory().join(format!("{stem}_{}{ending}", rounds.name()))
}

/// A file of one run, with its time as `YYYYMMDD-HHMMSS`.
fn dated(rounds: &Rounds, stem: &str, now: &Timestamp, extension: &str) -> PathBuf {
    let digits: String =
        now.as_str().chars().filter(char::is_ascii_digit).chain(['0'; 14]).collect();
    file(rounds, stem, &format!("_{}-{}.{extension}", &digits[..8], &digits[8..14]))
}

pub(super) fn write_analysis(round: &Round, now: &Timestamp) -> Result<PathBuf, RespondError> {
    round.files.hide_from_git()?;
    let path = dated(&round.files, "analysis", now, "md");
    Staged::bytes(&path, summary::analysis(&round.triage).as_bytes())?.put_in_place()?;
    Ok(path)
}

/// Stores the rejections and the report.
pub(super) fn close(mut fixed: Fixed, round: &Round, job: &FixJob) -> Result<Fixed, RespondError> {
    let (now, is_local) = (&job.judging.now, matches!(job.origin, Origin::Local { .. }));
    fixed.reject_patterns_path = if is_local {
        file(&round.files, "reject_patterns", ".json")
    } else {
        dated(&round.files, "reject_patterns", now, "json")
    };
    accumulate(&fixed.reject_patterns_path, rejections(&fixed, &round.items, is_local))?;
    fixed.report_path = dated(&round.files, "report", now, "md");
    fixed.conclude();
    Staged::bytes(&fixed.report_path, (fixed.report().join("\n") + "\n").as_bytes())?
        .put_in_place()?;
    Ok(fixed)
}

fn rejections(fixed: &Fixed, items: &[Item], is_local: bool) -> Vec<Rejection> {
    let rejection = |Item { topic, judged, .. }: &Item| Rejection {
        comment_id: if is_local { topic.id().into() } else { topic.first().id().get().into() },
        path: judged.spot.path.clone().unwrap_or_default(),
        line: judged.spot.line.or(judged.spot.original_line),
        body: topic.first().body().to_owned(),
        evidence: judged.grounds(),
        category: judged.mistake.unwrap_or_default().to_string(),
        pr_number: fixed.pr.map(|number| number.get()),
        feature_branch: fixed.head_branch.clone(),
        ..Rejection::default()
    };
    let is_rejected = |item: &&Item| {
        item.judged.disposition == Disposition::Dismiss
            && fixed.of(&item.judged).is_some_and(|it| it.outcome == FixOutcome::NotChosen)
    };
    items.iter().filter(is_rejected).map(rejection).collect()
}

/// An entry of a list that grows from round to round.
pub(super) trait Entry: Serialize + DeserializeOwned {
    /// Its file and its words.
    fn point(&self) -> [&str; 2];
    fn line(&self) -> Option<u32>;
}

impl Entry for Rejection {
    fn point(&self) -> [&str; 2] {
        [&self.path, &self.body]
    }

    fn line(&self) -> Option<u32> {
        self.line
    }
}

/// `new` without what `known` has. Fixes move lines, so each known entry stands for the nearest one that makes its point.
pub(super) fn without_known<T: Entry>(new: Vec<T>, known: &[T]) -> Vec<T> {
    let mut left: Vec<T> = Vec::new();
    for entry in new {
        if left.iter().all(|it| (it.point(), it.line()) != (entry.point(), entry.line())) {
            left.push(entry);
        }
    }
    for old in known {
        let distance = |&at: &usize| left[at].line().unwrap_or(0).abs_diff(old.line().unwrap_or(0));
        let nearest =
            (0..left.len()).filter(|&at| left[at].point() == old.point()).min_by_key(distance);
        if let Some(at) = nearest {
            left.remove(at);
        }
    }
    left
}

/// Adds to the list in `file` those of `new` that it does not have yet.
pub(super) fn accumulate<T: Entry>(file: &Path, new: Vec<T>) -> Result<(), RespondError> {
    let mut all: Vec<T> = read_json_if_present(file)?.unwrap_or_default();
    all.extend(without_known(new, &all));
    Ok(Staged::record(file, &all)?.put_in_place()?)
}
