//! The records that a pull request's own branch holds.

use review_git::path;
use review_kg::{Declaration, Graph, KgError};

use crate::FlowError;
use crate::pull::Loaded;

/// Those of the graph that is declared for the repository, or for the folio at `folio`; else of a `todos` beside it.
pub(crate) fn in_branch(
    loaded: &Loaded,
    folio: Option<&str>,
) -> Result<review_kg::Loaded, FlowError> {
    let tree = &loaded.head.tree;
    let mut roots: Vec<String> = Vec::new();
    for folio in folio.into_iter().chain(loaded.policy.folios()).chain([""]) {
        roots.extend(Declaration::nearest(tree, folio)?.directories_of("todos").map(str::to_owned));
        roots.push(path::join(path::split(folio).0, "todos"));
    }
    for root in roots {
        match Graph::open(tree.clone(), &root) {
            Ok(graph) => return Ok(graph.load(loaded.pull.number())?),
            Err(KgError::NoGraph(_)) => {}
            // It may be some other program's `todos.json`.
            Err(error) => {
                return Ok(review_kg::Loaded { skipped: vec![error], ..Default::default() });
            }
        }
    }
    Ok(review_kg::Loaded::default())
}
