//! The one loader of a pull request: what was said, who said it, and the versions that it is about.

mod branches;
pub(crate) mod conversation;
mod feedback;
mod find;
mod former_bases;
mod history;
pub(crate) mod home;
pub(crate) mod merge;
pub(crate) mod objects;
mod offline;
mod online;
pub(crate) mod owners;
mod people;
pub(crate) mod policy;
mod proposed;
mod push;
mod pushers;
pub(crate) mod remotes;
pub(crate) mod rendered;
pub(crate) mod store;
mod teams;
mod trust;

use std::path::PathBuf;

pub use feedback::Feedback;
pub(crate) use find::OpenPulls;
pub use find::Which;
use review_coverage::{Landing, Limits, People, Policy};
use review_forge::{Forge, RepoAddress};
use review_kg::Stored;
use review_model::{
    Conversation, PullNumber, PullRequest, Pushed, Records, Review, Thread, Timeline,
};
pub(crate) use store::{RemoteStore, Saved};

use crate::reading::scope::BlockReader;
use crate::reading::workspace::Version;
use crate::{Client, FlowError, SavedConversation, Scope, Settings, Warnings, Workspace};

/// Where a pull request is read from.
pub enum Source {
    /// A saved conversation and two versions at hand. It needs no network.
    Offline(Offline),
    /// GitHub.
    GitHub(Box<OnForge>),
}

/// A pull request that is all on this machine.
pub struct Offline {
    /// What was said.
    pub conversation: SavedConversation,
    /// The version that the change will land on.
    pub base: String,
    /// The version under review.
    pub head: String,
    /// The repository, where the conversation's own addresses are not to be used.
    pub repo: Option<RepoAddress>,
    /// The pull request's number, likewise.
    pub number: Option<PullNumber>,
}

/// A pull request on a forge. `F` is GitHub's client, or anything else that holds a [`Forge`], such as a `Box`.
pub struct OnForge<F = Client> {
    /// The connection.
    pub client: F,
    /// The repository.
    pub repo: RepoAddress,
    /// Which of its pull requests.
    pub which: Which,
    /// A version to judge against, in place of its base branch.
    pub base: Option<String>,
    /// A version to judge, in place of its head.
    pub head: Option<String>,
    /// Where bare copies of repositories may be kept.
    pub cache: Option<PathBuf>,
    /// Is told each step as it starts.
    pub progress: fn(&str),
}

impl<F: AsRef<dyn Forge>> OnForge<F> {
    /// The forge.
    pub fn forge(&self) -> &dyn Forge {
        self.client.as_ref()
    }
}

/// Everything that is known about a pull request.
pub(crate) struct Loaded {
    pub(crate) pull: PullRequest,
    /// Its title and its web address, as far as they are known.
    pub(crate) title: Option<String>,
    pub(crate) url: Option<String>,
    /// Where its commits are.
    pub(crate) workspace: Workspace,
    /// The tip of its base branch.
    pub(crate) base: Version,
    pub(crate) head: Version,
    pub(crate) policy: Policy,
    pub(crate) conversation: Conversation,
    pub(crate) reviews: Vec<Review>,
    pub(crate) threads: Vec<Thread>,
    pub(crate) people: People,
    /// What the state branch holds.
    pub(crate) stored: Stored,
    /// The records in its own branch, which its author could have made up.
    pub(crate) proposed: Records,
    pub(crate) limits: Limits,
    /// Who pushed, where the policy asks and anything tells.
    pub(crate) pushes: Option<Vec<Pushed>>,
    /// Whether it is known to be closed or merged, so that its people are taken from the record.
    pub(crate) has_ended: bool,
    /// Its merge, where `head` is the commit that landed and `base` the one before.
    pub(crate) landing: Option<Landing>,
    // Offline there is none of these.
    pub(crate) timeline: Option<Timeline>,
    /// Whether the timeline lacks nothing that asking again might bring.
    pub(crate) is_timeline_whole: bool,
    pub(crate) store: Option<RemoteStore>,
}

impl Loaded {
    /// A pull request of which nothing is known but its two versions, and on which nothing was said.
    #[rustfmt::skip]
    pub(crate) fn new(pull: PullRequest, workspace: Workspace, [base, head]: [Version; 2], policy: Policy) -> Self {
        let workspace = workspace.keeping_splits();
        let (title, url, conversation, reviews, threads, people, stored, proposed) = Default::default();
        let (limits, pushes, has_ended, landing, timeline, is_timeline_whole, store) = Default::default();
        Self {
            pull, title, url, workspace, base, head, policy, conversation, reviews, threads, people, stored,
            proposed, limits, pushes, has_ended, landing, timeline, is_timeline_whole, store,
        }
    }

    pub(crate) fn reader<'a>(&'a self, scope: &'a Scope) -> BlockReader<'a> {
        BlockReader { workspace: &self.workspace, scope, policy: &self.policy }
    }
}

/// Where a pull request can be loaded from.
pub(crate) trait Load {
    async fn load(
        &self,
        workspace: &Workspace,
        settings: &Settings,
        warnings: &mut Warnings,
    ) -> Result<Loaded, FlowError>;
}

impl Load for Source {
    async fn load(
        &self,
        workspace: &Workspace,
        settings: &Settings,
        warnings: &mut Warnings,
    ) -> Result<Loaded, FlowError> {
        match self {
            Self::Offline(offline) => offline.load(workspace, settings, warnings),
            Self::GitHub(on_github) => on_github.load(workspace, settings, warnings).await,
        }
    }
}
