//! One of revpin's own parts: GitHub as a [`Forge`](review_forge::Forge), with paging, limits and retries.
//!
//! The JSON shapes that only GitHub has stay in here; callers get plain types. A listing is whole or an
//! error. The token goes to the API's own origin only, and into no message.

mod access;
mod appending;
mod change;
mod client;
mod commit_status;
mod conversation;
mod events;
mod fallback;
mod forge;
mod graphql;
mod inline;
mod link;
mod people;
mod post;
mod protection;
mod pull;
mod refusal;
mod repository;
mod review;
mod saved;
mod wire;

pub use access::Access;
pub use client::Client;
pub use events::Events;
pub use review_forge::http::{Timing, Wait};
pub use review_forge::{
    ChangedFile, Check, CommitState, CommitStatus, Event, ForgeError as GitHubError, Host,
    InlineDraft, Issue, LONGEST_COMMENT, Partly, Pull, PullAddress, Reaction, RepoAddress, Subject,
};
pub use review_model::Push;
pub use saved::Saved;

/// Its former name.
pub use Timing as Patience;
