//! The verdict: "I read this version".

use serde::{Deserialize, Deserializer, Serialize};

use crate::tag::VerdictTag;
use crate::{
    Comment, CommentId, Commit, Hash, Label, Login, OtherKeys, Pin, PullNumber, PullRequest, Repo,
    Role, Timestamp, VerdictId,
};

words! {
    /// What a reviewer made of what they read.
    #[non_exhaustive]
    pub Judgement, "a verdict", {
        /// No objection.
        Ok = "ok",
        /// It needs changing.
        Changes = "changes",
        /// It needs no review, for a stated reason.
        Waived = "waived",
    }
}

words! {
    /// The kind of thing that a verdict is on.
    #[derive(Default)]
    #[non_exhaustive]
    pub Target, "a verdict's target", {
        /// A block.
        #[default]
        Block = "block",
        /// A rendered page that no block reaches.
        Page = "page",
        /// An input that no renderer could place.
        Input = "input",
    }
}

format_name!(VerdictFormat, "folio-review-verdict/v1");

/// One person's reading of one version of one thing, in the format `folio-review-verdict/v1`.
///
/// It never changes. Whether it still counts is worked out from its hash.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Verdict(Box<Fields>);

/// One person's reading of one version of a block, page or input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "Verdict"))]
#[serde(rename_all = "camelCase", expecting = "a verdict")]
struct Fields {
    #[serde(rename = "$schema")]
    format: VerdictFormat,
    id: VerdictId,
    target_label: Label,
    #[serde(default)]
    target: Target,
    verdict: Judgement,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// The hash of the version that was read.
    block_hash: Hash,
    reviewer: Login,
    role: Role,
    repo: Repo,
    pr: PullNumber,
    comment_id: CommentId,
    comment_url: String,
    /// The commit of the run that recorded it.
    commit: Commit,
    /// When the comment was posted.
    at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pin: Option<Pin>,
    #[serde(flatten)]
    other: OtherKeys,
}

impl<'de> Deserialize<'de> for Verdict {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = Box::<Fields>::deserialize(deserializer)?;
        if fields.verdict == Judgement::Waived && fields.reason.as_deref().is_none_or(str::is_empty)
        {
            return Err(serde::de::Error::custom(format!(
                "{} is waived, but has no `reason`",
                fields.id
            )));
        }
        Ok(Self(fields))
    }
}

/// What the verdicts of one tag share.
pub(crate) struct Signing<'a> {
    pub(crate) pull: &'a PullRequest,
    pub(crate) run_commit: &'a Commit,
    pub(crate) comment: &'a Comment,
    pub(crate) tag: &'a VerdictTag,
}

impl Signing<'_> {
    pub(crate) fn sign(
        &self,
        target: Target,
        label: &Label,
        hash: Hash,
        pin: Option<Pin>,
    ) -> Verdict {
        let (pr, comment_id) = (self.pull.number(), self.comment.id());
        let id = match target {
            // Another block may have taken a removed one's label.
            Target::Block if pin.as_ref().is_some_and(Pin::is_removal) => {
                format!("verdict-pr{pr}-c{comment_id}-removed:{label}")
            }
            Target::Block => format!("verdict-pr{pr}-c{comment_id}-{label}"),
            _ => format!("verdict-pr{pr}-c{comment_id}-{target}:{label}"),
        };
        Verdict(Box::new(Fields {
            format: VerdictFormat,
            id: VerdictId(id.into()),
            target_label: label.clone(),
            target,
            verdict: self.tag.judgement(),
            reason: self.tag.reason().map(str::to_owned),
            block_hash: hash,
            reviewer: self.comment.author().clone(),
            role: self.tag.role().clone(),
            repo: self.pull.repo().clone(),
            pr,
            comment_id,
            comment_url: self.comment.url().to_owned(),
            commit: self.run_commit.clone(),
            at: self.comment.created_at().clone(),
            pin,
            other: OtherKeys::new(),
        }))
    }
}

impl Verdict {
    /// Its id.
    pub fn id(&self) -> &VerdictId {
        &self.0.id
    }

    /// The kind of thing that it is on.
    pub fn target(&self) -> Target {
        self.0.target
    }

    /// The block's label, or the page's or input's path, when it was read.
    pub fn label(&self) -> &Label {
        &self.0.target_label
    }

    /// What the reviewer made of it.
    pub fn judgement(&self) -> Judgement {
        self.0.verdict
    }

    /// Why it was waived.
    pub fn reason(&self) -> Option<&str> {
        self.0.reason.as_deref()
    }

    /// The hash of the version that was read.
    pub fn block_hash(&self) -> &Hash {
        &self.0.block_hash
    }

    /// The commit that it was made at and the change that it is on, as far as they are known.
    pub fn pin(&self) -> Option<&Pin> {
        self.0.pin.as_ref()
    }

    /// Who read.
    pub fn reviewer(&self) -> &Login {
        &self.0.reviewer
    }

    /// In what capacity.
    pub fn role(&self) -> &Role {
        &self.0.role
    }

    /// When they said so.
    pub fn created_at(&self) -> &Timestamp {
        &self.0.at
    }

    /// The conversation comment that holds the tag.
    pub fn comment_id(&self) -> CommentId {
        self.0.comment_id
    }

    /// That comment's address.
    pub fn url(&self) -> &str {
        &self.0.comment_url
    }

    /// The pull request that it was given on.
    pub fn pull(&self) -> PullRequest {
        PullRequest::new(self.0.repo.clone(), self.0.pr)
    }

    /// What the tag said for its label.
    pub(crate) fn typed(&self) -> &Label {
        self.pin().and_then(|pin| pin.typed.as_ref()).unwrap_or(self.label())
    }

    /// Makes it a verdict on the version with this hash, at no known commit.
    pub(crate) fn backdate(&mut self, hash: Hash) {
        (self.0.block_hash, self.0.pin) = (hash, None);
    }

    pub(crate) fn set_repo(&mut self, repo: &Repo) {
        self.0.repo = repo.clone();
    }
}
