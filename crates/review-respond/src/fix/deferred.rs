//! What local rounds leave for people, and posting it once there is a pull request.

use std::path::{Path, PathBuf};

use review_files::{Staged, read_json_if_present};
use review_flow::{OnGitHub, Said};
use review_github::{GitHubError, InlineDraft, Pull};
use review_lanes::Rounds;
use review_lanes::lenient::{count, number, text};
use review_model::Comment;
use review_triage::{code_span, cut, marker, quiet};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::records::{Entry, accumulate, unknown};
use super::round::Round;
use crate::RespondError;
use crate::topic::OBSERVATION;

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
    pub(super) body: String,
    #[serde(deserialize_with = "text")]
    pub(super) evidence: String,
    #[serde(deserialize_with = "text")]
    pub(super) severity: String,
    #[serde(deserialize_with = "text")]
    pub(super) dimension: String,
    #[serde(deserialize_with = "text")]
    pub(super) verdict: String,
    #[serde(deserialize_with = "text")]
    pub(super) category: String,
    /// The commit that `line` counts in. Only revpin writes it.
    pub(super) head: Option<String>,
    #[serde(flatten)]
    pub(super) more: Map<String, Value>,
}

impl Observation {
    /// What its marker says.
    fn key(&self) -> String {
        format!(
            "{OBSERVATION}{}",
            &crate::digest(format!("{}\0{:?}\0{}", self.path, self.line, self.body).as_bytes())
                [..16]
        )
    }

    fn text(&self) -> String {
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

fn files(rounds: &Rounds) -> [PathBuf; 2] {
    ["", "_posted"].map(|ending| {
        rounds.fix_directory().join(format!("deferred_observations_{}{ending}.json", rounds.name()))
    })
}

fn read(file: &Path) -> Result<Vec<Observation>, RespondError> {
    Ok(read_json_if_present(file)?.unwrap_or_default())
}

/// Adds those of `new` that are neither waiting nor posted, and returns the file.
pub(super) fn defer(rounds: &Rounds, new: Vec<Observation>) -> Result<PathBuf, RespondError> {
    let [waiting, posted] = files(rounds);
    accumulate(&waiting, unknown(new, &read(&posted)?))?;
    Ok(waiting)
}

impl Round<'_> {
    /// Posts what `rounds` has waiting and GitHub has not, and returns how many that was.
    pub(super) async fn post_deferred(
        &self,
        rounds: &Rounds,
        source: &OnGitHub,
        pull: &Pull,
    ) -> Result<usize, RespondError> {
        let [waiting, posted] = files(rounds);
        let all = read(&waiting)?;
        if all.is_empty() {
            return Ok(0);
        }
        let said = source.said(pull).await?;
        let mut due: Vec<&Observation> = Vec::new();
        for observation in &all {
            if due.iter().all(|it| it.key() != observation.key())
                && !self.has(&said, observation, source).await?
            {
                due.push(observation);
            }
        }
        self.send(&due, &said, source, pull).await?;
        let count = due.len();
        let before = read(&posted)?;
        let is_new = |it: &Observation| before.iter().all(|known| known.key() != it.key());
        let new: Vec<Observation> = all.into_iter().filter(is_new).collect();
        Staged::record(&posted, &[before, new].concat())?.put_in_place()?;
        std::fs::remove_file(&waiting).map_err(|cause| RespondError::NotRemoved(waiting, cause))?;
        Ok(count)
    }

    async fn has(
        &self,
        said: &Said,
        observation: &Observation,
        source: &OnGitHub,
    ) -> Result<bool, RespondError> {
        if let Some(gap) =
            said.limits.gaps.first().filter(|_| !said.limits.degraded || said.threads.is_empty())
        {
            return Err(RespondError::Unlisted(gap.clone()));
        }
        let comments =
            said.threads.iter().map(|thread| &thread.first).chain(said.conversation.comments());
        for comment in comments.filter(|comment| marker::is_in(comment.body(), &observation.key()))
        {
            if source.believes(comment.author(), self.code.policy()).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// As one review; if GitHub refuses that, one by one; and in the conversation, what has no line that it takes.
    async fn send(
        &self,
        due: &[&Observation],
        said: &Said,
        source: &OnGitHub,
        pull: &Pull,
    ) -> Result<(), RespondError> {
        let (client, mut placed, mut unplaced) = (&source.client, Vec::new(), Vec::new());
        for &observation in due {
            match self.draft(observation)? {
                Some(draft) => placed.push((observation, draft)),
                None => unplaced.push(observation),
            }
        }
        let drafts: Vec<InlineDraft> = placed.iter().map(|(_, draft)| draft.clone()).collect();
        let batch = async || {
            client
                .post_review(&pull.id, &pull.head_commit, &opening(&placed), &drafts)
                .await
                .map(drop)
        };
        match if drafts.is_empty() { Ok(()) } else { batch().await } {
            Err(GitHubError::Invalid { .. }) => {
                let last_seen =
                    said.threads.iter().flat_map(|thread| thread.comments()).map(Comment::id).max();
                for (observation, draft) in &placed {
                    match client.post_inline(&pull.id, &pull.head_commit, draft, last_seen).await {
                        Err(GitHubError::Invalid { .. }) => unplaced.push(observation),
                        sent => drop(sent?),
                    }
                }
            }
            sent => sent?,
        }
        for observation in unplaced {
            let place = observation
                .line
                .map_or(observation.path.clone(), |line| format!("{}:{line}", observation.path));
            let body = format!("On {}:\n\n{}", code_span(&place), observation.text());
            client
                .post_comment(&pull.id, &body, |it| said.conversation.get(it.id()).is_some())
                .await?;
        }
        Ok(())
    }

    fn draft(&self, observation: &Observation) -> Result<Option<InlineDraft>, RespondError> {
        let made_at = observation
            .head
            .as_ref()
            .and_then(|head| self.branch.repository().find_commit(head).ok()?);
        let line = match (observation.line, made_at) {
            (Some(line), Some(commit)) => {
                self.follow(commit, &observation.path, [line; 2])?.map(|[line, _]| line)
            }
            (line, _) => line,
        };
        Ok(line.map(|line| InlineDraft {
            path: observation.path.clone(),
            line,
            start_line: None,
            is_on_base: false,
            body: observation.text(),
        }))
    }
}

fn opening(placed: &[(&Observation, InlineDraft)]) -> String {
    let rounds: std::collections::BTreeSet<u64> =
        placed.iter().map(|(observation, _)| observation.round).collect();
    let keys: String = placed.iter().map(|(observation, _)| observation.key()).collect();
    let mark = marker::line(&format!("observations {}", &crate::digest(keys.as_bytes())[..16]));
    format!("Observations accumulated from {} local review rounds:\n\n{mark}", rounds.len())
}
