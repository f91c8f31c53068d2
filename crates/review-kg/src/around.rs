//! What a repository declares around some of its files, found without reading the rest.

use std::collections::{BTreeMap, BTreeSet};

use review_git::{Difference, File, Mode, Tree, path};
use review_model::{ReviewComment, Verdict};

use crate::{Declaration, Graph, KgError, Shelf};

/// `directory`, and each directory above it up to the root.
fn upwards(directory: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(directory), |directory| {
        (!directory.is_empty()).then(|| path::split(directory).0)
    })
}

/// The folios that are declared in or above any of `directories`.
pub fn folios_around<'a>(
    tree: &Tree,
    directories: impl Iterator<Item = &'a str>,
) -> Result<Vec<String>, KgError> {
    let mut folios = Vec::new();
    for directory in directories.flat_map(upwards).collect::<BTreeSet<_>>() {
        folios.extend(
            Declaration::in_directory(tree, directory)?.directories_of("folio").map(str::to_owned),
        );
    }
    Ok(folios)
}

/// The paths of those `differences` that are valid records, on a shelf that `base` declares.
pub fn records_among(
    base: &Tree,
    head: &Tree,
    differences: &[Difference],
) -> Result<BTreeSet<String>, KgError> {
    let mut by_directory: BTreeMap<&str, Vec<&File>> = BTreeMap::new();
    for file in differences.iter().filter_map(|difference| difference.new.as_ref()) {
        let (directory, name) = path::split(&file.path);
        if file.mode == Mode::Plain
            && name.ends_with(".json")
            && ["review-pr", "verdict-pr"].iter().any(|start| name.starts_with(start))
        {
            by_directory.entry(directory).or_default().push(file);
        }
    }
    let mut records = BTreeSet::new();
    for (directory, files) in by_directory {
        let Some(graph) =
            upwards(directory).skip(1).find_map(|root| Graph::open(base.clone(), root).ok())
        else {
            continue;
        };
        let is_shelf = |shelf| graph.directory(shelf).is_ok_and(|declared| declared == directory);
        let (holds_comments, holds_verdicts) =
            (is_shelf(Shelf::Feedback), is_shelf(Shelf::Verdicts));
        let is_record = |name: &str, bytes: &[u8]| {
            (holds_comments && review_files::parse_json::<ReviewComment>(name, bytes).is_ok())
                || (holds_verdicts && review_files::parse_json::<Verdict>(name, bytes).is_ok())
        };
        let valid = head.read_each(&files, |file, bytes| {
            bytes.is_ok_and(|bytes| is_record(&file.path, bytes)).then(|| file.path.clone())
        })?;
        records.extend(valid.into_iter().flatten());
    }
    Ok(records)
}
