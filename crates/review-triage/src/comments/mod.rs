//! The text of a comment, which threads and findings share: reading it, and making it fit to post.

pub mod marker;
pub(crate) mod quiet;
pub(crate) mod severity;
pub(crate) mod text;
