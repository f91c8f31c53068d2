//! SARIF 2.1.0, which linters write and code scanning reads. A `§` names a section of its specification.

mod descriptor;
mod fix;
mod message;
mod place;
mod read;
mod region;
mod shortfall;
mod write;

pub(crate) use fix::Suggestion;
pub(crate) use read::{Detail, read};
use serde_json::Value;
pub(crate) use shortfall::Shortfall;

/// Under this key of a result's `properties` is the finding itself, and of a run's how far it went, so that nothing is lost on the way back.
const OURS: &str = "revpin";

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// An index, an offset or a length. SARIF writes -1 for none.
fn number(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}
