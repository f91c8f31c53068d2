//! SARIF 2.1.0, which linters write and code scanning reads.

mod read;
mod write;

pub(crate) use read::read;

/// Under this key of a result's `properties` is the finding itself, so that nothing is lost on the way back.
const OURS: &str = "revpin";
