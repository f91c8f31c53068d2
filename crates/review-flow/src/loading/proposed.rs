//! The records that a pull request's own branch holds.

use review_git::path;
use review_kg::{Declaration, Graph, KgError};
use review_model::Records;

use super::Loaded;
use crate::{FlowError, Scope, Warnings};

/// Those of the graph that is declared for the repository or the folio in hand; else of a `todos` beside it.
pub(super) fn in_branch(
    loaded: &Loaded,
    scope: &Scope,
    warnings: &mut Warnings,
) -> Result<Records, FlowError> {
    let (tree, folio) = (&loaded.head.tree, loaded.reader(scope).folio_root(&loaded.head)?);
    let mut roots: Vec<String> = Vec::new();
    for folio in folio.as_deref().into_iter().chain(loaded.policy.folios()).chain([""]) {
        roots.extend(Declaration::nearest(tree, folio)?.directories_of("todos").map(str::to_owned));
        roots.push(path::join(path::split(folio).0, "todos"));
    }
    for root in roots {
        let found = match Graph::open(tree.clone(), &root) {
            Ok(graph) => graph.load(loaded.pull.number())?,
            Err(KgError::NoGraph(_)) => continue,
            // It may be some other program's `todos.json`.
            Err(error) => review_kg::Loaded { skipped: vec![error], ..Default::default() },
        };
        warnings.add_all(found.skipped.iter().map(|error| format!("passed over {error}")));
        return Ok(found.records);
    }
    Ok(Records::default())
}
