//! The repository's own rules for the files under review.

use std::collections::BTreeSet;

use review_flow::Code;
use review_git::{Mode, Tree, path};

use crate::LanesError;
use crate::target::Pinned;

/// Those for the reviewed files.
pub(crate) fn of(pinned: &Pinned) -> Result<Vec<(String, String)>, LanesError> {
    let files =
        pinned.files.iter().flat_map(|file| [&file.path].into_iter().chain(&file.renamed_from));
    rules_for(&pinned.code, files.map(String::as_str))
}

/// Each `AGENTS.md` at the root, or at or above one of `files`, with its path. They come from the
/// base, so that a change cannot choose its rules.
pub fn rules_for<'a>(
    code: &Code,
    files: impl IntoIterator<Item = &'a str>,
) -> Result<Vec<(String, String)>, LanesError> {
    let mut directories = BTreeSet::from([""]);
    for file in files {
        directories.extend(file.match_indices('/').map(|(at, _)| &file[..at]));
    }
    let mut rules = Vec::new();
    for directory in directories {
        let file = path::join(directory, "AGENTS.md");
        rules.extend(text_of(code.base_tree(), &file)?.map(|text| (file, text)));
    }
    Ok(rules)
}

/// Such a file is often a link to another tool's.
fn text_of(tree: &Tree, file: &str) -> Result<Option<String>, LanesError> {
    let read = |file: &str| -> Result<_, LanesError> {
        let text = |bytes: Vec<u8>| match review_files::decode(file, &bytes) {
            Ok(text) => text.into_owned(),
            Err(_) => String::from_utf8_lossy(&bytes).into_owned(),
        };
        Ok(tree.read(file)?.map(text))
    };
    let is_link = tree.entries_under(file, 0)?.iter().any(|entry| entry.mode == Mode::Link);
    match read(file)? {
        Some(target) if is_link => {
            path::resolve(path::split(file).0, &target).map_or(Ok(None), |target| read(&target))
        }
        text => Ok(text),
    }
}
