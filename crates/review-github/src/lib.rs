//! One of revpin's own parts: GitHub's API, with paging, limits and retries.
//!
//! GitHub's JSON shapes stay in here; callers get `review-model`'s types. A listing is whole or an
//! error. The token goes to the API's own origin only, and into no message.

mod access;
mod address;
mod change;
mod client;
mod commit_status;
mod conversation;
mod error;
mod event;
mod events;
mod fallback;
mod graphql;
mod inline;
mod link;
mod post;
mod pull;
mod retry;
mod review;
mod saved;
mod wire;

pub use access::Access;
pub use address::{Host, PullAddress, RepoAddress};
pub use change::{ChangedFile, Check, Issue};
pub use client::Client;
pub use commit_status::{CommitState, CommitStatus};
pub use error::GitHubError;
pub use event::{Event, Subject};
pub use events::{Course, Events};
pub use graphql::Partly;
pub use inline::Reaction;
pub use post::LONGEST_COMMENT;
pub use pull::{Pull, Push};
pub use retry::{Patience, Wait};
pub use review::InlineDraft;
pub use saved::Saved;
