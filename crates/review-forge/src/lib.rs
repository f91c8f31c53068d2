//! One of revpin's own parts: what its use cases ask of a forge, the service that holds pull requests.
//!
//! A new forge implements [`Forge`]. The use cases reach it in no other way. What forges share of
//! HTTP is in [`http`].

mod address;
mod commit_status;
mod details;
mod error;
mod event;
mod forge;
pub mod http;
mod kind;
mod pull;
mod setup;

pub use address::{Host, PullAddress, RepoAddress};
pub use async_trait::async_trait;
pub use commit_status::{CommitState, CommitStatus, DatedStatus};
pub use details::{ChangedFile, Check, InlineDraft, Issue, Reaction};
pub use error::ForgeError;
pub use event::{Event, Subject};
pub use forge::{Able, Forge, Partly, Transcript, Unable};
pub use kind::Kind;
pub use pull::{Listing, Pull, attribute};
pub use setup::{BranchRule, Overview, Protection, ReleaseFile, Rights};

/// A forge may refuse a comment of more characters.
pub const LONGEST_COMMENT: usize = 65_536;
/// In bytes, unpacked. A page of a hundred of the longest comments takes a fifth of it.
pub const LARGEST_ANSWER: usize = 128 << 20;
