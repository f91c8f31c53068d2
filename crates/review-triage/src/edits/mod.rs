//! Changes to a file's lines: reading a patch, making an edit, and what an edit must not do.

pub(crate) mod lines;
pub(crate) mod patch;
pub(crate) mod weakening;
