//! What a triage comes to, as it is printed, kept and read back.

use review_files::parse_json;
use review_model::{CommentId, Commit, PullRequest, Repo};
use review_triage::{Assessment, Category, Citation, Disposition, Effort, Lean, Mistake, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::topic::Topic;
use crate::{Heading, RespondError, Spot};

const FORMAT: &str = "revpin-triage/v1";

/// A pull request's open threads, each with what is to be done about it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", expecting = "what `revpin triage --json` prints")]
pub struct Triage {
    /// `revpin-triage/v1`.
    pub format: Option<String>,
    /// The repository.
    pub repo: Option<Repo>,
    /// The pull request.
    pub pr: Option<Heading>,
    /// The commit that was judged.
    pub head: Option<Commit>,
    /// Whether it is unknown which threads are resolved, so that all were judged.
    #[serde(default)]
    pub degraded: bool,
    /// How many unresolved threads and remarks revpin has answered before.
    #[serde(default)]
    pub answered: usize,
    /// The threads, oldest first, and then the remarks outside them.
    pub threads: Vec<Judged>,
    /// The features to take out.
    #[serde(default)]
    pub bundles: Vec<Bundle>,
    /// A line for each judgement, and for each sign of dismissing too much.
    #[serde(default)]
    pub audit: Vec<String>,
}

/// One thread's judgement.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Judged {
    /// Which thread, and where.
    #[serde(flatten)]
    pub spot: Spot,
    /// How bad it would be if the remark were right.
    pub severity: Severity,
    /// Whether it is right.
    pub assessment: Assessment,
    /// What is done about it.
    pub disposition: Disposition,
    /// Why a person must look, or confirm.
    pub reason: Option<String>,
    /// Who gave the assessment.
    #[serde(default)]
    pub judged_by: JudgedBy,
    /// Who made the remark.
    #[serde(default)]
    pub reviewer: String,
    /// How it starts.
    #[serde(default)]
    pub summary: String,
    /// The thread's last comment when it was judged.
    pub last_comment_id: Option<CommentId>,
    /// A hash of its first comment then.
    pub digest: Option<String>,
    /// How sure the judge is, from 0 to 1.
    pub confidence: Option<f64>,
    /// What the judge found.
    #[serde(default)]
    pub explanation: String,
    /// The cited lines that exist and have content.
    #[serde(default)]
    pub evidence: Vec<Citation>,
    /// The others, which counted for nothing.
    #[serde(default)]
    pub discarded_evidence: Vec<Citation>,
    /// What the remark asks for.
    pub category: Option<Category>,
    /// How much work that is.
    pub effort: Option<Effort>,
    /// The mistake behind a remark that is wrong.
    pub mistake: Option<Mistake>,
    /// The text to answer with.
    pub reply: Option<String>,
    /// For `yagni`, the feature that does not belong.
    pub feature: Option<String>,
    /// What the reactions of people with write permission suggest.
    pub lean: Option<Lean>,
    /// Where a like remark was fixed. If the address is a commit's, this very remark was fixed there.
    pub previously_addressed: Option<Addressed>,
}

/// Where an assessment came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JudgedBy {
    /// An agent.
    Agent,
    /// Code, from reactions or another thread.
    Code,
    /// There is none, since the agent failed.
    Failure,
    /// There is none, since nobody was asked.
    #[default]
    Nobody,
}

/// The commit which fixed a remark.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Addressed {
    /// The reply that names it, or else its own address.
    pub url: String,
    /// The commit, which is on the pull request.
    pub commit: Commit,
}

/// Threads that one removal would settle.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Bundle {
    /// What is to go.
    pub feature: String,
    /// The threads' ids.
    pub threads: Vec<String>,
}

impl Judged {
    /// What has happened in `topic` since it was judged, if anything has.
    pub(crate) fn overtaken_in(&self, topic: &Topic) -> Option<&'static str> {
        let mut later = topic
            .replies()
            .iter()
            .filter(|reply| self.last_comment_id.is_some_and(|last| reply.id() > last));
        let is_edited = self.digest.as_ref().is_some_and(|digest| *digest != topic.digest());
        later
            .any(|reply| topic.is_news(reply))
            .then_some("someone has replied")
            .or(is_edited.then_some("it was edited"))
    }

    /// Why it was judged so, in a line.
    pub(crate) fn grounds(&self) -> String {
        let cited: Vec<String> = self.evidence.iter().map(ToString::to_string).collect();
        let parts =
            [self.explanation.clone(), self.reason.clone().unwrap_or_default(), cited.join(", ")];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" — ")
    }

    /// Under the REST fallback a thread has another id, so its first comment also tells.
    pub(crate) fn is_of(&self, topic: &Topic) -> bool {
        self.spot.reply_target_id == Some(topic.first().id()) || self.spot.id == topic.id()
    }
}

impl Triage {
    pub(super) fn new(threads: Vec<Judged>, bundles: Vec<Bundle>, audit: Vec<String>) -> Self {
        Self { format: Some(FORMAT.to_owned()), threads, bundles, audit, ..Self::default() }
    }

    /// Reads what `triage --json` printed, from a file called `name`.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, RespondError> {
        #[derive(Deserialize)]
        #[serde(expecting = "what `revpin triage --json` prints")]
        struct Start {
            format: Option<String>,
        }
        match parse_json::<Start>(name, bytes)?.format.filter(|format| format != FORMAT) {
            Some(other) => Err(RespondError::OtherFormat(other)),
            None => parse_json(name, bytes).map_err(RespondError::BadTriage),
        }
    }

    /// It, with the threads that an `earlier` one wanted fixed and it lacks. Their commits may yet be announced.
    #[must_use]
    pub fn with_fixes_of(mut self, earlier: Option<Self>) -> Self {
        for judged in earlier.into_iter().flat_map(|earlier| earlier.threads) {
            if judged.disposition == Disposition::Fix
                && self.threads.iter().all(|it| it.spot.id != judged.spot.id)
            {
                self.threads.push(judged);
            }
        }
        self
    }

    /// Refuses to stand for another pull request than its own.
    pub(crate) fn check_is_of(&self, wanted: &PullRequest) -> Result<(), RespondError> {
        let repo = self.repo.as_ref().unwrap_or(wanted.repo());
        let number = self.pr.as_ref().map_or(wanted.number(), |pr| pr.number);
        if PullRequest::new(repo.clone(), number) == *wanted {
            return Ok(());
        }
        Err(RespondError::OtherPull { found: format!("{repo}#{number}"), wanted: wanted.clone() })
    }

    pub(crate) fn of(&self, topic: &Topic) -> Option<&Judged> {
        self.threads.iter().find(|judged| judged.is_of(topic))
    }

    /// The part of it that is about `topics`.
    pub(crate) fn only(&self, topics: &[&Topic]) -> Self {
        Self {
            threads: topics.iter().filter_map(|topic| self.of(topic)).cloned().collect(),
            ..self.clone()
        }
    }
}
