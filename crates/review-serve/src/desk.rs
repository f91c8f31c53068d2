//! What the page may ask, and the use case that answers each.

use std::collections::{BTreeMap, HashSet};

use review_flow::{
    Act, ActJob, Dossier, FlowError, InboxJob, Source, StatusJob, View, Warnings, Workspace,
};
use review_model::PullNumber;
use serde::Deserialize;
use serde_json::{Value, json};

/// Makes a new job for the pull request with this number, or for the one that the user named.
type Subject = Box<dyn Fn(Option<PullNumber>) -> Result<StatusJob, String>>;

/// What the page shows first.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Start {
    /// One pull request, and never another. Offline it needs no number.
    Pull(Option<PullNumber>),
    /// The inbox, from which any of the repository's can be opened.
    Inbox,
}

/// Answers the page.
pub struct Desk {
    workspace: Workspace,
    subject: Subject,
    start: Start,
    /// The page may name only a commit that it was shown, so that it reaches nothing else in the clone.
    shown: HashSet<(Option<PullNumber>, View)>,
}

#[derive(Deserialize)]
pub(crate) struct Request {
    pull: Option<PullNumber>,
    #[serde(flatten)]
    question: Question,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Question {
    /// The review as of `view`, or else the latest.
    Review {
        view: Option<View>,
        needs_text: bool,
    },
    /// Whether it is worth asking for that again.
    Pulse,
    Act {
        view: View,
        act: Act,
    },
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Refused {
    #[error("{0}")]
    NoSubject(String),
    #[error("this run of `revpin open` serves another pull request")]
    OtherPull,
    #[error("this run of `revpin open` did not show that commit: reload the page")]
    NotShown,
    #[error(transparent)]
    Flow(#[from] FlowError),
}

pub(crate) type Answer = Result<Value, Refused>;

impl Desk {
    /// `subject` is called for each request, so that each has the time and the conversation of its moment.
    pub fn new(workspace: Workspace, subject: Subject, start: Start) -> Self {
        Self { workspace, subject, start, shown: HashSet::new() }
    }

    pub(crate) async fn answer(&mut self, Request { pull, question }: Request) -> Answer {
        let warnings = &mut Warnings::default();
        let pull = match (self.start, pull) {
            (Start::Inbox, None) => return self.inbox(warnings).await,
            (Start::Inbox, pull) | (Start::Pull(pull), None) => pull,
            (Start::Pull(own), pull) if own == pull => pull,
            (Start::Pull(_), _) => return Err(Refused::OtherPull),
        };
        let mut answer = match question {
            Question::Pulse => {
                json!({ "pulse": self.job(pull)?.source.pulse(&self.workspace).await? })
            }
            Question::Review { view, needs_text } => {
                let view = view.map(|view| self.if_shown(pull, view)).transpose()?;
                self.review(pull, view, needs_text, warnings).await?
            }
            Question::Act { view, act } => {
                let job = ActJob::new(self.job(pull)?, self.if_shown(pull, view)?, act);
                json!({ "posted": job.run(&self.workspace, warnings).await? })
            }
        };
        answer["warnings"] = warnings.iter().collect();
        Ok(answer)
    }

    /// A page that has a `view` keeps it: of a later one it is only told.
    async fn review(
        &mut self,
        pull: Option<PullNumber>,
        view: Option<View>,
        needs_text: bool,
        warnings: &mut Warnings,
    ) -> Answer {
        let job = self.job(pull)?;
        // It is taken first, so that whatever happens during the load is noticed later.
        let (pulse, viewer) = (job.source.pulse(&self.workspace).await?, job.source.viewer().await);
        let mut dossier = job.dossier(&self.workspace, warnings).await?;
        let mut answer =
            json!({ "pulse": pulse, "viewer": viewer, "hasInbox": self.start == Start::Inbox });
        if let Some(view) = view.filter(|view| dossier.view().as_ref() != Some(view)) {
            answer["newer"] = json!(dossier.changeset.head().commit());
            match self.as_in(pull, &view).await {
                Some(earlier) => dossier = earlier,
                None => return Ok(answer),
            }
        }
        let as_text =
            |(name, bytes): (_, Vec<u8>)| (name, String::from_utf8_lossy(&bytes).into_owned());
        let files = review_page::review_data(&dossier, needs_text).into_iter().map(as_text);
        answer["files"] = json!(BTreeMap::from_iter(files));
        answer["left"] = json!(viewer.map(|viewer| dossier.left_for(&viewer)));
        answer["view"] = json!(dossier.view());
        self.shown.extend(dossier.view().map(|view| (pull, view)));
        Ok(answer)
    }

    /// Today's conversation on the change that `view` showed, if that can still be had.
    async fn as_in(&self, pull: Option<PullNumber>, view: &View) -> Option<Dossier> {
        let StatusJob { source, settings } = self.job(pull).ok()?;
        let job = StatusJob { source: source.as_in(view), settings };
        let dossier = job.dossier(&self.workspace, &mut Warnings::default()).await.ok()?;
        (dossier.view().as_ref() == Some(view)).then_some(dossier)
    }

    async fn inbox(&self, warnings: &mut Warnings) -> Answer {
        let StatusJob { source: Source::GitHub(source), settings } = self.job(None)? else {
            return Err(Refused::NoSubject("a saved conversation has no inbox".to_owned()));
        };
        let inbox =
            InboxJob::new(*source, settings, None, false).run(&self.workspace, warnings).await?;
        Ok(json!({ "inbox": inbox, "warnings": Vec::from_iter(warnings.iter()) }))
    }

    fn job(&self, pull: Option<PullNumber>) -> Result<StatusJob, Refused> {
        (self.subject)(pull).map_err(Refused::NoSubject)
    }

    fn if_shown(&self, pull: Option<PullNumber>, view: View) -> Result<View, Refused> {
        self.shown.contains(&(pull, view.clone())).then_some(view).ok_or(Refused::NotShown)
    }
}
