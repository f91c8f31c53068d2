//! The `directories` list, which both `todos.json` and a repository's `<name>.json` hold.

use std::collections::HashSet;

use review_git::{Tree, path};
use serde::Deserialize;

use crate::KgError;

/// Kinds of graph that hold records about the content, and so never hold a block.
const NOT_CONTENT: &[&str] = &[
    "todos",
    "todo-items",
    "todo-feedback",
    "review-verdicts",
    "beans",
    "bean-defs",
    "uploads",
    "scenarios",
];

/// A JSON file of more bytes than this is data, and is not parsed to see whether it is a declaration.
const LARGEST: usize = 1 << 20;

/// Which directory holds which kind of graph.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Written")]
pub struct Declaration {
    directories: Vec<Directory>,
}

#[derive(Clone, Debug)]
struct Directory {
    path: String,
    kinds: Vec<String>,
    /// The branch that it is kept on, if it is not kept in the tree.
    branch: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `directories`")]
struct Written {
    directories: Vec<WrittenDirectory>,
}

/// The list of kinds has had three names. The newest wins.
#[derive(Deserialize)]
#[serde(
    rename_all = "camelCase",
    expecting = "a directory, which is an object with `id`, `path` and `graphTypologies`"
)]
struct WrittenDirectory {
    id: Option<String>,
    path: String,
    graph_typologies: Option<Vec<String>>,
    graph_kinds: Option<Vec<String>>,
    graphs: Option<Vec<String>>,
    source: Option<serde_json::Value>,
    /// The earlier name of `source`.
    storage: Option<serde_json::Value>,
}

impl From<WrittenDirectory> for Directory {
    fn from(written: WrittenDirectory) -> Self {
        let kinds =
            written.graph_typologies.or(written.graph_kinds).or(written.graphs).unwrap_or_default();
        let source = written.source.or(written.storage).unwrap_or_default();
        let is_branch = source["kind"].as_str().is_none_or(|kind| kind == "branch");
        let branch = source["branch"].as_str().filter(|_| is_branch).map(str::to_owned);
        Self { path: written.path, kinds, branch }
    }
}

/// The checks that a `todos.json` must pass, since records are written where it says.
impl TryFrom<Written> for Declaration {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let mut ids = HashSet::new();
        if let Some(id) = written
            .directories
            .iter()
            .filter_map(|entry| entry.id.as_ref())
            .find(|id| !ids.insert(*id))
        {
            return Err(format!("two directories have the id `{id}`: give each its own"));
        }
        let check = |Directory { path, kinds, branch }| match inside("", &path)
            .filter(|path| !path.is_empty())
        {
            None => Err(format!(
                "the path `{path}` is not below the directory that holds this file: make it relative, such as `feedback`"
            )),
            Some(_) if kinds.is_empty() => {
                Err(format!("the directory `{path}` has no kind: list one under `graphTypologies`"))
            }
            Some(path) => Ok(Directory { path, kinds, branch }),
        };
        let directories = written
            .directories
            .into_iter()
            .map(Directory::from)
            .map(check)
            .collect::<Result<_, _>>()?;
        Ok(Self { directories })
    }
}

/// `written` from the tree's root, unless it is absolute or climbs out.
fn inside(directory: &str, written: &str) -> Option<String> {
    let written = written.replace('\\', "/");
    let has_drive =
        matches!(written.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if written.starts_with('/') || has_drive { None } else { path::resolve(directory, &written) }
}

impl Declaration {
    /// The declaration in `directory`, or in the nearest directory above it that has one.
    ///
    /// Its paths are given from the tree's root. It is empty if there is none.
    pub fn nearest(tree: &Tree, mut directory: &str) -> Result<Self, KgError> {
        loop {
            let found = Self::in_directory(tree, directory)?;
            if !found.directories.is_empty() || directory.is_empty() {
                return Ok(found);
            }
            directory = path::split(directory).0;
        }
    }

    /// The file is named after the project, so any JSON file of the right shape is taken for it.
    pub(crate) fn in_directory(tree: &Tree, directory: &str) -> Result<Self, KgError> {
        let mut files = tree.entries_under(directory, 1)?;
        files.retain(|file| {
            file.path.ends_with(".json") && !path::split(&file.path).1.starts_with('.')
        });
        let parsed = tree.read_each(&files.iter().collect::<Vec<_>>(), |file, bytes| {
            review_files::parse_json::<Written>(
                &file.path,
                bytes.ok().filter(|bytes| bytes.len() <= LARGEST)?,
            )
            .ok()
        })?;
        let declared = parsed
            .into_iter()
            .flatten()
            .flat_map(|written| written.directories)
            .map(Directory::from);
        let from_root = |declared: Directory| {
            Some(Directory { path: inside(directory, &declared.path)?, ..declared })
        };
        Ok(Self {
            directories: declared
                .filter(|declared| !declared.kinds.is_empty())
                .filter_map(from_root)
                .collect(),
        })
    }

    /// The directories that hold a graph of this kind.
    pub fn directories_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a str> {
        self.holding(kind).map(|directory| directory.path.as_str())
    }

    /// The first such directory and its branch, if it is kept on one.
    pub fn branch_of<'a>(&'a self, kind: &'a str) -> Option<(&'a str, &'a str)> {
        let directory = self.holding(kind).next()?;
        Some((&directory.path, directory.branch.as_deref()?))
    }

    fn holding<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Directory> {
        self.directories
            .iter()
            .filter(move |directory| directory.kinds.iter().any(|own| own == kind))
    }

    /// The directories in which no block is to be looked for.
    pub fn without_content(&self) -> impl Iterator<Item = &str> {
        let is_bare = |directory: &&Directory| {
            directory.kinds.iter().all(|kind| NOT_CONTENT.contains(&kind.as_str()))
        };
        self.directories.iter().filter(is_bare).map(|directory| directory.path.as_str())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(directories: serde_json::Value) -> Result<Declaration, String> {
        serde_json::from_value(json!({ "directories": directories }))
            .map_err(|error| error.to_string())
    }

    #[test]
    fn the_kinds_are_read_under_each_of_their_names() {
        for key in ["graphs", "graphKinds", "graphTypologies"] {
            let declaration =
                parse(json!([{ "id": "f", "path": "./notes/review/", key: ["todo-feedback"] }]))
                    .unwrap();
            assert_eq!(
                declaration.directories_of("todo-feedback").collect::<Vec<_>>(),
                ["notes/review"]
            );
        }
        let both = parse(
            json!([{ "id": "f", "path": "f", "graphs": ["old"], "graphTypologies": ["new"] }]),
        )
        .unwrap();
        assert_eq!(
            (both.directories_of("old").count(), both.directories_of("new").count()),
            (0, 1)
        );
    }

    #[test]
    fn a_path_must_lie_below_the_graph() {
        for path in
            ["/etc", "C:/x", "c:x", "../x", "a/../..", r"..\x", r"\\host\x", ".", "", "a/.."]
        {
            let error = parse(json!([{ "id": "f", "path": path, "graphs": ["todo-feedback"] }]))
                .unwrap_err();
            assert!(error.contains("is not below"), "{path}: {error}");
        }
    }

    #[test]
    fn an_id_may_not_repeat() {
        let entry = json!({ "id": "f", "path": "f", "graphs": ["todo-feedback"] });
        assert!(
            parse(json!([entry, entry])).unwrap_err().contains("two directories have the id `f`")
        );
    }
}
