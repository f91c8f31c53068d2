//! The main job: what is read, what is not, and what holds the merge.

mod base;
mod past;

use std::collections::BTreeSet;
use std::path::PathBuf;

pub(crate) use past::Versions;
use review_coverage::{Case, Report};
use review_model::tag::{self, Reading, Tag};
use review_model::{Label, Rendered, Target, Thread, Timestamp};

use crate::loading::{Load, Loaded, policy};

use crate::{Dossier, FlowError, RenderedFiles, Scope, Source, Warnings, Workspace};

/// How a pull request is read and judged.
#[derive(Clone)]
pub struct Settings {
    /// Which files are read as blocks.
    pub scope: Scope,
    /// The policy, if the branch that the change will land on has none.
    pub config: Option<PathBuf>,
    /// The head's pages and inputs.
    pub rendered: RenderedFiles,
    /// The time.
    pub now: Timestamp,
}

/// Judges the review of a pull request. It changes no branch, file or comment.
pub struct StatusJob<S = Source> {
    /// The pull request: a [`Source`], or an [`OnForge`](crate::OnForge) of any forge.
    pub source: S,
    /// How to read it.
    pub settings: Settings,
}

#[expect(
    private_bounds,
    reason = "callers pick one of the two sources, and need not name the trait"
)]
impl<S: Load> StatusJob<S> {
    /// The report.
    pub async fn run(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Report, FlowError> {
        let rendered = self.settings.rendered.read()?;
        let loaded = self.source.load(workspace, &self.settings, warnings).await?;
        self.settings.report(&loaded, rendered, warnings)
    }

    /// The report, with all that was said and the text of what changed.
    pub async fn dossier(
        self,
        workspace: &Workspace,
        warnings: &mut Warnings,
    ) -> Result<Dossier, FlowError> {
        let loaded = self.source.load(workspace, &self.settings, warnings).await?;
        Dossier::gather(&loaded, &self.settings, warnings)
    }
}

impl Settings {
    pub(crate) fn report(
        &self,
        loaded: &Loaded,
        rendered: Option<Rendered>,
        warnings: &mut Warnings,
    ) -> Result<Report, FlowError> {
        let versions = self.versions(loaded, [], warnings)?;
        Ok(self.judge(loaded, &versions, rendered, warnings))
    }

    /// The head and its history, with the blocks that the conversation or `more` names.
    pub(crate) fn versions<'a>(
        &'a self,
        loaded: &'a Loaded,
        more: impl IntoIterator<Item = Label>,
        warnings: &mut Warnings,
    ) -> Result<Versions<'a>, FlowError> {
        Versions::read(
            loaded.reader(&self.scope),
            loaded,
            labels_named(loaded).into_iter().chain(more).collect(),
            warnings,
        )
    }

    pub(crate) fn judge(
        &self,
        loaded: &Loaded,
        versions: &Versions<'_>,
        rendered: Option<Rendered>,
        warnings: &mut Warnings,
    ) -> Report {
        let rendered =
            rendered.map(|rendered| rendered.pinning_the_rest_to(versions.head().commit()));
        let place = |thread: &Thread| (thread.clone(), versions.code.place(thread));
        let (pull, people, now) = (loaded.pull.clone(), loaded.people.clone(), self.now.clone());
        let mut case = Case::new(pull, versions.head(), &loaded.conversation, people, now);
        case.url = loaded.url.clone();
        case.reviews = &loaded.reviews;
        case.threads = loaded.threads.iter().map(place).collect();
        case.stored = loaded.stored.records.clone();
        case.approvals = &loaded.stored.approvals;
        case.proposed = loaded.proposed.clone();
        case.rendered = rendered.as_ref();
        case.past = Some(versions);
        case.pushes = loaded.pushes.as_deref();
        case.landing = loaded.landing.as_ref();
        case.is_offline = loaded.timeline.is_none();
        case.limits = loaded.limits.clone();
        let doubt = versions.doubt_about_merge_base();
        case.limits
            .gaps
            .extend(doubt.unwrap_or_else(|error| Some(format!("the merge base: {error}"))));

        let (report, about_tags) = case.judge(&loaded.policy);
        warnings.add_about_tags(&about_tags);
        warnings.add_all(policy::fault_in_change(&loaded.head, &report));
        report
    }
}

fn labels_named(loaded: &Loaded) -> BTreeSet<Label> {
    let named = |comment: &review_model::Comment| match tag::read(comment.body()) {
        Reading::Tagged { tag: Tag::Comment(tag), .. } => vec![tag.label().clone()],
        Reading::Tagged { tag: Tag::Verdict(tag), .. } => tag
            .targets()
            .iter()
            .filter(|(target, _)| *target == Target::Block)
            .map(|(_, label)| label.clone())
            .collect(),
        _ => Vec::new(),
    };
    let on_record = loaded.stored.records.comments().iter().map(|comment| comment.label().clone());
    loaded.conversation.comments().iter().flat_map(named).chain(on_record).collect()
}
