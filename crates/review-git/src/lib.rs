//! One of revpin's own parts: trees, revisions and commits.
//!
//! It reads with git2, and commits with the `git` program, so that hooks and signing work. A
//! [`Tree`] is a commit's files or a directory's, read the same way. Nothing is ever checked out.

mod branch;
mod create;
mod difference;
mod entries;
mod error;
mod links;
pub mod path;
mod program;
mod publish;
mod remote;
mod repository;
mod tree;

pub use branch::FeatureBranch;
pub use create::Step;
pub use difference::Difference;
pub use error::GitError;
pub use publish::branch_ref;
pub use remote::Remote;
pub use repository::{ObjectId, Repository};
pub use tree::{File, Listing, Mode, Tree};
