//! One of revpin's own parts: the use cases of the review record.
//!
//! Each is a job: a value that holds settled options, with a `run` method. Jobs leave the terminal,
//! the environment and the clock to their callers, and check every input before they write.

mod code;
mod conversation;
mod dossier;
mod error;
pub mod example;
pub mod folio;
mod github;
mod init;
mod listing;
mod memo;
mod policy;
mod post;
mod pull;
mod remotes;
mod rendered;
mod scope;
mod status;
mod sync;
mod texts;
mod workspace;

use std::fmt::Display;

pub use code::Code;
pub use conversation::SavedConversation;
pub use dossier::Dossier;
pub use error::FlowError;
pub use github::{Access, Client, GitHubError, OnGitHub, Patience};
pub use init::{InitJob, Initialised, Keeping, ProgramSource, folio_workflow};
pub use listing::{BlocksJob, ChangesJob};
pub use post::{Opinion, PostJob, Posted, Remark};
pub use pull::{Offline, OnForge, Said, Source, Which};
pub use rendered::RenderedFiles;
pub use review_blocks::Text;
pub use review_files::{Staged, read_text_if_present};
pub use review_forge::{
    CommitState, CommitStatus, Event, Host, Pull, PullAddress, RepoAddress, Subject,
};
pub use scope::Scope;
pub use status::{Settings, StatusJob};
pub use sync::{Action, SyncJob, Synced, Wording, Writes, page_directory};
pub use texts::{ChangedText, Excerpt};
pub use workspace::{WORKTREE, Workspace, to_commit};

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
