//! Checking a tag against the pull request, and then posting it.

mod again;
mod decision;
mod overriding;
mod reading;

use std::collections::BTreeSet;

pub use overriding::OverrideJob;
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

/// What every job that posts tags is given.
struct Posting<F> {
    source: OnForge<F>,
    settings: Settings,
    role: Role,
    at: Option<String>,
    dry_run: bool,
}

impl<F: AsRef<dyn Forge>> PostJob<F> {
    /// The tags, in the order in which they are posted.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Vec<Posted>, FlowError> {
        let Self { source, settings, remark, role, at, dry_run } = self;
        let named = match &remark {
            Remark::Comment { label, .. } => std::slice::from_ref(label),
            Remark::Verdict { labels, .. } => labels,
            Remark::Decision { .. } => &[],
        };
        let tags = |check: &Check<'_>, warnings: &mut Warnings| match &remark {
            Remark::Comment { label, kind, text } => Ok(vec![check.comment(label, *kind, text)?]),
            Remark::Verdict { labels, opinion } => check.verdicts(labels, opinion, warnings),
            Remark::Decision { ids, action, outcome, reason } => {
                check.decisions(ids, *action, *outcome, reason, warnings)
            }
        };
        Posting { source, settings, role, at, dry_run }.run(named, tags, workspace, warnings).await
    }
}

impl<F: AsRef<dyn Forge>> Posting<F> {
    /// Posts what `tags` makes, which may be about the blocks `named`.
    async fn run(
        self,
        named: &[Label],
        tags: impl FnOnce(&Check<'_>, &mut Warnings) -> Result<Vec<Tag>, FlowError>,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Vec<Posted>, FlowError> {
        let (forge, settings) = (self.source.forge(), &self.settings);
        let mut loaded = self.source.load(workspace, settings, warnings).await?;
        let viewer = forge.viewer().await;
        if let Some(viewer) = &viewer {
            loaded.look_up_teams(forge, &BTreeSet::new(), true).await;
            loaded.look_up_too(forge, viewer).await;
        }
        let ready = {
            let (loaded, quiet) = (&loaded, &mut Warnings::default());
            let versions = &settings.versions(loaded, named.iter().cloned(), quiet)?;
            let report = &settings.judge(loaded, versions, None, quiet);
            let (role, at, viewer) = (&self.role, self.at.as_deref(), viewer.as_ref());
            let check = Check { report, role, at, loaded, versions, workspace, viewer };
            let ready = tags(&check, warnings)?.into_iter().map(|tag| check.ready(tag));
            ready.collect::<Result<_, _>>()?
        };
        self.post(ready, &loaded).await
    }

    async fn post(&self, tags: Vec<Ready>, loaded: &Loaded) -> Result<Vec<Posted>, FlowError> {
        (self.source.progress)("Posting");
        let (mut results, known) = (Vec::new(), loaded.conversation.ids());
        for Ready { tag, body, found_at } in tags {
            let (url, posted) = match found_at {
                _ if self.dry_run => (None, false),
                Some(url) => (Some(url), false),
                None => match self.source.forge().post_once(&loaded.pull, &body, &known).await {
                    Ok(comment) => (Some(comment.url().to_owned()), true),
                    Err(cause) if results.is_empty() => return Err(cause.into()),
                    Err(cause) => return Err(FlowError::PartlyPosted(cause)),
                },
            };
            results.push(Posted { tag: tag.to_string(), url, posted });
        }
        Ok(results)
    }
}

impl Check<'_> {
    fn ready(&self, tag: Tag) -> Result<Ready, FlowError> {
        let body = with_marker(&tag)?;
        Ok(Ready { found_at: self.still_in_effect(&tag, &body), tag, body })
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
