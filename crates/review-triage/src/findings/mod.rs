//! What a review reports: reading a finding, and making one of several that say the same.

mod changed;
pub(crate) mod finding;
mod lenient;
pub(crate) mod likeness;
pub(crate) mod local_paths;
pub(crate) mod merge;
pub(crate) mod remarks;
