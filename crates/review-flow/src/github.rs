//! All that this crate knows of GitHub: it is the forge that a job has unless its caller picks
//! another, and its JSON is what a saved conversation is written in.

pub(crate) use review_github::Saved;
pub use review_github::{Access, Client, GitHubError, Patience, Timing};

/// A pull request on GitHub.
pub use crate::OnForge as OnGitHub;
