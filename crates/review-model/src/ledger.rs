//! The whole result of an ingestion: `review-comments.json`.

use serde::{Deserialize, Serialize, Serializer};

use crate::{
    Comment, CommentId, Commit, OtherKeys, PullNumber, PullRequest, Records, Repo, ReviewComment,
    Timestamp, Verdict,
};

format_name!(LedgerFormat, "folio-review-comments/v1");

/// A tag that could not be read or applied.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Malformed {
    comment_id: CommentId,
    url: String,
    error: String,
}

impl Malformed {
    pub(crate) fn new(comment: &Comment, error: impl ToString) -> Self {
        Self::at(comment.id(), comment.url(), error)
    }

    /// An `error` about what was said at `url`.
    pub fn at(comment_id: CommentId, url: &str, error: impl ToString) -> Self {
        Self { comment_id, url: url.to_owned(), error: error.to_string() }
    }

    /// The conversation comment that holds the tag.
    pub fn comment_id(&self) -> CommentId {
        self.comment_id
    }

    /// That comment's address.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// What is wrong and how to mend it, for people.
    pub fn error(&self) -> &str {
        &self.error
    }
}

/// A pull request's records, with an account of every comment that made none.
///
/// This is `review-comments.json`, in the format `folio-review-comments/v1`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "Stored")]
pub struct Ledger {
    pub(crate) pull: PullRequest,
    pub(crate) commit: Commit,
    pub(crate) generated_at: Timestamp,
    pub(crate) records: Records,
    pub(crate) malformed: Vec<Malformed>,
    pub(crate) untagged: usize,
    pub(crate) other: OtherKeys,
}

/// A pull request's review comments and verdicts, and the tags that could not be read or applied.
// Generic so that one declaration both owns what is read and borrows what is written.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "Ledger"))]
#[serde(rename_all = "camelCase", expecting = "the object of a review-comments.json")]
struct Stored<Comments = Vec<ReviewComment>, Verdicts: Default = Vec<Verdict>> {
    #[serde(rename = "$schema")]
    format: LedgerFormat,
    repo: Repo,
    pr: PullNumber,
    commit: Commit,
    generated_at: Timestamp,
    comments: Comments,
    malformed: Vec<Malformed>,
    /// How many comments are plain conversation.
    untagged: usize,
    #[serde(default)]
    verdicts: Verdicts,
    #[serde(flatten)]
    other: OtherKeys,
}

impl From<Stored> for Ledger {
    fn from(stored: Stored) -> Self {
        Self {
            pull: PullRequest::new(stored.repo, stored.pr),
            commit: stored.commit,
            generated_at: stored.generated_at,
            records: Records::new(stored.comments, stored.verdicts),
            malformed: stored.malformed,
            untagged: stored.untagged,
            other: stored.other,
        }
    }
}

impl Serialize for Ledger {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            format: LedgerFormat,
            repo: self.pull.repo().clone(),
            pr: self.pull.number(),
            commit: self.commit.clone(),
            generated_at: self.generated_at.clone(),
            comments: self.records.comments(),
            malformed: self.malformed.clone(),
            untagged: self.untagged,
            verdicts: self.records.verdicts(),
            other: self.other.clone(),
        };
        stored.serialize(serializer)
    }
}

#[cfg(feature = "schemars")]
impl schemars::JsonSchema for Ledger {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        <Stored as schemars::JsonSchema>::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        <Stored as schemars::JsonSchema>::json_schema(generator)
    }
}

impl Ledger {
    /// The `records` of `pull`, anchored to `commit`, as of `generated_at`.
    pub fn new(
        pull: PullRequest,
        commit: Commit,
        generated_at: Timestamp,
        records: Records,
    ) -> Self {
        let (malformed, untagged, other) = Default::default();
        Self { pull, commit, generated_at, records, malformed, untagged, other }
    }

    /// Gives the account of the comments that made no record.
    #[must_use]
    pub fn with_others(self, malformed: Vec<Malformed>, untagged: usize) -> Self {
        Self { malformed, untagged, ..self }
    }

    /// The pull request that it is about.
    pub fn pull(&self) -> &PullRequest {
        &self.pull
    }

    /// The commit that the records were last anchored to.
    pub fn commit(&self) -> &Commit {
        &self.commit
    }

    /// The review comments and verdicts.
    pub fn records(&self) -> &Records {
        &self.records
    }

    /// The tags that could not be read or applied, in the conversation's order.
    pub fn malformed(&self) -> &[Malformed] {
        &self.malformed
    }

    /// How many comments are plain conversation.
    pub fn untagged(&self) -> usize {
        self.untagged
    }

    /// Takes in what a store holds, and drops the records of other pull requests.
    ///
    /// The stored copy of a record wins, unless the ledger's is that copy with later decisions.
    pub fn catch_up(&mut self, stored: Records) {
        self.records.catch_up(&self.pull, stored);
    }
}
