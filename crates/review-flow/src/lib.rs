//! One of revpin's own parts: the use cases of the review record.
//!
//! Each is a job: a value that holds settled options, with a `run` method. Jobs leave the terminal,
//! the environment and the clock to their callers, and check every input before they write.
//!
//! A job (`jobs/`) has the pull request loaded (`loading/`), and reads its blocks (`reading/`).

mod error;
mod github;
mod jobs;
mod loading;
mod reading;

use std::fmt::Display;

pub use error::FlowError;
pub use github::{Access, Client, GitHubError, OnGitHub, Patience, Timing};
pub use jobs::audit::{AuditError, AuditJob};
pub use jobs::doctor::{Check, CheckResult, Diagnosis, DoctorJob};
pub use jobs::dossier::Dossier;
pub use jobs::inbox::{Inbox, InboxJob, Reason, Waiting};
pub use jobs::init::{
    Archive, FileUpdate, InitError, InitJob, InitOptions, InitReport, Initialised, Keeping,
    Overwrite, ProgramSource, folio_workflow,
};
pub use jobs::listing::{BlocksJob, ChangesJob};
pub use jobs::owners::{Owned, OwnersJob};
pub use jobs::post::{Act, ActJob, Opinion, OverrideJob, PostJob, Posted, Remark};
pub use jobs::sitting::View;
pub use jobs::status::{Settings, StatusJob};
pub use jobs::sync::{
    Action, SyncJob, SyncOptions, Synced, SyncedAndAsked, Wording, Writes, page_directory,
};
pub use jobs::{example, folio};
pub use loading::conversation::SavedConversation;
pub use loading::rendered::RenderedFiles;
pub use loading::{Feedback, Offline, OnForge, Source, Which};
pub use reading::code::Code;
pub use reading::scope::Scope;
pub use reading::texts::{ChangedText, Excerpt};
pub use reading::workspace::{WORKTREE, Workspace, to_commit};
pub use review_blocks::Text;
pub use review_files::{Staged, read_text_if_present};
pub use review_forge::{
    CommitState, CommitStatus, Event, Host, Kind, Pull, PullAddress, RepoAddress, Subject,
};

/// Its former name.
pub use Feedback as Said;

/// Things that the user should know, and that did not stop the job. Each is said once.
#[derive(Debug, Default)]
pub struct Warnings(indexmap::IndexSet<String>);

impl Warnings {
    /// Adds one.
    pub fn add(&mut self, warning: impl Display) {
        self.0.insert(warning.to_string());
    }

    /// Adds several.
    pub fn add_all(&mut self, warnings: impl IntoIterator<Item = impl Display>) {
        warnings.into_iter().for_each(|warning| self.add(warning));
    }

    /// Adds those of an ingestion, each with its comment's address.
    fn add_about_tags(&mut self, warnings: &[review_model::Warning]) {
        self.add_all(
            warnings.iter().map(|warning| format!("{}: {}", warning.url(), warning.message())),
        );
    }

    /// The warnings, in the order in which they arose.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}
