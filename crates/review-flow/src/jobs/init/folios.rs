//! Finding the folios of a repository that has no policy yet.

use std::collections::{BTreeSet, HashSet};

use review_blocks::{Builders, FolioReader};
use review_git::{Tree, path};

use crate::FlowError;
use crate::reading::scope::folio_at;

/// Those that are declared, and other directories that turn out to hold blocks.
pub(crate) fn find(tree: &Tree) -> Result<Vec<String>, FlowError> {
    let files = tree.entries()?;
    let paths: HashSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
    let has_prose = |file: &&str| {
        file.strip_suffix(".ts").is_some_and(|stem| paths.contains(&*format!("{stem}.md")))
    };
    let manifests: Vec<&str> = paths.iter().copied().filter(has_prose).collect();

    let directories = manifests.iter().map(|manifest| path::split(manifest).0).chain([""]);
    let mut folios = BTreeSet::from_iter(review_kg::folios_around(tree, directories)?);
    let is_undeclared =
        |manifest: &&&str| !folios.iter().any(|folio| path::within(folio, manifest).is_some());
    let guesses: BTreeSet<&str> =
        manifests.iter().filter(is_undeclared).map(|manifest| likely_root(manifest)).collect();
    for root in guesses {
        let folio = FolioReader::new(Builders::with(&[])).read(&folio_at(tree, root)?)?;
        folios.extend(folio.filter(|folio| !folio.is_empty()).map(|_| root.to_owned()));
    }
    Ok(folios
        .into_iter()
        .map(|folio| if folio.is_empty() { ".".to_owned() } else { folio })
        .collect())
}

/// The directory called `folio` above a manifest, or else the topmost.
fn likely_root(manifest: &str) -> &str {
    match manifest.split_once("/folio/") {
        Some((above, _)) if !manifest.starts_with("folio/") => {
            &manifest[..above.len() + "/folio".len()]
        }
        _ => manifest.split_once('/').map_or("", |(top, _)| top),
    }
}
