//! The three jobs of a folio's own CI, under the folio platform's policy.

mod coverage;
mod history;
mod ingest;
mod move_comment;

pub use coverage::{CoverageJob, Covered, Todos};
pub use ingest::{BlockSource, ConversationSource, IngestJob, Ingested, Store};
pub use move_comment::{MoveJob, Moved};
use review_kg::Graph;
use review_model::{PullNumber, Records};

use crate::{FlowError, Warnings};

/// The records of `graph`, with a warning for each file that had to be passed over.
fn load_records(
    graph: &Graph,
    pull: PullNumber,
    warnings: &mut Warnings,
) -> Result<Records, FlowError> {
    let loaded = graph.load(pull)?;
    warnings.add_all(loaded.skipped.iter().map(|error| format!("passed over {error}")));
    Ok(loaded.records)
}
