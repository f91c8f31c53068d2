//! Checking a tag against the pull request, and then posting it.

mod act;
mod again;
mod decision;
mod overriding;
mod reading;

use std::collections::BTreeSet;

pub use act::{Act, ActJob};
pub use overriding::OverrideJob;
use review_coverage::Permission;
use review_forge::{Forge, LONGEST_COMMENT};
use review_model::tag::{MARKER, Tag};
use review_model::{Hash, Kind, Label, Login, Move, Outcome, ReviewCommentId, Role};
use serde::Serialize;

use crate::jobs::status::Versions;
use crate::loading::conversation::Pen;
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
struct Posting {
    settings: Settings,
    role: Role,
    at: Option<String>,
    dry_run: bool,
}

/// Where things are posted.
#[derive(Clone, Copy)]
enum Voice<'a> {
    Forge(&'a dyn Forge),
    File(&'a Pen),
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
        Posting { settings, role, at, dry_run }.run(&source, named, tags, workspace, warnings).await
    }
}

impl Posting {
    /// Posts what `tags` makes, which may be about the blocks `named`.
    async fn run(
        &self,
        source: &OnForge<impl AsRef<dyn Forge>>,
        named: &[Label],
        tags: impl FnOnce(&Check<'_>, &mut Warnings) -> Result<Vec<Tag>, FlowError>,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Vec<Posted>, FlowError> {
        let mut loaded = source.load(workspace, &self.settings, warnings).await?;
        let (voice, viewer) = (Voice::Forge(source.forge()), source.forge().viewer().await);
        if let Some(viewer) = &viewer {
            voice.introduce(viewer, &mut loaded).await;
        }
        let ready = self.check(&loaded, named, viewer.as_ref(), workspace, |check| {
            tags(check, warnings)?.into_iter().map(|tag| check.ready(tag, "")).collect()
        })?;
        (source.progress)("Posting");
        self.post(voice, ready, &loaded).await
    }

    fn check(
        &self,
        loaded: &Loaded,
        named: &[Label],
        viewer: Option<&Login>,
        workspace: &Workspace,
        tags: impl FnOnce(&Check<'_>) -> Result<Vec<Ready>, FlowError>,
    ) -> Result<Vec<Ready>, FlowError> {
        let quiet = &mut Warnings::default();
        let versions = &self.settings.versions(loaded, named.iter().cloned(), quiet)?;
        let report = &self.settings.judge(loaded, versions, None, quiet);
        let (role, at) = (&self.role, self.at.as_deref());
        tags(&Check { report, role, at, loaded, versions, workspace, viewer })
    }

    async fn post(
        &self,
        voice: Voice<'_>,
        tags: Vec<Ready>,
        loaded: &Loaded,
    ) -> Result<Vec<Posted>, FlowError> {
        let (mut results, known) = (Vec::new(), loaded.conversation.ids());
        for Ready { tag, body, found_at } in tags {
            let (url, posted) = match (found_at, voice) {
                _ if self.dry_run => (None, false),
                (Some(url), _) => (Some(url), false),
                (None, Voice::File(pen)) => (Some(pen.comment(&body, &self.settings.now)?), true),
                (None, Voice::Forge(forge)) => {
                    match forge.post_once(&loaded.pull, &body, &known).await {
                        Ok(comment) => (Some(comment.url().to_owned()), true),
                        Err(cause) if results.is_empty() => return Err(cause.into()),
                        Err(cause) => return Err(FlowError::PartlyPosted(cause)),
                    }
                }
            };
            results.push(Posted { tag: tag.to_string(), url, posted });
        }
        Ok(results)
    }
}

impl Voice<'_> {
    /// Finds out what `viewer` may do, who may have said nothing so far.
    async fn introduce(self, viewer: &Login, loaded: &mut Loaded) {
        match self {
            Self::Forge(forge) => {
                loaded.look_up_teams(forge, &BTreeSet::new(), true).await;
                loaded.look_up_too(forge, viewer).await;
            }
            Self::File(_) if loaded.people.permission(viewer) == Permission::Unknown => {
                loaded.people.set(viewer, Permission::Write);
            }
            Self::File(_) => {}
        }
    }
}

impl Check<'_> {
    /// `below` follows the tag in its comment.
    fn ready(&self, tag: Tag, below: &str) -> Result<Ready, FlowError> {
        let text = format!("{tag}{below}");
        let body = marked(&text, "tag ", &text)?;
        Ok(Ready { found_at: self.still_in_effect(&tag, &body), tag, body })
    }
}

/// `text` with a hidden marker of this `kind`, which `identity` tells from every other.
fn marked(text: &str, kind: &str, identity: &str) -> Result<String, FlowError> {
    let digest = Hash::of(identity);
    let body = format!("{text}\n\n{MARKER}{kind}{} -->", &digest.as_str()[..16]);
    if body.chars().count() > LONGEST_COMMENT {
        Err(FlowError::TooLong(LONGEST_COMMENT))
    } else {
        Ok(body)
    }
}
