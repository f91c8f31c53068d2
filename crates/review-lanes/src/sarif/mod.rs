//! SARIF 2.1.0, which linters write and code scanning reads.

mod place;
mod read;
mod write;

pub(crate) use read::read;

/// Under this key of a result's `properties` is the finding itself, and of a run's how far it went, so that nothing is lost on the way back.
const OURS: &str = "revpin";
