//! What every job reads with: the versions of a repository, their blocks, and the blocks' texts.

pub(crate) mod code;
mod following;
pub(crate) mod memo;
pub(crate) mod scope;
pub(crate) mod texts;
pub(crate) mod workspace;
