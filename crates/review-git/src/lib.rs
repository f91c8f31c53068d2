//! One of revpin's own parts: trees, revisions and commits.
//!
//! It reads with git2, and commits with the `git` program, so that hooks and signing work. A
//! [`Tree`] is a commit's files or a directory's, read the same way. Only a
//! [`Snapshot`] is ever checked out, and never in the user's own directory.

mod branch;
mod companions;
mod create;
mod difference;
mod edits;
mod entries;
mod error;
mod history;
mod landing;
mod links;
mod location;
mod loose;
mod mentions;
pub mod path;
mod program;
mod publish;
mod remote;
mod repository;
mod snapshot;
mod tracking;
mod tree;
mod uncommitted;

pub use branch::FeatureBranch;
pub use create::Step;
pub use difference::Difference;
pub use edits::{Edit, Fingerprint};
pub use error::GitError;
pub use history::{FileDiff, Logged, Mainline};
pub use landing::Landing;
pub use location::Location;
pub use mentions::Mention;
pub use program::program_version;
pub use publish::branch_ref;
pub use remote::Remote;
pub use repository::{ObjectId, Repository};
pub use snapshot::Snapshot;
pub use tree::{File, Listing, Mode, Tree};
