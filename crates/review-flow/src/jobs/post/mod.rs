//! Checking a tag against the pull request, and then posting it.

mod again;
mod decision;
mod reading;

use review_forge::{Forge, LONGEST_COMMENT};
use review_model::tag::{MARKER, Tag};
use review_model::{Hash, Kind, Label, Login, Move, Outcome, ReviewCommentId, Role};
use serde::Serialize;

use crate::jobs::status::Versions;
use crate::loading::{Load, Loaded};
use crate::{Client, FlowError, OnForge, Settings, Warnings, Workspace};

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
pub struct PostJob<F = Client> {
    /// The pull request.
    pub source: OnForge<F>,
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

/// A tag that passed its checks.
struct Ready {
    tag: Tag,
    body: String,
    /// The address of a comment that makes posting it needless.
    found_at: Option<String>,
}

/// What is known when a tag is checked.
struct Check<'a> {
    role: &'a Role,
    at: Option<&'a str>,
    loaded: &'a Loaded,
    versions: &'a Versions<'a>,
    report: &'a review_coverage::Report,
    /// The user's own directory, which need not be where the commits are.
    workspace: &'a Workspace,
    viewer: Option<&'a Login>,
}

impl<F: AsRef<dyn Forge>> PostJob<F> {
    /// The tags, in the order in which they are posted.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Vec<Posted>, FlowError> {
        let forge = self.source.forge();
        let mut loaded = self.source.load(workspace, &self.settings, warnings).await?;
        let viewer = forge.viewer().await;
        if let Some(viewer) = &viewer {
            loaded.look_up_too(forge, viewer).await;
        }
        let tags = self.tags(&loaded, workspace, viewer.as_ref(), warnings)?;

        (self.source.progress)("Posting");
        let (mut results, known) = (Vec::new(), loaded.conversation.ids());
        for Ready { tag, body, found_at } in tags {
            let (url, posted) = match found_at {
                _ if self.dry_run => (None, false),
                Some(url) => (Some(url), false),
                None => match forge.post_once(&loaded.pull, &body, &known).await {
                    Ok(comment) => (Some(comment.url().to_owned()), true),
                    Err(cause) if results.is_empty() => return Err(cause.into()),
                    Err(cause) => return Err(FlowError::PartlyPosted(cause)),
                },
            };
            results.push(Posted { tag: tag.to_string(), url, posted });
        }
        Ok(results)
    }

    fn tags(
        &self,
        loaded: &Loaded,
        workspace: &Workspace,
        viewer: Option<&Login>,
        warnings: &mut Warnings,
    ) -> Result<Vec<Ready>, FlowError> {
        let named = match &self.remark {
            Remark::Comment { label, .. } => std::slice::from_ref(label),
            Remark::Verdict { labels, .. } => labels,
            Remark::Decision { .. } => &[],
        };
        let versions =
            self.settings.versions(loaded, named.iter().cloned(), &mut Warnings::default())?;
        let report = &self.settings.judge(loaded, &versions, None, &mut Warnings::default());
        let (role, at) = (&self.role, self.at.as_deref());
        let check = Check { report, role, at, loaded, versions: &versions, workspace, viewer };
        let tags = match &self.remark {
            Remark::Comment { label, kind, text } => vec![check.comment(label, *kind, text)?],
            Remark::Verdict { labels, opinion } => check.verdicts(labels, opinion, warnings)?,
            Remark::Decision { ids, action, outcome, reason } => {
                check.decisions(ids, *action, *outcome, reason, warnings)?
            }
        };
        let ready = |tag: Tag| {
            with_marker(&tag).map(|body| Ready {
                found_at: check.still_in_effect(&tag, &body),
                tag,
                body,
            })
        };
        tags.into_iter().map(ready).collect()
    }
}

fn with_marker(tag: &Tag) -> Result<String, FlowError> {
    let digest = Hash::of(tag.to_string());
    let body = format!("{tag}\n\n{MARKER}tag {} -->", &digest.as_str()[..16]);
    if body.chars().count() > LONGEST_COMMENT {
        Err(FlowError::TooLong(LONGEST_COMMENT))
    } else {
        Ok(body)
    }
}
