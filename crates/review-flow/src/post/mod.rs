//! Checking a tag against the pull request, and then posting it.

mod decision;
mod reading;

use review_model::tag::{self, MARKER, Reading, Tag};
use review_model::{Comment, Hash, Kind, Label, Login, Move, Outcome, ReviewCommentId, Role};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::pull::Loaded;
use crate::status::Versions;
use crate::{FlowError, OnGitHub, Settings, Warnings, Workspace};

/// GitHub refuses a longer comment.
const LONGEST_COMMENT: usize = 65_536;

/// What the user wants to say.
pub enum Remark {
    /// Raise a review comment.
    Comment {
        /// The block, as the user named it.
        label: Label,
        /// What the comment asks for.
        kind: Kind,
        /// The remark.
        text: String,
    },
    /// Give verdicts.
    Verdict {
        /// The blocks, as the user named them. With none, every changed block.
        labels: Vec<Label>,
        /// What the user makes of them.
        opinion: Opinion,
    },
    /// Move review comments.
    Decision {
        /// The comments.
        ids: Vec<ReviewCommentId>,
        /// The move.
        action: Move,
        /// What became of the remarks.
        outcome: Option<Outcome>,
        /// Why.
        reason: String,
    },
}

/// What a verdict says.
pub enum Opinion {
    /// No objection.
    Ok,
    /// It needs changing.
    Changes,
    /// It needs no review, for this reason.
    Waive(String),
}

/// Posts well-formed tags. Running it again posts nothing more.
pub struct PostJob {
    /// The pull request.
    pub source: OnGitHub,
    /// How to read it.
    pub settings: Settings,
    /// What to say.
    pub remark: Remark,
    /// In what capacity.
    pub role: Role,
    /// The commit that the user read; by default the one that is checked out.
    pub at: Option<String>,
    /// Whether only to work out the tags.
    pub dry_run: bool,
}

/// A tag, and what became of it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Posted {
    /// Its text.
    pub tag: String,
    /// The comment that holds it. A dry run has none.
    pub url: Option<String>,
    /// Whether this run posted it, and did not find it there.
    pub posted: bool,
}

/// What is known when a tag is checked.
struct Check<'a> {
    job: &'a PostJob,
    loaded: &'a Loaded,
    versions: &'a Versions<'a>,
    /// The user's own directory, which need not be where the commits are.
    workspace: &'a Workspace,
    viewer: Option<&'a Login>,
}

impl PostJob {
    /// The tags, in the order in which they are posted.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Vec<Posted>, FlowError> {
        let client = &self.source.client;
        let mut loaded =
            self.source.load(workspace, self.settings.config.as_deref(), warnings).await?;
        let viewer = client.viewer().await;
        if let Some(viewer) = &viewer {
            loaded.look_up_too(client, viewer).await;
        }
        let tags = self.tags(&loaded, workspace, viewer.as_ref(), warnings)?;

        (self.source.progress)("Posting");
        let mut results = Vec::new();
        for (tag, body) in tags {
            let result = |url: Option<&str>, posted| Posted {
                tag: tag.to_string(),
                url: url.map(str::to_owned),
                posted,
            };
            results.push(
                match viewer.as_ref().and_then(|viewer| said_already(&loaded, viewer, &tag, &body))
                {
                    _ if self.dry_run => result(None, false),
                    Some(said) => result(Some(said.url()), false),
                    None => {
                        let known =
                            |comment: &Comment| loaded.conversation.get(comment.id()).is_some();
                        match client.post_comment(&loaded.pull, &body, known).await {
                            Ok(comment) => result(Some(comment.url()), true),
                            Err(cause) if results.is_empty() => return Err(cause.into()),
                            Err(cause) => return Err(FlowError::PartlyPosted(cause)),
                        }
                    }
                },
            );
        }
        Ok(results)
    }

    /// Each tag, with the body of its comment.
    fn tags(
        &self,
        loaded: &Loaded,
        workspace: &Workspace,
        viewer: Option<&Login>,
        warnings: &mut Warnings,
    ) -> Result<Vec<(Tag, String)>, FlowError> {
        let named = match &self.remark {
            Remark::Comment { label, .. } => std::slice::from_ref(label),
            Remark::Verdict { labels, .. } => labels,
            Remark::Decision { .. } => &[],
        };
        let versions =
            self.settings.versions(loaded, named.iter().cloned(), &mut Warnings::default())?;
        let check = Check { job: self, loaded, versions: &versions, workspace, viewer };
        let tags = match &self.remark {
            Remark::Comment { label, kind, text } => vec![check.comment(label, *kind, text)?],
            Remark::Verdict { labels, opinion } => check.verdicts(labels, opinion, warnings)?,
            Remark::Decision { ids, action, outcome, reason } => {
                check.decisions(ids, *action, *outcome, reason, warnings)?
            }
        };
        tags.into_iter().map(|tag| with_marker(&tag).map(|body| (tag, body))).collect()
    }
}

fn with_marker(tag: &Tag) -> Result<String, FlowError> {
    let digest = Hash::from_digest(Sha256::digest(tag.to_string()).into());
    let body = format!("{tag}\n\n{MARKER}tag {} -->", &digest.as_str()[..16]);
    if body.chars().count() > LONGEST_COMMENT {
        Err(FlowError::TooLong(LONGEST_COMMENT))
    } else {
        Ok(body)
    }
}

/// The viewer's comment that says just this. A verdict can be given again after another on its blocks.
fn said_already<'a>(
    loaded: &'a Loaded,
    viewer: &Login,
    tag: &Tag,
    body: &str,
) -> Option<&'a Comment> {
    let mut own = loaded
        .conversation
        .comments()
        .iter()
        .rev()
        .filter(|comment| comment.author().is_same_person(viewer));
    let last = match tag {
        Tag::Comment(_) => own.find(|comment| comment.body() == body),
        Tag::Verdict(ours) => own.find(|comment| {
            matches!(tag::read(comment.body()), Reading::Tagged { tag: Tag::Verdict(theirs), .. }
                if theirs.targets().iter().any(|target| ours.targets().contains(target)))
        }),
        // A decision is checked against the comments' statuses instead.
        _ => None,
    };
    last.filter(|comment| comment.body() == body)
}
